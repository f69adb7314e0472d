package present

import (
	"fmt"
	"slices"
	"strings"

	"ceteris/cmd/internal/chart"
	"ceteris/query"
	"ceteris/store/record"
)

// gaps answers whether a contrast or a penalty differs between the levels of an axis.
func (p plotted) gaps(c *query.Comparisons, noun string) []string {
	rows := p.those(chart.Differs)
	if len(rows) == 0 {
		return []string{p.undecided(noun, "difference")}
	}
	sentences := []string{"It differs in " + share(len(rows), len(p.rows), noun) + ".", p.extremes()}
	if rows = filtered(rows, showsOrder); len(rows) > 0 {
		sentences = append(sentences, "Widest gap: "+p.gap(c, slices.MaxFunc(rows, bySize))+".")
	}
	return []string{joined(" ", append(sentences, p.undecided(noun, "difference"))...)}
}

// showsOrder is false where a rank test's verdict lies on the other side of zero from the mean.
func showsOrder(d *datum) bool {
	return d.standing == chart.Differs && !(d.row.Pseudomedian*d.value < 0)
}

// order names a pair's levels, with the one that fares better first.
func (p plotted) order(d *datum) (ahead, behind string) {
	if ahead, behind = pairOf(p.across, d.row); p.gain(d) < 0 {
		return behind, ahead
	}
	return ahead, behind
}

// gap words one pair.
func (p plotted) gap(c *query.Comparisons, d *datum) string {
	ahead, behind := p.order(d)
	size, low, high := d.value, d.low, d.high
	if size < 0 {
		size, low, high = -size, -high, -low
	}
	roles := modelRoles([]*datum{d}, func(d *datum) record.Model { return d.Model })
	claim := "the change is more favourable for " + ahead + " than for " + behind
	if c.Kind == query.PenaltyInteraction {
		claim = "noise costs more for " + behind + " than for " + ahead
	}
	return joined(", ", claim, joined(" ", "by", p.format.plain(size), p.format.bounds(low, high)),
		whichRow(without(roles, axisName(c.Across)), d))
}

// places is who is first, second and last in one setting. A level is first only if its pair with every other has a
// verdict that says so, and second only if that holds of all but the first.
type places struct{ first, second, last string }

// placesIn orders a contrast from the most favourable, and a penalty from the most costly.
func (p plotted) placesIn(pairs []*datum) (found places) {
	levels, leads, trails := map[string]bool{}, map[string]int{}, map[string]int{}
	for _, d := range pairs {
		ahead, behind := p.order(d)
		if p.kind == string(query.PenaltyInteraction) {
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
		case leads[level] == others-1 && others >= namesListed:
			found.second = level
		}
	}
	found.second = either(found.first == "", "", found.second)
	return found
}

// extremes says for which levels an effect is largest and smallest, counting the settings in which the pairs show it.
// A setting is all that an interaction holds fixed.
func (p plotted) extremes() string {
	held := append(without(p.roles, pairRole), conditionRole)
	settings := mapped(groupBy(p.rows, func(d *datum) string { return name(held, d) }), p.placesIn)
	most, least := "the change is most favourable", "the change is least favourable"
	if p.kind == string(query.PenaltyInteraction) {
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
		if names := nonEmpty(mapped(settings, place.of)...); len(names) > 0 {
			words := either(place.words == least && len(clauses) > 0, "least", place.words)
			clauses = append(clauses, words+" for "+either(len(settings) == 1, names[0], howOften(names)))
		}
	}
	if len(clauses) == 0 || len(p.rows) == 1 {
		return ""
	}
	lead := either(len(settings) > 1, "of "+record.Count(len(settings), "setting")+", ", "")
	return capitalised(lead + strings.Join(clauses, "; ") + ".")
}

// overallAnswer stands in for the pairs where a report leaves them out.
func overallAnswer(c *query.Comparisons, tests []*query.OverallTest) string {
	counts := map[query.Verdict]int{}
	for _, t := range tests {
		counts[t.Verdict]++
	}
	among := "among the " + whole(tests[0].Levels) + " " + plural(c.Across)
	text := fmt.Sprintf("It differs %s in %s.", among, share(counts[query.Differs], len(tests), "overall test"))
	if counts[query.Differs] == 1 && len(tests) == 1 {
		text = "The overall test shows that it differs " + among + "."
	} else if counts[query.Differs] == 0 {
		text = fmt.Sprintf("No difference %s is shown in %s.", among, record.Count(len(tests), "overall test"))
	}
	return text + either(counts[query.NotTested] == 0, "", " "+whole(counts[query.NotTested])+" could not be made.")
}
