package store

import (
	"context"
	"crypto/rand"

	"ceteris/store/record"
)

// Call describes the command that asks for a change.
type Call struct {
	Benchmark string
	Arguments string
	Note      string
	Replace   bool // differing results override stored ones
	DryRun    bool // count the changes, and keep none
	// Progress, if set, is told how many of the scores and predictions are written. At the end, both are 0.
	Progress func(done, total int64)
}

// Ingest stores a batch as one run, or fails and stores nothing.
// If the batch changes nothing, or on a dry run, no run is kept and the ID is 0.
func (w *Warehouse) Ingest(ctx context.Context, call Call, batch *record.Batch) (Run, error) {
	return w.addRun(ctx, &call, commandIngest, func(*tx) (*record.Batch, error) { return batch, nil })
}

func (w *Warehouse) addRun(ctx context.Context, call *Call, command string, read func(*tx) (*record.Batch, error)) (Run, error) {
	var run Run
	if call.Progress != nil {
		defer call.Progress(0, 0)
	}
	err := w.write(ctx, func(t *tx) error {
		batch, err := read(t)
		if err != nil {
			return err
		}
		writer := t.beginRun(Run{
			Benchmark: call.Benchmark, UID: rand.Text(), At: w.now(), Command: command,
			Arguments: call.Arguments, Note: call.Note, Replacing: call.Replace,
		}, batch)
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
	sources   map[sourceKey]source // set when a rescore is replayed
	refreshes map[scoreKey]refresh
	advance   func(facts int)

	// The warehouse's ids of the batch's rows, by index.
	conditions, replicates, splits, cells, metrics []int32
	evidence, definitions                          links
	content                                        map[record.Digest]int32
	// Ids from these on were made by this run, so nothing is stored under them yet.
	firstNewReplicate, firstNewSplit, firstNewCell int32
}

func (t *tx) beginRun(run Run, batch *record.Batch) *writer {
	benchmark := t.intern("benchmark", "name", run.Benchmark)
	run.Changes, run.Files = Changes{}, batch.Files
	run.ID = value[int64](t, `INSERT INTO run (benchmark, uid, at, command, arguments, note, replacing)
		VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id`,
		benchmark, run.UID, run.At, run.Command, run.Arguments, run.Note, run.Replacing)
	files := t.newInserter(`INSERT OR REPLACE INTO run_file VALUES ...`, 4)
	for _, file := range batch.Files {
		files.add(run.ID, file.Path, file.Size, file.SHA256)
	}
	files.flush()
	return t.newWriter(run, batch)
}

func (t *tx) newWriter(run Run, batch *record.Batch) *writer {
	return &writer{
		tx: t, run: run, batch: batch, benchmark: t.benchmarkID(run.Benchmark),
		overrides: func(int64) bool { return run.Replacing },
		advance:   func(int) {},
		content:   map[record.Digest]int32{},
	}
}

func (w *writer) store() error {
	err := w.do(w.checkFactors, w.storeDimensions, w.dropOrphans, w.storePredictions, w.storeMemberships,
		w.storeMetrics, w.storeScores, w.storeColumns)
	w.storeCounts()
	return err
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
	for _, step := range steps {
		if w.err != nil {
			break
		}
		if err := step(); err != nil {
			return err
		}
	}
	return w.err
}

func (w *writer) storeCounts() {
	c := w.run.Changes
	w.exec(`UPDATE run SET (added, replaced, unchanged, failed, predictions, memberships) = (?, ?, ?, ?, ?, ?)
		WHERE id = ?`, c.Added, c.Replaced, c.Unchanged, c.Failed, c.Predictions, c.Memberships, w.run.ID)
}
