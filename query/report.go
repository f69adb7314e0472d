package query

import (
	"errors"
	"slices"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/store"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// NewReport answers every question that applies to a selection. Each part has the numbers that its
// own command would give, and one finding in any of them refuses the whole.
func NewReport(s *store.Snapshot, q Question) (*Report, error) {
	a, err := open(s, q, wholeReport)
	if err != nil {
		return nil, err
	}
	d, axis := a.design, a.compared()
	var baselines []string
	if a.baseline != "" || len(a.bestOf) > 0 || a.versus != "" {
		r, err := a.reference(axis)
		if err != nil {
			return nil, err
		}
		baselines = d.Groups.Expand(axis, r.Labels)
	}
	// A named noise block selects the penalties. The other parts use it too only if all that they compare has one.
	using := func(strategies []string) *session {
		return a.narrowed(func(d *grid.Design) {
			d.NoiseNamed = d.NoiseNamed && !slices.ContainsFunc(strategies, func(s string) bool {
				return !d.HasNoise(Strategies, s)
			})
		})
	}
	// Selection never removes the baseline, so it is audited, described and ranked with the rest.
	withBaselines := func(d *grid.Design) {
		d.Selected = d.Stored(d.Selected.With(axis, slices.Concat(d.Selected.On(axis), baselines)))
		if a.versus != "" {
			d.Selected = d.Stored(d.Selected.With(Families, slices.Concat(d.Selected.Families, []string{a.versus})))
		}
	}
	whole := a.narrowed(withBaselines)
	plain, ranked := using(d.All.Strategies), using(d.All.Strategies).narrowed(withBaselines)
	unbased := using(d.Selected.Strategies) // for the blocks, which have no baseline
	if levels := len(a.noisyLabels().NoiseBlocks); !slices.ContainsFunc(d.Conditions,
		func(c store.Condition) bool { return len(d.Levels(c)) < levels }) {
		// A baseline with no noise block is used clean.
		plain = using(except(d.Selected.Strategies, append(baselines, a.baseline)...))
	}

	x := whole.wholeGrid(whole.design.Selected.Strategies)
	x.scope.Labels = x.scope.With(axis, except(x.scope.On(axis), baselines...))
	x.scope.Families = except(x.scope.Families, a.versus)
	checked, err := whole.check(x)
	if err != nil {
		return nil, err
	}
	if checked.Refusal != nil {
		return nil, checked.Refusal
	}

	r := &Report{Inference: a.applied(), Cells: &checked.Cells, Coverage: checked.Coverage, Metrics: d.Metrics}
	if err := a.addComparisons(r, plain, unbased, len(baselines) > 0); err != nil {
		return nil, err
	}
	switch n := ranked.entries(AllCells); {
	case n > maxRanked:
		a.note("The %d cells are too many for one ranking; use ceteris rank %s or %s.", n,
			setting.Of.To(string(Families)), setting.Of.To(string(Strategies)))
	case !a.anyDirection():
		a.note("There is no ranking, since no selected metric has a direction.")
	case a.Cluster != "":
		a.note("There is no ranking and no overall test, since they need independent replicates.")
	case n > 1:
		r.Rankings, err = ranked.rank(AllCells)
	}

	if a.audit.Drop != "" && a.audit.Drop != TestCases && slices.ContainsFunc(checked.Rows, func(c CellSummary) bool {
		return c.Failed+c.Missing > 0
	}) {
		a.note("Some fits are missing or failed. "+
			"Each comparison leaves out the %s in which its own cells have gaps, so rows may rest on different data.",
			a.audit.Drop)
	}
	for _, note := range slices.Concat(
		whole.context.Notes, plain.context.Notes, unbased.context.Notes, ranked.context.Notes,
	) {
		a.addNote(note)
	}
	r.Context = a.context
	r.Runs = slices.DeleteFunc(s.Runs(r.Benchmark), func(run store.Run) bool { return run.RetractedAt != "" })
	return r, err
}

func (a *session) addComparisons(r *Report, plain, unbased *session, hasBaseline bool) (err error) {
	var made []*Comparisons
	part := func(applies bool, to **Comparisons, of *session, kind Kind, across Axis) {
		if applies && err == nil && (across != Families || len(a.design.Selected.Families) > 1) {
			if *to, err = of.compare(kind, across); errors.Is(err, errNoInteraction) {
				err = nil
				a.note("There is no %s, since no two families have the same comparison.", kind)
			} else if errors.Is(err, errNoBlockSection) {
				err = nil
			} else {
				made = append(made, *to)
			}
		}
	}
	hasContrasts := false
	if hasBaseline {
		reference, _ := plain.reference(a.compared()) // its labels were found to exist
		hasContrasts = a.versus != "" || len(plain.compareWith(reference)) > 0
	}
	contrastsAcross, penaltiesAcross := Families, Families
	if a.acrossLevels() {
		if penaltiesAcross = a.across; record.Name(string(a.across)) != string(NoiseBlocks) {
			contrastsAcross = a.across
		}
	}
	if hasContrasts && len(a.bestOf) > 0 && a.versus == "" {
		a.note("There are no interactions against the best of several, since the best may be another in each family.")
	}
	part(hasContrasts, &r.Contrasts, plain, Contrast, "")
	part(hasContrasts && a.baseline != "" && a.versus == "" && a.compared() == Strategies,
		&r.Interactions, plain, Interaction, contrastsAcross)
	part(r.Coverage.Blocks != audit.Unverified, &r.Blocks, unbased, Blocks, "")
	part(a.hasNoise(), &r.Penalties, a, Penalty, "")
	part(a.hasNoise(), &r.PenaltyInteractions, a, PenaltyInteraction, penaltiesAcross)
	if err != nil {
		return err
	}
	return a.checkAllJoined(made)
}

// checkAllJoined demands that each summary that was typed has a meaning in some part of a report.
func (a *session) checkAllJoined(parts []*Comparisons) error {
	for _, asked := range []advice.Name{setting.Average, setting.Trend} {
		for _, name := range a.typed[asked] {
			axis, _ := a.axisCalled(asked, name) // it was found to exist
			if !slices.ContainsFunc(parts, func(c *Comparisons) bool {
				return asked == setting.Trend && c.Trend.Axis == axis ||
					asked == setting.Average && slices.ContainsFunc(c.Averaged,
						func(d contrast.Dimension) bool { return d.Axis == axis })
			}) {
				return asked.Usagef("no comparison in this report has rows for more than one %s", axis)
			}
		}
	}
	return nil
}
