package grid

import (
	"ceteris/stats/metric"
	"ceteris/store"
	"ceteris/store/record"
)

// Source is what grids are read from: a store.Snapshot, or values in a test. It is safe for concurrent use.
type Source interface {
	Study(benchmark string) *store.Study
	Labels(benchmark string, ofSplits bool) []string
	Sheets(benchmark string, conditions []int32) []*store.Sheet
	Cases(digest record.Digest) []string
	Columns(digest record.Digest) []metric.Column
}
