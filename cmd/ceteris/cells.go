package main

import (
	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/present"
	"ceteris/query"
	"ceteris/store"
)

func cellsCommand() *cli.Command {
	return &cli.Command{
		Name: "cells", Category: asking,
		Usage: "show what is stored: each cell's counts, mean and interval",
		Description: "Without --scale it compares nothing, so it shows gaps and never refuses. " +
			"A mean is over the cell's complete replicates, unless you add --drop-incomplete splits.",
		UsageText: "ceteris cells\n" +
			"ceteris cells --wide metric --sort --display names.csv -o table.tex",
		Flags: questionFlags(query.OnCells, append(referenceFlags(), paperFlags()...)...),
		Action: askWarehouse(func(c *cli.Context, s *store.Snapshot, q query.Question) (answer, error) {
			q.MarkBest = !forPrograms(c) || c.IsSet("wide") || c.IsSet("figure")
			result, err := query.Summarise(s, withoutReferences(q))
			if err != nil {
				return answer{}, err
			}
			return answer{document: present.Cells(result, styleOf(c)), result: result}, nil
		}),
	}
}
