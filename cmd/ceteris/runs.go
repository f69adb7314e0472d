package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/present"
	"ceteris/query"
	"ceteris/query/grid"
	"ceteris/store"
)

func runsCommand() *cli.Command {
	return &cli.Command{
		Name: "runs", Category: keeping,
		Usage:     "list the runs, their files, and what each added",
		UsageText: "ceteris runs",
		Flags:     slices.Concat(outputFlags(tableFormats), warehouseFlags("all")),
		Action: askWarehouse(func(_ *cli.Context, s *store.Snapshot, q query.Question) (answer, error) {
			runs := s.Runs(q.Benchmark)
			if len(runs) == 0 && q.Benchmark != "" {
				if err := grid.Exists("benchmark", q.Benchmark, s.Benchmarks()); err != nil {
					return answer{}, err
				}
			}
			return answer{document: present.Runs(runs)}, nil
		}),
	}
}
