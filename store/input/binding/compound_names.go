package binding

import (
	"regexp"
	"slices"
	"strings"

	"ceteris/store/advice"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/internal/words"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// This file advises on columns such as rf_auc and best_test_acc, whose names start or end with a metric.

// compound is such a name, taken apart.
type compound struct {
	column, metric, label string
	metricLeads           bool
}

// heldOutRank says how well a label suits a comparison: the higher, the further from the training data.
func heldOutRank(label string) int {
	return slices.IndexFunc([]bool{
		words.Training.FoundIn(label) || words.Spread.FoundIn(label),
		(words.Tuning + " " + words.Resampled).FoundIn(label),
		!words.Test.FoundIn(label),
		true,
	}, func(is bool) bool { return is })
}

// compoundNames lists the free columns with such names that may be results: beside test scores, no others are.
func (r *roleResolver) compoundNames() []compound {
	var best []compound
	for _, leads := range []bool{true, false} {
		var found []compound
		for _, col := range r.free() {
			if c := r.takeApart(col.Name, leads); c.metric != "" && heldOutRank(c.label) > 0 {
				found = append(found, c)
			}
		}
		if len(found) > len(best) {
			best = found
		}
	}
	top := 0
	for _, c := range best {
		top = max(top, heldOutRank(c.label))
	}
	return list.Keep(best, func(c compound) bool { return heldOutRank(c.label) == top })
}

// takeApart finds the longest metric that a name starts with, if it leads, or else ends with.
func (r *roleResolver) takeApart(name string, leads bool) compound {
	const longestName = 200
	c := compound{column: name, metricLeads: leads}
	for i, mark := range name {
		if i >= longestName || !strings.ContainsRune("_. -", mark) {
			continue
		}
		part, label := name[i+1:], name[:i]
		if leads {
			part, label = label, part
		}
		// test_acc is a metric's name too, but here test belongs to the label.
		if len(part) > len(c.metric) && r.scope.IsMetric(part) && !words.Test.FoundIn(part) {
			c.metric, c.label = part, label
		}
	}
	return c
}

func haveOneLabel(names []compound) bool {
	return !slices.ContainsFunc(names, func(c compound) bool { return c.label != names[0].label })
}

func (r *roleResolver) takingAsScores(names []compound) advice.Answer {
	var settings []advice.Choice
	for _, c := range names {
		settings = append(settings, advice.Map.To(mapping.Value+"="+c.column))
		if name := record.MetricName(c.column); r.scope.Metric(name).Better == "" {
			settings = append(settings, mapping.Declaring(r.scope.Direction(record.MetricName(c.metric)), c.column))
		}
	}
	columns := list.Each(names, func(c compound) string { return c.column })
	return advice.Means("take the scores from "+record.List(columns, 5), settings...)
}

// meltAdvice suggests a pattern that makes rows of the columns.
func meltAdvice(names []compound) []advice.Text {
	const mark = "[_. -]"
	if len(names) < 2 {
		return nil
	}
	last := names[len(names)-1]
	holds, label := "a metric and a label. If the label is the family (else say strategy)", "(?P<family>.+)"
	switch subset := slices.IndexFunc(words.In(last.label), (words.HeldOut + " " + words.Resampled).Has); {
	case haveOneLabel(names): // a mere prefix or suffix, as in metrics.auc
		holds, label = "a metric", regexp.QuoteMeta(last.label)
	case subset == 0:
		label = words.In(last.label)[subset] + mark + label
	case subset > 0:
		label += mark + words.In(last.label)[subset]
	}
	metrics := list.Union(list.Each(names, func(c compound) string { return regexp.QuoteMeta(c.metric) }))
	parts := []string{label, "(?P<metric>" + strings.Join(metrics, "|") + ")"}
	if last.metricLeads {
		slices.Reverse(parts)
	}
	melt := advice.Melt.To("^" + strings.Join(parts, mark) + "$")
	return []advice.Text{advice.Textf("Names such as %s hold %s: %s", last.column, holds, melt)}
}
