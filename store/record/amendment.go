package record

import (
	"fmt"
	"strings"
)

// The roles that have labels.
const (
	RoleReplicate  = "replicate"
	RoleSplit      = "split"
	RoleFamily     = "family"
	RoleStrategy   = "strategy"
	RoleNoiseBlock = "noise_block"
	RoleMetric     = "metric"
)

// Roles lists them.
var Roles = []string{RoleReplicate, RoleSplit, RoleFamily, RoleStrategy, RoleNoiseBlock, RoleMetric}

// Change is one part of an amendment. Column is a role, or the name of a factor or a replicate attribute.
type Change struct {
	Kind             ChangeKind
	Column, Old, New string
}

// ChangeKind says what a Change's column is.
type ChangeKind string

// The kinds of Change.
const (
	RelabelRole      ChangeKind = "role"
	RelabelFactor    ChangeKind = "factor"
	RelabelAttribute ChangeKind = "attribute"
	SetFactor        ChangeKind = "set" // gives New to the conditions that have no value; Old is ""
)

// IsOfFactor reports whether the change's column is a factor.
func (c Change) IsOfFactor() bool { return c.Kind == RelabelFactor || c.Kind == SetFactor }

// IsNoLabel reports whether a text says that a role's label is missing. A model may well be called NA.
func IsNoLabel(role, text string) bool {
	return text == "" || text == "NA" && (role == RoleReplicate || role == RoleSplit || role == "case")
}

// String describes the change for people.
func (c Change) String() string {
	if c.Kind == SetFactor {
		return fmt.Sprintf("set %s to %s", c.Column, c.New)
	}
	return fmt.Sprintf("relabelled %s %s as %s", c.Column, c.Old, c.New)
}

// ParseRelabel reads COLUMN:OLD=NEW, in which OLD may hold either mark. It leaves Kind empty.
func ParseRelabel(text string) (c Change, ok bool) {
	column, labels, _ := strings.Cut(text, ":")
	at := strings.LastIndexByte(labels, '=')
	if c.Column = Label(column); at < 0 || c.Column == "" {
		return c, false
	}
	c.Old, c.New = Label(labels[:at]), Label(labels[at+1:])
	return c, true
}

// DescribeChanges describes an amendment for people.
func DescribeChanges(changes []Change) string {
	parts := make([]string, len(changes))
	for i, c := range changes {
		parts[i] = c.String()
	}
	return strings.Join(parts, "; ")
}

// Before says what results are like that the change has not reached.
func (c Change) Before() string {
	if c.Kind == SetFactor {
		return "lacks the factor " + c.Column
	}
	return fmt.Sprintf("still has %s %s", c.Column, c.Old)
}

// Amendment is a run that changed the labels of stored results. Its changes apply all at once, so
// two labels can trade places.
type Amendment struct {
	Run     int64
	Changes []Change
}

// Outdated is a label that an amendment has changed, or a factor that it gave, as input still has it.
type Outdated struct {
	Change       // New is what the label has become, through all standing amendments
	Run    int64 // the amendment
	File   string
}

// OutdatedError asks whether new results are meant as written, or as the stored ones were amended.
type OutdatedError struct{ Labels []Outdated }

func (e *OutdatedError) Error() string {
	lines := make([]string, len(e.Labels))
	for i, o := range e.Labels {
		lines[i] = fmt.Sprintf("%s %s, but run %d %s", o.File, o.Before(), o.Run, o.Change)
	}
	return strings.Join(lines, "\n")
}
