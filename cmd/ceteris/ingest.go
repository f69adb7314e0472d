package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"ceteris/query"
	"ceteris/query/plan"
	"ceteris/stats/metric"
	"ceteris/store"
	"ceteris/store/advice"
	"ceteris/store/input"
	"ceteris/store/record"
)

func ingestCommand() *cli.Command {
	return &cli.Command{
		Name: "ingest", Category: keeping, ArgsUsage: "FILE...",
		Usage: "store scores, predictions or memberships",
		Description: "A FILE is delimited text, JSON, JSON Lines, Parquet or xlsx (text may be in gzip or zstd), " +
			"a folder of such files, or - for standard input. If there is an error, nothing is stored. " +
			"Ingesting a file again adds nothing. A later file with the same header needs no flags.",
		UsageText: "ceteris ingest results.csv --condition n --condition snr\n" +
			"ceteris ingest runs/ --map replicate=seed --map family=model --dry-run\n" +
			"ceteris ingest predictions.parquet --metric auc --metric brier",
		Flags: slices.Concat([]cli.Flag{
			listFlag("", "metric", "compute the metric `NAME` from predictions"),
			listFlag("", "where", "read only rows with `COLUMN=TEXT`, or COLUMN!=TEXT"),
			switchFlag("", "afresh", "do not reuse the flags of earlier files with the same header"),
			switchFlag("", "quiet", "do not say what was read and stored; questions and errors are still given"),
			&cli.StringFlag{
				Name: "save-mapping", Aliases: []string{"o"},
				Usage: "with --dry-run, write the rules to `FILE` as a mapping",
			},
		}, changeFlags(), readingFlags(), warehouseFlags("default")),
		Action: ingest,
	}
}

func replaceFlag() cli.Flag {
	return switchFlag("", "replace", "replace stored results that differ; the old ones stay in the history")
}

func dryRunFlag() cli.Flag {
	return switchFlag("", "dry-run", "show what would change, and store nothing")
}

// changeFlags are those of a command that adds a run.
func changeFlags() []cli.Flag {
	return []cli.Flag{replaceFlag(), dryRunFlag(), textFlag("", "note", "keep `TEXT` with the run")}
}

func readCall(c *cli.Context, benchmark string) store.Call {
	return store.Call{
		Benchmark: benchmark, Arguments: commandLine(c), Note: c.String("note"), Replace: c.Bool("replace"),
		DryRun: c.Bool("dry-run"),
	}
}

// changeLog is where a command says what it changed. On a dry run that is the result.
func changeLog(c *cli.Context) io.Writer {
	if c.Bool("dry-run") {
		return safeWriter{c.App.Writer}
	}
	return c.App.ErrWriter
}

func ingest(c *cli.Context) error {
	if !c.Args().Present() {
		return record.Usagef("name the files or folders to ingest, or - for standard input")
	}
	if c.IsSet("save-mapping") && !c.Bool("dry-run") {
		return record.Usagef("-o writes the rules as a mapping file, and needs --dry-run; name the warehouse with --db")
	} else if c.IsSet("save-mapping") {
		if err := guardOutput(c, c.String("save-mapping")); err != nil {
			return err
		}
	}
	call := readCall(c, cmp.Or(benchmarkName(c), record.DefaultLabel))
	progress := newProgressBar(c)
	call.Progress = progress.storing
	request := readRequest(c, progress)
	request.Mapping.Where, request.Afresh = c.StringSlice("where"), c.Bool("afresh")
	var planned *plan.Plan
	err := readWarehouse(c, func(s *store.Snapshot) (err error) {
		request.Known = s.Known(call.Benchmark)
		request.Known.Files = sync.OnceValue(func() map[string]record.StoredFile { return storedFiles(c, call.Benchmark) })
		planned, err = query.PlanInForce(s, call.Benchmark)
		request.Planned = plannedFactors(planned)
		return err
	})
	isNew := errors.Is(err, store.ErrNoWarehouse)
	if err != nil && !isNew {
		return err
	}
	log := changeLog(c)
	if c.Bool("quiet") {
		log = io.Discard
	}
	makeRoomFor(c.Args().First())
	batch, summary, err := readInput(c, request, log, call.DryRun)
	if err != nil {
		return err
	}
	var run store.Run
	err = changeOrRehearse(c, isNew, func(ctx context.Context, w *store.Warehouse) (err error) {
		run, err = w.Ingest(ctx, call, batch)
		return err
	})
	if questions := summary.Questions(err); questions != nil {
		return questions
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(log, "  %s\n", describeDesign(batch))
	if call.DryRun || !c.Bool("quiet") { // what a dry run would store is its result
		noteUnplanned(changeLog(c), planned, batch)
		printRun(c, run)
	}
	if c.IsSet("save-mapping") {
		return writeMapping(c, c.String("save-mapping"), summary.Mapping)
	}
	return nil
}

// storedFiles gives none if the warehouse cannot be read, which storing the run will then report.
func storedFiles(c *cli.Context, benchmark string) (files map[string]record.StoredFile) {
	_ = readWarehouse(c, func(s *store.Snapshot) error {
		files = s.Files(benchmark)
		return nil
	})
	return files
}

func writeMapping(c *cli.Context, path string, m input.Mapping) error {
	err := replaceFile(path, func(w io.Writer) error { return m.Write(w, filepath.Dir(path)) })
	if err == nil {
		fmt.Fprintf(changeLog(c), "wrote the rules to %s; use them with %s\n", path,
			advice.AsFlags(advice.Mapping.To(path)))
	}
	return err
}

func readInput(
	c *cli.Context, request input.Request, log io.Writer, everyColumn bool,
) (*record.Batch, *input.Summary, error) {
	batch, summary, err := input.Read(c.Context, request)
	if err != nil {
		return nil, nil, err
	}
	printReading(log, summary, everyColumn)
	return batch, summary, nil
}

// changeOrRehearse may create the warehouse, but not for a dry run.
func changeOrRehearse(c *cli.Context, isNew bool, change func(context.Context, *store.Warehouse) error) error {
	if !isNew || !c.Bool("dry-run") {
		return changeWarehouse(c, true, change)
	}
	w, err := store.OpenScratch(c.Context)
	if err != nil {
		return err
	}
	defer w.Close()
	return change(c.Context, w)
}

// describeDesign shows at a glance whether the columns were given the right roles.
func describeDesign(b *record.Batch) string {
	var families, strategies record.Table[string]
	for _, cell := range b.Cells.Rows {
		families.Add(cell.Family)
		strategies.Add(cell.Strategy)
	}
	parts := []string{
		record.Count(len(b.Conditions), "condition"), record.Count(len(b.Replicates.Rows), "replicate"),
		record.Count(len(b.Splits.Rows), "split"),
	}
	if len(b.Cells.Rows) > 0 {
		parts = append(parts, record.Count(len(families.Rows), "family"),
			record.Count(len(strategies.Rows), "strategy"))
	}
	var metrics []string
	for _, m := range b.Metrics {
		direction := string(m.Better) + " is better"
		if m.Better == metric.Neither {
			direction = "no better side"
		}
		metrics = append(metrics, m.Name+" ("+direction+")")
	}
	slices.Sort(metrics)
	return strings.TrimSuffix(strings.Join(parts, ", ")+"; "+record.List(metrics, 6), "; ")
}

func printRun(c *cli.Context, run store.Run) {
	switch w := changeLog(c); {
	case !run.Changed:
		fmt.Fprintf(w, "nothing new: benchmark %s already has all of this\n", run.Benchmark)
	case c.Bool("dry-run"):
		fmt.Fprintf(w, "dry run, nothing stored; benchmark %s would get %s\n", run.Benchmark,
			describeChanges(run.Changes))
	default:
		fmt.Fprintf(w, "stored run %d in benchmark %s: %s\n", run.ID, run.Benchmark, describeChanges(run.Changes))
	}
}

func describeChanges(changes store.Changes) string {
	var parts []string
	for _, part := range []struct {
		n          int64
		noun, rest string
	}{
		{changes.Added, "new score", ""}, {changes.Replaced - changes.Confirmed, "score", " replaced"},
		{changes.Failed, "failed fit", " among them"}, {changes.Confirmed, "score", " with new evidence"},
		{changes.Predictions, "prediction", ""}, {changes.Memberships, "membership", ""},
		{changes.Unchanged, "score", " already there"},
	} {
		if part.n > 0 {
			parts = append(parts, record.Count(part.n, part.noun)+part.rest)
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing new")
}
