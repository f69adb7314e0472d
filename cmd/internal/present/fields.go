// Package present turns results into documents. It holds all their wording and every field of CSV
// and JSON, and computes no statistics.
package present

import (
	"maps"
	"slices"
	"strings"

	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/store/record"
)

// field is a column of CSV, and a member of each row of JSON. The names are a public contract.
type field[T any] struct {
	name  string
	value func(*T) any
}

func records[T any](factors []string, rows []T, lists ...[]field[T]) render.Records {
	fields := slices.Concat(lists...)
	return render.Records{
		Fields:  mapped(fields, func(f field[T]) string { return f.name }),
		Factors: factors,
		Values: func(yield func([]any) bool) {
			values := make([]any, len(fields))
			for i := range rows {
				for j, f := range fields {
					values[j] = f.value(&rows[i])
				}
				if !yield(values) {
					return
				}
			}
		},
	}
}

// inside lifts the fields of a part of a row to the row.
func inside[Row, Part any](part func(*Row) *Part, fields []field[Part]) []field[Row] {
	return mapped(fields, func(f field[Part]) field[Row] {
		return field[Row]{f.name, func(r *Row) any { return f.value(part(r)) }}
	})
}

var groupFields = []field[query.Group]{
	{"metric", func(g *query.Group) any { return g.Metric }},
	{render.ConditionField, func(g *query.Group) any { return g.Condition }},
}

var modelFields = []field[record.Model]{
	{"family", func(m *record.Model) any { return m.Family }},
	{"strategy", func(m *record.Model) any { return m.Strategy }},
	{"noise_block", func(m *record.Model) any { return m.NoiseBlock }},
}

var dropFields = []field[query.Dropped]{
	{"dropped", func(d *query.Dropped) any { return d.Count }},
	{"dropped_by", func(d *query.Dropped) any { return strings.Join(mapped(d.By, record.Model.String), ";") }},
}

type estimate = query.Estimate

// countedDifferences is null for a row that has no one list of differences to count.
func countedDifferences(e *estimate, n int) any {
	if e.Differences == nil && e.Replicates > 0 {
		return nil
	}
	return n
}

func estimateFields(kind query.Kind, inference query.Inference, drop query.Unit) []field[estimate] {
	return slices.Concat(
		inside(func(e *estimate) *query.Group { return &e.Group }, groupFields),
		inside(func(e *estimate) *record.Model { return &e.Model }, modelFields),
		[]field[estimate]{
			{"baseline", func(e *estimate) any { return e.Baseline }},
			{"versus", func(e *estimate) any { return e.Versus }},
		},
		when(kind == query.Decomposition, field[estimate]{"part", func(e *estimate) any { return e.Part }}),
		[]field[estimate]{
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
			{"caveats", func(e *estimate) any { return caveatCodes(e.Caveats) }},
		},
		when(inference.Method == query.Wilcoxon,
			field[estimate]{"pseudomedian", func(e *estimate) any { return e.Pseudomedian }}),
		when(len(inference.Margins) > 0, []field[estimate]{
			{"margin", func(e *estimate) any { return e.Margin.Size }},
			{"margin_low", func(e *estimate) any { return e.Margin.Low }},
			{"margin_high", func(e *estimate) any { return e.Margin.High }},
			{"p_non_inferior", func(e *estimate) any { return e.Margin.PNonInferior }},
			{"p_equivalent", func(e *estimate) any { return e.Margin.PEquivalent }},
			{"margin_verdict", func(e *estimate) any { return string(e.Margin.Verdict) }},
			{"replicates_needed", func(e *estimate) any { return unlessZero(e.Margin.ReplicatesNeeded) }},
		}...),
		when(drop != "", append(inside(func(e *estimate) *query.Dropped { return &e.Drop }, dropFields),
			field[estimate]{"estimate_min", func(e *estimate) any { return e.Drop.EstimateMin }},
			field[estimate]{"estimate_max", func(e *estimate) any { return e.Drop.EstimateMax }},
		)...),
	)
}

// verdictFields follow estimateFields. They come last, so that each of those keeps its place whatever is asked.
func verdictFields(c query.Context, i query.Inference, summaries bool) []field[estimate] {
	relativeMargin := slices.ContainsFunc(slices.Collect(maps.Values(i.Margins)),
		func(m query.Margin) bool { return m.Relative })
	return slices.Concat(
		[]field[estimate]{{"p_adjusted", func(e *estimate) any { return e.PAdjusted }}},
		when(len(i.Margins) > 0,
			field[estimate]{"p_margin_adjusted", func(e *estimate) any { return e.Margin.PAdjusted }}),
		when(relativeMargin, field[estimate]{"margin_relative", func(e *estimate) any {
			if m := i.Margins[e.Metric]; m.Relative && e.Margin.Verdict != "" {
				percent, _ := record.Number(given(100 * m.Size))
				return percent
			}
			return nil
		}}),
		when(i.Relative, []field[estimate]{
			{"relative", func(e *estimate) any { return e.Relative.Percent }},
			{"relative_low", func(e *estimate) any { return e.Relative.Low }},
			{"relative_high", func(e *estimate) any { return e.Relative.High }},
		}...),
		when(summaries, []field[estimate]{
			{"summary", func(e *estimate) any { return string(e.Summary) }},
			{"consistency", func(e *estimate) any { return string(e.Consistency) }},
		}...),
		when(i.ByCase || i.Cluster != "", []field[estimate]{
			{"unit", func(e *estimate) any { return either(e.Sample.Clustered, "cluster", "case") }},
			{"sample_size", func(e *estimate) any { return e.Sample.Size }},
		}...),
		when(i.ByCase, field[estimate]{"seeds", func(e *estimate) any { return e.Sample.Seeds }}),
		when(c.OnFailure != "", field[estimate]{"substituted", func(e *estimate) any { return e.Substituted }}),
		when(len(i.Accept) > 0, field[estimate]{"accepted", func(e *estimate) any { return acceptedCodes(e.Caveats) }}),
	)
}

// withSummaries lists each metric's rows, and then its summaries.
func withSummaries(c *query.Comparisons) []*estimate {
	all := append(pointers(c.Rows), pointers(c.Summaries)...)
	if len(c.Summaries) > 0 {
		slices.SortStableFunc(all, func(a, b *estimate) int { return record.Compare(a.Metric, b.Metric) })
	}
	return all
}

func estimateRecords(c *query.Comparisons) render.Records {
	fields := append(estimateFields(c.Kind, c.Inference, c.Drop),
		verdictFields(c.Context, c.Inference, len(c.Summaries) > 0)...)
	if len(c.Summaries) == 0 {
		return records(c.Factors, c.Rows, fields)
	}
	return records(c.Factors, withSummaries(c), inside(func(e **estimate) *estimate { return *e }, fields))
}

// reportRows is every estimate of a report, each with the comparison that it belongs to.
func reportRows(r *query.Report) render.Records {
	type row struct {
		kind query.Kind
		*estimate
	}
	var rows []row
	summaries := false
	for _, part := range comparisonsOf(r) {
		rows = append(rows, mapped(withSummaries(part), func(e *estimate) row { return row{part.Kind, e} })...)
		summaries = summaries || len(part.Summaries) > 0
	}
	fields := append(estimateFields(query.Contrast, r.Inference, r.Drop),
		verdictFields(r.Context, r.Inference, summaries)...)
	return records(r.Factors, rows,
		[]field[row]{{"comparison", func(r *row) any { return string(r.kind) }}},
		inside(func(r *row) *estimate { return r.estimate }, fields))
}

func overallRecords(c *query.Comparisons) render.Records {
	return records(c.Factors, c.Overall,
		inside(func(t *overallTest) *query.Group { return &t.Group }, groupFields),
		inside(func(t *overallTest) *record.Model { return &t.Model }, modelFields),
		[]field[overallTest]{
			{"baseline", func(t *overallTest) any { return t.Baseline }},
			{"levels", func(t *overallTest) any { return t.Levels }},
			{"replicates", func(t *overallTest) any { return t.Replicates }},
			{"statistic", func(t *overallTest) any { return t.Statistic }},
			{"df1", func(t *overallTest) any { return t.DF1 }},
			{"df2", func(t *overallTest) any { return t.DF2 }},
			{"epsilon", func(t *overallTest) any { return t.Epsilon }},
			{"p_value", func(t *overallTest) any { return t.PValue }},
			{"caveats", func(t *overallTest) any { return caveatCodes(t.Caveats) }},
			{"p_adjusted", func(t *overallTest) any { return t.PAdjusted }},
			{"verdict", func(t *overallTest) any { return string(t.Verdict) }},
		})
}

func rankRecords(r *query.Rankings) render.Records {
	type place struct {
		*query.Ranking
		query.Ranked
	}
	var places []place
	for i := range r.Rankings {
		for _, entry := range r.Rankings[i].Entries {
			places = append(places, place{&r.Rankings[i], entry})
		}
	}
	return records(r.Factors, places,
		inside(func(p *place) *query.Group { return &p.Group }, groupFields),
		inside(func(p *place) *record.Model { return &p.Model }, modelFields),
		[]field[place]{
			{"replicates", func(p *place) any { return p.Replicates }},
			{"mean", func(p *place) any { return p.Mean }},
			{"mean_rank", func(p *place) any { return p.MeanRank }},
			{"statistic", func(p *place) any { return p.Statistic }},
			{"df", func(p *place) any { return p.DF }},
			{"p_value", func(p *place) any { return p.PValue }},
			{"cases", func(p *place) any { return string(p.Cases) }},
			{"caveats", func(p *place) any { return caveatCodes(p.Caveats) }},
		},
		when(r.Drop != "", inside(func(p *place) *query.Dropped { return &p.Drop }, dropFields)...),
		[]field[place]{{"may_be_best", func(p *place) any { return p.MayBeBest }}},
		when(r.OnFailure != "", field[place]{"substituted", func(p *place) any { return p.Substituted }}),
		when(len(r.Accept) > 0, field[place]{"accepted", func(p *place) any { return acceptedCodes(p.Caveats) }}))
}

func pairRecords(r *query.Rankings) render.Records {
	fields := append(estimateFields(query.Pairwise, r.Inference, r.Drop),
		verdictFields(r.Context, r.Inference, false)...)
	all := records(r.Factors, nil, fields)
	all.Values = func(yield func([]any) bool) {
		for _, ranking := range r.Rankings {
			for values := range records(r.Factors, ranking.Pairs, fields).Values {
				if !yield(values) {
					return
				}
			}
		}
	}
	return all
}

func cellRecords(c *query.Cells) render.Records {
	return records(c.Factors, c.Rows,
		inside(func(c *cell) *query.Group { return &c.Group }, groupFields),
		inside(func(c *cell) *record.Model { return &c.Model }, modelFields),
		[]field[cell]{
			{"replicates", func(c *cell) any { return c.Replicates }},
			{"complete", func(c *cell) any { return c.Complete }},
			{"scores", func(c *cell) any { return c.Scores }},
			{"failed", func(c *cell) any { return c.Failed }},
			{"missing", func(c *cell) any { return c.Missing }},
			{"mean", func(c *cell) any { return c.Mean }},
			{"sd", func(c *cell) any { return c.SD }},
			{"mc_se", func(c *cell) any { return c.MCSE }},
		})
}

func findingRecords(factors []string, findings []audit.Finding) render.Records {
	type finding = audit.Finding
	return records(factors, findings,
		[]field[finding]{
			{"code", func(f *finding) any { return string(f.Code) }},
			{"metric", func(f *finding) any { return f.Metric }},
			{render.ConditionField, func(f *finding) any { return f.Condition }},
		},
		inside(func(f *finding) *record.Model { return &f.Model }, modelFields),
		[]field[finding]{
			{"replicate", func(f *finding) any { return f.Replicate }},
			{"split", func(f *finding) any { return f.Split }},
			{"detail", func(f *finding) any { return detail(f) }},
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
