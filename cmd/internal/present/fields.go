// Package present turns results into documents. It holds all their wording and every field of CSV
// and JSON, and computes no statistics.
package present

import (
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
			{"wins", func(e *estimate) any { return e.Wins }},
			{"ties", func(e *estimate) any { return e.Ties }},
			{"losses", func(e *estimate) any { return e.Losses }},
			{"verdict", func(e *estimate) any { return string(e.Verdict) }},
			{"method", func(*estimate) any { return string(inference.Method) }},
			{"cases", func(e *estimate) any { return string(e.Cases) }},
			{"caveats", func(e *estimate) any { return caveatCodes(e.Caveats) }},
		},
		when(inference.Method == query.Wilcoxon, field[estimate]{"pseudomedian", func(e *estimate) any { return e.Pseudomedian }}),
		when(inference.Margin > 0, []field[estimate]{
			{"margin", func(*estimate) any { return inference.Margin }},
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

func estimateRecords(c *query.Comparisons) render.Records {
	return records(c.Factors, c.Rows, estimateFields(c.Kind, c.Inference, c.Drop))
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
		when(r.Drop != "", inside(func(p *place) *query.Dropped { return &p.Drop }, dropFields)...))
}

func pairRecords(r *query.Rankings) render.Records {
	fields := estimateFields(query.Pairwise, r.Inference, r.Drop)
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

func caveatCodes(caveats []query.Caveat) string {
	return strings.Join(distinct(caveats, func(c query.Caveat) string { return c.Code }), ";")
}

// unlessZero is null for a value that stands for "none".
func unlessZero[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}
