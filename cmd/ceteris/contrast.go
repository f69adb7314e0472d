package main

import (
	"github.com/urfave/cli/v2"

	"ceteris/query"
)

func contrastCommand() *cli.Command {
	return &cli.Command{
		Name: "contrast", Category: asking,
		Usage: "compare each strategy with a baseline, within each family",
		Description: "Each row is strategy minus baseline, paired on replicate and split, for one condition. " +
			"It does not say that another family would gain as much.",
		UsageText: "ceteris contrast --baseline block_a\n" +
			"ceteris contrast --best-of block_a --best-of block_b --average n\n" +
			"ceteris contrast --baseline linear --across family --strategy early",
		Flags:  comparisonFlags(query.OnContrast),
		Action: askWarehouse(comparing(query.Contrast)),
	}
}
