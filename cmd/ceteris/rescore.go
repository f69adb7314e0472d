package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ceteris/stats/metric"
	"ceteris/store"
	"ceteris/store/record"
)

func rescoreCommand() *cli.Command {
	return &cli.Command{
		Name: "rescore", Category: keeping,
		Usage:     "compute another metric from stored predictions",
		UsageText: "ceteris rescore --metric mae",
		Flags: slices.Concat([]cli.Flag{listFlag("", "metric", "the metric, `NAME`: "+strings.Join(metric.Computable(), ", "))},
			changeFlags(), warehouseFlags("the only one")),
		Action: rescore,
	}
}

func rescore(c *cli.Context) error {
	computable := strings.Join(metric.Computable(), ", ")
	var names []string
	for _, name := range c.StringSlice("metric") {
		if !metric.CanCompute(name) {
			return record.Usagef("--metric %s cannot be computed; choose from: %s", name, computable)
		}
		names = append(names, record.MetricName(name))
	}
	if len(names) == 0 {
		return record.Usagef("name what to compute with --metric: %s", computable)
	}
	var run store.Run
	err := changeWarehouse(c, false, func(ctx context.Context, w *store.Warehouse) (err error) {
		run, err = w.Rescore(ctx, readCall(c, benchmarkName(c)), names)
		return err
	})
	if err != nil {
		return err
	}
	for _, name := range names {
		if convention := metric.Convention(name); convention != "" {
			fmt.Fprintln(changeLog(c), "note:", convention)
		}
	}
	printRun(c, run)
	return nil
}
