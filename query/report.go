package query

import (
	"slices"

	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/store"
)

// NewReport answers every question that applies to a selection. Each part has the numbers that its
// own command would give, and one finding in any of them refuses the whole.
func NewReport(s *store.Snapshot, q Question) (*Report, error) {
	a, err := open(s, q, comparing)
	if err != nil {
		return nil, err
	}
	d, axis := a.design, a.compared()
	hasNoise := a.hasNoise()
	// A named noise block selects the penalties. The other parts use it too only if every strategy has one.
	plain := a.narrowed(func(d *grid.Design) {
		d.NoiseNamed = d.NoiseNamed && len(d.Noisy) == len(d.All.Strategies)
	})
	whole, hasContrasts := a, false
	if a.baseline != "" {
		if err := grid.Exists(string(axis), a.baseline, d.All.On(axis)); err != nil {
			return nil, err
		}
		// Selection never removes the baseline, so it is audited, described and ranked with the rest.
		withBaseline := func(d *grid.Design) {
			if labels := d.Selected.On(axis); !slices.Contains(labels, a.baseline) {
				d.Selected = d.Selected.With(axis, grid.Sorted(append(slices.Clone(labels), a.baseline)))
			}
			hasContrasts = len(d.Selected.On(axis)) > 1
		}
		whole, plain = a.narrowed(withBaseline), plain.narrowed(withBaseline)
	}

	need := whole.wholeGrid(whole.design.Selected.Strategies)
	need.scope.Labels = need.scope.With(axis, except(need.scope.On(axis), a.baseline))
	checked, err := whole.check(need)
	if err != nil {
		return nil, err
	}
	if checked.Refusal != nil {
		return nil, checked.Refusal
	}

	r := &Report{Inference: a.Inference, Cells: &checked.Cells, Coverage: checked.Coverage}
	severalFamilies := len(d.Selected.Families) > 1
	part := func(applies bool, to **Comparisons, of *session, kind Kind) {
		if applies && err == nil {
			*to, err = of.compare(kind)
		}
	}
	a.across = Families // of the penalties' interactions
	part(hasContrasts, &r.Contrasts, plain, Contrast)
	part(hasContrasts && severalFamilies && axis == Strategies, &r.Interactions, plain, Interaction)
	part(hasNoise, &r.Penalties, a, Penalty)
	part(hasNoise && severalFamilies, &r.PenaltyInteractions, a, PenaltyInteraction)
	if n := plain.entries(AllCells); n > maxRanked {
		a.note("The %d cells are too many for one ranking; use ceteris rank %s or %s.",
			n, setting.Of.To(string(Families)), setting.Of.To(string(Strategies)))
	} else if n > 1 && err == nil {
		r.Rankings, err = plain.rank(AllCells, q.Analysis[setting.Method] != nil)
	}

	if a.audit.Drop != "" && slices.ContainsFunc(checked.Rows, func(c CellSummary) bool { return c.Failed+c.Missing > 0 }) {
		a.note("Some fits are missing or failed. Each comparison leaves out the %s in which its own cells have gaps, so rows may rest on different data.", a.audit.Drop)
	}
	for _, note := range slices.Concat(whole.context.Notes, plain.context.Notes) {
		a.addNote(note)
	}
	r.Context = a.context
	r.Runs = slices.DeleteFunc(s.Runs(r.Benchmark), func(run store.Run) bool { return run.RetractedAt != "" })
	return r, err
}
