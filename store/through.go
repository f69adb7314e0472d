package store

import (
	"database/sql"

	"github.com/jmoiron/sqlx"
)

// Through is the same warehouse by way of db, which is one connection to ReadOnlyDSN. The SQL console
// takes its snapshots on its own connection, since a second one could wait for ever behind a writer.
func (w *Warehouse) Through(db *sql.DB) *Warehouse {
	through := *w
	through.db = sqlx.NewDb(db, "sqlite")
	return &through
}

// Err is the failure that Read will return, if there has been one.
func (s *Snapshot) Err() error {
	defer s.lock()()
	return s.err
}
