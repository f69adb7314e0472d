package store_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

// This file is the model of the commands: which runs they add, and when they refuse.

var (
	errRefused = errors.New("refused")
	// errEither leaves it to the warehouse to refuse. If it does not, it must agree with the model.
	errEither = errors.New("refused or not")
)

// amendment is pairs of words, such as "family:f=g family:g=f". The old label of a factor that is set is "".
type amendment string

func (a amendment) apply(key fit) fit {
	before := key
	for change := range strings.FieldsSeq(string(a)) {
		column, labels, _ := strings.Cut(change, ":")
		from, to, _ := strings.Cut(labels, "=")
		label := func(key *fit) *string {
			return map[string]*string{
				"n": &key.n, "replicate": &key.replicate, "split": &key.split, "family": &key.family,
			}[column]
		}
		if *label(&before) == from {
			*label(&key) = to
		}
	}
	return key
}

func (a amendment) sets() bool { return strings.HasPrefix(string(a), "n:=") }

// mend is an amendment as it applies to a run, with the uids of the runs that made it.
type mend struct {
	amendment
	by []int
}

func (r *modelRun) label(key fit) fit {
	for _, step := range r.steps {
		key = step.apply(key)
	}
	return key
}

// keys lists a run's facts as it supplied them.
func (r *modelRun) keys() []scoreOf {
	keys := slices.Collect(maps.Keys(r.scores))
	for key := range r.predictions {
		keys = append(keys, scoreOf{key, ""})
	}
	for key := range r.memberships {
		keys = append(keys, scoreOf{key.fit, key.role})
	}
	return keys
}

func (r *modelRun) isTouchedBy(a amendment) bool {
	return !r.retracted && slices.ContainsFunc(r.keys(), func(key scoreOf) bool {
		return a.apply(r.label(key.fit)) != r.label(key.fit)
	})
}

func (r *modelRun) hasFactor() bool {
	return r.declaresFactor || slices.ContainsFunc(r.steps, mend.sets)
}

// model is a warehouse's runs, in order of id. A command works on a copy.
type model []*modelRun

func (m model) copy() (copied model) {
	for _, r := range m {
		same := *r
		same.steps, same.overrode = slices.Clone(r.steps), maps.Clone(r.overrode)
		copied = append(copied, &same)
	}
	return copied
}

func (m model) position(uid int) int {
	return slices.IndexFunc(m, func(r *modelRun) bool { return r.uid == uid })
}

func (m model) stands(uid int) bool { return m.position(uid) >= 0 && !m[m.position(uid)].retracted }

// hasOrphanOf reports a rescore whose predictions have been retracted here, and stand in another warehouse.
// A retraction does not travel, so those are scored only if they arrive before the rescore.
func (m model) hasOrphanOf(other model) bool {
	for _, r := range m {
		for o := range r.rescored {
			if !r.retracted && !m.stands(o.uid) && other.stands(o.uid) {
				return true
			}
		}
	}
	return false
}

func (m model) amendments() (standing []*modelRun) {
	return slices.DeleteFunc(slices.Clone(m), func(r *modelRun) bool { return r.retracted || r.amends == "" })
}

func (m model) with(
	run modelRun, isMerge, needsFactor bool, overrides func(*modelRun) bool,
) (_ model, changed bool, _ error) {
	s := fold(m)
	before := s.lines()
	s.isMerge = isMerge
	run.overrode = maps.Clone(run.overrode)
	if needsFactor && !run.hasFactor() && len(run.keys()) > 0 || !s.apply(&run, overrides) {
		return m, false, errRefused
	}
	return append(slices.Clip(m), &run), !slices.Equal(before, s.lines()), nil
}

func (m model) ingest(run modelRun) (model, error) {
	next, changed, err := m.with(run, false, fold(m).hasFactor, func(*modelRun) bool { return run.replace })
	if !changed {
		return m, err
	}
	return next, nil
}

// collides reports whether facts that had different keys in one version of some runs share a key in another.
func collides(before, after model) bool {
	type arrival struct {
		from  fit
		cases string
	}
	taken := map[scoreOf]arrival{}
	for i, r := range after[:len(before)] {
		for _, key := range r.keys() {
			here := arrival{before[i].label(key.fit), r.memberships[membershipOf{key.fit, key.metric}]}
			key.fit = r.label(key.fit)
			if there, met := taken[key]; !met && !r.retracted {
				taken[key] = here
			} else if !r.retracted && there.from != here.from && (here.cases == "" || here.cases != there.cases) {
				return true
			}
		}
	}
	return false
}

// relabelled refuses a collision. Whether a rescore's scores collide is for the warehouse to say.
func (m model) relabelled(next model) (model, error) {
	switch {
	case collides(m, next):
		return m, errRefused
	case slices.ContainsFunc(next, func(r *modelRun) bool { return r.rescored != nil }):
		return next, errEither
	}
	return next, nil
}

// isInForce reports whether an amendment has been made, and the later ones have not undone it.
func isInForce(made []amendment, a amendment) bool {
	last := -1
	for i := range made {
		if made[i] == a {
			last = i
		}
	}
	for _, probe := range []fit{{"", "1", "1", "f"}, {"50", "2", "3", "g"}, {"200", "3", "2", "h"}} {
		key := probe
		for _, later := range made[max(last, 0):] {
			key = later.apply(key)
		}
		moved := a.apply(probe)
		if last >= 0 && (moved.n != probe.n && key.n != probe.n ||
			moved.split != probe.split && key.split != probe.split ||
			moved.family != probe.family && key.family != probe.family ||
			moved.replicate != probe.replicate && key.replicate != probe.replicate) {
			return true
		}
	}
	return false
}

func (m model) inForce() (made []amendment) {
	for _, r := range m.amendments() {
		if !isInForce(made, r.amends) {
			made = append(made, r.amends)
		}
	}
	return made
}

func (r *modelRun) made() (all []amendment) {
	for _, step := range r.steps {
		all = append(all, step.amendment)
	}
	return all
}

// isMendedBy reports whether a run has had an amendment, and no later one has brought an old label back.
func (r *modelRun) isMendedBy(a amendment) bool {
	for _, step := range slices.Backward(r.steps) {
		if step.amendment == a {
			return true
		}
		for change := range strings.FieldsSeq(string(step.amendment)) {
			column, labels, _ := strings.Cut(change, ":")
			if _, to, _ := strings.Cut(labels, "="); strings.Contains(string(a), column+":"+to+"=") {
				return false
			}
		}
	}
	return false
}

func (m model) amend(uid int, a amendment, scope string) (model, error) {
	next, isRepeat, mended := m.copy(), isInForce(m.inForce(), a), 0
	for _, r := range next {
		if r.isTouchedBy(a) && (!isRepeat || !r.isMendedBy(a)) {
			r.steps, mended = append(r.steps, mend{a, []int{uid}}), mended+1
		}
	}
	switch {
	case isRepeat && (mended == 0 || scope == "keep"):
		return m, nil
	case isRepeat && scope == "":
		return m, errRefused
	case mended == 0:
		return m, errEither // it names no label, or one that has been mended
	}
	next, err := m.relabelled(append(next, &modelRun{uid: uid, amends: a}))
	if err == nil && strings.Contains(string(a), " ") {
		err = errEither // one of its two labels may be absent
	}
	return next, err
}

func (r *modelRun) keepSteps(stands func(uid int) bool) {
	steps := r.steps
	r.steps = nil
	for _, step := range steps {
		if by := slices.DeleteFunc(slices.Clone(step.by), func(uid int) bool { return !stands(uid) }); len(by) > 0 {
			r.steps = append(r.steps, mend{step.amendment, by})
		}
	}
}

func (m model) retract(ids []int64) (model, error) {
	next := m.copy()
	for _, id := range ids {
		next[id-1].retracted = true
	}
	for _, r := range next {
		r.keepSteps(next.stands)
	}
	return m.relabelled(next)
}

// extend gives a run those of the other side's amendments that its own side has not made.
func (r *modelRun) extend(own, other []*modelRun, scope string) (asks bool) {
	for _, a := range other {
		isOwn := slices.ContainsFunc(own, func(b *modelRun) bool { return a.amends == b.amends })
		if isOwn || scope == "keep" || isInForce(r.made(), a.amends) || a.amends.sets() && r.hasFactor() ||
			!r.isTouchedBy(a.amends) {
			continue
		}
		r.steps, asks = append(r.steps, mend{a.amends, []int{a.uid}}), scope == ""
		if asks {
			break
		}
	}
	return asks
}

// learn joins what two warehouses know of one run. It reports whether their amendments differ, other than by one
// side's having made more.
func (r *modelRun) learn(there *modelRun) (diverged bool) {
	ours, theirs := r.made(), there.made()
	n := min(len(ours), len(theirs))
	shared := make([]bool, len(r.steps))
	for _, step := range there.steps {
		i := 0
		for i < len(shared) && (shared[i] || r.steps[i].amendment != step.amendment) {
			i++
		}
		if i == len(shared) {
			r.steps = append(r.steps, step)
		} else {
			r.steps[i].by, shared[i] = slices.Concat(r.steps[i].by, step.by), true
		}
	}
	return !slices.Equal(ours[:n], theirs[:n])
}

func (m model) merge(from model, replace bool, scope string) (merged model, err error) {
	merged, source, either := m.copy(), from.copy(), false
	willStand := func(uid int) bool { return m.position(uid) < 0 || m.stands(uid) }
	precedes := func(a, b int) bool { return from.stands(a) && from.stands(b) && from.position(a) < from.position(b) }
	var arriving, atHome model
	for i, r := range source {
		r.keepSteps(willStand)
		switch at := m.position(r.uid); {
		case r.retracted:
		case at < 0:
			arriving, atHome = append(arriving, r), append(atHome, from[i])
		case m.stands(r.uid):
			either = merged[at].learn(r) || either
			for uid := range r.overrode {
				if !merged[at].overrode[uid] && m.stands(uid) && m.position(uid) > at && !precedes(r.uid, uid) {
					return m, errRefused
				}
				merged[at].overrode[uid] = true
			}
		}
	}
	for _, r := range merged {
		if !from.stands(r.uid) && r.extend(m.amendments(), arriving.amendments(), scope) {
			return m, errRefused
		}
	}
	for _, r := range arriving {
		if r.extend(from.amendments(), m.amendments(), scope) {
			return m, errRefused
		}
	}
	if merged, err = m.relabelled(merged); errors.Is(err, errRefused) || collides(atHome, arriving) {
		return m, errRefused
	}
	either = either || err != nil && len(slices.Concat(m.amendments(), from.amendments())) > 0
	needsFactor := fold(merged).hasFactor
	for _, r := range arriving {
		undoes := false
		for _, later := range merged {
			if !later.retracted && later.overrode[r.uid] && !precedes(later.uid, r.uid) {
				undoes, r.overrode[later.uid] = true, true
			}
		}
		merged, _, err = merged.with(*r, true, needsFactor, func(stored *modelRun) bool {
			return replace || r.overrode[stored.uid] || precedes(stored.uid, r.uid)
		})
		if err != nil || undoes && !replace {
			return m, errRefused
		}
	}
	if either {
		return merged, errEither
	}
	return merged, nil
}
