package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"ceteris/migrations"
	"ceteris/store/internal/journal"
)

// source is the journal of another warehouse.
type source struct {
	journal.Contents
	path        string
	runs        []*journal.Entry // those that stand, with their supplies and content
	ids         map[string]int64 // of those, by uid
	retracted   []string         // the uids of the others
	misreported bool
}

// precedes reports whether the source has two runs in this order, and so has already decided between them.
func (s *source) precedes(first, second *journal.Entry) bool {
	return s.ids[first.UID] != 0 && s.ids[first.UID] < s.ids[second.UID]
}

// asSource reads the journal and nothing else, so other damage does not stop a merge.
func (w *Warehouse) asSource(ctx context.Context) (*source, error) {
	s := &source{path: w.path, ids: map[string]int64{}}
	return s, w.readAsItIs(ctx, func(t *tx) error {
		var entries []*journal.Entry
		if t.format == migrations.Latest {
			t.journal = journal.Open(t.Tx)
			s.Contents, entries = t.journal.Contents, t.journal.Entries("")
		} else if old, err := w.readOld(t, nil); err == nil {
			t.journal = journal.New(t.Tx)
			s.Contents, entries = old.Contents, old.Entries
			s.misreported = old.Misreported
		} else {
			return err
		}
		for _, e := range entries {
			if !e.Stands() {
				s.retracted = append(s.retracted, e.UID)
				continue
			}
			t.journal.Load(e)
			if e.HasFacts() {
				t.journal.LoadContent(e.Supply.Batch)
			}
			s.runs = append(s.runs, e)
			s.ids[e.UID] = e.ID
		}
		return nil
	})
}

// busyError reports a source that another process is writing to.
type busyError struct{ path string }

func (e *busyError) Error() string { return e.path + " is locked" }

func readSource(ctx context.Context, path string) (s *source, err error) {
	from, err := connect(path, Options{})
	if err == nil {
		defer from.Close()
		from.impatient = true
		// A merge needs only the journal, and so rescues a file that Repair cannot.
		if s, err = from.asSource(ctx); errors.As(err, new(*DamageError)) && from.overlookSchemaDamage(ctx) {
			s, err = from.asSource(ctx)
		}
	}
	return s, ofSource(path, err)
}

// ofSource keeps the warehouse that is merged into from taking a source's error for its own.
func ofSource(path string, err error) error {
	if errors.Is(err, ErrNoWarehouse) {
		return fmt.Errorf("there is no warehouse at %s to merge from; check the path", path)
	} else if err != nil {
		return explained{err}
	}
	return nil
}

// CheckSource fails if a look at its header shows that a file cannot be merged from.
func CheckSource(path string) error {
	_, err := inspect(path, false)
	return ofSource(path, err)
}

func awaitSource(ctx context.Context, path string, waiting func(string)) error {
	from, err := connect(path, Options{Waiting: waiting})
	if err != nil {
		return err
	}
	defer from.Close()
	return from.readAsItIs(ctx, func(*tx) error { return nil })
}

// readAhead gives a function that reads the sources, which must be asked for in order. Opening a small one costs
// more than storing it, so the next few are read meanwhile. A large one is read only when it is asked for.
func readAhead(ctx context.Context, paths []string) func(i int) (*source, error) {
	const ahead, small = 2, 1 << 20
	var reads []func() (*source, error)
	return func(i int) (*source, error) {
		for len(reads) < min(len(paths), i+1+ahead) {
			path := paths[len(reads)]
			read := sync.OnceValues(func() (*source, error) { return readSource(ctx, path) })
			if info, err := os.Stat(path); err == nil && info.Size() <= small {
				go read() //nolint:errcheck // whoever asks for the source gets the outcome
			}
			reads = append(reads, read)
		}
		defer func() { reads[i] = nil }()
		return reads[i]()
	}
}
