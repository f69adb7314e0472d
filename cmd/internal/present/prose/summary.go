package prose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/query/infer"
	"ceteris/store/record"
)

// study is what the summary reads of a report.
type study struct {
	*query.Report
	metrics [][]*cell
	topics  []view.Topic
}

// Summary answers each of a report's questions in a few sentences, and then says what stands in their way.
func Summary(q *query.Report, topics []view.Topic) []render.Block {
	r := study{q, list.GroupBy(list.Pointers(q.Cells.Rows), view.CellMetric), topics}
	blocks := []render.Block{render.Heading{Text: "Summary", ID: "summary"}, render.Paragraph(r.extent())}
	answer := func(question string, sentences []string) {
		if len(sentences) > 0 {
			blocks = append(blocks, render.Heading{Text: question}, render.List(sentences))
		}
	}
	for _, t := range r.topics {
		answer(t.Question(), r.answers(t))
	}
	if r.Rankings != nil {
		var sentences []string
		for _, rankings := range view.RankingsByMetric(r.Rankings) {
			sentences = append(sentences, r.onMetric(rankings[0].Metric, contenders(r.Rankings.Of, rankings))...)
		}
		answer(RankingQuestion(r.Report), sentences)
	}
	answer("What was withheld, dropped, accepted or assumed?", append(r.reservations(), Sentences(r.Context)...))
	// A study of noise with a single strategy is complete without contrasts.
	_, oneStrategy := list.Shared(r.Cells.Rows, func(c cell) string { return c.Strategy })
	if r.Contrasts == nil && (r.Penalties == nil || !oneStrategy) {
		blocks = append(blocks, render.Paragraph("There are no contrasts. To get them, add --baseline with the "+
			"strategy that the others should beat, or --across family --baseline with a family."))
	}
	return append(blocks, SelectionBlocks(r.Context)...)
}

// RankingQuestion says so if the ranking leaves noise out, since what noise harms most can be best without it.
func RankingQuestion(r *query.Report) string {
	if rankings := r.Rankings.Rankings; r.Penalties != nil && len(rankings) > 0 &&
		!slices.ContainsFunc(rankings[0].Entries, func(e query.Ranked) bool { return e.NoiseBlock != record.NoNoise }) {
		return "Without noise, which model may be best?"
	}
	return "Which model may be best?"
}

// onMetric heads each item with its metric, if the report has several.
func (r study) onMetric(metric string, items []string) []string {
	return list.Map(items, func(item string) string { return list.Either(len(r.metrics) > 1, metric+": ", "") + item })
}

// answers are a topic's sentences. Rows in different units get their own, as their sizes cannot be compared.
func (r study) answers(t view.Topic) (items []string) {
	c, than := t.Comparisons, "with noise"
	if c.Kind == query.Contrast {
		than = "than " + list.Either(len(c.BestOf) > 0, "the best candidate", t.Baseline())
	}
	for _, v := range t.Views {
		var sentences []string
		parts := v.Values("").ByUnits()
		inUnits := func(p view.Values) string {
			return list.Either(len(parts) > 1, "In "+cmp.Or(p.Group().Units, "no stated units")+".", "")
		}
		for _, p := range parts {
			own := changes(p, than, "comparison")
			if c.Kind.Between() {
				own = gaps(p, c, "pair")
			} else if v.HasMargin() {
				own = append(own, margins(p, v.MarginPhrase()))
			}
			if len(parts) > 1 {
				own = []string{inUnits(p) + " " + strings.Join(own, " ")}
			}
			sentences = append(sentences, own...)
		}
		for _, part := range v.SummaryViews() {
			for _, p := range part.Values("").ByUnits() {
				lead := phrase.Capitalised(v.Joining(part.Rows[0])) + "."
				sentences = append(sentences,
					list.Join(" ", lead, inUnits(p), strings.Join(joinedAnswer(p, c, than), " ")))
			}
		}
		items = append(items, r.onMetric(v.Rows[0].Metric, sentences)...)
	}
	for _, tests := range t.OverallAlone() {
		items = append(items, r.onMetric(tests[0].Metric, []string{overallAnswer(c, tests)})...)
	}
	return items
}

// extent says what the report covers, and how to read its verdicts.
func (r study) extent() string {
	cells := list.Pointers(r.Cells.Rows)
	count := func(noun string, of func(*cell) string) string {
		return record.Count(len(list.Filter(list.Distinct(cells, of), func(label string) bool {
			return noun != phrase.NoiseBlock || label != record.NoNoise
		})), noun)
	}
	text := phrase.InWords(slices.Concat(
		[]string{
			count("model family", func(c *cell) string { return c.Family }),
			count("strategy", func(c *cell) string { return c.Strategy }),
		},
		list.When(r.Penalties != nil, count(phrase.NoiseBlock, func(c *cell) string { return c.NoiseBlock }))))
	conditions := len(list.Distinct(cells, view.CellCondition))
	text += list.Either(conditions > 1, " in "+record.Count(conditions, "condition"), "") + ", scored by " +
		phrase.InWords(list.Map(r.metrics, func(cells []*cell) string {
			return phrase.Metric(cells,
				view.CellGroup)
		})) + "."
	if len(r.topics) == 0 || len(r.topics[0].Views) == 0 {
		return text
	}
	v := r.topics[0].Views[0]
	v.Rows = list.Pointers(v.Of.Rows)
	text += " " + v.Assumption() + "; " + phrase.CaseEvidence(v.Rows,
		func(e *estimate) audit.Cases { return e.Cases }) + "."
	if slices.ContainsFunc(v.Rows, func(e *estimate) bool { return e.Verdict != query.NotTested }) {
		text += list.Either(r.Method == query.Wilcoxon, "", " Brackets hold a "+phrase.Percent(r.Confidence)+
			" interval.") +
			" Verdicts are " + list.Either(r.Adjust == query.NoAdjustment, "not ", "") +
			"adjusted for their number; inconclusive does not mean alike."
	}
	return text
}

// tooLittleToTest is the caveats that leave a row without a verdict, and whose notes say what would give one.
var tooLittleToTest = []infer.Code{
	infer.SingleReplicate, infer.FewCases, infer.FewClusters, infer.FewSeeds, infer.ClustersDiffer, infer.CannotReject,
}

// reservations counts, over all the estimates, each thing that a reader of the answers alone would miss.
func (r study) reservations() []string {
	var rows []*estimate
	for _, t := range r.topics {
		rows = append(rows, list.Pointers(t.Rows)...)
	}
	count := func(has func(*estimate) bool) string {
		return phrase.Share(len(list.Filter(rows, has)), len(rows), "estimate")
	}
	var caveats []query.Caveat
	for _, e := range rows {
		caveats = append(caveats, e.Caveats...)
	}
	for i := 0; r.Rankings != nil && i < len(r.Rankings.Rankings); i++ {
		caveats = append(caveats,
			list.Filter(r.Rankings.Rankings[i].Caveats, func(c query.Caveat) bool { return c.Doubt })...)
	}
	var items, lesser []string
	for _, same := range list.GroupBy(caveats, func(c query.Caveat) string { return fmt.Sprint(c.Code, c.Doubt) }) {
		first := same[0]
		carries := func(e *estimate) bool {
			return slices.ContainsFunc(e.Caveats, func(c query.Caveat) bool {
				return c.Code == first.Code && c.Doubt == first.Doubt
			})
		}
		untested := func(e *estimate) bool { return carries(e) && e.Verdict == query.NotTested }
		which := list.Either(slices.ContainsFunc(rows, carries), count(carries), "the ranking")
		switch {
		case first.Withholds():
			why := strings.TrimPrefix(strings.Join(phrase.Footnotes(same[:1]), " "), "Verdict withheld. ")
			items = append(items, fmt.Sprintf("Withheld for %s: %s. %s", first.Code, which, why))
		case first.Accepted:
			items = append(items, fmt.Sprintf("Tested only because the doubt %s was accepted: %s.", first.Code, which))
		case slices.Contains(tooLittleToTest, first.Code) && slices.ContainsFunc(rows, untested):
			items = append(items,
				fmt.Sprintf("Not tested for %s: %s. %s", first.Code, count(untested), phrase.Footnotes(same[:1])[0]))
		case first.Code != infer.DroppedFits && first.Code != infer.SubstitutedFits:
			lesser = append(lesser, fmt.Sprintf("%s (%s)", first.Code, phrase.Whole(len(list.Filter(rows, carries)))))
		}
	}
	return slices.Concat(items,
		list.When(slices.ContainsFunc(rows, view.WasDropped),
			fmt.Sprintf("Incomplete %s were dropped from %s.", r.Drop, count(view.WasDropped))),
		list.When(slices.ContainsFunc(rows, view.WasSubstituted),
			"Failed fits were given a fallback's score in "+count(view.WasSubstituted)+"."),
		list.When(len(lesser) > 0, "Caveats in the tables: "+phrase.InWords(lesser)+"."))
}
