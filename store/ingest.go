package store

import (
	"cmp"
	"context"
	"crypto/rand"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// Call describes the command that asks for a change.
type Call struct {
	Benchmark string
	Arguments string
	Note      string
	Replace   bool  // differing results override stored ones
	DryRun    bool  // count the changes, and keep none
	Scope     Scope // for Merge
	// RoleOf, if set, lets Amend take the name of a file's column for the role that it had.
	RoleOf func(readings []record.Reading, column string) string
	// Progress, if set, is told how many of the scores and predictions are written. At the end, both are 0.
	Progress func(done, total int64)
}

// Ingest stores a batch as one run, or fails and stores nothing.
// If the batch changes nothing, or on a dry run, no run is kept and the ID is 0.
// New results with a label that an amendment has changed give a *record.OutdatedError.
func (w *Warehouse) Ingest(ctx context.Context, call Call, batch *record.Batch) (Run, error) {
	return w.addRun(ctx, &call, commandIngest, func(t *tx) (*record.Batch, error) {
		return t.withoutAmended(w.newRun(call, commandIngest), batch)
	})
}

func (w *Warehouse) newRun(call Call, command string) Run {
	return Run{
		Benchmark: call.Benchmark, UID: rand.Text(), At: w.now(), Command: command,
		Arguments: call.Arguments, Note: call.Note, Replacing: call.Replace,
	}
}

// addRun stores the batch that read makes, unless that is nil.
func (w *Warehouse) addRun(
	ctx context.Context, call *Call, command string, read func(*tx) (*record.Batch, error),
) (Run, error) {
	run := Run{Benchmark: call.Benchmark}
	if call.Progress != nil {
		defer call.Progress(0, 0)
	}
	err := w.write(ctx, func(t *tx) error {
		batch, err := read(t)
		if err != nil || batch == nil {
			return cmp.Or(err, errRollBack)
		}
		writer := t.beginRun(w.newRun(*call, command), batch)
		if call.Progress != nil {
			writer.advance = counting(batch, call.Progress)
		}
		if err := writer.store(); err != nil {
			return err
		}
		if run = writer.run; call.DryRun || !run.Changed {
			run.ID = 0
			return errRollBack
		}
		t.storeOverlaps(writer.splitsWithCases())
		return nil
	})
	return run, err
}

// counting makes a writer's advance. It stops short of the total, since the commit is still to come.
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

// writer is the one path by which a batch enters the warehouse.
type writer struct {
	*tx
	run       Run
	batch     *record.Batch
	benchmark int32
	// overrides says whether this run may replace what an earlier one stored.
	overrides func(earlier int64) bool
	sources   map[codec.Fit]codec.Source // set when a rescore is replayed
	refreshes map[scoreKey]refresh
	advance   func(facts int)
	backlog   *packBacklog // set in a merge

	droppedOrphans bool

	// The warehouse's ids of the batch's rows, by index.
	conditions, replicates, splits, cells, metrics []int32
	evidence, definitions                          links
	content                                        map[record.Digest]int32
	newEvidence                                    numberedRows
	// Ids from these on were made by this run, so nothing is stored under them yet.
	firstNewReplicate, firstNewSplit, firstNewCell int32
}

// beginRun numbers a run. Its row is written last, when its counts are known.
func (t *tx) beginRun(run Run, batch *record.Batch) *writer {
	run.ID, run.Changes, run.Files = int64(t.nextID(runTable)), Changes{}, batch.Files
	return t.newWriter(run, batch)
}

func (t *tx) newWriter(run Run, batch *record.Batch) *writer {
	return &writer{
		tx: t, run: run, batch: batch, benchmark: t.internBenchmark(run.Benchmark),
		overrides: func(int64) bool { return run.Replacing },
		advance:   func(int) {},
		content:   map[record.Digest]int32{},
	}
}

func (w *writer) store() error {
	return w.do(w.checkFactors, w.storeFacts, w.storeReadings, w.storeRun)
}

func (w *writer) storeFacts() error {
	return w.do(w.storeDimensions, w.dropOrphans, w.storePredictions, w.storeMemberships,
		w.storeMetrics, w.storeScores, w.storeColumns)
}

// splitsWithCases are those on which the run may have brought a test case and a fitted one together.
func (w *writer) splitsWithCases() []int32 {
	if len(w.batch.Predictions)+len(w.batch.Memberships) == 0 {
		return nil
	}
	return w.splits
}

// do runs steps until one fails.
func (w *writer) do(steps ...func() error) error {
	defer w.drain() // a step that fails leaves its inserters unflushed
	for _, step := range steps {
		if w.err != nil {
			break
		}
		if err := step(); err != nil {
			return err
		}
		w.newEvidence.flush()
	}
	return w.err
}
