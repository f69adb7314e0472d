package prose

import (
	"fmt"
	"math"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/findings"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/query"
	"ceteris/store/record"
)

// gaps answers which levels of an axis gain more, or lose more, than which others.
func (r reading) gaps() answer {
	level := list.Either(phrase.IsRole(r.Across), string(r.Across), "level")
	t, labels := r.arranged(phrase.Without(r.Roles, phrase.PairRole), []string{level, ""})
	t.Order = []string{gainsMore, losesMore, gainsGround, liesAbove, differsFrom}
	for i, d := range r.Rows {
		first, second := phrase.PairOf(r.Across, d.Row)
		finding, ofSecond := r.comparative(d)
		if ofSecond {
			first, second = second, first
		}
		// The same pair the other way round has no finding here, though it may have one in another condition.
		t.Rows = append(t.Rows,
			findings.Row{Labels: labels(d, first, second), Finding: finding, Size: math.Abs(d.Value), Index: i},
			findings.Row{Labels: labels(d, second, first), Index: i})
	}
	a := answer{rest: r.undecided(len(r.Those(chart.Inconclusive)))}
	others := slices.IndexFunc(t.Dimensions, func(d findings.Dimension) bool { return d.Name == "" })
	nameOthers := t.Namer(others, roomForNames)
	grows := list.Either(r.isTrend(), "as "+phrase.AxisName(r.Along)+" grows", "")
	a.table = r.setOut(t, r.gapHead(), func(l findings.Line) (string, string) {
		if l.Rest {
			return list.Join(" ", "one", l.Finding, "another", grows), r.sizes(r.rowsOf(l))
		}
		return list.Join(" ", l.Finding, nameOthers(l), grows), r.sizes(r.rowsOf(l))
	})
	var without []string
	for _, standing := range noVerdict {
		count := len(r.Those(standing))
		without = append(without, list.When(count > 0, phrase.Whole(count)+" "+standing.String())...)
	}
	if len(without) > 0 {
		a.rest = list.Join(" ", "Of "+record.Count(len(r.Rows), r.noun())+", there "+
			list.Either(len(without) == 1 && without[0][:2] == "1 ", "is ", "are ")+phrase.InWords(without)+".", a.rest)
	}
	if !r.Has(chart.Differs) {
		a.rest = list.Join(" ", a.rest, r.estimates(r.Rows))
	}
	return a
}

func (r reading) gapHead() string { return "gap in " + r.Group().Metric }

// What can be found of one level of a pair.
const (
	gainsMore   = "gains more than"
	losesMore   = "loses more than"
	gainsGround = "gains ground on"
	liesAbove   = "has a higher estimate than"
	differsFrom = "differs from"
)

// comparative words a pair's verdict, of its first level or its second. It speaks of the level whose own change is
// the larger: where one level loses much and the other hardly moves, the other has not gained.
func (r reading) comparative(d *view.Datum) (finding string, ofSecond bool) {
	side := r.side(d)
	switch {
	case d.Standing != chart.Differs:
		return "", false
	case side == 0:
		return differsFrom, false
	case !r.directed():
		return liesAbove, side < 0
	case r.isTrend():
		return gainsGround, side < 0
	}
	ofSecond = math.Abs(d.Row.MeanReference) > math.Abs(d.Row.Mean)
	return list.Either(side < 0 == ofSecond, gainsMore, losesMore), ofSecond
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
	untested := counts[query.NotTested]
	return text + list.Either(untested == 0, "", " "+phrase.Whole(untested)+" could not be made.")
}
