package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"ceteris/query"
	"ceteris/store/record"
)

func readExpectation(c *cli.Context) (query.Verdict, error) {
	switch expected := query.Verdict(strings.ReplaceAll(c.String("expect"), "-", "_")); expected {
	case "", query.Better, query.NonInferior, query.Equivalent:
		return expected, nil
	}
	return "", record.Usagef("--expect %s: choose from better, non_inferior and equivalent", c.String("expect"))
}

// judge says which rows fall short of what was expected. It is a usage error if none could meet it.
func judge(results []*query.Comparisons, expected query.Verdict) (unmet, err error) {
	if expected == "" {
		return nil, nil
	}
	var short []string
	rows := 0
	for _, result := range results {
		if expected != query.Better && result.Margin == 0 {
			return nil, record.Usagef("--expect %s needs a margin: add --margin", expected)
		}
		if expected != query.Equivalent && result.Kind.Between() {
			return nil, record.Usagef("an interaction has no better or worse side, so it can only be expected to be equivalent")
		}
		for _, row := range result.Rows {
			if rows++; !row.Meets(expected) {
				short = append(short, strings.TrimSpace(fmt.Sprint(row.Metric, " ", row.Model, " ", row.Condition)))
			}
		}
	}
	switch {
	case rows == 0:
		return nil, record.Usagef("--expect has no rows to judge: name a --baseline")
	case len(short) > 0:
		return &exitError{exitUnmet, fmt.Sprintf("expected %s, but %d of %s fell short: %s\n",
			expected, len(short), record.Count(rows, "row"), record.List(short, 3))}, nil
	}
	return nil, nil
}
