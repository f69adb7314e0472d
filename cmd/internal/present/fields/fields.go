// Package fields names every column of CSV and every member of JSON. Those names are a public contract.
package fields

import (
	"maps"
	"slices"
	"strings"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/store/record"
)

type (
	cell        = query.CellSummary
	estimate    = query.Estimate
	overallTest = query.OverallTest
)

// Field is a column of CSV, and a member of each row of JSON. The names are a public contract.
type Field[T any] struct {
	Name  string
	Value func(*T) any
}

const rowsPerPart = 256

// Records gives the fields of each row.
func Records[T any](factors []string, rows []T, lists ...[]Field[T]) render.Records {
	fields := slices.Concat(lists...)
	r := render.Records{Fields: list.Map(fields, func(f Field[T]) string { return f.Name }), Factors: factors}
	for part := range slices.Chunk(rows, rowsPerPart) {
		r.Parts = append(r.Parts, func(yield func([]any) bool) {
			values := make([]any, len(fields))
			for i := range part {
				for j, f := range fields {
					values[j] = f.Value(&part[i])
				}
				if !yield(values) {
					return
				}
			}
		})
	}
	return r
}

// inside lifts the fields of a part of a row to the row.
func inside[Row, Part any](part func(*Row) *Part, fields []Field[Part]) []Field[Row] {
	return list.Map(fields, func(f Field[Part]) Field[Row] {
		return Field[Row]{f.Name, func(r *Row) any { return f.Value(part(r)) }}
	})
}

var groupFields = []Field[query.Group]{
	{"metric", func(g *query.Group) any { return g.Metric }},
	{render.ConditionField, func(g *query.Group) any { return g.Condition }},
}

var modelFields = []Field[record.Model]{
	{"family", func(m *record.Model) any { return m.Family }},
	{"strategy", func(m *record.Model) any { return m.Strategy }},
	{"noise_block", func(m *record.Model) any { return m.NoiseBlock }},
}

var dropFields = []Field[query.Dropped]{
	{"dropped", func(d *query.Dropped) any { return d.Count }},
	{"dropped_by", func(d *query.Dropped) any { return strings.Join(list.Map(d.By, record.Model.String), ";") }},
}

// countedDifferences is null for a row that has no one list of differences to count, or whose metric has no better
// side.
func countedDifferences(e *estimate, n int) any {
	if e.Differences == nil && e.Replicates > 0 || !e.Directed() {
		return nil
	}
	return n
}

var blockFields = []Field[estimate]{
	{"block", func(e *estimate) any { return e.Block }},
	{"pairs", func(e *estimate) any { return unlessZero(e.Pairs) }},
}

func estimateFields(kind query.Kind, inference query.Inference, drop query.Unit) []Field[estimate] {
	return slices.Concat(
		inside(func(e *estimate) *query.Group { return &e.Group }, groupFields),
		inside(func(e *estimate) *record.Model { return &e.Model }, modelFields),
		[]Field[estimate]{
			{"baseline", func(e *estimate) any { return e.Baseline }},
			{"versus", func(e *estimate) any { return e.Versus }},
		},
		list.When(kind == query.Blocks, blockFields...),
		list.When(kind == query.Decomposition, Field[estimate]{"part", func(e *estimate) any { return e.Part }}),
		[]Field[estimate]{
			{"replicates", func(e *estimate) any { return e.Replicates }},
			{"mean", func(e *estimate) any { return e.Mean }},
			{"mean_reference", func(e *estimate) any { return e.MeanReference }},
			{"estimate", func(e *estimate) any { return e.Estimate }},
			{"sd_diff", func(e *estimate) any { return e.SDDiff }},
			{"std_error", func(e *estimate) any { return e.StdError }},
			{"conf_low", func(e *estimate) any { return e.ConfLow }},
			{"conf_high", func(e *estimate) any { return e.ConfHigh }},
			{"statistic", func(e *estimate) any { return e.Statistic }},
			{"df", func(e *estimate) any { return e.DF }},
			{"p_value", func(e *estimate) any { return e.PValue }},
			{"p_holm", func(e *estimate) any { return e.PHolm }},
			{"wins", func(e *estimate) any { return countedDifferences(e, e.Wins) }},
			{"ties", func(e *estimate) any { return countedDifferences(e, e.Ties) }},
			{"losses", func(e *estimate) any { return countedDifferences(e, e.Losses) }},
			{"verdict", func(e *estimate) any { return string(e.Verdict) }},
			{"method", func(e *estimate) any { return string(e.Method) }},
			{"cases", func(e *estimate) any { return string(e.Cases) }},
			{"caveats", func(e *estimate) any { return phrase.CaveatCodes(e.Caveats) }},
		},
		list.When(inference.Method == query.Wilcoxon,
			Field[estimate]{"pseudomedian", func(e *estimate) any { return e.Pseudomedian }}),
		list.When(len(inference.Margins) > 0, []Field[estimate]{
			{"margin", func(e *estimate) any { return e.Margin.Size }},
			{"margin_low", func(e *estimate) any { return e.Margin.Low }},
			{"margin_high", func(e *estimate) any { return e.Margin.High }},
			{"p_non_inferior", func(e *estimate) any { return e.Margin.PNonInferior }},
			{"p_equivalent", func(e *estimate) any { return e.Margin.PEquivalent }},
			{"margin_verdict", func(e *estimate) any { return string(e.Margin.Verdict) }},
			{"replicates_needed", func(e *estimate) any { return unlessZero(e.Margin.ReplicatesNeeded) }},
		}...),
		list.When(drop != "", append(inside(func(e *estimate) *query.Dropped { return &e.Drop }, dropFields),
			Field[estimate]{"estimate_min", func(e *estimate) any { return e.Drop.EstimateMin }},
			Field[estimate]{"estimate_max", func(e *estimate) any { return e.Drop.EstimateMax }},
		)...),
	)
}

// verdictFields follow estimateFields. They come last, so that each of those keeps its place whatever is asked.
func verdictFields(c query.Context, i query.Inference, summaries bool) []Field[estimate] {
	relativeMargin := slices.ContainsFunc(slices.Collect(maps.Values(i.Margins)),
		func(m query.Margin) bool { return m.Relative })
	return slices.Concat(
		[]Field[estimate]{{"p_adjusted", func(e *estimate) any { return e.PAdjusted }}},
		list.When(len(i.Margins) > 0,
			Field[estimate]{"p_margin_adjusted", func(e *estimate) any { return e.Margin.PAdjusted }}),
		list.When(relativeMargin, Field[estimate]{"margin_relative", func(e *estimate) any {
			if m := i.Margins[e.Metric]; m.Relative && e.Margin.Verdict != "" {
				percent, _ := record.Number(phrase.Given(100 * m.Size))
				return percent
			}
			return nil
		}}),
		list.When(len(i.Detect) > 0,
			Field[estimate]{"replicates_to_detect", func(e *estimate) any { return unlessZero(e.Detect.Replicates) }}),
		list.When(i.Relative, []Field[estimate]{
			{"relative", func(e *estimate) any { return e.Relative.Percent }},
			{"relative_low", func(e *estimate) any { return e.Relative.Low }},
			{"relative_high", func(e *estimate) any { return e.Relative.High }},
		}...),
		list.When(summaries, []Field[estimate]{
			{"summary", func(e *estimate) any { return string(e.Summary) }},
			{"consistency", func(e *estimate) any { return string(e.Consistency) }},
		}...),
		list.When(i.ByCase || i.Cluster != "", []Field[estimate]{
			{"unit", func(e *estimate) any { return list.Either(e.Sample.Clustered, "cluster", "case") }},
			{"sample_size", func(e *estimate) any { return e.Sample.Size }},
		}...),
		list.When(i.ByCase, Field[estimate]{"seeds", func(e *estimate) any { return e.Sample.Seeds }}),
		list.When(c.OnFailure != "", Field[estimate]{"substituted", func(e *estimate) any { return e.Substituted }}),
		list.When(len(i.Accept) > 0, Field[estimate]{"accepted",
			func(e *estimate) any { return phrase.AcceptedCodes(e.Caveats) }}),
	)
}

// withSummaries lists each metric's rows, and then its summaries.
func withSummaries(c *query.Comparisons) []*estimate {
	all := append(list.Pointers(c.Rows), list.Pointers(c.Summaries)...)
	if len(c.Summaries) > 0 {
		slices.SortStableFunc(all, func(a, b *estimate) int { return record.Compare(a.Metric, b.Metric) })
	}
	return all
}

// Estimates is the rows of a comparison.
func Estimates(c *query.Comparisons) render.Records {
	fields := append(estimateFields(c.Kind, c.Inference, c.Drop),
		verdictFields(c.Context, c.Inference, len(c.Summaries) > 0)...)
	if len(c.Summaries) == 0 {
		return Records(c.Factors, c.Rows, fields)
	}
	return Records(c.Factors, withSummaries(c), inside(func(e **estimate) *estimate { return *e }, fields))
}

// Report is every estimate of a report, each with the comparison that it belongs to.
func Report(r *query.Report) render.Records {
	type row struct {
		kind query.Kind
		*estimate
	}
	var rows []row
	summaries := false
	for _, part := range view.ComparisonsOf(r) {
		rows = append(rows, list.Map(withSummaries(part), func(e *estimate) row { return row{part.Kind, e} })...)
		summaries = summaries || len(part.Summaries) > 0
	}
	fields := slices.Concat(estimateFields(query.Contrast, r.Inference, r.Drop),
		verdictFields(r.Context, r.Inference, summaries), list.When(r.Blocks != nil, blockFields...))
	return Records(r.Factors, rows,
		[]Field[row]{{"comparison", func(r *row) any { return string(r.kind) }}},
		inside(func(r *row) *estimate { return r.estimate }, fields))
}

// Overall is the overall tests of an interaction.
func Overall(c *query.Comparisons) render.Records {
	return Records(c.Factors, c.Overall,
		inside(func(t *overallTest) *query.Group { return &t.Group }, groupFields),
		inside(func(t *overallTest) *record.Model { return &t.Model }, modelFields),
		[]Field[overallTest]{
			{"baseline", func(t *overallTest) any { return t.Baseline }},
			{"levels", func(t *overallTest) any { return t.Levels }},
			{"replicates", func(t *overallTest) any { return t.Replicates }},
			{"statistic", func(t *overallTest) any { return t.Statistic }},
			{"df1", func(t *overallTest) any { return t.DF1 }},
			{"df2", func(t *overallTest) any { return t.DF2 }},
			{"epsilon", func(t *overallTest) any { return t.Epsilon }},
			{"p_value", func(t *overallTest) any { return t.PValue }},
			{"caveats", func(t *overallTest) any { return phrase.CaveatCodes(t.Caveats) }},
			{"p_adjusted", func(t *overallTest) any { return t.PAdjusted }},
			{"verdict", func(t *overallTest) any { return string(t.Verdict) }},
		})
}

// Ranks has a row for each entry of each ranking.
func Ranks(r *query.Rankings) render.Records {
	type place struct {
		*query.Ranking
		*query.Ranked
	}
	var places []place
	for i := range r.Rankings {
		for j := range r.Rankings[i].Entries {
			places = append(places, place{&r.Rankings[i], &r.Rankings[i].Entries[j]})
		}
	}
	return Records(r.Factors, places,
		inside(func(p *place) *query.Group { return &p.Group }, groupFields),
		inside(func(p *place) *record.Model { return &p.Model }, modelFields),
		[]Field[place]{
			{"replicates", func(p *place) any { return p.Replicates }},
			{"mean", func(p *place) any { return p.Mean }},
			{"mean_rank", func(p *place) any { return p.MeanRank }},
			{"statistic", func(p *place) any { return p.Statistic }},
			{"df", func(p *place) any { return p.DF }},
			{"p_value", func(p *place) any { return p.PValue }},
			{"cases", func(p *place) any { return string(p.Cases) }},
			{"caveats", func(p *place) any { return phrase.CaveatCodes(p.Caveats) }},
		},
		list.When(r.Drop != "", inside(func(p *place) *query.Dropped { return &p.Drop }, dropFields)...),
		[]Field[place]{{"may_be_best", func(p *place) any { return p.MayBeBest }}},
		list.When(r.OnFailure != "", Field[place]{"substituted", func(p *place) any { return p.Substituted }}),
		list.When(len(r.Accept) > 0, Field[place]{"accepted",
			func(p *place) any { return phrase.AcceptedCodes(p.Caveats) }}))
}

// Pairs is the pairwise comparisons behind rankings.
func Pairs(r *query.Rankings) render.Records {
	fields := append(estimateFields(query.Pairwise, r.Inference, r.Drop),
		verdictFields(r.Context, r.Inference, false)...)
	all := Records(r.Factors, nil, fields)
	for _, ranking := range r.Rankings {
		all.Parts = append(all.Parts, Records(r.Factors, ranking.Pairs, fields).Parts...)
	}
	return all
}

// Cells has a row for each cell.
func Cells(c *query.Cells) render.Records {
	return Records(c.Factors, c.Rows,
		inside(func(c *cell) *query.Group { return &c.Group }, groupFields),
		inside(func(c *cell) *record.Model { return &c.Model }, modelFields),
		[]Field[cell]{
			{"replicates", func(c *cell) any { return c.Replicates }},
			{"complete", func(c *cell) any { return c.Complete }},
			{"scores", func(c *cell) any { return c.Scores }},
			{"failed", func(c *cell) any { return c.Failed }},
			{"missing", func(c *cell) any { return c.Missing }},
			{"mean", func(c *cell) any { return c.Mean }},
			{"sd", func(c *cell) any { return c.SD }},
			{"mc_se", func(c *cell) any { return c.MCSE }},
			{"conf_low", func(c *cell) any { return c.ConfLow }},
			{"conf_high", func(c *cell) any { return c.ConfHigh }},
		},
		list.When(c.Partial || c.Scale != "", Field[cell]{"used", func(c *cell) any { return len(c.Values) }}),
		list.When(c.Scale != "", Field[cell]{"caveats", func(c *cell) any { return phrase.CaveatCodes(c.Doubts) }}))
}

// Findings has a row for each finding of an audit.
func Findings(factors []string, findings []audit.Finding) render.Records {
	type finding = audit.Finding
	return Records(factors, findings,
		[]Field[finding]{
			{"code", func(f *finding) any { return string(f.Code) }},
			{"metric", func(f *finding) any { return f.Metric }},
			{render.ConditionField, func(f *finding) any { return f.Condition }},
		},
		inside(func(f *finding) *record.Model { return &f.Model }, modelFields),
		[]Field[finding]{
			{"replicate", func(f *finding) any { return f.Replicate }},
			{"split", func(f *finding) any { return f.Split }},
			{"detail", func(f *finding) any { return phrase.Finding(f) }},
		})
}

// unlessZero is null for a value that stands for "none".
func unlessZero[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}
