package store

import (
	"slices"
	"strings"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// history is every fact but the scores and the content, checked and in memory. It serves the commands
// that turn stored runs back into batches. Its int32s are the warehouse's ids.
type history struct {
	*tx
	runs        []Run
	plans       []Plan
	conditions  map[int32]record.Condition
	benchmarkOf map[int32]int32 // by condition
	replicates  map[int32]record.Replicate
	splits      map[int32]record.Split
	cells       map[int32]record.Cell
	metricNames map[int32]string
	predictions map[codec.Fit][]predictionRow
	preloaded   map[runSeries][]record.Score // nil unless preloadScores was called
	rowsByRun   map[int64]*runRows
}

// runRows is what one run has in the tables of facts.
type runRows struct {
	spans            []span
	echoes           map[span][]byte // by a span without its Last
	directions       map[int32]direction
	predictions      []predictionRow
	predictionEchoes []predictionRow
	memberships      []membershipRow
	roles            map[string][]string
	attributes       map[string]map[int32]string // by name and replicate
	readings         []int32
	amendments       []string
	original         []byte
}

func (h *history) rowsOf(run int64) *runRows {
	if h.rowsByRun[run] == nil {
		h.rowsByRun[run] = &runRows{
			echoes: map[span][]byte{}, directions: map[int32]direction{},
			roles: map[string][]string{}, attributes: map[string]map[int32]string{},
		}
	}
	return h.rowsByRun[run]
}

func (t *tx) history() *history {
	h := &history{
		tx: t, runs: t.runsInFull(), plans: t.plans(""),
		conditions: map[int32]record.Condition{}, benchmarkOf: map[int32]int32{},
		replicates: map[int32]record.Replicate{},
		splits:     map[int32]record.Split{}, cells: map[int32]record.Cell{}, metricNames: map[int32]string{},
		predictions: map[codec.Fit][]predictionRow{}, rowsByRun: map[int64]*runRows{},
	}
	t.loadDigests(nil)
	t.loadEvidence(nil)
	t.loadDefinitions(nil)
	t.checked(amendmentTable, nil, nil) // runsInFull reads it only if some run amended
	h.loadLabels()
	h.loadResults()
	h.loadDescriptions()
	return h
}

// index reads a table into a map, by its first column.
func index[T any](t *tx, tb *table, into map[int32]T, read func(*codec.Row) T) {
	t.checked(tb, nil, func(r *codec.Row) {
		id := r.ID()
		into[id] = read(r)
	})
}

func (h *history) loadLabels() {
	index(h.tx, conditionTable, h.benchmarkOf, (*codec.Row).ID)
	for id := range h.benchmarkOf {
		h.conditions[id] = nil
	}
	h.checked(factorTable, nil, func(r *codec.Row) {
		id := r.ID()
		h.conditions[id] = record.NewCondition(append(h.conditions[id],
			record.Factor{Name: r.Text(), Value: r.Text()})...)
	})
	index(h.tx, replicateTable, h.replicates, func(r *codec.Row) record.Replicate {
		return record.Replicate{Condition: r.ID(), Label: r.Text()}
	})
	index(h.tx, splitTable, h.splits, func(r *codec.Row) record.Split {
		return record.Split{Replicate: r.ID(), Label: r.Text()}
	})
	index(h.tx, cellTable, h.cells, func(r *codec.Row) record.Cell {
		return record.Cell{Condition: r.ID(), Model: r.Model()}
	})
	index(h.tx, metricTable, h.metricNames, func(r *codec.Row) string {
		r.ID()
		return r.Text()
	})
}

func (h *history) loadResults() {
	h.checked(seriesTable, nil, func(r *codec.Row) {
		rows := h.rowsOf(r.Int())
		rows.spans = append(rows.spans, span{r.ID(), r.ID(), r.ID(), r.ID()})
	})
	for _, rows := range h.rowsByRun {
		slices.SortFunc(rows.spans, span.compare)
	}
	h.checked(scoreEchoTable, nil, func(r *codec.Row) {
		rows, at := h.rowsOf(r.Int()), span{Metric: r.ID(), Cell: r.ID(), First: r.ID()}
		rows.echoes[at] = r.Bytes()
	})
	h.checked(directionTable, nil, func(r *codec.Row) {
		id, d := readDirection(r)
		h.rowsOf(d.run).directions[id] = d
	})
	h.checked(predictionTable, nil, func(r *codec.Row) {
		p := h.readPrediction(r)
		rows := h.rowsOf(p.Run)
		rows.predictions, h.predictions[p.fit()] = append(rows.predictions, p), append(h.predictions[p.fit()], p)
	})
	h.checked(predictionEchoTable, nil, func(r *codec.Row) {
		p := h.readPrediction(r)
		rows := h.rowsOf(p.Run)
		rows.predictionEchoes = append(rows.predictionEchoes, p)
	})
	h.checked(membershipTable, nil, func(r *codec.Row) {
		m := h.readMembership(r)
		rows := h.rowsOf(m.run)
		rows.memberships = append(rows.memberships, m)
	})
}

func (h *history) loadDescriptions() {
	h.checked(roleTable, nil, func(r *codec.Row) {
		_, role, name, rows := r.ID(), r.Text(), r.Text(), h.rowsOf(r.Int())
		rows.roles[role] = append(rows.roles[role], name)
	})
	h.checked(attributeTable, nil, func(r *codec.Row) {
		rows, name, replicate := h.rowsOf(r.Int()), r.Text(), r.ID()
		if rows.attributes[name] == nil {
			rows.attributes[name] = map[int32]string{}
		}
		rows.attributes[name][replicate] = r.Text()
	})
	h.checked(readingTable, nil, func(r *codec.Row) {
		rows := h.rowsOf(r.Int())
		rows.readings = append(rows.readings, r.ID())
	})
	h.checked(originalTable, nil, func(r *codec.Row) {
		rows := h.rowsOf(r.Int())
		rows.amendments, rows.original = strings.Fields(r.Text()), r.Bytes()
	})
}

// predictionAfter is the prediction that was current after a run. Its Run is 0 if there was none.
func (h *history) predictionAfter(fit codec.Fit, run int64) (current predictionRow) {
	for _, p := range h.predictions[fit] {
		if current.Run < p.Run && p.Run <= run {
			current = p
		}
	}
	return current
}

// currentCases lists a benchmark's current predictions, by cell and split, and memberships.
func (h *history) currentCases(benchmark string) ([]predictionRow, []Membership) {
	var predictions []predictionRow
	var memberships []membershipRow
	for _, run := range h.runs {
		if rows := h.rowsOf(run.ID); run.Benchmark == benchmark {
			predictions = append(predictions, rows.predictions...)
			memberships = append(memberships, rows.memberships...)
		}
	}
	return currentPredictions(predictions), currentMemberships(memberships)
}
