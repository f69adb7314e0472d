package grid

import (
	"slices"

	"ceteris/store"
	"ceteris/store/record"
)

// Replicate is one data set of a grid, whose splits are Splits[First:End]. Its ID is 0 if it is
// planned and was never run.
type Replicate = store.Replicate

// Split is a column of a grid.
type Split struct {
	ID        int32 // 0 if it is planned and was never run
	Replicate int32 // an index
	Label     string
}

// frame is the selected replicates and splits of one condition, in order. It is shared by the
// grids of all metrics.
type frame struct {
	*choice
	index int // among the conditions that are read together

	design     *Design
	stored     store.Condition
	groups     []group
	replicates []Replicate
	splits     []Split
	sheet      *store.Sheet
	// positions gives, for each split of the sheet, its index in splits, or -1. It is nil if they are the same.
	positions   []int32
	memberships map[int32][]store.Membership // by split id
}

// group is the replicates[first:end] that are reported as one condition.
type group struct {
	condition  record.Condition
	first, end int
}

// newFrame is nil if the selection leaves none of a condition's replicates and splits.
func (d *Design) newFrame(c store.Condition, sheet *store.Sheet) *frame {
	f := &frame{design: d, stored: c, sheet: sheet}
	replicates, splits := d.withPlanned(sheet.Replicates), sheet.Splits
	total := len(replicates)
	replicates = slices.DeleteFunc(replicates, func(r Replicate) bool { return !d.selects(r) })

	conditionOf := func(Replicate) record.Condition { return c.Factors }
	if len(d.by) > 0 {
		conditions := make(map[string]record.Condition, len(replicates))
		for _, r := range replicates {
			conditions[r.Label] = d.conditionBy(c.Factors, r)
		}
		conditionOf = func(r Replicate) record.Condition { return conditions[r.Label] }
		slices.SortStableFunc(replicates, func(a, b Replicate) int { return conditionOf(a).Compare(conditionOf(b)) })
	}

	f.splits, f.replicates = make([]Split, 0, len(splits)), replicates[:0]
	for _, r := range replicates {
		if !f.add(r, splits[r.First:r.End]) {
			continue
		}
		if condition := conditionOf(r); len(f.groups) == 0 ||
			len(d.by) > 0 && !slices.Equal(f.groups[len(f.groups)-1].condition, condition) {
			f.groups = append(f.groups, group{condition: condition, first: len(f.replicates) - 1})
		}
		f.groups[len(f.groups)-1].end = len(f.replicates)
	}
	if len(f.groups) == 0 {
		if total > 0 {
			return nil
		}
		f.groups = []group{{condition: c.Factors}} // planned, and never run
	}
	f.notePositions()
	if len(sheet.Memberships) > 0 {
		f.memberships = map[int32][]store.Membership{}
	}
	for _, m := range sheet.Memberships {
		f.memberships[m.Split] = append(f.memberships[m.Split], m)
	}
	return f
}

func (f *frame) notePositions() {
	if slices.EqualFunc(f.splits, f.sheet.Splits, func(a Split, b store.Split) bool { return a.ID == b.ID }) {
		return
	}
	f.positions = slices.Repeat([]int32{-1}, len(f.sheet.Splits))
	for i, s := range f.splits {
		if s.ID != 0 {
			f.positions[s.ID-1] = int32(i)
		}
	}
}

// withPlanned adds the planned replicates that were never run to a condition's stored ones, in order.
func (d *Design) withPlanned(replicates []Replicate) []Replicate {
	if len(d.Plan.Replicates) == 0 {
		return replicates
	}
	for _, label := range d.Plan.Replicates {
		replicates = append(replicates, Replicate{Label: label})
	}
	slices.SortStableFunc(replicates, func(a, b Replicate) int { return record.Compare(a.Label, b.Label) })
	return slices.CompactFunc(replicates, func(a, b Replicate) bool { return a.Label == b.Label })
}

func (d *Design) selects(r Replicate) bool {
	for name, f := range d.attributes {
		if !f.allows(d.Study.Attributes[name][r.ID]) {
			return false
		}
	}
	return d.replicates.allows(r.Label)
}

func (d *Design) conditionBy(c record.Condition, r Replicate) record.Condition {
	c = slices.Clone(c)
	for _, name := range d.by {
		value := r.Label
		if name != "replicate" {
			value = d.Study.Attributes[name][r.ID]
		}
		c = append(c, record.Factor{Name: name, Value: value})
	}
	return record.NewCondition(c...)
}

// add appends a replicate with its selected splits, unless it has none.
func (f *frame) add(r Replicate, stored []store.Split) bool {
	d, index := f.design, int32(len(f.replicates))
	r.First = len(f.splits)
	for _, s := range stored {
		if d.splits.allows(s.Label) {
			f.splits = append(f.splits, Split{ID: s.ID, Replicate: index, Label: s.Label})
		}
	}
	for _, label := range d.Plan.Splits {
		if d.splits.allows(label) && !slices.ContainsFunc(stored, func(s store.Split) bool {
			return s.Label == label
		}) {
			f.splits = append(f.splits, Split{Replicate: index, Label: label})
		}
	}
	if r.End = len(f.splits); r.End == r.First && r.ID != 0 {
		return false
	}
	if len(d.Plan.Splits) > 0 { // the stored ones are in order already
		slices.SortFunc(f.splits[r.First:], func(a, b Split) int { return record.Compare(a.Label, b.Label) })
	}
	f.replicates = append(f.replicates, r)
	return true
}
