package main

import (
	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/present"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/store"
)

func checkCommand() *cli.Command {
	return &cli.Command{
		Name: "check", Category: asking,
		Usage:       "audit the design, and list what a comparison would refuse",
		Description: "It audits every family with every strategy, and the grid of the penalties. With findings it exits 3; csv and json list them all.",
		UsageText: "ceteris check\n" +
			"ceteris check --format csv -o gaps.csv",
		Flags:  questionFlags(nil, auditFlags()),
		Action: askWarehouse(askCheck),
	}
}

func askCheck(c *cli.Context, s *store.Snapshot, q query.Question) (answer, error) {
	out, err := readOutput(c)
	if err != nil {
		return answer{}, err
	}
	q.EveryFinding = out.Format == render.CSV || out.Format == render.JSON
	result, err := query.Check(s, q)
	if err != nil {
		return answer{}, err
	}
	a := answer{document: present.Check(result)}
	if result.Refusal != nil {
		a.then = &exitError{code: exitRefused}
	}
	return a, nil
}
