package store

import (
	"context"
	"errors"
	"slices"
	"sync"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/internal/codec"
	"ceteris/store/internal/fold"
	"ceteris/store/internal/journal"
	"ceteris/store/internal/projection"
	"ceteris/store/record"
)

// Snapshot is the warehouse at one moment. It is safe for concurrent use. After a failure, damage
// included, its methods return nothing, and Read returns the failure whatever the caller made of that.
type Snapshot struct {
	t        *tx
	mutex    sync.Mutex
	outlines map[string]*codec.Outline
	pieces   map[string]map[int32][]byte // those that have been read, by benchmark
}

func newSnapshot(t *tx) *Snapshot {
	return &Snapshot{t: t, outlines: map[string]*codec.Outline{}, pieces: map[string]map[int32][]byte{}}
}

// Read calls use with a snapshot. Writers wait meanwhile, so use must not print.
func (w *Warehouse) Read(ctx context.Context, use func(*Snapshot) error) error {
	return w.read(ctx, func(t *tx) error {
		t.Exec(`PRAGMA cache_size = 64`) // reports read each page once, and filling a cache costs more than it saves
		t.journal = journal.Open(t.Tx)
		if t.Err != nil {
			return t.Err
		}
		return use(newSnapshot(t))
	})
}

func (s *Snapshot) lock() (unlock func()) {
	s.mutex.Lock()
	return s.mutex.Unlock
}

// fail keeps err if it is the snapshot's first, and reports whether there has been one.
func (s *Snapshot) fail(err error) bool {
	defer s.lock()()
	return s.t.Fail(err)
}

// Err is the failure that Read will return, if there has been one.
func (s *Snapshot) Err() error {
	defer s.lock()()
	return s.t.Err
}

// outline is empty for a benchmark that does not exist. The caller must not change it.
func (s *Snapshot) outline(benchmark string) *codec.Outline {
	defer s.lock()()
	if s.outlines[benchmark] == nil {
		s.outlines[benchmark] = projection.ReadOutline(s.t.Tx, s.t.journal.BenchmarkID(benchmark))
	}
	return s.outlines[benchmark]
}

// Benchmarks lists those that have standing results or a standing plan.
func (s *Snapshot) Benchmarks() []string {
	names := slices.DeleteFunc(slices.Clone(s.t.journal.Benchmarks), func(name string) bool {
		return !s.outline(name).HasRuns && InForce(s.Plans(name)) == nil
	})
	slices.SortFunc(names, record.Compare)
	return names
}

// ChooseBenchmark checks a benchmark's name, or given "" takes the only one.
func (s *Snapshot) ChooseBenchmark(name string) (string, error) {
	if s.outline(name).HasRuns {
		return name, nil
	}
	switch names := s.Benchmarks(); {
	case len(names) == 0:
		return "", errors.New("the warehouse holds no results: ingest some first")
	case name == "" && len(names) == 1:
		return names[0], nil
	case name == "":
		return "", advice.Usagef("choose a benchmark with %s: %s", advice.Benchmark, record.List(names, 40))
	case !slices.Contains(names, name):
		return "", record.Usagef("there is no benchmark %q; choose from: %s", name, record.List(names, 40))
	}
	return name, nil
}

// FirstResultAt is when a benchmark first held a result, or "". Retracted runs count: they were seen.
func (s *Snapshot) FirstResultAt(benchmark string) string { return s.outline(benchmark).FirstResultAt }

// Runs lists the runs of a benchmark, or of all if it is "", retracted ones included.
func (s *Snapshot) Runs(benchmark string) (runs []Run) {
	defer s.lock()()
	for _, e := range s.t.journal.Entries(benchmark) {
		runs = append(runs, e.Run)
	}
	return runs
}

// Known is what standing runs have settled about a benchmark, which need not exist yet.
func (s *Snapshot) Known(benchmark string) record.Known {
	o := s.outline(benchmark)
	known := record.Known{
		Factors: o.Factors, Held: o.Held, Directions: map[string]metric.Direction{}, Amendments: o.Amendments,
		Labels: map[string][]string{record.RoleReplicate: o.Replicates.Rows, record.RoleSplit: o.Splits.Rows},
	}
	for _, m := range o.Metrics {
		known.Directions[m.Name] = m.Better
	}
	models := slices.SortedFunc(slices.Values(o.Models.Rows), record.Model.Compare)
	for _, role := range []string{record.RoleFamily, record.RoleStrategy, record.RoleNoiseBlock} {
		var labels record.Table[string]
		for _, m := range models {
			labels.Add(m.Label(role))
		}
		known.Labels[role] = labels.Rows
	}
	defer s.lock()()
	for _, last := range o.Readings {
		for _, reading := range s.t.journal.Entry(last.Run).Readings {
			reading.Run = last.Run
			if fold.ReadingSum(reading) == last.Sum {
				known.Readings = append(known.Readings, reading)
				break
			}
		}
	}
	return known
}

// Files gives the files that a benchmark's standing runs have read, by SHA-256. It reads every run's entry.
func (s *Snapshot) Files(benchmark string) map[string]record.StoredFile {
	defer s.lock()()
	files := map[string]record.StoredFile{}
	for _, e := range s.t.journal.Entries(benchmark) {
		for _, file := range e.Files {
			if e.Stands() {
				files[file.SHA256] = record.StoredFile{Size: file.Size, Readings: e.Readings}
			}
		}
	}
	return files
}

// Current reads a benchmark's current facts as one batch. Ingesting it gives the same reports.
func (s *Snapshot) Current(benchmark string) *record.Batch {
	defer s.lock()()
	j := s.t.journal
	b := projection.ReadState(s.t.Tx, j, j.BenchmarkID(benchmark)).Current()
	j.LoadContent(b)
	if s.t.Err != nil {
		return record.NewBatch()
	}
	return b
}

// Cases reads the ids in a case set.
func (s *Snapshot) Cases(digest record.Digest) []string {
	return decodeContent(s, digest, record.DecodeCases)
}

// Columns reads stored outcomes or predictions.
func (s *Snapshot) Columns(digest record.Digest) []metric.Column {
	return decodeContent(s, digest, record.DecodeColumns)
}

// decodeContent holds the lock only while it reads, so that others can hash and decode meanwhile.
func decodeContent[T any](s *Snapshot, digest record.Digest, decode func([]byte) ([]T, error)) []T {
	unlock := s.lock()
	data := journal.Unchecked(s.t.Tx, digest)
	unlock()
	if s.fail(journal.Check(digest, data)) {
		return nil
	}
	items, err := decode(data)
	if s.fail(err) {
		return nil
	}
	return items
}
