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
	SplitsOf(conditions []int32) map[int32]store.Splits
	Scores(metric int32, cells []int32) map[int32]*store.Series
	Glance(metric int32, cells []int32, splits [2]int32) map[[2]int32]float64
	EvidenceOf(ids []int32) []record.Evidence
	Definition(id int32) record.Definition
	Memberships(condition int32) []store.Membership
	Predictions(cell int32) []store.StoredPrediction
	Cases(digest record.Digest) []string
	Columns(digest record.Digest) []metric.Column
}
