package binding

import (
	"cmp"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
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
		return r.checkOneValue()
	}
	if !mapped && !melted && !b.Has(mapping.Metric) {
		b.Values = r.namedLikeMetrics()
	}
	if len(b.Values) == 0 && b.Header.Sparse && !melted && len(b.ColumnsOf(mapping.KeyRoles...)) > 0 &&
		!r.couldHave(mapping.Value) {
		b.NoScores, b.Values = r.noScores(), []Column{{Slot: b.newSlot()}}
		return r.byName(mapping.Metric)
	}
	if len(b.Values) == 0 || !mapped && melted {
		return r.noScores()
	}
	return r.takeAsMetrics(b.Values)
}

func (r *roleResolver) checkOneValue() error {
	if name := r.b.Roles[mapping.Metric][0].Name; len(r.b.Roles[mapping.Value]) > 1 {
		return advice.Usagef("%s: column %s names each row's metric, so only one column can be the value; or add %s",
			r.b.Path, name, advice.DropColumn.To(name))
	}
	return nil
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
	if err := r.findCaseRoles(); err != nil {
		return err
	}
	if b.Has(mapping.Membership) && r.outputRoles() == nil && !b.Has(mapping.Value) {
		b.Kind = Memberships
		return nil
	}
	b.Kind = Predictions
	if err := cmp.Or(r.byName(metric.Cluster), r.findContext(), r.findCaseScores()); err != nil {
		return err
	}
	for _, role := range list.SortedKeys(b.Roles) {
		if len(b.Roles[role]) > 1 && role != mapping.Value && !mapping.IsKey(role) {
			return b.namedTwice(strings.TrimPrefix(role, metric.ScorePrefix))
		}
		if slices.Contains(mapping.OutcomeRoles, role) {
			b.ValueNames = append(b.ValueNames, role)
		}
	}
	if b.Outcomes = len(b.ValueNames); b.Has(metric.Cluster) {
		b.ValueNames = append(b.ValueNames, metric.Cluster) // it sorts before every output
	}
	if b.ValueNames = append(b.ValueNames, r.outputRoles()...); b.Long {
		b.ValueNames = append(b.ValueNames, mapping.Metric, mapping.Value)
	}
	b.Values = b.ColumnsOf(b.ValueNames...)
	return r.checkPredictions()
}

func (r *roleResolver) findCaseRoles() error {
	if err := r.byName(mapping.Membership, metric.Truth, metric.Event, metric.Prediction, metric.Loss); err != nil {
		return err
	}
	survival := r.b.Has(metric.Event) // without it, time and survival_5 are ordinary columns
	for _, col := range r.free() {
		if role, ok := mapping.SuffixedRole(col.Name); ok &&
			(survival || !strings.HasPrefix(role, metric.SurvivalPrefix)) {
			r.assign(role, col)
		}
	}
	if survival {
		return r.byName(metric.Time)
	}
	return nil
}

// outputRoles lists the roles so far that hold what a model gave.
func (r *roleResolver) outputRoles() []string {
	return list.Keep(list.SortedKeys(r.b.Roles), func(role string) bool {
		return mapping.IsPrediction(role) || mapping.IsCaseScore(role)
	})
}

// findCaseScores finds scores for each case, as findScores does for each split.
func (r *roleResolver) findCaseScores() error {
	b := r.b
	outputs := r.outputRoles()
	if outputs == nil && r.couldHave(mapping.Metric) && r.couldHave(mapping.Value) {
		b.Long = true
		if err := r.byName(mapping.Metric, mapping.Value); err != nil {
			return err
		}
		return r.checkOneValue()
	}
	columns := b.Roles[mapping.Value]
	if columns == nil && slices.ContainsFunc(outputs, mapping.IsPrediction) {
		// Beside predictions, a column called auc is likelier the whole split's score, repeated.
		columns = list.Keep(r.free(), func(col Column) bool { return r.scope.IsOwnMetric(col.Name) })
	} else if columns == nil {
		columns = r.namedLikeMetrics()
	}
	for _, col := range columns {
		role := mapping.CaseScore(col.Name)
		b.Roles[role] = list.Union(b.Roles[role], []Column{col})
	}
	return r.takeAsMetrics(columns)
}
