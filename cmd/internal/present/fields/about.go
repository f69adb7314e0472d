package fields

import (
	"cmp"
	"maps"
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/infer"
	"ceteris/store/record"
)

// FindingCounts counts the findings of each code.
func FindingCounts(refusal *audit.Refusal) render.Object {
	var counts render.Object
	for _, code := range audit.Codes {
		counts = append(counts, list.When(refusal.Counts[code] > 0, Member(string(code), refusal.Counts[code]))...)
	}
	return counts
}

// AboutCoverage says which design checks the data allowed.
func AboutCoverage(c audit.Coverage) render.Object {
	return render.Object{
		Member("cases", string(c.Cases)), Member("truth", string(c.Truth)), Member("training", string(c.Training)),
		Member("blocks", string(c.Blocks)), Member("leakage", string(c.Leakage)), Member("held", c.Held),
	}
}

// AboutComparisons is the members that describe a comparison.
func AboutComparisons(c *query.Comparisons) render.Object {
	context := AboutContext(c.Context, list.Pointers(c.Rows), view.EstimateGroup)
	if len(c.Rows) == 0 {
		context = AboutContext(c.Context, c.Overall, func(t overallTest) query.Group { return t.Group })
	}
	return slices.Concat(context,
		render.Object{Member("comparison", string(c.Kind)), Member("across", unlessZero(string(c.Across)))},
		aboutInference(c.Context, c.Inference),
		list.When(len(c.BestOf) > 0, Member("best_of", c.BestOf)),
		list.When(len(c.Averaged) > 0,
			Member("average", list.Map(c.Averaged, func(d contrast.Dimension) string { return string(d.Axis) }))),
		list.When(c.Trend.Axis != "", Member("trend", string(c.Trend.Axis)),
			Member("trend_scale", cmp.Or(c.TrendScale, query.TrendScales[0]))))
}

// Member is one member of a JSON object.
func Member(name string, value any) render.Member { return render.Member{Name: name, Value: value} }

// AboutContext is the members that every JSON object opens with.
func AboutContext[T any](c query.Context, rows []T, group func(T) query.Group) render.Object {
	var plan any
	if p := c.Plan; p != nil {
		plan = render.Object{
			Member("before_results", p.BeforeResults), Member("amendments", p.Amendments),
			Member("departures", list.Map(p.Departures, phrase.Spelled)),
		}
	}
	settings := render.Object(list.Map(c.Settings, func(s query.Stated) render.Member {
		return Member(string(s.Name), s.Value)
	}))
	metrics := func() render.Object { return aboutMetrics(rows, group) }
	return render.Object{
		Member("benchmark", c.Benchmark), Member("factors", c.Factors), Member("metrics", metrics),
		Member("selection", phrase.Selection(c.Selection)), Member("drop_incomplete", unlessZero(string(c.Drop))),
		Member("notes", list.Map(c.Notes, phrase.Spelled)), Member("plan", plan), Member("settings", settings),
	}
}

func aboutInference(c query.Context, i query.Inference) render.Object {
	var margins render.Object
	var only any // the margin, if one number serves every metric
	for _, name := range slices.Sorted(maps.Keys(i.Margins)) {
		m := i.Margins[name]
		if margins = append(margins, Member(name, query.MarginText(m))); len(i.Margins) == 1 && !m.Relative {
			only = m.Size
		}
	}
	detect := render.Object(list.Map(slices.Sorted(maps.Keys(i.Detect)), func(name string) render.Member {
		return Member(name, query.MarginText(i.Detect[name]))
	}))
	return slices.Concat(
		render.Object{Member("method", string(i.Method)), Member("confidence", i.Confidence)},
		list.When(i.Method == query.Bootstrap, Member("resamples", i.Resamples), Member("seed", i.Seed)),
		list.When(len(margins) > 0, Member("margin", only), Member("margin_planned", phrase.MarginPlanned(c)),
			Member("margins", margins)),
		list.When(len(detect) > 0, Member("detect", detect)),
		render.Object{
			Member("adjust", string(i.Adjust)),
			Member("accepted", list.Map(i.Accept, func(c infer.Code) string { return string(c) })),
			Member("unit", list.Either(i.ByCase, "case", "replicate")),
		},
		list.When(i.Cluster != "", Member("cluster", i.Cluster)),
		list.When(c.OnFailure != "", Member("on_failure", c.OnFailure)),
	)
}

// AboutRankings is the members that describe rankings.
func AboutRankings(r *query.Rankings) render.Object {
	return slices.Concat(
		AboutContext(r.Context, list.Pointers(r.Rankings), view.RankingGroup),
		render.Object{Member("of", string(r.Of))},
		aboutInference(r.Context, r.Inference))
}

// AboutReport is a whole report, apart from its rows.
func AboutReport(r *query.Report, version string) render.Object {
	part := func(c *query.Comparisons) any {
		if c == nil {
			return nil
		}
		return slices.Concat(
			render.Object{Member("across", unlessZero(string(c.Across))), Member("rows", Estimates(c))},
			list.When(c.Kind.Between(), Member("overall", Overall(c))))
	}
	var rankings, planStored any
	if k := r.Rankings; k != nil {
		rankings = render.Object{
			Member("of", string(k.Of)), Member("rows", Ranks(k)), Member("pairs", Pairs(k)),
		}
	}
	if r.Plan != nil {
		planStored = r.Plan.At
	}
	context := AboutContext(r.Context, list.Pointers(r.Cells.Rows), view.CellGroup)
	return slices.Concat(context, aboutInference(r.Context, r.Inference), render.Object{
		Member("coverage", AboutCoverage(r.Coverage)),
		Member("cells", render.Object{Member("rows", Cells(r.Cells))}),
		Member("contrasts", part(r.Contrasts)),
		Member("interactions", part(r.Interactions)),
		Member("blocks", part(r.Blocks)),
		Member("penalties", part(r.Penalties)),
		Member("penalty_interactions", part(r.PenaltyInteractions)),
		Member("rankings", rankings),
		Member("provenance", render.Object{
			Member("version", version), Member("seed", r.Seed), Member("plan_stored_at", planStored),
			Member("runs", Runs(r.Runs)), Member("files", Files(r.Runs)),
		}),
	})
}

func aboutMetrics[T any](rows []T, group func(T) query.Group) render.Object {
	var names record.Table[string]
	var groups []query.Group // the first of each metric, with no units unless all its rows have the same
	for _, row := range rows {
		if g := group(row); int(names.Add(g.Metric)) == len(groups) {
			groups = append(groups, g)
		} else if first := &groups[names.Add(g.Metric)]; first.Units != g.Units {
			first.Units = ""
		}
	}
	return list.Map(groups, func(g query.Group) render.Member {
		return Member(g.Metric, render.Object{Member("better", string(g.Better)), Member("units", unlessZero(g.Units))})
	})
}
