package binding

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/remedy"
)

// This file explains a header that does not make a table of results.

// roles is the settings that give each role to a column yet to be named.
func roles(names ...string) []remedy.Setting {
	return list.Each(names, func(role string) remedy.Setting { return remedy.Map.Is(role + "=COLUMN") })
}

// lacks reports what a table lacks, and lists the columns to choose from.
func (f *Frame) lacks(format string, args ...any) error {
	return remedy.Errorf("%s %s. Its columns are %s", f.Path, remedy.Textf(format, args...), f.list())
}

func (r *roleResolver) noFactor(name string) error {
	if !slices.Contains(r.scope.Known.Factors, name) {
		return r.b.noColumn(mapping.Rule{Setting: remedy.Condition.Is(name), Column: name})
	}
	return remedy.Errorf("%s has no column %s, which is a factor of this benchmark; "+
		"add %s, or %s if it does not apply, or use another %s",
		r.b.Path, name, remedy.Set.Is(name+"=VALUE"), remedy.Set.Is(name+"="), remedy.Benchmark)
}

func (r *roleResolver) twoForRole(role string, a, b Column) error {
	if a.Folded == b.Folded {
		return r.b.namedTwice(a.Name)
	}
	both := ""
	if mapping.IsKey(role) {
		both = ", or give both to join their labels"
	}
	return remedy.Errorf("%s: columns %s and %s both name the %s; choose one with %s or %s%s",
		r.b.Path, a.Name, b.Name, role, remedy.Map.Is(role+"="+a.Name), remedy.Map.Is(role+"="+b.Name), both)
}

func (r *roleResolver) noScores() error {
	b := r.b
	switch {
	case len(b.Columns) == 1 && (strings.Contains(b.Columns[0].Name, "|") || strings.Count(b.Columns[0].Name, " ") > 1):
		return fmt.Errorf("%s has only one column, %.100q; separate its fields with commas, semicolons, tabs or spaces",
			b.Path, b.Columns[0].Name)
	case r.couldHave(mapping.Value):
		return b.lacks("has values, but nothing names their metric; add %s, or %s",
			remedy.Set.Is("metric=NAME"), roles(mapping.Metric))
	case r.couldHave(mapping.Metric):
		return b.lacks("names metrics, but no column is their value; add %s", roles(mapping.Value))
	case r.couldHave(metric.Prediction) || r.couldHave(metric.Truth):
		return b.lacks("holds predictions, but no column says which case each is for; add %s", roles(mapping.Case))
	}
	lines := slices.Concat(r.meltAdvice(r.free()), []remedy.Text{
		remedy.Textf("For a column of scores: %s, with %s or %s",
			roles(mapping.Value), remedy.LowerIsBetter.Is("COLUMN"), remedy.HigherIsBetter.Is("COLUMN")),
		remedy.Textf("For a column of scores for each model: %s %s",
			remedy.Melt.Is("^(?P<family>NAME|NAME)$"), remedy.Set.Is("metric=NAME")),
		remedy.Textf("For predictions: %s %s", roles(mapping.Case, metric.Truth, metric.Prediction),
			remedy.Metric.Is("NAME")),
		remedy.Textf("For the cases of each split: %s", roles(mapping.Case, mapping.Membership)),
		remedy.Textf("For a tool's export: %s %s", remedy.Mapping, strings.Join(mapping.BuiltIn(), "|")),
	})
	return remedy.Questions{{
		Where: b.Path, Seen: remedy.Textf("no column is a known metric. Its columns are %s", b.list()),
		Answers: r.scoreAnswers(), Remark: remedy.Textf("  %s", remedy.Join(lines, "\n  ")),
	}}
}

// scoreAnswers offers each direction for the column that must be the score, if one stands out.
func (r *roleResolver) scoreAnswers() []remedy.Answer {
	free := list.Keep(r.free(), func(c Column) bool { return !c.Unnamed })
	if len(free) > 1 {
		free = list.Keep(free, func(c Column) bool { return strings.HasPrefix(c.Folded, "neg_") })
	}
	if len(free) != 1 {
		return nil
	}
	return []remedy.Answer{
		remedy.Means("that column is the score, and a loss", remedy.LowerIsBetter.Is(free[0].Name)),
		remedy.Means("that column is the score, and a gain", remedy.HigherIsBetter.Is(free[0].Name)),
	}
}

// meltAdvice suggests a pattern for columns whose names start or end with a metric.
func (r *roleResolver) meltAdvice(columns []Column) []remedy.Text {
	for _, leads := range []bool{true, false} {
		var metrics, rests []string
		var example string
		for _, col := range columns {
			if name, rest := r.metricWithin(col.Name, leads); name != "" {
				metrics, rests, example = append(metrics, regexp.QuoteMeta(name)), append(rests, rest), col.Name
			}
		}
		if len(metrics) < 2 {
			continue
		}
		holds, label := "a metric and a label. If the label is the family (else say strategy)", "(?P<family>.+)"
		if len(list.Union(rests)) == 1 { // a mere prefix or suffix, as in metrics.auc
			holds, label = "a metric", regexp.QuoteMeta(rests[0])
		}
		parts := []string{label, "(?P<metric>" + strings.Join(list.Union(metrics), "|") + ")"}
		if leads {
			slices.Reverse(parts)
		}
		melt := remedy.Melt.Is("^" + strings.Join(parts, "[_. -]") + "$")
		return []remedy.Text{remedy.Textf("Names such as %s hold %s: %s", example, holds, melt)}
	}
	return nil
}

// metricWithin finds the longest metric that a name starts with, if it leads, or else ends with.
func (r *roleResolver) metricWithin(name string, leads bool) (longest, rest string) {
	for i, c := range name {
		if i >= 200 || !strings.ContainsRune("_. -", c) {
			continue
		}
		part, other := name[i+1:], name[:i]
		if leads {
			part, other = other, part
		}
		if len(part) > len(longest) && r.scope.IsMetric(part) {
			longest, rest = part, other
		}
	}
	return longest, rest
}

func (r *roleResolver) checkPredictions() error {
	b := r.b
	switch caseColumn := b.Roles[mapping.Case][0].Name; {
	case b.Has(mapping.Membership):
		name := b.Roles[mapping.Membership][0].Name
		return remedy.Errorf("%s has both predictions and a column %s; only test cases are scored, so add %s %s",
			b.Path, name, remedy.Where.Is(name+"=test"), remedy.DropColumn.Is(name))
	case b.Has(metric.Time) != b.Has(metric.Event):
		return b.lacks("has half of a survival outcome, which needs both a time and an event; add %s or %s, "+
			"or drop the one that is there with %s", roles(metric.Time), roles(metric.Event), remedy.DropColumn)
	case b.Predicts() && b.Outcomes == 0:
		return b.lacks("has predictions but no outcomes; add %s, or for survival %s",
			roles(metric.Truth), roles(metric.Time, metric.Event))
	case b.Long || r.outputRoles() != nil:
		return nil
	case r.couldHave(mapping.Value):
		return r.noScores()
	default:
		return remedy.Questions{{
			Where: b.Path, Answers: r.scoreAnswers(),
			Seen: remedy.Textf("there is a row for each case, but no prediction, score or role. Its columns are %s",
				b.list()),
			Remark: remedy.Textf("  For a score of each case: %s or %s\n  For predictions: %s\n"+
				"  For the cases of each split: %s\n  If %s is no observation, say what it is: %s, or %s",
				remedy.HigherIsBetter.Is("COLUMN"), remedy.LowerIsBetter.Is("COLUMN"),
				roles(metric.Truth, metric.Prediction), roles(mapping.Membership),
				caseColumn, remedy.Condition.Is(caseColumn), remedy.Map.Is("replicate="+caseColumn)),
		}}
	}
}
