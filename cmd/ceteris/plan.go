package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/present"
	"ceteris/query"
	"ceteris/query/plan"
	"ceteris/store"
	"ceteris/store/record"
)

// maxPlanBytes is far above any real plan, and stops a results file given by mistake.
const maxPlanBytes = 16 << 20

func planCommand() *cli.Command {
	return &cli.Command{
		Name: "plan", Category: keeping, ArgsUsage: "COMMAND",
		Usage: "declare the grid and the analysis before the results",
		Description: "A plan is a TOML file. Commands take their flags from it, " +
			"and refuse if something planned is missing. " +
			"Reports say whether it was stored before the first result, and list each departure from it.",
		UsageText: "ceteris plan add plan.toml\nceteris plan show",
		Subcommands: []*cli.Command{{
			Name: "add", ArgsUsage: "FILE",
			Usage: "store a plan, or a new version of it, with the time",
			Description: "The keys of the grid are factors, conditions, families, strategies, noise_blocks, " +
				"noise_strategies, replicates and splits. " +
				"The keys of the analysis are named like the flags, with _ in place of -.",
			UsageText: "ceteris plan add plan.toml",
			Flags:     warehouseFlags("default"),
			Action:    addPlan,
		}, {
			Name:      "show",
			Usage:     "print the plan and its earlier versions",
			UsageText: "ceteris plan show",
			Flags:     slices.Concat(outputFlags(tableFormats), warehouseFlags("the only one")),
			Action:    askWarehouse(showPlan),
		}},
	}
}

func addPlan(c *cli.Context) error {
	if c.NArg() != 1 {
		return record.Usagef("name one TOML file, or - for standard input")
	}
	path, source := c.Args().First(), c.App.Reader
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		source = file
	}
	text, err := io.ReadAll(io.LimitReader(source, maxPlanBytes+1))
	if err != nil {
		return err
	}
	if len(text) > maxPlanBytes {
		return fmt.Errorf("%s is over %d MiB, the limit for a plan", path, maxPlanBytes>>20)
	}
	if err := query.CheckPlan(string(text)); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	benchmark, version := cmp.Or(benchmarkName(c), record.DefaultLabel), 0
	err = changeWarehouse(c, true, func(ctx context.Context, w *store.Warehouse) (err error) {
		version, err = w.AddPlan(ctx, benchmark, string(text))
		return err
	})
	switch {
	case err != nil:
	case version == 0:
		fmt.Fprintf(c.App.ErrWriter, "nothing new: this is already the plan of benchmark %s\n", benchmark)
	default:
		fmt.Fprintf(c.App.ErrWriter, "stored version %d of the plan of benchmark %s\n", version, benchmark)
	}
	return err
}

func plannedSplits(s *store.Snapshot, benchmark string) ([]string, error) {
	p, err := query.PlanInForce(s, benchmark)
	if p == nil {
		return nil, err
	}
	return p.Splits, nil
}

func plannedFactors(p *plan.Plan) []string {
	if p == nil {
		return nil
	}
	var names record.Table[string]
	for _, condition := range p.Conditions {
		for _, factor := range condition {
			names.Add(factor.Name)
		}
	}
	return names.Rows
}

func showPlan(_ *cli.Context, s *store.Snapshot, q query.Question) (answer, error) {
	benchmark, err := s.ChooseBenchmark(q.Benchmark)
	if err != nil {
		return answer{}, err
	}
	plans := s.Plans(benchmark)
	if len(plans) == 0 {
		return answer{}, fmt.Errorf("benchmark %s has no plan: store one with ceteris plan add FILE", benchmark)
	}
	return answer{document: present.Plans(plans, s.FirstResultAt(benchmark))}, nil
}
