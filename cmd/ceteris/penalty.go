package main

import (
	"github.com/urfave/cli/v2"

	"ceteris/query"
)

func penaltyCommand() *cli.Command {
	return &cli.Command{
		Name: "penalty", Category: asking,
		Usage: "measure what a block of pure noise costs",
		Description: "Each row is a model with a noise block minus the same model without it. " +
			"A gain does not show that the block holds signal. To show that a cost is small, give a --margin.",
		UsageText: "ceteris penalty\n" +
			"ceteris penalty --metric mse --margin 5% --trend noise_block --trend-scale log2",
		Flags:  comparisonFlags(query.OnPenalty),
		Action: askWarehouse(comparing(query.Penalty)),
	}
}
