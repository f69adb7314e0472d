package present

import (
	"fmt"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/query"
	"ceteris/store/record"
)

// contenders says who may be best in rankings that share a metric: in each, or if they are many, how often.
func contenders(of query.Axis, rankings []*query.Ranking) []string {
	roles := rankedRoles(of, standingsOf(rankings...))
	inRunning := func(k *query.Ranking) []string {
		rows := filtered(standingsOf(k), func(s standing) bool { return s.standing() == chart.MayBeBest })
		return mapped(rows, func(s standing) string { return shortName(roles, s) })
	}
	judged := func(k *query.Ranking) bool { return k.Replicates > 1 && len(k.Withheld()) == 0 }
	answer := func(k *query.Ranking) string {
		names, size := inRunning(k), whole(len(k.Entries))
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
		return whole(len(names)) + " of the " + size + " may be best: " + someOf(names) + "."
	}
	if text, same := shared(rankings, answer); same && len(rankings) > 1 {
		return []string{"In every condition, " + text}
	}
	if len(rankings) <= namesListed {
		return mapped(rankings, func(k *query.Ranking) string {
			return capitalised(either(len(k.Condition) == 0, "", "at "+k.Condition.String()+", ") + answer(k))
		})
	}
	tested := filtered(rankings, judged)
	return slices.Concat(
		when(len(tested) > 0, fmt.Sprintf("Of %s, these may be best: %s.",
			record.Count(len(tested), "condition"), howOften(slices.Concat(mapped(tested, inRunning)...)))),
		when(len(tested) < len(rankings),
			"It is withheld or not tested in "+share(len(rankings)-len(tested), len(rankings), "condition")+"."))
}
