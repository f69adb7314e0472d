package store_test

import (
	"os"
	"strings"
	"testing"

	"ceteris/store"
	"ceteris/store/input"
	"ceteris/store/record"
)

// sized chooses between the quick suite and the long one.
func sized(quick, long int) int {
	if os.Getenv("CETERIS_LONG_TESTS") != "" {
		return long
	}
	return quick
}

// warehouse is one in memory, whose methods end the test on an unexpected failure.
type warehouse struct {
	*store.Warehouse
	t *testing.T
}

func newWarehouse(t *testing.T) warehouse {
	w := must(store.OpenScratch(t.Context()))(t)
	t.Cleanup(func() { w.Close() })
	return warehouse{w, t}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func look[T any](w warehouse, read func(*store.Snapshot) T) (value T) {
	w.t.Helper()
	err := w.Read(w.t.Context(), func(s *store.Snapshot) error {
		value = read(s)
		return nil
	})
	return must(value, err)(w.t)
}

// ingest takes every label as it is written, whatever has been amended, and every blank as no failure.
func (w warehouse) ingest(csv string, mapping input.Mapping, replace bool) error {
	known := look(w, func(s *store.Snapshot) record.Known { return s.Known(record.DefaultLabel) })
	amendments := known.Amendments
	known.Amendments, known.Readings = nil, nil
	batch, _, err := input.Read(w.t.Context(),
		input.Request{Paths: []string{"-"}, Stdin: strings.NewReader(csv), Mapping: mapping, Known: known})
	if err != nil {
		return err
	}
	batch.BlanksKeepResults = true
	call := store.Call{Benchmark: record.DefaultLabel, Replace: replace}
	if len(amendments) > 0 {
		return w.IngestAsWritten(w.t.Context(), call, batch)
	}
	_, err = w.Ingest(w.t.Context(), call, batch)
	return err
}

func (w warehouse) merge(call store.Call, sources ...warehouse) ([]store.Merged, error) {
	var from []*store.Warehouse
	for _, source := range sources {
		from = append(from, source.Warehouse)
	}
	return w.MergeOpen(w.t.Context(), from, call)
}

func (w warehouse) runs() []store.Run {
	return look(w, func(s *store.Snapshot) []store.Run { return s.Runs("") })
}

func (w warehouse) verify() {
	w.t.Helper()
	if problems := must(w.Verify(w.t.Context()))(w.t).Problems; len(problems) > 0 {
		w.t.Fatal(problems)
	}
}
