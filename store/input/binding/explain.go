package binding

import (
	"fmt"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/table"
)

// This file explains a header that does not make a table of results.

// roles is the settings that give each role to a column yet to be named.
func roles(names ...string) []advice.Choice {
	return list.Each(names, func(role string) advice.Choice { return advice.Map.To(role + "=COLUMN") })
}

// lacks reports what a table lacks, and lists the columns to choose from.
func (f *Frame) lacks(format string, args ...any) error {
	return advice.Errorf("%s %s. Its columns are %s", f.Path, advice.Textf(format, args...), f.list())
}

func (r *roleResolver) noFactor(name string) error {
	if !slices.Contains(r.scope.Known.Factors, name) {
		return r.b.noColumn(mapping.Rule{Setting: advice.Condition.To(name), Column: name})
	}
	return advice.Errorf("%s has no column %s, which is a factor of this benchmark; "+
		"add %s, or %s if it does not apply, or use another %s",
		r.b.Path, name, advice.Set.To(name+"=VALUE"), advice.Set.To(name+"="), advice.Benchmark)
}

func (r *roleResolver) twoForRole(role string, a, b Column) error {
	if a.Folded == b.Folded {
		return r.b.namedTwice(a.Name)
	}
	both := ""
	if mapping.IsKey(role) {
		both = ", or give both to join their labels"
	}
	return advice.Errorf("%s: columns %s and %s both name the %s; choose one with %s or %s%s",
		r.b.Path, a.Name, b.Name, role, advice.Map.To(role+"="+a.Name), advice.Map.To(role+"="+b.Name), both)
}

func (r *roleResolver) noScores() error {
	b := r.b
	switch {
	case len(b.Columns) == 1 && (strings.Contains(b.Columns[0].Name, "|") || strings.Count(b.Columns[0].Name, " ") > 1):
		return fmt.Errorf("%s has only one column, %.100q; separate its fields with commas, semicolons, tabs or spaces",
			b.Path, b.Columns[0].Name)
	case r.couldHave(mapping.Value):
		return b.lacks("has values, but nothing names their metric; add %s, or %s",
			advice.Set.To("metric=NAME"), roles(mapping.Metric))
	case r.couldHave(mapping.Metric):
		return b.lacks("names metrics, but no column is their value; add %s", roles(mapping.Value))
	case r.couldHave(metric.Prediction) || r.couldHave(metric.Truth):
		return b.lacks("holds predictions, but no column says which case each is for; add %s", roles(mapping.Case))
	}
	lines := slices.Concat(meltAdvice(r.compoundNames()), []advice.Text{
		advice.Textf("For a column of scores: %s, with %s, %s or %s", roles(mapping.Value),
			advice.LowerIsBetter.To("COLUMN"), advice.HigherIsBetter.To("COLUMN"), advice.NoDirection.To("COLUMN")),
		advice.Textf("For a column of scores for each model: %s %s",
			advice.Melt.To("^(?P<family>NAME|NAME)$"), advice.Set.To("metric=NAME")),
		advice.Textf("For predictions: %s %s", roles(mapping.Case, metric.Truth, metric.Prediction),
			advice.Metric.To("NAME")),
		advice.Textf("For the cases of each split: %s", roles(mapping.Case, mapping.Membership)),
		advice.Textf("For a tool's export: %s %s", advice.Mapping, strings.Join(mapping.BuiltIn(), "|")),
	})
	return advice.Questions{{
		Where: b.Path, Seen: advice.Textf("no column is a known metric. Its columns are %s", b.list()),
		Answers: r.scoreAnswers(), Remark: advice.Textf("  %s%s", advice.Join(lines, "\n  "), b.UnnestHint("\n  ")),
	}}
}

// scoreAnswers offers each direction for the column that must be the score, if one stands out.
func (r *roleResolver) scoreAnswers() []advice.Answer {
	free := list.Keep(r.free(), func(c Column) bool { return !c.Unnamed })
	free = list.Keep(free, func(c Column) bool { return c.Name != table.ItemColumn })
	// Beside a list, such a column may be a mere summary of it.
	if named := r.compoundNames(); named != nil && r.b.Header.Lists == nil && haveOneLabel(named) {
		return []advice.Answer{r.takingAsScores(named)}
	}
	if neutral := list.Keep(Names(free), mapping.HasNoBetterSide); neutral != nil {
		meaning := "the score is " + strings.Join(neutral, " and ") + ", with no better side"
		return []advice.Answer{advice.Means(meaning, advice.NoDirection.Each(neutral)...)}
	}
	if len(free) > 1 {
		free = list.Keep(free, func(c Column) bool { return strings.HasPrefix(c.Folded, "neg_") })
	}
	if len(free) != 1 {
		return nil
	}
	return []advice.Answer{
		advice.Means("that column is the score, and a loss", advice.LowerIsBetter.To(free[0].Name)),
		advice.Means("that column is the score, and a gain", advice.HigherIsBetter.To(free[0].Name)),
		advice.Means("that column is the score, and has no better side", advice.NoDirection.To(free[0].Name)),
	}
}

func (r *roleResolver) checkPredictions() error {
	b := r.b
	switch caseColumn := b.Roles[mapping.Case][0].Name; {
	case b.Has(mapping.Membership):
		name := b.Roles[mapping.Membership][0].Name
		return advice.Errorf("%s has both predictions and a column %s; only test cases are scored, so add %s %s",
			b.Path, name, advice.Where.To(name+"=test"), advice.DropColumn.To(name))
	case b.Has(metric.Time) != b.Has(metric.Event):
		return b.lacks("has half of a survival outcome, which needs both a time and an event; add %s or %s, "+
			"or drop the one that is there with %s", roles(metric.Time), roles(metric.Event), advice.DropColumn)
	case b.Predicts() && b.Outcomes == 0:
		return b.lacks("has predictions but no outcomes; add %s, or for survival %s",
			roles(metric.Truth), roles(metric.Time, metric.Event))
	case b.Long || r.outputRoles() != nil:
		return nil
	case r.couldHave(mapping.Value):
		return r.noScores()
	default:
		return advice.Questions{{
			Where: b.Path, Answers: r.scoreAnswers(),
			Seen: advice.Textf("there is a row for each case, but no prediction, score or role. Its columns are %s",
				b.list()),
			Remark: advice.Textf("  For a score of each case: %s or %s\n  For predictions: %s\n"+
				"  For the cases of each split: %s\n  If %s does not name test cases, say what it is: %s, or %s",
				advice.HigherIsBetter.To("COLUMN"), advice.LowerIsBetter.To("COLUMN"),
				roles(metric.Truth, metric.Prediction), roles(mapping.Membership),
				caseColumn, advice.Condition.To(caseColumn), advice.Map.To("replicate="+caseColumn)),
		}}
	}
}
