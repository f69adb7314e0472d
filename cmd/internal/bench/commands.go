package main

import (
	"io"
	"strings"
)

// What a command does to the warehouse that it is given.
type access int

const (
	reads access = iota
	changes
	creates
)

// commands are timed on a small study. INPUT and STORED stand for the study's
// file and its warehouse; a command named for predictions gets a study of those.
var commands = []struct {
	name, line string
	access     access
	query      string
}{
	{name: "ingest", line: "ingest INPUT --condition n --condition snr", access: creates},
	{name: "cells", line: "cells"},
	{name: "check", line: "check"},
	{name: "contrast", line: "contrast --baseline block_a"},
	{name: "contrast-across", line: "contrast --across family --baseline linear"},
	{name: "contrast-margin", line: "contrast --baseline block_a --margin 0.01"},
	{name: "contrast-drop", line: "contrast --baseline block_a --drop-incomplete splits"},
	{name: "method-bootstrap", line: "contrast --baseline block_a --method bootstrap"},
	{name: "method-wilcoxon", line: "contrast --baseline block_a --method wilcoxon"},
	{name: "method-corrected-t", line: "contrast --baseline block_a --method corrected-t --folds 10 --by replicate"},
	{name: "format-csv", line: "contrast --baseline block_a --format csv"},
	{name: "format-json", line: "contrast --baseline block_a --format json"},
	{name: "format-parquet", line: "contrast --baseline block_a --format parquet"},
	{name: "format-markdown", line: "contrast --baseline block_a --format markdown"},
	{name: "format-latex", line: "contrast --baseline block_a --format latex"},
	{name: "interaction", line: "interaction --baseline block_a"},
	{name: "penalty", line: "penalty"},
	{name: "decompose", line: "decompose --family forest --strategy early --versus linear --baseline block_a"},
	{name: "rank", line: "rank"},
	{name: "report", line: "report --baseline block_a"},
	{name: "report-json", line: "report --baseline block_a --format json"},
	{name: "report-markdown", line: "report --baseline block_a --format markdown"},
	{name: "report-latex", line: "report --baseline block_a --format latex"},
	{name: "report-html", line: "report --baseline block_a --format html"},
	{name: "runs", line: "runs"},
	{name: "sql-summary", line: "sql", query: summarySQL},
	{name: "sql-rows", line: "sql --format csv", query: "SELECT * FROM scores"},
	{name: "verify", line: "verify"},
	{name: "export-csv", line: "export exported --format csv"},
	{name: "export-parquet", line: "export exported --format parquet"},
	{name: "merge", line: "merge STORED", access: creates},
	{name: "retract", line: "retract 1", access: changes},
	{name: "plan", line: "plan add plan.toml", access: changes},
	{name: "predictions-contrast", line: "contrast --baseline block_a"},
	{name: "predictions-rescore", line: "rescore --metric mae", access: changes},
	{name: "predictions-sql", line: "sql", query: "SELECT avg(prediction) FROM predictions WHERE replicate = '1'"},
}

func commandCases() (cases []benchmark) {
	for _, command := range commands {
		cases = append(cases, benchmark{"small/" + command.name, func(w *workspace) contest {
			input, stored := w.smallStudy(strings.HasPrefix(command.name, "predictions"))
			line := strings.NewReplacer("INPUT", input, "STORED", stored).Replace(command.line)
			w.write("plan.toml", func(out io.Writer) error {
				_, err := io.WriteString(out, "baseline = \"block_a\"\n")
				return err
			})
			entrant := w.running(line, stored, command.access)
			if command.query != "" {
				entrant.command = append(entrant.command, command.query)
			}
			return contest{work: "each command, 1,600 scores", alone: true, contenders: []contender{entrant}}
		}})
	}
	return cases
}

// running is ceteris on a stored warehouse, on a fresh copy of it, or on none.
func (w *workspace) running(line, stored string, a access) contender {
	entrant := contender{name: ceteris, command: on(outWarehouse, line), before: w.removing(outWarehouse)}
	switch a {
	case changes:
		entrant.before = func() { w.copy(stored, outWarehouse) }
	case reads:
		entrant.command, entrant.before = on(stored, line), w.removing("exported")
	}
	return entrant
}

func (w *workspace) smallStudy(ofPredictions bool) (input, stored string) {
	s := study{2, 20, 2, w.seed}
	if !ofPredictions {
		stored, input = w.noisy(s)
		return input, stored
	}
	const cases = 10
	input = w.file(s, "-predictions.csv", predictions(cases), s.size()*cases)
	return input, w.stored(input, "--metric", "mse")
}
