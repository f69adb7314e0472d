package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ceteris/store/record"
)

// Scope says what a merge does where an amendment meets results that it has not seen, and that still have
// its old label or lack its factor.
type Scope string

// The scopes. Under the zero value, a merge asks.
const (
	Extend Scope = "extend" // the amendment applies to them too
	Keep   Scope = "keep"   // they stay as written
)

// reconcileAmendments lets the source's amendments reach the stored runs, and then this warehouse's reach
// the arriving runs, which it changes in place. In that order, both sides have the same labels when they meet.
func (m *merger) reconcileAmendments(source *mergeSource, arriving, seen []replay) error {
	var fresh []Run
	for _, r := range source.replays {
		m.changes.add(r.run)
	}
	for _, r := range arriving {
		if r.run.Command == commandAmend {
			fresh, m.standing[r.run.UID] = append(fresh, r.run), true
		}
	}
	if len(m.changes) == 0 {
		return nil
	}
	if err := m.amendStored(source, seen, fresh); err != nil {
		return err
	}
	return m.amendArriving(source, arriving)
}

// noteAmendment takes one that stands here.
func (m *merger) noteAmendment(a Run) {
	m.changes[a.UID], m.standing[a.UID] = a.Amendment, true
	isAlike := func(b Run) bool { return a.Benchmark == b.Benchmark && slices.Equal(a.Amendment, b.Amendment) }
	if !slices.ContainsFunc(m.distinct, isAlike) {
		m.distinct = append(m.distinct, a)
	}
}

func (m *merger) amendStored(source *mergeSource, seen []replay, fresh []Run) error {
	var benchmarks record.Table[string]
	due := map[string][]string{} // by run, the amendments that it has there but not here
	for _, r := range seen {
		if len(r.amendments) == 0 {
			continue
		}
		here := rows[string](m.tx,
			`SELECT coalesce(o.amendments, '') FROM run LEFT JOIN run_original o ON o.run = run.id
			WHERE uid = ? AND retracted_at IS NULL`, r.run.UID)
		for _, uid := range r.amendments {
			if len(here) > 0 && m.standing[uid] && !slices.Contains(strings.Fields(here[0]), uid) {
				due[r.run.UID] = append(due[r.run.UID], uid)
				benchmarks.Add(r.run.Benchmark)
			}
		}
	}
	for _, a := range fresh {
		id := m.benchmarkID(a.Benchmark)
		isStored := func(c record.Change) bool { return slices.Contains(m.labelsOf(id, c), c.Old) }
		if id != 0 && m.call.Scope != Keep && slices.ContainsFunc(a.Amendment, isStored) {
			benchmarks.Add(a.Benchmark)
		}
	}
	if len(benchmarks.Rows) == 0 {
		return nil
	}
	m.changed = true
	m.backlog.flush()
	return m.rewrite(func(h *history) error {
		var question error
		_, err := h.reamend(m.changes, benchmarks.Rows, func(r replay) []string {
			if _, isThere := source.ids[r.run.UID]; isThere {
				return slices.Concat(r.amendments, due[r.run.UID])
			}
			list, asked := m.extended(r, r.amendments, fresh, "here", "there")
			question = cmp.Or(question, asked)
			return list
		})
		return cmp.Or(question, err)
	})
}

func (m *merger) amendArriving(source *mergeSource, arriving []replay) (err error) {
	unknown := slices.DeleteFunc(slices.Clone(m.distinct), func(a Run) bool { return source.ids[a.UID] != 0 })
	lists, differs := make([][]string, len(arriving)), false
	for i, r := range arriving {
		standing := slices.DeleteFunc(slices.Clone(r.amendments), func(uid string) bool { return !m.standing[uid] })
		if lists[i], err = m.extended(r, standing, unknown, "there", "here"); err != nil {
			return err
		}
		differs = differs || !slices.Equal(lists[i], r.amendments)
	}
	a := newAmender(m.changes)
	for i := 0; i < len(arriving) && differs && err == nil; i++ {
		arriving[i], err = a.amend(arriving[i], lists[i])
	}
	return err
}

// extended adds to a run's list those of the other warehouse's amendments that would change it, if the scope says to.
func (m *merger) extended(r replay, list []string, others []Run, runSide, otherSide string) ([]string, error) {
	view := r.Batch
	for _, a := range others {
		if m.call.Scope == Keep || a.Benchmark != r.run.Benchmark || slices.Contains(list, a.UID) {
			continue
		}
		i := slices.IndexFunc(a.Amendment, func(c record.Change) bool {
			isDeclared := c.Kind == record.SetFactor && slices.Contains(view.Factors, c.Column)
			return !isDeclared && touches(view, c)
		})
		if i < 0 {
			continue
		}
		if m.call.Scope != Extend {
			return list, failure(fmt.Errorf("run %d %s %s, but run %d %s %s",
				r.run.ID, runSide, a.Amendment[i].Before(), a.ID, otherSide, a.Amendment[i]), ScopeAmendments)
		}
		list, view = append(slices.Clone(list), a.UID), relabelled(view, a.Amendment)
	}
	return list, nil
}
