package export

import (
	"math"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/input"
	"ceteris/store/record"
)

// Users' columns may bear the name of a role, such as a factor called split or an attribute called
// loss. These are the names that ingest would take for a role in some kinds of table only.
var (
	evidenceRoles = []string{"cases", "n_test", "blocks", "implementation", record.TrainCases, record.Units}
	caseRoles     = []string{
		"role", metric.Truth, "y_true", metric.Event, metric.Prediction, "y_pred", metric.Loss, metric.Cluster,
	}
	casePrefixes = []string{metric.ClassPrefix, metric.SurvivalPrefix, metric.ScorePrefix}
	// These are read both as evidence and as attributes.
	trackedRoles = []string{"n_train", record.Outcome, record.TuningBudget}
)

// carries reports whether a kind of table is the place for a replicate's attribute.
// That is beside its scores, if it has any and ingest would read it there as an attribute.
func (e *exporter) carries(kind input.Kind, replicate int32, name string) bool {
	switch {
	case slices.Contains(evidenceRoles, name):
		return kind == input.Memberships
	case kind == input.Scores:
		return true
	}
	return e.scoreTables[replicate] == nil && !slices.Contains(trackedRoles, name) &&
		!slices.Contains(caseRoles, name) &&
		!slices.ContainsFunc(casePrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// withAttributes adds a column for each attribute of a replicate that belongs in a kind of table.
func (e *exporter) withAttributes(kind input.Kind, replicate int32, columns []column) []column {
	for _, a := range e.Attributes {
		if _, has := a.Values[replicate]; !has || !e.carries(kind, replicate, a.Name) {
			continue
		}
		attribute := func(f *fact) string { return a.Values[e.replicateOf(f)] }
		i := slices.IndexFunc(columns, func(c column) bool { return record.Name(c.name) == a.Name })
		tracked := slices.Contains(trackedRoles, a.Name)
		switch {
		case i < 0 && !tracked:
			columns = append(columns, textColumn(a.Name, attribute))
		case i < 0:
			columns = append(columns, textColumn(a.Name, onFailure(attribute, func(*fact) string { return "" })))
		case tracked && i >= len(e.Factors):
			columns[i].text = onFailure(attribute, columns[i].text)
		}
	}
	return columns
}

// onFailure lets a failed fit, which is evidence of nothing, carry an attribute in a column of evidence.
func onFailure(attribute, evidence func(*fact) string) func(*fact) string {
	return func(f *fact) string {
		if math.IsNaN(f.value) {
			return attribute(f)
		}
		return evidence(f)
	}
}

// yieldToFactors renames each column whose name a factor has, and keeps its role by the mapping.
func (e *exporter) yieldToFactors(columns []column, mapping *input.Mapping) {
	taken := func(name string, among []column) bool {
		return slices.ContainsFunc(among, func(c column) bool { return record.Name(c.name) == record.Name(name) })
	}
	for i := len(e.Factors); i < len(columns); i++ {
		role := columns[i].name
		if !taken(role, columns[:len(e.Factors)]) {
			continue
		}
		name := role
		for taken(name, columns) {
			name += "_"
		}
		columns[i].name = name
		if held := slices.Index(mapping.Hold, role); held >= 0 {
			mapping.Hold[held] = name
		} else {
			mapping.Map = append(mapping.Map, role+"="+name)
		}
	}
}
