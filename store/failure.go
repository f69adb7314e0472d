package store

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"ceteris/store/record"
)

// ErrNoWarehouse reports a path at which nothing has been stored yet.
var ErrNoWarehouse = errors.New("no warehouse")

// Remedy is what the user can do about a Failure. The command line words it.
type Remedy int

// The remedies, with what a Failure's Names then hold.
const (
	IngestFirst        Remedy = iota + 1
	NameAnotherFile           // the warehouse cannot be made there
	NameBenchmark             // the benchmarks
	Override                  // a stored result
	OverrideDirection         // of a metric
	TellApart                 // or Override: the column that differs, and the earlier run
	GiveFactor                // the factor
	RelabelLookalike          // the factor, its value here, and its stored value
	SeparateBenchmarks        // for validation and test scores
	CheckDamage               // the warehouse's path
	RestoreCopy               // damage that verify cannot look into
	ScopeAmendments           // say whether they apply across a merge
	RetractOne                // of two results that would share a key
)

// Failure is an error that has a remedy.
type Failure struct {
	Err    error
	Remedy Remedy
	Names  []string
}

func (f *Failure) Error() string { return f.Err.Error() }
func (f *Failure) Unwrap() error { return f.Err }

func failure(err error, remedy Remedy, names ...string) error { return &Failure{err, remedy, names} }

// damage says what is wrong with a file.
type damage string

func (d damage) Error() string      { return string(d) }
func (damage) Is(target error) bool { return target == record.ErrDamaged }

func damagef(format string, args ...any) error { return damage(fmt.Sprintf(format, args...)) }

// sqliteCode is the extended result code behind an error, or 0.
func sqliteCode(err error) int {
	if cause := (*sqlite.Error)(nil); errors.As(err, &cause) {
		return cause.Code()
	}
	return 0
}

// isDamage counts a statement that does not compile: they all do on a sound schema.
func isDamage(err error) bool {
	switch sqliteCode(err) & 0xff {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR:
		return true
	}
	return errors.Is(err, record.ErrDamaged)
}

func noLocks(path string, cause error) error {
	return fmt.Errorf("%s is on a file system that gives no file locks (%s), "+
		"and a warehouse is not safe without them: "+
		"keep it on a local disk, or have the file system mounted with locks (on Lustre, the option flock)", path,
		cause.Error())
}

// errUnsynced reports a change that was committed, though the commit did not end well.
var errUnsynced = errors.New("the change was stored, but a power cut could still undo it")

// explain says what a failure of SQLite, or damage, means for the user.
func (w *Warehouse) explain(err error) error {
	if explained := (*Failure)(nil); errors.As(err, &explained) {
		return err
	}
	if isDamage(err) {
		return failure(damagef("%s is damaged: %v", w.path, err), CheckDamage, w.path)
	}
	code := sqliteCode(err)
	switch code {
	case 0:
		return err
	case sqlite3.SQLITE_READONLY_ROLLBACK:
		return fmt.Errorf("%s holds an interrupted write, and undoing it needs write access: "+
			"run ceteris verify as its owner, or copy it together with its -journal file", w.path)
	case sqlite3.SQLITE_IOERR_LOCK, sqlite3.SQLITE_IOERR_RDLOCK, sqlite3.SQLITE_IOERR_CHECKRESERVEDLOCK:
		return noLocks(w.path, err)
	}
	switch code & 0xff {
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return fmt.Errorf("%s: %w; nothing was stored; check free space, quotas and file-size limits, "+
			"then repeat the command",
			w.path, err)
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN:
		return fmt.Errorf("%s: %w; a change needs write access to the file and to its folder", w.path, err)
	}
	return fmt.Errorf("%s: %w", w.path, err)
}

// explainCommit knows the failures that come after the journal is deleted, which is the moment of commit.
func (w *Warehouse) explainCommit(err error) error {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_IOERR_DIR_FSYNC:
		return fmt.Errorf("%s: %w, since its folder could not be synced (%s); check the disk. "+
			"Repeating the command is safe", w.path, errUnsynced, err.Error())
	case sqlite3.SQLITE_IOERR_UNLOCK, sqlite3.SQLITE_IOERR_RDLOCK:
		return nil // closing the file releases the lock
	}
	return w.explain(err)
}
