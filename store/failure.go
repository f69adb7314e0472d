package store

import (
	"errors"
	"fmt"

	sqlite3 "modernc.org/sqlite/lib"

	"ceteris/store/internal/sqltx"
	"ceteris/store/record"
)

// ErrNoWarehouse reports a path at which nothing has been stored yet.
var ErrNoWarehouse = errors.New("no warehouse")

// RestoreAdvice is what is left to do about damage that cannot be repaired.
const RestoreAdvice = "Restore a copy, or ingest its files again into a new warehouse"

// DamageError reports a warehouse that is not as it was written.
type DamageError struct {
	Path   string
	Cause  error
	Advice string // if it is empty, the advice is to verify
}

func (e *DamageError) Unwrap() error { return e.Cause }

func (e *DamageError) Error() string {
	advice := e.Advice
	if advice == "" {
		advice = "To see how far the damage goes, and whether it can be repaired: ceteris verify --db " +
			record.ShellWord(e.Path)
	}
	return fmt.Sprintf("%s is damaged: %v\n%s", e.Path, e.Cause, advice)
}

// RetractAdvice is what to do if the damage is confined to what some runs supplied.
func RetractAdvice(path string, runs []int64) string {
	text := RestoreAdvice + ". Or retract the damaged runs, and then ingest their files again: " +
		"ceteris retract --db " + record.ShellWord(path)
	for _, id := range runs {
		text += fmt.Sprint(" ", id)
	}
	return text
}

// MergeAdvice is what to do if the runs are sound, but the file cannot be mended in place.
func MergeAdvice(path string) string {
	return fmt.Sprintf("It cannot be repaired in place, but its runs are sound. To copy them to a new warehouse: "+
		"ceteris merge %s --db %s", record.ShellWord(path), record.ShellWord(path+".new"))
}

// explained is an error that names its own file, so that another warehouse does not take it for one of its own.
type explained struct{ error }

func (e explained) Unwrap() error { return e.error }

// isDamage counts a statement that does not compile or breaks a constraint: on a sound file none does.
func isDamage(err error) bool {
	switch sqltx.Code(err) & 0xff {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT:
		return true
	}
	return errors.Is(err, record.ErrDamaged)
}

func noLocks(path string, cause error) error {
	return fmt.Errorf("%s is on a file system that gives no file locks (%s), "+
		"and a warehouse is not safe without them: keep it on a local disk, "+
		"or have the file system mounted with locks (on Lustre, the option flock)", path, cause.Error())
}

// errUnsynced reports a change that was committed, though the commit did not end well.
var errUnsynced = errors.New("the change was stored, but a power cut could still undo it")

// explain says what a failure of SQLite, or damage, means for the user.
func (w *Warehouse) explain(err error) error {
	if errors.As(err, new(*DamageError)) || errors.As(err, new(explained)) {
		return err
	}
	if isDamage(err) {
		return &DamageError{Path: w.path, Cause: err}
	}
	code := sqltx.Code(err)
	switch code {
	case 0:
		return err
	case sqlite3.SQLITE_READONLY_ROLLBACK:
		return fmt.Errorf("%s holds an interrupted write, and undoing it needs write access: "+
			"run ceteris verify as its owner, or copy it together with its -journal file", w.path)
	case sqlite3.SQLITE_IOERR_LOCK, sqlite3.SQLITE_IOERR_RDLOCK, sqlite3.SQLITE_IOERR_UNLOCK,
		sqlite3.SQLITE_IOERR_CHECKRESERVEDLOCK:
		return noLocks(w.path, err)
	}
	switch code & 0xff {
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return fmt.Errorf("%s: %w; nothing was stored; check free space, quotas and file-size limits, "+
			"then repeat the command", w.path, err)
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN:
		return fmt.Errorf("%s: %w; a change needs write access to the file and to its folder", w.path, err)
	}
	return fmt.Errorf("%s: %w", w.path, err)
}

// explainCommit knows the failures that come after SQLite deletes its -journal file, which is the moment of commit.
func (w *Warehouse) explainCommit(err error) error {
	switch sqltx.Code(err) {
	case sqlite3.SQLITE_IOERR_DIR_FSYNC:
		return fmt.Errorf("%s: %w, since its folder could not be synced (%s); check the disk. "+
			"Repeating the command is safe", w.path, errUnsynced, err.Error())
	case sqlite3.SQLITE_IOERR_UNLOCK, sqlite3.SQLITE_IOERR_RDLOCK:
		return nil // closing the file releases the lock
	}
	return w.explain(err)
}
