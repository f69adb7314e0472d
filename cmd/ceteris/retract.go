package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"ceteris/store"
	"ceteris/store/record"
)

func retractCommand() *cli.Command {
	return &cli.Command{
		Name: "retract", Category: keeping, ArgsUsage: "RUN...",
		Usage: "take back runs, and restore what they replaced or amended",
		Description: "Scores computed from a run's predictions are removed too. " +
			"A result stays if another run also supplied it. " +
			"The run remains in the list of runs, marked as retracted.",
		UsageText: "ceteris retract 3 4\n" +
			"ceteris retract --plan 2",
		Flags: slices.Concat([]cli.Flag{
			textFlag("", "plan", "retract this `VERSION` of the plan, and no run; plan show still lists it"),
		},
			warehouseFlags("the only one; it is needed only with --plan")),
		Action: retract,
	}
}

func retract(c *cli.Context) error {
	if c.IsSet("plan") == c.Args().Present() {
		return record.Usagef("name either the runs to retract (ceteris runs lists them) or a --plan version")
	}
	if c.IsSet("plan") {
		return retractPlan(c)
	}
	var ids []int64
	for _, arg := range c.Args().Slice() {
		id, err := strconv.ParseInt(arg, 10, 64)
		if err != nil {
			return record.Usagef("%q is not a run's number; ceteris runs lists them", arg)
		}
		ids = append(ids, id)
	}
	var result store.Retraction
	err := changeWarehouse(c, false, func(ctx context.Context, w *store.Warehouse) (err error) {
		result, err = w.Retract(ctx, benchmarkName(c), ids)
		return err
	})
	if err != nil {
		return err
	}
	for _, run := range result.Already {
		fmt.Fprintf(c.App.ErrWriter, "run %d was already retracted\n", run.ID)
	}
	for _, run := range result.Runs {
		fmt.Fprintf(c.App.ErrWriter, "retracted run %d (%s)\n", run.ID, describeRun(run))
	}
	for _, run := range result.Keepers {
		what := "kept the results that run %d also supplied; to remove them, retract that run too\n"
		if run.Amendment != nil {
			what = "kept the amendment that run %d also made; to undo it, retract that run too\n"
		}
		fmt.Fprintf(c.App.ErrWriter, what, run.ID)
	}
	return nil
}

func retractPlan(c *cli.Context) error {
	version, err := strconv.Atoi(c.String("plan"))
	if err != nil {
		return record.Usagef("--plan %s: give a version's number; ceteris plan show lists them", c.String("plan"))
	}
	err = changeWarehouse(c, false, func(ctx context.Context, w *store.Warehouse) error {
		return w.RetractPlan(ctx, benchmarkName(c), version)
	})
	if err == nil {
		fmt.Fprintf(c.App.ErrWriter, "retracted version %d of the plan\n", version)
	}
	return err
}
