package store

import (
	"maps"
	"slices"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// Study is a benchmark's outline: everything but its replicates and scores. Nothing in it is sorted.
type Study struct {
	Name       string
	Metrics    []Metric
	Factors    []string
	Conditions []Condition // those with a cell
	// WithoutCells are the conditions that have only memberships.
	WithoutCells []Condition
	// Attributes holds, by name and replicate id, the columns that are constant within each replicate.
	Attributes     map[string]map[int32]string
	Varying        []string // the other columns without a role
	HasMemberships bool
	Overlaps       map[Overlap]bool
}

// Condition is a stored condition with the ids of its cells.
type Condition struct {
	ID      int32
	Factors record.Condition
	Cells   []Cell
}

// Cell is a stored cell.
type Cell struct {
	ID int32
	record.Model
}

// Study reads a benchmark's outline.
func (s *Snapshot) Study(benchmark string) *Study {
	defer s.lock()()
	id := s.benchmarkID(benchmark)
	study := &Study{Name: benchmark, Metrics: s.metricsOf(id), Factors: s.columns(id, roleFactor)}
	study.Conditions = slices.DeleteFunc(s.conditionsOf(id), func(c Condition) bool {
		if c.Cells == nil {
			study.WithoutCells = append(study.WithoutCells, c)
		}
		return c.Cells == nil
	})
	study.Attributes, study.Varying = s.attributes(id)
	// Damage could hide the rows or their sums, but either one leads to a check of both.
	study.HasMemberships = value[bool](s.tx, `SELECT true FROM membership LIMIT 1`) ||
		s.summedKeys(membershipTable) != nil
	if study.HasMemberships {
		study.Overlaps = s.overlaps()
	}
	return study
}

// conditionIDs lists a benchmark's in order.
func (t *tx) conditionIDs(benchmark int32) (ids []int32) {
	t.checked(conditionTable, keysOf(conditionTable, benchmark), func(r *codec.Row) { ids = append(ids, r.ID()) })
	slices.Sort(ids)
	return ids
}

// conditionsOf lists a benchmark's conditions, those that have only memberships too.
func (t *tx) conditionsOf(benchmark int32) []Condition {
	ids := t.conditionIDs(benchmark)
	all := make([]Condition, len(ids))
	var stretch []Cell // of one condition's cells, which mostly come together
	last := 0
	keep := func() {
		if len(stretch) > 0 {
			all[last].Cells, stretch = append(all[last].Cells, stretch...), stretch[:0]
		}
	}
	t.checked(cellTable, keysOf(cellTable, ids...), func(r *codec.Row) {
		id := r.ID()
		if i, isOurs := seek(ids, r.ID(), last); isOurs {
			if i != last {
				keep()
			}
			stretch, last = append(stretch, Cell{id, r.Model()}), i
		}
	})
	keep()
	t.checked(factorTable, keysOf(factorTable, ids...), func(r *codec.Row) {
		if i, isOurs := slices.BinarySearch(ids, r.ID()); isOurs {
			all[i].Factors = append(all[i].Factors, record.Factor{Name: r.Text(), Value: r.Text()})
		}
	})
	for i, id := range ids {
		all[i].ID, all[i].Factors = id, record.NewCondition(all[i].Factors...)
	}
	return all
}

// Labels lists the labels of a benchmark's replicates, or of its splits.
func (s *Snapshot) Labels(benchmark string, ofSplits bool) []string {
	defer s.lock()()
	replicates, splits := s.splitLabels(s.conditionIDs(s.benchmarkID(benchmark)))
	if ofSplits {
		return splits
	}
	return replicates
}

// splitLabels lists the distinct labels of some conditions' replicates and splits.
func (t *tx) splitLabels(conditions []int32) (replicateLabels, splitLabels []string) {
	var ofReplicates, ofSplits record.Table[string]
	var previous Splits // conditions mostly have the same labels in the same order, which spares hashing them
	for _, p := range t.splitPacks(conditions) {
		replicates, splits, err := codec.DecodeSplits(p.packs...)
		t.fail(err)
		for i, r := range replicates {
			if i >= len(previous.Replicates) || r.Label != previous.Replicates[i].Label {
				ofReplicates.Add(r.Label)
			}
		}
		for i, s := range splits {
			if i >= len(previous.Splits) || s.Label != previous.Splits[i].Label {
				ofSplits.Add(s.Label)
			}
		}
		previous = Splits{replicates, splits}
	}
	return ofReplicates.Rows, ofSplits.Rows
}

// modelLabels lists, by role, the distinct labels of some conditions' cells.
func modelLabels(conditions []Condition) map[string][]string {
	models := map[record.Model]bool{}
	for _, condition := range conditions {
		for _, cell := range condition.Cells {
			models[cell.Model] = true
		}
	}
	var families, strategies, blocks record.Table[string]
	for _, m := range slices.SortedFunc(maps.Keys(models), record.Model.Compare) {
		families.Add(m.Family)
		strategies.Add(m.Strategy)
		blocks.Add(m.NoiseBlock)
	}
	return map[string][]string{
		record.RoleFamily: families.Rows, record.RoleStrategy: strategies.Rows, record.RoleNoiseBlock: blocks.Rows,
	}
}
