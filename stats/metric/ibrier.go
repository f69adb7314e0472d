package metric

import (
	"fmt"
	"math"
	"slices"
	"sort"
)

// survivalColumns returns the survival_<time> columns and their times, earliest first.
func (s Sample) survivalColumns() (times []float64, columns []Column, err error) {
	for _, c := range s.Columns {
		t, ok := SurvivalTime(c.Name)
		if !ok {
			continue
		}
		at, taken := slices.BinarySearch(times, t)
		if taken {
			return nil, nil, twoColumns("time", columns[at], c)
		}
		times, columns = slices.Insert(times, at, t), slices.Insert(columns, at, c)
	}
	if len(times) < 2 {
		return nil, nil, lack{need: "survival probabilities at two or more times, in columns such as " +
			SurvivalColumn(1) + " and " + SurvivalColumn(2.5)}
	}
	return times, columns, nil
}

// integratedBrier is the mean over time of the Brier score under censoring (Graf and others 1999), by
// trapezoids between the times of the columns. As in Gerds and Schumacher (2006), a case that has had its
// event weighs 1/G just before it, and a case that outlives t weighs 1/G(t).
type integratedBrier struct {
	censoring
	grid     []float64
	survival []Column
}

func fitIntegratedBrier(s Sample, parameter string) (statistic, error) {
	grid, survival, err := s.survivalColumns()
	if err != nil {
		return nil, err
	}
	observed, err := s.numbers(survival[0].Name, Time, Event)
	if err != nil {
		return nil, err
	}
	if parameter != "" && parameter != spellGrid(grid) {
		return nil, fmt.Errorf("%w: these are for %s@%s", ErrOtherGrid, ibrierName, spellGrid(grid))
	}
	if err := checkSurvival(survival); err != nil {
		return nil, err
	}
	f, err := readFollowUp(observed[1], observed[2])
	if err != nil {
		return nil, err
	}
	return integratedBrier{f.censoring(false), grid, survival}, nil
}

// checkSurvival lets curves wobble, as those of a model for each time do, but not all rise.
func checkSurvival(columns []Column) error {
	if err := complete(columns); err != nil {
		return err
	}
	if err := probabilities(columns); err != nil {
		return err
	}
	first, last, rising := columns[0], columns[len(columns)-1], -1
	for i, p := range slices.Backward(last.Values) {
		if p < first.Values[i] {
			return nil
		}
		if p > first.Values[i] {
			rising = i
		}
	}
	if rising < 0 {
		return nil
	}
	return last.errorAt(rising, "survival rises from %s to %s, and falls for no case; "+
		"if these are risks of the event, give 1 − risk", first.show(rising), last.show(rising))
}

// eachLoss visits every squared error, times its trapezoid's share, with the stage whose weight it takes.
func (b integratedBrier) eachLoss(visit func(i int, stage int32, loss float64)) {
	last := len(b.grid) - 1
	for k, t := range b.grid {
		share := (b.grid[min(k+1, last)] - b.grid[max(k-1, 0)]) / (2 * (b.grid[last] - b.grid[0]))
		next := int32(b.stageAfter(t))
		for i, p := range b.survival[k].Values {
			if stage := b.stageOf[i]; stage >= next {
				visit(i, next, share*(1-p)*(1-p))
			} else if b.happened[i] == 1 {
				visit(i, stage, share*p*p)
			}
		}
	}
}

func (b integratedBrier) stageAfter(t float64) int {
	return sort.Search(b.stages.count(), func(stage int) bool { return b.times[b.stages.at(stage)[0]] > t })
}

func (b integratedBrier) losses(weights []float64) mean {
	losses := make(mean, len(b.times))
	b.eachLoss(func(i int, stage int32, loss float64) { losses[i] += weights[stage] * loss })
	return losses
}

func (b integratedBrier) horizon() float64 { return b.grid[len(b.grid)-1] }

func (b integratedBrier) events() int { return b.eventsBy(b.horizon()) }

// value is undefined if G has fallen to 0 by the last time: no case is left to stand for the survivors.
func (b integratedBrier) value() float64 {
	if !finite(b.weights[b.stageAfter(b.horizon())]) {
		return math.NaN()
	}
	return b.losses(b.weights).value()
}

func (b integratedBrier) changes(u units) []float64 { return b.losses(b.weights).changes(u) }

func (b integratedBrier) reweightedChanges() []float64 {
	byStage := make([]float64, b.stages.count())
	b.eachLoss(func(_ int, stage int32, loss float64) { byStage[stage] += loss })
	early, full := b.weightsWithout(1), b.value()
	changes := b.totalsWithoutEach(byStage, early)
	for i, own := range b.losses(early) {
		changes[i] = (changes[i]-own)/float64(len(changes)-1) - full
	}
	return changes
}
