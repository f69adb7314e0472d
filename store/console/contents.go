package console

import (
	"slices"

	"ceteris/store"
	"ceteris/store/record"
)

// contents is what one statement has read of the warehouse: its outline at once, and the rest as it is needed.
type contents struct {
	source
	conditions []*condition // of all benchmarks, in label order
	cells      []cell
	cellList   *list // nil until the cells are listed
	decoded    decodedCache
}

type benchmark struct {
	name          string
	metrics       []store.Metric
	conditions    []store.Condition
	plannedSplits []string
}

type condition struct {
	store.Condition
	benchmark *benchmark
	label     string
	batch     []*condition // those that are read with this one, itself included
	scores    *scores      // nil until read
	sets      *caseSets    // nil until read
}

// splitLabels is a condition's replicates and splits, in label order. Others refer to them by position.
type splitLabels struct {
	replicates, splits []string
	replicateOf        []int32 // by split
}

// batchesPerBenchmark limits the number of reads. With thousands of small conditions, a read for each
// would cost more than their scores.
const batchesPerBenchmark = 32

func readContents(s source) (*contents, error) {
	benchmarks, err := s.benchmarks()
	w := &contents{source: s}
	for _, b := range benchmarks {
		slices.SortFunc(b.metrics, func(a, b store.Metric) int { return record.Compare(a.Name, b.Name) })
		own := make([]*condition, len(b.conditions))
		for i, stored := range b.conditions {
			own[i] = &condition{Condition: stored, benchmark: b, label: stored.Factors.String()}
		}
		for batch := range slices.Chunk(slices.Clone(own), max(1, len(own)/batchesPerBenchmark)) {
			for _, c := range batch {
				c.batch = batch
			}
		}
		slices.SortFunc(own, func(a, b *condition) int { return a.Factors.Compare(b.Factors) })
		w.conditions = append(w.conditions, own...)
	}
	return w, err
}

func (w *contents) scoresOf(c *condition) (*scores, error) {
	if c.scores == nil {
		read, err := w.scores(c.batch)
		if err != nil {
			return nil, err
		}
		for i, s := range read {
			c.batch[i].scores = s
		}
	}
	return c.scores, nil
}

func (w *contents) caseSetsOf(c *condition) (*caseSets, error) {
	if c.sets == nil {
		read, err := w.caseSets(c.batch)
		if err != nil {
			return nil, err
		}
		for i, s := range read {
			c.batch[i].sets = s
		}
	}
	return c.sets, nil
}
