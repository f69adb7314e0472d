package store_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// This file is the model that a warehouse must agree with: its state is what its standing runs give,
// taken in order. It keeps no ids and no tables, and starts from nothing each time.

type fit struct{ n, replicate, split, family string }

type scoreOf struct {
	fit
	metric string
}

type membershipOf struct {
	fit  // without a family
	role string
}

type siteOf struct{ n, replicate, site string }

// result is a score or a prediction. A prediction gives value for each case, and every truth is 0.
type result struct {
	status                     record.Status
	value                      float64
	cases, fingerprint, blocks string
}

// join lets two equal results fill each other's blanks.
func (a result) join(b result) (_ result, agree bool) {
	agree = a.value == b.value
	fill := func(x, y string) string {
		agree = agree && (x == y || x == "" || y == "")
		return cmp.Or(x, y)
	}
	a.cases, a.fingerprint, a.blocks = fill(a.cases, b.cases), fill(a.fingerprint, b.fingerprint),
		fill(a.blocks, b.blocks)
	return a, agree
}

func (a result) score(name string) result {
	if a.status != record.Result {
		return result{status: a.status}
	}
	if a.value = math.Abs(a.value); name == "mse" {
		a.value *= a.value
	}
	return a
}

func (a result) numbers() result { return result{status: a.status, value: a.value, cases: a.cases} }

type modelRun struct {
	uid                int
	replace, retracted bool
	declaresFactor     bool
	scores             map[scoreOf]result
	predictions        map[fit]result
	memberships        map[membershipOf]string
	sites              map[siteOf]bool
	metric             string
	better             metric.Direction
	declared           bool

	rescored map[origin]bool // the predictions that a rescore read
	amends   amendment
	steps    []mend
	overrode map[int]bool // uids
}

// origin is a prediction as its run supplied it.
type origin struct {
	uid int
	fit
}

// facts are what reports can see.
type facts struct {
	scores      map[scoreOf]result
	predictions map[fit]result
	memberships map[membershipOf]string
	sites       map[siteOf]bool
	directions  map[string]metric.Direction
	hasFactor   bool
}

func newFacts() facts {
	return facts{
		map[scoreOf]result{}, map[fit]result{}, map[membershipOf]string{}, map[siteOf]bool{},
		map[string]metric.Direction{}, false,
	}
}

// numbers leaves out what was recorded beside the results.
func (f facts) numbers() facts {
	for key, r := range f.scores {
		f.scores[key] = result{status: r.status, value: r.value}
	}
	for key, r := range f.predictions {
		f.predictions[key] = r.numbers()
	}
	return f
}

// lines shows the attribute site only while each replicate has one.
func (f facts) lines() (lines []string) {
	for key, r := range f.scores {
		lines = append(lines, fmt.Sprint("score ", key, r))
	}
	for key, r := range f.predictions {
		lines = append(lines, fmt.Sprint("prediction ", key, r))
	}
	for key, cases := range f.memberships {
		lines = append(lines, fmt.Sprint("membership ", key, cases))
	}
	replicates := map[siteOf]bool{}
	for key := range f.sites {
		replicates[siteOf{key.n, key.replicate, ""}] = true
	}
	for key := range f.sites {
		if len(replicates) == len(f.sites) {
			lines = append(lines, fmt.Sprint("site ", key))
		}
	}
	slices.Sort(lines)
	return append(lines, fmt.Sprint("directions ", f.directions), fmt.Sprint("factor ", f.hasFactor))
}

type state struct {
	facts
	by map[any]*modelRun // who set each fact
	// The predictions that were supplied for a fit, and those equal to its present one.
	stood, standing map[fit][]origin
	isMerge         bool             // the run at hand is arriving from another warehouse
	fromPredictions map[scoreOf]bool // of the failures
}

// fold replays the standing runs, each of which was accepted once.
func fold(runs []*modelRun) state {
	s := state{
		facts: newFacts(), by: map[any]*modelRun{}, stood: map[fit][]origin{}, standing: map[fit][]origin{},
		fromPredictions: map[scoreOf]bool{},
	}
	for _, run := range runs {
		if !run.retracted {
			s.apply(run, func(*modelRun) bool { return true })
		}
	}
	return s
}

// apply reports whether the run overrode only what it may.
func (s *state) apply(run *modelRun, overrides func(*modelRun) bool) (allowed bool) {
	allowed = true
	if run.overrode == nil {
		run.overrode = map[int]bool{}
	}
	override := func(key any) {
		allowed = allowed && overrides(s.by[key])
		run.overrode[s.by[key].uid] = true
	}
	s.hasFactor = s.hasFactor || run.hasFactor()
	for key := range run.sites {
		labels := run.label(fit{n: key.n, replicate: key.replicate})
		s.sites[siteOf{labels.n, labels.replicate, key.site}] = true
	}
	for key, cases := range run.memberships {
		key.fit = run.label(key.fit)
		if old, stored := s.memberships[key]; stored && old != cases {
			override(key)
		}
		s.memberships[key], s.by[key] = cases, run
	}

	scores, computed, withdrawn := map[scoreOf]result{}, map[scoreOf]bool{}, map[scoreOf]bool{}
	for key, r := range run.scores {
		scores[scoreOf{run.label(key.fit), key.metric}] = r
	}
	compute := func(key scoreOf) { scores[key], computed[key] = s.predictions[key.fit].score(key.metric), true }
	for supplied, p := range run.predictions {
		key := run.label(supplied)
		revised, replaced := s.applyPrediction(origin{run.uid, supplied}, p, run, override)
		for _, name := range computable {
			key := scoreOf{key, name}
			isStale := revised && (s.scores[key].cases != "" || replaced && s.fromPredictions[key])
			if _, given := scores[key]; given || isStale {
				compute(key)
			}
			withdrawn[key] = isStale && replaced
		}
	}
	for key, origins := range s.stood {
		if slices.ContainsFunc(origins, func(o origin) bool { return run.rescored[o] }) {
			compute(scoreOf{key, run.metric})
		}
	}
	for key, next := range scores {
		s.applyScore(key, next, run, withdrawn[key], computed[key], override)
	}
	isOwn := func(key scoreOf) bool { return key.metric == run.metric }
	if slices.ContainsFunc(slices.Collect(maps.Keys(scores)), isOwn) {
		s.applyDirection(run, override)
	}
	return allowed
}

func (s *state) applyScore(key scoreOf, next result, run *modelRun, withdrawn, computed bool, override func(any)) {
	old, stored := s.scores[key]
	joined, agree := old.join(next)
	bothFailed := stored && old.status != record.Result && next.status != record.Result
	switch {
	case !stored || withdrawn:
	case bothFailed:
		next.status, computed = max(old.status, next.status), computed || s.fromPredictions[key]
	case old.status != record.Result:
		if s.isMerge && old.status == record.Marked && len(s.by[key].overrode) > 0 {
			override(key)
		}
	case next.status == record.Blank:
		next = old
	case next.status == record.Result && agree:
		next = joined
	default:
		override(key)
	}
	if !stored || next != old && !bothFailed {
		s.by[key] = run
	}
	s.scores[key], s.fromPredictions[key] = next, computed && next.status != record.Result
}

func (s *state) applyDirection(run *modelRun, override func(any)) {
	better := run.better
	if !run.declared {
		better = cmp.Or(s.directions[run.metric], metric.DirectionOf(run.metric), better)
	} else if declarer := s.by[run.metric]; declarer != nil && declarer.better != better {
		override(run.metric)
	}
	if s.directions[run.metric] = better; run.declared {
		s.by[run.metric] = run
	}
}

func (s *state) applyPrediction(from origin, p result, run *modelRun, override func(any)) (revised, replaced bool) {
	key := run.label(from.fit)
	old, stored := s.predictions[key]
	joined, agree := old.join(p)
	switch {
	case !stored:
	case old.status != record.Result:
		withdrew := old.status == record.Marked && len(s.by[key].overrode) > 0
		if replaced = true; s.isMerge && p.numbers() != old.numbers() && (withdrew || p.status != record.Result) {
			override(key)
		}
	case p.status == record.Blank:
		s.stood[key] = append(s.stood[key], from)
		return false, false
	case p.status == record.Result && agree:
		p = joined
	default:
		override(key)
		replaced = true
	}
	if p.numbers() != old.numbers() {
		s.standing[key] = nil
	}
	s.predictions[key], s.by[key] = p, run
	s.stood[key], s.standing[key] = append(s.stood[key], from), append(s.standing[key], from)
	return stored && p != old, replaced
}
