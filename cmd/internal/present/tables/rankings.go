package tables

import (
	"fmt"
	"math"
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/query/infer"
	"ceteris/store/record"
)

// longestPeers is where a list of rows becomes too long for a cell.
const longestPeers = 6

// peers lists the rows that were tested against this one and not shown to differ, itself among them.
func peers(s view.Place) string {
	if len(s.Entry().Peers) == 0 {
		return ""
	}
	rows := append(slices.Clone(s.Entry().Peers), s.Index)
	slices.Sort(rows)
	var stretches []string
	for first := 0; first < len(rows); {
		last := first
		for last+1 < len(rows) && rows[last+1] == rows[last]+1 {
			last++
		}
		stretches = append(stretches, phrase.Whole(rows[first]+1)+
			list.Either(last > first, "–"+phrase.Whole(rows[last]+1), ""))
		first = last + 1
	}
	return "rows " + record.List(stretches, longestPeers)
}

// mayBeBest is blank where there was nothing to judge by.
func mayBeBest(s view.Place) render.Cell {
	switch {
	case s.Replicates < 2:
		return render.Cell{}
	case s.Entry().Withheld:
		return VerdictCell(query.NotTested)
	case s.Entry().MayBeBest:
		return render.Cell{Text: "yes", Tone: render.Good}
	}
	return render.Cell{Text: "no", Tone: render.Quiet}
}

func friedman(k *query.Ranking) string {
	if math.IsNaN(k.PValue) {
		return "Friedman not tested"
	}
	return fmt.Sprintf("Friedman χ²(%s) = %s, %s", phrase.Given(k.DF), phrase.Digits(-2).Plain(k.Statistic),
		phrase.PClause(k.PValue))
}

// Rankings sets out rankings that share a metric.
func Rankings(r *query.Rankings, rankings []*query.Ranking, withCondition bool, style phrase.Style) render.Table {
	rows := view.PlacesOf(rankings...)
	means := list.Map(rows, func(s view.Place) float64 { return s.Entry().Mean })
	d := style.Format(phrase.DigitsFor(nil, means) - 1)
	l := Layout[view.Place]{
		Columns: slices.Concat(
			[]Column[view.Place]{
				number("row", func(s view.Place) string {
					return list.Either(s.Replicates > 0, phrase.Whole(s.Index+1),
						"")
				}),
			},
			roleColumns(view.RankedRoles(r.Of, rows)),
			varying(rows, number("data sets", func(s view.Place) string { return phrase.Whole(s.Replicates) })),
			varying(rows, Label("cases", func(s view.Place) string { return string(s.Cases) })),
			[]Column[view.Place]{
				number("mean", func(s view.Place) string { return d.Plain(s.Entry().Mean) }),
				number("mean rank", func(s view.Place) string { return phrase.Digits(-2).Plain(s.Entry().MeanRank) }),
				{render.Column{Head: "may be best"}, mayBeBest},
				Label("not shown to differ from", peers),
			}),
		group: func(s view.Place) string {
			return list.Join(": ", view.Scope(s.Ranking, withCondition), friedman(s.Ranking))
		},
		notes: func(s view.Place) []string { return phrase.Footnotes(s.Caveats) },
	}
	var test string
	// A heading over the only group would be in the way.
	if len(rankings) == 1 && view.Scope(rankings[0], withCondition) == "" {
		test, l.group = " "+l.group(rows[0])+".", nil
	}
	t := l.Table(
		fmt.Sprintf("%s: %s by mean rank, where 1 is best", phrase.Metric(rankings, view.RankingGroup),
			phrase.Plural(r.Of)),
		phrase.Independence(list.Map(rankings, func(k *query.Ranking) int { return k.Replicates }))+"; "+
			phrase.CaseEvidence(rankings, func(k *query.Ranking) audit.Cases { return k.Cases })+"."+test, rows)
	t.Remarks = slices.Concat(
		list.When(slices.ContainsFunc(rankings, func(k *query.Ranking) bool { return k.Replicates > 1 }),
			"May be best: no other is shown to have a better mean, "+
				"by a one-sided paired t test that allows for their number."),
		pairRemarks(r, rankings),
		list.When(slices.ContainsFunc(rankings, func(k *query.Ranking) bool { return k.Replicates == 0 }),
			"Where no data set is complete, the rows are in no order."),
		[]string{"A ranking does not say why one is ahead, nor by how much."})
	return t
}

// pairRemarks says how the pairs were tested, and why any could not be.
func pairRemarks(r *query.Rankings, rankings []*query.Ranking) (remarks []string) {
	tested, untestable := false, ""
	for _, k := range rankings {
		for i := range k.Pairs {
			tested = tested || k.Pairs[i].Verdict != query.NotTested
			if untestable == "" && phrase.HasCaveat(&k.Pairs[i], infer.CannotReject) {
				untestable = phrase.Footnotes(list.Filter(k.Pairs[i].Caveats, func(c query.Caveat) bool {
					return c.Code == infer.CannotReject
				}))[0]
			}
		}
	}
	adjusted := list.Either(r.Adjust == query.NoAdjustment, ", unadjusted", " after "+phrase.AdjustmentName(r.Adjust))
	return slices.Concat(
		list.When(tested, fmt.Sprintf("Pairs of rows are compared by %s, at %s%s.", phrase.TestName(r.Method),
			phrase.Given(1-r.Confidence), adjusted)),
		list.When(untestable != "", list.Either(tested, "Some pairs", "The pairs")+" are not tested. "+untestable))
}
