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
	// byID lists the splits that are stored, as indexes into splits, in order of id.
	byID []int32
	// inOrder is set if every stored split is selected, and their ids rise with their labels.
	inOrder     bool
	memberships map[int32][]store.Membership // by split id
}

// group is the replicates[first:end] that are reported as one condition.
type group struct {
	condition  record.Condition
	first, end int
}

// newFrame is nil if the selection leaves none of a condition's replicates and splits.
func (d *Design) newFrame(c store.Condition, replicates []Replicate, splits []store.Split) *frame {
	f := &frame{design: d, stored: c}
	stored := len(splits)
	replicates, splits = d.withPlanned(replicates, splits)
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
	f.byID = make([]int32, 0, len(f.splits))
	for i, s := range f.splits {
		if s.ID != 0 {
			f.byID = append(f.byID, int32(i))
		}
	}
	slices.SortFunc(f.byID, func(a, b int32) int { return int(f.splits[a].ID - f.splits[b].ID) })
	f.inOrder = len(f.byID) == stored && slices.IsSorted(f.byID)
	f.readMemberships()
	return f
}

// withPlanned lists a condition's stored and planned replicates in order, as ranges of its splits.
func (d *Design) withPlanned(parts []Replicate, splits []store.Split) ([]Replicate, []store.Split) {
	for _, label := range d.Plan.Replicates {
		parts = append(parts, Replicate{Label: label})
	}
	slices.SortFunc(parts, func(a, b Replicate) int {
		if order := record.Compare(a.Label, b.Label); order != 0 {
			return order
		}
		return int(b.ID - a.ID)
	})
	replicates := parts[:0]
	for len(parts) > 0 {
		r, n := parts[0], 1
		for n < len(parts) && parts[n].Label == r.Label {
			n++
		}
		if n > 1 && parts[1].ID != 0 { // its splits came in several runs: put them together
			r.First = len(splits)
			for _, part := range parts[:n] {
				splits = append(splits, splits[part.First:part.End]...)
			}
			r.End = len(splits)
		}
		replicates, parts = append(replicates, r), parts[n:]
	}
	return replicates, splits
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
	// Labels that repeat those of the replicate before are in order already.
	if own := f.splits[r.First:]; index == 0 || !slices.EqualFunc(own, f.splits[f.replicates[index-1].First:r.First],
		func(a, b Split) bool { return a.Label == b.Label }) {
		slices.SortFunc(own, func(a, b Split) int { return record.Compare(a.Label, b.Label) })
	}
	f.replicates = append(f.replicates, r)
	return true
}

func (f *frame) readMemberships() {
	if !f.design.Study.HasMemberships {
		return
	}
	f.memberships = map[int32][]store.Membership{}
	for _, m := range f.design.Source.Memberships(f.stored.ID) {
		f.memberships[m.Split] = append(f.memberships[m.Split], m)
	}
}
