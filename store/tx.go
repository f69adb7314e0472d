package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jmoiron/sqlx"

	"ceteris/migrations"
	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// errRollBack ends a transaction without a change and without a failure.
var errRollBack = errors.New("rolled back")

// tx is an open transaction. Like a bufio.Writer it keeps its first error and does nothing after
// it, so a sequence of statements is checked once, when the transaction ends.
type tx struct {
	ctx        context.Context
	db         *sqlx.DB
	statements map[string]*sqlx.Stmt
	queue      *queue // nil while no statement is under way
	err        error
	format     int
	mode       readMode
	sums       sums
	bundles    map[bundleKey]*codec.Bundle // those that are being changed
	bundleEnds map[int32]int32             // by metric, one past its last stored bundle; renewed with bundles
	cache      cache
}

// cache holds small things that a transaction asks for again and again, as a merge does for each run.
// Whoever adds a row keeps it up to date.
type cache struct {
	benchmarks  map[string]int32 // nil until read
	runs        []Run            // without their files; nil until read
	ids         *labelIDs
	roles       map[int32]map[string][]string
	directions  map[int32][]direction
	spellings   map[int32]map[record.Factor]string
	evidence    map[int32]record.Evidence
	digests     map[int32]record.Digest
	definitions map[int32]record.Definition
}

func newCache() cache {
	return cache{
		ids:   newLabelIDs(),
		roles: map[int32]map[string][]string{}, directions: map[int32][]direction{},
		spellings: map[int32]map[record.Factor]string{}, evidence: map[int32]record.Evidence{},
		digests: map[int32]record.Digest{}, definitions: map[int32]record.Definition{},
	}
}

// read runs body on one snapshot.
func (w *Warehouse) read(ctx context.Context, body func(*tx) error) error {
	return w.transact(ctx, `BEGIN; SELECT count(*) FROM sqlite_schema`, func(t *tx) error {
		if t.format == 0 {
			return noWarehouse(w.path)
		}
		return cmp.Or(body(t), errRollBack) // SQLite will not commit even a read that has met corruption
	})
}

// write runs body under the exclusive lock, on the latest format. Taking the lock at the start puts all
// waiting in one place. EXTRA also syncs the folder, without which a commit can be undone by a power cut.
func (w *Warehouse) write(ctx context.Context, body func(*tx) error) error {
	const begin = `PRAGMA synchronous = EXTRA; PRAGMA cache_size = -16000; BEGIN EXCLUSIVE`
	var upgrade Upgrade
	kept := false
	err := w.transact(ctx, begin, func(t *tx) (err error) {
		if t.format < migrations.Latest {
			if upgrade, err = t.upgrade(w.path); err != nil {
				return err
			}
		}
		if w.unmarked {
			t.exec(fmt.Sprint(`PRAGMA application_id = `, migrations.ApplicationID))
		}
		t.exec(`INSERT OR IGNORE INTO write_permit VALUES (?)`, t.format)
		if err := body(t); err != nil {
			return err
		}
		t.saveSums()
		t.exec(`DELETE FROM write_permit`)
		kept = true
		return nil
	})
	if err == nil && kept && upgrade.From > 0 && w.Upgraded != nil {
		w.Upgraded(upgrade)
	}
	return err
}

func (w *Warehouse) transact(ctx context.Context, begin string, body func(*tx) error) error {
	t := &tx{ctx: ctx, db: w.db, statements: map[string]*sqlx.Stmt{}, cache: newCache()}
	err := w.await(ctx, begin)
	if errors.Is(err, context.Canceled) {
		return err
	}
	if err == nil && !w.inMemory {
		t.checkLength(w.path)
	}
	if err == nil {
		err = t.readFormat(w.path)
	}
	if err == nil {
		err = body(t)
		t.drain()
		err = cmp.Or(t.err, err) // what body made of a failed statement's empty answer is beside the point
	}
	for _, statement := range t.statements {
		statement.Close()
	}
	explain := w.explain
	if err == nil {
		if _, err = w.db.Exec(`COMMIT`); err == nil {
			return nil
		}
		explain = w.explainCommit
	}
	// SQLite may have rolled back already. If this fails too, the journal undoes the change later.
	_, _ = w.db.Exec(`ROLLBACK`)
	if errors.Is(err, errRollBack) {
		return nil
	}
	return explain(err)
}

// await runs the statements that take a lock. SQLite cannot be interrupted while it waits for one,
// so an interrupted wait is left behind, and the warehouse is closed to release whatever it obtains.
func (w *Warehouse) await(ctx context.Context, begin string) error {
	begun := make(chan error, 1)
	go func() {
		_, err := w.db.Exec(begin)
		begun <- err
	}()
	notice := time.After(time.Second)
	for {
		select {
		case err := <-begun:
			return err
		case <-notice:
			if w.Waiting != nil {
				w.Waiting(w.path)
			}
		case <-ctx.Done():
			return errors.Join(context.Canceled, w.db.Close())
		}
	}
}
