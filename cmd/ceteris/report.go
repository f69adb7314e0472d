package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/present"
	"ceteris/query"
	"ceteris/store"
	"ceteris/store/record"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name: "report", Category: asking, ArgsUsage: "[FILE...]",
		Usage: "write one document with every comparison that applies",
		Description: "Given files, it reads them as ingest would, into a warehouse that is then thrown away. " +
			"There --where is still selection, and --metric both computes and selects.",
		UsageText: "ceteris report --baseline block_a -o report.html\n" +
			"ceteris report --baseline block_a -o report.tex --figures figures\n" +
			"ceteris report results.csv --condition n --condition snr --baseline block_a",
		Flags: slices.Concat(
			[]cli.Flag{baselineFlag(), textFlag("", "across", "with `ROLE` family, the baseline is a family")},
			selectionFlags(), auditFlags(), methodFlags("t"), marginFlags(),
			outputFlags("html, "+tableFormats), []cli.Flag{textFlag(outputCategory, "figures", "also save the charts in `FOLDER`")},
			warehouseFlags("the only one"), readingFlags()),
		Action: func(c *cli.Context) error {
			if c.Args().Present() {
				return askOf(c, readFiles, askReport)
			}
			for _, f := range readingFlags() {
				if c.IsSet(f.Names()[0]) {
					return record.Usagef("%s says how to read files, and none is given; to select from the warehouse, use --where", dashed(f.Names()[0]))
				}
			}
			return askOf(c, readWarehouse, askReport)
		},
	}
}

func askReport(c *cli.Context, s *store.Snapshot, q query.Question) (answer, error) {
	if c.Args().Present() {
		q.Where = slices.DeleteFunc(slices.Clone(q.Where), func(clause string) bool {
			column, keepsTest := splitColumn(c, clause)
			return keepsTest && column != "split"
		})
	}
	report, err := query.NewReport(s, q)
	if err != nil {
		return answer{}, err
	}
	if c.Args().Present() {
		report.Runs[0].At = "" // nothing was stored, and the same files should give the same bytes
	}
	judged := slices.DeleteFunc([]*query.Comparisons{report.Contrasts, report.Penalties}, func(part *query.Comparisons) bool { return part == nil })
	return answer{document: present.Report(report, c.App.Version), judged: judged}, nil
}

// readFiles is readWarehouse on a warehouse that holds only the command's files.
func readFiles(c *cli.Context, use func(*store.Snapshot) error) error {
	progress := newProgressBar(c)
	request := readRequest(c, progress)
	request.Mapping.Metric, request.MetricsSelect, request.Warehouse = c.StringSlice("metric"), true, warehousePath(c)
	for _, clause := range c.StringSlice("where") {
		if column, keepsTest := splitColumn(c, clause); keepsTest {
			request.Mapping.Where = append(request.Mapping.Where, clause)
			if column == "split" { // as a selection, it may name the role rather than a column
				request.Mapping.Optional = append(request.Mapping.Optional, column)
			}
		}
	}
	batch, err := readInput(c, request, c.App.ErrWriter, false)
	if err != nil {
		return err
	}
	w, err := store.OpenScratch(c.Context)
	if err != nil {
		return err
	}
	defer w.Close()
	if _, err := w.Ingest(c.Context, store.Call{Benchmark: cmp.Or(benchmarkName(c), record.DefaultLabel), Arguments: commandLine(c), Progress: progress.storing}, batch); err != nil {
		return err
	}
	return w.Read(c.Context, use)
}

// splitColumn reports a clause such as split=test. It must act while the files are read, since
// training scores never get as far as being selected.
func splitColumn(c *cli.Context, clause string) (column string, keepsTest bool) {
	column, value, _ := strings.Cut(clause, "=")
	column = record.Name(column)
	mapped := slices.ContainsFunc(c.StringSlice("map"), func(m string) bool { return record.Name(m) == "split="+column })
	alone := !slices.ContainsFunc(c.StringSlice("where"), func(other string) bool {
		return other != clause && strings.HasPrefix(record.Name(other), column+"=")
	})
	return column, value == "test" && alone && (column == "split" || column == "fold" || mapped)
}
