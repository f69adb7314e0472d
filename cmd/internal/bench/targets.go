package main

import (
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

const scoreTable = `CREATE TABLE scores (n INTEGER, snr TEXT, replicate INTEGER, split INTEGER, family TEXT,
	strategy TEXT, metric TEXT, value DOUBLE, PRIMARY KEY (n, snr, replicate, split, family, strategy, metric))`

const knownColumns = "n, snr, replicate, split, family, strategy, metric, value"

const earlyContrast = "contrast --baseline block_a --strategy early --format csv"

// shape is a study and a layout whose ingest or contrast has a target.
type shape struct {
	name, work string
	study      func(*workspace) study
	suffix     string
	layout     layout
}

var (
	usualShape    = shape{"", "", (*workspace).million, ".csv", plainCSV}
	evidenceShape = shape{"-evidence", ", 50,000 fingerprints", (*workspace).million, "-evidence.csv", withEvidence}
	linesShape    = shape{"-jsonl", ", JSON Lines", (*workspace).million, ".jsonl", jsonLines}
	manyShape     = shape{"-conditions", ", 5,000 conditions", (*workspace).manyConditions, ".csv", plainCSV}
)

func (w *workspace) input(of shape) string {
	s := of.study(w)
	return w.file(s, of.suffix, of.layout, s.size())
}

func targetCases() (cases []benchmark) {
	for _, of := range []shape{usualShape, evidenceShape, manyShape, linesShape} {
		cases = append(cases, benchmark{"target/ingest" + of.name, func(w *workspace) contest {
			return ingestTarget(w, of)
		}})
	}
	cases = append(cases, benchmark{"target/predictions", predictionTarget}, benchmark{"target/append", appendTarget})
	for _, of := range []shape{usualShape, evidenceShape, manyShape} {
		cases = append(cases, benchmark{"target/contrast" + of.name, func(w *workspace) contest {
			return contrastTarget(w, of)
		}})
	}
	return append(cases, benchmark{"target/bootstrap", bootstrapTarget}, benchmark{"target/auc", aucTarget})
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
	script := offline + strings.Join(statements, ";\n")
	return []string{duckdb, "-init", os.DevNull, "-bail", "-csv", database, "-c", script}
}

func duckLoad(database, selection string) []string {
	return duck(database, scoreTable, "INSERT INTO scores BY NAME "+selection)
}

// million has a million scores at scale 1.
func (w *workspace) million() study { return study{20, w.scaled(250), 10, w.seed} }

func (w *workspace) manyConditions() study { return study{w.scaled(5000), 10, 1, w.seed} }

// file writes a study in a layout, once.
func (w *workspace) file(s study, suffix string, l layout, rows int) string {
	name := s.String() + suffix
	return w.once(name, func() {
		w.write(name, func(out io.Writer) error { return l(out, s, span(0, rows)) })
	})
}

func (w *workspace) csv(s study) string { return w.file(s, ".csv", plainCSV, s.size()) }

// stored ingests a file, once, into a warehouse of its own.
func (w *workspace) stored(input string, flags ...string) string {
	return w.once(input+".db", func() { w.do(ingest(input+".db", input, flags...)) })
}

func (w *workspace) removing(name string) func() { return func() { w.remove(name) } }

// loading is the contest to store a study. DuckDB takes part if it has a query that reads the input.
func loading(w *workspace, s study, input, selection string) contest {
	c := contest{
		keys: []string{"family", "strategy"}, values: []string{"scores", "mean"}, expected: s.summary(),
		contenders: []contender{{
			name: ceteris, before: w.removing(outWarehouse), command: ingest(outWarehouse, input),
			answer: on(outWarehouse, "sql --format csv", summarySQL),
		}},
	}
	if selection != "" {
		c.contenders = append(c.contenders, contender{
			name: "DuckDB", before: w.removing(outDuckDB), command: duckLoad(outDuckDB, selection),
			answer: duck(outDuckDB, summarySQL),
		})
	}
	return c
}

func shell(database string, statements ...string) []string {
	return append([]string{sqlite3, "-init", os.DevNull, "-bail", "-csv", "-header", database}, statements...)
}

func ingestTarget(w *workspace, of shape) contest {
	input := w.input(of)
	c := loading(w, of.study(w), input, "SELECT "+knownColumns+" FROM '"+input+"'")
	c.work, c.contenders[1].target = "`ingest`"+of.work, 2
	if of.name == usualShape.name {
		c.contenders = append(c.contenders, contender{
			name: sqlite3, target: 1, before: w.removing(outSQLite),
			command: shell(outSQLite, scoreTable+" WITHOUT ROWID", ".import --skip 1 "+input+" scores"),
			answer:  shell(outSQLite, summarySQL),
		})
	}
	return c
}

// predicted writes ten million predictions at scale 1. Below that, splits shrink rather than their number.
func (w *workspace) predicted() string {
	s, cases := study{4, max(2, w.scaled(25)), 5, w.seed}, 1000
	if w.scale < 1 {
		cases = max(2, w.scaled(10_000_000)/s.size())
	}
	return w.file(s, "-predictions.csv", predictions(cases), s.size()*cases)
}

func predictionTarget(w *workspace) contest {
	input := w.predicted()
	const scoring = `CREATE TEMP VIEW scores AS SELECT family, strategy, 'mse' AS metric,
		avg((truth - prediction) ^ 2) AS value FROM predictions GROUP BY n, snr, replicate, split, family, strategy`
	c := loading(w, study{1, 1, 1, 0}, input, "")
	c.work, c.expected = "`ingest`, 10M predictions", nil
	c.contenders[0].command = ingest(outWarehouse, input, "--metric", "mse")
	c.contenders = append(c.contenders, contender{
		name: "DuckDB", target: 2, before: w.removing(outDuckDB),
		command: duck(outDuckDB, "CREATE TABLE predictions AS FROM '"+input+"'"),
		answer:  duck(outDuckDB, scoring, summarySQL),
	})
	return c
}

// duckTable stores a study in DuckDB, once, and gives the command that runs a query on it.
func (w *workspace) duckTable(s study, query ...string) []string {
	table := s.String() + ".duckdb"
	w.once(table, func() { w.do(duckLoad(table, "FROM '"+w.csv(s)+"'")) })
	return append([]string{duckdb, "-init", os.DevNull, "-bail", "-csv", "-readonly", table}, query...)
}

// contrasting is the contest to compare two strategies of a stored study.
func contrasting(w *workspace, s study, warehouse string) contest {
	return contest{
		keys: []string{"n", "snr", "family"}, values: []string{"replicates", "estimate", "sd_diff"},
		contenders: []contender{
			{name: ceteris, command: on(warehouse, earlyContrast)},
			{name: "DuckDB", command: w.duckTable(s, "-f", "peers/contrast.sql")},
		},
	}
}

// mended is a warehouse whose current scores are a shape's, after those of one replicate in a hundred
// were replaced by others and then put back.
func (w *workspace) mended(of shape) string {
	input := w.input(of)
	stored, name := w.stored(input), input+"-mended.db"
	return w.once(name, func() {
		w.copy(stored, name)
		right := of.study(w)
		wrong := right
		wrong.seed++
		for _, s := range []study{wrong, right} {
			w.write("some"+of.suffix, func(out io.Writer) error { return of.layout(out, s, s.everyReplicate(100)) })
			w.do(ingest(name, "some"+of.suffix, "--replace"))
		}
	})
}

func afterReplacing(command []string) contender {
	return contender{name: "ceteris, after replacements", replaced: true, command: command}
}

func contrastTarget(w *workspace, of shape) contest {
	input := w.input(of)
	c := contrasting(w, of.study(w), w.stored(input))
	c.work, c.contenders[1].target = "`contrast`"+of.work, 2
	c.contenders = append(c.contenders, afterReplacing(on(w.mended(of), earlyContrast)))
	if of.name == usualShape.name {
		fromCSV := contender{name: "data.table, from CSV", command: []string{rscript, "peers/contrast.R", input}}
		c.contenders = append(c.contenders, fromCSV)
	}
	return c
}

// aucTarget compares two models on one test set of a million cases.
func aucTarget(w *workspace) contest {
	cases := max(200, w.scaled(1_000_000))
	input := w.testSet(classes, cases)
	return contest{
		work: "AUC, `--unit case`, 1M cases", values: []string{"estimate", "std_error"},
		tolerance: 1e-9 + 5*math.Pow(float64(cases), -1.5), // DeLong's variance and the jackknife's differ by 1/n
		contenders: []contender{
			{name: ceteris, command: on(w.storedTestSet(input, "--metric auc"), earlyContrast+" --unit case")},
			{name: "pROC", command: []string{proc, "peers/delong.R", input}, selfTimed: true, target: 2},
		},
	}
}

func bootstrapTarget(w *workspace) contest {
	s := study{20, max(50, w.scaled(250)), 1, w.seed}
	input := w.csv(s)
	return contest{
		work: "100 bootstrap intervals",
		keys: []string{"n", "snr", "family"}, values: []string{"conf_low", "conf_high"},
		// SciPy has no studentized interval and draws other resamples, so allow half a standard error.
		tolerance: 0.5 * scoreSD * math.Sqrt(2/float64(s.replicates)),
		contenders: []contender{
			{name: ceteris, command: on(w.stored(input), earlyContrast+" --method bootstrap")},
			{name: "SciPy", command: []string{python, "peers/bootstrap.py", input}, selfTimed: true, target: 5},
		},
	}
}

// appendTarget adds one job's 80 scores, of a new replicate on each run.
func appendTarget(w *workspace) contest {
	large, small := study{20, w.scaled(2500), 4, w.seed}, study{20, 2, 4, w.seed}
	into := func(s study, warehouse string) contender {
		w.copy(w.stored(w.csv(s)), warehouse)
		return contender{
			name: "into " + record.Count(s.size(), "score"),
			before: func() {
				s.replicates++
				job := s.splits * models
				last := span((s.replicates-1)*job, s.replicates*job)
				w.write("job.csv", func(out io.Writer) error { return plainCSV(out, s, last) })
			},
			command: ingest(warehouse, "job.csv"),
			answer:  on(warehouse, "sql --format csv", "SELECT added FROM runs WHERE run = 2"),
		}
	}
	c := contest{work: "80 rows into 4M", values: []string{"added"}, expected: answer{"added": 80}}
	c.contenders = []contender{into(large, "large.db"), into(small, "small.db")}
	c.contenders[1].target = 0.5
	return c
}
