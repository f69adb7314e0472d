package store

import (
	"fmt"

	"ceteris/store/record"
)

const (
	commandIngest  = "ingest"
	commandRescore = "rescore"
)

// Run is one call that changed the warehouse.
type Run struct {
	ID          int64
	Benchmark   string
	UID         string
	At          string // UTC, RFC 3339
	Command     string // ingest or rescore
	Arguments   string
	Note        string
	Replacing   bool
	RetractedAt string `db:"retracted_at"` // "" while it stands
	Changes
	Files []record.File
}

// Changes counts what a run did.
type Changes struct {
	Added       int64 // scores for new keys
	Replaced    int64 // scores that overrode or completed a stored one
	Unchanged   int64 // scores that were already stored, or blanks that a result beats
	Failed      int64 // of the added and replaced, those that record a failed fit
	Predictions int64 // cases
	Memberships int64 // cases
	// Changed is also set by a new direction or replicate attribute. It is not stored.
	Changed bool
}

func (c *Changes) add(d Changes) {
	c.Added += d.Added
	c.Replaced += d.Replaced
	c.Unchanged += d.Unchanged
	c.Failed += d.Failed
	c.Predictions += d.Predictions
	c.Memberships += d.Memberships
}

// Runs lists the runs of a benchmark, or of all if it is "", retracted ones included.
func (s *Snapshot) Runs(benchmark string) []Run {
	defer s.lock()()
	return s.runs(`? IN ('', b.name)`, benchmark)
}

func (t *tx) runs(where string, args ...any) []Run {
	runs := rows[Run](t, `SELECT r.id, b.name AS benchmark, uid, at, command, arguments, note, replacing,
		coalesce(retracted_at, '') AS retracted_at, added, replaced, unchanged, failed, predictions, memberships
		FROM run r JOIN benchmark b ON b.id = r.benchmark WHERE `+where+` ORDER BY r.id`, args...)
	for i := range runs {
		runs[i].Files = rows[record.File](t, `SELECT path, size, sha256 FROM run_file WHERE run = ? ORDER BY path`, runs[i].ID)
	}
	return runs
}

// locateRun names a stored run, with its files, for an error message.
func (t *tx) locateRun(id int64) string {
	paths := rows[string](t, `SELECT path FROM run_file WHERE run = ? ORDER BY path`, id)
	if len(paths) == 0 {
		return fmt.Sprintf("run %d", id)
	}
	return fmt.Sprintf("run %d (%s)", id, record.List(paths, 2))
}
