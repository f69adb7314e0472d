package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	sqlite3 "modernc.org/sqlite/lib"

	"ceteris/migrations"
	"ceteris/store/internal/journal"
	"ceteris/store/internal/sqltx"
	"ceteris/store/record"
)

// errRollBack ends a transaction without a change and without a failure.
var errRollBack = errors.New("rolled back")

// tx is an open transaction.
type tx struct {
	*sqltx.Tx
	format  int // 0 for an empty file
	journal *journal.Journal
}

// readAsItIs runs body on one snapshot of the file, whatever its format.
func (w *Warehouse) readAsItIs(ctx context.Context, body func(*tx) error) error {
	return w.transact(ctx, `BEGIN; SELECT count(*) FROM sqlite_schema`, func(t *tx) error {
		if t.format == 0 {
			return noWarehouse(w.path)
		}
		return cmp.Or(body(t), errRollBack) // SQLite will not commit even a read that has met corruption
	})
}

// read runs body on one snapshot of the latest format.
func (w *Warehouse) read(ctx context.Context, body func(*tx) error) error {
	readable, err := w.readable(ctx)
	if err != nil {
		return err
	}
	return readable.readAsItIs(ctx, body)
}

// beginWrite takes the exclusive lock at the start, which puts all waiting in one place. EXTRA also syncs the
// folder, without which a power cut can undo a commit, and macOS syncs to the disk itself only under fullfsync.
// The page size is for a new file. Larger pages would be a little faster still, but each table takes at least one.
const beginWrite = `PRAGMA page_size = 8192; PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;
	PRAGMA cache_size = -16000; BEGIN EXCLUSIVE`

// write runs body on the latest format, and stores all that it does or nothing.
// An upgrade overlooks damage to the runs that body is about to retract.
func (w *Warehouse) write(ctx context.Context, body func(*tx) error, retracting ...int64) error {
	var upgrade Upgrade
	kept := false
	err := w.transact(ctx, beginWrite, func(t *tx) (err error) {
		if t.format < migrations.Latest {
			if upgrade, err = w.upgrade(ctx, t, retracting); err != nil {
				return err
			}
		}
		if w.unmarked {
			t.Exec(fmt.Sprint(`PRAGMA application_id = `, migrations.ApplicationID))
		}
		t.journal = journal.Open(t.Tx)
		if t.Err != nil {
			return t.Err
		}
		err = t.permitted(func() error { return body(t) })
		t.journal.PutContents()
		kept = err == nil
		return err
	})
	if err == nil && kept && upgrade.From > 0 && w.Upgraded != nil {
		w.Upgraded(upgrade)
	}
	return err
}

// permitted lifts the triggers that stop ceteris 0.1, which checks the format before it waits for the lock and
// not after. Later releases check it after.
func (t *tx) permitted(change func() error) error {
	t.Exec(`INSERT OR IGNORE INTO write_permit VALUES (?)`, migrations.Latest)
	defer t.Exec(`DELETE FROM write_permit`)
	return change()
}

func (w *Warehouse) transact(ctx context.Context, begin string, body func(*tx) error) error {
	t := &tx{Tx: sqltx.New(ctx, w.db)}
	t.Err = w.await(ctx, begin)
	if t.Err == nil {
		t.checkLength(w.file, w.path)
	}
	err := t.readFormat(w.path)
	if err == nil {
		err = body(t)
		err = cmp.Or(t.Err, err) // what body made of a failed statement's empty answer is beside the point
	}
	t.Close()
	explain := w.explain
	if err == nil {
		if _, err = w.db.Exec(`COMMIT`); err == nil {
			return nil
		}
		explain = w.explainCommit
	}
	// SQLite may have rolled back already. If this fails too, the -journal file undoes the change later.
	_, _ = w.db.Exec(`ROLLBACK`)
	if errors.Is(err, errRollBack) {
		return nil
	}
	return explain(err)
}

// await runs the statements that take a lock, again and again until it is free.
func (w *Warehouse) await(ctx context.Context, begin string) error {
	for tries := 1; ; tries++ {
		_, err := w.db.Exec(begin)
		if sqltx.Code(err)&0xff != sqlite3.SQLITE_BUSY {
			return err
		}
		_, _ = w.db.Exec(`ROLLBACK`) // a read has begun before it asks for the lock
		if stop := cmp.Or(ctx.Err(), checkLocks(w.file)); stop != nil {
			return stop
		}
		if w.impatient {
			return &busyError{w.path}
		}
		if tries == 1 && w.Waiting != nil {
			w.Waiting(w.path)
		}
	}
}

// readFormat is the first step of every transaction, since another process may have upgraded the file
// while this one waited for its lock.
func (t *tx) readFormat(path string) error {
	// The tables give the least format, lest a damaged number start an upgrade.
	found := sqltx.Value[struct{ Objects, Least int }](t.Tx, `SELECT count(*) AS objects, CASE
		WHEN NOT coalesce(max(name = 'permit_new_run'), false) THEN 1
		WHEN max(name = 'run_series') THEN 2 ELSE 3 END AS least FROM sqlite_schema`)
	if found.Objects == 0 {
		return t.Err
	}
	switch t.format = sqltx.Value[int](t.Tx, migrations.VersionQuery); {
	case t.Err != nil:
		return t.Err
	case t.format > migrations.Latest:
		return fmt.Errorf("%s was written by a newer ceteris (format %d; this one reads up to %d): upgrade ceteris",
			path, t.format, migrations.Latest)
	case t.format < found.Least:
		return &DamageError{path, record.Damagef("its tables do not match its format number"), RestoreAdvice}
	}
	return nil
}
