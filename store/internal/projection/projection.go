// Package projection writes what the fold gives: to the normalized tables, which are for SQL, and to one packed
// copy, which is what ceteris itself reads. Neither adds anything to the journal, so both can be made again.
//
// The fold numbers a benchmark's rows from 1. In the tables, benchmark b adds (b − 1) × 2³² to those numbers,
// so each benchmark has a range of ids to itself.
package projection

import (
	"ceteris/store/internal/codec"
	"ceteris/store/internal/fold"
	"ceteris/store/internal/journal"
	"ceteris/store/internal/sqltx"
)

// Projection is one benchmark while runs are added to it.
type Projection struct {
	*fold.State
	// Advance, if set, is told of each few scores or predictions that are written.
	Advance func(facts int)

	tx           *sqltx.Tx
	journal      *journal.Journal
	benchmark    int64
	evidenceRows []int32 // the latest number of each of the state's evidences
}

func firstID(benchmark int64) int64 { return (benchmark - 1) << 32 }

// Open continues a benchmark, or starts it if the journal does not have it yet.
func Open(tx *sqltx.Tx, j *journal.Journal, benchmark string) *Projection {
	if id := j.BenchmarkID(benchmark); id != 0 {
		return &Projection{State: ReadState(tx, j, id), tx: tx, journal: j, benchmark: id}
	}
	j.AddBenchmark(benchmark)
	return start(tx, j, benchmark)
}

func start(tx *sqltx.Tx, j *journal.Journal, benchmark string) *Projection {
	id := j.BenchmarkID(benchmark)
	tx.Exec(`INSERT INTO benchmark VALUES (?, ?)`, id, benchmark)
	return &Projection{State: fold.NewState(j, &codec.Outline{}, nil), tx: tx, journal: j, benchmark: id}
}

// Add applies a run, and writes the rows that it adds. The packs follow on Save.
func (p *Projection) Add(e *journal.Entry, judge *fold.Judge) error {
	delta, err := p.Apply(e, judge)
	if err == nil {
		p.writeRows(e, delta)
	}
	return err
}

// Replay projects all the runs of a benchmark into tables that have none of its rows, and brings the runs' counts
// up to date. If some runs have been relabelled, it fails where two results would then collide.
func Replay(tx *sqltx.Tx, j *journal.Journal, benchmark string, relabelled fold.Relabelled) (*Projection, error) {
	if err := relabelled.CheckCollisions(j.WithFacts(benchmark)); err != nil {
		return nil, err
	}
	p := start(tx, j, benchmark)
	for _, e := range j.Entries(benchmark) {
		delta, err := p.Reapply(e, relabelled)
		if err != nil {
			return nil, err
		}
		p.writeRows(e, delta)
	}
	return p, nil
}

// Rebuild deletes a benchmark's rows and packs, and replays it.
func Rebuild(tx *sqltx.Tx, j *journal.Journal, benchmark string, relabelled fold.Relabelled) error {
	deleteRows(tx, j.BenchmarkID(benchmark), len(j.Benchmarks) == 1)
	p, err := Replay(tx, j, benchmark, relabelled)
	if err != nil {
		return err
	}
	for _, e := range j.Entries(benchmark) {
		j.Put(e)
	}
	p.Save()
	return nil
}

// RebuildAll projects the whole journal again.
func RebuildAll(tx *sqltx.Tx, j *journal.Journal) error {
	deleteRows(tx, 0, true)
	WritePlans(tx, j)
	for _, benchmark := range j.Benchmarks {
		if err := Rebuild(tx, j, benchmark, nil); err != nil {
			return err
		}
	}
	return nil
}

// WritePlans writes the table of plans again.
func WritePlans(tx *sqltx.Tx, j *journal.Journal) {
	tx.Exec(`DELETE FROM plan`)
	for _, p := range j.Plans {
		tx.Exec(`INSERT INTO plan VALUES (?, ?, ?, nullif(?, ''))`,
			j.BenchmarkID(p.Benchmark), p.At, p.TOML, p.RetractedAt)
	}
}
