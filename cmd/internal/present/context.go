package present

import (
	"maps"
	"slices"
	"strings"

	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/query/infer"
	"ceteris/store/record"
)

// remarks is what every output repeats about how it was asked, so that no exclusion is invisible.
// It never says when a plan was stored: the same data must give the same bytes.
func remarks(c query.Context) []string {
	return append(when(len(c.Selection) > 0, "Selection: "+selection(c.Selection)), sentences(c)...)
}

func sentences(c query.Context) []string {
	lines := mapped(c.Notes, spelled)
	if c.Plan == nil {
		return lines
	}
	subject := either(c.Plan.Amendments == 0, "The plan", "The plan has "+record.Count(c.Plan.Amendments,
		"amendment")+"; the version in force")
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
	switch lines := sentences(c); len(lines) {
	case 0:
		return selectionBlocks(c)
	case 1:
		return append(selectionBlocks(c), render.Paragraph(lines[0]))
	default:
		return append(selectionBlocks(c), render.List(lines))
	}
}

func selectionBlocks(c query.Context) []render.Block {
	return when[render.Block](len(c.Selection) > 0,
		render.Pasteable{Lead: "Selection:", Command: selection(c.Selection)})
}

func member(name string, value any) render.Member { return render.Member{Name: name, Value: value} }

// aboutContext is the members that every JSON object opens with.
func aboutContext[T any](c query.Context, rows []T, group func(T) query.Group) render.Object {
	var plan any
	if p := c.Plan; p != nil {
		plan = render.Object{
			member("before_results", p.BeforeResults), member("amendments", p.Amendments),
			member("departures", mapped(p.Departures, spelled)),
		}
	}
	var names record.Table[string]
	var groups []query.Group // the first of each metric, with no units unless all its rows have the same
	for _, row := range rows {
		if g := group(row); int(names.Add(g.Metric)) == len(groups) {
			groups = append(groups, g)
		} else if first := &groups[names.Add(g.Metric)]; first.Units != g.Units {
			first.Units = ""
		}
	}
	metrics := render.Object(mapped(groups, func(g query.Group) render.Member {
		return member(g.Metric, render.Object{member("better", string(g.Better)), member("units", unlessZero(g.Units))})
	}))
	return render.Object{
		member("benchmark", c.Benchmark), member("factors", c.Factors), member("metrics", metrics),
		member("selection", selection(c.Selection)), member("drop_incomplete", unlessZero(string(c.Drop))),
		member("notes", mapped(c.Notes, spelled)), member("plan", plan),
	}
}

func aboutInference(c query.Context, i query.Inference) render.Object {
	var margins render.Object
	var only any // the margin, if one number serves every metric
	for _, name := range slices.Sorted(maps.Keys(i.Margins)) {
		m := i.Margins[name]
		if margins = append(margins, member(name, query.MarginText(m))); len(i.Margins) == 1 && !m.Relative {
			only = m.Size
		}
	}
	return slices.Concat(
		render.Object{member("method", string(i.Method)), member("confidence", i.Confidence)},
		when(i.Method == query.Bootstrap, member("resamples", i.Resamples), member("seed", i.Seed)),
		when(len(margins) > 0, member("margin", only), member("margin_planned", marginPlanned(c)),
			member("margins", margins)),
		render.Object{
			member("adjust", string(i.Adjust)),
			member("accepted", mapped(i.Accept, func(c infer.Code) string { return string(c) })),
			member("unit", either(i.ByCase, "case", "replicate")),
		},
		when(i.Cluster != "", member("cluster", i.Cluster)),
		when(c.OnFailure != "", member("on_failure", c.OnFailure)),
	)
}

func marginPlanned(c query.Context) bool { return c.Plan != nil && c.Plan.MarginPlanned }

// marginsPhrase is "a margin of 0.1, set in advance".
func marginsPhrase(c query.Context, margins map[string]query.Margin) string {
	sizes := mapped(slices.Sorted(maps.Keys(margins)), func(name string) string {
		return query.MarginText(margins[name]) + either(margins[name].Relative, " of the reference", "") +
			either(len(margins) > 1, " for "+name, "")
	})
	return "a margin of " + inWords(sizes) + either(marginPlanned(c), ", set in advance", ", not set in advance")
}

// guarded reports whether verdicts read p-values that were raised for skew.
func guarded(i query.Inference) bool {
	return i.Adjust != query.NoAdjustment && (i.Method == query.T || i.Method == infer.Jackknife)
}

func adjustmentName(a infer.Adjustment) string {
	return map[infer.Adjustment]string{
		infer.Holm: "Holm's adjustment", infer.Bonferroni: "Bonferroni's adjustment",
		infer.BenjaminiHochberg: "Benjamini and Hochberg's adjustment",
	}[a]
}

// countRange is "20", or "14 to 20".
func countRange(counts []int) string {
	if low, high := slices.Min(counts), slices.Max(counts); low != high {
		return whole(low) + " to " + whole(high)
	}
	return whole(counts[0])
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
	case infer.Jackknife:
		return percent(level) + " jackknife interval"
	case infer.BonettPrice:
		return percent(level) + " Bonett–Price interval"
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
	return "Assumes " + countRange(replicates) +
		either(slices.Max(replicates) == 1, " independent data set", " independent data sets")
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

// isRole tells the axes that are roles of a model from those whose levels are conditions or noise blocks.
func isRole(axis query.Axis) bool {
	return axis == query.Families || axis == query.Strategies || axis == query.AllCells
}

func axisName(axis query.Axis) string {
	return either(axis == query.NoiseBlocks, noiseBlock, string(axis))
}

func plural(axis query.Axis) string {
	if !isRole(axis) {
		return "levels of " + axisName(axis)
	}
	_, noun, _ := strings.Cut(record.Count(2, string(axis)), " ")
	return noun
}

// other is strategies for families, and families for strategies.
func other(axis query.Axis) query.Axis { return axis.Other() }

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
