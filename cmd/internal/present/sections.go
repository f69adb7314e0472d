package present

import (
	"fmt"
	"slices"

	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/store/record"
)

// Past these, a page for a browser leaves things out, which keeps it to a few megabytes.
const (
	mostConditions = 200 // with a section each
	mostCells      = 1500
	mostRows       = 2500    // in the tables of one question
	mostTrendRows  = 100_000 // times the number of factors
)

// report is a report's parts, arranged as people read them: by question, and then by condition.
type report struct {
	*query.Report
	style    Style
	metrics  [][]*cell
	topics   []topic
	sections []*section
	command  string // if it is abridged, the one that gave it
}

// topic is one of the comparisons.
type topic struct {
	*query.Comparisons
	id    string
	views []view
}

// section is what a report has on one condition, apart from the tables of its comparisons.
type section struct {
	condition record.Condition
	cells     []*cell
	plots     []plotted // by kind of comparison, then by metric
	rankings  []*query.Ranking
}

func newReport(q *query.Report, style Style) report {
	r := report{Report: q, style: style, metrics: groupBy(pointers(q.Cells.Rows), cellMetric)}
	byLabel := map[string]*section{}
	at := func(c record.Condition) *section {
		label := c.String()
		if byLabel[label] == nil {
			byLabel[label] = &section{condition: c}
			r.sections = append(r.sections, byLabel[label])
		}
		return byLabel[label]
	}
	for _, c := range pointers(q.Cells.Rows) {
		s := at(c.Condition)
		s.cells = append(s.cells, c)
	}
	for _, part := range comparisonsOf(q) {
		t := topic{part, fileName(string(part.Kind)), viewsOf(part, style)}
		r.topics = append(r.topics, t)
		for _, v := range when(!part.Kind.Between(), t.views...) {
			p := v.plotted("")
			for _, rows := range groupBy(p.rows, conditionRole.of) {
				s := at(rows[0].Condition)
				s.plots = append(s.plots, p.with(rows))
			}
		}
	}
	for i := 0; q.Rankings != nil && i < len(q.Rankings.Rankings); i++ {
		k := &q.Rankings.Rankings[i]
		s := at(k.Condition)
		s.rankings = append(s.rankings, k)
	}
	slices.SortFunc(r.sections, func(a, b *section) int { return a.condition.Compare(b.condition) })
	return r
}

func hasManyCells(r *query.Report) bool {
	return len(r.Cells.Rows) > mostCells || len(distinct(pointers(r.Cells.Rows), cellCondition)) > mostConditions
}

func hasManyRows(c *query.Comparisons) bool {
	return len(c.Rows)+len(c.Summaries)+len(c.Overall) > mostRows
}

func isLarge(r *query.Report) bool {
	return hasManyCells(r) || slices.ContainsFunc(comparisonsOf(r), hasManyRows)
}

func (r report) abridged() bool { return r.command != "" }

func (r report) blocks(version string) []render.Block {
	blocks := slices.Concat(r.summary(), r.omissions(), r.overview())
	for _, t := range r.topics {
		blocks = append(blocks, r.tables(t)...)
	}
	if !r.abridged() || !hasManyCells(r.Report) {
		for i, s := range r.sections {
			blocks = append(blocks, r.section(s, i)...)
		}
	}
	return slices.Concat(blocks,
		design(r.Report), methods(r.Report, version), limits(r.Report), provenance(r.Report, version))
}

// omissions says what an abridged report lacks, and gives the commands for it.
func (r report) omissions() []render.Block {
	if !r.abridged() {
		return nil
	}
	var lacks []string
	if hasManyCells(r.Report) {
		lacks = append(lacks, fmt.Sprintf(
			"each condition's own charts and tables (past %s conditions or %s cells; here are %s and %s)",
			whole(mostConditions), whole(mostCells), whole(len(r.sections)), whole(len(r.Cells.Rows))))
	}
	if slices.ContainsFunc(comparisonsOf(r.Report), hasManyRows) {
		lacks = append(lacks, "the tables of any question with over "+whole(mostRows)+" rows")
	}
	return []render.Block{
		render.Heading{Text: "What does this page leave out?"},
		render.Paragraph("To stay small, it leaves out " + inWords(lacks) + ". The summary covers them all. " +
			"Select fewer, as with --where, or use one of these."),
		render.Pasteable{Lead: "Every estimate:", Command: r.command + " -o estimates.csv"},
		render.Pasteable{Lead: "Every chart and table:", Command: r.command + " --full -o full.html"},
	}
}

func (r report) hasTables(t topic) bool { return !r.abridged() || !hasManyRows(t.Comparisons) }

func (t topic) anchors(view int) string { return fmt.Sprintf("%s-%d", t.id, view+1) }

// overview is the heat maps, whose squares link to their rows.
func (r report) overview() (blocks []render.Block) {
	for _, t := range filtered(r.topics, func(t topic) bool { return !t.Kind.Between() }) {
		for i, v := range t.views {
			for _, p := range v.plotted(either(r.hasTables(t), t.anchors(i), "")).byUnits() {
				blocks = append(blocks, p.overview()...)
			}
		}
	}
	heading := render.Heading{Text: "The study at a glance", ID: "overview", OverCharts: true}
	return append(when[render.Block](len(blocks) > 0, heading), blocks...)
}

// tables gives all of a comparison's rows, with a table for each metric, and plots them against each numeric factor.
func (r report) tables(t topic) []render.Block {
	var blocks []render.Block
	for i, v := range t.views {
		if r.hasTables(t) {
			tables := v.tables()
			rows := tables[0].(render.Table).Rows
			for j := range rows {
				rows[j].ID = rowAnchor(t.anchors(i), j)
			}
			blocks = slices.Concat(blocks, overallTables(t.Comparisons, v.overall, t.Factors), tables)
		}
		if !t.Kind.Between() && (!r.abridged() || len(t.Rows)*len(t.Factors) <= mostTrendRows) {
			for _, p := range v.plotted("").byUnits() {
				blocks = append(blocks, p.trendFigures(p.factorTrends(), "")...)
			}
		}
	}
	for _, tests := range when(r.hasTables(t), t.overallAlone()...) {
		blocks = append(blocks, overallTables(t.Comparisons, tests, t.Factors)...)
	}
	return append(when[render.Block](len(blocks) > 0, render.Heading{Text: t.title(), ID: t.id}), blocks...)
}

// overallAlone is the overall tests, by metric, of an interaction whose pairs were left out.
func (t topic) overallAlone() [][]*query.OverallTest {
	tests := when(len(t.Rows) == 0, pointers(t.Overall)...)
	return groupBy(tests, func(test *query.OverallTest) string { return test.Metric })
}

func (r report) section(s *section, index int) []render.Block {
	heading := render.Heading{Text: "Models and charts", ID: fmt.Sprintf("condition-%d", index+1)}
	if len(r.Factors) > 0 {
		heading.Text = conditionName(s.condition)
	}
	if len(s.condition) > 1 {
		heading.Group = s.condition[:1].String()
	}
	blocks := []render.Block{heading}
	for _, t := range r.topics {
		plots := filtered(s.plots, func(p plotted) bool { return p.kind == string(t.Kind) })
		for i, p := range plots {
			figures := p.estimateFigures()
			if t.Kind == r.topics[0].Kind {
				figures = append(figures, p.meansFigures()...)
			}
			blocks = append(blocks, when[render.Block](i == 0, render.Heading{Text: t.question(), OverCharts: true})...)
			blocks = append(blocks, figures...)
		}
	}
	for i, rankings := range groupBy(s.rankings, func(k *query.Ranking) string { return k.Metric }) {
		blocks = append(blocks, when[render.Block](i == 0, render.Heading{Text: r.rankingQuestion()})...)
		blocks = append(blocks, rankingTable(r.Rankings, rankings, false, r.style))
		for _, k := range rankings {
			blocks = append(blocks, rankFigures(r.Rankings.Of, k)...)
		}
	}
	for i, cells := range groupBy(s.cells, cellMetric) {
		blocks = append(blocks, when[render.Block](i == 0, render.Heading{Text: "How well does each model do?"})...)
		blocks = append(blocks, cellTable(cells, nil, r.style))
		if len(s.plots) == 0 && len(cells) > 1 {
			p := plottedCells(cells, nil, r.style)
			blocks = append(blocks, p.rowFigures("means", p.quantity+p.within()+".", p.forest())...)
		}
	}
	return blocks
}

func (t topic) title() string {
	switch t.Kind {
	case query.Interaction:
		return "Interactions"
	case query.Penalty:
		return "Noise penalties"
	case query.PenaltyInteraction:
		return "Interactions of noise"
	}
	return "Contrasts"
}

func (t topic) baseline() string {
	switch {
	case len(t.BestOf) > 0:
		return "the best of " + inWords(t.BestOf)
	case len(t.Rows) > 0:
		return t.Rows[0].Baseline
	case len(t.Overall) > 0:
		return t.Overall[0].Baseline
	}
	return "the baseline"
}

// question is what a comparison answers.
func (t topic) question() string {
	across := either(isRole(t.Across) || t.Across == query.NoiseBlocks, "the ", "") + axisName(t.Across)
	switch t.Kind {
	case query.Interaction:
		return fmt.Sprintf("Does the change from %s depend on %s?", t.baseline(), across)
	case query.Penalty:
		return "What does a block of pure noise cost?"
	case query.PenaltyInteraction:
		return fmt.Sprintf("Does the cost of noise depend on %s?", across)
	}
	return fmt.Sprintf("With the %s held fixed, does another %s beat %s?", other(t.Across), t.Across, t.baseline())
}
