package prose

import (
	"fmt"
	"slices"
	"strings"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/query"
	"ceteris/store/record"
)

// gaps answers whether a contrast or a penalty differs between the levels of an axis.
func gaps(p view.Values, c *query.Comparisons, noun string) []string {
	rows := p.Those(chart.Differs)
	if len(rows) == 0 {
		return []string{undecided(p, noun, "difference")}
	}
	sentences := []string{"It differs in " + phrase.Share(len(rows), len(p.Rows), noun) + ".", extremes(p)}
	if rows = list.Filter(rows, showsOrder); len(rows) > 0 {
		sentences = append(sentences, "Widest gap: "+gap(p, c, slices.MaxFunc(rows, bySize))+".")
	}
	return []string{list.Join(" ", append(sentences, undecided(p, noun, "difference"))...)}
}

// showsOrder is false where a rank test's verdict lies on the other side of zero from the mean.
func showsOrder(d *view.Datum) bool {
	return d.Standing == chart.Differs && !(d.Row.Pseudomedian*d.Value < 0)
}

// order names a pair's levels, with the one that fares better first.
func order(p view.Values, d *view.Datum) (ahead, behind string) {
	if ahead, behind = phrase.PairOf(p.Across, d.Row); p.Gain(d) < 0 {
		return behind, ahead
	}
	return ahead, behind
}

// gap words one pair.
func gap(p view.Values, c *query.Comparisons, d *view.Datum) string {
	ahead, behind := order(p, d)
	size, low, high := d.Value, d.Low, d.High
	if size < 0 {
		size, low, high = -size, -high, -low
	}
	roles := phrase.ModelRoles([]*view.Datum{d}, func(d *view.Datum) record.Model { return d.Model })
	claim := "the change is more favourable for " + ahead + " than for " + behind
	if c.Kind == query.PenaltyInteraction {
		claim = "noise costs more for " + behind + " than for " + ahead
	}
	return list.Join(", ", claim, list.Join(" ", "by", p.Format.Plain(size), p.Format.Bounds(low, high)),
		whichRow(phrase.Without(roles, phrase.AxisName(c.Across)), d))
}

// places is who is first, second and last in one setting. A level is first only if its pair with every other has a
// verdict that says so, and second only if that holds of all but the first.
type places struct{ first, second, last string }

// placesIn orders a contrast from the most favourable, and a penalty from the most costly.
func placesIn(p view.Values, pairs []*view.Datum) (found places) {
	levels, leads, trails := map[string]bool{}, map[string]int{}, map[string]int{}
	for _, d := range pairs {
		ahead, behind := order(p, d)
		if p.Kind == string(query.PenaltyInteraction) {
			ahead, behind = behind, ahead
		}
		if levels[ahead], levels[behind] = true, true; showsOrder(d) {
			leads[ahead]++
			trails[behind]++
		}
	}
	others := len(levels) - 1
	for level := range levels {
		switch {
		case leads[level] == others:
			found.first = level
		case trails[level] == others && others > 1:
			found.last = level
		case leads[level] == others-1 && others >= phrase.NamesListed:
			found.second = level
		}
	}
	found.second = list.Either(found.first == "", "", found.second)
	return found
}

// extremes says for which levels an effect is largest and smallest, counting the settings in which the pairs show it.
// A setting is all that an interaction holds fixed.
func extremes(p view.Values) string {
	held := append(phrase.Without(p.Roles, phrase.PairRole), view.ConditionRole)
	settings := list.Map(list.GroupBy(p.Rows, func(d *view.Datum) string { return phrase.Name(held, d) }),
		func(pairs []*view.Datum) places { return placesIn(p, pairs) })
	most, least := "the change is most favourable", "the change is least favourable"
	if p.Kind == string(query.PenaltyInteraction) {
		most, least = "noise costs most", "noise costs least"
	}
	var clauses []string
	for _, place := range []struct {
		words string
		of    func(places) string
	}{
		{most, func(s places) string { return s.first }},
		{"next most", func(s places) string { return s.second }},
		{least, func(s places) string { return s.last }},
	} {
		if names := list.NonEmpty(list.Map(settings, place.of)...); len(names) > 0 {
			words := list.Either(place.words == least && len(clauses) > 0, "least", place.words)
			clauses = append(clauses, words+" for "+list.Either(len(settings) == 1, names[0], howOften(names)))
		}
	}
	if len(clauses) == 0 || len(p.Rows) == 1 {
		return ""
	}
	lead := list.Either(len(settings) > 1, "of "+record.Count(len(settings), "setting")+", ", "")
	return phrase.Capitalised(lead + strings.Join(clauses, "; ") + ".")
}

// overallAnswer stands in for the pairs where a report leaves them out.
func overallAnswer(c *query.Comparisons, tests []*query.OverallTest) string {
	counts := map[query.Verdict]int{}
	for _, t := range tests {
		counts[t.Verdict]++
	}
	among := "among the " + phrase.Whole(tests[0].Levels) + " " + phrase.Plural(c.Across)
	text := fmt.Sprintf("It differs %s in %s.", among, phrase.Share(counts[query.Differs], len(tests), "overall test"))
	if counts[query.Differs] == 1 && len(tests) == 1 {
		text = "The overall test shows that it differs " + among + "."
	} else if counts[query.Differs] == 0 {
		text = fmt.Sprintf("No difference %s is shown in %s.", among, record.Count(len(tests), "overall test"))
	}
	return text + list.Either(counts[query.NotTested] == 0, "", " "+phrase.Whole(counts[query.NotTested])+
		" could not be made.")
}
