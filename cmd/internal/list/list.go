// Package list has the small operations on lists and strings from which output is built.
package list

import (
	"strings"
)

// Map applies f to each item.
func Map[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

// Filter keeps the items for which keep holds.
func Filter[T any](items []T, keep func(T) bool) []T {
	var out []T
	for _, item := range items {
		if keep(item) {
			out = append(out, item)
		}
	}
	return out
}

// When is the items if the condition holds, else nothing.
func When[T any](condition bool, items ...T) []T {
	if !condition {
		return nil
	}
	return items
}

// Either is yes if the condition holds, else no.
func Either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// GroupBy gathers the items that share a key, in the order in which the keys first appear.
func GroupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		i, seen := index[k]
		if !seen {
			i, index[k] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// Distinct lists the items' keys in the order in which they first appear.
func Distinct[T any, K comparable](items []T, key func(T) K) []K {
	var keys []K
	seen := map[K]bool{}
	for _, item := range items {
		if k := key(item); !seen[k] {
			seen[k] = true
			keys = append(keys, k)
		}
	}
	return keys
}

// Shared is the key that all items have, if they have but one.
func Shared[T any, K comparable](items []T, key func(T) K) (K, bool) {
	var none K
	if len(items) == 0 {
		return none, false
	}
	first := key(items[0])
	for _, item := range items[1:] {
		if key(item) != first {
			return none, false
		}
	}
	return first, true
}

// Pointers points to each item.
func Pointers[T any](items []T) []*T {
	out := make([]*T, len(items))
	for i := range items {
		out[i] = &items[i]
	}
	return out
}

// NonEmpty leaves out the parts that are empty.
func NonEmpty(parts ...string) []string {
	return Filter(parts, func(s string) bool { return s != "" })
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(NonEmpty(parts...), separator)
}
