package journal

import (
	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// The commands that make a run.
const (
	Ingest  = "ingest"
	Rescore = "rescore"
	Amend   = "amend"
)

// Run is one call that changed the warehouse.
type Run struct {
	ID          int64
	Benchmark   string
	UID         string // the same in every warehouse that the run is merged into
	At          string // UTC, RFC 3339
	Command     string
	Arguments   string
	Note        string `json:",omitempty"`
	Replacing   bool   `json:",omitempty"`
	RetractedAt string `json:",omitempty"` // "" while it stands
	Changes
	Files     []record.File   `json:",omitempty"`
	Amendment []record.Change `json:",omitempty"`
}

// Stands reports whether the run has not been retracted.
func (r *Run) Stands() bool { return r.RetractedAt == "" }

// HasFacts reports whether the run stands, and is of a kind that supplies facts.
func (r *Run) HasFacts() bool { return r.Stands() && r.Command != Amend }

// Changes counts what a run did.
type Changes struct {
	Added       int64 `json:",omitempty"` // scores for new keys
	Replaced    int64 `json:",omitempty"` // scores that overrode or completed a stored one
	Unchanged   int64 `json:",omitempty"` // scores that were already stored, or blanks that a result beats
	Failed      int64 `json:",omitempty"` // of the added and replaced, those that record a failed fit
	Predictions int64 `json:",omitempty"` // cases
	Memberships int64 `json:",omitempty"` // cases
	// Confirmed counts those of the replaced that kept their value. It is known only as the run is applied.
	Confirmed int64 `json:"-"`
	// Changed is also set by a new direction or replicate attribute.
	Changed bool `json:"-"`
}

// Add counts another run's changes too.
func (c *Changes) Add(d Changes) {
	c.Added += d.Added
	c.Replaced += d.Replaced
	c.Confirmed += d.Confirmed
	c.Unchanged += d.Unchanged
	c.Failed += d.Failed
	c.Predictions += d.Predictions
	c.Memberships += d.Memberships
}

// Entry is a run with what was decided about it. It is stored as JSON, so its fields' names are part of the format.
type Entry struct {
	Run
	Readings []record.Reading `json:",omitempty"`
	Steps    []Step           `json:",omitempty"` // the amendments that apply to it, in order
	Overrode []string         `json:",omitempty"` // the uids of the runs whose results it replaced

	// These are digests of content. Journal.Load reads it into the last two fields.
	SupplySum   []byte `json:",omitempty"`
	ComputedSum []byte `json:",omitempty"`

	Supply   *codec.Supply  `json:"-"`
	Computed codec.Computed `json:"-"`
}

// Step is an amendment as it applies to one run. Equal amendments that were made in several copies of a
// warehouse are one step, which stands as long as one of them does.
type Step struct {
	Changes []record.Change
	By      []string // uids
}

// Plan is one stored version of a benchmark's plan.
type Plan struct {
	Benchmark   string
	At          string
	TOML        string
	RetractedAt string `json:",omitempty"` // "" while it stands
}

// Contents says what the journal holds, so that an entry cannot go missing unnoticed.
type Contents struct {
	Runs       int64    // their ids count from 1
	Benchmarks []string // and so do theirs
	Plans      []Plan   // oldest first
}
