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
	stored := w.loadConditionIDs(w.benchmark)
	for _, condition := range w.batch.Conditions {
		if stored[conditionKey{w.benchmark, condition.String()}] != 0 {
			continue
		}
		known := w.factorValues()
		for _, f := range condition {
			likeness := record.Factor{Name: f.Name, Value: record.Likeness(f.Value)}
			if other, alike := known[likeness]; alike && other != f.Value {
				err := fmt.Errorf("%s: %s=%s looks like %[2]s=%[4]s, which is stored, but would be another condition",
					record.List(paths(w.batch.Files), 2), f.Name, f.Value, other)
				return failure(err, RelabelLookalike, f.Name, f.Value, other)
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
	b, known := w.batch, w.cache.ids
	firstNewCondition := w.storeConditions()
	w.loadChildIDs(w.conditions, firstNewCondition)
	isOld := func(replicate int32) bool {
		return w.conditions[b.Replicates.Rows[replicate].Condition] < firstNewCondition
	}

	// Numbering in label order lets reports read scores without sorting them.
	w.replicates, w.firstNewReplicate = children[record.Replicate]{
		table: replicateTable, known: known.replicates,
		keys:   edited(b.Replicates.Rows, func(r *record.Replicate) { r.Condition = w.conditions[r.Condition] }),
		order:  func(r, s record.Replicate) int { return byParent(r.Condition, s.Condition, r.Label, s.Label) },
		values: func(row []any, r record.Replicate) []any { return append(row, int64(r.Condition), r.Label) },
		isKept: func(i int) bool { return isOld(int32(i)) },
	}.find(w.tx)
	w.splits, w.firstNewSplit = children[record.Split]{
		table: splitTable, known: known.splits,
		keys:   edited(b.Splits.Rows, func(s *record.Split) { s.Replicate = w.replicates[s.Replicate] }),
		order:  func(r, s record.Split) int { return byParent(r.Replicate, s.Replicate, r.Label, s.Label) },
		values: func(row []any, s record.Split) []any { return append(row, int64(s.Replicate), s.Label) },
		isKept: func(i int) bool { return isOld(b.Splits.Rows[i].Replicate) },
	}.find(w.tx)
	w.cells, w.firstNewCell = children[record.Cell]{
		table: cellTable, known: known.cells,
		keys:  edited(b.Cells.Rows, func(c *record.Cell) { c.Condition = w.conditions[c.Condition] }),
		order: func(c, d record.Cell) int { return cmp.Compare(c.Condition, d.Condition) },
		values: func(row []any, c record.Cell) []any {
			return append(row, int64(c.Condition), c.Family, c.Strategy, c.NoiseBlock)
		},
	}.find(w.tx)
	return w.packNewSplits(firstNewCondition)
}

func byParent(parent, otherParent int32, label, otherLabel string) int {
	if parent != otherParent {
		return cmp.Compare(parent, otherParent)
	}
	return record.Compare(label, otherLabel)
}

func (w *writer) storeConditions() (firstNew int32) {
	keys := make([]conditionKey, len(w.batch.Conditions))
	for i, condition := range w.batch.Conditions {
		keys[i] = conditionKey{w.benchmark, condition.String()}
	}
	w.conditions, firstNew = children[conditionKey]{
		table: conditionTable, known: w.loadConditionIDs(w.benchmark), keys: keys,
		values: func(row []any, c conditionKey) []any { return append(row, c.benchmark, c.label) },
	}.find(w.tx)
	factors := w.into(factorTable)
	for i, condition := range w.batch.Conditions {
		for _, f := range condition {
			if w.conditions[i] >= firstNew {
				factors.add(w.conditions[i], f.Name, f.Value)
			}
		}
	}
	factors.flush()
	return firstNew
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
			return damage("the table of splits has lost some rows")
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
