package diagnose

import (
	"cmp"
	"math"
	"slices"

	"ceteris/stats/metric"
)

// TestSet is what is recorded about a split's test cases. A zero field is unrecorded.
type TestSet struct {
	Cases       string // a digest of their ids
	Checksum    int64  // a sum over the cases, of a hash of each id with its outcome
	Fingerprint string // the user's own digest
}

// Cases is a split's test cases.
type Cases struct {
	IDs      []string
	Outcomes []metric.Column // nil if unrecorded
	Losses   []float64       // one model's score on each case, if there are no outcomes; may be nil
}

// SameTestCases reports whether several splits all have the same test cases, so that they are refits and not folds.
func SameTestCases(sets []TestSet) bool {
	recorded := slices.DeleteFunc(slices.Clone(sets), func(set TestSet) bool { return set == TestSet{} })
	return len(recorded) > 1 && !slices.ContainsFunc(recorded, func(set TestSet) bool { return !set.same(recorded[0]) })
}

// same goes by the best evidence that both have.
func (t TestSet) same(u TestSet) bool {
	switch {
	case t.Checksum != 0 && u.Checksum != 0:
		return t.Checksum == u.Checksum
	case t.Cases != "" && u.Cases != "":
		return t.Cases == u.Cases
	}
	return t.Fingerprint != "" && t.Fingerprint == u.Fingerprint
}

// SharingKind says what shows that replicates share cases, and so what else could explain it.
type SharingKind int

// The kinds of sharing.
const (
	// SameOutcomes is cases that recur with the same outcomes: splits of one data set, or one test set.
	SameOutcomes SharingKind = iota
	// EqualFingerprints is all that is known, and row numbers would explain it.
	EqualFingerprints
	// SharedIDs is cases that recur with no outcomes to confirm it, but by name, or with much the same losses.
	SharedIDs
	// FixedPattern is cases that recur with the same classes, which follow from their numbers. Fresh draws can too.
	FixedPattern
	// RowNumbers is cases that recur by number, with no outcomes to tell fresh draws apart.
	RowNumbers
)

// Withholds reports whether the evidence is strong enough to withhold a verdict.
func (k SharingKind) Withholds() bool { return k != FixedPattern && k != RowNumbers }

// Sharing is two replicates, A < B, that seem to share cases.
type Sharing struct {
	Kind SharingKind
	A, B int
}

// SharedCases finds replicates that are not independent data sets: their case ids recur with the same outcomes or, if
// there are none, their fingerprints are equal. It takes a test set for each split, and reads the cases of only some.
func (s Study) SharedCases(sets []TestSet, read func(split int) Cases) (Sharing, bool) {
	sample := s.readSample(sets, read)
	sharing, found := overlap(sample, s.replicates())
	if found && sharing.Kind.Withholds() || slices.ContainsFunc(sample, dataSet.hasOutcomes) {
		return sharing, found // outcomes say more than a fingerprint, which may be of row numbers
	}
	if same := s.sameSets(sets, func(set TestSet) uint64 { return hashText(set.Fingerprint) }); same != nil {
		return Sharing{EqualFingerprints, same[0], same[1]}, true
	}
	return sharing, found
}

// sameSets finds two replicates whose test sets all have the same keys, in any order. A key of 0 is unrecorded.
func (s Study) sameSets(sets []TestSet, key func(TestSet) uint64) (replicates []int) {
	t := newTally(s.replicates())
	defer tallies.Put(t)
	for r := range t.keys {
		var sum uint64
		for _, set := range sets[s.Starts[r]:s.Starts[r+1]] {
			sum += key(set)
		}
		t.keys[r] = mixWord(0, cmp.Or(sum, uint64(r)))
	}
	for _, g := range t.grouped() {
		if g.count > 1 {
			return []int{int(g.first), int(g.second)}
		}
	}
	return nil
}

// hashText is 0 for no text.
func hashText(text string) (hash uint64) {
	for i := range len(text) {
		hash = mixWord(hash, uint64(text[i]))
	}
	return hash
}

// outcome hashes what happened to the i-th case, to single precision, since jobs may write different digits.
func (c Cases) outcome(i int) (hash uint64) {
	for _, column := range c.Outcomes {
		if i >= len(column.Values) { // a damaged warehouse, which its reader reports
			break
		}
		if v := column.Values[i]; column.Labels == nil || math.IsNaN(v) {
			hash = mix(hash, float64(float32(v)))
		} else {
			hash = mixWord(hash, hashText(column.Labels[int(v)]))
		}
	}
	return hash
}
