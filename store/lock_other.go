//go:build !unix

package store

import "os"

// tryLock leaves it to SQLite to find a file system that has no locks.
func tryLock(*os.File, string) error { return nil }
