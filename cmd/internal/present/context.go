package present

import (
	"fmt"
	"slices"
	"strings"

	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/store/record"
)

// remarks is what every output repeats about how it was asked, so that no exclusion is invisible.
// It never says when a plan was stored: the same data must give the same bytes.
func remarks(c query.Context) []string {
	lines := slices.Concat(when(len(c.Selection) > 0, "Selection: "+selection(c.Selection)), mapped(c.Notes, spelled))
	if c.Plan == nil {
		return lines
	}
	subject := either(c.Plan.Amendments == 0, "The plan", "The plan has "+record.Count(c.Plan.Amendments, "amendment")+"; the version in force")
	lines = append(lines, subject+" was stored "+either(c.Plan.BeforeResults, "before", "after")+" the first result.")
	for _, departure := range c.Plan.Departures {
		lines = append(lines, "Departure from the plan: "+spelled(departure)+".")
	}
	return lines
}

// fragment is the document of a table command.
func fragment(c query.Context, about render.Object, rows render.Records, body func() []render.Block) *render.Document {
	d := &render.Document{About: about, Rows: rows, Remarks: remarks(c)}
	d.Body = func() []render.Block {
		blocks := body()
		if len(blocks) == 0 {
			blocks = append(blocks, render.Paragraph("There is nothing to show for this selection."))
		}
		return append(blocks, remarkBlocks(c)...)
	}
	return d
}

func remarkBlocks(c query.Context) []render.Block {
	switch lines := remarks(c); len(lines) {
	case 0:
		return nil
	case 1:
		return []render.Block{render.Paragraph(lines[0])}
	default:
		return []render.Block{render.List(lines)}
	}
}

func member(name string, value any) render.Member { return render.Member{Name: name, Value: value} }

// aboutContext is the members that every JSON object opens with.
func aboutContext[T any](c query.Context, rows []T, group func(T) query.Group) render.Object {
	var plan any
	if p := c.Plan; p != nil {
		plan = render.Object{
			member("before_results", p.BeforeResults), member("amendments", p.Amendments), member("departures", mapped(p.Departures, spelled)),
		}
	}
	var metrics render.Object
	for _, groups := range groupBy(mapped(rows, group), func(g query.Group) string { return g.Metric }) {
		units, _ := shared(groups, func(g query.Group) string { return g.Units })
		metrics = append(metrics, member(groups[0].Metric, render.Object{
			member("better", string(groups[0].Better)), member("units", unlessZero(units)),
		}))
	}
	return render.Object{
		member("benchmark", c.Benchmark), member("factors", c.Factors), member("metrics", metrics),
		member("selection", selection(c.Selection)), member("drop_incomplete", unlessZero(string(c.Drop))),
		member("notes", mapped(c.Notes, spelled)), member("plan", plan),
	}
}

func aboutInference(c query.Context, i query.Inference) render.Object {
	return slices.Concat(
		render.Object{member("method", string(i.Method)), member("confidence", i.Confidence)},
		when(i.Method == query.Bootstrap, member("resamples", i.Resamples), member("seed", i.Seed)),
		when(i.Margin > 0, member("margin", i.Margin), member("margin_planned", marginPlanned(c))),
	)
}

func marginPlanned(c query.Context) bool { return c.Plan != nil && c.Plan.MarginPlanned }

func marginPhrase(c query.Context, i query.Inference) string {
	if marginPlanned(c) {
		return "a margin of " + given(i.Margin) + ", set in advance"
	}
	return "a margin of " + given(i.Margin) + ", not set in advance"
}

// metricPhrase is "mse (lower is better)", with the units if all rows have the same.
func metricPhrase[T any](rows []T, group func(T) query.Group) string {
	g := group(rows[0])
	var units, direction string
	if u, _ := shared(rows, func(row T) string { return group(row).Units }); u != "" {
		units = "in " + u
	}
	if g.Better != "" {
		direction = string(g.Better) + " is better"
	}
	if detail := joined("; ", units, direction); detail != "" {
		return g.Metric + " (" + detail + ")"
	}
	return g.Metric
}

// methodPhrase is "95% t interval".
func methodPhrase(method query.Method, level float64) string {
	switch method {
	case query.Wilcoxon:
		return "Wilcoxon signed-rank test at " + given(1-level)
	case query.Bootstrap:
		return percent(level) + " studentized bootstrap interval"
	case query.CorrectedT:
		return percent(level) + " corrected t interval"
	}
	return percent(level) + " t interval"
}

// independence states the assumption on which every interval rests.
func independence(replicates []int) string {
	if replicates = filtered(replicates, func(n int) bool { return n > 0 }); len(replicates) == 0 {
		return "No data set is complete"
	}
	if low, high := slices.Min(replicates), slices.Max(replicates); low != high {
		return fmt.Sprintf("Assumes %s to %s independent data sets", whole(low), whole(high))
	}
	return "Assumes " + record.Count(replicates[0], "independent data set")
}

// caseEvidence says how well the data shows that cells were evaluated on the same cases.
func caseEvidence[T any](rows []T, cases func(T) audit.Cases) string {
	switch level, same := shared(rows, cases); {
	case !same:
		return "the evidence on evaluation cases differs by row"
	case level == audit.Partial:
		return "evaluation cases partly verified"
	default:
		return "evaluation cases " + string(level)
	}
}

// varying is a column that is left out when its rows all agree, since the caption then says it.
func varying[T any](rows []T, c column[T]) []column[T] {
	_, same := shared(rows, c.cell)
	return when(!same, c)
}

func plural(axis query.Axis) string {
	_, noun, _ := strings.Cut(record.Count(2, string(axis)), " ")
	return noun
}

// other is strategies for families, and families for strategies.
func other(axis query.Axis) query.Axis {
	if axis == query.Families {
		return query.Strategies
	}
	return query.Families
}

func along(axis query.Axis, m record.Model) string {
	switch axis {
	case query.Families:
		return m.Family
	case query.Strategies:
		return m.Strategy
	}
	return m.String()
}

func verdictCell(v query.Verdict) render.Cell {
	switch v {
	case query.Better, query.Equivalent:
		return render.Cell{Text: string(v), Tone: render.Good}
	case query.NonInferior:
		return render.Cell{Text: "non-inferior", Tone: render.Good}
	case query.Worse, query.ExceedsMargin:
		return render.Cell{Text: strings.ReplaceAll(string(v), "_", " "), Tone: render.Bad}
	case query.Differs:
		return render.Cell{Text: string(v), Tone: render.Notable}
	}
	return render.Cell{Text: strings.ReplaceAll(string(v), "_", " "), Tone: render.Quiet}
}
