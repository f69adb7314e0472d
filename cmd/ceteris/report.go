package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/present"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/setting"
	"ceteris/store"
	"ceteris/store/record"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name: "report", Category: asking, ArgsUsage: "[FILE...]",
		Usage: "write one document with every comparison that applies",
		Description: "It reads the warehouse or, if you name files, reads those as ingest would and stores nothing. " +
			"With files, --where still selects results, and --metric both computes a metric and selects it.",
		UsageText: "ceteris report --baseline block_a -o report.html\n" +
			"ceteris report --baseline block_a -o report.tex --figures figures\n" +
			"ceteris report results.csv --condition n --condition snr --baseline block_a",
		Flags: slices.Concat(
			reportFlags(),
			outputFlags("html, "+tableFormats), []cli.Flag{
				switchFlag(outputCategory, "full", "print every table, also in a terminal or a very large HTML page"),
				textFlag(outputCategory, "caption", "the report's title, as plain `TEXT`"),
				textFlag(outputCategory, "figures", "also save the charts in `FOLDER`"), digitsFlag(),
				displayFlag(),
			},
			warehouseFlags("the only one"), readingFlags()),
		Action: func(c *cli.Context) error { return askOf(c, readFilesOrWarehouse, askReport) },
	}
}

// readFilesOrWarehouse reads the command's files, if it has any.
func readFilesOrWarehouse(c *cli.Context, use func(*store.Snapshot) error) error {
	if c.Args().Present() {
		return readFiles(c, use)
	}
	for _, f := range readingFlags() {
		if c.IsSet(f.Names()[0]) {
			return record.Usagef("%s says how to read files, and none is given; "+
				"to select from the warehouse, use --where", dashed(f.Names()[0]))
		}
	}
	return readWarehouse(c, use)
}

func askReport(c *cli.Context, s *store.Snapshot, q query.Question) (answer, error) {
	if c.Args().Present() {
		q.Settings[setting.Where] = stillSelecting(c, q.Settings[setting.Where])
		q.Settings[setting.Metric] = stillComputed(c, q.Settings[setting.Metric])
	}
	out, err := readOutput(c)
	if err != nil {
		return answer{}, err
	}
	if (out.Format == render.CSV || showing(out).Summary) && out.Figures == "" {
		q.Pairs = query.NoPairs // neither shows the pairs of a ranking, which take most of the time
	}
	report, err := query.NewReport(s, q)
	if err != nil {
		return answer{}, err
	}
	if c.Args().Present() {
		report.Runs[0].At = "" // nothing was stored, and the same files should give the same bytes
		if err := guardOutput(c, out.Output, report.Runs[0].Files...); err != nil {
			return answer{}, err
		}
	}
	if err := styleOf(c).Display.Bind(report.Vocabulary); err != nil { // the title needs the names
		return answer{}, err
	}
	judged := slices.DeleteFunc([]*query.Comparisons{report.Contrasts, report.Penalties},
		func(part *query.Comparisons) bool { return part == nil })
	document := present.Report(report, c.App.Version, styleOf(c), showing(out))
	return answer{document: document, result: report, judged: judged}, nil
}

// showing gives a terminal the summary, and a browser what it can open.
func showing(out output) present.Showing {
	s := present.Showing{Title: out.Caption, Charts: out.HasCharts()}
	switch {
	case out.c.Bool("full"):
	case out.Format == render.Text && out.Output == "":
		s.Summary = true
	case out.Format == render.HTML:
		s.Command = questionLine(out.c)
	}
	return s
}

// questionLine is the command as it was typed, less what it says about output.
func questionLine(c *cli.Context) string {
	aboutOutput := []string{"o", "output", "format", "figures", "digits", "caption", "display"}
	words, typed := []string{"ceteris"}, c.App.Metadata[typedArguments].([]string)
	for i := 0; i < len(typed); i++ {
		name, _, hasValue := strings.Cut(strings.TrimLeft(typed[i], "-"), "=")
		if !isFlag(typed[i]) || !slices.Contains(aboutOutput, name) {
			words = append(words, typed[i])
		} else if !hasValue {
			i++
		}
	}
	return shellLine(words)
}
