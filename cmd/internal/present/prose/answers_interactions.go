package prose

import (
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
		// A pair stands with each level first, since its finding may be of the other level in another condition.
		add := func(first, second string, isFound bool) {
			t.Rows = append(t.Rows, findings.Row{
				Labels: labels(d, first, second), Finding: list.Either(isFound, finding, ""),
				Size: math.Abs(d.Value), Index: i,
			})
		}
		add(first, second, !ofSecond)
		add(second, first, ofSecond)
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
	for _, standing := range noVerdict {
		if count := len(r.Those(standing)); count > 0 {
			a.rest = list.Join(" ", a.rest,
				phrase.Share(count, len(r.Rows), r.noun()), list.Either(count == 1, "is", "are"), standing.String()+".")
		}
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

// overallAnswer stands in for the pairs where a report leaves them out. It can say where the levels differ, but not
// which of them do, nor by how much.
func overallAnswer(c *query.Comparisons, tests []*query.OverallTest) string {
	type test = *query.OverallTest
	roles := phrase.ModelRoles(tests, func(t test) record.Model { return t.Model })
	models, noise := phrase.Without(roles, phrase.NoiseBlock), phrase.Only(roles, phrase.NoiseBlock)
	among := "among the " + phrase.Whole(tests[0].Levels) + " " + phrase.Plural(c.Across)
	words := map[query.Verdict]string{query.Differs: "it differs " + among, query.NotTested: "it was not tested"}
	t := findings.Table{
		Dimensions: slices.Concat(dimensions([]string{"model"}, findings.Subject),
			dimensions(list.When(len(noise) > 0, phrase.NoiseBlock), findings.Noise),
			dimensions(c.Factors, findings.Factor)),
		Order: []string{words[query.Differs], words[query.NotTested]},
	}
	for _, one := range tests {
		t.Rows = append(t.Rows, findings.Row{Finding: words[one.Verdict], Labels: slices.Concat(
			[]string{phrase.ShortName(models, one)}, list.When(len(noise) > 0, one.NoiseBlock),
			list.Map(c.Factors, one.Condition.Value))})
	}
	name, said := t.Namer(0, roomForNames), 0
	sentences := list.Map(t.Condense(0, fewestLines), func(l findings.Line) string {
		if said += len(l.Rows); l.Rest {
			return phrase.Capitalised(l.Finding) + " in " + record.Count(len(l.Rows), "more comparison") + "."
		}
		return phrase.Capitalised(list.Either(name(l) == "", "", "for "+name(l)+", ") + l.Finding + l.Where + ".")
	})
	if said < len(tests) {
		sentences = append(sentences, "No difference "+among+" is shown"+list.Either(said > 0, " elsewhere.", "."))
	}
	return list.Join(" ", sentences...)
}
