package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"ceteris/stats/metric"
	"ceteris/store"
	"ceteris/store/record"
)

func rescoreCommand() *cli.Command {
	return &cli.Command{
		Name: "rescore", Category: keeping,
		Usage: "compute another metric from stored predictions",
		UsageText: "ceteris rescore --metric mae\n" +
			"ceteris rescore --metric uno_c --horizon 5",
		Flags: slices.Concat([]cli.Flag{
			listFlag("", "metric", "compute the metric `NAME`: "+strings.Join(metric.Computable(), ", ")),
			listFlag("", "horizon", "compute uno_c up to `TIME`"),
		}, changeFlags(), warehouseFlags("the only one")),
		Action: rescore,
	}
}

func rescore(c *cli.Context) error {
	names, err := metricsToRescore(c)
	if err != nil {
		return err
	}
	var run store.Run
	err = changeWarehouse(c, false, func(ctx context.Context, w *store.Warehouse) (err error) {
		run, err = w.Rescore(ctx, readCall(c, benchmarkName(c)), names)
		return err
	})
	if remedy, known := metric.RemedyOf(err); known {
		flag := strings.TrimSpace("--" + string(remedy.Setting) + " " + remedy.Value)
		return fmt.Errorf("%w with %s; to do that, ingest the predictions again with --replace", err, flag)
	}
	if err != nil {
		return err
	}
	var conventions record.Table[string]
	for _, name := range names {
		conventions.Add(metric.Convention(name))
	}
	for _, convention := range conventions.Rows {
		if convention != "" {
			fmt.Fprintln(changeLog(c), "note:", convention)
		}
	}
	printRun(c, run)
	return nil
}

// metricsToRescore leaves it to the warehouse to know the names, since one may be that of a per-case score.
func metricsToRescore(c *cli.Context) (names []string, err error) {
	for _, name := range c.StringSlice("metric") {
		names = append(names, record.MetricName(name))
	}
	if len(names) == 0 {
		return nil, record.Usagef("name what to compute with --metric: %s", strings.Join(metric.Computable(), ", "))
	}
	var horizons []float64
	for _, text := range c.StringSlice("horizon") {
		horizon, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return nil, record.Usagef("--horizon %s: %v", record.ShellWord(text), metric.ErrBadHorizon)
		}
		horizons = append(horizons, horizon)
	}
	names, err = metric.WithHorizons(names, horizons)
	switch {
	case errors.Is(err, metric.ErrNoHorizon):
		return nil, record.Usagef("%v: add --horizon TIME", err)
	case err != nil:
		return nil, record.Usagef("--horizon: %v", err)
	}
	return names, nil
}
