package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/query/infer"
	"ceteris/store/record"
)

// summary answers each of a report's questions in a few sentences, and then says what stands in their way.
func (r report) summary() []render.Block {
	blocks := []render.Block{render.Heading{Text: "Summary", ID: "summary"}, render.Paragraph(r.extent())}
	answer := func(question string, sentences []string) {
		if len(sentences) > 0 {
			blocks = append(blocks, render.Heading{Text: question}, render.List(sentences))
		}
	}
	for _, t := range r.topics {
		answer(t.question(), r.answers(t))
	}
	if r.Rankings != nil {
		var sentences []string
		for _, rankings := range rankingsByMetric(r.Rankings) {
			sentences = append(sentences, r.onMetric(rankings[0].Metric, contenders(r.Rankings.Of, rankings))...)
		}
		answer(r.rankingQuestion(), sentences)
	}
	answer("What was withheld, dropped, accepted or assumed?", append(r.reservations(), sentences(r.Context)...))
	// A study of noise with a single strategy is complete without contrasts.
	_, oneStrategy := shared(r.Cells.Rows, func(c cell) string { return c.Strategy })
	if r.Contrasts == nil && (r.Penalties == nil || !oneStrategy) {
		blocks = append(blocks, render.Paragraph("There are no contrasts. To get them, add --baseline with the "+
			"strategy that the others should beat, or --across family --baseline with a family."))
	}
	return append(blocks, selectionBlocks(r.Context)...)
}

// rankingQuestion says so if the ranking leaves noise out, since what noise harms most can be best without it.
func (r report) rankingQuestion() string {
	if rankings := r.Rankings.Rankings; r.Penalties != nil && len(rankings) > 0 &&
		!slices.ContainsFunc(rankings[0].Entries, func(e query.Ranked) bool { return e.NoiseBlock != record.NoNoise }) {
		return "Without noise, which model may be best?"
	}
	return "Which model may be best?"
}

// onMetric heads each item with its metric, if the report has several.
func (r report) onMetric(metric string, items []string) []string {
	return mapped(items, func(item string) string { return either(len(r.metrics) > 1, metric+": ", "") + item })
}

// answers are a topic's sentences. Rows in different units get their own, as their sizes cannot be compared.
func (r report) answers(t topic) (items []string) {
	c, than := t.Comparisons, "with noise"
	if c.Kind == query.Contrast {
		than = "than " + either(len(c.BestOf) > 0, "the best candidate", t.baseline())
	}
	for _, v := range t.views {
		var sentences []string
		parts := v.plotted("").byUnits()
		inUnits := func(p plotted) string {
			return either(len(parts) > 1, "In "+cmp.Or(p.group().Units, "no stated units")+".", "")
		}
		for _, p := range parts {
			own := p.changes(than, "comparison")
			if c.Kind.Between() {
				own = p.gaps(c, "pair")
			} else if v.hasMargin() {
				own = append(own, p.margins(v.marginPhrase()))
			}
			if len(parts) > 1 {
				own = []string{inUnits(p) + " " + strings.Join(own, " ")}
			}
			sentences = append(sentences, own...)
		}
		for _, part := range v.summaryViews() {
			for _, p := range part.plotted("").byUnits() {
				lead := capitalised(v.joining(part.rows[0])) + "."
				sentences = append(sentences, joined(" ", lead, inUnits(p), strings.Join(p.joinedAnswer(c, than), " ")))
			}
		}
		items = append(items, r.onMetric(v.rows[0].Metric, sentences)...)
	}
	for _, tests := range t.overallAlone() {
		items = append(items, r.onMetric(tests[0].Metric, []string{overallAnswer(c, tests)})...)
	}
	return items
}

// extent says what the report covers, and how to read its verdicts.
func (r report) extent() string {
	cells := pointers(r.Cells.Rows)
	count := func(noun string, of func(*cell) string) string {
		return record.Count(len(filtered(distinct(cells, of), func(label string) bool {
			return noun != noiseBlock || label != record.NoNoise
		})), noun)
	}
	text := inWords(slices.Concat(
		[]string{
			count("model family", func(c *cell) string { return c.Family }),
			count("strategy", func(c *cell) string { return c.Strategy }),
		},
		when(r.Penalties != nil, count(noiseBlock, func(c *cell) string { return c.NoiseBlock }))))
	text += either(len(r.sections) > 1, " in "+record.Count(len(r.sections), "condition"), "") + ", scored by " +
		inWords(mapped(r.metrics, func(cells []*cell) string { return metricPhrase(cells, cellGroup) })) + "."
	if len(r.topics) == 0 || len(r.topics[0].views) == 0 {
		return text
	}
	v := r.topics[0].views[0]
	v.rows = pointers(v.of.Rows)
	text += " " + v.assumption() + "; " + caseEvidence(v.rows, func(e *estimate) audit.Cases { return e.Cases }) + "."
	if slices.ContainsFunc(v.rows, func(e *estimate) bool { return e.Verdict != query.NotTested }) {
		text += either(r.Method == query.Wilcoxon, "", " Brackets hold a "+percent(r.Confidence)+" interval.") +
			" Verdicts are " + either(r.Adjust == query.NoAdjustment, "not ", "") +
			"adjusted for their number; inconclusive does not mean alike."
	}
	return text
}

// tooLittleToTest is the caveats that leave a row without a verdict, and whose notes say what would give one.
var tooLittleToTest = []infer.Code{
	infer.SingleReplicate, infer.FewCases, infer.FewClusters, infer.FewSeeds, infer.ClustersDiffer, infer.CannotReject,
}

// reservations counts, over all the estimates, each thing that a reader of the answers alone would miss.
func (r report) reservations() []string {
	var rows []*estimate
	for _, t := range r.topics {
		rows = append(rows, pointers(t.Rows)...)
	}
	count := func(has func(*estimate) bool) string { return share(len(filtered(rows, has)), len(rows), "estimate") }
	var caveats []query.Caveat
	for _, e := range rows {
		caveats = append(caveats, e.Caveats...)
	}
	for i := 0; r.Rankings != nil && i < len(r.Rankings.Rankings); i++ {
		caveats = append(caveats,
			filtered(r.Rankings.Rankings[i].Caveats, func(c query.Caveat) bool { return c.Doubt })...)
	}
	var items, lesser []string
	for _, same := range groupBy(caveats, func(c query.Caveat) string { return fmt.Sprint(c.Code, c.Doubt) }) {
		first := same[0]
		carries := func(e *estimate) bool {
			return slices.ContainsFunc(e.Caveats, func(c query.Caveat) bool {
				return c.Code == first.Code && c.Doubt == first.Doubt
			})
		}
		untested := func(e *estimate) bool { return carries(e) && e.Verdict == query.NotTested }
		which := either(slices.ContainsFunc(rows, carries), count(carries), "the ranking")
		switch {
		case first.Withholds():
			why := strings.TrimPrefix(strings.Join(footnotes(same[:1]), " "), "Verdict withheld. ")
			items = append(items, fmt.Sprintf("Withheld for %s: %s. %s", first.Code, which, why))
		case first.Accepted:
			items = append(items, fmt.Sprintf("Tested only because the doubt %s was accepted: %s.", first.Code, which))
		case slices.Contains(tooLittleToTest, first.Code) && slices.ContainsFunc(rows, untested):
			items = append(items,
				fmt.Sprintf("Not tested for %s: %s. %s", first.Code, count(untested), footnotes(same[:1])[0]))
		case first.Code != infer.DroppedFits && first.Code != infer.SubstitutedFits:
			lesser = append(lesser, fmt.Sprintf("%s (%s)", first.Code, whole(len(filtered(rows, carries)))))
		}
	}
	return slices.Concat(items,
		when(slices.ContainsFunc(rows, wasDropped),
			fmt.Sprintf("Incomplete %s were dropped from %s.", r.Drop, count(wasDropped))),
		when(slices.ContainsFunc(rows, wasSubstituted),
			"Failed fits were given a fallback's score in "+count(wasSubstituted)+"."),
		when(len(lesser) > 0, "Caveats in the tables: "+inWords(lesser)+"."))
}
