package store

import (
	"maps"
	"slices"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// relabelled is a view of a batch under an amendment. Its facts and indexes are the batch's own, so its
// tables may repeat a label: it must be rebuilt before it is stored.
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
		replicates[i] = r != view.Replicates.Rows[i] || !slices.Equal(b.Conditions[r.Condition],
			view.Conditions[r.Condition])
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

// touches reports whether some changes would move any fact of a batch.
func touches(b *record.Batch, changes ...record.Change) (found bool) {
	isMoved := moved(b, relabelled(b, changes))
	eachFact(b, func(f fact) { found = found || isMoved(f) })
	return found
}

// memo calls find once for each index below n.
func memo(n int, find func(int32) int32) func(int32) int32 {
	found := make([]int32, n) // one more than what was found
	return func(i int32) int32 {
		if found[i] == 0 {
			found[i] = 1 + find(i)
		}
		return found[i] - 1
	}
}

// translation gives, for each index of one batch, that of the same label in another, adding it on first use.
type translation struct {
	condition, replicate, split, cell, metric, evidence, definition func(int32) int32
}

func translate(from, to *record.Batch) (t translation) {
	t.condition = memo(len(from.Conditions), func(i int32) int32 { return to.AddCondition(from.Conditions[i]) })
	t.replicate = memo(len(from.Replicates.Rows), func(i int32) int32 {
		r := from.Replicates.Rows[i]
		return to.Replicates.Add(record.Replicate{Condition: t.condition(r.Condition), Label: r.Label})
	})
	t.split = memo(len(from.Splits.Rows), func(i int32) int32 {
		s := from.Splits.Rows[i]
		return to.Splits.Add(record.Split{Replicate: t.replicate(s.Replicate), Label: s.Label})
	})
	t.cell = memo(len(from.Cells.Rows), func(i int32) int32 {
		c := from.Cells.Rows[i]
		return to.Cells.Add(record.Cell{Condition: t.condition(c.Condition), Model: c.Model})
	})
	t.metric = memo(len(from.Metrics), func(i int32) int32 { return addMetric(to, from.Metrics[i]) })
	t.evidence = memo(len(from.Evidence.Rows), func(i int32) int32 { return to.Evidence.Add(from.Evidence.Rows[i]) })
	t.definition = memo(len(from.Definitions.Rows), func(i int32) int32 {
		return to.Definitions.Add(from.Definitions.Rows[i])
	})
	return t
}

// rebuilt copies the facts that keep picks into a batch of their own, in which each label stands once.
func rebuilt(s codec.Supply, keep func(fact) bool) codec.Supply {
	from, to := s.Batch, record.NewBatch()
	to.Files = from.Files
	to.Factors = from.Factors
	to.Held = from.Held
	to.Readings = from.Readings
	to.Content = from.Content
	t := translate(from, to)
	used := make([]bool, len(from.Replicates.Rows))
	kept := func(f fact) bool {
		wanted := keep(f)
		used[from.Splits.Rows[f.split].Replicate] = used[from.Splits.Rows[f.split].Replicate] || wanted
		return wanted
	}
	t.copyScores(from, to, kept)
	t.copyCases(from, to, kept)
	t.copyAttributes(from, to, used)

	result := codec.Supply{Batch: to}
	if len(s.Sources) > 0 {
		result.Sources = map[codec.Fit]codec.Source{}
	}
	for fit, source := range s.Sources {
		result.Sources[codec.Fit{Cell: t.cell(fit.Cell), Split: t.split(fit.Split)}] = source
	}
	return result
}

func (t translation) copyScores(from, to *record.Batch, keep func(fact) bool) {
	var positions record.Table[[2]int32]
	for _, series := range from.Series {
		var scores []record.Score
		for _, s := range series.Scores {
			if keep(scoreFact(series, s)) {
				s.Split, s.Evidence, s.Definition = t.split(s.Split), t.evidence(s.Evidence), t.definition(s.Definition)
				scores = append(scores, s)
			}
		}
		if scores == nil {
			continue
		}
		metric, cell := t.metric(series.Metric), t.cell(series.Cell)
		if i := positions.Add([2]int32{metric, cell}); int(i) < len(to.Series) {
			to.Series[i].Scores = append(to.Series[i].Scores, scores...)
		} else {
			to.Series = append(to.Series, record.Series{Metric: metric, Cell: cell, Scores: scores})
		}
	}
}

func (t translation) copyCases(from, to *record.Batch, keep func(fact) bool) {
	for _, p := range from.Predictions {
		if keep(predictionFact(p)) {
			p.Cell, p.Split = t.cell(p.Cell), t.split(p.Split)
			p.Evidence, p.Definition = t.evidence(p.Evidence), t.definition(p.Definition)
			to.Predictions = append(to.Predictions, p)
		}
	}
	seen := map[record.Membership]bool{} // two labels that become one may both have listed a split's cases
	for i, m := range from.Memberships {
		if !keep(membershipFact(i, m)) {
			continue
		}
		m.Split = t.split(m.Split)
		key := m
		if key.Place = (record.Place{}); !seen[key] {
			seen[key], to.Memberships = true, append(to.Memberships, m)
		}
	}
}

func (t translation) copyAttributes(from, to *record.Batch, used []bool) {
	for _, a := range from.Attributes {
		values := map[int32]string{}
		for replicate, text := range a.Values {
			if used[replicate] {
				other, seen := values[t.replicate(replicate)]
				values[t.replicate(replicate)], a.Varies = text, a.Varies || seen && other != text
			}
		}
		if a.Values = values; a.Varies || len(values) > 0 {
			to.Attributes = append(to.Attributes, a)
		}
	}
}
