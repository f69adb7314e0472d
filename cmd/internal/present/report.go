package present

import (
	"fmt"
	"slices"

	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/store/record"
)

// Report presents every part of a report as one document. Only its provenance depends on runs,
// times and paths.
func Report(r *query.Report, version string) *render.Document {
	if r.Cells == nil {
		copied := *r
		copied.Cells, r = &query.Cells{}, &copied
	}
	title := "Benchmark report"
	if r.Benchmark != record.DefaultLabel && r.Benchmark != "" {
		title += ": " + r.Benchmark
	}
	d := &render.Document{
		Title: title, About: aboutReport(r, version), Rows: reportRecords(r), Remarks: remarks(r.Context),
		Body: func() []render.Block {
			sections := sectionsOf(r)
			blocks := summary(r, sections)
			for _, s := range sections {
				blocks = append(blocks, s.blocks(r)...)
			}
			return slices.Concat(blocks, design(r), methods(r, version), limits(r), provenance(r, version))
		},
	}
	for _, part := range comparisonsOf(r) {
		d.Remarks = append(d.Remarks, overallRemarks(part)...)
	}
	return d
}

// comparisonsOf lists the comparisons that a report has.
func comparisonsOf(r *query.Report) []*query.Comparisons {
	return filtered([]*query.Comparisons{r.Contrasts, r.Interactions, r.Penalties, r.PenaltyInteractions},
		func(c *query.Comparisons) bool { return c != nil })
}

func reportRecords(r *query.Report) render.Records {
	type row struct {
		kind query.Kind
		*estimate
	}
	var rows []row
	for _, part := range comparisonsOf(r) {
		for i := range part.Rows {
			rows = append(rows, row{part.Kind, &part.Rows[i]})
		}
	}
	return records(r.Factors, rows,
		[]field[row]{{"comparison", func(r *row) any { return string(r.kind) }}},
		inside(func(r *row) *estimate { return r.estimate }, estimateFields(query.Contrast, r.Inference, r.Drop)))
}

func aboutReport(r *query.Report, version string) render.Object {
	part := func(c *query.Comparisons) any {
		if c == nil {
			return nil
		}
		return slices.Concat(
			render.Object{member("across", unlessZero(string(c.Across))), member("rows", estimateRecords(c))},
			when(isInteraction(c.Kind), member("overall", overallRecords(c))))
	}
	var rankings, planStored any
	if k := r.Rankings; k != nil {
		rankings = render.Object{member("of", string(k.Of)), member("rows", rankRecords(k)), member("pairs", pairRecords(k))}
	}
	if r.Plan != nil {
		planStored = r.Plan.At
	}
	return slices.Concat(aboutContext(r.Context, pointers(r.Cells.Rows), cellGroup), aboutInference(r.Context, r.Inference), render.Object{
		member("coverage", aboutCoverage(r.Coverage)),
		member("cells", render.Object{member("rows", cellRecords(r.Cells))}),
		member("contrasts", part(r.Contrasts)),
		member("interactions", part(r.Interactions)),
		member("penalties", part(r.Penalties)),
		member("penalty_interactions", part(r.PenaltyInteractions)),
		member("rankings", rankings),
		member("provenance", render.Object{
			member("version", version), member("seed", r.Seed), member("plan_stored_at", planStored),
			member("runs", runRecords(r.Runs)), member("files", fileRecords(r.Runs)),
		}),
	})
}

// section is all that a report has on one condition.
type section struct {
	id        string
	condition record.Condition
	cells     []*cell
	views     []view // by kind of comparison, then by metric
	rankings  []*query.Ranking
}

func sectionsOf(r *query.Report) []*section {
	var sections []*section
	byLabel := map[string]*section{}
	at := func(c record.Condition) *section {
		label := c.String()
		if byLabel[label] == nil {
			byLabel[label] = &section{condition: c}
			sections = append(sections, byLabel[label])
		}
		return byLabel[label]
	}
	for _, c := range pointers(r.Cells.Rows) {
		s := at(c.Condition)
		s.cells = append(s.cells, c)
	}
	for _, part := range comparisonsOf(r) {
		for _, ofMetric := range viewsOf(part, Style{}) {
			for _, v := range ofMetric.conditions() {
				s := at(v.rows[0].Condition)
				s.views = append(s.views, v)
			}
		}
	}
	if r.Rankings != nil {
		for _, k := range pointers(r.Rankings.Rankings) {
			s := at(k.Condition)
			s.rankings = append(s.rankings, k)
		}
	}
	slices.SortFunc(sections, func(a, b *section) int { return a.condition.Compare(b.condition) })
	for i, s := range sections {
		s.id = fmt.Sprintf("condition-%d", i+1)
	}
	return sections
}

func (s *section) blocks(r *query.Report) []render.Block {
	heading := render.Heading{Text: either(len(r.Factors) == 0, "Results", conditionName(s.condition)), ID: s.id}
	if len(s.condition) > 1 {
		heading.Group = s.condition[:1].String()
	}
	blocks := []render.Block{heading}
	for i, cells := range groupBy(s.cells, cellMetric) {
		blocks = append(blocks, when[render.Block](i == 0, render.Heading{Text: "How well does each model do?"})...)
		blocks = append(append(blocks, cellTable(cells, nil, Style{})), meansFigures(cells)...)
	}
	for i, v := range s.views {
		if i == 0 || v.of != s.views[i-1].of {
			blocks = append(blocks, render.Heading{Text: question(v.of, v.rows[0].Baseline)})
		}
		blocks = slices.Concat(blocks, overallTables(v.of, v.overall, nil), v.tables())
		if !isInteraction(v.of.Kind) {
			blocks = slices.Concat(blocks, v.forest(), v.spread(), v.noiseTrend())
		}
	}
	for i, rankings := range groupBy(s.rankings, func(k *query.Ranking) string { return k.Metric }) {
		blocks = append(blocks, when[render.Block](i == 0, render.Heading{Text: rankingQuestion})...)
		blocks = append(blocks, rankingTable(r.Rankings, rankings, false, Style{}))
		for _, k := range rankings {
			blocks = append(blocks, rankFigures(r.Rankings.Of, k)...)
		}
	}
	return blocks
}

const rankingQuestion = "Which model comes out ahead?"

// question is what a comparison answers.
func question(c *query.Comparisons, baseline string) string {
	switch c.Kind {
	case query.Interaction:
		return fmt.Sprintf("Does the change from %s depend on the %s?", baseline, c.Across)
	case query.Penalty:
		return "What does a block of pure noise cost?"
	case query.PenaltyInteraction:
		return fmt.Sprintf("Does the cost of noise depend on the %s?", c.Across)
	}
	return fmt.Sprintf("With the %s held fixed, does another %s beat %s?", other(c.Across), c.Across, baseline)
}
