package fold

import (
	"cmp"
	"slices"

	"ceteris/store/advice"
	"ceteris/store/internal/codec"
	"ceteris/store/internal/journal"
	"ceteris/store/record"
)

// checkFactors keeps one condition from being stored under two labels.
func (a *applying) checkFactors() error {
	if a.judge == nil || a.run.Command != journal.Ingest {
		return nil
	}
	for _, name := range a.judge.Factors {
		if !slices.Contains(a.batch.Factors, name) {
			set := advice.Set.To(name + "=VALUE")
			return advice.Errorf("benchmark %s has the factor %s, which these results lack.\n"+
				"If the file has that column, add %s. If not, add %s.\n"+
				"If you are merging, first run ceteris amend %s on the source",
				a.run.Benchmark, name, advice.Condition.To(name), set, set)
		}
	}
	for _, condition := range a.batch.Conditions {
		if a.conditions.Has(condition.String()) {
			continue
		}
		for _, f := range condition {
			if other := a.spelling(f); other != f.Value {
				return advice.Errorf("%s: %s=%s looks like %[2]s=%[4]s, which is stored, "+
					"but would be another condition: if they are one, add %s", paths(a.run), f.Name, f.Value, other,
					advice.Relabel.To(f.Name+":"+f.Value+"="+other))
			}
		}
	}
	return nil
}

// spelling is how a factor's value was first written, of all the ways that look alike.
func (s *State) spelling(f record.Factor) string {
	for ; s.spelled < len(s.Conditions); s.spelled++ {
		for _, stored := range s.Conditions[s.spelled].Factors {
			s.spellings[record.Factor{Name: stored.Name, Value: record.Likeness(stored.Value)}] = stored.Value
		}
	}
	likeness := record.Factor{Name: f.Name, Value: record.Likeness(f.Value)}
	s.spellings[likeness] = cmp.Or(s.spellings[likeness], f.Value)
	return s.spellings[likeness]
}

// addLabels finds or makes each condition, replicate, split and cell that the batch's facts use.
func (a *applying) addLabels() error {
	b := a.batch
	splits, cells := make([]bool, len(b.Splits.Rows)), make([]bool, len(b.Cells.Rows))
	eachFact(b, func(f fact) {
		splits[f.split] = true
		if f.cell != none {
			cells[f.cell] = true
		}
	})
	replicates := make([]bool, len(b.Replicates.Rows))
	sheets := make([]*sheet, len(b.Conditions))
	for i, p := range b.Splits.Rows {
		replicates[p.Replicate] = replicates[p.Replicate] || splits[i]
	}
	for i, r := range b.Replicates.Rows {
		if replicates[i] && sheets[r.Condition] == nil {
			sheets[r.Condition] = a.sheetOf(b.Conditions[r.Condition])
		}
	}
	a.addReplicates(replicates, sheets)
	a.addCells(cells, sheets)
	for _, e := range b.Evidence.Rows {
		a.evidenceAt = append(a.evidenceAt, a.values.Evidence.Add(e))
	}
	for _, d := range b.Definitions.Rows {
		a.definitionAt = append(a.definitionAt, a.values.Definitions.Add(d))
	}
	return a.addSplits(splits)
}

func (a *applying) sheetOf(factors record.Condition) *sheet {
	i := a.conditions.Add(factors.String())
	if int(i) == len(a.Conditions) {
		a.Conditions = append(a.Conditions, codec.Condition{Factors: factors})
		a.delta.Conditions = append(a.delta.Conditions, i)
	}
	return a.sheet(i)
}

// inOrder lists the indexes that are used, by parent and then by label. Numbering new rows in that order keeps
// a cell's scores in the order in which they are stored and read.
func inOrder(used []bool, key func(int) (parent int32, label string)) (indexes []int) {
	for i := range used {
		if used[i] {
			indexes = append(indexes, i)
		}
	}
	slices.SortFunc(indexes, func(i, j int) int {
		p, x := key(i)
		q, y := key(j)
		if p != q {
			return cmp.Compare(p, q)
		}
		return cmp.Or(record.Compare(x, y), i-j)
	})
	return indexes
}

func (a *applying) addReplicates(used []bool, sheets []*sheet) {
	rows := a.batch.Replicates.Rows
	a.replicateAt = make([]*replicate, len(rows))
	unsorted := map[*sheet]bool{}
	for _, i := range inOrder(used, func(i int) (int32, string) { return rows[i].Condition, rows[i].Label }) {
		sh, label := sheets[rows[i].Condition], rows[i].Label
		if piece := pieceOf(a.Conditions[sh.condition].Pieces, label); a.readPiece(sh, piece) {
			unsorted[sh] = true
		}
		r := a.replicates[record.Replicate{Condition: sh.condition, Label: label}]
		if r == nil {
			a.Last.Replicate++
			r = a.addReplicate(sh, a.Last.Replicate, label)
			a.Replicates.Add(label)
			a.delta.Replicates = append(a.delta.Replicates, Label{r.id, sh.condition, label})
		}
		a.replicateAt[i] = r
	}
	for sh := range unsorted {
		sh.sortSeries()
	}
}

func (a *applying) addSplits(used []bool) error {
	rows, lastOld := a.batch.Splits.Rows, a.Last.Split
	a.splitAt = make([]*split, len(rows))
	byReplicate := func(i int) (int32, string) { return a.replicateAt[rows[i].Replicate].id, rows[i].Label }
	for _, i := range inOrder(used, byReplicate) {
		r, label := a.replicateAt[rows[i].Replicate], rows[i].Label
		a.splitAt[i] = a.splits[record.Split{Replicate: r.id, Label: label}]
		if a.splitAt[i] != nil {
			continue
		}
		if a.judge != nil && len(a.batch.Series) > 0 && len(r.splits) > 0 && r.splits[0].id <= lastOld {
			if err := a.checkHeldOut(r, label); err != nil {
				return err
			}
		}
		a.Last.Split++
		a.splitAt[i] = a.addSplit(r, a.Last.Split, label)
		a.Splits.Add(label)
		a.delta.Splits = append(a.delta.Splits, Label{a.Last.Split, r.id, label})
	}
	return nil
}

// checkHeldOut refuses validation scores beside stored test scores, which the reading of one call cannot see.
func (a *applying) checkHeldOut(r *replicate, label string) error {
	own := record.HeldOutSet(label)
	if own == "" {
		return nil
	}
	for _, sibling := range r.splits {
		if set := record.HeldOutSet(sibling.label); set != "" && set != own {
			return advice.Errorf("%s: replicate %s would have the split %s beside the stored split %s, "+
				"and their scores would be averaged; keep the test set alone, or put each in its own %s",
				paths(a.run), r.label, label, sibling.label, advice.Benchmark)
		}
	}
	return nil
}

func (a *applying) addCells(used []bool, sheets []*sheet) {
	rows := a.batch.Cells.Rows
	a.modelAt = make([]int32, len(rows))
	for _, i := range inOrder(used, func(i int) (int32, string) { return rows[i].Condition, "" }) {
		sh, model := sheets[rows[i].Condition], a.Models.Add(rows[i].Model)
		a.modelAt[i] = model
		if sh.cells[model] == 0 {
			a.Last.Cell++
			sh.cells[model] = a.Last.Cell
			stored := &a.Conditions[sh.condition]
			stored.Models = append(stored.Models, model)
			stored.Cells = append(stored.Cells, a.Last.Cell)
			a.delta.Cells = append(a.delta.Cells, Cell{a.Last.Cell, sh.condition, rows[i].Model})
		}
	}
}
