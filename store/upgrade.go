package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"ceteris/migrations"
	"ceteris/store/internal/journal"
	"ceteris/store/internal/legacy"
	"ceteris/store/internal/projection"
	"ceteris/store/record"
)

// Upgrade tells of a file's change of format.
type Upgrade struct {
	From, To int
	Renamed  []migrations.Renamed
	// Misreported says that ceteris 0.1 had lost some of the file's results from the copy that it reported on.
	Misreported bool
	// OfCopy says that the file itself is unchanged, and is read through a temporary copy.
	OfCopy bool
}

// readOld reads a file of an earlier format. It fails if any run is damaged, apart from the excused ones.
func (w *Warehouse) readOld(t *tx, excused []int64) (legacy.Journal, error) {
	if t.format == 0 {
		return legacy.Journal{}, nil
	}
	if t.format == 1 { // it has no checksums
		t.checkPages()
	}
	old := legacy.Read(t.Tx, t.format)
	if isDamage(t.Err) {
		t.Err = &DamageError{w.path, t.Err, RestoreAdvice}
	}
	if slices.ContainsFunc(old.Damaged, func(id int64) bool { return !slices.Contains(excused, id) }) {
		cause := record.Damagef("the results of %s do not match their checksum or their second copy",
			record.Count(len(old.Damaged), "run"))
		return old, &DamageError{w.path, cause, RetractAdvice(w.path, old.Damaged)}
	}
	return old, t.Err
}

// upgrade brings the file to the latest format, inside the write that found it older: it turns the old rows into
// a journal, and projects that.
func (w *Warehouse) upgrade(ctx context.Context, t *tx, excused []int64) (Upgrade, error) {
	old, err := w.readOld(t, excused)
	if err != nil {
		return Upgrade{}, err
	}
	upgrade := Upgrade{From: t.format, To: migrations.Latest, Misreported: old.Misreported}
	t.Close() // the statements are for the old tables
	upgrade.Renamed, err = migrations.Up(context.WithoutCancel(ctx), w.db.DB, t.format, func() error {
		t.format, t.journal = migrations.Latest, journal.New(t.Tx)
		t.journal.Contents = old.Contents
		for _, e := range old.Entries {
			t.journal.Append(e)
		}
		t.journal.PutContents()
		err := t.permitted(func() error { return projection.RebuildAll(t.Tx, t.journal) })
		t.journal.DeleteUnused()
		return errors.Join(err, t.Err)
	})
	if isDamage(err) {
		err, t.Err = &DamageError{w.path, err, MergeAdvice(w.path)}, nil
	}
	return upgrade, err
}

// readable is the warehouse itself if it has the latest format, and otherwise an upgraded copy of it.
func (w *Warehouse) readable(ctx context.Context) (*Warehouse, error) {
	if !w.isOld {
		return w, nil
	}
	if w.copy != nil {
		return w.copy, nil
	}
	folder, err := os.MkdirTemp("", "ceteris-")
	if err != nil {
		return nil, err
	}
	copied := &Warehouse{path: w.path, file: filepath.Join(folder, "copy.db")}
	copied.Upgraded = func(u Upgrade) {
		u.OfCopy = true
		if w.Upgraded != nil {
			w.Upgraded(u)
		}
	}
	err = w.readAsItIs(ctx, func(*tx) error { return copyFile(w.file, copied.file) })
	if err == nil {
		err = copied.dial(dsn(copied.file, "rw"))
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(folder))
	}
	if err := copied.write(ctx, func(*tx) error { return nil }); err != nil {
		return nil, errors.Join(err, copied.Close(), os.RemoveAll(folder))
	}
	w.copy = copied
	return copied, nil
}

// copyFile needs a lock on the file, and drops it when it is done.
func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err == nil {
		_, err = io.Copy(target, source)
		err = errors.Join(err, target.Close())
	}
	if err != nil {
		return fmt.Errorf("%s has an earlier format, and the temporary copy that is needed to read it failed: %w. "+
			"Set TMPDIR to a folder with free space", from, err)
	}
	return nil
}
