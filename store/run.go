package store

import (
	"cmp"
	"fmt"
	"slices"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

const (
	commandIngest  = "ingest"
	commandRescore = "rescore"
	commandAmend   = "amend"
)

// Run is one call that changed the warehouse.
type Run struct {
	ID          int64
	Benchmark   string
	UID         string
	At          string // UTC, RFC 3339
	Command     string // ingest, rescore or amend
	Arguments   string
	Note        string
	Replacing   bool
	RetractedAt string // "" while it stands
	Changes
	Files     []record.File
	Amendment []record.Change
}

func (r *Run) stands() bool { return r.RetractedAt == "" }

// hasFacts reports whether the run stands, and is of a kind that supplies facts.
func (r *Run) hasFacts() bool { return r.stands() && r.Command != commandAmend }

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
	return slices.DeleteFunc(s.runsInFull(), func(r Run) bool { return benchmark != "" && r.Benchmark != benchmark })
}

// runs lists all runs in order, without their files and changes. The caller must not alter the list.
func (t *tx) runs() []Run {
	if t.cache.runs != nil {
		return t.cache.runs
	}
	runs, names := []Run{}, t.benchmarkNames()
	t.checked(runTable, nil, func(r *codec.Row) {
		runs = append(runs, Run{
			ID: r.Int(), Benchmark: names[r.ID()], UID: r.Text(), At: r.Text(), Command: r.Text(),
			Arguments: r.Text(), Note: r.Text(), Replacing: r.Bool(),
			Changes: Changes{
				Added: r.Int(), Replaced: r.Int(), Unchanged: r.Int(), Failed: r.Int(), Predictions: r.Int(),
				Memberships: r.Int(),
			},
			RetractedAt: r.Text(),
		})
	})
	slices.SortFunc(runs, func(a, b Run) int { return cmp.Compare(a.ID, b.ID) })
	t.cache.runs = runs
	return runs
}

// findRun looks in a list that is in order, and gives nil if the run is not there.
func findRun(runs []Run, id int64) *Run {
	if i, found := slices.BinarySearchFunc(runs, id, func(r Run, id int64) int {
		return cmp.Compare(r.ID, id)
	}); found {
		return &runs[i]
	}
	return nil
}

// runsInFull lists all runs in order, with their files and changes.
func (t *tx) runsInFull() []Run {
	runs := t.withAmendments(slices.Clone(t.runs()))
	t.checked(fileTable, nil, func(r *codec.Row) { // in the order of its key
		if run := findRun(runs, r.Int()); run != nil {
			run.Files = append(run.Files, record.File{Path: r.Text(), Size: r.Int(), SHA256: r.Text()})
		}
	})
	return runs
}

// withAmendments gives their changes to those among some runs that amended.
func (t *tx) withAmendments(runs []Run) []Run {
	if !slices.ContainsFunc(runs, func(r Run) bool { return r.Command == commandAmend }) {
		return runs
	}
	t.checked(amendmentTable, nil, func(r *codec.Row) { // in the order of its key
		if run, _ := findRun(runs, r.Int()), r.Int(); run != nil {
			run.Amendment = append(run.Amendment,
				record.Change{Kind: record.ChangeKind(r.Text()), Column: r.Text(), Old: r.Text(), New: r.Text()})
		}
	})
	return runs
}

func (w *writer) storeRun() error {
	r := &w.run
	w.addRow(runTable, r.ID, w.benchmark, r.UID, r.At, r.Command, r.Arguments, r.Note, r.Replacing,
		r.Added, r.Replaced, r.Unchanged, r.Failed, r.Predictions, r.Memberships, nil)
	w.cache.runs = nil

	files, listed := w.into(fileTable), map[string]bool{}
	for _, file := range r.Files {
		if !listed[file.Path] {
			files.add(r.ID, file.Path, file.Size, file.SHA256)
		}
		listed[file.Path] = true
	}
	files.flush()
	for i, c := range r.Amendment {
		w.addRow(amendmentTable, r.ID, int64(i), string(c.Kind), c.Column, c.Old, c.New)
	}
	return nil
}

// locateRun names a stored run, with its files, for an error message.
func (t *tx) locateRun(id int64) string {
	paths := rows[string](t, `SELECT path FROM run_file WHERE run = ? ORDER BY path`, id)
	if len(paths) == 0 {
		return fmt.Sprintf("run %d", id)
	}
	return fmt.Sprintf("run %d (%s)", id, record.List(paths, 2))
}
