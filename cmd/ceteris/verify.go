package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"ceteris/store"
	"ceteris/store/record"
)

func verifyCommand() *cli.Command {
	return &cli.Command{
		Name: "verify", Category: keeping,
		Usage: "check the warehouse for damage",
		Description: "It checks the journal of runs against its hashes, works out all the tables from it again, " +
			"and compares them with the file. It exits 1 if damage remains.",
		UsageText: "ceteris verify",
		Flags:     []cli.Flag{switchFlag("", "repair", "rebuild the tables, if the journal is sound"), dbFlag()},
		Action:    verify,
	}
}

func verify(c *cli.Context) error {
	path := warehousePath(c)
	found, err := verifyWarehouse(c, path)
	left, repairing := found, err == nil && mayRepair(found) && c.Bool("repair")
	if repairing {
		err = changeWarehouse(c, false, func(ctx context.Context, w *store.Warehouse) (err error) {
			if err = w.Repair(ctx); err == nil {
				left, err = w.Verify(ctx)
			}
			return err
		})
	}
	if damage, is := errors.AsType[*store.DamageError](err); is && damage.Advice == "" { // which would be to verify
		damage.Advice = damageAdvice(path, found, repairing)
	}
	if err != nil {
		return err
	}
	if len(left.Problems) > 0 {
		return fmt.Errorf("%s is damaged:\n  %s\n%s", path, strings.Join(left.Problems, "\n  "),
			damageAdvice(path, left, repairing))
	}
	if repairing {
		fmt.Fprintf(c.App.ErrWriter, "repaired:\n  %s\n", strings.Join(found.Problems, "\n  "))
	}
	_, err = fmt.Fprintf(safeWriter{c.App.Writer}, "ok: %s is sound\n", path)
	return err
}

func verifyWarehouse(c *cli.Context, path string) (store.Verdict, error) {
	w, err := openWarehouse(c.Context, c, path, false)
	if err != nil {
		return store.Verdict{}, err
	}
	defer w.Close()
	return w.Verify(c.Context)
}

func mayRepair(v store.Verdict) bool {
	return len(v.Problems) > 0 && (v.JournalSound || !v.SchemaSound)
}

func damageAdvice(path string, verdict store.Verdict, triedRepair bool) string {
	const lost = "The journal of runs is damaged, so --repair cannot rebuild the tables. "
	repair := "ceteris verify --repair --db " + record.ShellWord(path)
	switch {
	case len(verdict.Problems) == 0: // the file could not be opened
		return store.RestoreAdvice
	case verdict.JournalSound && triedRepair:
		return store.MergeAdvice(path)
	case verdict.JournalSound:
		return "The journal of runs is sound, so nothing is lost. To rebuild the rest: " + repair
	case mayRepair(verdict) && !triedRepair:
		return "The journal of runs may still be whole. To find out, and to rebuild the rest: " + repair
	case len(verdict.Runs) > 0:
		return lost + store.RetractAdvice(path, verdict.Runs)
	}
	return lost + store.RestoreAdvice
}
