package store

import (
	"cmp"
	"fmt"
	"slices"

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

const selectMemberships = `SELECT m.split, m.family, m.strategy, m.noise_block, m.role, c.sha256 AS cases, m.size
	FROM membership m JOIN content c ON c.id = m.cases `

const isCurrentMembership = `m.run = (SELECT max(run) FROM membership
	WHERE (split, family, strategy, noise_block, role) = (m.split, m.family, m.strategy, m.noise_block, m.role))`

func (w *writer) storeMemberships() error {
	insert := w.newInserter(`INSERT OR FAIL INTO membership VALUES ...`, 8)
	for _, m := range w.batch.Memberships {
		key := []any{w.splits[m.Split], m.Model.Family, m.Model.Strategy, m.Model.NoiseBlock, m.Role}
		cases := w.contentID(m.Cases)
		stored := value[struct {
			Run   int64
			Cases int32
		}](w.tx, `SELECT run, cases FROM membership WHERE (split, family, strategy, noise_block, role) = (?, ?, ?, ?, ?)
			ORDER BY run DESC LIMIT 1`, key...)
		if stored.Cases != cases {
			if stored.Run != 0 && !w.overrides(stored.Run) {
				model := record.Model{Family: cmp.Or(m.Model.Family, "*"), Strategy: cmp.Or(m.Model.Strategy, "*"), NoiseBlock: m.Model.NoiseBlock}
				what := fmt.Sprintf("one call must bring all the %s cases of a split, and these are not the ones in %s", m.Role, w.locateRun(stored.Run))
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
		t.exec(`INSERT OR IGNORE INTO overlap SELECT t.id, u.id FROM content t, content u WHERE t.sha256 = ? AND u.sha256 = ?`,
			[]byte(o.Test), []byte(o.Used))
	}
}

func (t *tx) findOverlaps(splits []int32) []Overlap {
	pairs := rows[Overlap](t, `WITH used AS MATERIALIZED (
			SELECT DISTINCT split, cases FROM membership WHERE role <> 'test' AND split `+inList+`),
		pair (test, used) AS (
			SELECT m.cases, used.cases FROM used CROSS JOIN membership m USING (split) WHERE m.role = 'test'
			UNION SELECT e.cases, used.cases FROM used CROSS JOIN prediction p USING (split) JOIN evidence e ON e.id = p.evidence)
		SELECT t.sha256 AS test, u.sha256 AS used FROM pair JOIN content t ON t.id = pair.test JOIN content u ON u.id = pair.used`,
		idList(splits))
	return slices.DeleteFunc(pairs, func(o Overlap) bool { return !t.sharesCases(o) })
}

func (t *tx) sharesCases(o Overlap) bool {
	_, shared, _ := record.CompareCases(t.caseIDs(o.Test), t.caseIDs(o.Used))
	return len(shared) > 0
}

func (t *tx) overlaps() map[Overlap]bool {
	all := map[Overlap]bool{}
	for _, o := range rows[Overlap](t, `SELECT t.sha256 AS test, u.sha256 AS used
		FROM overlap o JOIN content t ON t.id = o.test JOIN content u ON u.id = o.used`) {
		all[o] = true
	}
	return all
}
