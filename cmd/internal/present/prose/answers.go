package prose

import (
	"cmp"
	"math"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/findings"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/stats/metric"
	"ceteris/store/record"
)

// An answer is made from verdicts alone. It says which rows have each, and gives the range of their estimates. It
// never says that one row's effect is larger than another's: only an interaction's own verdicts do that.

// answer is what some rows of one metric say: sentences, a table of findings, and a sentence on the other rows.
type answer struct {
	lead  string
	table render.Table
	rest  string
}

// blocks sets an answer out after its subject, such as its metric.
func (a answer) blocks(subject string) []render.Block {
	if len(a.table.Rows) == 0 {
		return []render.Block{render.Paragraph(list.Join(" ", subject, a.lead, a.rest))}
	}
	a.table.Remarks = list.NonEmpty(a.rest)
	lead := list.Join(" ", subject, a.lead)
	return append(list.When[render.Block](lead != "", render.Paragraph(lead)), a.table)
}

// reading is the rows that one answer speaks of.
type reading struct {
	view.Values
	of   *query.Comparisons
	room int // for lines of findings
}

func (r reading) isTrend() bool  { return r.Rows[0].Row.Summary == query.Trend }
func (r reading) directed() bool { return r.Group().Better != metric.Neither }

func (r reading) noun() string {
	switch r.Rows[0].Row.Summary {
	case query.Trend:
		return "slope"
	case query.Average:
		return "average"
	}
	return "comparison"
}

func (r reading) answer() (a answer) {
	if r.of.Kind.Between() {
		a = r.gaps()
	} else {
		a = r.changes()
	}
	a.rest = list.Join(" ", a.rest, r.signChanges())
	return a
}

// changes answers whether, where and by how much a change helps or harms.
func (r reading) changes() answer {
	finding, order := r.verdictWords()
	a := answer{table: r.tabulate(finding, order), rest: r.undecided(len(r.Those(chart.Inconclusive)))}
	candidates := r.Those(chart.Inconclusive)
	if r.isTrend() || r.of.Kind == query.Penalty || !r.directed() || r.Has(chart.Better) || len(candidates) == 0 {
		if len(candidates) == len(r.Rows) {
			a.rest = list.Join(" ", a.rest, r.estimates(candidates))
		}
		return a
	}
	// Without a gain, a reader's next question is how near anything came.
	nearest := slices.MaxFunc(candidates, func(a, b *view.Datum) int { return cmp.Compare(r.Gain(a), r.Gain(b)) })
	a.lead = "No gain is shown. " + list.Either(len(r.Rows) == 1, "The estimate", "The closest to a gain") + " is " +
		r.quote(nearest) + "." + list.Either(nearest.Low > 0 || nearest.High < 0,
		" That interval is for one comparison alone, and the verdict is stricter.", "")
	return a
}

// verdictWords gives the function that words a row's verdict, and all its words in the order to read them.
func (r reading) verdictWords() (finding func(*view.Datum) string, order []string) {
	better := list.Either(r.of.Kind == query.Penalty, "apparently better", "better")
	up, down, either := "differs (higher)", "differs (lower)", "differs"
	if r.isTrend() {
		grows := " as " + phrase.AxisName(r.Along) + " grows"
		switch up, down, either = "rises", "falls", "changes"; {
		case r.directed() && r.of.Kind == query.Penalty:
			up, down = "costs less", "costs more"
		case r.directed():
			up, down = "more favourable", "less favourable"
		}
		up, down, either = up+grows, down+grows, either+grows
	}
	return func(d *view.Datum) string {
		switch d.Standing {
		case chart.Inconclusive:
			return ""
		case chart.Better:
			return better
		case chart.Differs:
			return []string{down, either, up}[r.side(d)+1]
		}
		return d.Standing.String()
	}, append([]string{better, chart.Worse.String(), up, down, either}, list.Map(noVerdict, chart.Standing.String)...)
}

var noVerdict = []chart.Standing{chart.Identical, chart.Withheld, chart.NotTested}

// side is 1 if a row's first term is the better, or without a direction the higher, and −1 if its second is. It is 0
// where a rank test's verdict lies on the other side of zero from the mean.
func (r reading) side(d *view.Datum) int {
	switch {
	case d.Row.Pseudomedian*d.Value < 0:
		return 0
	case r.directed():
		return cmp.Compare(r.Gain(d), 0)
	}
	return cmp.Compare(d.Value, 0)
}

// margins says which rows stay inside the margin, and which exceed it.
func (r reading) margins() answer {
	words := map[query.Verdict]string{
		query.Equivalent: "equivalent", query.NonInferior: "non-inferior", query.ExceedsMargin: "exceeds the margin",
		query.NotTested: "not tested",
	}
	finding := func(d *view.Datum) string { return words[d.Row.Margin.Verdict] }
	order := []string{
		words[query.Equivalent], words[query.NonInferior], words[query.ExceedsMargin], words[query.NotTested],
	}
	return answer{
		table: r.tabulate(finding, order),
		rest:  r.undecided(len(list.Filter(r.Rows, func(d *view.Datum) bool { return finding(d) == "" }))),
	}
}

// undecided accounts for the rows that are inconclusive.
func (r reading) undecided(count int) string {
	switch {
	case count == 0:
		return ""
	case len(r.Rows) == 1:
		return "The data cannot tell."
	case count == len(r.Rows):
		return "The data cannot tell in any of the " + record.Count(count, r.noun()) + "."
	}
	return "The data cannot tell in the other " + list.Either(count == 1, r.noun(), record.Count(count, r.noun())) + "."
}

// estimates gives the size of rows that have no verdict.
func (r reading) estimates(rows []*view.Datum) string {
	switch rows = list.Filter(rows, hasSize); len(rows) {
	case 0:
		return ""
	case 1:
		return "The estimate is " + r.quote(rows[0]) + "."
	}
	values := list.Map(rows, func(d *view.Datum) float64 { return d.Value })
	return "The estimates run from " + r.Number(slices.Min(values)) + " to " + r.Number(slices.Max(values)) + "."
}

// hasSize is false for a withheld row too, whose numbers are in doubt.
func hasSize(d *view.Datum) bool { return d.Standing != chart.Withheld && phrase.Finite(d.Value) }

// quote is "−0.43 [−0.56, −0.30] for svm/early at n=100".
func (r reading) quote(d *view.Datum) string { return list.Join(" ", r.Reading(d), r.which(d, "for ")) }

func (r reading) which(d *view.Datum, preposition string) string {
	model := phrase.ShortName(r.roles(), d)
	return list.Join(" ", list.Either(model == "", "", preposition+model),
		list.Either(d.ConditionName == "", "", "at "+d.ConditionName))
}

// signChanges names the averages that hide a change of sign.
func (r reading) signChanges() string {
	rows := list.Filter(r.Rows, func(d *view.Datum) bool { return d.Row.Consistency == query.SignChanges })
	if len(rows) == 0 {
		return ""
	}
	return "The sign changes between the levels of " + phrase.Share(len(rows), len(r.Rows), "average") +
		list.Join(" ", list.When(len(r.Rows) > 1, list.Either(len(rows) > 1, ", such as that", ", the one"),
			r.which(rows[0], "for "))...) + ", so read the levels' own rows."
}

// tabulate has a line for each finding of the rows, with how much lower or higher the metric is.
func (r reading) tabulate(finding func(*view.Datum) string, order []string) render.Table {
	t, labels := r.arranged(r.roles(), nil)
	t.Order = order
	for i, d := range r.Rows {
		row := findings.Row{Labels: labels(d), Finding: finding(d), Index: i}
		if hasSize(d) {
			row.Size = math.Abs(d.Value)
		}
		t.Rows = append(t.Rows, row)
	}
	if r.of.Kind.Between() {
		return r.setOut(t, r.gapHead(), func(l findings.Line) (string, string) {
			return l.Finding, r.sizes(list.Filter(r.rowsOf(l), hasSize))
		})
	}
	head := r.Group().Metric + list.Either(r.isTrend(), " moves", " is")
	return r.setOut(t, head, func(l findings.Line) (string, string) {
		return l.Finding, r.howMuch(list.Filter(r.rowsOf(l), hasSize))
	})
}

// howMuch is "0.84 to 1.11 lower" or, for one row, "0.52 [0.44, 0.61] lower".
func (r reading) howMuch(rows []*view.Datum) string {
	values := list.Map(rows, func(d *view.Datum) float64 { return d.Value })
	if len(rows) == 0 {
		return ""
	}
	switch low, high := slices.Min(values), slices.Max(values); {
	case low == 0 && high == 0:
		return "the same"
	case low < 0 && high > 0:
		return r.Format(-low) + " lower to " + r.Format(high) + " higher"
	case low < 0:
		return r.sizes(rows) + " lower"
	}
	return r.sizes(rows) + " higher"
}

// sizes is the range of some estimates without their signs, or one of them with its interval.
func (r reading) sizes(rows []*view.Datum) string {
	switch {
	case len(rows) == 0:
		return ""
	case len(rows) == 1 && rows[0].Value < 0:
		return list.Join(" ", r.Format(-rows[0].Value), r.Format.Bounds(-rows[0].High, -rows[0].Low))
	case len(rows) == 1:
		return list.Join(" ", r.Format(rows[0].Value), r.Format.Bounds(rows[0].Low, rows[0].High))
	}
	sizes := list.Map(rows, func(d *view.Datum) float64 { return math.Abs(d.Value) })
	return list.Join(" to ", slices.Compact([]string{r.Format(slices.Min(sizes)), r.Format(slices.Max(sizes))})...)
}
