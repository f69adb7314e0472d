package console

import (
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

// sheets reads some conditions of one benchmark, in their order.
func (s source) sheets(conditions []*condition) []*store.Sheet {
	ids := make([]int32, len(conditions))
	for i, c := range conditions {
		ids[i] = c.ID
	}
	return s.snapshot.Sheets(conditions[0].benchmark.name, ids)
}

// scores reads the current scores of some conditions of one benchmark, in their order.
func (s source) scores(conditions []*condition) ([]*scores, error) {
	all := make([]*scores, len(conditions))
	var cells []int32
	for i, sheet := range s.sheets(conditions) {
		cells = cells[:0]
		for _, cell := range conditions[i].Cells {
			cells = append(cells, cell.ID)
		}
		all[i] = &scores{splitLabels: labelsOf(sheet), series: make(map[seriesKey]series, len(cells))}
		for _, m := range conditions[i].benchmark.metrics {
			for j, found := range sheet.Scores(m.ID, cells) {
				all[i].series[seriesKey{m.ID, cells[j]}] = series{found.Splits, found.Values}
			}
		}
	}
	return all, s.snapshot.Err()
}

// caseSets reads the current predictions and memberships of some conditions of one benchmark, in their order.
func (s source) caseSets(conditions []*condition) ([]*caseSets, error) {
	all := make([]*caseSets, len(conditions))
	for i, sheet := range s.sheets(conditions) {
		all[i] = &caseSets{splitLabels: labelsOf(sheet)}
		all[i].predictions = predictionsOf(sheet, conditions[i].Cells)
		for _, m := range sheet.Memberships {
			all[i].memberships = append(all[i].memberships,
				caseSet{split: m.Split - 1, model: m.Model, role: m.Role, cases: m.Cases})
		}
	}
	return all, s.snapshot.Err()
}

// predictionsOf lists a sheet's predictions by split, and within a split in the order of their cells' labels.
func predictionsOf(sheet *store.Sheet, cells []store.Cell) []caseSet {
	next := make([]int, len(sheet.Splits)+2) // by split id: the place of its next prediction
	for _, p := range sheet.Predictions {
		next[p.Split+1]++
	}
	for id := range len(next) - 1 {
		next[id+1] += next[id]
	}
	sets := make([]caseSet, len(sheet.Predictions))
	byLabel := func(a, b store.Cell) int { return a.Compare(b.Model) }
	for _, cell := range slices.SortedFunc(slices.Values(cells), byLabel) {
		for _, p := range sheet.PredictionsOf(cell.ID) {
			e := &sheet.Evidence[p.Evidence]
			sets[next[p.Split]] = caseSet{
				split: p.Split - 1, model: cell.Model, cases: e.Cases, truth: e.Truth, data: p.Data,
				status: p.Status, run: p.Run,
			}
			next[p.Split]++
		}
	}
	return sets
}

func labelsOf(sheet *store.Sheet) (labels splitLabels) {
	labels.splits, labels.replicateOf = make([]string, len(sheet.Splits)), make([]int32, len(sheet.Splits))
	for i, r := range sheet.Replicates {
		labels.replicates = append(labels.replicates, r.Label)
		for j := r.First; j < r.End; j++ {
			labels.splits[j], labels.replicateOf[j] = sheet.Splits[j].Label, int32(i)
		}
	}
	return labels
}
