// Package legacy turns a warehouse of format 1 or 2 into a journal. No other package knows those formats.
//
// In both, the normalized rows were the truth, and held each run as amended. What a run supplied and its rows
// do not show, such as a score that it only repeated, was kept as an "echo". Format 2 added amendments, readings,
// and a checksum of each table.
package legacy

import (
	"cmp"
	"database/sql"
	"encoding/binary"
	"slices"
	"strings"

	"ceteris/store/internal/journal"
	"ceteris/store/internal/sqltx"
	"ceteris/store/record"
)

// file is the rows of an old warehouse. Its int32s are the ids that those had.
type file struct {
	tx     *sqltx.Tx
	format int
	sums   map[string]map[int64]uint64 // format 2's, by table and key
	Journal

	runs        []*runRows // by id − 1
	digests     map[int32]record.Digest
	metrics     map[int32]string
	conditions  map[int32]record.Condition
	replicates  map[int32]record.Replicate
	splits      map[int32]record.Split
	cells       map[int32]record.Cell
	evidence    map[int32]record.Evidence
	definitions map[int32]record.Definition
	predicted   map[fit][]predictionRow // in order of run
}

type fit struct{ cell, split int32 }

type seriesID struct{ metric, cell int32 }

type predictionRow struct {
	record.Prediction
	run int64
}

// runRows is what one run has in the tables of facts.
type runRows struct {
	*journal.Entry
	isDamaged      bool
	scores, echoes map[seriesID][]record.Score
	metrics        map[int32]record.Metric
	predictions    map[fit]record.Prediction
	memberships    []record.Membership
	roles          map[string][]string
	attributes     map[string]map[int32]string
	amendments     []string // uids
	original       []byte
}

// each visits the rows of a table, and checks them against the total of the table's checksums.
func (f *file) each(table, columns string, visit func(*row)) {
	var sum uint64
	f.tx.EachRow(`SELECT `+columns+` FROM `+table+` NOT INDEXED`, strings.Count(columns, ",")+1, func(values []any) {
		sum += rowSum(values...)
		visit(&row{values})
	})
	for _, stored := range f.sums[table] {
		sum -= stored
	}
	if f.format > 1 && sum != 0 {
		f.tx.Fail(record.Damagef("table %s does not match its checksum", table))
	}
}

// index reads a table into a map, by its first column.
func index[T any](f *file, table, columns string, read func(*row) T) map[int32]T {
	all := map[int32]T{}
	f.each(table, "id, "+columns, func(r *row) {
		id := r.ID()
		all[id] = read(r)
	})
	return all
}

// readSums reads blocks of 64 little-endian sums, for consecutive keys.
func (f *file) readSums() {
	f.tx.EachRow(`SELECT name, block, sums FROM row_checksum`, 3, func(values []any) {
		r := &row{values}
		table, key, sums := r.Text(), 64*r.Int(), []byte(r.Text())
		if f.sums[table] == nil {
			f.sums[table] = map[int64]uint64{}
		}
		for ; len(sums) >= 8; key, sums = key+1, sums[8:] {
			f.sums[table][key] = binary.LittleEndian.Uint64(sums)
		}
	})
}

func (f *file) run(id int64) *runRows {
	if id < 1 || id > int64(len(f.runs)) {
		f.tx.Fail(record.Damagef("some rows belong to no run"))
		return newRunRows(&journal.Entry{})
	}
	return f.runs[id-1]
}

func newRunRows(e *journal.Entry) *runRows {
	return &runRows{
		Entry: e, scores: map[seriesID][]record.Score{}, echoes: map[seriesID][]record.Score{},
		metrics: map[int32]record.Metric{}, predictions: map[fit]record.Prediction{}, roles: map[string][]string{},
		attributes: map[string]map[int32]string{},
	}
}

func (f *file) readRuns() {
	names := index(f, "benchmark", "name", func(r *row) string {
		f.Benchmarks = append(f.Benchmarks, journal.ValidText(r.Text()))
		return f.Benchmarks[len(f.Benchmarks)-1]
	})
	benchmark := func(r *row) string {
		name, known := names[r.ID()]
		if !known {
			f.tx.Fail(record.Damagef("a benchmark is missing"))
		}
		return name
	}
	f.each("plan", "benchmark, at, toml, retracted_at", func(r *row) {
		f.Plans = append(f.Plans,
			journal.Plan{Benchmark: benchmark(r), At: r.Text(), TOML: r.Text(), RetractedAt: r.Text()})
	})
	slices.SortStableFunc(f.Plans, func(a, b journal.Plan) int { return cmp.Compare(a.At, b.At) })
	f.each("run", "id, benchmark, uid, at, command, arguments, note, replacing, "+
		"added, replaced, unchanged, failed, predictions, memberships, retracted_at", func(r *row) {
		e := &journal.Entry{Run: journal.Run{
			ID: r.Int(), Benchmark: benchmark(r), UID: r.Text(), At: r.Text(), Command: r.Text(),
			Arguments: r.Text(), Note: r.Text(), Replacing: r.Bool(),
			Changes: journal.Changes{
				Added: r.Int(), Replaced: r.Int(), Unchanged: r.Int(), Failed: r.Int(), Predictions: r.Int(),
				Memberships: r.Int(),
			},
			RetractedAt: r.Text(),
		}}
		f.runs, f.Entries = append(f.runs, newRunRows(e)), append(f.Entries, e)
		if e.ID != int64(len(f.runs)) {
			f.tx.Fail(record.Damagef("run %d is missing", len(f.runs)))
		}
	})
	f.each("run_file", "run, path, size, sha256", func(r *row) {
		run := f.run(r.Int())
		run.Files = append(run.Files, record.File{Path: r.Text(), Size: r.Int(), SHA256: r.Text()})
	})
	f.each("run_column", "benchmark, role, name, run", func(r *row) {
		_, role, name, run := r.ID(), r.Text(), r.Text(), f.run(r.Int())
		run.roles[role] = append(run.roles[role], name)
	})
}

// readAdditions reads the tables that format 2 added.
func (f *file) readAdditions() {
	f.each("run_amendment", "run, position, kind, name, old_label, new_label", func(r *row) {
		run, _ := f.run(r.Int()), r.Int()
		label := func() string { return journal.ValidText(r.Text()) }
		run.Amendment = append(run.Amendment,
			record.Change{Kind: record.ChangeKind(r.Text()), Column: label(), Old: label(), New: label()})
	})
	f.each("run_original", "run, amendments, data", func(r *row) {
		run := f.run(r.Int())
		run.amendments, run.original = strings.Fields(r.Text()), []byte(r.Text())
	})
	var readings [][2]int32
	f.each("run_reading", "run, reading", func(r *row) { readings = append(readings, [2]int32{r.ID(), r.ID()}) })
	for _, ids := range readings {
		run := f.run(int64(ids[0]))
		eachPacked(journal.New(f.tx).Content(f.digests[ids[1]]), func(r *row) {
			run.Readings = append(run.Readings, record.Reading{Header: r.Text(), Rules: r.Text()})
		})
	}
}

func (f *file) readLabels() {
	f.digests = index(f, "content", "sha256", (*row).Digest)
	f.metrics = index(f, "metric", "benchmark, name", func(r *row) string { r.ID(); return r.Text() })
	factors := map[int32][]record.Factor{}
	f.each("factor", "condition, name, value", func(r *row) {
		id := r.ID()
		factors[id] = append(factors[id], record.Factor{Name: r.Text(), Value: r.Text()})
	})
	f.conditions = map[int32]record.Condition{}
	f.each("condition", "id, benchmark, label", func(r *row) {
		if id, _ := r.ID(), r.ID(); record.NewCondition(factors[id]...).String() == r.Text() {
			f.conditions[id] = record.NewCondition(factors[id]...)
		}
	})
	f.replicates = index(f, "replicate", "condition, label", func(r *row) record.Replicate {
		return record.Replicate{Condition: r.ID(), Label: r.Text()}
	})
	f.splits = index(f, "split", "replicate, label", func(r *row) record.Split {
		return record.Split{Replicate: r.ID(), Label: r.Text()}
	})
	f.cells = index(f, "cell", "condition, family, strategy, noise_block", func(r *row) record.Cell {
		return record.Cell{Condition: r.ID(), Model: r.Model()}
	})
	f.evidence = index(f, "evidence", "cases, truth, checksum, fingerprint, n_test, n_train, held",
		func(r *row) record.Evidence { return readEvidence(f.digests[r.ID()], f.digests[r.ID()], r) })
	f.definitions = index(f, "definition", "blocks, implementation", func(r *row) record.Definition {
		return record.Definition{Blocks: r.Text(), Implementation: r.Text()}
	})
	f.evidence[0], f.definitions[0] = record.Evidence{}, record.Definition{}
}

func (f *file) readFacts() {
	f.each("run_metric", "metric, run, better, declared, computed", func(r *row) {
		id, run := r.ID(), f.run(r.Int())
		if name, known := f.metrics[id]; known {
			run.metrics[id] = readMetric(name, r)
		}
	})
	f.each("attribute", "run, name, replicate, value", func(r *row) {
		run, name, replicate := f.run(r.Int()), r.Text(), r.ID()
		if run.attributes[name] == nil {
			run.attributes[name] = map[int32]string{}
		}
		run.attributes[name][replicate] = r.Text()
	})
	for _, table := range []string{"prediction", "prediction_echo"} { // an echo takes the place of the run's row
		f.each(table, "cell, split, run, evidence, definition, data, positive, status", func(r *row) {
			at, run := fit{r.ID(), r.ID()}, f.run(r.Int())
			run.predictions[at] = record.Prediction{
				Cell: at.cell, Split: at.split, Evidence: r.ID(), Definition: r.ID(), Data: f.digests[r.ID()],
				Positive: r.Text(), Status: record.Status(r.Int()),
			}
			if table == "prediction" {
				f.predicted[at] = append(f.predicted[at], predictionRow{run.predictions[at], run.ID})
			}
		})
	}
	f.each("membership", "split, family, strategy, noise_block, role, run, cases, size", func(r *row) {
		m, run := record.Membership{Split: r.ID(), Model: r.Model(), Role: r.Text()}, f.run(r.Int())
		m.Cases, m.Size = f.digests[r.ID()], r.Int()
		run.memberships = append(run.memberships, m)
	})
	f.each("score_echo", "run, metric, cell, first_split, data", func(r *row) {
		run, id, _ := f.run(r.Int()), seriesID{r.ID(), r.ID()}, r.ID()
		scores, ok := decodeScores([]byte(r.Text()))
		run.echoes[id] = append(run.echoes[id], scores...)
		run.isDamaged = run.isDamaged || !ok
	})

	var metric, cell, split, id, evidence, definition int64
	var value sql.NullFloat64
	f.tx.Scan(`SELECT metric, cell, split, run, coalesce(evidence, 0), coalesce(definition, 0), value
		FROM score ORDER BY metric, cell, split, run`, nil,
		[]any{&metric, &cell, &split, &id, &evidence, &definition, &value}, func() {
			s := record.Score{Split: int32(split), Evidence: int32(evidence), Definition: int32(definition)}
			s.Value = value.Float64
			if !value.Valid {
				s.Status = record.Blank
			}
			run, key := f.run(id), seriesID{int32(metric), int32(cell)}
			run.scores[key] = append(run.scores[key], s)
		})
}
