package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ceteris/store"
	"ceteris/store/record"
)

// filteredWhileReading is the key of the --where clauses that answered a question about the files.
const filteredWhileReading = "filtered"

// readFiles is readWarehouse on a warehouse that holds only the command's files.
func readFiles(c *cli.Context, use func(*store.Snapshot) error) error {
	progress := newProgressBar(c)
	request := readRequest(c, progress)
	request.MetricsSelect, request.Selection = true, c.StringSlice("where")
	for _, clause := range c.StringSlice("where") {
		if column, keepsTest := splitColumn(c, clause); keepsTest {
			request.Mapping.Where = append(request.Mapping.Where, clause)
			if column == "split" { // as a selection, it may name the role rather than a column
				request.Mapping.Optional = append(request.Mapping.Optional, column)
			}
		}
	}
	batch, summary, err := readInput(c, request, c.App.ErrWriter, false)
	if err != nil {
		return err
	}
	c.App.Metadata[filteredWhileReading], c.App.Metadata[supersededMetrics] = summary.Filters, summary.Superseded
	w, err := store.OpenScratch(c.Context)
	if err != nil {
		return err
	}
	defer w.Close()
	call := store.Call{Benchmark: cmp.Or(benchmarkName(c), record.DefaultLabel), Arguments: commandLine(c)}
	call.Progress = progress.storing
	if _, err := w.Ingest(c.Context, call, batch); err != nil {
		return err
	}
	return w.Read(c.Context, use)
}

// splitColumn reports a clause such as split=test. It must act while the files are read, since
// training scores never get as far as being selected.
func splitColumn(c *cli.Context, clause string) (column string, keepsTest bool) {
	column, value, _ := strings.Cut(clause, "=")
	column = record.Name(column)
	mapped := slices.ContainsFunc(c.StringSlice("map"), func(m string) bool {
		return record.Name(m) == "split="+column
	})
	alone := !slices.ContainsFunc(c.StringSlice("where"), func(other string) bool {
		return other != clause && strings.HasPrefix(record.Name(other), column+"=")
	})
	return column, value == "test" && alone && (column == "split" || column == "fold" || mapped)
}

// stillSelecting leaves out the clauses that readFiles has already applied.
func stillSelecting(c *cli.Context, clauses []string) []string {
	return slices.DeleteFunc(slices.Clone(clauses), func(clause string) bool {
		column, keepsTest := splitColumn(c, clause)
		filtered, _ := c.App.Metadata[filteredWhileReading].([]string)
		return keepsTest && column != "split" || slices.Contains(filtered, clause)
	})
}

// supersededMetrics is the key, in the app's metadata, of the metrics that readFiles was asked for and left out.
const supersededMetrics = "superseded"

// stillComputed leaves those metrics out of a selection.
func stillComputed(c *cli.Context, metrics []string) []string {
	superseded, _ := c.App.Metadata[supersededMetrics].([]string)
	return slices.DeleteFunc(slices.Clone(metrics), func(name string) bool { return slices.Contains(superseded, name) })
}
