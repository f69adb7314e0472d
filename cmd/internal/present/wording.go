package present

import (
	"fmt"
	"slices"

	"ceteris/query"
	"ceteris/stats/metric"
	"ceteris/store/record"
)

// wording is how one kind of comparison describes a set of its rows.
type wording struct {
	subtraction     string // the order, in full
	term, reference string // heads of the two means
	roles           []role[*estimate]
	reading         string // what the numbers do not say
	// below and above say what each side of zero means, for the kinds that have charts.
	below, above string
}

// A longer label than this would widen a column of short numbers.
const longestHead = 14

func headOr(label, fallback string) string {
	if label == "" || len(label) > longestHead {
		return fallback
	}
	return label
}

func estimateModel(e *estimate) record.Model { return e.Model }
func estimateGroup(e *estimate) query.Group  { return e.Group }

func wordingOf(c *query.Comparisons, rows []*estimate) wording {
	var w wording
	kind, across := c.Kind, c.Across
	switch kind {
	case query.Contrast:
		w = contrastWording(across, c.BestOf, rows)
	case query.Interaction, query.PenaltyInteraction:
		w = interactionWording(kind, across, rows)
	case query.Penalty:
		w = penaltyWording(rows)
	case query.Decomposition:
		w = decompositionWording(rows)
	case query.Pairwise:
		w = pairWording(across, rows)
	}
	if rows[0].Better == metric.Higher {
		w.below, w.above = w.above, w.below
	}
	return w
}

// The functions below word the sides of zero for a metric in which lower is better.

func contrastWording(across query.Axis, bestOf []string, rows []*estimate) wording {
	baseline := rows[0].Baseline
	if len(bestOf) > 0 {
		baseline = "the best of " + record.List(bestOf, 6)
	}
	w := wording{
		subtraction: fmt.Sprintf("each %s − %s", across, baseline),
		term:        "mean", reference: headOr(baseline, "baseline"),
		below: "better", above: "worse",
	}
	roles := modelRoles(rows, estimateModel)
	w.roles = slices.Concat(only(roles, string(other(across))), only(roles, string(across)), only(roles, noiseBlock))
	if compared, same := shared(rows, func(e *estimate) string { return across.Of(e.Model) }); same {
		w.subtraction, w.term = compared+" − "+baseline, headOr(compared, "mean")
		if len(w.roles) > 1 {
			w.roles = without(w.roles, string(across))
		}
	}
	if len(bestOf) > 0 {
		w.reference = "best"
		w.reading = "The interval and the p-values pay for picking the best candidate after seeing the scores."
	}
	return w
}

func interactionWording(kind query.Kind, across query.Axis, rows []*estimate) wording {
	first := role[*estimate]{"first", func(e *estimate) string { return across.Level(e.Model, e.Condition) }}
	second := role[*estimate]{"second", func(e *estimate) string { return e.Versus }}
	w := wording{
		roles: append(without(modelRoles(rows, estimateModel), axisName(across)), first, second),
		term:  "in first", reference: "in second",
	}
	inner := fmt.Sprintf("(strategy − %s)", rows[0].Baseline)
	if compared, same := shared(rows, func(e *estimate) string { return e.Strategy }); same {
		inner = fmt.Sprintf("(%s − %s)", compared, rows[0].Baseline)
	}
	level := either(isRole(across), string(across), "level of "+axisName(across))
	favourable := "negative"
	if rows[0].Better == metric.Higher {
		favourable = "positive"
	}
	w.reading = fmt.Sprintf("A %s difference means that the first %s gains more, or loses less, than the second. "+
		"It does not say which model is best.", favourable, level)
	if kind == query.PenaltyInteraction {
		inner = "(with noise − without)"
		w.reading = fmt.Sprintf("A %s difference means that the penalty is smaller for the first %s than "+
			"for the second.", favourable, level)
	}
	one, sameFirst := shared(rows, first.of)
	two, sameSecond := shared(rows, second.of)
	if sameFirst && sameSecond {
		if !isRole(across) {
			one, two = string(across)+"="+one, string(across)+"="+two
		}
		if held := w.roles[:len(w.roles)-2]; len(held) > 0 {
			w.roles = held
		}
		w.subtraction = fmt.Sprintf("%s in %s − the same in %s", inner, one, two)
		w.term, w.reference = headOr("in "+one, w.term), headOr("in "+two, w.reference)
	} else {
		w.subtraction = fmt.Sprintf("%s in the first %s − the same in the second", inner, level)
	}
	return w
}

func penaltyWording(rows []*estimate) wording {
	w := wording{
		subtraction: "with the noise block − without", term: "with", reference: "without",
		roles: modelRoles(rows, estimateModel),
		below: "apparently better", above: "worse",
	}
	has := func(v query.Verdict) bool {
		return slices.ContainsFunc(rows, func(e *estimate) bool { return e.Verdict == v })
	}
	w.reading = joined(" ", slices.Concat(
		when(has(query.Better),
			"A gain from a noise block is only an apparent improvement: it does not show that the block holds signal."),
		when(has(query.Inconclusive),
			"Inconclusive does not mean harmless: only a margin can show that the harm is small."),
	)...)
	return w
}

func decompositionWording(rows []*estimate) wording {
	terms := func(e *estimate) string {
		chosen, between, reference := e.Family+"/"+e.Strategy, e.Family+"/"+e.Baseline, e.Versus+"/"+e.Baseline
		switch e.Part {
		case string(query.Strategies):
			return chosen + " − " + between
		case string(query.Families):
			return between + " − " + reference
		}
		return chosen + " − " + reference
	}
	return wording{
		subtraction: terms(rows[0]) + ", in parts", term: "first", reference: "second",
		roles: append([]role[*estimate]{
			{"part", func(e *estimate) string { return e.Part }},
			{partTerms, terms},
		}, only(modelRoles(rows, estimateModel), noiseBlock)...),
		below: "better", above: "worse",
		reading: "The total is not an integration gain: only the strategy part holds the family fixed.",
	}
}

func pairWording(of query.Axis, rows []*estimate) wording {
	w := wording{
		subtraction: "the first " + string(of) + " − the second", term: "of first", reference: "of second",
	}
	if of != query.AllCells {
		w.roles = without(modelRoles(rows, estimateModel), string(of))
	}
	w.roles = append(w.roles,
		role[*estimate]{"first", func(e *estimate) string { return of.Of(e.Model) }},
		role[*estimate]{"second", func(e *estimate) string { return e.Versus }})
	return w
}

func only[T any](roles []role[T], head string) []role[T] {
	return filtered(roles, func(r role[T]) bool { return r.head == head })
}

func without[T any](roles []role[T], head string) []role[T] {
	return filtered(roles, func(r role[T]) bool { return r.head != head })
}
