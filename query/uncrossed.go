package query

import (
	"errors"
	"slices"
	"strings"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/store/advice"
)

// errNoInteraction is the error for a design that is not crossed, and has no two contrasts to subtract.
var errNoInteraction = errors.New("this design has no interaction")

func noInteraction(across Axis) error {
	return advice.Usagef("%s: no two %s have the same comparison", errNoInteraction,
		map[Axis]string{Families: "families", Strategies: "strategies"}[across])
}

// besideBaseline narrows what is compared with a reference to what a design that is not crossed can compare: the
// families that have the baseline, and the strategies that at least so many of those have. Across families, the two
// change places.
func (a *session) besideBaseline(others grid.Labels, r contrast.Reference, atLeast int) (grid.Labels, error) {
	d, held := a.design, r.Axis.Other()
	selected := others.On(held)
	withBaseline := d.Paired(others.With(r.Axis, r.Labels), held, len(r.Labels))
	others = others.With(held, withBaseline)
	others = others.With(r.Axis, d.Paired(others, r.Axis, atLeast))
	others = others.With(held, d.Paired(others, held, 1))
	switch baseline := mention(r.Axis, r.Labels...); {
	case len(others.On(held)) > 0:
		if lacking := except(selected, withBaseline...); len(lacking) > 0 {
			a.note("Left out, because they have no %s %s: %s %s.", r.Axis, baseline, held, mention(held, lacking...))
		}
		return others, nil
	case atLeast > 1:
		return others, noInteraction(held)
	case r.Axis == Strategies && len(a.familiesWith(r.Labels)) > 0:
		return others, advice.Usagef("no selected family has both %s and another strategy; "+
			"to compare whole models with one that has %[1]s, use ceteris contrast or report with %s",
			baseline, setting.Versus.To(a.familiesWith(r.Labels)[0]))
	default:
		return others, advice.Usagef("no selected %s has both %s and another %s", held, baseline, r.Axis)
	}
}

// familiesWith lists the families that were run with all of some strategies.
func (a *session) familiesWith(strategies []string) []string {
	return slices.DeleteFunc(slices.Clone(a.design.All.Families), func(family string) bool {
		return slices.ContainsFunc(strategies, func(s string) bool { return !a.design.Pairs(family, s) })
	})
}

// uncrossedOffers are the ways to ask again, if the cells that are missing were never meant to be run.
func (a *session) uncrossedOffers() (offers []audit.Offer) {
	if a.uncrossed || a.kind == Decomposition {
		return nil
	}
	offer := func(lead string, more ...advice.Choice) {
		offers = append(offers, audit.Offer{
			Code: audit.MissingCell, Lead: lead, Settings: append([]advice.Choice{setting.Uncrossed.To()}, more...),
		})
	}
	r, err := a.reference(a.compared())
	if err != nil || a.versus != "" {
		offer("If these were never meant to be run, add:")
		return offers
	}
	trial := a.narrowed(func(d *grid.Design) { d.Uncrossed = true })
	atLeast := 1
	if a.kind == Interaction && !a.acrossLevels() {
		atLeast = 2
	}
	if _, err := trial.againstBaseline(r.Axis, atLeast); err == nil {
		offer("If these were never meant to be run, add:")
	}
	if families := a.familiesWith(r.Labels); len(families) == 1 && r.Axis == Strategies && a.kind != Interaction {
		offer("To compare every model with "+families[0]+"/"+strings.Join(r.Labels, " or ")+", add:",
			setting.Versus.To(families[0]))
	}
	return offers
}
