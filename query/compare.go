package query

import (
	"cmp"
	"slices"

	"ceteris/query/audit"
	"ceteris/query/grid"
	"ceteris/store"
	"ceteris/store/record"
)

// term is one cell, or one cell minus another.
type term struct {
	plus  record.Model
	minus *record.Model
}

// comparison is the weights behind one row: left minus right.
type comparison struct {
	row         Estimate // its labels
	left, right term
	// together are the cells whose gaps drop a replicate or split, if more than its own.
	together []record.Model
}

// weight is a cell's sign in a comparison.
type weight struct {
	record.Model
	sign float64
}

func (t term) weights(sign float64) []weight {
	if t.minus == nil {
		return []weight{{t.plus, sign}}
	}
	return []weight{{t.plus, sign}, {*t.minus, -sign}}
}

func (c comparison) weights() []weight { return append(c.left.weights(1), c.right.weights(-1)...) }

func (c comparison) models() (models []record.Model) {
	for _, w := range c.weights() {
		models = append(models, w.Model)
	}
	return models
}

var comparing = use{baseline: true, method: true, margin: true, audit: true}

// Contrasts compares each strategy with the baseline within each family, or, across families, each
// family with the baseline within each strategy.
func Contrasts(s *store.Snapshot, q Question) (*Comparisons, error) {
	a, err := ask(s, q, comparing)
	if err != nil {
		return nil, err
	}
	return a.contrasts()
}

// Interactions asks whether a strategy's contrast with the baseline differs between families.
func Interactions(s *store.Snapshot, q Question) (*Comparisons, error) {
	if q.Across == Strategies {
		return nil, record.Usagef("--across strategy goes with --penalty; a contrast's interaction is between families")
	}
	q.Across = Strategies // of the contrasts
	a, err := ask(s, q, comparing)
	if err != nil {
		return nil, err
	}
	return a.interactions()
}

// Penalties compares each cell that has a noise block with its twin that has none.
func Penalties(s *store.Snapshot, q Question) (*Comparisons, error) {
	a, err := ask(s, q, use{method: true, margin: true, audit: true})
	if err != nil {
		return nil, err
	}
	return a.penalties()
}

// PenaltyInteractions asks whether a penalty differs between families, or across strategies.
func PenaltyInteractions(s *store.Snapshot, q Question) (*Comparisons, error) {
	if q.Baseline != "" {
		return nil, record.Usagef("--penalty takes no --baseline: a penalty is measured from the same cell without the noise block")
	}
	a, err := ask(s, q, use{method: true, margin: true, audit: true})
	if err != nil {
		return nil, err
	}
	return a.penaltyInteractions(cmp.Or(q.Across, Families))
}

// role points at the part of a model that an axis varies.
func (axis Axis) role(m *record.Model) *string {
	if axis == Families {
		return &m.Family
	}
	return &m.Strategy
}

func (axis Axis) labels(l *grid.Labels) *[]string {
	if axis == Families {
		return &l.Families
	}
	return &l.Strategies
}

// with is m with another family or strategy.
func (axis Axis) with(m record.Model, label string) record.Model {
	*axis.role(&m) = label
	return m
}

// plainLabels is the selection for questions that are not about noise: without a noise block unless one is named.
func (a *asker) plainLabels() grid.Labels {
	labels := a.design.Selected
	labels.Families = grid.Sorted(labels.Families)
	if !a.design.NoiseNamed {
		labels.NoiseBlocks = []string{record.NoNoise}
	}
	return labels
}

// simple is the comparisons of two cells that a question makes in each condition, and the cells that they need.
type simple struct {
	demand
	compare func(*grid.Grid) []comparison
}

func (a *asker) contrastsAcross(axis Axis) (simple, error) {
	all := *axis.labels(&a.design.All)
	if a.Baseline == "" {
		return simple{}, record.Usagef("name the %s to compare with: --baseline, one of %s", axis, record.List(all, 40))
	}
	baseline := record.Label(a.Baseline)
	if err := grid.Exists(string(axis), baseline, all); err != nil {
		if axis == Strategies && slices.Contains(a.design.All.Families, baseline) {
			return simple{}, record.Usagef("%s; to compare with the family of that name, add --across family", err)
		}
		return simple{}, err
	}
	others, whole := a.plainLabels(), a.plainLabels()
	*axis.labels(&others) = slices.DeleteFunc(slices.Clone(*axis.labels(&others)), func(label string) bool { return label == baseline })
	*axis.labels(&whole) = grid.Sorted(append(slices.Clone(*axis.labels(&whole)), baseline))
	if len(*axis.labels(&others)) == 0 {
		return simple{}, record.Usagef("there is no %s but the baseline %s to compare; the benchmark has: %s", axis, baseline, record.List(all, 40))
	}
	return simple{
		demand{everywhere(grid.Layout{whole}), audit.Scope{Labels: others}},
		func(*grid.Grid) (all []comparison) {
			for m := range (grid.Layout{others}).Models() {
				all = append(all, comparison{row: Estimate{Model: m, Baseline: baseline}, left: term{plus: m}, right: term{plus: axis.with(m, baseline)}})
			}
			return all
		},
	}, nil
}

func (a *asker) contrasts() (*Comparisons, error) {
	axis := cmp.Or(a.Across, Strategies)
	contrasts, err := a.contrastsAcross(axis)
	if err != nil {
		return nil, err
	}
	return a.answer(Contrast, axis, contrasts)
}

func (a *asker) interactions() (*Comparisons, error) {
	contrasts, err := a.contrastsAcross(Strategies)
	if err != nil {
		return nil, err
	}
	return a.answerBetween(Interaction, Families, contrasts)
}

// noisyLabels is the selected families, the selected strategies that have a noise block anywhere, and the selected levels.
func (a *asker) noisyLabels() grid.Labels {
	d := a.design
	return grid.Labels{
		Families: grid.Sorted(d.Selected.Families),
		Strategies: slices.DeleteFunc(slices.Clone(d.Selected.Strategies), func(strategy string) bool {
			_, noisy := slices.BinarySearchFunc(d.Noisy, strategy, record.Compare)
			return !noisy
		}),
		NoiseBlocks: slices.DeleteFunc(slices.Clone(d.Selected.NoiseBlocks), func(level string) bool { return level == record.NoNoise }),
	}
}

// hasNoise reports whether the selection leaves any penalty to measure.
func (a *asker) hasNoise() bool {
	return len(a.noisyLabels().Strategies) > 0 &&
		slices.ContainsFunc(a.design.Conditions, func(c store.Condition) bool { return len(a.design.Levels(c)) > 0 })
}

func (a *asker) noisePenalties() (simple, error) {
	d, labels := a.design, a.noisyLabels()
	if len(d.Noisy) == 0 {
		return simple{}, record.Usagef("benchmark %s has no noise blocks: ingest results with a noise_block column, or --map noise_block=COLUMN", d.Study.Name)
	}
	if !a.hasNoise() {
		return simple{}, record.Usagef("the selection leaves no cell with a noise block; the levels are %s, added to: %s",
			record.List(d.All.NoiseBlocks[1:], 40), record.List(d.Noisy, 40))
	}
	if quiet := slices.DeleteFunc(slices.Clone(d.Selected.Strategies), func(s string) bool { return slices.Contains(labels.Strategies, s) }); len(quiet) > 0 {
		a.note("Left out of the penalties, having no noise block: strategy %s.", record.List(quiet, 10))
	}
	var quiet []string
	for _, c := range d.Conditions {
		if len(d.Levels(c)) == 0 {
			quiet = append(quiet, c.Factors.String())
		}
	}
	if len(quiet) > 0 {
		a.note("Left out of the penalties, having no such noise block: condition %s.", record.List(quiet, 10))
	}
	at := func(levels []string) grid.Layout {
		return grid.Layout{{Families: labels.Families, Strategies: labels.Strategies, NoiseBlocks: levels}}
	}
	return simple{
		demand{func(c store.Condition) grid.Layout {
			if levels := d.Levels(c); len(levels) > 0 {
				return at(slices.Insert(levels, 0, record.NoNoise))
			}
			return nil
		}, audit.Scope{Labels: labels, LeftOut: quiet}},
		func(g *grid.Grid) (all []comparison) {
			for m := range at(d.Levels(g.Stored)).Models() {
				clean := m
				clean.NoiseBlock = record.NoNoise
				all = append(all, comparison{row: Estimate{Model: m, Baseline: record.NoNoise}, left: term{plus: m}, right: term{plus: clean}})
			}
			return all
		},
	}, nil
}

func (a *asker) penalties() (*Comparisons, error) {
	penalties, err := a.noisePenalties()
	if err != nil {
		return nil, err
	}
	return a.answer(Penalty, "", penalties)
}

func (a *asker) penaltyInteractions(axis Axis) (*Comparisons, error) {
	penalties, err := a.noisePenalties()
	if err != nil {
		return nil, err
	}
	return a.answerBetween(PenaltyInteraction, axis, penalties)
}

// answer estimates each comparison in each audited grid.
func (a *asker) answer(kind Kind, axis Axis, s simple) (*Comparisons, error) {
	return a.collect(kind, axis, s.demand, func(e *estimator) (part Comparisons) {
		part.Rows = e.estimateAll(s.compare(e.Grid))
		return part
	})
}

func (a *asker) collect(kind Kind, axis Axis, need demand, estimate func(*estimator) Comparisons) (*Comparisons, error) {
	parts, err := audited(a, need, func(passed audit.Passed) (Comparisons, error) {
		e, err := newEstimator(passed, kind, a.Inference, a.Drop)
		if err != nil {
			return Comparisons{}, err
		}
		return estimate(e), nil
	})
	if err != nil {
		return nil, err
	}
	result := &Comparisons{Context: a.context, Inference: a.Inference, Kind: kind, Across: axis}
	for _, part := range parts {
		result.Rows, result.Overall = append(result.Rows, part.Rows...), append(result.Overall, part.Overall...)
	}
	for rest := result.Rows; len(rest) > 0; {
		n := slices.IndexFunc(rest, func(row Estimate) bool { return row.Metric != rest[0].Metric })
		if n < 0 {
			n = len(rest)
		}
		adjust(rest[:n], a.Confidence)
		rest = rest[n:]
	}
	return result, nil
}
