//go:build unix

package store

import (
	"errors"
	"os"
	"syscall"
)

// tryLock fails if the file's system has no locks. It takes one on a byte that SQLite never locks,
// until the file is closed.
func tryLock(file *os.File, path string) error {
	err := syscall.FcntlFlock(file.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_RDLCK, Len: 1})
	for _, absent := range []error{syscall.ENOSYS, syscall.ENOLCK, syscall.ENOTSUP, syscall.EOPNOTSUPP} {
		if errors.Is(err, absent) {
			return noLocks(path, err)
		}
	}
	return nil
}
