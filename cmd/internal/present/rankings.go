package present

import (
	"fmt"
	"math"
	"slices"

	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/store/record"
)

// Rankings presents mean ranks.
func Rankings(r *query.Rankings, style Style) *render.Document {
	about := append(aboutRankings(r), member("pairs", pairRecords(r)))
	return fragment(r.Context, about, rankRecords(r), func() (blocks []render.Block) {
		for _, rankings := range groupBy(pointers(r.Rankings), func(k *query.Ranking) string { return k.Metric }) {
			blocks = append(blocks, rankingTable(r, rankings, true, style))
		}
		return blocks
	})
}

// Pairs presents the pairwise comparisons behind rankings.
func Pairs(r *query.Rankings, style Style) *render.Document {
	return fragment(r.Context, aboutRankings(r), pairRecords(r), func() (blocks []render.Block) {
		pairs := &query.Comparisons{Context: r.Context, Inference: r.Inference, Kind: query.Pairwise, Across: r.Of}
		for _, ranking := range r.Rankings {
			pairs.Rows = append(pairs.Rows, ranking.Pairs...)
		}
		for _, v := range viewsOf(pairs, style) {
			blocks = append(blocks, v.tables()...)
		}
		return blocks
	})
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
	index  int
	paired bool // some pair of the ranking was tested
}

func (s standing) entry() query.Ranked { return s.Entries[s.index] }
func (s standing) model() record.Model { return s.entry().Model }

// peers is the stretch of rows that the entry's cliques cover.
func (s standing) peers() string {
	first, last := s.index, s.index
	for _, clique := range s.Cliques {
		if clique[0] <= s.index && s.index <= clique[1] {
			first, last = min(first, clique[0]), max(last, clique[1])
		}
	}
	if first == last || !s.paired {
		return ""
	}
	return fmt.Sprintf("rows %d–%d", first+1, last+1)
}

func standingsOf(rankings ...*query.Ranking) []standing {
	var all []standing
	for _, k := range rankings {
		paired := slices.ContainsFunc(k.Pairs, func(pair query.Estimate) bool { return pair.Verdict != query.NotTested })
		for i := range k.Entries {
			all = append(all, standing{k, i, paired})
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
			[]column[standing]{number("row", func(s standing) string { return whole(s.index + 1) })},
			roleColumns(rankedRoles(r.Of, rows)),
			varying(rows, number("data sets", func(s standing) string { return whole(s.Replicates) })),
			varying(rows, label("cases", func(s standing) string { return string(s.Cases) })),
			[]column[standing]{
				number("mean", func(s standing) string { return d.plain(s.entry().Mean) }),
				number("mean rank", func(s standing) string { return digits(-2).plain(s.entry().MeanRank) }),
				label("not shown to differ from", standing.peers),
			}),
		group: func(s standing) string { return joined(": ", scope(s.Ranking, withCondition), friedman(s.Ranking)) },
		notes: func(s standing) []string { return footnotes(s.Caveats) },
	}
	var test string
	if len(rankings) == 1 && scope(rankings[0], withCondition) == "" { // a heading over the only group would be in the way
		test, l.group = " "+l.group(rows[0])+".", nil
	}
	t := l.table(
		fmt.Sprintf("%s: %s by mean rank, where 1 is best", metricPhrase(rankings, rankingGroup), plural(r.Of)),
		independence(mapped(rankings, func(k *query.Ranking) int { return k.Replicates }))+"; "+
			caseEvidence(rankings, func(k *query.Ranking) audit.Cases { return k.Cases })+"."+test, rows)
	if slices.ContainsFunc(rows, func(s standing) bool { return s.peers() != "" }) {
		t.Remarks = append(t.Remarks, fmt.Sprintf("Nearby rows are compared by %s, at %s after Holm's adjustment.",
			testName(r.Method), given(1-r.Confidence)))
	}
	t.Remarks = append(t.Remarks, "A ranking does not say why one is ahead, nor by how much.")
	return t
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
