package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"ceteris/store"
	"ceteris/store/record"
)

// withWarehouseAdvice ends an action's error with what to do, if the warehouse named a remedy.
func withWarehouseAdvice(action cli.ActionFunc) cli.ActionFunc {
	if action == nil {
		return nil
	}
	return func(c *cli.Context) error {
		err := action(c)
		if failure := (*store.Failure)(nil); errors.As(err, &failure) {
			return fmt.Errorf("%w%s", err, warehouseAdvice(failure))
		}
		return err
	}
}

// withoutReferral keeps verify from sending the user to verify.
func withoutReferral(err error) error {
	if failure := (*store.Failure)(nil); errors.As(err, &failure) && failure.Remedy == store.CheckDamage {
		failure.Remedy = store.RestoreCopy
	}
	return err
}

const restoreAdvice = "Restore a copy, or ingest its files again into a new warehouse"

func warehouseAdvice(f *store.Failure) string {
	const override = "\nTo override the stored result, which then stays in the history, add --replace"
	word, names := record.ShellWord, f.Names
	switch f.Remedy {
	case store.IngestFirst:
		return ": ingest results first, or name the file with --db"
	case store.NameAnotherFile:
		return "; make it, or name another file with --db"
	case store.NameBenchmark:
		return " with --benchmark: " + record.List(names, 40)
	case store.Override:
		return override
	case store.OverrideDirection:
		return ": retract the mistaken run, or add --replace"
	case store.TellApart:
		return fmt.Sprintf(".\nIf it is a setting, retract run %s and ingest both with --condition %s; "+
			"if it numbers data sets or folds, with --map %s or --map %s.%s",
			names[1], word(names[0]), word("replicate="+names[0]), word("split="+names[0]), override)
	case store.GiveFactor:
		return fmt.Sprintf(": add --condition %s, or --set %s; for a warehouse that is to be merged, "+
			"run ceteris amend --set %[2]s on it",
			word(names[0]), word(names[0]+"=VALUE"))
	case store.RelabelLookalike:
		return ": if they are one, add --relabel " + word(names[0]+":"+names[1]+"="+names[2])
	case store.SeparateBenchmarks:
		return "; keep the test set alone, or put each in its own --benchmark"
	case store.CheckDamage:
		return "\nTo see how far the damage goes, and whether it can be repaired: ceteris verify --db " + word(names[0])
	case store.RestoreCopy:
		return "\n" + restoreAdvice
	case store.ScopeAmendments:
		return "\nIf the amendments hold for these results too, add --amendments extend; " +
			"if the results are right as written, add --amendments keep"
	case store.RetractOne:
		return "\nNothing was changed. Choose labels that keep them apart, " +
			"or retract the run that is mistaken (ceteris runs lists them)"
	}
	return ""
}
