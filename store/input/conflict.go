package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"ceteris/store/record"
)

// conflict is two rows of one key that disagree. Nearly always, a column that tells them apart
// has been given no role.
type conflict struct {
	places [2]record.Place
	model  record.Model
	split  int32
	metric string // if they are scores
	caseID string // if they are predictions for one case
	what   string
	values [2]string // if they can be shown
}

func (c *conflict) Error() string { return "two rows give different " + c.what }

// explain turns a conflict into advice. Rows are kept without their other columns, so it reads the
// files again: the price falls only on a call that fails.
func (j *job) explain(ctx context.Context, batch *record.Batch, err error) error {
	var c *conflict
	if !errors.As(err, &c) {
		return err
	}
	subject := batch.Describe(c.model, c.split)
	if c.caseID != "" {
		subject = "case " + c.caseID + " of " + subject
	}
	first, second := c.places[0], c.places[1]
	where := batch.Locate(first) + " and " + batch.Locate(second)
	if first.File == second.File {
		where = fmt.Sprintf("%s lines %d and %d", batch.Files[first.File].Path, first.Line, second.Line)
	}
	if first == second {
		where = "two results in " + batch.Locate(first)
	}
	message := fmt.Sprintf("%s give different %s for %s", where, c.what, subject)
	if c.values[0] != "" {
		message += ": " + c.values[0] + " and " + c.values[1]
	}
	suspects, err := j.findSuspects(ctx, batch, c)
	if err != nil {
		return errors.New(message)
	}
	return errors.New(message + "\n" + adviseOn(suspects, c, batch))
}

// suspect is a column with no part in the key.
type suspect struct {
	name     string
	values   map[string]bool
	measured bool       // it has fractions or is the row names, so if its values are many it is no label
	at       [2]*string // its values in the two rows
}

// manyValues is where counting a column's values stops.
const manyValues = 10_000

func (s *suspect) tellsApart() bool {
	a, b := s.at[0], s.at[1]
	return a != nil && b != nil && *a != *b
}

// obscurity is low for a column of short words, which is the likelier label among equals: a
// framework's name rather than its version.
func (s *suspect) obscurity() (length int) {
	for value := range s.values {
		if length += len(value); value == "" || value[0] <= '9' {
			length += maxLabel
		}
	}
	return length
}

func (s *suspect) pair() string { return fmt.Sprintf("%.60q and %.60q", *s.at[0], *s.at[1]) }

func (s *suspect) count() string {
	if len(s.values) >= manyValues {
		return "many values"
	}
	return record.Count(len(s.values), "value")
}

// witness is the sink that gathers suspects.
type witness struct {
	*collector
	suspects []*suspect
	columns  []column
	side     func(w *witness) int
}

func (w *witness) endChunk() {}

func (w *witness) add() error {
	side, again := w.side(w), w.fileRow == w.rows
	w.rows = w.fileRow
	for i, col := range w.columns {
		if again && side < 0 && col.slot < w.meltSlot {
			break
		}
		s, field := w.suspects[i], tidy(w.row[col.slot])
		if len(s.values) < manyValues && !s.values[string(field)] {
			s.values[string(field)] = true
			x, ok := parseNumber(withPoint(field))
			s.measured = s.measured || ok && x-math.Trunc(x) != 0 && !math.IsNaN(x)
		}
		if side >= 0 && s.at[side] == nil {
			s.at[side] = new(string(field))
		}
	}
	return nil
}

// isOf reports whether the current row has the key of the conflict, which its line alone does not
// settle when --melt makes several rows of it.
func (w *witness) isOf(c *conflict, batch *record.Batch) bool {
	split := batch.Splits.Rows[c.split]
	replicate := batch.Replicates.Rows[split.Replicate]
	// These all succeeded in the first pass.
	key, _ := w.seriesKey()
	condition, _ := w.condition()
	splitLabel, _ := w.key(roleSplit, record.FirstLabel)
	replicateLabel, _ := w.key(roleReplicate, record.FirstLabel)
	return key.cell.Model == c.model && cmp.Or(key.name, c.metric) == c.metric && splitLabel == split.Label &&
		replicateLabel == replicate.Label && slices.Equal(condition, batch.Conditions[replicate.Condition])
}

// findSuspects returns the columns that could be labels, fewest-valued first.
func (j *job) findSuspects(ctx context.Context, batch *record.Batch, c *conflict) ([]*suspect, error) {
	var witnesses []*witness
	var lock sync.Mutex
	j.Progress = nil
	err := j.scan(ctx, func(at *cursor) sink {
		found := 0
		w := &witness{collector: newCollector(at), columns: meltedFirst(slices.Concat(at.others, at.held, at.columnsOf(roleNTrain, roleBlocks, roleImplementation)))}
		w.side = func(w *witness) int {
			for side, place := range c.places {
				if place.Line == w.place.Line && batch.Files[place.File].Path == j.sources[w.place.File].path && w.isOf(c, batch) {
					if c.places[0] == c.places[1] {
						side, found = min(found, 1), found+1
					}
					return side
				}
			}
			return -1
		}
		for _, col := range w.columns {
			w.suspects = append(w.suspects, &suspect{name: col.name, values: map[string]bool{}, measured: col.unnamed})
		}
		lock.Lock()
		defer lock.Unlock()
		witnesses = append(witnesses, w)
		return w
	})
	byName, rows := map[string]*suspect{}, 0
	for _, w := range witnesses {
		rows += int(w.rows)
		for _, s := range w.suspects {
			all := cmp.Or(byName[s.name], s)
			byName[s.name], all.measured = all, all.measured || s.measured
			all.at = [2]*string{cmp.Or(all.at[0], s.at[0]), cmp.Or(all.at[1], s.at[1])}
			for value := range s.values {
				all.values[value] = true
			}
		}
	}
	var suspects []*suspect
	for _, name := range sortedKeys(byName) {
		if s := byName[name]; len(s.values) > 1 && (!s.measured || len(s.values) <= min(max(2, rows/4), 100)) {
			suspects = append(suspects, s)
		}
	}
	slices.SortStableFunc(suspects, func(a, b *suspect) int {
		if order := cmp.Compare(min(len(a.values), manyValues), min(len(b.values), manyValues)); order != 0 || len(a.values) >= manyValues {
			return order
		}
		return cmp.Compare(a.obscurity(), b.obscurity())
	})
	return suspects, err
}

func adviseOn(suspects []*suspect, c *conflict, batch *record.Batch) string {
	var lines []string
	at := slices.IndexFunc(suspects, (*suspect).tellsApart)
	switch {
	case at >= 0:
		s := suspects[at]
		suspects = slices.Delete(suspects, at, at+1)
		lines = append(lines, fmt.Sprintf("Column %s tells them apart (%s; %s in all). Add the flag that says what it is:", s.name, s.pair(), s.count()))
		lines = append(lines, roleMenu(s)...)
	case c.places[0].File != c.places[1].File:
		lines = append(lines, "No column of labels tells them apart. If the files' names do, make a column of that part, as in",
			`  --capture '@path=(?P<strategy>[^/]+)\.csv$'`,
			"If "+batch.Files[c.places[1].File].Path+" is a later run of the same fits, ingest it in a call of its own, with --replace.")
	case c.places[0] == c.places[1]:
		lines = append(lines, "No column of labels tells them apart. If --melt made them, give it a named group for the part of the names that does.")
	default:
		lines = append(lines, "No column of labels tells them apart. Remove the row that is wrong, or add the column that is missing.")
	}
	var others []string
	suspects = slices.DeleteFunc(suspects, func(s *suspect) bool {
		listed := s.tellsApart() && len(others) < 3
		if listed {
			others = append(others, fmt.Sprintf("%s (%s; %s)", s.name, s.pair(), s.count()))
		}
		return listed
	})
	if len(others) > 0 {
		lines = append(lines, "They also differ in "+strings.Join(others, ", "))
	}
	if len(suspects) > 0 {
		lines = append(lines, "Other columns with no role: "+record.List(each(suspects, func(s *suspect) string { return s.name + " (" + s.count() + ")" }), 12))
	}
	return strings.Join(lines, "\n")
}

// roleMenu lists all that a column could be. Only the user knows which: a seed may draw new data, or refit the old.
func roleMenu(s *suspect) []string {
	menu := [][2]string{
		{flagWith("condition", s.name), "a setting, such as a sample size; never pooled"},
		{flagWith("map", "family="+s.name), "the class of model"},
		{flagWith("map", "strategy="+s.name), "which predictors go in, and how"},
		{flagWith("map", "noise_block="+s.name), "the block of pure noise that was added"},
		{flagWith("map", "replicate="+s.name), "an independent data set: a new simulation draw, or a real data set"},
		{flagWith("map", "split="+s.name), "a fold or a repeat on the same data (map two columns to join them)"},
		{flagWith("where", fmt.Sprintf("%s=%.60s", s.name, *s.at[0])), "keep only these rows"},
	}
	width := len(slices.MaxFunc(menu, func(a, b [2]string) int { return len(a[0]) - len(b[0]) })[0])
	return each(menu, func(item [2]string) string { return fmt.Sprintf("  %-*s  %s", width, item[0], item[1]) })
}
