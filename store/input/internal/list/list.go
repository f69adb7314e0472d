// Package list has the few operations on slices that the stages of reading share.
package list

import (
	"maps"
	"slices"

	"ceteris/store/record"
)

// Each converts every item of a list.
func Each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Keep returns the items that pass a test, in a new list.
func Keep[T any](items []T, passes func(T) bool) (kept []T) {
	for _, item := range items {
		if passes(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Without returns the items whose names are not among the given ones.
func Without(items []string, name func(string) string, names []string) []string {
	return Keep(items, func(item string) bool { return !slices.Contains(names, name(item)) })
}

// Union concatenates lists, and keeps only the first of equal items.
func Union[T comparable](lists ...[]T) []T {
	var distinct record.Table[T]
	for _, items := range lists {
		for _, item := range items {
			distinct.Add(item)
		}
	}
	return distinct.Rows
}

// SortedKeys lists the keys of a map.
func SortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
