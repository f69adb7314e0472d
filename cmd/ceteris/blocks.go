package main

import (
	"github.com/urfave/cli/v2"

	"ceteris/query"
)

func blocksCommand() *cli.Command {
	return &cli.Command{
		Name: "blocks", Category: asking,
		Usage: "measure what each block of predictors adds",
		Description: "It finds every pair of strategies whose blocks differ by just one. " +
			"Each row is the mean, over those pairs, of the score with the block minus the score without it. " +
			"The results must have been ingested with a blocks column.",
		UsageText: "ceteris blocks\n" +
			"ceteris blocks --metric ibrier --margin 0.005 --average family",
		Flags:  comparisonFlags(query.OnBlocks),
		Action: askWarehouse(comparing(query.Blocks)),
	}
}
