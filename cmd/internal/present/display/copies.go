package display

import (
	"cmp"
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/query"
	"ceteris/store/record"
)

// copier copies the parts of one result.
type copier struct {
	*File
	context    query.Context // the copy's
	metrics    func(a, b string) int
	conditions func(a, b record.Condition) int
	models     func(a, b record.Model) int
}

// copierOf is nil if a copy would be the same as the result.
func (f *File) copierOf(c query.Context) *copier {
	if f == nil && len(c.Order) == 0 {
		return nil
	}
	order := query.Order{}
	for _, from := range []query.Order{cmp.Or(f, &File{}).order, c.Order} {
		for name, labels := range from {
			order[f.axis(name)] = append(order[f.axis(name)], f.labels(query.Axis(name), labels)...)
		}
	}
	c.Order, c.Factors = order, list.Map(c.Factors, f.axis)
	members := map[string][]string{}
	for group, labels := range c.Groups.Members {
		members[f.label(c.Groups.Axis, group)] = f.labels(c.Groups.Axis, labels)
	}
	c.Groups.Members, c.Versus, c.Notes = members, f.label(query.Families, c.Versus), list.Map(c.Notes, f.note)
	return &copier{f, c, order.Compare(Metric), order.Conditions(), order.Models()}
}

// Context is the copy of a context that people see.
func (f *File) Context(stored query.Context) query.Context {
	if c := f.copierOf(stored); c != nil {
		return c.context
	}
	return stored
}

func (c *copier) groups(a, b query.Group) int {
	if byMetric := c.metrics(a.Metric, b.Metric); byMetric != 0 {
		return byMetric
	}
	return c.conditions(a.Condition, b.Condition)
}

// sorted moves each row once, since rows are large.
func sorted[T any](rows []T, compare func(a, b *T) int) []T {
	pointers := list.Pointers(rows)
	slices.SortStableFunc(pointers, compare)
	return list.Map(pointers, func(row *T) T { return *row })
}

// estimate renames a row whose Baseline and Versus lie on the given axes.
func (f *File) estimate(e query.Estimate, baseline, versus query.Axis) query.Estimate {
	e.Group, e.Model, e.Drop.By = f.group(e.Group), f.Model(e.Model), list.Map(e.Drop.By, f.Model)
	e.Block = f.label(Block, e.Block)
	e.Baseline, e.Versus, e.Caveats = f.label(baseline, e.Baseline), f.label(versus, e.Versus), f.caveats(e.Caveats)
	return e
}

// Comparisons is the copy of a comparison that people see.
func (f *File) Comparisons(r *query.Comparisons) *query.Comparisons {
	if r == nil {
		return nil
	}
	c := f.copierOf(r.Context)
	if c == nil {
		return r
	}
	baseline, versus := query.Strategies, r.Across
	switch r.Kind {
	case query.Contrast:
		baseline, versus = r.Across, query.Families
	case query.Penalty, query.PenaltyInteraction:
		baseline = query.NoiseBlocks
	case query.Decomposition:
		versus = query.Families
	}
	shown := *r
	shown.Context, shown.Inference, shown.Across = c.context, f.inference(r.Inference),
		query.Axis(f.axis(string(r.Across)))
	shown.BestOf, shown.Trend = f.labels(baseline, r.BestOf), f.dimension(r.Trend)
	shown.Averaged = list.Map(r.Averaged, f.dimension)
	rename := func(e query.Estimate) query.Estimate { return f.estimate(e, baseline, versus) }
	shown.Rows = sorted(list.Map(r.Rows, rename), c.estimates(&shown))
	shown.Summaries = sorted(list.Map(r.Summaries, rename), c.estimates(&shown))
	shown.Overall = sorted(list.Map(r.Overall, func(t query.OverallTest) query.OverallTest {
		t.Group, t.Model, t.Baseline = f.group(t.Group), f.Model(t.Model), f.label(baseline, t.Baseline)
		t.Caveats = f.caveats(t.Caveats)
		return t
	}), func(a, b *query.OverallTest) int {
		return cmp.Or(c.groups(a.Group, b.Group), c.models(a.Model, b.Model))
	})
	return &shown
}

// estimates orders a comparison's rows. The pairs of an interaction that hold the same things fixed stay together,
// and none is turned round, since that would change its sign.
func (c *copier) estimates(r *query.Comparisons) func(a, b *query.Estimate) int {
	across := r.Across
	levels, blocks := c.context.Order.Compare(string(across)), c.context.Order.Compare(Block)
	held := func(e *query.Estimate) (query.Group, record.Model) {
		g, m := e.Group, e.Model
		switch {
		case !r.Kind.Between():
		case across == query.Families || across == query.Strategies:
			m = across.With(m, "")
		case across == query.NoiseBlocks:
			m.NoiseBlock = ""
		default:
			g.Condition = list.Filter(g.Condition, func(f record.Factor) bool { return f.Name != string(across) })
		}
		return g, m
	}
	return func(a, b *query.Estimate) int {
		groupA, modelA := held(a)
		groupB, modelB := held(b)
		if order := cmp.Or(c.metrics(a.Metric, b.Metric), cmp.Compare(a.Summary, b.Summary), c.groups(groupA, groupB),
			c.models(modelA, modelB), blocks(a.Block, b.Block)); order != 0 || !r.Kind.Between() {
			return order
		}
		return cmp.Or(levels(across.Level(a.Model, a.Condition), across.Level(b.Model, b.Condition)),
			levels(a.Versus, b.Versus))
	}
}

// Rankings is the copy of rankings that people see. Within each, the best still comes first.
func (f *File) Rankings(r *query.Rankings) *query.Rankings {
	if r == nil {
		return nil
	}
	c := f.copierOf(r.Context)
	if c == nil {
		return r
	}
	shown := *r
	shown.Context = c.context
	shown.Rankings = sorted(list.Map(r.Rankings, func(k query.Ranking) query.Ranking { return f.ranking(k, r.Of) }),
		func(a, b *query.Ranking) int { return cmp.Or(c.groups(a.Group, b.Group), c.models(a.Within, b.Within)) })
	return &shown
}

func (f *File) ranking(k query.Ranking, of query.Axis) query.Ranking {
	if f == nil {
		return k
	}
	k.Group, k.Within, k.Drop.By = f.group(k.Group), f.Model(k.Within), list.Map(k.Drop.By, f.Model)
	k.Caveats = f.caveats(k.Caveats)
	names := map[string]string{} // a pair's Versus may be a whole model
	k.Entries = list.Map(k.Entries, func(e query.Ranked) query.Ranked {
		stored := of.Of(e.Model)
		e.Model = f.Model(e.Model)
		names[stored] = of.Of(e.Model)
		return e
	})
	k.Pairs = list.Map(k.Pairs, func(stored query.Estimate) query.Estimate {
		e := f.estimate(stored, of, of)
		e.Versus = names[stored.Versus]
		return e
	})
	return k
}

// Cells is the copy of cells that people see.
func (f *File) Cells(r *query.Cells) *query.Cells {
	if r == nil {
		return nil
	}
	c := f.copierOf(r.Context)
	if c == nil {
		return r
	}
	shown := *r
	shown.Context = c.context
	shown.Rows = sorted(list.Map(r.Rows, func(row query.CellSummary) query.CellSummary {
		row.Group, row.Model, row.Doubts = f.group(row.Group), f.Model(row.Model), f.caveats(row.Doubts)
		return row
	}), func(a, b *query.CellSummary) int {
		return cmp.Or(c.groups(a.Group, b.Group), c.models(a.Model, b.Model))
	})
	shown.Gaps = list.Map(r.Gaps, func(gaps query.Gaps) query.Gaps {
		gaps.Group = f.group(gaps.Group)
		return gaps
	})
	return &shown
}

// Report is the copy of a report that people see.
func (f *File) Report(r *query.Report) *query.Report {
	c := f.copierOf(r.Context)
	if c == nil {
		return r
	}
	shown := *r
	shown.Context, shown.Inference = c.context, f.inference(r.Inference)
	shown.Cells, shown.Rankings = f.Cells(r.Cells), f.Rankings(r.Rankings)
	shown.Contrasts, shown.Interactions = f.Comparisons(r.Contrasts), f.Comparisons(r.Interactions)
	shown.Blocks = f.Comparisons(r.Blocks)
	shown.Penalties, shown.PenaltyInteractions = f.Comparisons(r.Penalties), f.Comparisons(r.PenaltyInteractions)
	return &shown
}

// Result is the copy of a *query.Comparisons, a *query.Rankings or a *query.Cells.
func (f *File) Result(result any) any {
	switch r := result.(type) {
	case *query.Comparisons:
		return f.Comparisons(r)
	case *query.Rankings:
		return f.Rankings(r)
	case *query.Cells:
		return f.Cells(r)
	}
	return result
}
