package query

import (
	"cmp"
	"maps"

	"ceteris/query/contrast"
	"ceteris/query/infer"
	"ceteris/query/setting"
	"ceteris/store"
)

// Compare answers a question whose rows are estimates.
func Compare(s *store.Snapshot, q Question, kind Kind) (*Comparisons, error) {
	planned := comparing
	switch kind {
	case Penalty, PenaltyInteraction:
		if planned = measuring; q.Analysis[setting.Baseline] != nil {
			return nil, setting.Errorf("%s takes no %s: a penalty is measured from the same cell without the noise block", setting.Penalty, setting.Baseline)
		}
	case Interaction, Decomposition:
		if q.Analysis.One(setting.Across) == string(Strategies) {
			return nil, setting.Errorf("%s goes with %s; a contrast's interaction is between families", setting.Across.To(string(Strategies)), setting.Penalty)
		}
		values := setting.Values{}
		maps.Copy(values, q.Analysis)
		q.Analysis, values[setting.Across] = values, []string{string(Strategies)} // of the contrasts
	}
	a, err := open(s, q, planned)
	if err != nil {
		return nil, err
	}
	return a.compare(kind)
}

// subjectOf gives what a kind of comparison compares in each condition, and the axis on which its two sides differ.
func (a *session) subjectOf(kind Kind) (s subject, axis Axis, err error) {
	switch kind {
	case Contrast:
		axis = a.compared()
		s, err = a.againstBaseline(axis)
	case Interaction:
		axis = Families
		s, err = a.againstBaseline(Strategies)
	case Penalty:
		s, err = a.noisePenalties()
	case PenaltyInteraction:
		axis = cmp.Or(a.across, Families)
		s, err = a.noisePenalties()
	default:
		s, err = a.decomposition()
	}
	return s, axis, err
}

func (a *session) compare(kind Kind) (*Comparisons, error) {
	s, axis, err := a.subjectOf(kind)
	if err != nil {
		return nil, err
	}
	order := s.scope.On(axis)
	if kind.Between() {
		if s.scope.MinStrategies = 2; axis == Families {
			order, s.scope.MinFamilies, s.scope.MinStrategies = a.design.Selected.Families, 2, 0
		}
		if len(order) < 2 {
			return nil, setting.Errorf("an interaction needs more than one %s, and there is only %s", axis, order[0])
		}
	}
	byMetric, err := a.audited(s.extent)
	if err != nil {
		return nil, err
	}
	result := &Comparisons{Context: a.context, Inference: a.Inference, Kind: kind, Across: axis}
	for _, matrices := range byMetric {
		engine, err := infer.New(matrices, a.Inference)
		if err != nil {
			return nil, err
		}
		var contrasts []contrast.Contrast
		var sets [][]contrast.Contrast
		for i, m := range matrices {
			if placed := contrast.In(i, m.Condition, s.contrasts(m.Stored)); kind.Between() {
				sets = append(sets, contrast.Along(placed, axis, order)...)
			} else {
				contrasts = append(contrasts, placed...)
			}
		}
		if kind.Between() {
			contrasts, result.Overall = contrast.Interactions(sets, axis), append(result.Overall, engine.Overall(sets, axis)...)
		}
		result.Rows = append(result.Rows, engine.Family(contrasts)...)
	}
	return result, nil
}
