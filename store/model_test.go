package store_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// This file is the model that a warehouse must agree with: its state is what its standing runs give,
// taken in order. It keeps no history, ids or echoes, and after a retraction it starts from nothing.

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
	uid                       int
	replace, retracted        bool
	hasFactor, computes       bool
	scores                    map[scoreOf]result
	predictions, rescoredFrom map[fit]result
	memberships               map[membershipOf]string
	sites                     map[siteOf]bool
	metric                    string
	better                    metric.Direction
	declared                  bool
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

// lines shows the attribute site only while each replicate has one.
func (f facts) lines(everySite bool) (lines []string) {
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
		if everySite || len(replicates) == len(f.sites) {
			lines = append(lines, fmt.Sprint("site ", key))
		}
	}
	slices.Sort(lines)
	return append(lines, fmt.Sprint("directions ", f.directions), fmt.Sprint("factor ", f.hasFactor))
}

type state struct {
	facts
	by map[any]*modelRun // who set each fact
}

var errConflict = errors.New("conflict")

// fold replays the standing runs, each of which was accepted once.
func fold(runs []*modelRun) state {
	s := state{newFacts(), map[any]*modelRun{}}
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
	override := func(key any) { allowed = allowed && overrides(s.by[key]) }
	s.hasFactor = s.hasFactor || run.hasFactor
	maps.Copy(s.sites, run.sites)
	for key, cases := range run.memberships {
		if old, stored := s.memberships[key]; stored && old != cases {
			override(key)
		}
		s.memberships[key], s.by[key] = cases, run
	}

	if run.rescoredFrom != nil {
		// A rescore loses for good the scores whose predictions are no longer those that it read.
		maps.DeleteFunc(run.rescoredFrom, func(key fit, p result) bool {
			return s.predictions[key].numbers() != p.numbers()
		})
		run.scores = map[scoreOf]result{}
		for key := range run.rescoredFrom {
			run.scores[scoreOf{key, run.metric}] = s.predictions[key].score(run.metric)
		}
	}
	scores, withdrawn := maps.Clone(run.scores), map[scoreOf]bool{}
	for key, p := range run.predictions {
		p, revised, replaced := s.applyPrediction(key, p, run, override)
		for _, name := range computable {
			key := scoreOf{key, name}
			old, stored := s.scores[key]
			if revised && stored && (old.cases != "" || replaced && old.status != record.Result && s.by[key].computes) {
				if _, supplied := scores[key]; !supplied {
					scores[key] = p.score(name)
				}
				withdrawn[key] = replaced
			}
		}
	}
	for key, next := range scores {
		old, stored := s.scores[key]
		joined, agree := old.join(next)
		switch {
		case !stored || withdrawn[key] || old.status != record.Result:
		case next.status == record.Blank:
			next = old
		case next.status == record.Result && agree:
			next = joined
		default:
			override(key)
		}
		if next.status = min(next.status, record.Blank); !stored || next != old {
			s.scores[key], s.by[key] = next, run
		}
	}

	if len(run.scores) > 0 {
		if !run.declared {
			run.better = cmp.Or(s.directions[run.metric], metric.DirectionOf(run.metric), run.better)
		} else if declarer := s.by[run.metric]; declarer != nil && declarer.better != run.better {
			override(run.metric)
		}
		if s.directions[run.metric] = run.better; run.declared {
			s.by[run.metric] = run
		}
	}
	return allowed
}

func (s *state) applyPrediction(
	key fit, p result, run *modelRun, override func(any),
) (_ result, revised, replaced bool) {
	old, stored := s.predictions[key]
	joined, agree := old.join(p)
	switch {
	case !stored:
	case old.status != record.Result:
		replaced = true
	case p.status == record.Blank:
		return old, false, false
	case p.status == record.Result && agree:
		p = joined
	default:
		override(key)
		replaced = true
	}
	s.predictions[key], s.by[key] = p, run
	return p, stored && p != old, replaced
}

// model is a warehouse's runs, in order of id.
type model []*modelRun

func (m model) with(run modelRun, overrides func(*modelRun) bool) (_ model, changed bool, _ error) {
	s := fold(m)
	before := s.lines(true)
	run.rescoredFrom = maps.Clone(run.rescoredFrom)
	if s.hasFactor && !run.hasFactor && run.rescoredFrom == nil || !s.apply(&run, overrides) {
		return m, false, errConflict
	}
	return append(slices.Clip(m), &run), !slices.Equal(before, s.lines(true)), nil
}

func (m model) ingest(run modelRun) (model, error) {
	next, changed, err := m.with(run, func(*modelRun) bool { return run.replace })
	if !changed {
		return m, err
	}
	return next, nil
}

func (m model) position(run *modelRun) int {
	return slices.IndexFunc(m, func(r *modelRun) bool { return r.uid == run.uid })
}

func (m model) merge(source model, replace bool) (merged model, err error) {
	merged = m
	for i, run := range source {
		if run.retracted || m.position(run) >= 0 {
			continue
		}
		merged, _, err = merged.with(*run, func(stored *modelRun) bool {
			there := source.position(stored)
			return replace || there < 0 && run.replace || 0 <= there && there < i
		})
		if err != nil {
			return m, err
		}
	}
	return merged, nil
}
