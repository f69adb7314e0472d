package present

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ceteris/cmd/internal/chart"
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

const pairRole = "pair"

// plotted is a view's estimates, as percentages if those were asked for. If it has an id, they link to the rows that
// it begins the anchors of.
func (v view) plotted(id string) plotted {
	p := v.inOwnUnits()
	if v.hasPercentages() {
		p = v.inPercent(p)
	}
	for i := 0; id != "" && i < len(p.rows); i++ {
		p.rows[i].anchor = rowAnchor(id, i)
	}
	return p
}

func (v view) inOwnUnits() plotted {
	roles := without(v.roles, partTerms)
	if len(only(roles, "first")) > 0 {
		pair := role[*estimate]{pairRole, func(e *estimate) string { return pairName(v.of.Across, e) }}
		roles = append(without(without(roles, "first"), "second"), pair)
	}
	p := plotted{
		kind: string(v.of.Kind), quantity: v.quantity(), factors: v.factors, across: v.of.Across, format: v.digits(),
		axis:           chart.Axis{Label: v.subtraction, Zero: true, Margin: v.margin(), Note: v.chartNote()},
		higherIsBetter: v.rows[0].Better == metric.Higher, reference: v.reference, along: v.of.Trend.Axis,
	}
	p.axis.Below, p.axis.Above = v.sides()
	if slices.ContainsFunc(v.rows, func(e *estimate) bool { return !math.IsNaN(e.ConfLow) }) {
		method, _ := shared(v.rows, func(e *estimate) query.Method { return e.Method })
		p.interval = methodPhrase(cmp.Or(method, v.of.Method), v.of.Confidence)
	}
	if v.margin() > 0 {
		p.margin = v.marginPhrase()
	}
	// A factor whose levels are compared names the pair, and no longer the condition.
	compared := either(v.of.Kind.Between() && !isRole(v.of.Across), string(v.of.Across), "")
	p.factors = filtered(p.factors, func(factor string) bool { return factor != compared })
	p.rows, p.roles = dataOf(v.rows, roles, func(e *estimate) datum {
		g := e.Group
		if compared != "" {
			g.Condition = filtered(g.Condition, func(f record.Factor) bool { return f.Name != compared })
		}
		return datum{
			Group: g, Model: e.Model, row: e, value: e.Estimate, low: e.ConfLow, high: e.ConfHigh,
			standing: standingOf(e), values: e.Differences,
			few: cmp.Or(e.Sample.Size, len(e.Differences), e.Replicates) <= fewReplicates,
		}
	})
	return p
}

func (v view) hasPercentages() bool {
	estimated := filtered(v.rows, func(e *estimate) bool { return finite(e.Estimate) })
	return v.of.Relative && len(estimated) > 0 &&
		!slices.ContainsFunc(estimated, func(e *estimate) bool { return !finite(e.Relative.Percent) })
}

// inPercent restates a view's data as percentages of their references, which have no units.
func (v view) inPercent(p plotted) plotted {
	for _, d := range p.rows {
		d.value, d.low, d.high = d.row.Relative.Percent, d.row.Relative.Low, d.row.Relative.High
		d.values = mapped(d.values, func(x float64) float64 { return 100 * x / d.row.MeanReference })
	}
	number := v.style.format(min(0, digitsFor(
		mapped(p.rows, func(d *datum) float64 { return d.high/2 - d.low/2 }),
		mapped(p.rows, func(d *datum) float64 { return d.value }))))
	p.format = func(x float64) string { return number(x) + either(finite(x), "%", "") }
	const unit = ", in % of the reference"
	p.quantity, p.axis.Label = p.quantity+unit, p.axis.Label+unit
	p.interval = either(p.interval == "", "", percent(v.of.Confidence)+" Fieller interval")
	p.axis.Margin, p.margin = 0, ""
	if m := v.of.Margins[v.rows[0].Metric]; v.hasMargin() && m.Relative {
		p.axis.Margin, p.margin = 100*m.Size, v.marginPhrase()
	}
	return p
}

// sides says what lies below and above zero. A slope has no better side.
func (v view) sides() (below, above string) {
	first, second := "the first", "the second"
	switch _, onePair := shared(v.rows, func(e *estimate) string { return pairName(v.of.Across, e) }); {
	case v.rows[0].Summary == query.Trend:
		return "", ""
	case v.below != "":
		return v.below, v.above
	case onePair && v.of.Kind.Between():
		first, second = pairOf(v.of.Across, v.rows[0])
	}
	if v.rows[0].Better == metric.Higher {
		first, second = second, first
	}
	return "favours " + first, "favours " + second
}

// chartNote is what qualifies a chart, which in a paper stands far from its table.
func (v view) chartNote() string {
	some := func(has func(*estimate) bool) bool { return slices.ContainsFunc(v.rows, has) }
	accepted := nonEmpty(distinct(v.rows, func(e *estimate) string { return acceptedCodes(e.Caveats) })...)
	return joined(" ", v.partsKey(),
		either(v.of.ByCase || v.of.Cluster != "" || v.of.Method == query.CorrectedT, v.assumption()+".", ""),
		either(some(wasDropped), v.droppedNote(), ""),
		either(some(wasSubstituted), "Failed fits were scored as their fallback.", ""),
		either(len(accepted) > 0, "Tested despite a doubt: "+strings.Join(accepted, ", ")+".", ""))
}

func (v view) droppedNote() string { return "Incomplete " + string(v.of.Drop) + " were left out." }

func wasDropped(e *estimate) bool     { return e.Drop.Count > 0 }
func wasSubstituted(e *estimate) bool { return e.Substituted > 0 }

// partTerms heads what each part of a decomposition subtracts. Beside the parts' names it would crowd a chart.
const partTerms = "first − second"

func (v view) partsKey() string {
	terms := only(v.roles, partTerms)
	if len(terms) == 0 {
		return ""
	}
	parts := distinct(v.rows, func(e *estimate) string { return e.Part + ": " + terms[0].of(e) })
	return "The parts are " + strings.Join(parts, "; ") + "."
}

// pairOf names the two levels that a row compares.
func pairOf(across query.Axis, e *estimate) (first, second string) {
	return levelName(across, across.Level(e.Model, e.Condition)), levelName(across, e.Versus)
}

func pairName(across query.Axis, e *estimate) string {
	first, second := pairOf(across, e)
	return first + " − " + second
}

// levelName says what a level is of, unless it names a model.
func levelName(axis query.Axis, level string) string {
	switch {
	case isRole(axis):
		return level
	case axis == query.NoiseBlocks:
		return either(level == record.NoNoise, "no noise", "noise "+level)
	}
	return either(level == "", "no "+string(axis), string(axis)+"="+level)
}

// averageLevel is in brackets, since a family or a level can be called average.
const averageLevel = "(average)"

// withAverages adds the averages to a view's rows, as one more level of what they are over.
func (v view) withAverages() view {
	v.rows = slices.Clip(v.rows)
	for _, average := range filtered(v.summaries, func(e *estimate) bool { return e.Summary == query.Average }) {
		e := *average
		for _, over := range v.of.Averaged {
			if over.Axis.Level(e.Model, e.Condition) != "" {
				continue
			}
			switch over.Axis {
			case query.Families:
				e.Family = averageLevel
			case query.NoiseBlocks:
				e.NoiseBlock = averageLevel
			default:
				factor := record.Factor{Name: string(over.Axis), Value: averageLevel}
				e.Condition = record.NewCondition(append(slices.Clip(e.Condition), factor)...)
			}
		}
		v.rows = append(v.rows, &e)
	}
	return v
}
