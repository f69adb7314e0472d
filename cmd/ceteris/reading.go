package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"ceteris/store/advice"
	"ceteris/store/input"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// readingOption is a flag, and the field of a request that it fills: a *string, *[]string or *[]float64.
type readingOption struct {
	name  string
	field any
	usage string
}

func readingOptions(r *input.Request) []readingOption {
	m := &r.Mapping
	return []readingOption{
		{"map", &m.Map, "give a column a role, as `ROLE=COLUMN`: replicate, split, family, strategy, noise_block, " +
			"metric, value, case, truth, prediction, cluster and others"},
		{"condition", &m.Condition, "make `COLUMN` a factor, whose values are never pooled"},
		{"lower-is-better", &m.LowerIsBetter, "`NAME` is a metric, and its lower values are better"},
		{"higher-is-better", &m.HigherIsBetter, "`NAME` is a metric, and its higher values are better"},
		{"no-direction", &m.NoDirection, "the metric `NAME` has no better side, like a signed bias or a coverage"},
		{"unnest", &m.Unnest, "make a row of each item of the list in `COLUMN`; the column @item numbers them"},
		{"set", &m.Set, "add a constant column, as `COLUMN=TEXT`"},
		{"capture", &m.Capture, "add a column for each named group in `COLUMN=REGEX`; COLUMN may be @path"},
		{"melt", &m.Melt, "turn the columns whose names match `REGEX` into rows; named groups become columns"},
		{"lookup", &m.Lookup, "add the columns of the table in `FILE`, joined on those it shares"},
		{"relabel", &m.Relabel, "mend a label, as `COLUMN:OLD=NEW`"},
		{"failed", &m.Failed, "mark rows as failed fits by `COLUMN=TEXT` or COLUMN!=TEXT, or single scores by " +
			"value=NUMBER or 'METRIC=NUMBER in FAMILY/STRATEGY'"},
		{"hold", &m.Hold, "require compared cells to agree on `COLUMN`"},
		{"drop-column", &m.DropColumn, "do not store `COLUMN`"},
		{
			"fallback", &m.Fallback,
			"like --map `ROLE=COLUMN`, but only if the column exists and no other column has the role",
		},
		{"optional", &m.Optional, "skip the flags that name `COLUMN` in files that lack it"},
		{"as-written", &m.AsWritten, "answer that the file is right as it is; the question gives `WHAT` to write"},
		{"block-separator", &m.BlockSeparator, "the `TEXT` between the names in the column of blocks, if it is not +"},
		{"positive", &m.Positive, "the column prediction holds the probability of the class `LABEL`"},
		{"horizon", &m.Horizon, "the `TIME` up to which uno_c counts events"},
		{"mapping", &r.MappingFiles, "take these flags from a TOML `FILE`, or for a tool's export: " +
			strings.Join(mapping.BuiltIn(), ", ")},
		{"encoding", &m.Encoding, "the `NAME` of the encoding of text that is not UTF-8, such as windows-1252"},
		{"sheet", &m.Sheet, "the `NAME` of the sheet to read, if a workbook has several tables"},
		{"row-names", &m.RowNames, "whether each line starts with a row name, as R writes; `ANSWER` is yes or no"},
	}
}

// readingFlags are the flags that say how to read files, other than --where and --metric.
func readingFlags() []cli.Flag {
	const category = "Reading files"
	var flags []cli.Flag
	for _, o := range readingOptions(&input.Request{}) {
		switch o.field.(type) {
		case *string:
			flags = append(flags, &cli.StringFlag{Name: o.name, Usage: o.usage, Category: category})
		case *[]string:
			flags = append(flags,
				&cli.StringSliceFlag{Name: o.name, Usage: o.usage, Category: category, KeepSpace: true})
		case *[]float64:
			flags = append(flags, &cli.Float64SliceFlag{Name: o.name, Usage: o.usage, Category: category})
		}
	}
	return flags
}

// readRequest is the request that the arguments and readingFlags make.
func readRequest(c *cli.Context, progress *progressBar) input.Request {
	r := input.Request{Paths: c.Args().Slice(), Stdin: c.App.Reader, Progress: progress.reading}
	r.Mapping.Metric, r.Warehouse = c.StringSlice("metric"), warehousePath(c)
	for _, o := range readingOptions(&r) {
		switch field := o.field.(type) {
		case *string:
			*field = c.String(o.name)
		case *[]string:
			*field = c.StringSlice(o.name)
		case *[]float64:
			*field = c.Float64Slice(o.name)
		}
	}
	return r
}

// printReading says how the files were understood.
func printReading(w io.Writer, s *input.Summary, everyColumn bool) {
	const mostTables = 6
	for i, t := range s.Tables {
		if i == mostTables && !everyColumn {
			fmt.Fprintf(w, "and %s with other columns\n", record.Count(len(s.Tables)-i, "more table"))
			break
		}
		files := t.Path
		if t.Files > 1 {
			files += " and " + record.Count(t.Files-1, "more file")
		}
		fmt.Fprintf(w, "read %s of %s from %s\n", record.Count(t.Rows, "row"), t.Kind, files)
		if t.Recalled != nil {
			fmt.Fprintf(w, "  with the rules of run %d: %s\n", t.Run, advice.All(t.Recalled, advice.AsFlags))
		}
		if everyColumn {
			printColumns(w, t.Columns)
		} else {
			printRoles(w, t.Columns)
		}
	}
	if !everyColumn {
		printNames(w, "replicate attributes", s.Attributes)
		printNames(w, "left out, because they have no role and vary within a replicate", s.LeftOut)
	}
	for _, note := range s.Notes {
		fmt.Fprintf(w, "note: %s\n", note.Spelled(advice.AsFlags))
	}
}

func printColumns(w io.Writer, columns []input.Column) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, c := range columns {
		fmt.Fprintf(table, "  %s\t%s\n", strings.Join(strings.Fields(c.Name), " "), c.Role)
	}
	_ = table.Flush() // w keeps its own error
}

// printRoles names the columns whose part is not plain from their names.
func printRoles(w io.Writer, columns []input.Column) {
	var roles record.Table[string]
	names := map[string][]string{}
	for _, c := range columns {
		if c.Used && record.Name(c.Name) != record.Name(c.Role) {
			roles.Add(c.Role)
			names[c.Role] = append(names[c.Role], c.Name)
		}
	}
	parts := make([]string, len(roles.Rows))
	for i, role := range roles.Rows {
		parts[i] = role + ": " + record.List(names[role], 8)
	}
	if len(parts) > 0 {
		fmt.Fprintf(w, "  %s\n", strings.Join(parts, "; "))
	}
}

func printNames(w io.Writer, title string, names []string) {
	if len(names) > 0 {
		fmt.Fprintf(w, "  %s: %s\n", title, record.List(names, 12))
	}
}
