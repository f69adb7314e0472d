package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	sqlite3 "modernc.org/sqlite/lib"
)

// mergeSource is the standing runs and the plans of another warehouse.
type mergeSource struct {
	path      string
	replays   []replay
	plans     []Plan
	ids       map[string]int64 // of all its runs, by uid
	retracted []string
}

// asSource reads the facts, checked, and nothing derived: damage to that does not stop a merge.
func (w *Warehouse) asSource(ctx context.Context) (*mergeSource, error) {
	source := &mergeSource{path: w.path, ids: map[string]int64{}}
	return source, w.read(ctx, func(t *tx) error {
		if err := t.checkFormat1(w.path); err != nil {
			return err
		}
		t.mode = max(t.mode, fromRows)
		h := t.history()
		h.preloadScores()
		for _, run := range h.runs {
			source.ids[run.UID] = run.ID
			if !run.stands() {
				source.retracted = append(source.retracted, run.UID)
				continue
			}
			r := h.replay(run)
			t.addContent(r.Batch)
			source.replays = append(source.replays, r)
		}
		source.plans = h.plans
		return nil
	})
}

// busyError reports a source that another process has been writing to for longer than sourcePatience.
type busyError struct{ path string }

func (e *busyError) Error() string { return e.path + " is locked" }

const sourcePatience = 2 * time.Second

func readSource(ctx context.Context, path string) (source *mergeSource, err error) {
	from, err := connect(path, Options{}, sourcePatience)
	if err == nil {
		defer from.Close()
		source, err = from.asSource(ctx)
	}
	var explained *Failure
	switch {
	case sqliteCode(err)&0xff == sqlite3.SQLITE_BUSY:
		return nil, &busyError{path}
	case errors.Is(err, ErrNoWarehouse):
		return nil, noSource(path)
	case err != nil && !errors.As(err, &explained):
		return nil, &Failure{Err: err} // so that the warehouse being merged into does not take it for its own
	}
	return source, err
}

func noSource(path string) error {
	return fmt.Errorf("there is no warehouse at %s to merge from; check the path", path)
}

// CheckSource fails if a look at its header shows that a file cannot be merged from.
func CheckSource(path string) error {
	_, err := inspect(path, false)
	if errors.Is(err, ErrNoWarehouse) {
		return noSource(path)
	}
	return err
}

func awaitSource(ctx context.Context, path string, waiting func(string)) error {
	from, err := connect(path, Options{Waiting: waiting}, forEver)
	if err != nil {
		return err
	}
	defer from.Close()
	return from.read(ctx, func(*tx) error { return nil })
}

// sourceQueue reads sources in order. Opening a small one costs more than storing it, so a few of those
// are read ahead; a large one is read only when it is taken.
type sourceQueue struct {
	ctx   context.Context
	paths []string
	ahead map[int]func() (*mergeSource, error)
	next  int
	// The heap is otherwise so small that it would be collected after every few sources. This is never touched.
	ballast []byte
	readers sync.WaitGroup
}

const smallSource = 1 << 20

func newSourceQueue(ctx context.Context, paths []string) *sourceQueue {
	q := &sourceQueue{ctx: ctx, paths: paths, ahead: map[int]func() (*mergeSource, error){}}
	q.ballast = make([]byte, min(len(paths), 512)<<16)
	return q
}

func (q *sourceQueue) take(i int) (*mergeSource, error) {
	for ; q.next < len(q.paths) && q.next <= i+min(runtime.GOMAXPROCS(0), 8); q.next++ {
		path := q.paths[q.next]
		read := sync.OnceValues(func() (*mergeSource, error) { return readSource(q.ctx, path) })
		q.ahead[q.next] = read
		if info, err := os.Stat(path); err == nil && info.Size() <= smallSource {
			q.readers.Go(func() { _, _ = read() }) // the taker gets the outcome
		}
	}
	defer delete(q.ahead, i)
	return q.ahead[i]()
}

func (q *sourceQueue) close() { q.readers.Wait() }
