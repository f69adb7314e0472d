package store

import "context"

// MergeOpen is Merge for warehouses in memory, which have no paths.
func (w *Warehouse) MergeOpen(ctx context.Context, from []*Warehouse, call Call) ([]Merged, error) {
	return w.merge(ctx, len(from), func(i int) (*mergeSource, error) { return from[i].asSource(ctx) }, call)
}

// The package's tests have few cells, and must meet both ways of packing them.
func init() { firstBundledCell = 2 }
