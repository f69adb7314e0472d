package present

import (
	"fmt"
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/figures"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/prose"
	"ceteris/cmd/internal/present/tables"
	"ceteris/cmd/internal/present/view"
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
	style    phrase.Style
	charts   bool
	topics   []view.Topic
	sections []*section // none if they are left out
	command  string     // if it is abridged, the one that gave it
}

// section is what a report has on one condition, apart from the tables of its comparisons.
type section struct {
	condition record.Condition
	cells     []*cell
	plots     []view.Values // by kind of comparison, then by metric
	rankings  []*query.Ranking
}

func newReport(q *query.Report, style phrase.Style, charts bool) report {
	q = style.Display.Report(q)
	r := report{Report: q, style: style, charts: charts}
	for _, part := range view.ComparisonsOf(q) {
		r.topics = append(r.topics,
			view.Topic{Comparisons: part, ID: phrase.FileName(string(part.Kind)), Views: view.ByMetric(part, style)})
	}
	return r
}

// byCondition gathers the sections.
func (r report) byCondition() (sections []*section) {
	byLabel := map[string]*section{}
	at := func(c record.Condition) *section {
		label := c.String()
		if byLabel[label] == nil {
			byLabel[label] = &section{condition: c}
			sections = append(sections, byLabel[label])
		}
		return byLabel[label]
	}
	for _, c := range list.Pointers(r.Cells.Rows) {
		s := at(c.Condition)
		s.cells = append(s.cells, c)
	}
	for _, t := range r.topics {
		for _, v := range list.When(r.charts && !t.Kind.Between(), t.Views...) {
			p := v.Values("")
			for _, rows := range list.GroupBy(p.Rows, view.ConditionRole.Of) {
				s := at(rows[0].Condition)
				s.plots = append(s.plots, p.With(rows))
			}
		}
	}
	for i := 0; r.Rankings != nil && i < len(r.Rankings.Rankings); i++ {
		k := &r.Rankings.Rankings[i]
		s := at(k.Condition)
		s.rankings = append(s.rankings, k)
	}
	compare := r.Order.Conditions()
	slices.SortFunc(sections, func(a, b *section) int { return compare(a.condition, b.condition) })
	return sections
}

func conditionsOf(r *query.Report) int {
	return len(list.Distinct(list.Pointers(r.Cells.Rows), view.CellCondition))
}

func hasManyCells(r *query.Report) bool {
	return len(r.Cells.Rows) > mostCells || conditionsOf(r) > mostConditions
}

func hasManyRows(c *query.Comparisons) bool {
	return len(c.Rows)+len(c.Summaries)+len(c.Overall) > mostRows
}

func isLarge(r *query.Report) bool {
	return hasManyCells(r) || slices.ContainsFunc(view.ComparisonsOf(r), hasManyRows)
}

func (r report) abridged() bool { return r.command != "" }

func (r report) blocks(version string) []render.Block {
	if !r.abridged() || !hasManyCells(r.Report) {
		r.sections = r.byCondition()
	}
	blocks := slices.Concat(prose.Summary(r.Report, r.topics, r.evidence()), r.omissions())
	for _, t := range r.topics {
		blocks = append(blocks, r.tables(t)...)
	}
	for i, s := range r.sections {
		blocks = append(blocks, r.section(s, i)...)
	}
	return slices.Concat(blocks,
		prose.Design(r.Report), prose.Methods(r.Report, version), prose.Limits(r.Report),
		prose.Provenance(r.Report, version))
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
			phrase.Whole(mostConditions), phrase.Whole(mostCells), phrase.Whole(conditionsOf(r.Report)),
			phrase.Whole(len(r.Cells.Rows))))
	}
	if slices.ContainsFunc(view.ComparisonsOf(r.Report), hasManyRows) {
		lacks = append(lacks, "the tables of any question with over "+phrase.Whole(mostRows)+" rows")
	}
	return []render.Block{
		render.Heading{Text: "What does this page leave out?"},
		render.Paragraph("To stay small, it leaves out " + phrase.InWords(lacks) + ". The summary covers them all. " +
			"Select fewer, as with --where, or use one of these."),
		render.Pasteable{Lead: "Every estimate:", Command: r.command + " -o estimates.csv"},
		render.Pasteable{Lead: "Every chart and table:", Command: r.command + " --full -o full.html"},
	}
}

func (r report) hasTables(t view.Topic) bool { return !r.abridged() || !hasManyRows(t.Comparisons) }

func sectionID(index int) string { return fmt.Sprintf("condition-%d", index+1) }

// The heat map of more pairs than this would be longer than the answer that it illustrates.
const mostPairsDrawn = 60

// evidence gives each answer of the summary its tables and its picture: a heat map whose squares link to their rows,
// or the diagram of the only ranking.
func (r report) evidence() map[string]prose.Evidence {
	all := map[string]prose.Evidence{}
	for _, t := range r.topics {
		e := prose.Evidence{Section: list.Either(r.hasTables(t), t.ID, "")}
		for i, v := range list.When(r.charts && (!t.Kind.Between() || len(t.Rows) <= mostPairsDrawn), t.Views...) {
			for _, p := range v.Values(list.Either(r.hasTables(t), t.Anchors(i), "")).ByUnits() {
				e.Pictures = append(e.Pictures, figures.Overview(p)...)
			}
		}
		all[t.ID] = e
	}
	ranking := prose.Evidence{Section: list.Either(len(r.sections) > 0, sectionID(0), "")}
	if len(r.sections) == 1 {
		for _, k := range r.sections[0].rankings {
			ranking.Pictures = append(ranking.Pictures, r.diagram(k)...)
		}
	}
	all[prose.RankingID] = ranking
	return all
}

// diagram is a ranking's chart, which says so if it leaves noise out.
func (r report) diagram(k *query.Ranking) []render.Block {
	if !r.charts {
		return nil
	}
	scope := prose.RankingScope(r.Report)
	return figures.Ranking(r.Rankings.Of, k, list.Either(scope == "", "", "The models are ranked "+scope+"."))
}

// placed has a table of one condition say what only the headings above it would, so that it can stand alone.
func placed(t render.Table, condition record.Condition, scope string) render.Table {
	t.Condition = condition.String()
	t.Title = list.Join(", ", t.Title, scope, list.Either(t.Condition == "", "", "at "+t.Condition))
	return t
}

// tables gives all of a comparison's rows, with a table for each metric, and plots them against each numeric factor.
func (r report) tables(t view.Topic) []render.Block {
	var blocks []render.Block
	for i, v := range t.Views {
		if r.hasTables(t) {
			own := tables.Comparison(v)
			rows := own[0].(render.Table).Rows
			for j := range rows {
				rows[j].ID = view.RowAnchor(t.Anchors(i), j)
			}
			blocks = slices.Concat(blocks, tables.Overall(t.Comparisons, v.Overall, t.Factors), own)
		}
		if r.charts && !t.Kind.Between() && (!r.abridged() || len(t.Rows)*len(t.Factors) <= mostTrendRows) {
			for _, p := range v.Values("").ByUnits() {
				blocks = append(blocks, figures.FactorTrends(p)...)
			}
		}
	}
	for _, tests := range list.When(r.hasTables(t), t.OverallAlone()...) {
		blocks = append(blocks, tables.Overall(t.Comparisons, tests, t.Factors)...)
	}
	return append(list.When[render.Block](len(blocks) > 0, render.Heading{Text: t.Title(), ID: t.ID}), blocks...)
}

func (r report) section(s *section, index int) []render.Block {
	heading := render.Heading{Text: "Models and charts", ID: sectionID(index)}
	if len(r.Factors) > 0 {
		heading.Text = phrase.ConditionName(s.condition)
	}
	if len(s.condition) > 1 {
		heading.Group = s.condition[:1].String()
	}
	blocks := []render.Block{heading}
	for _, t := range r.topics {
		plots := list.Filter(s.plots, func(p view.Values) bool { return p.Kind == string(t.Kind) })
		for i, p := range plots {
			drawn := figures.Estimates(p)
			if t.Kind == r.topics[0].Kind {
				drawn = append(drawn, figures.PairedMeans(p)...)
			}
			blocks = append(blocks, list.When[render.Block](i == 0, render.Heading{Text: t.Question()})...)
			blocks = append(blocks, drawn...)
		}
	}
	for i, rankings := range list.GroupBy(s.rankings, func(k *query.Ranking) string { return k.Metric }) {
		blocks = append(blocks, list.When[render.Block](i == 0,
			render.Heading{Text: prose.RankingQuestion(r.Report)})...)
		blocks = append(blocks,
			placed(tables.Rankings(r.Rankings, rankings, false, r.style), s.condition, prose.RankingScope(r.Report)))
		for _, k := range list.When(len(r.sections) > 1, rankings...) { // the only one is in the summary
			blocks = append(blocks, r.diagram(k)...)
		}
	}
	for i, cells := range list.GroupBy(s.cells, view.CellMetric) {
		blocks = append(blocks, list.When[render.Block](i == 0,
			render.Heading{Text: "How well does each model do?"})...)
		blocks = append(blocks, placed(tables.Cells(r.Cells, cells, nil, r.style), s.condition, ""))
		if r.charts && len(s.plots) == 0 && len(cells) > 1 {
			p := view.CellValues(r.Cells, cells, nil, r.style)
			blocks = append(blocks, figures.CellMeans(p)...)
		}
	}
	return blocks
}
