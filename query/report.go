package query

import (
	"cmp"
	"slices"

	"ceteris/query/grid"
	"ceteris/store"
	"ceteris/store/record"
)

// NewReport answers every question that applies to a selection. Each part has the numbers that its
// own command would give, and one finding in any of them refuses the whole.
func NewReport(s *store.Snapshot, q Question) (*Report, error) {
	a, err := ask(s, q, comparing)
	if err != nil {
		return nil, err
	}
	d, axis := a.design, cmp.Or(a.Across, Strategies)
	hasNoise := a.hasNoise()
	// A named noise block selects the penalties. The other parts use it too only if every strategy has one.
	plain := a.narrowed(func(d *grid.Design) {
		d.NoiseNamed = d.NoiseNamed && len(d.Noisy) == len(d.All.Strategies)
	})
	whole, hasContrasts := a, false
	if a.Baseline != "" {
		baseline := record.Label(a.Baseline)
		if err := grid.Exists(string(axis), baseline, *axis.labels(&d.All)); err != nil {
			return nil, err
		}
		// Selection never removes the baseline, so it is audited, described and ranked with the rest.
		withBaseline := func(d *grid.Design) {
			if labels := axis.labels(&d.Selected); !slices.Contains(*labels, baseline) {
				*labels = grid.Sorted(append(slices.Clone(*labels), baseline))
			}
			hasContrasts = len(*axis.labels(&d.Selected)) > 1
		}
		whole, plain = a.narrowed(withBaseline), plain.narrowed(withBaseline)
	}

	need := whole.wholeGrid(whole.design.Selected.Strategies)
	if a.Baseline != "" {
		removable := axis.labels(&need.scope.Labels)
		*removable = slices.DeleteFunc(slices.Clone(*removable), func(label string) bool { return label == record.Label(a.Baseline) })
	}
	checked, err := whole.check(need)
	if err != nil {
		return nil, err
	}
	if checked.Refusal != nil {
		return nil, checked.Refusal
	}

	r := &Report{Inference: a.Inference, Cells: &checked.Cells, Coverage: checked.Coverage}
	severalFamilies := len(d.Selected.Families) > 1
	part := func(applies bool, to **Comparisons, answer func() (*Comparisons, error)) {
		if applies && err == nil {
			*to, err = answer()
		}
	}
	part(hasContrasts, &r.Contrasts, plain.contrasts)
	part(hasContrasts && severalFamilies && axis == Strategies, &r.Interactions, plain.interactions)
	part(hasNoise, &r.Penalties, a.penalties)
	part(hasNoise && severalFamilies, &r.PenaltyInteractions, func() (*Comparisons, error) { return a.penaltyInteractions(Families) })
	if n := plain.entries(AllCells); n > maxRanked {
		a.note("The %d cells are too many for one ranking; use ceteris rank --of family or --of strategy.", n)
	} else if n > 1 && err == nil {
		r.Rankings, err = plain.rank(AllCells)
	}

	if a.Drop != "" && slices.ContainsFunc(checked.Rows, func(c CellSummary) bool { return c.Failed+c.Missing > 0 }) {
		a.note("Some fits are missing or failed. Each comparison leaves out the %s in which its own cells have gaps, so rows may rest on different data.", a.Drop)
	}
	for _, note := range slices.Concat(whole.context.Notes, plain.context.Notes) {
		a.note("%s", note)
	}
	r.Context = a.context
	r.Runs = slices.DeleteFunc(s.Runs(r.Benchmark), func(run store.Run) bool { return run.RetractedAt != "" })
	return r, err
}

// narrowed is the same question on a changed copy of the design.
func (a *asker) narrowed(change func(*grid.Design)) *asker {
	copied, design := *a, *a.design
	change(&design)
	copied.design = &design
	return &copied
}
