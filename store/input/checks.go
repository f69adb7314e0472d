package input

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ceteris/store/record"
)

// labelChecks finds labels that are well formed, and yet cannot be what the user means.
type labelChecks struct {
	err       error                      // the first fault
	spellings map[record.Factor]sighting // by name and likeness
	roles     [2]roleLabels              // of replicates and of splits
}

// sighting is where a label was first seen.
type sighting struct {
	label, column string
	place         record.Place
}

type roleLabels struct{ ordinary, summary, validation, test sighting }

func (a *assembler) reject(at sighting, format string, args ...any) {
	if a.checks.err == nil {
		a.checks.err = located(a.batch.Locate(at.place), column{name: at.column}.errorf(format, args...))
	}
}

func (a *assembler) checkCondition(c *collector, condition record.Condition) {
	if a.checks.spellings == nil {
		a.checks.spellings = map[record.Factor]sighting{}
	}
	for _, f := range condition {
		key := record.Factor{Name: f.Name, Value: record.Likeness(f.Value)}
		here := sighting{label: f.Value, column: c.factors[slices.Index(c.factorNames, f.Name)].name, place: a.at}
		if first, seen := a.checks.spellings[key]; !seen {
			a.checks.spellings[key] = here
		} else if first.label != f.Value {
			a.reject(here, "%s looks like %s (%s), but would be another condition; if they are one, add %s, and if not, relabel one to a different name",
				f.Value, first.label, a.batch.Locate(first.place), flagWith("relabel", here.column+":"+f.Value+"="+first.label))
		}
	}
}

// checkLabel looks at the label of a new replicate or split.
func (a *assembler) checkLabel(c *collector, role, label string) {
	columns, seen := c.roles[role], &a.checks.roles[0]
	if role == roleSplit {
		seen = &a.checks.roles[1]
	}
	if len(columns) == 0 || len(columns) == 1 && label[0] <= '9' && seen.ordinary.label != "" {
		return
	}
	summary := false
	for i, part := range strings.SplitN(label, "/", len(columns)) {
		here := sighting{label: part, column: columns[i].name, place: a.at}
		switch word := strings.ToLower(part); {
		case isTotal(word) || slices.Contains([]string{"sum", "mean", "average", "avg", "median", "std", "overall"}, word) || part == "sd":
			seen.summary, summary = cmp.Or(seen.summary, here), true
		case role != roleSplit || c.kind == Memberships:
		case isTraining(word):
			a.reject(here, "the split is %s, but only results on held-out data can be compared; keep those with %s", part, flagWith("where", here.column+"=test"))
		case record.HeldOutSet(word) == record.Validation:
			seen.validation = cmp.Or(seen.validation, here)
		case word == record.Test:
			seen.test = cmp.Or(seen.test, here)
		}
	}
	if !summary && seen.ordinary.label == "" {
		seen.ordinary.label = label
	}
	if v := seen.validation; v.label != "" && seen.test.label != "" {
		a.reject(v, "the split %s would be averaged with %s; keep one, as in %s", v.label, seen.test.label, flagWith("where", seen.test.column+"="+seen.test.label))
	}
	if s := seen.summary; s.label != "" && seen.ordinary.label != "" {
		a.reject(s, "%s looks like a summary of other rows, not a %s; leave it out with %s, or if it is one, rename it with --relabel",
			s.label, role, flagWith("where", s.column+"!="+s.label))
	}
}

func isTraining(word string) bool { return word == record.Train || word == "training" }

func isTotal(label string) bool {
	return slices.Contains([]string{"total", "totals", "grand total", "subtotal"}, strings.ToLower(strings.TrimSuffix(label, ":")))
}

// checkTotals finds a total row in a table whose only keys are those of a model. A model may really
// be called total, but then it seldom has just one line.
func (a *assembler) checkTotals() error {
	var total *record.Series
	var label string
	for i := range a.batch.Series {
		series := &a.batch.Series[i]
		model := a.batch.Cells.Rows[series.Cell].Model
		for _, name := range []string{model.Family, model.Strategy} {
			if isTotal(name) {
				total, label = cmp.Or(total, series), name
				if slices.ContainsFunc(series.Scores, func(s record.Score) bool { return s.Place != total.Scores[0].Place }) {
					return nil
				}
			}
		}
	}
	if total == nil || len(a.batch.Cells.Rows) == 1 {
		return nil
	}
	return fmt.Errorf("%s: %s looks like a total of other rows, not a model; leave it out with %s, or if it is one, rename it with --relabel",
		a.batch.Locate(total.Scores[0].Place), label, flagWith("where", "COLUMN!="+label))
}

// checkDecimalMarks finds a file with both 0,5 and 1.234, where either mark may be grouping thousands.
func (a *assembler) checkDecimalMarks(collectors []*collector) error {
	earlier := func(x, y int32) int32 { return min(cmp.Or(x, y), cmp.Or(y, x)) }
	files := make([]decimalMarks, len(a.sources))
	for _, c := range collectors {
		for file, m := range c.marks {
			files[file] = decimalMarks{point: earlier(files[file].point, m.point), comma: earlier(files[file].comma, m.comma)}
		}
	}
	for file, m := range files {
		if m.point > 0 && m.comma > 0 {
			return fmt.Errorf("%s has a number with a point on line %d and one with a comma on line %d, so one may be a thousands separator; "+
				"write all numbers with the same decimal mark, and no separator", a.sources[file].path, m.point, m.comma)
		}
	}
	return nil
}
