package diagnose

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"ceteris/stats"
)

const (
	// These bound what is read: resplitting shows in any few replicates.
	mostReplicates, mostSplits = 24, 10
	enoughCases                = 50_000
)

// caseSample is the test cases of a few replicates.
type caseSample struct {
	replicates []dataSet
	pairs      float64 // of replicates in the whole study
}

// dataSet is a replicate's test cases.
type dataSet struct {
	index    int
	outcomes map[string]uint64  // by id; 0 if unrecorded
	counts   map[uint64]int     // by outcome
	hardness map[string]float64 // by id, the loss as a standard score
}

// readSample reads the first replicates, and before them any two whose checksums say that they have the same cases.
func readSample(sets []TestSet, starts []int, read func(split int) Cases) caseSample {
	n := len(starts) - 1
	sample := caseSample{pairs: float64(n) * float64(n-1) / 2}
	if !slices.ContainsFunc(sets, func(set TestSet) bool { return set.Cases != "" }) {
		return sample
	}
	var order []int
	if a, b, found := firstMatch(sets, starts, func(set TestSet) uint64 { return uint64(set.Checksum) }); found {
		order = []int{a, b}
	}
	for r := range min(n, mostReplicates) {
		if !slices.Contains(order, r) {
			order = append(order, r)
		}
	}
	cases := 0
	for _, r := range order {
		if cases > enoughCases && len(sample.replicates) > 2 {
			break
		}
		d := dataSet{r, map[string]uint64{}, map[uint64]int{}, map[string]float64{}}
		for split := starts[r]; split < min(starts[r+1], starts[r]+mostSplits); split++ {
			if sets[split].Cases != "" && len(d.outcomes) < enoughCases {
				d.add(read(split))
			}
		}
		sample.replicates, cases = append(sample.replicates, d), cases+len(d.outcomes)
	}
	slices.SortFunc(sample.replicates, func(a, b dataSet) int { return a.index - b.index })
	return sample
}

func (d dataSet) add(cases Cases) {
	mean, sd := stats.Mean(cases.Losses), stats.SD(cases.Losses)
	for i, id := range cases.IDs[:min(len(cases.IDs), enoughCases)] {
		if _, seen := d.outcomes[id]; !seen {
			outcome := cases.outcome(i)
			d.outcomes[id] = outcome
			if d.counts[outcome]++; sd > 0 && i < len(cases.Losses) {
				d.hardness[id] = (cases.Losses[i] - mean) / sd
			}
		}
	}
}

func (d dataSet) hasOutcomes() bool { return len(d.outcomes) > d.counts[0] }

func (s caseSample) hasOutcomes() bool { return slices.ContainsFunc(s.replicates, dataSet.hasOutcomes) }

// agreement is what became of the ids that recur.
type agreement struct {
	shared, differing int
	surprise          float64 // minus the log of the chance that fresh draws would agree where these do
	products, squares float64 // sums over the products of the two losses
}

// add counts an id that recurs. Its outcome would come again by chance about as often as it occurs in its data set.
func (a *agreement) add(id string, in, earlier dataSet) {
	product := in.hardness[id] * earlier.hardness[id]
	a.shared, a.products, a.squares = a.shared+1, a.products+product, a.squares+product*product
	if outcome := in.outcomes[id]; outcome == earlier.outcomes[id] {
		a.surprise -= math.Log(max(in.share(outcome), earlier.share(outcome)))
	} else {
		a.differing++
	}
}

func (d dataSet) share(outcome uint64) float64 {
	return float64(d.counts[outcome]) / float64(len(d.outcomes))
}

// sameCases allows a few corrected outcomes. Fresh outcomes of fixed inputs agree beyond chance too, but not so often.
func (a agreement) sameCases(level float64) bool {
	return 50*a.differing <= a.shared && a.surprise-5*float64(a.differing) > -math.Log(level)
}

// sameLosses reports whether the same ids are hard each time. For fresh draws, the sum of the products over its own
// standard error is about standard normal.
func (a agreement) sameLosses() bool { return a.products > 4*math.Sqrt(a.squares) }

// overlap compares each pair of replicates and then, as small test sets share few cases, all of them together.
func (s caseSample) overlap() (Sharing, bool) {
	holders := map[string][]int{} // by id, the replicates so far that have it
	var pooled agreement
	var closest Sharing
	var cases, mostShared int
	for j, d := range s.replicates {
		pairs := make([]agreement, j)
		for id := range d.outcomes {
			earlier := holders[id]
			for _, i := range earlier {
				pairs[i].add(id, d, s.replicates[i])
			}
			if len(earlier) > 0 {
				pooled.add(id, d, s.replicates[earlier[0]])
			}
			holders[id] = append(earlier, j)
		}
		cases += len(d.outcomes)
		for i, pair := range pairs {
			other := s.replicates[i]
			// Two cohorts may have a patient or two in common, and are no less two for it.
			if 20*pair.shared >= len(d.outcomes) && pair.sameCases(coincidence/s.pairs) {
				return Sharing{kindOf(other, d), other.index, d.index}, true
			}
			if pair.shared > mostShared {
				closest, mostShared = Sharing{A: other.index, B: d.index}, pair.shared
			}
		}
	}
	switch {
	case pooled.shared == 0 || 50*pooled.shared < cases:
		return Sharing{}, false
	case s.hasOutcomes():
		closest.Kind = kindOf(s.replicates...)
		return closest, pooled.sameCases(coincidence)
	case !pooled.sameLosses() && areRowNumbers(numbered(s.replicates...)):
		closest.Kind = RowNumbers
	default:
		closest.Kind = SharedIDs
	}
	return closest, true
}

// row is a case whose id is read as a prefix and a number, like case_12.
type row struct {
	prefix  string
	number  int // −1 if the id ends in none
	outcome uint64
}

// numbered returns the cases in order, each once.
func numbered(sets ...dataSet) []row {
	var rows []row
	seen := map[string]bool{}
	for _, d := range sets {
		for id, outcome := range d.outcomes {
			if seen[id] {
				continue
			}
			seen[id] = true
			prefix := strings.TrimRight(id, "0123456789")
			number, err := strconv.Atoi(id[len(prefix):])
			if err != nil {
				prefix, number = id, -1
			}
			rows = append(rows, row{prefix, number, outcome})
		}
	}
	slices.SortFunc(rows, func(a, b row) int {
		return cmp.Or(
			cmp.Compare(a.prefix, b.prefix), cmp.Compare(a.number, b.number), cmp.Compare(a.outcome, b.outcome))
	})
	return rows
}

// areRowNumbers reports ids that could be positions in a table: a prefix or two, and numbers that are not too sparse.
func areRowNumbers(rows []row) bool {
	prefixes := map[string]bool{}
	for _, r := range rows {
		if prefixes[r.prefix] = true; r.number < 0 || r.number > 1000*len(rows) {
			return false
		}
	}
	return len(prefixes) <= 10 && 4*len(prefixes) <= len(rows)
}

// kindOf tells shared cases from a simulation that lays its classes out in blocks, or in a cycle.
func kindOf(sets ...dataSet) SharingKind {
	rows := numbered(sets...)
	classes, runs := map[uint64]bool{}, 0
	for i, r := range rows {
		if classes[r.outcome] = true; i == 0 || r.outcome != rows[i-1].outcome {
			runs++
		}
	}
	if 3*len(classes) > len(rows) || !areRowNumbers(rows) {
		return SameOutcomes
	}
	// The blocks may come twice, for training and for test.
	if runs <= 2*len(classes) || cycles(rows) {
		return FixedPattern
	}
	return SameOutcomes
}

// cycles reports whether the outcomes repeat with some period, over enough cases to rule out chance.
func cycles(rows []row) bool {
	const longest = 500
	for period := 2; period <= longest; period++ {
		outcomes, confirmed := map[int]uint64{}, map[uint64]int{}
		broken := slices.ContainsFunc(rows, func(r row) bool {
			outcome, known := outcomes[r.number%period]
			if outcomes[r.number%period] = r.outcome; known {
				confirmed[outcome]++
			}
			return known && outcome != r.outcome
		})
		// One common class recurs under any period, so two must.
		if repeats := len(rows) - len(outcomes); !broken && len(confirmed) > 1 && 2*repeats >= len(rows) {
			return true
		}
	}
	return false
}
