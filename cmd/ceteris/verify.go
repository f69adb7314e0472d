package main

import (
	"context"
	"fmt"
	"strconv"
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
	found, err := verifyWarehouse(c, path)
	left, repairing := found, err == nil && len(found.Problems) > 0 && found.FactsSound && c.Bool("repair")
	if repairing {
		err = changeWarehouse(c, false, func(ctx context.Context, w *store.Warehouse) (err error) {
			left, err = w.Repair(ctx)
			return err
		})
	}
	if err != nil {
		return withoutReferral(err)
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

func damageAdvice(path string, verdict store.Verdict, triedRepair bool) string {
	switch {
	case len(verdict.Runs) > 0:
		return "The scores that these runs stored are damaged, so a repair has nothing to rebuild from. " +
			restoreAdvice +
			"; or take the runs back, and then ingest their files again: " + retractLine(path, verdict.Runs)
	case !verdict.FactsSound:
		return "The stored facts are damaged, so a repair has nothing to rebuild from. " + restoreAdvice
	case triedRepair:
		return "It cannot be repaired in place, but its facts are sound. To copy them to a new warehouse: " +
			shellLine([]string{"ceteris", "merge", path, "--db", path + ".new"})
	}
	return "The stored facts are sound; only what is derived from them is damaged. To rebuild that: " +
		"ceteris verify --repair --db " + record.ShellWord(path)
}

func retractLine(path string, runs []int64) string {
	words := []string{"ceteris", "retract", "--db", path}
	for _, id := range runs {
		words = append(words, strconv.FormatInt(id, 10))
	}
	return shellLine(words)
}
