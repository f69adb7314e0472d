package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ceteris/query"
	"ceteris/store/record"
)

var expectations = []query.Verdict{query.Better, query.NonInferior, query.Equivalent}

func readExpectation(c *cli.Context) (query.Verdict, error) {
	expected := query.Verdict(strings.ReplaceAll(c.String("expect"), "-", "_"))
	if c.IsSet("expect") && !slices.Contains(expectations, expected) {
		return "", record.Usagef("--expect %s: choose from better, non_inferior and equivalent", c.String("expect"))
	}
	return expected, nil
}

// judge says which rows fall short of what was expected. It is a usage error if one could not meet it whatever the
// data. Summaries are not judged: an average that passes can hide a condition that does not.
func judge(results []*query.Comparisons, expected query.Verdict) (unmet, err error) {
	if expected == "" {
		return nil, nil
	}
	var short []string
	rows := 0
	for _, result := range results {
		for i := range result.Rows {
			row := &result.Rows[i]
			if expected != query.Equivalent && !row.Directed() {
				return nil, record.Usagef("%s has no direction, so it can only be expected to be equivalent; "+
					"select other metrics with --metric", row.Metric)
			}
			if expected != query.Better && row.Margin.Verdict == "" {
				return nil, record.Usagef("--expect %s needs a margin for %s: add --margin", expected, row.Metric)
			}
			if expected != query.Equivalent && result.Kind.Between() {
				return nil, record.Usagef("an interaction has no better or worse side, " +
					"so it can only be expected to be equivalent")
			}
			if rows++; row.Meets(expected) {
				continue
			}
			name := strings.TrimSpace(fmt.Sprint(row.Metric, " ", nameOf(row), " ", row.Condition))
			if doubts := row.Withheld(); len(doubts) > 0 {
				name += " (withheld: " + strings.Join(doubts, "; ") + ")"
			}
			short = append(short, name)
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

func nameOf(row *query.Estimate) string {
	if row.Block != "" {
		return query.Strategies.With(row.Model, row.Block).String()
	}
	return row.String()
}
