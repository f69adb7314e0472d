package fold

import (
	"maps"
	"slices"

	"ceteris/store/internal/journal"
	"ceteris/store/record"
)

// View is what a run supplied, under the amendments that apply to it.
func View(e *journal.Entry) *record.Batch { return underSteps(e.Supply.Batch, e.Steps) }

func underSteps(b *record.Batch, steps []journal.Step) *record.Batch {
	for _, step := range steps {
		b = relabelled(b, step.Changes)
	}
	return b
}

// relabelled is a view of a batch under an amendment. Its facts and indexes are the batch's own, so its
// tables may repeat a label.
func relabelled(b *record.Batch, changes []record.Change) *record.Batch {
	renamed := map[record.Change]string{}
	for _, c := range changes {
		renamed[record.Change{Kind: c.Kind, Column: c.Column, Old: c.Old}] = c.New
	}
	rename := func(kind record.ChangeKind, column string, label *string) {
		if to, found := renamed[record.Change{Kind: kind, Column: column, Old: *label}]; found {
			*label = to
		}
	}
	role := func(column string, label *string) { rename(record.RelabelRole, column, label) }
	model := func(m *record.Model) {
		role(record.RoleFamily, &m.Family)
		role(record.RoleStrategy, &m.Strategy)
		role(record.RoleNoiseBlock, &m.NoiseBlock)
	}

	view := *b
	view.Metrics = edited(b.Metrics, func(m *record.Metric) { role(record.RoleMetric, &m.Name) })
	view.Replicates.Rows = edited(b.Replicates.Rows, func(r *record.Replicate) { role(record.RoleReplicate, &r.Label) })
	view.Splits.Rows = edited(b.Splits.Rows, func(s *record.Split) { role(record.RoleSplit, &s.Label) })
	view.Cells.Rows = edited(b.Cells.Rows, func(c *record.Cell) { model(&c.Model) })
	view.Memberships = edited(b.Memberships, func(m *record.Membership) { model(&m.Model) })
	view.Conditions = edited(b.Conditions, func(c *record.Condition) {
		*c = edited(*c, func(f *record.Factor) { rename(record.RelabelFactor, f.Name, &f.Value) })
	})
	view.Attributes = edited(b.Attributes, func(a *record.Attribute) {
		a.Values = maps.Clone(a.Values)
		for replicate, text := range a.Values {
			rename(record.RelabelAttribute, a.Name, &text)
			a.Values[replicate] = text
		}
	})
	for _, c := range changes {
		if c.Kind == record.SetFactor {
			setFactor(&view, record.Factor{Name: c.Column, Value: c.New})
		}
	}
	return &view
}

func edited[S ~[]T, T any](items S, edit func(*T)) S {
	items = slices.Clone(items)
	for i := range items {
		edit(&items[i])
	}
	return items
}

// setFactor gives a view's conditions a factor where they have none. An attribute of that name has become it.
func setFactor(view *record.Batch, f record.Factor) {
	for i, condition := range view.Conditions {
		if condition.Value(f.Name) == "" {
			view.Conditions[i] = record.NewCondition(append(condition, f)...)
		}
	}
	if !slices.Contains(view.Factors, f.Name) {
		view.Factors = append(slices.Clone(view.Factors), f.Name)
	}
	view.Attributes = slices.DeleteFunc(view.Attributes, func(a record.Attribute) bool {
		return a.Name == record.Name(f.Name)
	})
}

// fact points at a score, a prediction or a membership of a batch, or of any view of it.
type fact struct {
	metric, cell, membership int32 // each is none unless the fact has one
	split                    int32
	place                    record.Place
}

const none = -1

func (f fact) model(b *record.Batch) record.Model {
	if f.cell == none {
		return b.Memberships[f.membership].Model
	}
	return b.Cells.Rows[f.cell].Model
}

func scoreFact(series record.Series, s record.Score) fact {
	return fact{series.Metric, series.Cell, none, s.Split, s.Place}
}

func predictionFact(p record.Prediction) fact { return fact{none, p.Cell, none, p.Split, p.Place} }

func membershipFact(i int, m record.Membership) fact {
	return fact{none, none, int32(i), m.Split, m.Place}
}

func eachFact(b *record.Batch, visit func(fact)) {
	for _, series := range b.Series {
		for _, s := range series.Scores {
			visit(scoreFact(series, s))
		}
	}
	for _, p := range b.Predictions {
		visit(predictionFact(p))
	}
	for i, m := range b.Memberships {
		visit(membershipFact(i, m))
	}
}

// moved tells whether a fact, or an attribute of its replicate, has another label in a view than in its batch.
func moved(b, view *record.Batch) func(fact) bool {
	replicates := make([]bool, len(b.Replicates.Rows))
	for i, r := range b.Replicates.Rows {
		replicates[i] = r != view.Replicates.Rows[i] ||
			!slices.Equal(b.Conditions[r.Condition], view.Conditions[r.Condition])
	}
	before := map[string]map[int32]string{}
	for _, a := range b.Attributes {
		before[a.Name] = a.Values
	}
	for _, a := range view.Attributes {
		for i, text := range a.Values {
			replicates[i] = replicates[i] || text != before[a.Name][i]
		}
	}
	return func(f fact) bool {
		split := b.Splits.Rows[f.split]
		return replicates[split.Replicate] || split != view.Splits.Rows[f.split] || f.model(b) != f.model(view) ||
			f.metric != none && b.Metrics[f.metric].Name != view.Metrics[f.metric].Name
	}
}

// Moved counts the facts that an amendment gives other labels.
type Moved struct{ Scores, Predictions, Memberships int64 }

func (m *Moved) count(b *record.Batch, changes []record.Change) {
	isMoved := moved(b, relabelled(b, changes))
	eachFact(b, func(f fact) {
		switch {
		case !isMoved(f):
		case f.metric != none:
			m.Scores++
		case f.cell != none:
			m.Predictions++
		default:
			m.Memberships++
		}
	})
}

func touches(b *record.Batch, changes ...record.Change) bool {
	var m Moved
	m.count(b, changes)
	return m != Moved{}
}

// only is a batch with some of its facts. It keeps all its labels, which a state passes over if no fact uses them.
func only(b *record.Batch, keep func(fact) bool) (part *record.Batch, facts int) {
	rest := *b
	rest.Series = nil
	rest.Predictions = nil
	rest.Memberships = nil
	for _, series := range b.Series {
		isLeft := func(s record.Score) bool { return !keep(scoreFact(series, s)) }
		series.Scores = slices.DeleteFunc(slices.Clone(series.Scores), isLeft)
		if len(series.Scores) > 0 {
			rest.Series = append(rest.Series, series)
		}
	}
	for _, p := range b.Predictions {
		if keep(predictionFact(p)) {
			rest.Predictions = append(rest.Predictions, p)
		}
	}
	for i, m := range b.Memberships {
		if keep(membershipFact(i, m)) {
			rest.Memberships = append(rest.Memberships, m)
		}
	}
	eachFact(&rest, func(fact) { facts++ })
	return &rest, facts
}
