package ask

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"ceteris/store/advice"
	"ceteris/store/input/binding"
	"ceteris/store/input/build"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
	"ceteris/store/record"
)

// explain turns a conflict into a question. Nearly always, a column that tells the two rows apart has
// been given no role. Rows are kept without such columns, so it reads them again from tasks: the
// price falls only on a call that fails.
// It also names the columns that tell them apart.
func explain(c *build.Conflict, batch *record.Batch, tasks parse.Tasks) (q advice.Question, columns []string) {
	subject := batch.Describe(c.Model, c.Split)
	if c.CaseID != "" {
		subject = "case " + c.CaseID + " of " + subject
	}
	first, second := c.Places[0], c.Places[1]
	where := batch.Locate(first) + " and " + batch.Locate(second)
	if first.File == second.File {
		where = fmt.Sprintf("%s lines %d and %d", batch.Files[first.File].Path, first.Line, second.Line)
	}
	if first == second {
		where = "two results in " + batch.Locate(first)
	}
	seen := fmt.Sprintf("%s give different %s for %s", where, c.What, subject)
	if c.Values[0] != "" {
		seen += ": " + c.Values[0] + " and " + c.Values[1]
	}
	suspects, err := findSuspects(c, batch, tasks)
	if err != nil {
		return advice.Question{Seen: advice.Textf("%s", seen)}, nil
	}
	columns = list.Each(list.Keep(suspects, (*suspect).tellsApart), func(s *suspect) string { return s.name })
	return adviseOn(seen, suspects, c, batch), columns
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
			length += field.MaxLabel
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
	at       *parse.Cursor
	conflict *build.Conflict
	batch    *record.Batch

	columns  []binding.Column
	suspects []*suspect // by column
	rows     int64      // before melting
	found    int        // rows of the conflict
}

func newWitness(at *parse.Cursor, c *build.Conflict, batch *record.Batch) *witness {
	b := at.Binding
	columns := slices.Concat(b.Others, b.Held, b.ColumnsOf(mapping.NTrain, mapping.Blocks, mapping.Implementation))
	w := &witness{at: at, conflict: c, batch: batch, columns: binding.MeltedFirst(columns)}
	for _, col := range w.columns {
		w.suspects = append(w.suspects, &suspect{name: col.Name, values: map[string]bool{}, measured: col.Unnamed})
	}
	return w
}

func (w *witness) EndChunk() {}

func (w *witness) Add() error {
	side, again := w.side(), w.at.FileRow == w.rows
	w.rows = w.at.FileRow
	for i, col := range w.columns {
		if again && side < 0 && col.Slot < w.at.Binding.MeltSlot {
			break
		}
		s, text := w.suspects[i], field.Tidy(w.at.Row.Fields[col.Slot])
		if len(s.values) < manyValues && !s.values[string(text)] {
			s.values[string(text)] = true
			x, ok := field.Number(field.WithPoint(text))
			s.measured = s.measured || ok && x-math.Trunc(x) != 0 && !math.IsNaN(x)
		}
		if side >= 0 && s.at[side] == nil {
			s.at[side] = new(string(text))
		}
	}
	return nil
}

// side is which of the conflict's two rows the current one is, or -1.
func (w *witness) side() int {
	places := w.conflict.Places
	side := slices.Index(places[:], w.at.Place)
	if side < 0 || w.at.Binding.HasRowsInALine() && !w.hasKeyOfConflict() {
		return -1
	}
	if w.found++; places[0] == places[1] {
		return min(w.found-1, 1)
	}
	return side
}

// hasKeyOfConflict tells apart the rows that share a line, as melted ones do.
func (w *witness) hasKeyOfConflict() bool {
	split := w.batch.Splits.Rows[w.conflict.Split]
	replicate := w.batch.Replicates.Rows[split.Replicate]
	// These all succeeded in the first pass.
	model, _ := w.at.Model()
	name, _ := w.at.Metric()
	condition, _ := w.at.Condition()
	splitLabel, _ := w.at.Key(mapping.Split, record.FirstLabel)
	replicateLabel, _ := w.at.Key(mapping.Replicate, record.FirstLabel)
	return model == w.conflict.Model && (name == "" || name == w.conflict.Metric) && splitLabel == split.Label &&
		replicateLabel == replicate.Label && slices.Equal(condition, w.batch.Conditions[replicate.Condition])
}

// findSuspects returns the columns that could be labels, fewest-valued first.
func findSuspects(c *build.Conflict, batch *record.Batch, tasks parse.Tasks) ([]*suspect, error) {
	witnesses, err := parse.Scan(tasks, func(at *parse.Cursor) *witness { return newWitness(at, c, batch) })
	byName, rows := map[string]*suspect{}, 0
	for _, w := range witnesses {
		rows += int(w.rows)
		for _, s := range w.suspects {
			all := cmp.Or(byName[s.name], s)
			byName[s.name], all.measured = all, all.measured || s.measured
			all.at = [2]*string{cmp.Or(all.at[0], s.at[0]), cmp.Or(all.at[1], s.at[1])}
			maps.Copy(all.values, s.values)
		}
	}
	var suspects []*suspect
	for _, name := range list.SortedKeys(byName) {
		if s := byName[name]; len(s.values) > 1 && (!s.measured || len(s.values) <= min(max(2, rows/4), 100)) {
			suspects = append(suspects, s)
		}
	}
	slices.SortStableFunc(suspects, func(a, b *suspect) int {
		order := cmp.Compare(min(len(a.values), manyValues), min(len(b.values), manyValues))
		if order != 0 || len(a.values) >= manyValues {
			return order
		}
		return cmp.Compare(a.obscurity(), b.obscurity())
	})
	return suspects, err
}

func adviseOn(seen string, suspects []*suspect, c *build.Conflict, batch *record.Batch) (q advice.Question) {
	const none = "%s\nNo column of labels tells them apart. "
	switch at := slices.IndexFunc(suspects, (*suspect).tellsApart); {
	case at >= 0:
		s := suspects[at]
		suspects = slices.Delete(suspects, at, at+1)
		q.Seen = advice.Textf("%s\nColumn %s tells them apart (%s; %s in all). Add the flag that says what it is:",
			seen, s.name, s.pair(), s.count())
		q.Answers = roleMenu(s)
	case c.Places[0].File != c.Places[1].File:
		q.Seen = advice.Textf(none+"If the files' names do, make a column of that part, as in\n  %s\n"+
			"If %s is a later run of the same fits, ingest it in a call of its own, with %s.",
			seen, advice.Capture.To(`@path=(?P<strategy>[^/]+)\.csv$`), batch.Files[c.Places[1].File].Path,
			advice.Replace)
	case c.Places[0] == c.Places[1]:
		q.Seen = advice.Textf(none+"If %s made them from two columns, give its pattern a named group for the part "+
			"in which those columns' names differ.", seen, advice.Melt)
	default:
		q.Seen = advice.Textf(none+"Remove the row that is wrong, or add the column that is missing.\n"+
			"If each file holds one model, with the same splits in the same order and none missing, add %s.",
			seen, advice.Map.To(mapping.Split+"=@row"))
	}
	var differing, others, lines []string
	for _, s := range suspects {
		if s.tellsApart() && len(differing) < 3 {
			differing = append(differing, fmt.Sprintf("%s (%s; %s)", s.name, s.pair(), s.count()))
		} else {
			others = append(others, s.name+" ("+s.count()+")")
		}
	}
	if len(differing) > 0 {
		lines = append(lines, "They also differ in "+strings.Join(differing, ", "))
	}
	if len(others) > 0 {
		lines = append(lines, "Other columns with no role: "+record.List(others, 12))
	}
	q.Remark = advice.Textf("%s", strings.Join(lines, "\n"))
	return q
}

// roleMenu lists all that a column could be. Only the user knows which: a seed may draw new data, or refit the old.
func roleMenu(s *suspect) []advice.Answer {
	as := func(role string) advice.Choice { return advice.Map.To(role + "=" + s.name) }
	return []advice.Answer{
		advice.Means("a setting, such as a sample size; never pooled", advice.Condition.To(s.name)),
		advice.Means("the class of model", as(mapping.Family)),
		advice.Means("which predictors go in, and how", as(mapping.Strategy)),
		advice.Means("the block of pure noise that was added", as(mapping.NoiseBlock)),
		advice.Means("an independent data set: a new simulation draw, or a real data set", as(mapping.Replicate)),
		advice.Means("a fold or a repeat on the same data (map two columns to join them)", as(mapping.Split)),
		advice.Means("keep only these rows", advice.Where.To(fmt.Sprintf("%s=%.60s", s.name, *s.at[0]))),
	}
}
