package view

import (
	"fmt"
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/query"
	"ceteris/stats/metric"
	"ceteris/store/record"
)

// Wording is how one kind of comparison describes a set of its rows.
type Wording struct {
	subtraction     string // the order, in full
	Term, Reference string // heads of the two means
	Roles           []phrase.Role[*estimate]
	Reading         string // what the numbers do not say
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

// EstimateGroup is a row's metric and condition.
func EstimateGroup(e *estimate) query.Group { return e.Group }

func wordingOf(c *query.Comparisons, rows []*estimate) Wording {
	var w Wording
	kind, across := c.Kind, c.Across
	switch kind {
	case query.Contrast:
		if w = contrastWording(across, c.BestOf, rows); rows[0].Versus != "" {
			w = wholeModelWording(w, c.BestOf, rows)
		}
	case query.Interaction, query.PenaltyInteraction:
		w = interactionWording(kind, across, rows)
	case query.Blocks:
		w = blockWording(rows)
	case query.Penalty:
		w = penaltyWording(rows)
	case query.Decomposition:
		w = decompositionWording(rows)
	case query.Pairwise:
		w = pairWording(across, rows)
	}
	switch rows[0].Better {
	case metric.Higher:
		w.below, w.above = w.above, w.below
	case metric.Neither:
		w.below, w.above, w.Reading = "", "", undirectedReadings[kind]
	}
	return w
}

// undirectedReadings speak of no gain, harm or best model, since the metric has no better side.
var undirectedReadings = map[query.Kind]string{
	query.Blocks:        BlockReading,
	query.Decomposition: "Only the strategy part holds the family fixed.",
}

// BlockReading goes with every output of blocks.
const BlockReading = "Each row is an average over the pairs of strategies that differ by just that block. " +
	"What the block adds may differ from one combination to another."

func contrastWording(across query.Axis, bestOf []string, rows []*estimate) Wording {
	baseline := rows[0].Baseline
	if len(bestOf) > 0 {
		baseline = "the best of " + record.List(bestOf, 6)
	}
	w := Wording{
		subtraction: fmt.Sprintf("each %s − %s", across, baseline),
		Term:        "mean", Reference: headOr(baseline, "baseline"),
		below: "better", above: "worse",
	}
	roles := phrase.ModelRoles(rows, estimateModel)
	w.Roles = slices.Concat(phrase.Only(roles, string(across.Other())), phrase.Only(roles, string(across)),
		phrase.Only(roles, phrase.NoiseBlock))
	if compared, same := list.Shared(rows, func(e *estimate) string { return across.Of(e.Model) }); same {
		w.subtraction, w.Term = compared+" − "+baseline, headOr(compared, "mean")
		if len(w.Roles) > 1 {
			w.Roles = phrase.Without(w.Roles, string(across))
		}
	}
	if len(bestOf) > 0 {
		w.Reference = "best"
		w.Reading = "The interval and the p-values pay for picking the best candidate after seeing the scores."
	}
	return w
}

// OneModel names the model with which a row of whole models compares.
func OneModel(e *estimate, bestOf []string) string {
	if len(bestOf) > 0 {
		return "the best of " + record.List(bestOf, 6) + " in " + e.Versus
	}
	return e.Versus + "/" + e.Baseline
}

// wholeModelWording changes a contrast's wording for rows that hold neither the family nor the strategy fixed.
func wholeModelWording(w Wording, bestOf []string, rows []*estimate) Wording {
	w.subtraction, w.Term = "each model − "+OneModel(rows[0], bestOf), "mean"
	w.Roles = phrase.ModelRoles(rows, estimateModel)
	if only, same := list.Shared(rows, func(e *estimate) string { return list.Join("/", e.Family, e.Strategy) }); same {
		w.subtraction = only + " − " + OneModel(rows[0], bestOf)
	}
	if len(bestOf) == 0 {
		w.Reference = headOr(OneModel(rows[0], nil), "baseline")
	}
	return w
}

func interactionWording(kind query.Kind, across query.Axis, rows []*estimate) Wording {
	first := phrase.Role[*estimate]{Head: "first",
		Of: func(e *estimate) string { return across.Level(e.Model, e.Condition) }}
	second := phrase.Role[*estimate]{Head: "second", Of: func(e *estimate) string { return e.Versus }}
	w := Wording{
		Roles: append(phrase.Without(phrase.ModelRoles(rows, estimateModel), phrase.AxisName(across)), first, second),
		Term:  "in first", Reference: "in second",
	}
	inner := fmt.Sprintf("(strategy − %s)", rows[0].Baseline)
	if compared, same := list.Shared(rows, func(e *estimate) string { return e.Strategy }); same {
		inner = fmt.Sprintf("(%s − %s)", compared, rows[0].Baseline)
	}
	level := list.Either(phrase.IsRole(across), string(across), "level of "+phrase.AxisName(across))
	favourable := "negative"
	if rows[0].Better == metric.Higher {
		favourable = "positive"
	}
	w.Reading = fmt.Sprintf("A %s difference means that the first %s gains more, or loses less, than the second. "+
		"It does not say which model is best.", favourable, level)
	if kind == query.PenaltyInteraction {
		inner = "(with noise − without)"
		w.Reading = fmt.Sprintf("A %s difference means that the penalty is smaller for the first %s than "+
			"for the second.", favourable, level)
	}
	one, sameFirst := list.Shared(rows, first.Of)
	two, sameSecond := list.Shared(rows, second.Of)
	if sameFirst && sameSecond {
		if !phrase.IsRole(across) {
			one, two = string(across)+"="+one, string(across)+"="+two
		}
		if held := w.Roles[:len(w.Roles)-2]; len(held) > 0 {
			w.Roles = held
		}
		w.subtraction = fmt.Sprintf("%s in %s − the same in %s", inner, one, two)
		w.Term, w.Reference = headOr("in "+one, w.Term), headOr("in "+two, w.Reference)
	} else {
		w.subtraction = fmt.Sprintf("%s in the first %s − the same in the second", inner, level)
	}
	return w
}

func blockWording(rows []*estimate) Wording {
	return Wording{
		subtraction: "with the block − without", Term: "with", Reference: "without",
		Roles: append(phrase.ModelRoles(rows, estimateModel),
			phrase.Role[*estimate]{Head: "block", Of: func(e *estimate) string { return e.Block }}),
		below: "better", above: "worse",
		Reading: BlockReading,
	}
}

func penaltyWording(rows []*estimate) Wording {
	w := Wording{
		subtraction: "with the noise block − without", Term: "with", Reference: "without",
		Roles: phrase.ModelRoles(rows, estimateModel),
		below: "apparently better", above: "worse",
	}
	has := func(v query.Verdict) bool {
		return slices.ContainsFunc(rows, func(e *estimate) bool { return e.Verdict == v })
	}
	w.Reading = list.Join(" ", slices.Concat(
		list.When(has(query.Better),
			"A gain from a noise block is only an apparent improvement: it does not show that the block holds signal."),
		list.When(has(query.Inconclusive),
			"Inconclusive does not mean harmless: only a margin can show that the harm is small."),
	)...)
	return w
}

func decompositionWording(rows []*estimate) Wording {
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
	return Wording{
		subtraction: terms(rows[0]) + ", in parts", Term: "first", Reference: "second",
		Roles: append([]phrase.Role[*estimate]{
			{Head: "part", Of: func(e *estimate) string { return e.Part }},
			{Head: partTerms, Of: terms},
		}, phrase.Only(phrase.ModelRoles(rows, estimateModel), phrase.NoiseBlock)...),
		below: "better", above: "worse",
		Reading: "The total is not an integration gain: only the strategy part holds the family fixed.",
	}
}

func pairWording(of query.Axis, rows []*estimate) Wording {
	w := Wording{
		subtraction: "the first " + string(of) + " − the second", Term: "of first", Reference: "of second",
	}
	if of != query.AllCells {
		w.Roles = phrase.Without(phrase.ModelRoles(rows, estimateModel), string(of))
	}
	w.Roles = append(w.Roles,
		phrase.Role[*estimate]{Head: "first", Of: func(e *estimate) string { return of.Of(e.Model) }},
		phrase.Role[*estimate]{Head: "second", Of: func(e *estimate) string { return e.Versus }})
	return w
}
