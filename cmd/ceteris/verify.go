package main

import (
	"context"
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
		Description: "It checks the file, every checksum and everything derived, computed scores included. " +
			"It exits 1 if damage remains.",
		UsageText: "ceteris verify",
		Flags:     []cli.Flag{switchFlag("", "repair", "if only derived data is damaged, rebuild it"), dbFlag()},
		Action:    verify,
	}
}

func verify(c *cli.Context) error {
	path := warehousePath(c)
	var found, left store.Verdict
	repairing := false
	err := changeWarehouse(c, false, func(ctx context.Context, w *store.Warehouse) (err error) {
		found, err = w.Verify(ctx)
		repairing = err == nil && len(found.Problems) > 0 && found.FactsSound && c.Bool("repair")
		if left = found; repairing {
			left, err = w.Repair(ctx)
		}
		return err
	})
	if err != nil {
		return withoutReferral(err)
	}
	if len(left.Problems) > 0 {
		return fmt.Errorf("%s is damaged:\n  %s\n%s", path, strings.Join(left.Problems, "\n  "), damageAdvice(path, left, repairing))
	}
	if repairing {
		fmt.Fprintf(c.App.ErrWriter, "repaired:\n  %s\n", strings.Join(found.Problems, "\n  "))
	}
	_, err = fmt.Fprintf(safeWriter{c.App.Writer}, "ok: %s is sound\n", path)
	return err
}

func damageAdvice(path string, verdict store.Verdict, triedRepair bool) string {
	switch {
	case !verdict.FactsSound:
		return "The stored facts are damaged, so a repair has nothing to rebuild from. " + restoreAdvice
	case triedRepair:
		return "It cannot be repaired in place, but its facts are sound. To copy them to a new warehouse: " +
			shellLine([]string{"ceteris", "merge", path, "--db", path + ".new"})
	}
	return "The stored facts are sound; only what is derived from them is damaged. To rebuild that: " +
		"ceteris verify --repair --db " + record.ShellWord(path)
}
