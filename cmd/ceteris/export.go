package main

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ceteris/store"
	"ceteris/store/export"
	"ceteris/store/record"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name: "export", Category: keeping, ArgsUsage: "FOLDER",
		Usage: "write everything as plain tables, for ingest, DuckDB or Spark",
		Description: "It writes the current scores, predictions and memberships, the plans and the list of runs, " +
			"into a new or empty folder. " +
			"Several benchmarks get a subfolder each.",
		UsageText: "ceteris export tables --format parquet",
		Flags: slices.Concat([]cli.Flag{
			choiceFlag("", "format", "`FORMAT` is csv or parquet (default: csv)", export.CSV, export.Parquet),
		}, warehouseFlags("all")),
		Action: exportTables,
	}
}

func exportTables(c *cli.Context) error {
	format := cmp.Or(export.Format(c.String("format")), export.CSV)
	if format != export.CSV && format != export.Parquet {
		return record.Usagef("--format: there is no format %q; choose from csv and parquet", format)
	}
	if c.NArg() != 1 {
		return record.Usagef("name one folder to write to")
	}
	folder := c.Args().First()
	if err := clearForExport(folder); err != nil {
		return err
	}
	var benchmarks []export.Benchmark
	err := readWarehouse(c, func(s *store.Snapshot) error {
		names := s.Benchmarks()
		if c.IsSet("benchmark") || len(names) == 0 {
			name, err := s.ChooseBenchmark(benchmarkName(c))
			if names = []string{name}; err != nil {
				return err
			}
		}
		for _, name := range names {
			benchmarks = append(benchmarks, export.Read(s, name))
		}
		return nil
	})
	if err != nil {
		return err
	}

	var lines []string
	err = fillFolder(folder, func(draft string) error {
		for _, b := range benchmarks {
			subfolder := ""
			if len(benchmarks) > 1 {
				subfolder = strings.ReplaceAll(url.QueryEscape(b.Name), ".", "%2E")
				if err := os.Mkdir(filepath.Join(draft, subfolder), 0o777); err != nil {
					return err
				}
			}
			names, err := b.Write(filepath.Join(draft, subfolder), format)
			if err != nil {
				return err
			}
			lines = append(lines, describeExport(b, filepath.Join(folder, subfolder), names))
		}
		return nil
	})
	if err == nil {
		fmt.Fprintln(c.App.ErrWriter, strings.Join(lines, "\n"))
	}
	return err
}

func describeExport(b export.Benchmark, folder string, names []string) string {
	var benchmark []string
	if b.Name != record.DefaultLabel {
		benchmark = []string{"--benchmark", b.Name}
	}
	back := shellLine(append([]string{"ceteris", "ingest", folder}, benchmark...))
	if store.InForce(b.Plans) != nil {
		back = shellLine(append([]string{"ceteris", "plan", "add", filepath.Join(folder, "plan.toml")},
			benchmark...)) + "\n  and then: " + back
	}
	return fmt.Sprintf("wrote %s in %s\n  to read it back: %s", record.List(names, 8), folder, back)
}
