package fold

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/internal/codec"
	"ceteris/store/internal/journal"
	"ceteris/store/record"
)

// Judge decides what a new run may do. A run that was accepted before needs none: it is simply the later word.
type Judge struct {
	// MayOverride says whether the run may replace a differing result of an earlier one.
	MayOverride func(earlier *journal.Entry) bool
	// AsksAboutBlanks makes a blank that meets a result a *record.BlankError. Otherwise the result stays.
	AsksAboutBlanks bool
	// IsMerge says that the run may not be the later word, although it comes later. See meetsFailure.
	IsMerge bool
	// Factors are those that the run must have.
	Factors []string
}

// applying is one run on its way into a state.
type applying struct {
	*State
	delta Delta
	run   *journal.Entry
	batch *record.Batch // under the run's amendments, so its tables may repeat a label
	judge *Judge

	// What the batch's indexes stand for. A label that no fact uses has nothing.
	replicateAt              []*replicate
	splitAt                  []*split
	modelAt                  []int32
	evidenceAt, definitionAt []int32

	overrode  map[int64]bool
	predicted map[fit]bool
	stale     map[scoreKey]bool // scores whose predictions have changed; true if those were replaced
}

// fit is a model on a split.
type fit struct{ model, split int32 }

type scoreKey struct {
	metric int32
	fit
}

// Apply adds a run, whose supply must be loaded. It brings the entry's counts, Overrode and Computed up to date.
// After an error the state must not be used again.
func (s *State) Apply(e *journal.Entry, judge *Judge) (*Delta, error) {
	a := &applying{
		State: s, run: e, judge: judge,
		overrode: map[int64]bool{}, predicted: map[fit]bool{}, stale: map[scoreKey]bool{},
	}
	if e.HasFacts() {
		a.batch = View(e)
		e.Changes = journal.Changes{}
		s.HasRuns = true
		if err := a.addFacts(); err != nil {
			return nil, err
		}
	} else if changes := unrepeated(changesOf(s.Amendments), e.Amendment); e.Stands() && len(changes) > 0 {
		s.Amendments = append(s.Amendments, record.Amendment{Run: e.ID, Changes: changes})
	}
	if e.Added+e.Replaced+e.Unchanged+e.Predictions > 0 {
		s.FirstResultAt = min(cmp.Or(s.FirstResultAt, e.At), e.At)
	}
	return &a.delta, nil
}

func (a *applying) addFacts() error {
	for _, step := range []func() error{
		a.checkFactors, a.addLabels, a.addPredictions, a.addMemberships, a.addScores, a.addRescored, a.refreshStale,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	a.addColumns()
	a.addReadings()
	a.findOverlaps()
	for i := len(a.Definitions); i < len(a.values.Definitions.Rows); i++ {
		a.delta.Definitions = append(a.delta.Definitions, int32(i))
	}
	a.Definitions = a.values.Definitions.Rows
	for _, id := range slices.Sorted(maps.Keys(a.overrode)) {
		if uid := a.journal.Entry(id).UID; id != a.run.ID && !slices.Contains(a.run.Overrode, uid) {
			a.run.Overrode = append(a.run.Overrode, uid)
		}
	}
	return nil
}

// overrides reports whether the run may replace what an earlier one stored, and notes that it does.
func (a *applying) overrides(earlier int64) bool {
	if !a.overrode[earlier] {
		a.overrode[earlier] = a.judge == nil || a.judge.MayOverride(a.journal.Entry(earlier))
	}
	return a.overrode[earlier]
}

// meetsFailure reports whether the run may take the place of a stored failure. An ingest always may. In a merge,
// the order of the sources must not decide, so some failures count as results: one that withdrew a result, and
// one that is met by another failure.
func (a *applying) meetsFailure(earlier int64, stored record.Status, withFailure bool) (allowed bool) {
	if a.judge == nil || !a.judge.IsMerge {
		return true
	}
	withdrew := stored == record.Marked && len(a.journal.Entry(earlier).Overrode) > 0
	return !withdrew && !withFailure || a.overrides(earlier)
}

// metricIndex finds or adds a metric that the run has scores for. A direction that the user declared stands
// until its run is retracted, or overridden by another that is declared.
func (a *applying) metricIndex(m record.Metric) (int32, error) {
	i := int32(slices.IndexFunc(a.Metrics, func(stored codec.Metric) bool { return stored.Name == m.Name }))
	if i < 0 {
		i = int32(len(a.Metrics))
		a.Metrics = append(a.Metrics, codec.Metric{Name: m.Name})
		a.delta.Metrics = append(a.delta.Metrics, i)
	}
	stored := &a.Metrics[i]
	switch {
	case !m.Declared:
		m.Better = cmp.Or(stored.Better, metric.DirectionOf(m.Name), m.Better)
	case stored.Better != "" && stored.Better != m.Better:
		if stored.DeclaredBy != 0 && !a.overrides(stored.DeclaredBy) {
			return 0, advice.Errorf("%s is declared %s-is-better here, but %s-is-better in %s: "+
				"retract the mistaken run, or add %s", m.Name, m.Better, stored.Better, a.locate(stored.DeclaredBy),
				advice.Replace)
		}
		a.run.Changed = true
	}
	stored.Better, stored.Computed = m.Better, stored.Computed || m.Computed
	if m.Declared {
		stored.DeclaredBy = a.run.ID
	}
	if at := slices.IndexFunc(a.delta.Directions, func(d Direction) bool { return d.Index == i }); at < 0 {
		a.delta.Directions = append(a.delta.Directions, Direction{i, m})
	} else if m.Declared { // an amendment has joined two of the run's metrics
		a.delta.Directions[at].Metric = m
	}
	return i, nil
}

// addColumns records the factors, the held columns and the attributes. An attribute counts only while it has one
// value in each replicate, over all runs.
func (a *applying) addColumns() {
	give := func(role string, names *[]string, name string) {
		i, known := slices.BinarySearch(*names, name)
		if !known {
			*names = slices.Insert(*names, i, name)
			a.delta.Columns = append(a.delta.Columns, Column{role, name})
		}
	}
	for _, name := range a.batch.Factors {
		give("factor", &a.Factors, name)
	}
	for _, name := range a.batch.Held {
		give("held", &a.Held, name)
	}
	for _, attribute := range a.batch.Attributes {
		name := attribute.Name
		varies := attribute.Varies
		isNew := false
		for i, r := range a.replicateAt {
			value, given := attribute.Values[int32(i)]
			if r == nil || !given || attribute.Varies {
				continue
			}
			if first, known := r.attribute(name); known {
				varies = varies || value != first
			} else {
				added := codec.Attribute{Replicate: r.id, Name: name, Value: value}
				r.attributes = append(r.attributes, added)
				a.delta.Attributes = append(a.delta.Attributes, added)
				isNew = true
			}
		}
		if !attribute.Varies {
			give("attribute", &a.Attributes, name)
		}
		counted := slices.Contains(a.Constant(), name)
		if varies {
			give("varying", &a.Varying, name)
		}
		a.run.Changed = a.run.Changed || counted && (isNew || varies)
	}
}

func (r *replicate) attribute(name string) (value string, known bool) {
	for _, a := range r.attributes {
		if a.Name == name {
			return a.Value, true
		}
	}
	return "", false
}

// ReadingSum tells apart the ways in which files were read.
func ReadingSum(r record.Reading) uint64 {
	hash := fnv.New64a()
	fmt.Fprintf(hash, "%q %q", r.Header, r.Rules)
	return hash.Sum64()
}

func (a *applying) addReadings() {
	for _, reading := range a.run.Readings {
		sum := ReadingSum(reading)
		a.Readings = slices.DeleteFunc(a.Readings, func(r codec.Reading) bool { return r.Sum == sum })
		a.Readings = append(a.Readings, codec.Reading{Sum: sum, Run: a.run.ID})
	}
}
