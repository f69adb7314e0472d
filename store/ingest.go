package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"

	"ceteris/store/internal/codec"
	"ceteris/store/internal/fold"
	"ceteris/store/internal/journal"
	"ceteris/store/internal/projection"
	"ceteris/store/record"
)

type (
	// Run is one call that changed the warehouse.
	Run = journal.Run
	// Changes counts what a run did.
	Changes = journal.Changes
)

// Call describes the command that asks for a change.
type Call struct {
	Benchmark string
	Arguments string
	Note      string
	Replace   bool  // differing results override stored ones
	DryRun    bool  // count the changes, and keep none
	Scope     Scope // for Amend and Merge
	// RoleOf, if set, lets Amend take the name of a file's column for the role that it had.
	RoleOf func(readings []record.Reading, column string) string
	// ReadWith, if set, tells Amend whether a run's files were relabelled in some ways as they were read.
	ReadWith func(readings []record.Reading, changes []record.Change) bool
	// Progress, if set, is told how many of the scores and predictions are written. At the end, both are 0.
	Progress func(done, total int64)
}

func (w *Warehouse) newEntry(call Call, command string) *journal.Entry {
	return &journal.Entry{Run: Run{
		Benchmark: call.Benchmark, UID: rand.Text(), At: w.now(), Command: command,
		Arguments: call.Arguments, Note: call.Note, Replacing: call.Replace,
	}}
}

// Ingest stores a batch as one run, or fails and stores nothing. If the batch changes nothing, or on a dry run,
// no run is kept and the ID is 0. It asks with a *record.OutdatedError or a *record.BlankError.
func (w *Warehouse) Ingest(ctx context.Context, call Call, batch *record.Batch) (Run, error) {
	e := w.newEntry(call, journal.Ingest)
	e.Readings, e.Files = batch.Readings, slices.Clone(batch.Files)
	slices.SortStableFunc(e.Files, func(a, b record.File) int { return cmp.Compare(a.Path, b.Path) })
	e.Files = slices.CompactFunc(e.Files, func(a, b record.File) bool { return a.Path == b.Path })
	if call.Progress != nil {
		defer call.Progress(0, 0)
	}
	err := w.write(ctx, func(t *tx) error {
		id := t.journal.BenchmarkID(call.Benchmark)
		p := projection.Open(t.Tx, t.journal, call.Benchmark)
		rest, err := fold.WithoutAmended(batch, p.Amendments, func() *fold.State {
			return projection.ReadState(t.Tx, t.journal, id)
		})
		if err != nil || rest == nil {
			return cmp.Or(err, errRollBack)
		}
		e.Supply = &codec.Supply{Batch: rest}
		if call.Progress != nil {
			p.Advance = counting(rest, call.Progress)
		}
		return t.addRun(p, e, call, call.Replace && !batch.BlanksKeepResults)
	})
	return e.Run, err
}

// Rescore computes metrics from a benchmark's current predictions and stores them as a run.
func (w *Warehouse) Rescore(ctx context.Context, call Call, metrics []string) (Run, error) {
	e := w.newEntry(call, journal.Rescore)
	err := w.write(ctx, func(t *tx) (err error) {
		if e.Benchmark, err = newSnapshot(t).ChooseBenchmark(call.Benchmark); err != nil {
			return err
		}
		p := projection.Open(t.Tx, t.journal, e.Benchmark)
		if err := p.Rescore(e, metrics); err != nil {
			return err
		}
		return t.addRun(p, e, call, false)
	})
	return e.Run, err
}

// addRun judges a new run, and keeps it if it changes anything.
func (t *tx) addRun(p *projection.Projection, e *journal.Entry, call Call, asksAboutBlanks bool) error {
	t.journal.Append(e)
	judge := &fold.Judge{
		MayOverride:     func(*journal.Entry) bool { return call.Replace },
		AsksAboutBlanks: asksAboutBlanks, Factors: p.Factors,
	}
	if err := p.Add(e, judge); err != nil {
		return err
	}
	if call.DryRun || !e.Changed {
		e.ID = 0
		return errRollBack
	}
	t.journal.Put(e)
	p.Save()
	return nil
}

// counting makes a projection's Advance. It stops short of the total, since the commit is still to come.
func counting(b *record.Batch, progress func(done, total int64)) func(facts int) {
	done, total := 0, 1+len(b.Predictions)
	for _, series := range b.Series {
		total += len(series.Scores)
	}
	return func(facts int) {
		done = min(done+facts, total-1)
		progress(int64(done), int64(total))
	}
}
