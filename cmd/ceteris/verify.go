package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

func verifyCommand() *cli.Command {
	return &cli.Command{
		Name: "verify", Category: keeping,
		Usage:       "check the warehouse for damage",
		Description: "It checks the file, its foreign keys, its checksums and everything derived, computed scores included. It exits 1 if it finds damage.",
		UsageText:   "ceteris verify",
		Flags:       []cli.Flag{dbFlag()},
		Action:      verify,
	}
}

func verify(c *cli.Context) error {
	path := warehousePath(c)
	w, err := openWarehouse(c.Context, c, path, false)
	if err != nil {
		return err
	}
	defer w.Close()
	problems, err := w.Verify(c.Context)
	if err != nil {
		return err
	}
	if len(problems) > 0 {
		return fmt.Errorf("%s is damaged:\n  %s\nRestore a copy, or ingest its files again into a new warehouse", path, strings.Join(problems, "\n  "))
	}
	_, err = fmt.Fprintf(safeWriter{c.App.Writer}, "ok: %s is sound\n", path)
	return err
}
