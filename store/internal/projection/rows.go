package projection

import (
	"cmp"
	"maps"
	"slices"

	"ceteris/store/internal/fold"
	"ceteris/store/internal/journal"
	"ceteris/store/internal/sqltx"
	"ceteris/store/record"
)

// rowWriter writes the rows of one run.
type rowWriter struct {
	*Projection
	run     int64
	tables  map[string]*sqltx.Inserter
	lastOld int32 // the last evidence of earlier runs, since each run has rows of its own
}

func (p *Projection) writeRows(e *journal.Entry, d *fold.Delta) {
	w := &rowWriter{p, e.ID, map[string]*sqltx.Inserter{}, p.Last.Evidence}
	w.writeRun(e)
	w.writeLabels(d)
	w.writeScores(d.Series)
	w.writeCases(d)
	for _, table := range slices.Sorted(maps.Keys(w.tables)) {
		w.tables[table].Flush()
	}
}

// add takes a row of a table. OR FAIL spares SQLite a statement journal; any failure ends the transaction anyway.
func (w *rowWriter) add(table string, values ...any) {
	if w.tables[table] == nil {
		w.tables[table] = w.tx.NewInserter(`INSERT OR FAIL INTO `+table+` VALUES ...`, len(values))
	}
	w.tables[table].Add(values...)
}

func (w *rowWriter) id(number int32) int64 { return firstID(w.benchmark) + int64(number) }

// optional stores the number 0, which stands for unrecorded, as NULL.
func (w *rowWriter) optional(number int32) any {
	if number == 0 {
		return nil
	}
	return w.id(number)
}

// evidence gives the number of some evidence, and writes its row on first use.
func (w *rowWriter) evidence(index int32) int32 {
	if index == 0 {
		return 0
	}
	for int(index) >= len(w.evidenceRows) {
		w.evidenceRows = append(w.evidenceRows, 0)
	}
	number := w.evidenceRows[index]
	if number <= w.lastOld {
		w.Last.Evidence++
		number, w.evidenceRows[index] = w.Last.Evidence, w.Last.Evidence
		e := w.Evidence(index)
		w.add("evidence", w.id(number), w.journal.ContentID(e.Cases), w.journal.ContentID(e.Truth), e.Checksum,
			e.Fingerprint, e.NTest, e.NTrain, string(e.Held))
	}
	return number
}

func (w *rowWriter) writeRun(e *journal.Entry) {
	var retractedAt any
	if !e.Stands() {
		retractedAt = e.RetractedAt
	}
	w.add("run", e.ID, w.benchmark, e.UID, e.At, e.Command, e.Arguments, e.Note, e.Replacing,
		e.Added, e.Replaced, e.Unchanged, e.Failed, e.Predictions, e.Memberships, retractedAt)
	for _, file := range e.Files {
		w.add("run_file", e.ID, file.Path, file.Size, file.SHA256)
	}
}

// writeLabels adds 1 to the index of a condition or a metric, since ids count from 1.
func (w *rowWriter) writeLabels(d *fold.Delta) {
	for _, c := range d.Columns {
		w.add("run_column", w.benchmark, c.Role, c.Name, w.run)
	}
	for _, i := range d.Metrics {
		w.add("metric", w.id(i+1), w.benchmark, w.Metrics[i].Name)
	}
	for _, m := range d.Directions {
		w.add("run_metric", w.id(m.Index+1), w.run, string(m.Better), m.Declared, m.Computed)
	}
	for _, i := range d.Conditions {
		w.add("condition", w.id(i+1), w.benchmark, w.Conditions[i].Factors.String())
		for _, f := range w.Conditions[i].Factors {
			w.add("factor", w.id(i+1), f.Name, f.Value)
		}
	}
	for _, r := range d.Replicates {
		w.add("replicate", w.id(r.ID), w.id(r.Parent+1), r.Text)
	}
	for _, a := range d.Attributes {
		w.add("attribute", a.Name, w.id(a.Replicate), w.run, a.Value)
	}
	for _, s := range d.Splits {
		w.add("split", w.id(s.ID), w.id(s.Parent), s.Text)
	}
	for _, c := range d.Cells {
		w.add("cell", w.id(c.ID), w.id(c.Condition+1), c.Family, c.Strategy, c.NoiseBlock)
	}
	for _, i := range d.Definitions {
		definition := w.Definitions[i]
		w.add("definition", w.id(i), definition.Blocks, definition.Implementation)
	}
}

// writeScores goes in the order of the table's key. Binding values is much of the cost, so the numbers go in
// pairs, and a run that records neither evidence nor definitions binds none.
func (w *rowWriter) writeScores(all []fold.Series) {
	const (
		insert = `INSERT OR FAIL INTO score
			SELECT ?1, ?2 + (column1 >> 32), ?2 + (column1 & 0xffffffff), ?3, column2, `
		plain    = insert + `NULL, NULL FROM (VALUES ...)`
		recorded = insert + `?2 + nullif(column3 >> 32, 0), ?2 + nullif(column3 & 0xffffffff, 0) FROM (VALUES ...)`
	)
	slices.SortStableFunc(all, func(a, b fold.Series) int {
		return cmp.Or(cmp.Compare(a.Metric, b.Metric), cmp.Compare(a.Cell, b.Cell))
	})
	statement, width := plain, 2
	if slices.ContainsFunc(all, fold.Series.RecordsAnything) {
		statement, width = recorded, 3
	}
	var scores *sqltx.Inserter
	for i, series := range all {
		metric := w.id(series.Metric + 1)
		if i == 0 || series.Metric != all[i-1].Metric {
			scores = w.tx.NewInserter(statement, width, metric, firstID(w.benchmark), w.run)
		}
		for _, s := range series.Scores {
			row := [3]any{pair(series.Cell, s.Split)}
			if s.Status == record.Result {
				row[1] = s.Value
			}
			if width == 3 {
				row[2] = pair(w.evidence(s.Evidence), s.Definition)
			}
			scores.Add(row[:width]...)
		}
		for _, s := range series.Replaced {
			w.add("replaced_score", metric, w.id(series.Cell), w.id(s.Split), int64(s.Run), w.run)
		}
		w.advance(len(series.Scores))
		if i+1 == len(all) || series.Metric != all[i+1].Metric {
			scores.Flush()
		}
	}
}

func pair(high, low int32) int64 { return int64(high)<<32 | int64(low) }

func (w *rowWriter) writeCases(d *fold.Delta) {
	for _, p := range d.Predictions {
		w.add("prediction", w.id(p.Cell), w.id(p.Split), w.run, w.id(w.evidence(p.Evidence)),
			w.optional(p.Definition), w.journal.ContentID(p.Data), p.Positive, int64(p.Status))
		w.advance(1)
	}
	for _, m := range d.Memberships {
		w.add("membership", w.id(m.Split), m.Family, m.Strategy, m.NoiseBlock, m.Role, w.run,
			w.journal.ContentID(m.Cases), m.Size)
	}
}

func (w *rowWriter) advance(facts int) {
	if w.Advance != nil {
		w.Advance(facts)
	}
}
