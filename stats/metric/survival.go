package metric

import "slices"

// followUp is when each case had its event or was censored. A stage is one of the distinct times.
type followUp struct {
	times, happened []float64 // by case; happened is 1 for an event
	stages          groups
	stageOf         []int32
}

func readFollowUp(times, events Column) (followUp, error) {
	if i := slices.IndexFunc(events.Values, func(v float64) bool { return v != 0 && v != 1 }); i >= 0 {
		return followUp{}, notAnEvent(events, i)
	}
	stages := ascending(times.Values)
	return followUp{times.Values, events.Values, stages, stages.index()}, nil
}

func notAnEvent(events Column, i int) error {
	return events.errorAt(i, "%s is not 0 (censored) or 1 (event); recode each value", events.show(i)).
		with(Remedy{Relabel, "COLUMN:OLD=NEW"})
}

func (f followUp) eventsBy(horizon float64) (events int) {
	for i, t := range f.times {
		events += oneIf(f.happened[i] == 1 && t <= horizon)
	}
	return events
}

func (f followUp) lastCase() int32 { return f.stages.cases[len(f.times)-1] }

// censoring weighs what is seen at each stage by 1/G or 1/G², where G is the Kaplan–Meier estimate of the
// chance of being uncensored just before it. At a tie, events come before censorings.
type censoring struct {
	followUp
	squared  bool
	censored []float64 // by stage
	// weights has one for each stage, then one for all later times, which is infinite if G falls to 0.
	weights []float64
}

func (f followUp) censoring(squared bool) censoring {
	c := censoring{followUp: f, squared: squared, censored: make([]float64, f.stages.count())}
	for i, stage := range f.stageOf {
		c.censored[stage] += 1 - f.happened[i]
	}
	c.weights = c.weightsWithout(0)
	return c
}

// weightsWithout returns the weights once some cases that outlast every stage have been deleted.
func (c censoring) weightsWithout(deleted int) []float64 {
	weights := make([]float64, c.stages.count()+1)
	weights[0] = 1
	for stage, censored := range c.censored {
		weights[stage+1] = weights[stage] * c.growth(censored, max(c.later(stage)-deleted, 0))
	}
	return weights
}

// later counts the cases that outlast a stage.
func (c censoring) later(stage int) int { return len(c.times) - int(c.stages.starts[stage+1]) }

// growth is the factor by which weights rise at a stage, as the later cases stand in for the censored.
func (c censoring) growth(censored float64, later int) float64 {
	if censored == 0 {
		return 1
	}
	factor := 1 + censored/float64(later)
	if c.squared {
		return factor * factor
	}
	return factor
}

// totalsWithoutEach returns Σ weight·amount over the stages, with the weights estimated without each case
// in turn. Up to the case's stage they are those of weightsWithout(1), which the caller passes as early;
// after it they are a multiple of the full sample's. The case's own amounts are left in.
func (c censoring) totalsWithoutEach(amounts, early []float64) []float64 {
	after := make([]float64, len(amounts))
	for stage := len(amounts) - 1; stage > 0; stage-- {
		after[stage-1] = after[stage] + c.weights[stage]*amounts[stage]
	}
	totals := make([]float64, len(c.times))
	var upTo float64
	for stage, cases := range c.stages.all() {
		upTo += early[stage] * amounts[stage]
		for _, i := range cases {
			totals[i] = upTo
			if after[stage] != 0 {
				next := early[stage] * c.growth(c.censored[stage]-(1-c.happened[i]), c.later(stage))
				totals[i] += after[stage] * next / c.weights[stage+1]
			}
		}
	}
	return totals
}

// reweighted is a statistic whose weights are estimated from its cases. Its changes hold them fixed.
type reweighted interface {
	statistic
	// reweightedChanges deletes each case and estimates the weights again. It may be wrong for lastCase,
	// without which follow-up ends sooner.
	reweightedChanges() []float64
	lastCase() int32
}

// Clusters are deleted by computing afresh up to this many cases × clusters, and always above this share
// of the cases.
const (
	recomputeUpTo  = 1_000_000
	recomputeShare = 0.1
)

// reweightedChanges is exact for cases, and for the clusters that it recomputes. Any other cluster is
// deleted with the weights fixed, and its effect on the weights is taken as the sum of its cases' effects.
func reweightedChanges(r reweighted, u units, recompute func(unit int32) float64) []float64 {
	n, changes := len(u.of), r.reweightedChanges()
	if u.clustered() {
		byCase, fixed := changes, r.changes(eachCase(n))
		changes = r.changes(u)
		for i, unit := range u.of {
			changes[unit] += byCase[i] - fixed[i]
		}
	}
	all, last := u.clustered() && n <= recomputeUpTo/u.count, int(u.of[r.lastCase()])
	for unit, others := range u.others() {
		if all || unit == last || u.clustered() && others < (1-recomputeShare)*float64(n) {
			changes[unit] = recompute(int32(unit))
		}
	}
	return changes
}
