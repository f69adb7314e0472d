package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/present"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/store"
)

func rankCommand() *cli.Command {
	return &cli.Command{
		Name: "rank", Category: asking,
		Usage: "order cells by their mean rank, and say which may be best",
		Description: "The models are ranked within each replicate, and rank 1 is best. Friedman's test asks whether " +
			"the mean ranks differ at all, and adjusted tests ask which pairs do. " +
			"A ranking does not say why a model is ahead.",
		UsageText: "ceteris rank\n" +
			"ceteris rank --of strategy --pairs",
		Flags: questionFlags(query.OnRank, append(slices.Concat(referenceFlags(), paperFlags()),
			switchFlag("", "pairs", "make the pairwise tests the table, rather than the ranks"))...),
		Action: askWarehouse(askRank),
	}
}

func askRank(c *cli.Context, s *store.Snapshot, q query.Question) (answer, error) {
	if out, _ := readOutput(c); c.Bool("pairs") {
		q.Pairs = query.AllPairs
	} else if out.Format == render.CSV && !c.IsSet("figure") {
		q.Pairs = query.NoPairs
	}
	result, err := query.Rank(s, withoutReferences(q))
	switch {
	case err != nil:
		return answer{}, err
	case c.Bool("pairs"):
		return answer{document: present.Pairs(result, styleOf(c)), result: result}, nil
	}
	return answer{document: present.Rankings(result, styleOf(c)), result: result}, nil
}
