package main

import (
	"github.com/urfave/cli/v2"

	"ceteris/query"
)

func contrastCommand() *cli.Command {
	return &cli.Command{
		Name: "contrast", Category: asking,
		Usage: "compare each strategy with a baseline, within each family",
		Description: "Each row is a strategy minus the baseline, in one family and one condition. " +
			"Scores are paired on replicate and split. A gain in one family does not show a gain in another.",
		UsageText: "ceteris contrast --baseline block_a\n" +
			"ceteris contrast --best-of block_a --best-of block_b --average n\n" +
			"ceteris contrast --baseline linear --across family --strategy early\n" +
			"ceteris contrast --uncrossed --versus cox --baseline clinical",
		Flags:  comparisonFlags(query.OnContrast),
		Action: askWarehouse(comparing(query.Contrast)),
	}
}
