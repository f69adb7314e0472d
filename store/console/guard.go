package console

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// authorize lets a user's statement read and nothing else. A read-only connection is not enough: it can
// attach its own file for writing, and VACUUM INTO another.
func (c *Console) authorize(action sqlite.AuthorizerActionCode, name, _, _, _ string) sqlite.AuthorizerReturnCode {
	if c.trusted {
		return sqlite.AuthorizerOK
	}
	switch action {
	case sqlite.AuthSelect, sqlite.AuthRead, sqlite.AuthFunction, sqlite.AuthRecursive:
		return sqlite.AuthorizerOK
	case sqlite.AuthPragma:
		if slices.Contains(readingPragmas, strings.ToLower(name)) {
			return sqlite.AuthorizerOK
		}
	}
	return sqlite.AuthorizerDeny
}

// readingPragmas set nothing, whatever their argument. The authorizer cannot tell no argument from an empty one.
var readingPragmas = []string{
	"table_list", "table_info", "table_xinfo", "index_list", "index_info", "index_xinfo",
	"foreign_key_list", "foreign_key_check", "integrity_check", "quick_check", "page_count", "freelist_count",
	"collation_list", "compile_options", "database_list", "function_list", "module_list",
}

var errReadOnly = errors.New("SQL here only reads: use SELECT, WITH, VALUES, EXPLAIN or a PRAGMA that describes " +
	"the schema; to change results, use ceteris ingest, amend or retract")

// UnknownNameError is SQLite's message about a table, column or function that does not exist.
type UnknownNameError string

func (e UnknownNameError) Error() string { return string(e) }

// explain strips the driver's result codes from an error, and says what to do about common ones.
func explain(err error) error {
	var failure *sqlite.Error
	if !errors.As(err, &failure) {
		return err
	}
	message := regexp.MustCompile(`^SQL logic error: | \(\d+\)$`).ReplaceAllString(failure.Error(), "")
	lower := strings.ToLower(message)
	switch {
	case failure.Code() == sqlite3.SQLITE_AUTH, strings.HasPrefix(lower, "cannot modify"),
		strings.HasSuffix(lower, "may not be modified"), lower == "not authorized",
		strings.HasPrefix(lower, "cannot vacuum"):
		return errReadOnly
	case strings.HasPrefix(lower, "no such"):
		return UnknownNameError(message)
	}
	return errors.New(message)
}
