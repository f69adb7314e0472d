package main

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ceteris/store"
	"ceteris/store/input"
	"ceteris/store/record"
)

func amendCommand() *cli.Command {
	return &cli.Command{
		Name: "amend", Category: keeping,
		Usage: "mend a label of stored results, or give them a factor",
		Description: "An amendment is recorded as a run, so you can retract it, and merge copies it. " +
			"It is refused if two results would get the same labels.",
		UsageText: "ceteris amend --relabel strategy:Late=late\n" +
			"ceteris amend --set n=200",
		Flags: slices.Concat([]cli.Flag{
			listFlag("", "relabel", "mend a label, as `COLUMN:OLD=NEW`"),
			listFlag("", "set", "give results a factor that was constant until now, as `FACTOR=VALUE`"),
			scopeFlag("if you repeat an amendment and newer results have its old labels"),
			dryRunFlag(), textFlag("", "note", "keep `TEXT` with the run"),
		}, warehouseFlags("the only one")),
		Action: amend,
	}
}

func scopeFlag(where string) cli.Flag {
	return choiceFlag("", "amendments", where+", `CHOICE` is extend to amend those results too, or keep to leave them",
		store.Extend, store.Keep)
}

func readScope(c *cli.Context, call *store.Call) error {
	call.Scope = store.Scope(c.String("amendments"))
	if c.IsSet("amendments") && call.Scope != store.Extend && call.Scope != store.Keep {
		return record.Usagef("--amendments %s: choose %s or %s", record.ShellWord(string(call.Scope)), store.Extend,
			store.Keep)
	}
	return nil
}

func amend(c *cli.Context) error {
	call := readCall(c, benchmarkName(c))
	call.RoleOf, call.ReadWith = input.RoleOfColumn, input.ReadWith
	if err := readScope(c, &call); err != nil {
		return err
	}
	changes, err := readChanges(c)
	if err != nil {
		return err
	}
	var result store.Amended
	err = changeWarehouse(c, false, func(ctx context.Context, w *store.Warehouse) (err error) {
		result, err = w.Amend(ctx, call, changes)
		return err
	})
	if err != nil {
		return err
	}
	log, what := changeLog(c), describeRun(result.Run)+", in "+describeMoved(result.Moved)
	switch {
	case !result.Changed:
		fmt.Fprintf(log, "nothing new: benchmark %s has these labels already\n", result.Benchmark)
	case c.Bool("dry-run"):
		fmt.Fprintf(log, "dry run, nothing stored; in benchmark %s this would have %s\n", result.Benchmark, what)
	default:
		fmt.Fprintf(log, "stored run %d in benchmark %s: %s\n", result.ID, result.Benchmark, what)
	}
	for _, change := range result.Amendment {
		if result.Plan != nil && change.Old != "" && mentions(result.Plan.TOML, change.Old) {
			fmt.Fprintf(log, "note: the plan is unchanged, and still mentions %s; "+
				"edit its file, and store it again with ceteris plan add\n", change.Old)
		}
	}
	return nil
}

func mentions(text, word string) bool {
	return regexp.MustCompile(`(^|[^\w.])` + regexp.QuoteMeta(word) + `($|[^\w.])`).MatchString(text)
}

func readChanges(c *cli.Context) (changes []record.Change, err error) {
	for _, text := range c.StringSlice("relabel") {
		change, ok := record.ParseRelabel(text)
		if !ok {
			return nil, record.Usagef("--relabel %s: write it as --relabel COLUMN:OLD=NEW", record.ShellWord(text))
		}
		changes = append(changes, change)
	}
	for _, text := range c.StringSlice("set") {
		name, value, _ := strings.Cut(text, "=")
		change := record.Change{Kind: record.SetFactor, Column: record.Label(name), New: record.Label(value)}
		if change.Column == "" || change.New == "" {
			return nil, record.Usagef("--set %s: write it as --set FACTOR=VALUE", record.ShellWord(text))
		}
		changes = append(changes, change)
	}
	if len(changes) == 0 {
		return nil, record.Usagef("say what to amend, with --relabel COLUMN:OLD=NEW or --set FACTOR=VALUE")
	}
	for _, change := range changes {
		if max(len(change.Column), len(change.New)) > record.MaxLabel {
			return nil, record.Usagef("a label may have at most %d bytes; choose a shorter one", record.MaxLabel)
		}
	}
	return changes, nil
}

// describeRun says what a run of any kind did.
func describeRun(run store.Run) string {
	if len(run.Amendment) > 0 {
		return record.DescribeChanges(run.Amendment)
	}
	return describeChanges(run.Changes)
}

func describeMoved(m store.Moved) string {
	var parts []string
	if m.Scores > 0 {
		parts = append(parts, record.Count(m.Scores, "score"))
	}
	if m.Predictions > 0 {
		parts = append(parts, record.Count(m.Predictions, "set")+" of predictions")
	}
	if m.Memberships > 0 {
		parts = append(parts, record.Count(m.Memberships, "set")+" of cases")
	}
	return strings.Join(parts, ", ")
}
