package main

import (
	"github.com/urfave/cli/v2"

	"ceteris/query"
)

func decomposeCommand() *cli.Command {
	return &cli.Command{
		Name: "decompose", Category: asking,
		Usage: "split the gap between two models into a strategy part and a family part",
		Description: "The total is the model named by --family and --strategy, " +
			"minus the one named by --versus and --baseline. " +
			"Only the strategy part, measured within --family, is a gain from integration.",
		UsageText: "ceteris decompose --family forest --strategy early --versus linear --baseline block_a",
		Flags:     comparisonFlags(query.OnDecompose),
		Action:    askWarehouse(comparing(query.Decomposition)),
	}
}
