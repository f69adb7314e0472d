package query

import (
	"slices"
	"strings"
	"sync"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/store"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// withRivals adds the other strategies of a layout's families, by which a baseline that was picked on the test data
// shows.
func (a *session) withRivals(layout grid.Layout) grid.Need {
	need := grid.Need{Layout: layout}
	for _, labels := range layout {
		need.Rivals = append(need.Rivals, labels.With(Strategies, a.design.All.Strategies))
	}
	return need
}

// reference is the baseline, or the candidates for it.
func (a *session) reference(axis Axis) (contrast.Reference, error) {
	d := a.design
	r, named := contrast.Reference{Axis: axis, Labels: []string{a.baseline}, Groups: d.Groups}, d.Named().On(axis)
	if r.Best = len(a.bestOf) > 0; r.Best {
		r.Labels = a.bestOf
	} else if a.baseline == "" {
		return r, advice.Usagef("name the %s to compare with: %s, one of %s", axis, setting.Baseline,
			record.List(named, 40))
	}
	for _, label := range r.Labels {
		if err := grid.Exists(string(axis), label, named); err != nil {
			if axis == Strategies && !a.kind.Between() && slices.Contains(d.Named().Families, label) {
				err = advice.Usagef("%s; to compare with the family of that name, add %s", err,
					setting.Across.To(string(Families)))
			}
			return r, err
		}
	}
	stored := d.Groups.Expand(axis, r.Labels)
	if r.Best {
		r.Labels = stored
	}
	if r.Family = a.context.Versus; r.Family != "" {
		if err := grid.Exists(string(Families), r.Family, d.Named().Families); err != nil {
			return r, setting.Versus.Usagef("%s", err)
		}
	}
	if slices.ContainsFunc(a.plainLabels().NoiseBlocks, func(level string) bool { return level != record.NoNoise }) {
		r.Clean = slices.DeleteFunc(stored, func(label string) bool {
			return d.HasNoise(axis, label) && (r.Family == "" || d.HasNoise(Families, r.Family))
		})
	}
	return r, nil
}

// compareWith lists the selected labels that get a row against a reference.
func (a *session) compareWith(r contrast.Reference) []string {
	return except(a.plainLabels().On(r.Axis), slices.Concat(r.Labels, a.bestOf, r.Clean)...)
}

// againstBaseline compares each selected label of an axis with the baseline. In a design that is not crossed, it
// leaves out a label that is not in at least so many families (or strategies) together with the baseline.
func (a *session) againstBaseline(axis Axis, atLeast int) (subject, error) {
	r, err := a.reference(axis)
	if err != nil {
		return subject{}, err
	} else if r.Family != "" {
		return a.againstOneModel(r)
	}
	d, others := a.design, a.plainLabels().With(axis, a.compareWith(r))
	if len(others.On(axis)) == 0 {
		return subject{}, advice.Usagef("there is no %s but the baseline %s to compare; the benchmark has: %s",
			axis, record.List(r.Labels, 10), record.List(d.All.On(axis), 40))
	}
	if others, err = a.besideBaseline(others, r, atLeast); err != nil {
		return subject{}, err
	}
	baselines := d.Groups.Expand(axis, r.Labels)
	whole := d.Stored(others.With(axis, slices.Concat(others.On(axis), except(baselines, r.Clean...))))
	layout := d.Cross(whole)
	if len(r.Clean) > 0 {
		a.note("The baseline %s has no noise block, and is used without one.", mention(axis, r.Clean...))
		clean := whole.With(axis, r.Clean)
		if clean.NoiseBlocks = []string{record.NoNoise}; slices.Contains(whole.NoiseBlocks, record.NoNoise) {
			// A selected group may have brought them already.
			clean = clean.With(axis, except(r.Clean, whole.On(axis)...))
		}
		layout = append(layout, d.Cross(clean)...)
	}
	scope := audit.Scope{Labels: others.With(axis, except(others.On(axis), baselines...))}
	// The contrasts are made only once the audit has found that so many cells exist.
	contrasts := sync.OnceValue(func() []contrast.Contrast { return contrast.Against(d.Cross(others).Models(), r) })
	return subject{extent{everywhere(a.withRivals(layout)), scope},
		func(store.Condition) []contrast.Contrast { return contrasts() }}, nil
}

// againstOneModel compares every selected model with the baseline strategy in one family.
func (a *session) againstOneModel(r contrast.Reference) (subject, error) {
	d, labels, name := a.design, a.plainLabels(), r.Family+"/"+strings.Join(r.Labels, " or ")
	for _, label := range r.Labels {
		if d.Uncrossed && !d.Pairs(r.Family, label) {
			own := d.Paired(grid.Labels{Families: []string{r.Family}, Strategies: d.All.Strategies}, Strategies, 1)
			return subject{}, setting.Versus.Usagef("family %s was never run with strategy %s; it has: %s",
				r.Family, label, record.List(own, 40))
		}
	}
	if len(r.Clean) > 0 {
		a.note("The baseline %s has no noise block, and is used without one.", name)
		labels.Strategies = slices.DeleteFunc(slices.Clone(labels.Strategies), func(s string) bool {
			return slices.Contains(r.Clean, s) && !d.HasNoise(Strategies, s)
		})
	}
	compared := d.Cross(labels.With(Families, except(labels.Families, r.Family)))
	if slices.Contains(labels.Families, r.Family) {
		own := labels.With(Strategies, except(labels.Strategies, slices.Concat(r.Labels, a.bestOf)...))
		if own.Families = []string{r.Family}; len(r.Clean) == 0 || d.HasNoise(Families, r.Family) {
			compared = append(compared, d.Cross(own)...)
		}
	}
	if compared.Size() == 0 {
		return subject{}, advice.Usagef("the selection has no model but %s to compare", name)
	}
	a.note("Whole models are compared with %s (%s). Both the family and the strategy may differ, "+
		"so a difference cannot be put down to either.", name, setting.Versus)

	stored := labels
	if len(r.Clean) > 0 && !d.HasNoise(Families, r.Family) {
		stored.Families = except(labels.Families, r.Family)
	}
	layout := d.Cross(d.Stored(stored))
	for _, noise := range labels.NoiseBlocks {
		for _, label := range r.Labels {
			for _, term := range r.Twin(record.Model{NoiseBlock: noise}, label) {
				if !d.Has(layout, term.Model) {
					layout = append(layout, grid.Only(term.Model)...)
				}
			}
		}
	}
	scope := audit.Scope{Labels: grid.Labels{
		Families: except(labels.Families, r.Family), Strategies: except(labels.Strategies, r.Labels...),
		NoiseBlocks: labels.NoiseBlocks,
	}}
	contrasts := sync.OnceValue(func() []contrast.Contrast {
		return contrast.Against(slices.Values(slices.SortedFunc(compared.Models(), record.Model.Compare)), r)
	})
	return subject{extent{everywhere(a.withRivals(layout)), scope},
		func(store.Condition) []contrast.Contrast { return contrasts() }}, nil
}
