package present

import (
	"fmt"
	"math"
	"slices"

	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/query/infer"
	"ceteris/store/record"
)

// Rankings presents mean ranks.
func Rankings(r *query.Rankings, style Style) *render.Document {
	about := append(aboutRankings(r), member("pairs", pairRecords(r)))
	d := fragment(r.Context, about, rankRecords(r), func() (blocks []render.Block) {
		for _, rankings := range groupBy(pointers(r.Rankings), func(k *query.Ranking) string { return k.Metric }) {
			blocks = append(blocks, rankingTable(r, rankings, true, style))
		}
		return blocks
	})
	d.Remarks = append(d.Remarks, reasons(r.Rankings, func(k *query.Ranking) []query.Caveat { return k.Caveats })...)
	return d
}

// PairsOf is the pairs of all the rankings, as one comparison.
func PairsOf(r *query.Rankings) *query.Comparisons {
	pairs := &query.Comparisons{Context: r.Context, Inference: r.Inference, Kind: query.Pairwise, Across: r.Of}
	for _, ranking := range r.Rankings {
		pairs.Rows = append(pairs.Rows, ranking.Pairs...)
	}
	return pairs
}

// Pairs presents the pairwise comparisons behind rankings.
func Pairs(r *query.Rankings, style Style) *render.Document {
	pairs := PairsOf(r)
	d := fragment(r.Context, aboutRankings(r), estimateRecords(pairs), func() (blocks []render.Block) {
		for _, v := range viewsOf(pairs, style) {
			blocks = append(blocks, v.tables()...)
		}
		return blocks
	})
	d.Remarks = append(d.Remarks, comparisonRemarks(pairs)...)
	return d
}

func rankingGroup(k *query.Ranking) query.Group { return k.Group }

func aboutRankings(r *query.Rankings) render.Object {
	return slices.Concat(
		aboutContext(r.Context, pointers(r.Rankings), rankingGroup),
		render.Object{member("of", string(r.Of))},
		aboutInference(r.Context, r.Inference))
}

// standing is one entry of a ranking.
type standing struct {
	*query.Ranking
	index int
}

func (s standing) entry() query.Ranked { return s.Entries[s.index] }
func (s standing) model() record.Model { return s.entry().Model }

// longestPeers is where a list of rows becomes too long for a cell.
const longestPeers = 6

// peers lists the rows that were tested against this one and not shown to differ, itself among them.
func (s standing) peers() string {
	if len(s.entry().Peers) == 0 {
		return ""
	}
	rows := append(slices.Clone(s.entry().Peers), s.index)
	slices.Sort(rows)
	var stretches []string
	for first := 0; first < len(rows); {
		last := first
		for last+1 < len(rows) && rows[last+1] == rows[last]+1 {
			last++
		}
		stretches = append(stretches, whole(rows[first]+1)+either(last > first, "–"+whole(rows[last]+1), ""))
		first = last + 1
	}
	return "rows " + record.List(stretches, longestPeers)
}

// mayBeBest is blank where there was nothing to judge by.
func (s standing) mayBeBest() render.Cell {
	switch {
	case s.Replicates < 2:
		return render.Cell{}
	case s.entry().Withheld:
		return verdictCell(query.NotTested)
	case s.entry().MayBeBest:
		return render.Cell{Text: "yes", Tone: render.Good}
	}
	return render.Cell{Text: "no", Tone: render.Quiet}
}

func standingsOf(rankings ...*query.Ranking) []standing {
	var all []standing
	for _, k := range rankings {
		for i := range k.Entries {
			all = append(all, standing{k, i})
		}
	}
	return all
}

// rankedRoles is the roles that tell a ranking's entries apart.
func rankedRoles(of query.Axis, rows []standing) []role[standing] {
	roles := modelRoles(rows, standing.model)
	if of == query.AllCells {
		return roles
	}
	return only(roles, string(of))
}

// scope is what a ranking holds fixed: its condition, if wanted, and its family or strategy.
func scope(k *query.Ranking, withCondition bool) string {
	roles := modelRoles([]*query.Ranking{k}, func(k *query.Ranking) record.Model { return k.Within })
	parts := mapped(roles, func(r role[*query.Ranking]) string { return r.head + " " + r.of(k) })
	return joined(", ", append(when(withCondition, k.Condition.String()), parts...)...)
}

func friedman(k *query.Ranking) string {
	if math.IsNaN(k.PValue) {
		return "Friedman not tested"
	}
	return fmt.Sprintf("Friedman χ²(%s) = %s, %s", given(k.DF), digits(-2).plain(k.Statistic), pClause(k.PValue))
}

// rankingTable sets out rankings that share a metric.
func rankingTable(r *query.Rankings, rankings []*query.Ranking, withCondition bool, style Style) render.Table {
	rows := standingsOf(rankings...)
	means := mapped(rows, func(s standing) float64 { return s.entry().Mean })
	d := style.format(digitsFor(nil, means) - 1)
	l := layout[standing]{
		columns: slices.Concat(
			[]column[standing]{
				number("row", func(s standing) string { return either(s.Replicates > 0, whole(s.index+1), "") }),
			},
			roleColumns(rankedRoles(r.Of, rows)),
			varying(rows, number("data sets", func(s standing) string { return whole(s.Replicates) })),
			varying(rows, label("cases", func(s standing) string { return string(s.Cases) })),
			[]column[standing]{
				number("mean", func(s standing) string { return d.plain(s.entry().Mean) }),
				number("mean rank", func(s standing) string { return digits(-2).plain(s.entry().MeanRank) }),
				{render.Column{Head: "may be best"}, standing.mayBeBest},
				label("not shown to differ from", standing.peers),
			}),
		group: func(s standing) string { return joined(": ", scope(s.Ranking, withCondition), friedman(s.Ranking)) },
		notes: func(s standing) []string { return footnotes(s.Caveats) },
	}
	var test string
	// A heading over the only group would be in the way.
	if len(rankings) == 1 && scope(rankings[0], withCondition) == "" {
		test, l.group = " "+l.group(rows[0])+".", nil
	}
	t := l.table(
		fmt.Sprintf("%s: %s by mean rank, where 1 is best", metricPhrase(rankings, rankingGroup), plural(r.Of)),
		independence(mapped(rankings, func(k *query.Ranking) int { return k.Replicates }))+"; "+
			caseEvidence(rankings, func(k *query.Ranking) audit.Cases { return k.Cases })+"."+test, rows)
	t.Remarks = slices.Concat(
		when(slices.ContainsFunc(rankings, func(k *query.Ranking) bool { return k.Replicates > 1 }),
			"May be best: no other is shown to have a better mean, "+
				"by a one-sided paired t test that allows for their number."),
		pairRemarks(r, rankings),
		when(slices.ContainsFunc(rankings, func(k *query.Ranking) bool { return k.Replicates == 0 }),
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
			if untestable == "" && hasCaveat(&k.Pairs[i], infer.CannotReject) {
				untestable = footnotes(filtered(k.Pairs[i].Caveats, func(c query.Caveat) bool {
					return c.Code == infer.CannotReject
				}))[0]
			}
		}
	}
	adjusted := either(r.Adjust == query.NoAdjustment, ", unadjusted", " after "+adjustmentName(r.Adjust))
	return slices.Concat(
		when(tested, fmt.Sprintf("Pairs of rows are compared by %s, at %s%s.", testName(r.Method),
			given(1-r.Confidence), adjusted)),
		when(untestable != "", either(tested, "Some pairs", "The pairs")+" are not tested. "+untestable))
}

func testName(method query.Method) string {
	switch method {
	case query.Wilcoxon:
		return "Wilcoxon signed-rank tests"
	case query.Bootstrap:
		return "studentized bootstrap tests"
	case query.CorrectedT:
		return "corrected t tests"
	}
	return "paired t tests"
}
