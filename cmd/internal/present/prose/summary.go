package prose

import (
	"cmp"
	"math"
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/store/record"
)

// study is what the summary reads of a report.
type study struct {
	*query.Report
	metrics [][]*cell
	topics  []view.Topic
}

// Evidence is where a reader can check an answer.
type Evidence struct {
	Section  string // the ID of the section with its tables; "" if there is none
	Pictures []render.Block
}

// Summary answers each of a report's questions, and then says what stands in their way. evidence goes by a topic's
// ID, or RankingID.
func Summary(q *query.Report, topics []view.Topic, evidence map[string]Evidence) []render.Block {
	r := study{q, list.GroupBy(list.Pointers(q.Cells.Rows), view.CellMetric), topics}
	blocks := []render.Block{render.Heading{Text: "Summary", ID: render.SummaryID}, render.Paragraph(r.extent())}
	ask := func(question string, e Evidence, answer ...render.Block) {
		if len(answer) > 0 {
			blocks = append(append(append(blocks, render.Heading{Text: question, Link: e.Section}), answer...),
				e.Pictures...)
		}
	}
	// A study of many combinations of blocks is run to learn what each adds, so that answer comes first.
	isBlocks := func(t view.Topic) bool { return t.Kind == query.Blocks }
	for _, t := range append(list.Filter(topics, isBlocks), slices.DeleteFunc(slices.Clone(topics), isBlocks)...) {
		ask(t.Question(), evidence[t.ID], r.answers(t)...)
	}
	if r.Rankings != nil {
		var sentences render.List
		for _, rankings := range view.RankingsByMetric(r.Rankings) {
			for _, sentence := range contenders(r.Rankings.Of, r.Rankings.Factors, rankings) {
				sentences = append(sentences, list.Join(" ", r.subject(rankings[0].Metric), sentence))
			}
		}
		ask(RankingQuestion(r.Report), evidence[RankingID], sentences)
	}
	if sentences := append(r.reservations(), Sentences(r.Context)...); len(sentences) > 0 {
		ask("What was withheld, dropped, accepted or assumed?", Evidence{}, render.List(sentences))
	}
	// A study of noise with a single strategy is complete without contrasts.
	_, oneStrategy := list.Shared(r.Cells.Rows, func(c cell) string { return c.Strategy })
	if r.Contrasts == nil && (r.Penalties == nil || !oneStrategy) {
		blocks = append(blocks, render.Paragraph("There are no contrasts. To get them, add --baseline with the "+
			"strategy to compare the others with, or --across family --baseline with a family."))
	}
	return append(blocks, SelectionBlocks(r.Context)...)
}

// RankingID stands for the ranking among the topics.
const RankingID = "ranking"

// RankingScope says so if the ranking leaves noise out, since what noise harms most can be best without it.
func RankingScope(r *query.Report) string {
	rankings := r.Rankings.Rankings
	return list.Either(r.Penalties != nil && len(rankings) > 0 && !slices.ContainsFunc(rankings[0].Entries,
		func(e query.Ranked) bool { return e.NoiseBlock != record.NoNoise }), "without noise", "")
}

// RankingQuestion is what the ranking answers.
func RankingQuestion(r *query.Report) string {
	return phrase.Capitalised(list.Join(", ", RankingScope(r), "which model may be best?"))
}

// subject says what an answer is about, such as "cindex, averaged over n:". It leaves out the report's only metric.
func (r study) subject(metric string, more ...string) string {
	rest := list.Join(", ", more...)
	switch {
	case len(r.metrics) > 1:
		return list.Join(", ", metric, rest) + ":"
	case rest == "":
		return ""
	}
	return phrase.Capitalised(rest) + ":"
}

// The lines of findings that one question may take, shared among its metrics, and the fewest that a metric gets.
// With these, the first answer fits on a screen. Pairs grow with the square of the families, and get the fewest.
const (
	mostLines   = 12
	fewestLines = 6
)

// answers is all that the summary says of a topic. Rows in different units are answered apart, as their sizes cannot
// be compared.
func (r study) answers(t view.Topic) (blocks []render.Block) {
	room := max(fewestLines, mostLines/max(1, len(t.Views)))
	if t.Kind.Between() {
		room = fewestLines
	}
	if t.Kind == query.Blocks {
		blocks = append(blocks, render.Paragraph("Each line compares strategies with a block and without it, "+
			"on average over the combinations of the other blocks."))
	}
	for _, whole := range t.Views {
		for i, v := range append([]view.Comparison{whole}, whole.SummaryViews()...) {
			parts := v.Values("").ByUnits()
			for _, p := range parts {
				rows := reading{p, t.Comparisons, room}
				metric, which := p.Group().Metric, list.Join(", ", list.Either(i > 0, whole.Joining(v.Rows[0]), ""),
					list.Either(len(parts) > 1, "in "+cmp.Or(p.Group().Units, "no stated units"), ""))
				blocks = append(blocks, rows.answer().blocks(r.subject(metric, which))...)
				if v.HasMargin() {
					subject := r.subject(metric, which, "against "+v.MarginPhrase())
					blocks = append(blocks, rows.margins().blocks(subject)...)
				}
			}
		}
	}
	for _, tests := range t.OverallAlone() {
		blocks = append(blocks, answer{lead: overallAnswer(t.Comparisons, tests)}.blocks(r.subject(tests[0].Metric))...)
	}
	return blocks
}

// estimates is the rows of every comparison.
func (r study) estimates() (rows []*estimate) {
	for _, t := range r.topics {
		rows = append(rows, list.Pointers(t.Rows)...)
	}
	return rows
}

// extent says what the report covers, and how to read its verdicts.
func (r study) extent() string {
	cells := list.Pointers(r.Cells.Rows)
	var counts []string
	for _, role := range phrase.ModelRoles(cells, view.CellModel) {
		labels := list.Filter(list.Distinct(cells, role.Of), func(label string) bool {
			return role.Head != phrase.NoiseBlock || label != record.NoNoise
		})
		noun := list.Either(role.Head == string(query.Families), "model family", role.Head)
		counts = append(counts, record.Count(len(labels), noun))
	}
	text := "This report covers " + cmp.Or(phrase.InWords(counts), "1 model")
	conditions := len(list.Distinct(cells, view.CellCondition))
	text += list.Either(conditions > 1, " in "+record.Count(conditions, "condition"), "") + ", scored by " +
		phrase.InWords(list.Map(r.metrics, func(cells []*cell) string {
			return phrase.Metric(cells, view.CellGroup)
		})) + "."
	if len(r.topics) == 0 || len(r.topics[0].Views) == 0 {
		return text
	}
	v := r.topics[0].Views[0]
	v.Rows = r.estimates()
	text += " " + v.Assumption() + "; " +
		phrase.CaseEvidence(v.Rows, func(e *estimate) audit.Cases { return e.Cases }) + "."
	if slices.ContainsFunc(v.Rows, func(e *estimate) bool { return e.Verdict != query.NotTested }) {
		text += " Verdicts are " + list.Either(r.Adjust == query.NoAdjustment, "not ", "") +
			"adjusted for the number of tests."
	}
	hasInterval := slices.ContainsFunc(v.Rows, func(e *estimate) bool { return !math.IsNaN(e.ConfLow) })
	text += " A range runs from the smallest to the largest estimate in its line" +
		list.Either(hasInterval, ", and brackets hold a "+phrase.Percent(r.Confidence)+" interval.", ".")
	if slices.ContainsFunc(v.Rows, view.WasDropped) {
		text += " Incomplete " + string(r.Drop) + " were left out, as listed below."
	}
	return text
}
