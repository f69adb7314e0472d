package main

import (
	"context"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"ceteris/store"
	"ceteris/store/record"
)

func mergeCommand() *cli.Command {
	return &cli.Command{
		Name: "merge", Category: keeping, ArgsUsage: "DB...",
		Usage: "gather the runs and plans of other warehouses",
		Description: "It adds the runs that this warehouse has not seen, except retracted ones. " +
			"If any run cannot be added, nothing is stored. A result that differs from a stored one is a conflict, " +
			"unless it had replaced that result in its own warehouse. Merging twice adds nothing.",
		UsageText: "ceteris merge node1.db node2.db --db all.db",
		Flags: []cli.Flag{
			replaceFlag(), dryRunFlag(),
			scopeFlag("if one warehouse has amended a label that results in the other still have"),
			dbFlag(),
		},
		Action: merge,
	}
}

func merge(c *cli.Context) error {
	if !c.Args().Present() {
		return record.Usagef("name the warehouses to merge into %s", warehousePath(c))
	}
	call := readCall(c, "")
	if err := readScope(c, &call); err != nil {
		return err
	}
	for _, path := range c.Args().Slice() {
		if sameFile(path, warehousePath(c)) {
			return fmt.Errorf("%s is the warehouse being merged into: leave it out, or name another with --db", path)
		}
		if err := store.CheckSource(path); err != nil {
			return err
		}
	}
	_, err := os.Stat(warehousePath(c))
	var results []store.Merged
	err = changeOrRehearse(c, err != nil, func(ctx context.Context, w *store.Warehouse) (err error) {
		results, err = w.Merge(ctx, c.Args().Slice(), call)
		return err
	})
	if err != nil {
		return err
	}
	for _, merged := range results {
		printMerged(c, merged)
	}
	if c.Bool("dry-run") {
		fmt.Fprintln(changeLog(c), "dry run, nothing stored")
	}
	return nil
}

func printMerged(c *cli.Context, merged store.Merged) {
	changes := describeChanges(merged.Changes)
	if merged.Amendments > 0 && merged.Changes == (store.Changes{}) {
		changes = record.Count(merged.Amendments, "amendment")
	} else if merged.Amendments > 0 {
		changes += ", " + record.Count(merged.Amendments, "amendment")
	}
	line := fmt.Sprintf("%s: %s, %s", merged.Path, record.Count(merged.Runs, "new run"), changes)
	if merged.Seen > 0 {
		line += "; " + record.Count(merged.Seen, "run") + " seen before"
	}
	if merged.Plans > 0 {
		line += "; " + record.Count(merged.Plans, "plan")
	}
	fmt.Fprintln(changeLog(c), line)
	if merged.Misreported {
		warnMisreported(c, merged.Path)
	}
	for _, id := range merged.Stale {
		fmt.Fprintf(changeLog(c), "note: run %d is still in use here, but was retracted in %s; "+
			"to retract it here too: ceteris retract %[1]d\n", id, merged.Path)
	}
	for _, p := range merged.StalePlans {
		fmt.Fprintf(changeLog(c), "note: version %d of the plan is still here, but was retracted in %s; "+
			"to retract it here too: ceteris retract --plan %[1]d --benchmark %[3]s\n", p.Version, merged.Path,
			record.ShellWord(p.Benchmark))
	}
}
