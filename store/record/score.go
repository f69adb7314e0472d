package record

import (
	"fmt"
	"math"
)

// MaxScore bounds a score's size, so that differences of scores cannot overflow.
const MaxScore = 1e300

// Status says whether a fit gave a result.
type Status uint8

// A result beats a blank wherever they meet. It beats a marked failure too, unless the mark comes in
// a later run: that is a conflict, so that --replace can withdraw the result.
const (
	Result Status = iota
	Blank         // no number: empty, NA, NaN, an infinity, or a metric that is undefined
	Marked        // declared failed by --failed
)

// Score is one metric's value on one split. Unless it is a Result, its Value, Evidence and
// Definition are zero: a failed fit is evidence of nothing.
type Score struct {
	Split, Evidence, Definition int32

	Status Status
	Value  float64
	Place  Place
}

// SameValue reports whether two results differ by no more than writing one with 15 digits, as R and
// spreadsheets do, or summing in another order would explain.
func SameValue(a, b float64) bool { return math.Abs(a-b) <= 1e-13*math.Abs(a) }

// Reconcile returns what stands when a key that holds prior is supplied with next. Equal results
// count once, and each fills the other's blanks. If two results disagree, differs names the field.
func (b *Batch) Reconcile(prior, next Score) (standing Score, differs string) {
	switch {
	case next.Status != Result:
		if prior.Status == Blank {
			prior.Status = next.Status
		}
		return prior, ""
	case prior.Status != Result:
		return next, ""
	case !SameValue(prior.Value, next.Value):
		return prior, "value"
	}
	var m merger
	if prior.Evidence != next.Evidence {
		prior.Evidence = b.Evidence.Add(m.evidence(b.Evidence.Rows[prior.Evidence], b.Evidence.Rows[next.Evidence]))
	}
	if prior.Definition != next.Definition {
		definitions := b.Definitions.Rows
		prior.Definition = b.Definitions.Add(m.definition(definitions[prior.Definition], definitions[next.Definition]))
	}
	return prior, m.differs
}

// BlankError asks about a blank that meets a stored result, in a run that is to replace what differs.
// The fit may have failed this time, or the file may merely not say.
type BlankError struct {
	Place  Place
	Where  string // the place, as Batch.Locate names it
	Metric string // "" for a blank prediction
	Fit    string // as Batch.Describe names it
	Stored string // the run that has the result
}

func (e *BlankError) Error() string {
	what := e.Metric
	if what == "" {
		what = "a prediction"
	}
	return fmt.Sprintf("%s: %s is blank for %s, but %s has a result for it", e.Where, what, e.Fit, e.Stored)
}
