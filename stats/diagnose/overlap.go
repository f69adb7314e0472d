package diagnose

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"ceteris/stats"
)

const (
	// leastShared is the share of cases that must recur. Two cohorts may have a patient or two in common.
	leastShared = 0.05
	// mostDiffering is the share of recurring cases whose outcome may differ, as after a correction.
	mostDiffering = 0.02
	// sameLossesZ is the z-score beyond which the same ids are hard each time.
	sameLossesZ = 4
	// rowsPerCase is how many rows a table may have for each test case, for ids to pass as its row numbers.
	rowsPerCase = 1000
	// tables is how many a simulation may draw, each with its own prefix or blocks of classes: for training and test.
	tables = 2
	// rowsPerPeriod is how many rows it takes, for each class and for each place in a cycle, to show a pattern.
	rowsPerPeriod = 5
	// enoughCases bounds what is read: resplitting shows in any few replicates.
	enoughCases = 50_000
)

// dataSet is a replicate's test cases.
type dataSet struct {
	index    int
	outcomes map[string]uint64  // by id; 0 if unrecorded
	counts   map[uint64]int     // by outcome
	hardness map[string]float64 // by id, the loss as a standard score
}

func (d dataSet) hasOutcomes() bool { return len(d.outcomes) > d.counts[0] }

// readSample reads the first replicates, and before them any two whose checksums say that they have the same cases.
func (s Study) readSample(sets []TestSet, read func(split int) Cases) (sample []dataSet) {
	order, total := s.sameSets(sets, func(set TestSet) uint64 { return uint64(set.Checksum) }), 0
	for r := 0; r < s.replicates() && len(order) < sampled && s.replicates() > 1; r++ {
		if !slices.Contains(order, r) {
			order = append(order, r)
		}
	}
	for _, r := range order {
		d := dataSet{r, map[string]uint64{}, map[uint64]int{}, map[string]float64{}}
		for split := s.Starts[r]; split < min(s.Starts[r+1], s.Starts[r]+sampled); split++ {
			if sets[split].Cases != "" && len(d.outcomes) < enoughCases {
				d.add(read(split))
			}
		}
		if sample, total = append(sample, d), total+len(d.outcomes); total > enoughCases && len(sample) > 2 {
			break
		}
	}
	return sample
}

func (d dataSet) add(cases Cases) {
	mean, sd := stats.Mean(cases.Losses), stats.SD(cases.Losses)
	for i, id := range cases.IDs[:min(len(cases.IDs), enoughCases)] {
		if _, seen := d.outcomes[id]; !seen {
			d.outcomes[id] = cases.outcome(i)
			if d.counts[d.outcomes[id]]++; sd > 0 && i < len(cases.Losses) {
				d.hardness[id] = (cases.Losses[i] - mean) / sd
			}
		}
	}
}

// agreement is what became of the ids that recur.
type agreement struct {
	shared, differing float64
	logChance         float64 // that fresh draws would agree where these do
	products, squares float64 // sums over the products of the two losses
}

// add counts an id that recurs. Its outcome would come again by chance about as often as it occurs in its data set.
func (a *agreement) add(id string, in, earlier dataSet) {
	product := in.hardness[id] * earlier.hardness[id]
	a.shared, a.products, a.squares = a.shared+1, a.products+product, a.squares+product*product
	if outcome := in.outcomes[id]; outcome == earlier.outcomes[id] {
		a.logChance += math.Log(float64(in.counts[outcome]) / float64(len(in.outcomes)))
	} else {
		a.differing++
	}
}

// sameCases reports whether enough of so many cases recur, with outcomes that chance would not repeat in so many tries.
func (a agreement) sameCases(cases int, tries float64) bool {
	return a.shared >= leastShared*float64(cases) && a.differing <= mostDiffering*a.shared &&
		a.logChance+a.differing*math.Log(a.shared) < math.Log(coincidence/tries)
}

// overlap compares each pair of replicates and then, as small test sets share few cases, all of them together.
func overlap(sample []dataSet, replicates int) (closest Sharing, found bool) {
	holders := map[string][]int{} // by id, the replicates so far that have it
	pooled, cases, mostShared := agreement{}, 0, 0.0
	for j, d := range sample {
		pairs := make([]agreement, j)
		for id := range d.outcomes {
			for k, i := range holders[id] {
				if pairs[i].add(id, d, sample[i]); k == 0 {
					pooled.add(id, d, sample[i])
				}
			}
			holders[id] = append(holders[id], j)
		}
		for i, pair := range pairs {
			a, b := min(sample[i].index, d.index), max(sample[i].index, d.index)
			if pair.sameCases(len(d.outcomes), float64(replicates*replicates)) {
				return Sharing{kindOf(sample[i], d), a, b}, true
			} else if pair.shared > mostShared {
				closest, mostShared = Sharing{SharedIDs, a, b}, pair.shared
			}
		}
		cases += len(d.outcomes)
	}
	if slices.ContainsFunc(sample, dataSet.hasOutcomes) {
		if found = pooled.sameCases(cases, 1); found {
			closest.Kind = kindOf(sample...)
		}
	} else if found = pooled.shared > 0 && pooled.shared >= leastShared*float64(cases); found &&
		pooled.products <= sameLossesZ*math.Sqrt(pooled.squares) && byRowNumber(sample) != nil {
		closest.Kind = RowNumbers
	}
	return closest, found
}

// byRowNumber gives the outcomes by the number that ends each id, as in case_12, unless the ids cannot be row numbers.
func byRowNumber(sets []dataSet) map[int]uint64 {
	rows, prefixes := map[int]uint64{}, map[string]bool{}
	for _, d := range sets {
		for id, outcome := range d.outcomes {
			prefix := strings.TrimRight(id, "0123456789")
			number, err := strconv.Atoi(id[len(prefix):])
			if prefixes[prefix] = true; err != nil || number > rowsPerCase*len(d.outcomes) || len(prefixes) > tables {
				return nil
			}
			rows[number] = max(rows[number], outcome)
		}
	}
	return rows
}

// kindOf tells shared cases from a simulation that lays its classes out in blocks or in a cycle. There the class hardly
// ever changes from one row to the next, or to the row one period on.
func kindOf(sets ...dataSet) SharingKind {
	rows := byRowNumber(sets)
	numbers := slices.Sorted(maps.Keys(rows))
	for period := 1; period <= min(sampled, len(rows)/rowsPerPeriod); period++ {
		last, classes, changes := map[int]uint64{}, map[uint64]bool{}, 0
		for _, number := range numbers {
			before, known := last[number%period]
			last[number%period], classes[rows[number]] = rows[number], true
			changes += one(known && before != rows[number])
		}
		if changes < tables*len(classes) && len(classes) <= len(rows)/rowsPerPeriod {
			return FixedPattern
		}
	}
	return SameOutcomes
}
