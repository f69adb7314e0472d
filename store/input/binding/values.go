package binding

import (
	"cmp"
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/remedy"
	"ceteris/store/record"
)

// This file finds the columns that hold a table's numbers, which settles its kind.

func (r *roleResolver) findScores() error {
	b := r.b
	b.Kind = Scores
	if err := r.findContext(); err != nil {
		return err
	}
	mapped, melted := b.Has(mapping.Value), len(b.Melted) > 0
	if mapped || melted || r.couldHave(mapping.Value) && r.couldHave(mapping.Metric) {
		if err := r.byName(mapping.Metric, mapping.Value); err != nil {
			return err
		}
	}
	if b.Values = b.Roles[mapping.Value]; b.Has(mapping.Metric) && b.Has(mapping.Value) {
		if name := b.Roles[mapping.Metric][0].Name; len(b.Values) > 1 {
			return remedy.Usagef("%s: column %s names each row's metric, so only one column can be the value; or add %s",
				b.Path, name, remedy.DropColumn.Is(name))
		}
		return nil
	}
	if !mapped && !melted && !b.Has(mapping.Metric) {
		b.Values = r.namedLikeMetrics()
	}
	if len(b.Values) == 0 || !mapped && melted {
		return r.noScores()
	}
	return r.takeAsMetrics(b.Values)
}

func (r *roleResolver) namedLikeMetrics() []Column {
	return list.Keep(r.free(), func(col Column) bool { return r.scope.IsMetric(col.Name) })
}

// takeAsMetrics makes each column a metric of its own name.
func (r *roleResolver) takeAsMetrics(columns []Column) error {
	seen := map[string]bool{}
	for _, col := range columns {
		name := record.MetricName(col.Name)
		if seen[name] {
			return r.b.namedTwice(col.Name)
		}
		seen[name] = true
		r.b.Parts[col.Slot] = slices.DeleteFunc(r.b.Parts[col.Slot], func(p string) bool { return p == mapping.Value })
		r.take(col, PartMetric)
	}
	return nil
}

func (r *roleResolver) findCaseValues() error {
	b := r.b
	if err := r.byName(mapping.Membership, metric.Truth, metric.Event, metric.Prediction, metric.Loss); err != nil {
		return err
	}
	if b.Has(metric.Event) {
		if err := r.byName(metric.Time); err != nil {
			return err
		}
	}
	for _, col := range r.free() {
		if role, ok := mapping.SuffixedRole(col.Name); ok {
			r.assign(role, col)
		}
	}
	var outcomes, outputs []string
	for _, role := range list.SortedKeys(b.Roles) {
		switch {
		case len(b.Roles[role]) > 1 && role != mapping.Value && !mapping.IsKey(role):
			return b.namedTwice(role)
		case slices.Contains(mapping.OutcomeRoles, role):
			outcomes = append(outcomes, role)
		case role == metric.Loss || mapping.IsPrediction(role):
			outputs = append(outputs, role)
		}
	}
	if b.Has(mapping.Membership) && len(outputs) == 0 {
		b.Kind = Memberships
		return nil
	}
	b.Kind, b.ValueNames, b.Outcomes = Predictions, slices.Concat(outcomes, outputs), len(outcomes)
	b.Values = b.ColumnsOf(b.ValueNames...)
	return cmp.Or(r.checkPredictions(), r.findContext())
}
