package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"ceteris/store/record"
)

// Scratch files, which a contender makes anew on each run.
const (
	outWarehouse = "out.db"
	outDuckDB    = "out.duckdb"
	outSQLite    = "out.sqlite"
)

const scoreTable = `CREATE TABLE scores (n INTEGER, snr TEXT, replicate INTEGER, split INTEGER, family TEXT, strategy TEXT,
	metric TEXT, value DOUBLE, PRIMARY KEY (n, snr, replicate, split, family, strategy, metric))`

const earlyContrast = "contrast --baseline block_a --strategy early --format csv"

func targetCases() []benchmark {
	return []benchmark{
		{"target/ingest", ingestTarget},
		{"target/predictions", func(w *workspace) contest {
			c := predictionContest(w, false)
			c.contenders[1].target = "2× in time and in memory"
			return c
		}},
		{"target/contrast", contrastTarget},
		{"target/bootstrap", bootstrapTarget},
		{"target/append", appendTarget},
	}
}

// on is a ceteris command line, and then any arguments that hold spaces.
func on(warehouse, line string, more ...string) []string {
	return slices.Concat([]string{ceteris}, strings.Fields(line), more, []string{"--db", warehouse})
}

func ingest(warehouse, input string, flags ...string) []string {
	return on(warehouse, "ingest --condition n --condition snr "+input, flags...)
}

func duck(database string, statements ...string) []string {
	const offline = "SET autoinstall_known_extensions = false;"
	return []string{duckdb, "-init", os.DevNull, "-bail", "-csv", database, "-c", offline + strings.Join(statements, ";\n")}
}

func duckLoad(database, selection string) []string {
	return duck(database, scoreTable, "INSERT INTO scores BY NAME "+selection)
}

// million has a million scores at scale 1.
func (w *workspace) million() study { return study{20, w.scaled(250), 10, w.seed} }

// file writes a study in a layout, once.
func (w *workspace) file(s study, suffix string, l layout, rows int, shuffled bool) string {
	name := s.String() + suffix
	if shuffled {
		name = "shuffled-" + name
	}
	return w.once(name, func() {
		w.write(name, func(out io.Writer) error { return l(out, s, s.positions(rows, shuffled)) })
	})
}

func (w *workspace) csv(s study) string { return w.file(s, ".csv", plainCSV, s.size(), false) }

// stored ingests a file, once, into a warehouse of its own.
func (w *workspace) stored(input string, flags ...string) string {
	return w.once(input+".db", func() { w.do(ingest(input+".db", input, flags...)) })
}

func (w *workspace) removing(name string) func() { return func() { w.remove(name) } }

// loading is the contest to store a study. DuckDB takes part if it has a query that reads the input.
func loading(w *workspace, s study, input, selection string) contest {
	c := contest{
		work: record.Count(s.size(), "row"),
		keys: []string{"family", "strategy"}, values: []string{"scores", "mean"}, expected: s.summary(),
		contenders: []contender{{
			name: ceteris, before: w.removing(outWarehouse), command: ingest(outWarehouse, input),
			answer: on(outWarehouse, "sql --format csv", summarySQL),
		}},
	}
	if selection != "" {
		c.contenders = append(c.contenders, contender{
			name: "DuckDB, with the key", before: w.removing(outDuckDB), command: duckLoad(outDuckDB, selection),
			answer: duck(outDuckDB, summarySQL),
		})
	}
	return c
}

func ingestTarget(w *workspace) contest {
	input := w.csv(w.million())
	c := loading(w, w.million(), input, "FROM '"+input+"'")
	c.contenders[1].target = "2×"
	shell := []string{sqlite3, "-init", os.DevNull, "-bail", "-csv", "-header", outSQLite}
	c.contenders = append(c.contenders, contender{
		name: "sqlite3 .import, with the key", target: "1×", before: w.removing(outSQLite),
		command: slices.Concat(shell, []string{scoreTable + " WITHOUT ROWID", ".import --skip 1 " + input + " scores"}),
		answer:  slices.Concat(shell, []string{summarySQL}),
	})
	return c
}

// predicted writes ten million predictions at scale 1. Below that, splits shrink rather than their number.
func (w *workspace) predicted(shuffled bool) (input string, rows int) {
	s, cases := study{4, max(2, w.scaled(25)), 5, w.seed}, 1000
	if w.scale < 1 {
		cases = max(2, w.scaled(10_000_000)/s.size())
	}
	return w.file(s, "-predictions.csv", predictions(cases), s.size()*cases, shuffled), s.size() * cases
}

func predictionContest(w *workspace, shuffled bool) contest {
	input, rows := w.predicted(shuffled)
	const scoring = `CREATE TEMP VIEW scores AS SELECT family, strategy, 'mse' AS metric, avg((truth - prediction) ^ 2) AS value
		FROM predictions GROUP BY n, snr, replicate, split, family, strategy`
	c := loading(w, study{1, 1, 1, 0}, input, "")
	c.work, c.expected = record.Count(rows, "prediction"), nil
	c.contenders[0].command = ingest(outWarehouse, input, "--metric", "mse")
	c.contenders = append(c.contenders, contender{
		name: "DuckDB, bare load", before: w.removing(outDuckDB),
		command: duck(outDuckDB, "CREATE TABLE predictions AS FROM '"+input+"'"),
		answer:  duck(outDuckDB, scoring, summarySQL),
	})
	return c
}

// contrasting is the contest to compare two strategies of a stored study.
func contrasting(w *workspace, s study, warehouse string) contest {
	table := s.String() + ".duckdb"
	w.once(table, func() { w.do(duckLoad(table, "FROM '"+w.csv(s)+"'")) })
	return contest{
		work: record.Count(s.size(), "score"),
		keys: []string{"n", "snr", "family"}, values: []string{"replicates", "estimate", "sd_diff"},
		contenders: []contender{
			{name: ceteris, command: on(warehouse, earlyContrast)},
			{name: "DuckDB, from its table", command: []string{duckdb, "-init", os.DevNull, "-bail", "-csv", "-readonly", table, "-f", "peers/contrast.sql"}},
		},
	}
}

func contrastTarget(w *workspace) contest {
	input := w.csv(w.million())
	c := contrasting(w, w.million(), w.stored(input))
	c.contenders[1].target = "2×"
	c.contenders = append(c.contenders, contender{name: "data.table, from CSV", command: []string{rscript, "peers/contrast.R", input}})
	return c
}

func bootstrapTarget(w *workspace) contest {
	s := study{20, max(50, w.scaled(250)), 1, w.seed}
	input := w.csv(s)
	scipy := func(how string) []string { return []string{python, "peers/bootstrap.py", input, how} }
	return contest{
		work: fmt.Sprintf("100 intervals, %s, 9,999 resamples", record.Count(s.replicates, "replicate")),
		keys: []string{"n", "snr", "family"}, values: []string{"conf_low", "conf_high"},
		// SciPy has no studentized interval and draws other resamples, so allow half a standard error.
		tolerance: 0.5 * scoreSD * math.Sqrt(2/float64(s.replicates)),
		contenders: []contender{
			{name: ceteris, command: on(w.stored(input), earlyContrast+" --method bootstrap")},
			{name: "SciPy, percentile, in one call", command: scipy("together")},
			{name: "SciPy, one call, its computing alone", command: scipy("together"), selfTimed: true, target: "5×"},
			{name: "SciPy, a call each, its computing alone", command: scipy("each"), selfTimed: true, target: "5×"},
		},
	}
}

// appendTarget adds one job's 80 scores, of a new replicate on each run.
func appendTarget(w *workspace) contest {
	large, small := study{20, w.scaled(2500), 4, w.seed}, study{20, 2, 4, w.seed}
	into := func(s study, warehouse string) contender {
		w.copy(w.stored(w.csv(s)), warehouse)
		return contender{
			name: "ceteris, into " + record.Count(s.size(), "score"),
			before: func() {
				s.replicates++
				job := s.splits * models
				w.write("job.csv", func(out io.Writer) error { return plainCSV(out, s, span((s.replicates-1)*job, s.replicates*job)) })
			},
			command: ingest(warehouse, "job.csv"),
			answer:  on(warehouse, "sql --format csv", "SELECT added FROM runs WHERE run = 2"),
		}
	}
	c := contest{work: "80 rows", values: []string{"added"}, expected: answer{"added": 80}}
	c.contenders = []contender{into(large, "large.db"), into(small, "small.db")}
	c.contenders[1].target = "0.5×"
	return c
}
