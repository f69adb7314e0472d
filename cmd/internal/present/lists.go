package present

import "strings"

func mapped[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func filtered[T any](items []T, keep func(T) bool) []T {
	var out []T
	for _, item := range items {
		if keep(item) {
			out = append(out, item)
		}
	}
	return out
}

// when is the items if the condition holds, else nothing.
func when[T any](condition bool, items ...T) []T {
	if !condition {
		return nil
	}
	return items
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// groupBy gathers the items that share a key, in the order in which the keys first appear.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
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

// distinct lists the items' keys in the order in which they first appear.
func distinct[T any, K comparable](items []T, key func(T) K) []K {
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

// shared is the key that all items have, if they have but one.
func shared[T any, K comparable](items []T, key func(T) K) (K, bool) {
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

func pointers[T any](items []T) []*T {
	out := make([]*T, len(items))
	for i := range items {
		out[i] = &items[i]
	}
	return out
}

func nonEmpty(parts ...string) []string {
	return filtered(parts, func(s string) bool { return s != "" })
}

// joined joins the parts that are not empty.
func joined(separator string, parts ...string) string {
	return strings.Join(nonEmpty(parts...), separator)
}
