package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"ceteris/migrations"
	"ceteris/store/advice"
	"ceteris/store/internal/sqltx"
	"ceteris/store/record"
)

// patience is how long SQLite waits for a lock at a time. It cannot be interrupted meanwhile.
const patience = time.Second

// dsn leaves foreign keys unenforced: every id that is written comes from the fold,
// and the lookups would double the time of an ingest.
func dsn(path, mode string) string {
	if runtime.GOOS == "windows" {
		if absolute, err := filepath.Abs(path); err == nil {
			path = absolute
		}
	} else if folder, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		path = folder + "/" + path // cleaning it would take link/.. to the wrong folder
	}
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	query := url.Values{
		"mode": {mode}, "_dqs": {"0"}, "_busy_timeout": {strconv.FormatInt(patience.Milliseconds(), 10)},
	}
	return (&url.URL{Scheme: "file", Path: path, RawQuery: query.Encode()}).String()
}

// inspect looks at the file without SQLite, which would recover or checkpoint another program's
// database merely by opening it. It reports whether the file lacks the mark of a warehouse.
func inspect(path string, mayCreate bool) (unmarked bool, _ error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		if !mayCreate {
			return false, noWarehouse(path)
		}
		return false, inspectFolder(path)
	}
	if err != nil {
		return false, err
	}
	defer file.Close()
	header, err := io.ReadAll(io.LimitReader(file, 72))
	if err != nil {
		return false, fmt.Errorf("%w; name a warehouse file", err)
	}
	if err := tryLock(file, path); err != nil {
		return false, err
	}
	if len(header) == 0 {
		return false, nil
	}
	if len(header) < 72 || !bytes.HasPrefix(header, []byte("SQLite format 3\x00")) {
		return false, fmt.Errorf("%s is not a ceteris warehouse, or is damaged: it has no SQLite header; "+
			"name another file", path)
	}
	switch id := binary.BigEndian.Uint32(header[68:]); {
	case id == migrations.ApplicationID:
		return false, nil
	case !hasOurTables(path):
		return false, fmt.Errorf("%s is not a ceteris warehouse but another program's SQLite database; "+
			"name another file", path)
	}
	return true, nil
}

// inspectFolder tries a lock on a file of its own, so that no warehouse is made where there are none.
func inspectFolder(path string) error {
	folder, _ := filepath.Split(path)
	if _, err := os.Stat(folder + "."); err != nil {
		return advice.Errorf("cannot create %s: its folder does not exist; make it, or name another file with %s",
			path, advice.DB)
	}
	file, err := os.CreateTemp(folder+".", ".ceteris-")
	if err != nil {
		return nil // SQLite will meet the cause too, and explain words it
	}
	defer os.Remove(file.Name())
	defer file.Close()
	return tryLock(file, path)
}

// hasOurTables recognises a warehouse that has lost its mark, as one restored from sqlite3's .dump has.
// Told that a file is immutable, SQLite neither locks nor recovers it.
func hasOurTables(path string) bool {
	db, err := sqlx.Open("sqlite", dsn(path, "ro")+"&immutable=1")
	if err != nil {
		return false
	}
	defer db.Close()
	var found int
	err = db.Get(&found, `SELECT count(*) FROM sqlite_schema
		WHERE name IN ('goose_db_version', 'run_file', 'run_metric', 'run_column')`)
	return err == nil && found == 4
}

// checkLocks tells a file system that has stopped giving locks from a lock that is taken, which SQLite does not.
// Closing the file drops this process's locks on it, so it must hold none.
func checkLocks(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return nil //nolint:nilerr // SQLite has the file open still, and goes on trying
	}
	defer file.Close()
	return tryLock(file, path)
}

// isProtected reports whether a file is marked read-only, which would not stop the superuser.
func isProtected(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().Perm()&0o222 == 0
}

func noWarehouse(path string) error {
	return advice.Errorf("%s at %s: ingest results first, or name the file with %s", ErrNoWarehouse, path, advice.DB)
}

// checkLength needs a lock on the file. SQLite notices missing pages, but fills a partial one with zeros.
func (t *tx) checkLength(file, path string) {
	const largestPage = 1 << 16
	info, err := os.Stat(file)
	if err != nil || info.Size()%largestPage == 0 {
		return
	}
	page := max(1, sqltx.Value[int64](t.Tx, `PRAGMA page_size`))
	if info.Size()%page != 0 && info.Size() < page*sqltx.Value[int64](t.Tx, `PRAGMA page_count`) {
		t.Fail(&DamageError{path, record.Damagef("it has been cut short"), RestoreAdvice})
	}
}
