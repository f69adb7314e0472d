package main

import (
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/present"
)

func digitsFlag() cli.Flag {
	return textFlag(outputCategory, "digits", "print scores and differences with `N` decimals")
}

// paperFlags make a table or a figure for a paper.
func paperFlags() []cli.Flag { return slices.Clip([]cli.Flag{digitsFlag()}) }

// styleOf is how the flags ask for tables to be set.
func styleOf(c *cli.Context) (style present.Style) {
	if decimals, err := strconv.Atoi(c.String("digits")); err == nil {
		style.Decimals = &decimals
	}
	return style
}
