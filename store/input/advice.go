package input

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// This file explains a header that does not make a table of results.

func flagWith(name, value string) string { return "--" + name + " " + record.ShellWord(value) }

func (c *casting) noFactor(name string) error {
	if !slices.Contains(c.job.Known.Factors, name) {
		return c.noColumn(rule{use: &use{flag: flagWith("condition", name)}, column: name})
	}
	return fmt.Errorf("%s has no column %s, which is a factor of this benchmark; add %s, or %s if it does not apply, or use another --benchmark",
		c.path, name, flagWith("set", name+"=VALUE"), flagWith("set", name+"="))
}

func (c *casting) twoForRole(role string, a, b column) error {
	if a.folded == b.folded {
		return c.namedTwice(a.name)
	}
	advice := fmt.Sprintf("choose one with %s or %s", flagWith("map", role+"="+a.name), flagWith("map", role+"="+b.name))
	if slices.Contains(keyRoles, role) {
		advice += ", or give both to join their labels"
	}
	return fmt.Errorf("%s: columns %s and %s both name the %s; %s", c.path, a.name, b.name, role, advice)
}

func (c *casting) noScores() error {
	switch {
	case len(c.columns) == 1 && (strings.Contains(c.columns[0].name, "|") || strings.Count(c.columns[0].name, " ") > 1):
		return fmt.Errorf("%s has only one column, %.100q; separate its fields with commas, semicolons or tabs", c.path, c.columns[0].name)
	case c.couldHave(roleValue):
		return fmt.Errorf("%s has values, but nothing names their metric; add --set metric=NAME, or --map metric=COLUMN. Its columns are %s", c.path, c.list())
	case c.couldHave(roleMetric):
		return fmt.Errorf("%s names metrics, but no column is their value; add --map value=COLUMN. Its columns are %s", c.path, c.list())
	case c.couldHave(metric.Prediction) || c.couldHave(metric.Truth):
		return fmt.Errorf("%s holds predictions, but no column says which case each is for; add --map case=COLUMN. Its columns are %s", c.path, c.list())
	}
	lines := []string{fmt.Sprintf("%s: no column is a known metric. Its columns are %s", c.path, c.list())}
	if advice := c.meltAdvice(c.free()); advice != "" {
		lines = append(lines, "  "+advice)
	}
	lines = append(lines,
		"  For a column of scores: --map value=COLUMN, with --lower-is-better COLUMN or --higher-is-better COLUMN",
		"  For a column of scores for each model: --melt '^(?P<family>NAME|NAME)$' --set metric=NAME",
		"  For predictions: --map case=COLUMN --map truth=COLUMN --map prediction=COLUMN --metric NAME",
		"  For the cases of each split: --map case=COLUMN --map role=COLUMN",
		"  For a tool's export: --mapping "+strings.Join(BuiltInMappings(), "|"))
	return errors.New(strings.Join(lines, "\n"))
}

// meltAdvice suggests a --melt for columns whose names start or end with a metric.
func (c *casting) meltAdvice(columns []column) string {
	for _, leads := range []bool{true, false} {
		var metrics, rests []string
		var example string
		for _, col := range columns {
			if name, rest := c.metricWithin(col.name, leads); name != "" {
				metrics, rests, example = append(metrics, regexp.QuoteMeta(name)), append(rests, rest), col.name
			}
		}
		if len(metrics) < 2 {
			continue
		}
		holds, label := "a metric and a label. If the label is the family (else say strategy)", "(?P<family>.+)"
		if len(join(rests)) == 1 { // a mere prefix or suffix, as in metrics.auc
			holds, label = "a metric", regexp.QuoteMeta(rests[0])
		}
		parts := []string{label, "(?P<metric>" + strings.Join(join(metrics), "|") + ")"}
		if leads {
			slices.Reverse(parts)
		}
		return fmt.Sprintf("Names such as %s hold %s: %s", example, holds, flagWith("melt", "^"+strings.Join(parts, "[_. -]")+"$"))
	}
	return ""
}

// metricWithin finds the longest metric that a name starts with, if it leads, or else ends with.
func (c *casting) metricWithin(name string, leads bool) (longest, rest string) {
	for i, r := range name {
		if i >= 200 || !strings.ContainsRune("_. -", r) {
			continue
		}
		part, other := name[i+1:], name[:i]
		if leads {
			part, other = other, part
		}
		if len(part) > len(longest) && c.job.direction(record.MetricName(part)) != "" {
			longest, rest = part, other
		}
	}
	return longest, rest
}

func (c *casting) checkPredictions() error {
	predicts := slices.ContainsFunc(c.valueNames, isPrediction)
	caseColumn := c.roles[roleCase][0].name
	switch {
	case c.has(roleRole):
		name := c.roles[roleRole][0].name
		return fmt.Errorf("%s has both predictions and a column %s; only test cases are scored, so add %s %s",
			c.path, name, flagWith("where", name+"=test"), flagWith("drop-column", name))
	case c.has(metric.Time) != c.has(metric.Event):
		return fmt.Errorf("%s: a survival outcome needs both a time and an event; add --map time=COLUMN or --map event=COLUMN, "+
			"or drop the one that is there with --drop-column. Its columns are %s", c.path, c.list())
	case predicts && c.outcomes == 0:
		return fmt.Errorf("%s has predictions but no outcomes; add --map truth=COLUMN, or time and event for survival. Its columns are %s", c.path, c.list())
	case !predicts && !c.has(metric.Loss):
		return fmt.Errorf("%s has a row for each case, but no prediction, loss or role; add --map prediction=COLUMN, --map loss=COLUMN or --map role=COLUMN. "+
			"If these are scores, say what %s is: %s, or %s. Its columns are %s",
			c.path, caseColumn, flagWith("condition", caseColumn), flagWith("map", "replicate="+caseColumn), c.list())
	}
	return nil
}
