package store

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"ceteris/store/record"
)

// The roles in run_column.
const (
	roleFactor    = "factor"
	roleHeld      = "held"
	roleAttribute = "attribute"
	roleVarying   = "varying"
)

// columns lists the names that standing runs gave a role. It hops from name to name in the index,
// so its cost does not grow with the number of runs.
func (t *tx) columns(benchmark int32, role string) []string {
	return rows[string](t, `WITH RECURSIVE names (name) AS (
			SELECT min(name) FROM run_column WHERE benchmark = ?1 AND role = ?2
			UNION ALL
			SELECT (SELECT min(name) FROM run_column WHERE benchmark = ?1 AND role = ?2 AND name > names.name)
			FROM names WHERE name IS NOT NULL)
		SELECT name FROM names WHERE name IS NOT NULL`, benchmark, role)
}

// storeColumns records the batch's factors, held columns and replicate attributes.
func (w *writer) storeColumns() error {
	varying := w.columns(w.benchmark, roleVarying)
	attributes := w.columns(w.benchmark, roleAttribute)
	roles := w.newInserter(`INSERT OR IGNORE INTO run_column VALUES ...`, 4)
	values := w.newInserter(`INSERT OR FAIL INTO attribute VALUES ...`, 4)
	for _, name := range w.batch.Factors {
		roles.add(w.benchmark, roleFactor, name, w.run.ID)
	}
	for _, name := range w.batch.Held {
		roles.add(w.benchmark, roleHeld, name, w.run.ID)
	}
	for _, a := range w.batch.Attributes {
		counts := !slices.Contains(varying, a.Name)
		if a.Varies {
			roles.add(w.benchmark, roleVarying, a.Name, w.run.ID)
			w.run.Changed = w.run.Changed || counts && slices.Contains(attributes, a.Name)
			continue
		}
		roles.add(w.benchmark, roleAttribute, a.Name, w.run.ID)
		for _, replicate := range slices.Sorted(maps.Keys(a.Values)) {
			id, text := w.replicates[replicate], a.Values[replicate]
			if counts && !w.run.Changed {
				w.run.Changed = !value[bool](w.tx, `SELECT true FROM attribute WHERE name = ? AND replicate = ? AND value = ?`, a.Name, id, text)
			}
			values.add(a.Name, id, w.run.ID, text)
		}
	}
	roles.flush()
	values.flush()
	return nil
}

// tellApart suggests the column that explains a conflict with an earlier run: of those in which the
// two differ on the replicate, the one with the fewest values.
func (w *writer) tellApart(replicate int32, earlier int64) string {
	type clue struct {
		name, there, here string
		values            int
	}
	var clues []clue
	for _, a := range w.batch.Attributes {
		here, recorded := a.Values[replicate]
		there := rows[string](w.tx, `SELECT value FROM attribute WHERE name = ? AND replicate = ? AND run = ?`,
			a.Name, w.replicates[replicate], earlier)
		if a.Varies || !recorded || len(there) == 0 || there[0] == here {
			continue
		}
		values := rows[string](w.tx, `SELECT DISTINCT value FROM attribute WHERE name = ?`, a.Name)
		values = slices.AppendSeq(values, maps.Values(a.Values))
		slices.Sort(values)
		clues = append(clues, clue{a.Name, there[0], here, len(slices.Compact(values))})
	}
	if len(clues) == 0 {
		return ""
	}
	slices.SortFunc(clues, func(a, b clue) int { return cmp.Or(cmp.Compare(a.values, b.values), cmp.Compare(a.name, b.name)) })
	best := clues[0]
	text := fmt.Sprintf("column %s tells them apart (%s there, %s here)", best.name, best.there, best.here)
	if len(clues) > 1 {
		var others []string
		for _, c := range clues[1:] {
			others = append(others, c.name)
		}
		text += "; so do " + record.List(others, 6)
	}
	return text + fmt.Sprintf(".\nIf it is a setting, retract run %d and ingest both with --condition %s; if it numbers data sets or folds, with --map %s or --map %s.\n",
		earlier, record.ShellWord(best.name), record.ShellWord("replicate="+best.name), record.ShellWord("split="+best.name))
}

// attributes reads, by name and replicate id, the columns that are constant within each replicate
// over all standing runs, and names those that are not.
func (t *tx) attributes(benchmark int32) (constant map[string]map[int32]string, varying []string) {
	constant = map[string]map[int32]string{}
	varying = t.columns(benchmark, roleVarying)
	for _, name := range t.columns(benchmark, roleAttribute) {
		if slices.Contains(varying, name) {
			continue
		}
		values, varies := map[int32]string{}, false
		var replicate int32
		var text string
		t.scan(`SELECT a.replicate, a.value FROM attribute a CROSS JOIN run r ON r.id = a.run WHERE a.name = ? AND r.benchmark = ?`,
			[]any{name, benchmark}, []any{&replicate, &text}, func() bool {
				earlier, seen := values[replicate]
				values[replicate], varies = text, seen && earlier != text
				return !varies
			})
		if varies {
			varying = append(varying, name)
		} else {
			constant[name] = values
		}
	}
	slices.Sort(varying)
	return constant, varying
}
