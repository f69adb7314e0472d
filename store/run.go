package store

import "ceteris/store/record"

// Run is one call that changed the warehouse.
type Run struct {
	ID          int64
	Benchmark   string
	UID         string
	At          string // UTC, RFC 3339
	Command     string // ingest or rescore
	Arguments   string
	Note        string
	Replacing   bool
	RetractedAt string `db:"retracted_at"` // "" while it stands
	Changes
	Files []record.File
}

// Changes counts what a run did.
type Changes struct {
	Added       int64 // scores for new keys
	Replaced    int64 // scores that overrode or completed a stored one
	Unchanged   int64 // scores that were already stored, or blanks that a result beats
	Failed      int64 // of the added and replaced, those that record a failed fit
	Predictions int64 // cases
	Memberships int64 // cases
}
