package store

import (
	"fmt"
	"slices"

	"ceteris/store/record"
)

// reader turns stored facts back into a batch, which is how they are merged, replayed and exported.
type reader struct {
	*tx
	batch *record.Batch
	// The batch's indexes of the warehouse's rows.
	conditions, replicates, splits, cells, evidence, definitions links
}

func (t *tx) newReader() *reader { return &reader{tx: t, batch: record.NewBatch()} }

func (r *reader) condition(id int32) int32 {
	return r.conditions.index(id, func() int32 {
		return r.batch.AddCondition(record.NewCondition(rows[record.Factor](r.tx, `SELECT name, value FROM factor WHERE condition = ?`, id)...))
	})
}

func (r *reader) replicate(id int32) int32 {
	return r.replicates.index(id, func() int32 {
		replicate := value[record.Replicate](r.tx, `SELECT condition, label FROM replicate WHERE id = ?`, id)
		replicate.Condition = r.condition(r.required(replicate.Condition))
		return r.batch.Replicates.Add(replicate)
	})
}

func (r *reader) split(id int32) int32 {
	return r.splits.index(id, func() int32 {
		split := value[record.Split](r.tx, `SELECT replicate, label FROM split WHERE id = ?`, id)
		split.Replicate = r.replicate(r.required(split.Replicate))
		return r.batch.Splits.Add(split)
	})
}

func (r *reader) cell(id int32) int32 {
	return r.cells.index(id, func() int32 {
		cell := value[record.Cell](r.tx, `SELECT condition, family, strategy, noise_block FROM cell WHERE id = ?`, id)
		cell.Condition = r.condition(r.required(cell.Condition))
		return r.batch.Cells.Add(cell)
	})
}

// required fails the transaction if a parent's id came from a row that is not there.
func (r *reader) required(id int32) int32 {
	if id == 0 {
		r.fail(fmt.Errorf("%w: a fact refers to a row that is missing", errDamaged))
	}
	return id
}

func (r *reader) addSeries(metric, cell int32, scores []record.Score) {
	if len(scores) == 0 {
		return
	}
	for i := range scores {
		s := &scores[i]
		s.Split = r.split(s.Split)
		s.Evidence = r.borrowEvidence(r.batch, &r.evidence, s.Evidence)
		s.Definition = r.borrowDefinition(r.batch, &r.definitions, s.Definition)
	}
	cell = r.cell(cell)
	if n := len(r.batch.Series); n > 0 && r.batch.Series[n-1].Metric == metric && r.batch.Series[n-1].Cell == cell {
		r.batch.Series[n-1].Scores = append(r.batch.Series[n-1].Scores, scores...) // another stretch of it
		return
	}
	r.batch.Series = append(r.batch.Series, record.Series{Metric: metric, Cell: cell, Scores: scores})
}

func (r *reader) prediction(row predictionRow) record.Prediction {
	return record.Prediction{
		Cell: r.cell(row.Cell), Split: r.split(row.Split),
		Evidence:   r.borrowEvidence(r.batch, &r.evidence, row.Evidence),
		Definition: r.borrowDefinition(r.batch, &r.definitions, row.Definition),
		Data:       record.Digest(row.Data), Positive: row.Positive, Status: row.Status,
	}
}

func (r *reader) addPredictions(query string, args ...any) {
	for _, row := range rows[predictionRow](r.tx, query, args...) {
		r.batch.Predictions = append(r.batch.Predictions, r.prediction(row))
	}
}

func (r *reader) addMemberships(where string, args ...any) {
	for _, m := range rows[Membership](r.tx, selectMemberships+where, args...) {
		r.batch.Memberships = append(r.batch.Memberships,
			record.Membership{Split: r.split(m.Split), Model: m.Model, Role: m.Role, Cases: m.Cases, Size: m.Size})
	}
}

// addContent loads everything that the batch names by digest.
func (r *reader) addContent() {
	load := func(digest record.Digest) {
		if _, loaded := r.batch.Content[digest]; !loaded && digest != "" && r.batch.Content.Put(r.contentOf(digest)) != digest {
			r.fail(fmt.Errorf("%w: content %x has changed", errDamaged, digest))
		}
	}
	for _, e := range r.batch.Evidence.Rows {
		load(e.Cases)
		load(e.Truth)
	}
	for _, p := range r.batch.Predictions {
		load(p.Data)
	}
	for _, m := range r.batch.Memberships {
		load(m.Cases)
	}
}

// source identifies the predictions that a score was computed from.
type source struct {
	data, truth, cases record.Digest
	positive           string
	status             record.Status
}

// sourceKey holds a batch's indexes.
type sourceKey struct{ cell, split int32 }

func (t *tx) sourceOf(p predictionRow) source {
	if p.Run == 0 {
		return source{}
	}
	e := t.evidenceByID([]int32{p.Evidence})[p.Evidence]
	return source{record.Digest(p.Data), e.Truth, e.Cases, p.Positive, p.Status}
}

// replay is what a stored run supplied.
type replay struct {
	run   Run
	batch *record.Batch
	// sources says, for a rescore, what each score was computed from.
	sources map[sourceKey]source
}

func (t *tx) spansOf(run int64) []span {
	return rows[span](t, `SELECT metric, cell, first_split, last_split FROM run_series WHERE run = ? ORDER BY metric, cell, first_split`, run)
}

// runScores reads a run's rows in a span, with its echoes over them.
func (t *tx) runScores(s span, run int64) []record.Score {
	own, _ := t.scoreRows(s, run, run)
	echoes := t.blobs(`SELECT data FROM score_echo WHERE (run, metric, cell, first_split) = (?, ?, ?, ?)`, run, s.Metric, s.Cell, s.First)
	return overlay(own, t.decodeScores(echoes...))
}

// suppliedResults reads the scores and predictions that a run supplied, whether or not they changed anything.
func (r *reader) suppliedResults(run Run) replay {
	metrics := map[int32]int32{}
	for _, s := range r.spansOf(run.ID) {
		scores := slices.DeleteFunc(r.runScores(s, run.ID), func(s record.Score) bool { return s.Status == derived })
		if _, seen := metrics[s.Metric]; !seen && len(scores) > 0 {
			metrics[s.Metric] = addMetric(r.batch, value[record.Metric](r.tx, `SELECT m.name, r.better, r.declared, r.computed
				FROM metric m JOIN run_metric r ON r.metric = m.id WHERE m.id = ? AND r.run = ?`, s.Metric, run.ID))
		}
		r.addSeries(metrics[s.Metric], s.Cell, scores)
	}
	r.addPredictions(selectSuppliedPredictions, run.ID)
	supplied := replay{run: run, batch: r.batch}
	if run.Command == commandRescore {
		supplied.sources = map[sourceKey]source{}
		for _, series := range r.batch.Series {
			for _, s := range series.Scores {
				if key := (sourceKey{series.Cell, s.Split}); supplied.sources[key] == (source{}) {
					supplied.sources[key] = r.sourceOf(r.predictionAsOf(r.cells.ids[series.Cell], r.splits.ids[s.Split], run.ID))
				}
			}
		}
	}
	return supplied
}

// supplied reads everything that a run supplied.
func (t *tx) supplied(run Run) replay {
	r := t.newReader()
	supplied := r.suppliedResults(run)
	r.addMemberships(`WHERE m.run = ?`, run.ID)
	r.addContent()
	r.batch.Files = run.Files

	benchmark := t.benchmarkID(run.Benchmark)
	named := func(role string) []string {
		return slices.DeleteFunc(t.columns(benchmark, role), func(name string) bool {
			return !value[bool](t, `SELECT true FROM run_column WHERE (benchmark, role, name, run) = (?, ?, ?, ?)`, benchmark, role, name, run.ID)
		})
	}
	r.batch.Factors, r.batch.Held = named(roleFactor), named(roleHeld)
	for _, name := range named(roleVarying) {
		r.batch.Attributes = append(r.batch.Attributes, record.Attribute{Name: name, Varies: true})
	}
	for _, name := range named(roleAttribute) {
		values := map[int32]string{}
		for index, id := range r.replicates.ids {
			for _, text := range rows[string](t, `SELECT value FROM attribute WHERE (name, replicate, run) = (?, ?, ?)`, name, id, run.ID) {
				values[index] = text
			}
		}
		r.batch.Attributes = append(r.batch.Attributes, record.Attribute{Name: name, Values: values})
	}
	return supplied
}

// dropOrphans takes out of a replayed rescore each score whose predictions are not, here and at
// this point in the history, the ones that it was computed from. The rest take the evidence
// that their predictions now have.
func (w *writer) dropOrphans() error {
	if w.sources == nil {
		return nil
	}
	for i := range w.batch.Series {
		series := &w.batch.Series[i]
		kept := series.Scores[:0]
		for _, s := range series.Scores {
			p := w.predictionAsOf(w.cells[series.Cell], w.splits[s.Split], w.run.ID)
			if w.sourceOf(p) != w.sources[sourceKey{series.Cell, s.Split}] {
				continue
			}
			if s.Status == record.Result {
				s = w.fromStore(record.Score{Value: s.Value, Evidence: p.Evidence, Definition: p.Definition}, s)
			}
			kept = append(kept, s)
		}
		series.Scores = kept
	}
	return nil
}
