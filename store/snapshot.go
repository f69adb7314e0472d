package store

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// Snapshot is the warehouse at one moment. It is safe for concurrent use. After a failure, damage
// included, its methods return nothing, and Read returns the failure whatever the caller made of that.
type Snapshot struct {
	*tx
	mutex sync.Mutex
}

// Read calls use with a snapshot. Writers wait meanwhile, so use must not print.
func (w *Warehouse) Read(ctx context.Context, use func(*Snapshot) error) error {
	return w.read(ctx, func(t *tx) error {
		t.exec(`PRAGMA cache_size = 64`) // reports read each page once, and filling a cache costs more than it saves
		return use(&Snapshot{tx: t})
	})
}

func (s *Snapshot) lock() (unlock func()) {
	s.mutex.Lock()
	return s.mutex.Unlock
}

// abort fails the snapshot from outside its lock.
func (s *Snapshot) abort(err error) {
	defer s.lock()()
	s.fail(err)
}

func (t *tx) benchmarkIDs() map[string]int32 {
	if t.cache.benchmarks == nil {
		t.cache.benchmarks = map[string]int32{}
		t.checked(benchmarkTable, nil, func(r *codec.Row) {
			id := r.ID()
			t.cache.benchmarks[r.Text()] = id
		})
	}
	return t.cache.benchmarks
}

func (t *tx) benchmarkNames() map[int32]string {
	names := map[int32]string{}
	for name, id := range t.benchmarkIDs() {
		names[id] = name
	}
	return names
}

// benchmarkID is 0 for one that does not exist.
func (t *tx) benchmarkID(name string) int32 { return t.benchmarkIDs()[name] }

func (t *tx) internBenchmark(name string) int32 {
	if t.benchmarkID(name) == 0 {
		t.cache.benchmarks[name] = t.intern(benchmarkTable, name)
	}
	return t.benchmarkID(name)
}

// Benchmarks lists those that have standing results or a standing plan.
func (s *Snapshot) Benchmarks() []string {
	defer s.lock()()
	return s.benchmarks()
}

func (t *tx) benchmarks() []string {
	standing := map[string]bool{}
	for _, run := range t.runs() {
		if run.hasFacts() {
			standing[run.Benchmark] = true
		}
	}
	if len(standing) < len(t.benchmarkIDs()) {
		for _, p := range t.plans("") {
			if p.RetractedAt == "" {
				standing[p.Benchmark] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(standing), record.Compare)
}

// ChooseBenchmark checks a benchmark's name, or given "" takes the only one.
func (s *Snapshot) ChooseBenchmark(name string) (string, error) {
	defer s.lock()()
	return s.chooseBenchmark(name)
}

func (t *tx) chooseBenchmark(name string) (string, error) {
	names := t.benchmarks()
	switch {
	case len(names) == 0:
		return "", errors.New("the warehouse holds no results: ingest some first")
	case name == "" && len(names) == 1:
		return names[0], nil
	case name == "":
		return "", failure(record.Usagef("choose a benchmark"), NameBenchmark, names...)
	case !slices.Contains(names, name):
		return "", record.Usagef("there is no benchmark %q; there is: %s", name, record.List(names, 40))
	}
	return name, nil
}
