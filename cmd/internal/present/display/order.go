package display

import (
	"slices"

	"ceteris/query"
)

// Order compares the stored labels of a factor or role as people see them: by the file, and then by asked.
func (f *File) Order(asked query.Order) func(name string) func(a, b string) int {
	if f == nil {
		return asked.Compare
	}
	return func(name string) func(a, b string) int {
		return query.Order{name: slices.Concat(f.order[name], asked[name])}.Compare(name)
	}
}
