package prose

import (
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/findings"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/query"
	"ceteris/store/record"
)

const (
	mayBeBest = "may be best"
	// What is said of a ranking that has no answer.
	rankingWithheld = "The answer is withheld"
	rankingUntested = "The ranking is not tested"

	fewContenders     = 3
	contenderLines    = 5
	roomForContenders = 56
)

// contenders says which models may be best, and where, in rankings that share a metric.
func contenders(of query.Axis, factors []string, rankings []*query.Ranking) []string {
	roles := view.RankedRoles(of, view.PlacesOf(rankings...))
	conditions := findings.Table{
		Dimensions: dimensions(factors, findings.Factor), Order: []string{rankingWithheld, rankingUntested},
	}
	models := findings.Table{Dimensions: append([]findings.Dimension{{Name: "model"}}, conditions.Dimensions...)}
	beaten := 0
	for _, k := range rankings {
		condition := findings.Row{Labels: list.Map(factors, k.Condition.Value)}
		if len(k.Withheld()) > 0 {
			condition.Finding = rankingWithheld
		} else if k.Replicates < 2 {
			condition.Finding = rankingUntested
		}
		conditions.Rows = append(conditions.Rows, condition)
		for _, place := range view.PlacesOf(k) {
			row := findings.Row{Labels: append([]string{phrase.ShortName(roles, place)}, condition.Labels...)}
			if condition.Finding == "" && place.Standing() == chart.MayBeBest {
				row.Finding = mayBeBest
			} else if condition.Finding == "" {
				beaten++
			}
			models.Rows = append(models.Rows, row)
		}
	}
	lines, name := models.Condense(0, contenderLines), models.Namer(0, roomForContenders)
	// Those that contend most widely come first.
	breadth := func(l findings.Line) int {
		if l.Rest {
			return 0
		}
		return len(l.Rows) / len(l.Names[0])
	}
	slices.SortStableFunc(lines, func(a, b findings.Line) int { return breadth(b) - breadth(a) })
	all := len(list.Distinct(models.Rows, func(r findings.Row) string { return r.Labels[0] }))
	sentences := list.Map(lines, func(l findings.Line) string {
		if l.Rest {
			others := list.Distinct(l.Rows, func(r *findings.Row) string { return r.Labels[0] })
			return record.Count(len(others), "other model") + " may be best in some conditions: " +
				phrase.SomeOf(others) + "."
		}
		if len(l.Names[0]) == all {
			return "None of the " + record.Count(all, "model") + " is ruled out" + l.Where + "."
		}
		if len(l.Names[0]) > fewContenders {
			return phrase.Share(len(l.Names[0]), all, "model") + " " + mayBeBest + l.Where + ": " + name(l) + "."
		}
		return list.Either(len(lines) == 1 && beaten > 0, "Only ", "") + name(l) + " " + mayBeBest + l.Where + "."
	})
	for _, l := range conditions.Condense(0, len(conditions.Order)) {
		sentences = append(sentences, l.Finding+l.Where+
			list.Either(l.Finding == rankingUntested, ", since that takes several complete data sets.", "."))
	}
	return sentences
}
