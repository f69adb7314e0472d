package store

import (
	"cmp"
	"fmt"
	"slices"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// Membership is the stored cases that had one role on a split, for the models that Model covers.
type Membership struct {
	Split int32
	record.Model
	Role  string
	Cases record.Digest
	Size  int64
}

// membershipRow is a row of the membership table.
type membershipRow struct {
	Membership
	run int64
}

func (t *tx) readMembership(r *codec.Row) (m membershipRow) {
	m.Split = r.ID()
	m.Model = r.Model()
	m.Role = r.Text()
	m.run = r.Int()
	m.Cases = t.digestByID(r.ID())
	m.Size = r.Int()
	return m
}

func (m Membership) compareKeys(n Membership) int {
	return cmp.Or(cmp.Compare(m.Split, n.Split), cmp.Compare(m.Family, n.Family), cmp.Compare(m.Strategy, n.Strategy),
		cmp.Compare(m.NoiseBlock, n.NoiseBlock), cmp.Compare(m.Role, n.Role))
}

// currentMemberships sorts rows by key, and keeps the highest run's for each.
func currentMemberships(all []membershipRow) (current []Membership) {
	slices.SortFunc(all, func(a, b membershipRow) int {
		return cmp.Or(a.compareKeys(b.Membership), cmp.Compare(b.run, a.run))
	})
	for i, m := range all {
		if i == 0 || m.compareKeys(all[i-1].Membership) != 0 {
			current = append(current, m.Membership)
		}
	}
	return current
}

// Memberships lists a condition's current memberships.
func (s *Snapshot) Memberships(condition int32) []Membership {
	_, splits := s.Splits(condition)
	ids := make([]int32, len(splits))
	for i, split := range splits {
		ids[i] = split.ID
	}
	defer s.lock()()
	var all []membershipRow
	s.checked(membershipTable, keysOf(membershipTable, ids...), func(r *codec.Row) {
		all = append(all, s.readMembership(r))
	})
	return currentMemberships(all)
}

func (w *writer) storeMemberships() error {
	insert := w.into(membershipTable)
	for _, m := range w.batch.Memberships {
		key := []any{w.splits[m.Split], m.Model.Family, m.Model.Strategy, m.Model.NoiseBlock, m.Role}
		cases := w.contentID(m.Cases)
		stored := value[struct {
			Run   int64
			Cases int32
		}](w.tx, `SELECT run, cases FROM membership WHERE (split, family, strategy, noise_block, role) = (?, ?, ?, ?, ?)
			AND run < ? ORDER BY run DESC LIMIT 1`, append(key, w.run.ID)...)
		if stored.Cases != cases {
			if stored.Run != 0 && !w.overrides(stored.Run) {
				model := m.Model
				model.Family, model.Strategy = cmp.Or(model.Family, "*"), cmp.Or(model.Strategy, "*")
				what := fmt.Sprintf("one call must bring all the %s cases of a split, and these are not the ones in %s",
					m.Role, w.locateRun(stored.Run))
				return w.conflict(m.Place, model, m.Split, what, stored.Run)
			}
			w.run.Changed = true
			w.run.Memberships += m.Size
		}
		insert.add(append(key, w.run.ID, cases, m.Size)...)
	}
	insert.flush()
	return nil
}

// Overlap is a set of test cases and a set of cases used for fitting that have some in common.
type Overlap struct{ Test, Used record.Digest }

// storeOverlaps intersects case sets once, at ingest, so that the audit only looks up identities.
// Replaced rows take part too, since a retraction can make them current again.
func (t *tx) storeOverlaps(splits []int32) {
	if len(splits) == 0 {
		return
	}
	for _, o := range t.findOverlaps(splits) {
		t.insertSummed(overlapTable, `INSERT OR IGNORE INTO overlap VALUES (?, ?)`,
			t.internContent(o.Test, nil), t.internContent(o.Used, nil))
	}
}

func (t *tx) findOverlaps(splits []int32) []Overlap {
	pairs := rows[Overlap](t, `WITH used AS MATERIALIZED (
			SELECT DISTINCT split, cases FROM membership WHERE role <> 'test' AND split `+inList+`),
		pair (test, used) AS (
			SELECT m.cases, used.cases FROM used CROSS JOIN membership m USING (split) WHERE m.role = 'test'
			UNION SELECT e.cases, used.cases FROM used CROSS JOIN prediction p USING (split)
				JOIN evidence e ON e.id = p.evidence)
		SELECT t.sha256 AS test, u.sha256 AS used
		FROM pair JOIN content t ON t.id = pair.test JOIN content u ON u.id = pair.used`,
		idList(splits))
	return slices.DeleteFunc(pairs, func(o Overlap) bool { return !t.sharesCases(o) })
}

func (t *tx) sharesCases(o Overlap) bool {
	_, shared, _ := record.CompareCases(t.caseIDs(o.Test), t.caseIDs(o.Used))
	return len(shared) > 0
}

func (t *tx) overlaps() map[Overlap]bool {
	all := map[Overlap]bool{}
	t.checked(overlapTable, nil, func(r *codec.Row) { all[Overlap{t.digestByID(r.ID()), t.digestByID(r.ID())}] = true })
	return all
}
