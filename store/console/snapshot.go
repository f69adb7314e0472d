package console

import (
	"cmp"
	"fmt"
	"slices"

	"ceteris/stats/metric"
	"ceteris/store"
	"ceteris/store/record"
)

// source makes every call on the snapshot. The served views take all their labels and numbers from it, and none
// from the SQL tables, because the snapshot checks what it reads against checksums.
type source struct {
	snapshot      *store.Snapshot
	plannedSplits PlannedSplits
}

// benchmarks reads the outline of each benchmark, in label order.
func (s source) benchmarks() (all []*benchmark, err error) {
	for _, name := range s.snapshot.Benchmarks() {
		study := s.snapshot.Study(name)
		b := &benchmark{name: name, metrics: study.Metrics}
		b.conditions = slices.Concat(study.Conditions, study.WithoutCells)
		if b.plannedSplits, err = s.plannedSplits(s.snapshot, name); err != nil {
			return nil, err
		}
		all = append(all, b)
	}
	return all, s.snapshot.Err()
}

func (s source) cases(digest record.Digest) ([]string, error) {
	ids := s.snapshot.Cases(digest)
	return ids, s.snapshot.Err()
}

func (s source) columns(digest record.Digest) ([]metric.Column, error) {
	columns := s.snapshot.Columns(digest)
	return columns, s.snapshot.Err()
}

// scores reads the current scores of some conditions of one benchmark, in their order.
func (s source) scores(conditions []*condition) ([]*scores, error) {
	var ids, cells []int32
	for _, c := range conditions {
		ids = append(ids, c.ID)
		for _, cell := range c.Cells {
			cells = append(cells, cell.ID)
		}
	}
	splits := s.snapshot.SplitsOf(ids)
	stored := map[int32]map[int32]*store.Series{}
	for _, m := range conditions[0].benchmark.metrics {
		stored[m.ID] = s.snapshot.Scores(m.ID, cells)
	}
	if err := s.snapshot.Err(); err != nil {
		return nil, err
	}
	all := make([]*scores, len(conditions))
	for i, c := range conditions {
		labels, positions := inLabelOrder(splits[c.ID])
		all[i] = &scores{splitLabels: labels, series: make(map[seriesKey]series, len(c.Cells))}
		var last placement // the cells of a sound grid all share one
		for _, m := range c.benchmark.metrics {
			for _, cell := range c.Cells {
				found := stored[m.ID][cell.ID]
				if found == nil {
					continue
				}
				if !slices.Equal(found.Splits, last.ids) {
					var err error
					if last, err = place(positions, found.Splits); err != nil {
						return nil, err
					}
				}
				all[i].series[seriesKey{m.ID, cell.ID}] = series{last.splits, last.arrange(found.Values)}
			}
		}
	}
	return all, nil
}

// caseSets reads the current predictions and memberships of some conditions of one benchmark, in their order.
func (s source) caseSets(conditions []*condition) ([]*caseSets, error) {
	all := make([]*caseSets, len(conditions))
	for i, c := range conditions {
		labels, positions := inLabelOrder(s.snapshot.SplitsOf([]int32{c.ID})[c.ID])
		all[i] = &caseSets{splitLabels: labels}
		var evidence []int32
		for _, cell := range c.Cells {
			for _, p := range s.snapshot.Predictions(cell.ID) {
				evidence = append(evidence, p.Evidence)
				all[i].predictions = append(all[i].predictions, caseSet{
					split: positions[p.Split], model: cell.Model, data: p.Data, status: p.Status, run: p.Run,
				})
			}
		}
		for j, e := range s.snapshot.EvidenceOf(evidence) {
			all[i].predictions[j].cases, all[i].predictions[j].truth = e.Cases, e.Truth
		}
		for _, m := range s.snapshot.Memberships(c.ID) {
			if split, isOurs := positions[m.Split]; isOurs {
				all[i].memberships = append(all[i].memberships,
					caseSet{split: split, model: m.Model, role: m.Role, cases: m.Cases})
			}
		}
	}
	return all, s.snapshot.Err()
}

// inLabelOrder sorts a condition's splits, and gives the position of each by its id.
func inLabelOrder(stored store.Splits) (labels splitLabels, positions map[int32]int32) {
	parts := stored.Replicates
	slices.SortFunc(parts, func(a, b store.Replicate) int { return record.Compare(a.Label, b.Label) })
	positions = make(map[int32]int32, len(stored.Splits))
	labels.splits, labels.replicateOf = make([]string, 0, len(stored.Splits)), make([]int32, 0, len(stored.Splits))
	var own []store.Split
	for i, part := range parts {
		own = append(own, stored.Splits[part.First:part.End]...)
		if i+1 < len(parts) && parts[i+1].Label == part.Label { // its splits came in several runs
			continue
		}
		slices.SortFunc(own, func(a, b store.Split) int { return record.Compare(a.Label, b.Label) })
		for _, split := range own {
			positions[split.ID] = int32(len(labels.splits))
			labels.splits = append(labels.splits, split.Label)
			labels.replicateOf = append(labels.replicateOf, int32(len(labels.replicates)))
		}
		labels.replicates, own = append(labels.replicates, part.Label), own[:0]
	}
	return labels, positions
}

// placement puts a series' scores, which are stored in order of split id, in label order.
type placement struct {
	ids    []store.IDRange
	splits []int32 // ascending positions
	from   []int   // for each of splits, its index in the series; nil if that is its own
}

func place(positions map[int32]int32, ids []store.IDRange) (placement, error) {
	p := placement{ids: ids}
	for _, r := range ids {
		for id := r.First; id <= r.Last; id++ {
			at, known := positions[id]
			if !known {
				return p, fmt.Errorf("split %d is missing; run ceteris verify", id)
			}
			p.splits = append(p.splits, at)
		}
	}
	if !slices.IsSorted(p.splits) {
		for i := range p.splits {
			p.from = append(p.from, i)
		}
		slices.SortFunc(p.from, func(i, j int) int { return cmp.Compare(p.splits[i], p.splits[j]) })
		slices.Sort(p.splits)
	}
	return p, nil
}

func (p placement) arrange(values []float64) []float64 {
	if p.from == nil {
		return values
	}
	arranged := make([]float64, len(values))
	for i, from := range p.from {
		arranged[i] = values[from]
	}
	return arranged
}
