package view

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/query"
	"ceteris/stats/metric"
	"ceteris/store/record"
)

var standings = map[query.Verdict]chart.Standing{
	query.Better: chart.Better, query.Worse: chart.Worse, query.Differs: chart.Differs,
	query.Inconclusive: chart.Inconclusive, query.Identical: chart.Identical, query.NotTested: chart.NotTested,
}

func standingOf(e *estimate) chart.Standing {
	if len(e.Withheld()) > 0 {
		return chart.Withheld
	}
	return standings[e.Verdict]
}

// Values is a view's estimates, as percentages if those were asked for. If it has an id, they link to the rows that
// it begins the anchors of.
func (v Comparison) Values(id string) Values {
	p := v.InOwnUnits()
	if v.HasPercentages() {
		p = v.inPercent(p)
	}
	for i := 0; id != "" && i < len(p.Rows); i++ {
		p.Rows[i].Anchor = RowAnchor(id, i)
	}
	return p
}

// InOwnUnits is the estimates in the metric's units.
func (v Comparison) InOwnUnits() Values {
	roles := phrase.Without(v.Roles, partTerms)
	if len(phrase.Only(roles, "first")) > 0 {
		pair := phrase.Role[*estimate]{Head: phrase.PairRole,
			Of: func(e *estimate) string { return phrase.PairName(v.Of.Across, e) }}
		roles = append(phrase.Without(phrase.Without(roles, "first"), "second"), pair)
	}
	p := Values{
		Kind: string(v.Of.Kind), Quantity: v.Quantity(), Factors: v.Factors, Across: v.Of.Across, Format: v.Digits(),
		Axis:    chart.Axis{Label: v.subtraction, Zero: true, Margin: v.Margin()},
		Measure: phrase.Metric(v.Rows, EstimateGroup), Mark: "mean difference", Notes: v.chartNotes(),
		Basis: []string{v.Assumption() + ".", v.adjusted()}, Order: v.Of.Order, Display: v.style.Display,
		HigherIsBetter: v.Rows[0].Better == metric.Higher, Reference: v.Reference, Along: v.Of.Trend.Axis,
	}
	p.Axis.Below, p.Axis.Above = v.sides()
	if slices.ContainsFunc(v.Rows, func(e *estimate) bool { return !math.IsNaN(e.ConfLow) }) {
		method, _ := list.Shared(v.Rows, func(e *estimate) query.Method { return e.Method })
		p.Interval = phrase.Method(cmp.Or(method, v.Of.Method), v.Of.Confidence)
	}
	if v.Margin() > 0 {
		p.Margin = v.MarginPhrase()
	}
	// A factor whose levels are compared names the pair, and no longer the condition.
	compared := list.Either(v.Of.Kind.Between() && !phrase.IsRole(v.Of.Across), string(v.Of.Across), "")
	p.Factors = list.Filter(p.Factors, func(factor string) bool { return factor != compared })
	p.Rows, p.Roles = dataOf(v.Rows, roles, func(e *estimate) Datum {
		g := e.Group
		if compared != "" {
			g.Condition = list.Filter(g.Condition, func(f record.Factor) bool { return f.Name != compared })
		}
		return Datum{
			Group: g, Model: e.Model, Row: e, Value: e.Estimate, Low: e.ConfLow, High: e.ConfHigh,
			Standing: standingOf(e), Values: e.Differences,
			Few: cmp.Or(e.Sample.Size, len(e.Differences), e.Replicates) <= FewReplicates,
		}
	})
	return p
}

// HasPercentages reports whether percentages were asked for, and every estimate has one.
func (v Comparison) HasPercentages() bool {
	estimated := list.Filter(v.Rows, func(e *estimate) bool { return phrase.Finite(e.Estimate) })
	return v.Of.Relative && len(estimated) > 0 &&
		!slices.ContainsFunc(estimated, func(e *estimate) bool { return !phrase.Finite(e.Relative.Percent) })
}

// inPercent restates a view's data as percentages of their references, which have no units.
func (v Comparison) inPercent(p Values) Values {
	for _, d := range p.Rows {
		d.Value, d.Low, d.High = d.Row.Relative.Percent, d.Row.Relative.Low, d.Row.Relative.High
		d.Values = list.Map(d.Values, func(x float64) float64 { return 100 * x / d.Row.MeanReference })
	}
	number := v.style.Format(min(0, phrase.DigitsFor(
		list.Map(p.Rows, func(d *Datum) float64 { return d.High/2 - d.Low/2 }),
		list.Map(p.Rows, func(d *Datum) float64 { return d.Value }))))
	p.Format = func(x float64) string { return number(x) + list.Either(phrase.Finite(x), "%", "") }
	const unit = ", in % of the reference"
	p.Quantity, p.Axis.Label, p.Unitless = p.Quantity+unit, p.Axis.Label+unit, true
	p.Interval = list.Either(p.Interval == "", "", phrase.Percent(v.Of.Confidence)+" Fieller interval")
	p.Axis.Margin, p.Margin = 0, ""
	if m := v.Of.Margins[v.Rows[0].Metric]; v.HasMargin() && m.Relative {
		p.Axis.Margin, p.Margin = 100*m.Size, v.MarginPhrase()
	}
	return p
}

// sides says what lies below and above zero. A slope has no better side.
func (v Comparison) sides() (below, above string) {
	first, second := "the first", "the second"
	switch _, onePair := list.Shared(v.Rows, func(e *estimate) string { return phrase.PairName(v.Of.Across, e) }); {
	case v.Rows[0].Summary == query.Trend, v.Rows[0].Better == metric.Neither:
		return "", ""
	case v.below != "":
		return v.below, v.above
	case onePair && v.Of.Kind.Between():
		first, second = phrase.PairOf(v.Of.Across, v.Rows[0])
	}
	if v.Rows[0].Better == metric.Higher {
		first, second = second, first
	}
	return "favours " + first, "favours " + second
}

// adjusted says what the verdicts allow for.
func (v Comparison) adjusted() string {
	switch tests := slices.Max(list.Map(v.Rows, func(e *estimate) int { return e.Tests })); {
	case tests < 2:
		return ""
	case v.Of.Adjust == query.NoAdjustment:
		return "Verdicts are not adjusted for the number of tests."
	}
	return "Verdicts allow for the number of tests, by " + phrase.AdjustmentName(v.Of.Adjust) + "."
}

// chartNotes is what qualifies a chart, which in a paper stands far from its table.
func (v Comparison) chartNotes() []string {
	some := func(has func(*estimate) bool) bool { return slices.ContainsFunc(v.Rows, has) }
	accepted := list.NonEmpty(list.Distinct(v.Rows,
		func(e *estimate) string { return phrase.AcceptedCodes(e.Caveats) })...)
	return list.NonEmpty(v.PartsKey(), list.Either(v.Of.Kind == query.Blocks, BlockReading, ""),
		list.Either(v.Of.ByCase || v.Of.Cluster != "" || v.Of.Method == query.CorrectedT, v.Assumption()+".", ""),
		list.Either(some(WasDropped), v.DroppedNote(), ""),
		list.Either(some(WasSubstituted), FallbackNote, ""),
		list.Either(len(accepted) > 0, "Tested despite a doubt: "+strings.Join(accepted, ", ")+".", ""))
}

// FallbackNote says what --on-failure did.
const FallbackNote = "Failed fits were scored as their fallback."

// DroppedNote says what --drop-incomplete did.
func (v Comparison) DroppedNote() string {
	return "Incomplete " + string(v.Of.Drop) + " were left out."
}

// WasDropped reports whether a row left out replicates or splits.
func WasDropped(e *estimate) bool { return e.Drop.Count > 0 }

// WasSubstituted reports whether a row has failed fits that were scored as a fallback.
func WasSubstituted(e *estimate) bool { return e.Substituted > 0 }

// partTerms heads what each part of a decomposition subtracts. Beside the parts' names it would crowd a chart.
const partTerms = "first − second"

// PartsKey says what each part of a decomposition subtracts.
func (v Comparison) PartsKey() string {
	terms := phrase.Only(v.Roles, partTerms)
	if len(terms) == 0 {
		return ""
	}
	parts := list.Distinct(v.Rows, func(e *estimate) string { return e.Part + ": " + terms[0].Of(e) })
	return "The parts are " + strings.Join(parts, "; ") + "."
}

// WithAverages adds the averages to a view's rows, as one more level of what they are over.
func (v Comparison) WithAverages() Comparison {
	v.Rows = slices.Clip(v.Rows)
	for _, average := range list.Filter(v.summaries, func(e *estimate) bool { return e.Summary == query.Average }) {
		e := *average
		for _, over := range v.Of.Averaged {
			if over.Axis.Level(e.Model, e.Condition) != "" {
				continue
			}
			switch over.Axis {
			case query.Families:
				e.Family = phrase.AverageLevel
			case query.NoiseBlocks:
				e.NoiseBlock = phrase.AverageLevel
			default:
				factor := record.Factor{Name: string(over.Axis), Value: phrase.AverageLevel}
				e.Condition = record.NewCondition(append(slices.Clip(e.Condition), factor)...)
			}
		}
		v.Rows = append(v.Rows, &e)
	}
	return v
}
