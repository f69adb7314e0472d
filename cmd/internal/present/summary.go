package present

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/store/record"
)

var (
	verdicts       = []query.Verdict{query.Better, query.Worse, query.Differs, query.Inconclusive, query.Identical, query.NotTested}
	marginVerdicts = []query.Verdict{query.Equivalent, query.NonInferior, query.ExceedsMargin, query.Inconclusive, query.NotTested}
)

// summary opens a report. It counts verdicts and never averages over conditions.
func summary(r *query.Report, sections []*section) []render.Block {
	blocks := append([]render.Block{render.Heading{Text: "Summary", ID: "summary"}, render.Paragraph(extent(r, len(sections)))}, remarkBlocks(r.Context)...)
	if r.Contrasts == nil {
		blocks = append(blocks, render.Paragraph(
			"There are no contrasts against a baseline. To get them, add --baseline with the strategy that the others should beat, "+
				"or --across family --baseline with a family."))
	}
	for _, part := range comparisonsOf(r) {
		for i, v := range viewsOf(part, Style{}) {
			blocks = append(blocks, when[render.Block](i == 0, render.Heading{Text: question(part, v.rows[0].Baseline)})...)
			if len(distinct(v.rows, estimateCondition)) == 1 || isInteraction(part.Kind) {
				blocks = append(blocks, render.Paragraph(v.sentence()))
			} else {
				blocks = append(append(blocks, v.tally()), v.acrossConditions()...)
			}
		}
	}
	if len(sections) > 1 && (r.Rankings != nil || len(comparisonsOf(r)) > 0) {
		blocks = append(blocks, render.Heading{Text: "What happens in each condition?"})
		for _, cells := range groupBy(pointers(r.Cells.Rows), cellMetric) {
			blocks = append(blocks, overview(r, cells[0].Metric, sections))
		}
	}
	if len(sections) == 1 && r.Rankings != nil {
		var leaders []string
		for _, metric := range distinct(sections[0].cells, cellMetric) {
			leader := sections[0].leader(r, metric)
			leaders = append(leaders, when(leader != "", "Best mean rank on "+metric+": "+leader+".")...)
		}
		blocks = append(blocks, when[render.Block](len(leaders) > 0, render.Heading{Text: rankingQuestion},
			render.Paragraph(strings.Join(leaders, " ")+" "+leadCaution))...)
	}
	return blocks
}

const leadCaution = "The best mean rank may not be shown to differ from the next."

// leader names the cell with the best mean rank, if the section has one ranking by the metric.
func (s *section) leader(r *query.Report, metric string) string {
	rankings := filtered(s.rankings, func(k *query.Ranking) bool { return k.Metric == metric })
	if len(rankings) != 1 || rankings[0].Replicates == 0 {
		return ""
	}
	rows := standingsOf(rankings[0])
	if tied := len(filtered(rows, func(s standing) bool { return s.entry().MeanRank == rows[0].entry().MeanRank })); tied != 1 {
		return whole(tied) + " tied"
	}
	return name(rankedRoles(r.Rankings.Of, rows), rows[0])
}

// extent says what the report covers.
func extent(r *query.Report, conditions int) string {
	cells := pointers(r.Cells.Rows)
	levels := distinct(filtered(cells, func(c *cell) bool { return c.NoiseBlock != record.NoNoise }), func(c *cell) string { return c.NoiseBlock })
	text := "This report covers " + inWords(slices.Concat(
		[]string{
			record.Count(len(distinct(cells, func(c *cell) string { return c.Family })), "model family"),
			record.Count(len(distinct(cells, func(c *cell) string { return c.Strategy })), "strategy"),
		},
		when(len(levels) > 0, record.Count(len(levels), noiseBlock)),
	))
	if conditions > 1 {
		text += " in " + record.Count(conditions, "condition")
	}
	text += ", scored by " + inWords(mapped(groupBy(cells, cellMetric), func(cells []*cell) string { return metricPhrase(cells, cellGroup) })) + "."
	if conditions > 1 {
		text += " Conditions are never pooled: this summary only counts their verdicts."
	}
	return text
}

// inWords joins items as "a, b and c".
func inWords(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

func ownVerdict(e *estimate) query.Verdict    { return e.Verdict }
func marginVerdict(e *estimate) query.Verdict { return e.Margin.Verdict }

func countOf(rows []*estimate, verdict func(*estimate) query.Verdict, wanted query.Verdict) int {
	return len(filtered(rows, func(e *estimate) bool { return verdict(e) == wanted }))
}

// counted is "3 better", "1 worse" and so on, for the verdicts that occur.
func counted(rows []*estimate, verdict func(*estimate) query.Verdict, among []query.Verdict) []string {
	var counts []string
	for _, v := range among {
		n := countOf(rows, verdict, v)
		word := verdictCell(v).Text
		if n != 1 {
			word = strings.NewReplacer("differs", "differ", "exceeds", "exceed").Replace(word)
		}
		counts = append(counts, when(n > 0, whole(n)+" "+word)...)
	}
	return counts
}

// sentence counts a view's verdicts.
func (v view) sentence() string {
	text := fmt.Sprintf("Of %s on %s: %s.", record.Count(len(v.rows), "comparison"), v.rows[0].Metric, inWords(counted(v.rows, ownVerdict, verdicts)))
	if v.of.Margin > 0 {
		text += fmt.Sprintf(" Against %s: %s.", marginPhrase(v.of.Context, v.of.Inference),
			inWords(counted(v.rows, marginVerdict, marginVerdicts)))
	}
	return text
}

// tally counts, for each comparison, the conditions with each verdict.
func (v view) tally() render.Table {
	type row = []*estimate
	d := v.digits()
	columns := mapped(v.roles, func(r role[*estimate]) column[row] {
		return label(r.head, func(rows row) string { return r.of(rows[0]) })
	})
	for _, wanted := range verdicts {
		head := verdictCell(wanted)
		columns = append(columns, column[row]{render.Column{Head: head.Text, Numeric: true}, func(rows row) render.Cell {
			return render.Cell{Text: unlessNone(countOf(rows, ownVerdict, wanted)), Tone: head.Tone}
		}})
	}
	if _, sameUnits := shared(v.rows, func(e *estimate) string { return e.Units }); sameUnits {
		extreme := func(pick func([]float64) float64) func(row) string {
			return func(rows row) string {
				estimates := filtered(mapped(rows, func(e *estimate) float64 { return e.Estimate }), func(x float64) bool { return !math.IsNaN(x) })
				if len(estimates) == 0 {
					return ""
				}
				return d.signed(pick(estimates))
			}
		}
		columns = append(columns, number("lowest", extreme(slices.Min[[]float64])), number("highest", extreme(slices.Max[[]float64])))
	}
	columns = append(columns, when(v.of.Margin > 0, label("against the margin", func(rows row) string {
		return strings.Join(counted(rows, marginVerdict, marginVerdicts), ", ")
	}))...)
	t := layout[row]{columns: columns}.table(v.quantity(), "How many conditions give each verdict, and the range of the differences.", groupBy(v.rows, estimateModel))
	t.Remarks = nonEmpty(either(v.of.Margin > 0, "The last column is against "+marginPhrase(v.of.Context, v.of.Inference)+".", ""))
	return t
}

// overview has a row for each condition, which links to its section.
func overview(r *query.Report, metric string, sections []*section) render.Table {
	decided := func(part *query.Comparisons) func(*section) string {
		return func(s *section) string {
			i := slices.IndexFunc(s.views, func(v view) bool { return v.of == part && v.rows[0].Metric == metric })
			if i < 0 {
				return ""
			}
			rows := s.views[i].rows
			if counts := counted(rows, ownVerdict, verdicts[:3]); len(counts) > 0 {
				return strings.Join(counts, ", ") + " (of " + whole(len(rows)) + ")"
			}
			return "none (of " + whole(len(rows)) + ")"
		}
	}
	return layout[*section]{columns: []column[*section]{
		{render.Column{Head: "condition"}, func(s *section) render.Cell { return render.Cell{Text: conditionName(s.condition), Link: s.id} }},
		label("contrasts", decided(r.Contrasts)),
		label("interactions", decided(r.Interactions)),
		label("noise penalties", decided(r.Penalties)),
		label("best mean rank", func(s *section) string { return s.leader(r, metric) }),
	}}.table(metric+": the comparisons that show a difference", leadCaution,
		filtered(sections, func(s *section) bool {
			return slices.ContainsFunc(s.cells, func(c *cell) bool { return c.Metric == metric })
		}))
}
