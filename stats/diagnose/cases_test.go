package diagnose

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ceteris/stats/metric"
)

// recorded gathers test sets as ingest would record them.
type recorded struct {
	sets  []TestSet
	cases []Cases
}

// add takes row numbers, and their outcomes unless outcome is nil.
func (r *recorded) add(idFormat string, rows []int, outcome func(row int) float64) {
	slices.Sort(rows)
	set, cases := TestSet{Cases: fmt.Sprint(idFormat, rows), Fingerprint: fmt.Sprint(idFormat, rows)}, Cases{}
	if outcome != nil {
		cases.Outcomes = []metric.Column{{Name: metric.Truth}}
	}
	for i, row := range rows {
		if cases.IDs = append(cases.IDs, fmt.Sprintf(idFormat, row)); outcome != nil {
			cases.Outcomes[0].Values = append(cases.Outcomes[0].Values, outcome(row))
			set.Checksum += int64(mixWord(hashText(cases.IDs[i]), cases.outcome(i)))
		}
	}
	r.sets, r.cases = append(r.sets, set), append(r.cases, cases)
}

func (r *recorded) shared(splits int) (Sharing, bool) {
	return Study{Starts: evenStarts(len(r.sets)/splits, splits)}.
		SharedCases(r.sets, func(split int) Cases { return r.cases[split] })
}

func TestSharedCases(t *testing.T) {
	r := seeded()
	numbers := func(int) float64 { return r.NormFloat64() }
	classes := func(share float64) func(int) float64 {
		return func(int) float64 { return indicator(r.Float64() < share) }
	}
	// fixed draws the outcomes of 500 cases once for a study.
	fixed := func(outcome func(int) float64) func() func(int) float64 {
		return func() func(int) float64 {
			outcomes := draw(500, func() float64 { return outcome(0) })
			return func(row int) float64 { return outcomes[row] }
		}
	}
	fresh := func(outcome func(int) float64) func() func(int) float64 {
		return func() func(int) float64 { return outcome }
	}
	const none SharingKind = -1
	for name, c := range map[string]struct {
		ids                     string
		replicates, tested, all int
		outcomes                func() func(row int) float64
		want                    SharingKind
	}{
		"resplit numbers":    {"p%d", 10, 16, 40, fixed(numbers), SameOutcomes},
		"resplit twice":      {"%d", 2, 50, 200, fixed(numbers), SameOutcomes},
		"resplit classes":    {"%d", 10, 30, 100, fixed(classes(0.5)), SameOutcomes},
		"small test sets":    {"%d", 20, 20, 400, fixed(classes(0.3)), SameOutcomes},
		"one test set":       {"%d", 5, 100, 100, fixed(classes(0.3)), SameOutcomes},
		"fresh numbers":      {"%d", 30, 50, 50, fresh(numbers), none},
		"fresh classes":      {"%d", 200, 20, 20, fresh(classes(0.5)), none},
		"fresh rare classes": {"%d", 100, 30, 30, fresh(classes(0.05)), none},
		"fresh and split":    {"%d", 20, 30, 100, fresh(classes(0.3)), none},
		"fresh, of fixed inputs": {"%d", 20, 100, 100,
			fresh(func(i int) float64 { return indicator(r.NormFloat64() < float64(i-50)/15) }), none},
		"classes in blocks": {"%d", 10, 60, 60,
			fresh(func(i int) float64 { return float64(i / 20) }), FixedPattern},
		"classes in turn, split": {"row_%d", 10, 30, 100,
			fresh(func(i int) float64 { return float64(i % 2) }), FixedPattern},
		"every fifth is positive": {"%d", 10, 80, 80,
			fresh(func(i int) float64 { return indicator(i%5 == 0) }), FixedPattern},
		"numbers with no outcomes": {"%d", 10, 30, 100, fresh(nil), RowNumbers},
		"names with no outcomes":   {"TCGA-%d-A", 10, 30, 100, fresh(nil), SharedIDs},
	} {
		studies, right := trials(20, 100), 0
		for range studies {
			var study recorded
			outcome := c.outcomes()
			for range c.replicates {
				study.add(c.ids, r.Perm(c.all)[:c.tested], outcome)
			}
			if got, found := study.shared(1); found && got.Kind == c.want || !found && c.want == none {
				right++
			}
		}
		if float64(right) < 0.99*float64(studies) {
			t.Errorf("%s: right in %d of %d studies", name, right, studies)
		}
	}
}

func TestOneDataSetAmongManyIsFound(t *testing.T) {
	var study recorded
	for replicate := range 100 {
		if replicate == 70 {
			replicate = 40
		}
		outcomes := draw(30, rand.New(rand.NewPCG(uint64(replicate), 0)).Float64)
		for fold := range slices.Chunk(rand.Perm(30), 10) {
			study.add("%d", fold, func(row int) float64 { return outcomes[row] })
		}
	}
	if got, found := study.shared(3); !found || got != (Sharing{SameOutcomes, 40, 70}) {
		t.Errorf("got %+v, %v", got, found)
	}
}

func TestLossesTellRowNumbersApart(t *testing.T) {
	r := seeded()
	for persistence, want := range map[float64]SharingKind{0: RowNumbers, 1: SharedIDs} {
		var study recorded
		hardness := draw(100, r.NormFloat64)
		for replicate := range 5 {
			study.add("q%d", r.Perm(100), nil)
			for _, h := range hardness {
				cases := &study.cases[replicate]
				cases.Losses = append(cases.Losses, indicator(persistence*h > r.NormFloat64()))
			}
			study.sets[replicate].Fingerprint = ""
		}
		if got, found := study.shared(1); !found || got.Kind != want {
			t.Errorf("got %+v, %v, want kind %d", got, found, want)
		}
	}
}

func TestFingerprints(t *testing.T) {
	sets := []TestSet{{Fingerprint: "a"}, {Fingerprint: "b"}, {}, {}, {}, {}, {Fingerprint: "b"}, {Fingerprint: "a"}}
	if got, found := (Study{Starts: evenStarts(4, 2)}).SharedCases(sets, nil); !found ||
		got != (Sharing{EqualFingerprints, 0, 3}) {
		t.Errorf("got %+v, %v", got, found)
	}
	if got, found := (Study{Starts: evenStarts(6, 1)}).SharedCases(sets[:6], nil); found {
		t.Errorf("got %+v", got)
	}
}

func TestSameTestCases(t *testing.T) {
	for name, c := range map[string]struct {
		sets []TestSet
		want bool
	}{
		"seeds":            {[]TestSet{{"a", 1, ""}, {}, {"a", 1, ""}}, true},
		"by fingerprint":   {[]TestSet{{Fingerprint: "a"}, {Fingerprint: "a"}}, true},
		"folds":            {[]TestSet{{"a", 1, ""}, {"a", 1, ""}, {"b", 2, ""}}, false},
		"renumbered folds": {[]TestSet{{"a", 1, "a"}, {"a", 2, "a"}}, false},
		"unrecorded":       {[]TestSet{{}, {}}, false},
		"one split":        {[]TestSet{{"a", 1, ""}}, false},
	} {
		if SameTestCases(c.sets) != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}
