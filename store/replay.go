package store

import (
	"maps"
	"slices"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// reader turns stored facts back into a batch, which is how they are merged, replayed and exported.
type reader struct {
	stored *history
	batch  *record.Batch
	// The batch's indexes of the warehouse's rows.
	conditions, replicates, splits, cells, evidence, definitions links
}

func (h *history) newReader() *reader { return &reader{stored: h, batch: record.NewBatch()} }

// required fails the transaction if a fact refers to a row that is not there.
func required[T any](t *tx, rows map[int32]T, id int32) T {
	row, found := rows[id]
	if !found {
		t.fail(damage("a fact refers to a row that is missing"))
	}
	return row
}

func (r *reader) condition(id int32) int32 {
	return r.conditions.index(id, func() int32 {
		return r.batch.AddCondition(required(r.stored.tx, r.stored.conditions, id))
	})
}

func (r *reader) replicate(id int32) int32 {
	return r.replicates.index(id, func() int32 {
		replicate := required(r.stored.tx, r.stored.replicates, id)
		replicate.Condition = r.condition(replicate.Condition)
		return r.batch.Replicates.Add(replicate)
	})
}

func (r *reader) split(id int32) int32 {
	return r.splits.index(id, func() int32 {
		split := required(r.stored.tx, r.stored.splits, id)
		split.Replicate = r.replicate(split.Replicate)
		return r.batch.Splits.Add(split)
	})
}

func (r *reader) cell(id int32) int32 {
	return r.cells.index(id, func() int32 {
		cell := required(r.stored.tx, r.stored.cells, id)
		cell.Condition = r.condition(cell.Condition)
		return r.batch.Cells.Add(cell)
	})
}

func (r *reader) addSeries(metric, cell int32, scores []record.Score) {
	if len(scores) == 0 {
		return
	}
	for i := range scores {
		s := &scores[i]
		s.Split = r.split(s.Split)
		s.Evidence = r.stored.borrowEvidence(r.batch, &r.evidence, s.Evidence)
		s.Definition = r.stored.borrowDefinition(r.batch, &r.definitions, s.Definition)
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
		Evidence:   r.stored.borrowEvidence(r.batch, &r.evidence, row.Evidence),
		Definition: r.stored.borrowDefinition(r.batch, &r.definitions, row.Definition),
		Data:       row.Data, Positive: row.Positive, Status: row.Status,
	}
}

func (r *reader) addCases(predictions []predictionRow, memberships []Membership) {
	for _, row := range predictions {
		r.batch.Predictions = append(r.batch.Predictions, r.prediction(row))
	}
	for _, m := range memberships {
		r.batch.Memberships = append(r.batch.Memberships,
			record.Membership{Split: r.split(m.Split), Model: m.Model, Role: m.Role, Cases: m.Cases, Size: m.Size})
	}
}

// addContent loads everything that a batch names by digest.
func (t *tx) addContent(b *record.Batch) {
	load := func(digest record.Digest) {
		if _, loaded := b.Content[digest]; !loaded && digest != "" {
			b.Content[digest] = t.contentOf(digest)
		}
	}
	for _, e := range b.Evidence.Rows {
		load(e.Cases)
		load(e.Truth)
	}
	for _, p := range b.Predictions {
		load(p.Data)
	}
	for _, m := range b.Memberships {
		load(m.Cases)
	}
}

func (t *tx) sourceOf(p predictionRow) codec.Source {
	e := t.evidenceByID(p.Evidence)
	return codec.Source{Data: p.Data, Truth: e.Truth, Cases: e.Cases, Positive: p.Positive, Status: p.Status}
}

// replay is what a stored run supplied, as amended.
type replay struct {
	run Run
	codec.Supply
	amendments []string // the uids of those that apply to it, in order
	original   []byte   // the supply before them, encoded; nil if there are none
}

// replay reads all that a run supplied, whether or not it changed anything, but not its content.
func (h *history) replay(run Run) replay {
	r, rows := h.newReader(), h.rowsOf(run.ID)
	b := r.batch
	r.addScores(run.ID, rows)
	// An echo takes the place of the run's row for the same fit, as a later run's row would.
	predictions := slices.Concat(rows.predictions, rows.predictionEchoes)
	for i := len(rows.predictions); i < len(predictions); i++ {
		predictions[i].Run++
	}
	r.addCases(currentPredictions(predictions), currentMemberships(rows.memberships))

	b.Files, b.Factors, b.Held = run.Files, rows.roles[roleFactor], rows.roles[roleHeld]
	for _, name := range rows.roles[roleVarying] {
		b.Attributes = append(b.Attributes, record.Attribute{Name: name, Varies: true})
	}
	for _, name := range rows.roles[roleAttribute] {
		values := map[int32]string{}
		for id, text := range rows.attributes[name] {
			if index, hasFacts := r.replicates.indexes[id]; hasFacts {
				values[index] = text
			}
		}
		b.Attributes = append(b.Attributes, record.Attribute{Name: name, Values: values})
	}
	for _, id := range rows.readings {
		b.Readings = append(b.Readings, h.readingByID(id))
	}
	supply := codec.Supply{Batch: b}
	if run.Command == commandRescore {
		supply.Sources = r.sources(run.ID)
	}
	return replay{run, supply, rows.amendments, rows.original}
}

// addScores reads a run's rows with its echoes over them.
func (r *reader) addScores(run int64, rows *runRows) {
	h := r.stored
	for i, own := range h.ownScores(run, rows.spans) {
		s := rows.spans[i]
		if echoes := h.echoesIn(rows, s); len(echoes) > 0 {
			own = slices.DeleteFunc(overlay(own, echoes), func(s record.Score) bool { return s.Status == derived })
		}
		if len(own) > 0 && h.err == nil {
			d := required(h.tx, rows.directions, s.Metric)
			m := record.Metric{
				Name: required(h.tx, h.metricNames, s.Metric), Better: d.better, Declared: d.declared,
				Computed: d.computed,
			}
			r.addSeries(addMetric(r.batch, m), s.Cell, own)
		}
	}
}

func (h *history) echoesIn(rows *runRows, s span) []record.Score {
	s.Last = 0
	return h.decodeScores(rows.echoes[s])
}

// sources finds the predictions that a rescore's batch was computed from.
func (r *reader) sources(run int64) map[codec.Fit]codec.Source {
	sources := map[codec.Fit]codec.Source{}
	for _, series := range r.batch.Series {
		for _, s := range series.Scores {
			if r.stored.err != nil {
				return sources
			}
			stored := codec.Fit{Cell: r.cells.ids[series.Cell], Split: r.splits.ids[s.Split]}
			sources[codec.Fit{
				Cell: series.Cell, Split: s.Split,
			}] = r.stored.sourceOf(r.stored.predictionAfter(stored, run))
		}
	}
	return sources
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
			if w.sourceOf(p) != w.sources[codec.Fit{Cell: series.Cell, Split: s.Split}] {
				w.droppedOrphans = true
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

// Current reads a benchmark's current facts as one batch. Ingesting it gives the same reports.
func (s *Snapshot) Current(benchmark string) *record.Batch {
	defer s.lock()()
	id, h := s.benchmarkID(benchmark), s.history()
	r := h.newReader()
	b := r.batch
	b.Factors, b.Held = s.columns(id, roleFactor), s.columns(id, roleHeld)
	cells := slices.Collect(maps.Keys(h.cells))
	for _, m := range s.metricsOf(id) {
		index := addMetric(b, record.Metric{Name: m.Name, Better: m.Better, Declared: true})
		for _, p := range s.scorePacks(m.ID, cells) {
			r.addSeries(index, p.id, s.decodeScores(p.packs...))
		}
	}
	r.addCases(h.currentCases(benchmark))
	s.addContent(b)

	constant, _ := s.attributes(id)
	for _, name := range slices.Sorted(maps.Keys(constant)) {
		values := map[int32]string{}
		for replicate, text := range constant[name] {
			values[r.replicate(replicate)] = text
		}
		b.Attributes = append(b.Attributes, record.Attribute{Name: name, Values: values})
	}
	if s.err != nil {
		return record.NewBatch()
	}
	return b
}
