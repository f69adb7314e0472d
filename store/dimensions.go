package store

import (
	"cmp"
	"fmt"
	"slices"

	"ceteris/store/record"
)

// checkFactors keeps one condition from being stored under two labels.
func (w *writer) checkFactors() error {
	if w.run.Command != commandIngest {
		return nil // it brings no condition of its own
	}
	for _, name := range w.columns(w.benchmark, roleFactor) {
		if !slices.Contains(w.batch.Factors, name) {
			err := fmt.Errorf("benchmark %s has the factor %s, which these results lack", w.run.Benchmark, name)
			return failure(err, GiveFactor, name)
		}
	}
	isFirst := !value[bool](w.tx, `SELECT true FROM condition WHERE benchmark = ? LIMIT 1`, w.benchmark)
	for _, condition := range w.batch.Conditions {
		if !isFirst && value[int32](w.tx, conditionTable.findID(), w.benchmark, condition.String()) != 0 {
			continue
		}
		known := w.factorValues()
		for _, f := range condition {
			likeness := record.Factor{Name: f.Name, Value: record.Likeness(f.Value)}
			if stored, alike := known[likeness]; alike && stored != f.Value {
				err := fmt.Errorf("%s: %s=%s looks like %[2]s=%[4]s, which is stored, but would be another condition",
					record.List(paths(w.batch.Files), 2), f.Name, f.Value, stored)
				return failure(err, RelabelLookalike, f.Name, f.Value, stored)
			}
			known[likeness] = f.Value
		}
	}
	return nil
}

func paths(files []record.File) []string {
	all := make([]string, len(files))
	for i, file := range files {
		all[i] = file.Path
	}
	return all
}

// factorValues maps the likeness of each stored value to its spelling. It is read once a
// transaction, since a merge may bring thousands of runs, each with a condition of its own.
func (w *writer) factorValues() map[record.Factor]string {
	known := w.cache.spellings[w.benchmark]
	if known != nil {
		return known
	}
	known = map[record.Factor]string{}
	w.cache.spellings[w.benchmark] = known
	for _, f := range rows[record.Factor](w.tx, `SELECT DISTINCT f.name, f.value
		FROM condition k JOIN factor f ON f.condition = k.id WHERE k.benchmark = ?`, w.benchmark) {
		known[record.Factor{Name: f.Name, Value: record.Likeness(f.Value)}] = f.Value
	}
	return known
}

// storeDimensions finds or makes the id of each condition, replicate, split and cell.
func (w *writer) storeDimensions() error {
	b := w.batch
	var firstNewCondition int32
	w.conditions, firstNewCondition = w.children(conditionTable, 0, len(b.Conditions), nil,
		func(i int) (int32, []any) { return w.benchmark, []any{b.Conditions[i].String()} })
	factors := w.into(factorTable)
	for i, condition := range b.Conditions {
		for _, f := range condition {
			if w.conditions[i] >= firstNewCondition {
				factors.add(w.conditions[i], f.Name, f.Value)
			}
		}
	}
	factors.flush()

	// Numbering in label order lets reports read scores without sorting them.
	replicates, splits, cells := b.Replicates.Rows, b.Splits.Rows, b.Cells.Rows
	w.replicates, w.firstNewReplicate = w.children(replicateTable, firstNewCondition, len(replicates),
		func(i, j int) int {
			if order := cmp.Compare(replicates[i].Condition, replicates[j].Condition); order != 0 {
				return order
			}
			return record.Compare(replicates[i].Label, replicates[j].Label)
		},
		func(i int) (int32, []any) { return w.conditions[replicates[i].Condition], []any{replicates[i].Label} })
	w.splits, w.firstNewSplit = w.children(splitTable, w.firstNewReplicate, len(splits),
		func(i, j int) int {
			if order := cmp.Compare(w.replicates[splits[i].Replicate], w.replicates[splits[j].Replicate]); order != 0 {
				return order
			}
			return record.Compare(splits[i].Label, splits[j].Label)
		},
		func(i int) (int32, []any) { return w.replicates[splits[i].Replicate], []any{splits[i].Label} })
	w.cells, w.firstNewCell = w.children(cellTable, firstNewCondition, len(cells),
		func(i, j int) int { return cmp.Compare(cells[i].Condition, cells[j].Condition) },
		func(i int) (int32, []any) {
			return w.conditions[cells[i].Condition], []any{cells[i].Family, cells[i].Strategy, cells[i].NoiseBlock}
		})
	return w.packNewSplits(firstNewCondition)
}

// packNewSplits also checks that none of them puts validation scores beside test scores, which the
// reading of one call cannot see.
func (w *writer) packNewSplits(firstNewCondition int32) error {
	b := w.batch
	added := make([]splitRow, max(0, w.nextID(splitTable)-w.firstNewSplit)) // their ids are consecutive
	for i, split := range b.Splits.Rows {
		if w.splits[i] < w.firstNewSplit || w.err != nil {
			continue
		}
		if int(w.splits[i]-w.firstNewSplit) >= len(added) {
			return damage("the index of splits has an id that their table lacks")
		}
		replicate := b.Replicates.Rows[split.Replicate]
		row := splitRow{
			w.conditions[replicate.Condition], w.replicates[split.Replicate], w.splits[i], replicate.Label, split.Label,
		}
		added[row.id-w.firstNewSplit] = row
		if row.replicate >= w.firstNewReplicate || record.HeldOutSet(row.label) == "" || len(b.Series) == 0 {
			continue
		}
		for _, sibling := range rows[string](w.tx, `SELECT label FROM split WHERE replicate = ?`, row.replicate) {
			if set := record.HeldOutSet(sibling); set != "" && set != record.HeldOutSet(row.label) {
				return failure(fmt.Errorf(
					"%s: replicate %s would have the split %s beside the stored split %s, "+
						"and their scores would be averaged",
					record.List(paths(b.Files), 2), row.replicateLabel, row.label, sibling), SeparateBenchmarks)
			}
		}
	}
	w.packSplits(added, firstNewCondition)
	return nil
}

// children finds or makes the ids of n rows of a table, each a parent's id and some labels. The ids
// that it makes start at firstNew. Parents from firstNewParent on, unless that is 0, have no children yet.
func (t *tx) children(
	tb *table, firstNewParent int32, n int, order func(i, j int) int, row func(i int) (int32, []any),
) (ids []int32, firstNew int32) {
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = i
	}
	if order != nil {
		slices.SortFunc(indexes, order)
	}
	find, insert := tb.findID(), t.into(tb)
	ids, firstNew = make([]int32, n), t.nextID(tb)
	next := firstNew
	var values []any
	for _, i := range indexes {
		parent, labels := row(i)
		values = append(append(values[:0], int64(next), int64(parent)), labels...)
		if firstNew > 1 && (firstNewParent == 0 || parent < firstNewParent) {
			ids[i] = t.foundID(find, values[1:]...)
		}
		if ids[i] == 0 {
			insert.add(values...)
			ids[i] = next
			next++
		}
	}
	insert.flush()
	return ids, firstNew
}
