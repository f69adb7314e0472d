package main

import (
	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/present"
	"ceteris/query"
	"ceteris/store"
	"ceteris/store/record"
)

func interactionCommand() *cli.Command {
	return &cli.Command{
		Name: "interaction", Category: asking,
		Usage: "ask whether a contrast, or a noise penalty, differs between families or conditions",
		Description: "Each row is the contrast in one family minus the same contrast in another. " +
			"The families are taken in the order of the --family flags, or else sorted. " +
			"Three or more families also get one overall test. An interaction does not say which model is best.",
		UsageText: "ceteris interaction --baseline block_a\n" +
			"ceteris interaction --penalty --across n",
		Flags: comparisonFlags(query.OnInteraction,
			switchFlag("", "penalty", "compare noise penalties rather than contrasts"),
			switchFlag("", "overall", "make the overall tests the table, rather than the pairs")),
		Action: askWarehouse(askInteraction),
	}
}

func askInteraction(c *cli.Context, s *store.Snapshot, q query.Question) (answer, error) {
	kind := query.Interaction
	if c.Bool("penalty") {
		kind = query.PenaltyInteraction
	}
	if c.Bool("overall") && !c.IsSet("expect") && !c.IsSet("figure") && !c.IsSet("wide") {
		q.Pairs = query.NoPairs
	}
	a, err := comparing(kind)(c, s, q)
	if err != nil || !c.Bool("overall") {
		return a, err
	}
	if c.IsSet("average") || c.IsSet("trend") {
		return a, record.Usagef("--overall tests each condition on its own, and has no average or trend; leave it out")
	}
	if len(a.judged[0].Overall) == 0 {
		return a, record.Usagef("--overall needs three or more families or strategies, over independent replicates; " +
			"otherwise the pairs' rows are the tests")
	}
	a.document = present.Overall(a.judged[0], styleOf(c))
	return a, nil
}
