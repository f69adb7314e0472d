package audit

import (
	"math"
	"slices"

	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/store/advice"
)

// Offer is settings that lift all the findings of one code. Unlike a remedy, it asks the same question, and is right
// only if the study is as it supposes.
type Offer struct {
	Code     Code
	Lead     string // such as "If these were never meant to be run, add:"
	Settings []advice.Choice
}

// offers lists those that the question could take, and that are known to work.
func offers(all []*Findings, scope Scope) (found []Offer) {
	if scope.Uncrossed != nil && neverMeant(all) {
		found = scope.Uncrossed()
	}
	if scope.MayOwnSplits && lifts(all, MissingScore, func(o *Options) { o.OwnSplits = true }) {
		found = append(found, Offer{MissingScore, "If the splits are seeds, which models need not share, add:",
			[]advice.Choice{setting.OwnSplits.To()}})
	}
	for _, code := range []Code{FailedScore, CaseMismatch} {
		if scope.DropCases != nil && lifts(all, code, func(o *Options) { o.Drop = TestCases }) {
			found = append(found, Offer{code, "To compare the models on the cases that they all have, use:",
				scope.DropCases})
		}
	}
	return append(found, asReplicates(all)...)
}

// neverMeant reports whether cells are missing, and only those that a design which is not crossed would not have.
func neverMeant(all []*Findings) (some bool) {
	for l := range leads(all, MissingCell) {
		if all[0].grid.Design.Pairs(l.Family, l.Strategy) {
			return false
		}
		some = true
	}
	return some
}

// lifts audits again, under other options, the grids that have findings of a code. It reports whether those findings
// go, and no mismatch of cases comes in their place.
func lifts(all []*Findings, code Code, change func(*Options)) (some bool) {
	for _, before := range all {
		if !before.has(code) {
			continue
		}
		options := before.options
		change(&options)
		if _, after := Grid(before.grid, options); after.has(code) ||
			after.has(CaseMismatch) && !before.has(CaseMismatch) {
			return false
		}
		some = true
	}
	return some
}

func (f *Findings) has(code Code) bool {
	return f != nil && slices.ContainsFunc(f.groups, func(g group) bool { return g.code == code })
}

// drops lists the units whose gaps could be left out, with something still to compare.
func drops(all []*Findings, r *Refusal) (found []advice.Choice) {
	seeds := slices.ContainsFunc(r.Offers, func(o Offer) bool { return o.Code == MissingScore })
	for _, unit := range []Unit{Replicates, Splits} {
		if slices.ContainsFunc(all, func(f *Findings) bool { return f.leavesSome(unit, seeds) }) {
			found = append(found, setting.DropIncomplete.To(string(unit)))
		}
	}
	return found
}

// leavesSome reports whether a grid has several of a unit, and two cells that have some whole. If the splits may be
// seeds, one of them in each replicate is too few: that would throw away most of the study.
func (f *Findings) leavesSome(unit Unit, seeds bool) bool {
	g, least, usable := f.grid, 1, 0
	switch {
	case unit == Replicates && len(g.Replicates) < 2:
		return false
	case unit == Splits && (len(g.Splits) == len(g.Replicates) || f.options.OwnSplits):
		return false
	case unit == Splits && seeds:
		least = len(g.Replicates) + 1
	}
	results := make([]int, len(g.Splits))
	for _, c := range g.Cells {
		for i, split := range c.At {
			results[split] += count(!math.IsNaN(c.Values[i]))
		}
	}
	for _, c := range g.Cells {
		usable += count(f.wholeUnits(c, unit, results) >= least)
	}
	return usable >= min(2, len(g.Cells))
}

// wholeUnits counts a cell's replicates without a gap, or its results on the splits where another cell has one.
func (f *Findings) wholeUnits(c *grid.Cell, unit Unit, results []int) (n int) {
	if unit == Splits {
		for i, split := range c.At {
			n += count(!math.IsNaN(c.Values[i]) && results[split] >= min(2, len(f.grid.Cells)))
		}
		return n
	}
	values := f.grid.Dense(c)
	if f.options.OwnSplits {
		values = f.grid.Filled(c)
	}
	for _, r := range f.grid.Replicates {
		n += count(!slices.ContainsFunc(values[r.First:r.End], math.IsNaN))
	}
	return n
}
