package input

import (
	"maps"
	"slices"

	"ceteris/store/record"
)

// each converts every item of a list.
func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// without returns the items whose names are not among the given ones.
func without(items []string, name func(string) string, names []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(names, name(item)) })
}

// join concatenates lists, and keeps only the first of equal items.
func join(lists ...[]string) []string {
	var distinct record.Table[string]
	for _, list := range lists {
		for _, item := range list {
			distinct.Add(item)
		}
	}
	return distinct.Rows
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func resize[T any](items []T, n int) []T { return slices.Grow(items[:0], n)[:n] }
