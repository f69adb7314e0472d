package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"

	"ceteris/store"
	"ceteris/store/record"
)

const warehouseCategory = "Warehouse"

func dbFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "db", Usage: "the warehouse `FILE` (default: $CETERIS_DB, else ceteris.db)", Category: warehouseCategory,
	}
}

// warehouseFlags are --db and --benchmark, whose default the caller describes.
func warehouseFlags(byDefault string) []cli.Flag {
	return []cli.Flag{
		dbFlag(),
		&cli.StringFlag{
			Name: "benchmark", Usage: "the study's `NAME` (default: " + byDefault + ")", Category: warehouseCategory,
		},
	}
}

func warehousePath(c *cli.Context) string {
	return cmp.Or(c.String("db"), os.Getenv("CETERIS_DB"), "ceteris.db")
}

// benchmarkName is "" if none was given.
func benchmarkName(c *cli.Context) string { return record.Label(c.String("benchmark")) }

func openWarehouse(ctx context.Context, c *cli.Context, path string, create bool) (*store.Warehouse, error) {
	return store.Open(ctx, path, store.Options{
		Create: create, KeepFormat: c.Bool("dry-run") || c.Command.Name == "retract", // which may take back a damaged run
		ToVerify: c.Command.Name == "verify",
		Waiting: func(path string) {
			fmt.Fprintf(c.App.ErrWriter, "waiting for another process to release %s\n", path)
		},
		Upgraded: func(u store.Upgrade) { printUpgrade(c, path, u) },
	})
}

func printUpgrade(c *cli.Context, path string, u store.Upgrade) {
	if !u.OfCopy {
		fmt.Fprintf(c.App.ErrWriter, "upgraded %s from format %d to format %d, which earlier releases cannot open\n",
			path, u.From, u.To)
	}
	for _, r := range u.Renamed {
		fmt.Fprintf(c.App.ErrWriter, "  the new format needs the name %s, so your %s is now %s\n", r.From, r.Kind, r.To)
	}
	if u.Misreported {
		warnMisreported(c, path)
	}
}

func warnMisreported(c *cli.Context, path string) {
	fmt.Fprintf(c.App.ErrWriter, "warning: the results that ceteris 0.1.0 gave from %s were wrong, because it left out "+
		"some of the stored scores. All of them are read now, so run those analyses again.\n", path)
}

// readWarehouse calls use with one snapshot, and releases it before anything is printed.
func readWarehouse(c *cli.Context, use func(*store.Snapshot) error) error {
	w, err := openWarehouse(c.Context, c, warehousePath(c), false)
	if err != nil {
		return err
	}
	defer w.Close()
	return w.Read(c.Context, use)
}

// changeWarehouse turns Ctrl-C, or a scheduler's SIGTERM, into a rollback that leaves no journal behind.
func changeWarehouse(c *cli.Context, create bool, change func(context.Context, *store.Warehouse) error) error {
	ctx, stop := signal.NotifyContext(c.Context, os.Interrupt, syscall.SIGTERM)
	defer stop()
	w, err := openWarehouse(ctx, c, warehousePath(c), create)
	if err != nil {
		return err
	}
	defer w.Close()
	return change(ctx, w)
}

// sameFile reports whether two paths name one existing file.
func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
