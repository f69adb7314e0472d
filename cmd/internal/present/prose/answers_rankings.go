package prose

import (
	"fmt"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/query"
	"ceteris/store/record"
)

// contenders says who may be best in rankings that share a metric: in each, or if they are many, how often.
func contenders(of query.Axis, rankings []*query.Ranking) []string {
	roles := view.RankedRoles(of, view.PlacesOf(rankings...))
	inRunning := func(k *query.Ranking) []string {
		rows := list.Filter(view.PlacesOf(k), func(s view.Place) bool { return s.Standing() == chart.MayBeBest })
		return list.Map(rows, func(s view.Place) string { return phrase.ShortName(roles, s) })
	}
	judged := func(k *query.Ranking) bool { return k.Replicates > 1 && len(k.Withheld()) == 0 }
	answer := func(k *query.Ranking) string {
		names, size := inRunning(k), phrase.Whole(len(k.Entries))
		switch {
		case len(k.Withheld()) > 0:
			return "the answer is withheld."
		case !judged(k):
			return "none can be ruled out without several complete replicates."
		case len(names) == len(k.Entries):
			return "none of the " + size + " is ruled out."
		case len(names) == 1:
			return "only " + names[0] + " may be best."
		}
		return phrase.Whole(len(names)) + " of the " + size + " may be best: " + phrase.SomeOf(names) + "."
	}
	if text, same := list.Shared(rankings, answer); same && len(rankings) > 1 {
		return []string{"In every condition, " + text}
	}
	if len(rankings) <= phrase.NamesListed {
		return list.Map(rankings, func(k *query.Ranking) string {
			return phrase.Capitalised(list.Either(len(k.Condition) == 0, "", "at "+k.Condition.String()+", ") +
				answer(k))
		})
	}
	tested := list.Filter(rankings, judged)
	return slices.Concat(
		list.When(len(tested) > 0, fmt.Sprintf("Of %s, these may be best: %s.",
			record.Count(len(tested), "condition"), howOften(slices.Concat(list.Map(tested, inRunning)...)))),
		list.When(len(tested) < len(rankings),
			"It is withheld or not tested in "+phrase.Share(len(rankings)-len(tested), len(rankings), "condition")+"."))
}
