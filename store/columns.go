package store

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// The roles in run_column.
const (
	roleFactor    = "factor"
	roleHeld      = "held"
	roleAttribute = "attribute"
	roleVarying   = "varying"
)

// columns lists, in order, the names that standing runs gave a role.
func (t *tx) columns(benchmark int32, role string) []string {
	if t.cache.roles[benchmark] == nil {
		t.cache.roles[benchmark] = map[string][]string{}
		t.checked(roleTable, keysOf(roleTable, benchmark), func(r *codec.Row) {
			t.noteRole(r.ID(), r.Text(), r.Text())
		})
	}
	return slices.Clone(t.cache.roles[benchmark][role])
}

func (t *tx) noteRole(benchmark int32, role, name string) {
	roles := t.cache.roles[benchmark]
	if i, known := slices.BinarySearch(roles[role], name); !known {
		roles[role] = slices.Insert(roles[role], i, name)
	}
}

// storeColumns records the batch's factors, held columns and replicate attributes.
func (w *writer) storeColumns() error {
	varying := w.columns(w.benchmark, roleVarying)
	attributes := w.columns(w.benchmark, roleAttribute)
	roles, values := w.into(roleTable), w.into(attributeTable)
	given := map[[2]string]bool{}
	give := func(role, name string) {
		if !given[[2]string{role, name}] {
			given[[2]string{role, name}] = true
			roles.add(w.benchmark, role, name, w.run.ID)
			w.noteRole(w.benchmark, role, name)
		}
	}
	for _, name := range w.batch.Factors {
		give(roleFactor, name)
	}
	for _, name := range w.batch.Held {
		give(roleHeld, name)
	}
	for _, a := range w.batch.Attributes {
		counts := !slices.Contains(varying, a.Name)
		if a.Varies {
			give(roleVarying, a.Name)
			w.run.Changed = w.run.Changed || counts && slices.Contains(attributes, a.Name)
			continue
		}
		give(roleAttribute, a.Name)
		for _, replicate := range slices.Sorted(maps.Keys(a.Values)) {
			id, text := w.replicates[replicate], a.Values[replicate]
			if counts && !w.run.Changed {
				w.run.Changed = !value[bool](w.tx,
					`SELECT true FROM attribute WHERE name = ? AND replicate = ? AND value = ?`, a.Name, id, text)
			}
			values.add(w.run.ID, a.Name, id, text)
		}
	}
	roles.flush()
	values.flush()
	return nil
}

// tellApart suggests the column that explains a conflict with an earlier run: of those in which the
// two differ on the replicate, the one with the fewest values.
func (w *writer) tellApart(replicate int32, earlier int64) (column, text string) {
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
		return "", ""
	}
	slices.SortFunc(clues, func(a, b clue) int {
		return cmp.Or(cmp.Compare(a.values, b.values), cmp.Compare(a.name, b.name))
	})
	best := clues[0]
	text = fmt.Sprintf("column %s tells them apart (%s there, %s here)", best.name, best.there, best.here)
	if len(clues) > 1 {
		var others []string
		for _, c := range clues[1:] {
			others = append(others, c.name)
		}
		text += "; so do " + record.List(others, 6)
	}
	return best.name, text
}

// attributes reads, by name and replicate id, the columns that are constant within each replicate
// over all standing runs, and names those that are not.
func (t *tx) attributes(benchmark int32) (constant map[string]map[int32]string, varying []string) {
	constant, varying = map[string]map[int32]string{}, t.columns(benchmark, roleVarying)
	for _, name := range t.columns(benchmark, roleAttribute) {
		if !slices.Contains(varying, name) {
			constant[name] = map[int32]string{}
		}
	}
	if len(constant) == 0 {
		return constant, varying
	}
	runs := t.standingRuns(benchmark)
	t.checked(attributeTable, keysOf(attributeTable, runs...), func(r *codec.Row) {
		_, isOurs := slices.BinarySearch(runs, r.Int())
		name, replicate, text := r.Text(), r.ID(), r.Text()
		if values := constant[name]; values != nil && isOurs {
			if earlier, seen := values[replicate]; !seen {
				values[replicate] = text
			} else if earlier != text {
				delete(constant, name)
				varying = append(varying, name)
			}
		}
	})
	slices.Sort(varying)
	return constant, varying
}

// standingRuns lists a benchmark's in order.
func (t *tx) standingRuns(benchmark int32) (ids []int64) {
	benchmarks := t.benchmarkIDs()
	for _, run := range t.runs() {
		if run.stands() && benchmarks[run.Benchmark] == benchmark {
			ids = append(ids, run.ID)
		}
	}
	return ids
}
