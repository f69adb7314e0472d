package input

import (
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// Summary says how the files were understood.
type Summary struct {
	Tables     []Table
	Attributes []string // columns kept as replicate attributes
	LeftOut    []string // columns with no role that vary within a replicate
	Notes      []string
}

// Table describes the files that have one header and one mapping.
type Table struct {
	Kind    Kind
	Path    string // of the first
	Files   int
	Rows    int64 // after reshaping
	Columns []Column
}

// Column is a column, after reshaping, and what it was taken for.
type Column struct {
	Name string
	Role string // for people: a role, "factor", "scores", "replicate attribute" and so on
	Used bool   // it is part of each result, as opposed to an attribute or not stored
}

// notes gathers remarks, each with the files that it concerns, so that 10,000 files make one line.
type notes struct {
	texts record.Table[string]
	paths [][]string
}

func (n *notes) add(text string, paths ...string) {
	i := n.texts.Add(text)
	if int(i) == len(n.paths) {
		n.paths = append(n.paths, nil)
	}
	n.paths[i] = append(n.paths[i], paths...)
}

func (n *notes) lines() []string {
	lines := slices.Clone(n.texts.Rows)
	for i, paths := range n.paths {
		if len(paths) > 0 {
			lines[i] = record.List(paths, 3) + ": " + lines[i]
		}
	}
	return lines
}

func (j *job) summary(batch *record.Batch) *Summary {
	s := &Summary{}
	varies := map[string]bool{}
	for _, a := range batch.Attributes {
		varies[a.Name] = a.Varies
	}
	for _, l := range j.layouts {
		t := Table{Kind: l.kind, Path: l.path, Files: l.files, Rows: l.rows}
		for _, col := range l.columns {
			c := Column{Name: col.name, Role: strings.Join(l.parts[col.slot], ", ")}
			switch {
			case c.Role != "":
				c.Used = c.Role != partDropped && c.Role != partUnnamed
			case varies[col.folded]:
				c.Role, s.LeftOut = "left out (it varies within a replicate)", append(s.LeftOut, col.name)
			default:
				c.Role, s.Attributes = "replicate attribute", append(s.Attributes, col.name)
			}
			t.Columns = append(t.Columns, c)
		}
		s.Tables = append(s.Tables, t)
		j.noteDoubts(l, varies)
	}
	s.Attributes, s.LeftOut = join(s.Attributes), join(s.LeftOut)
	for _, flag := range sortedKeys(j.uses) {
		if u := j.uses[flag]; u.applied && u.idle != "" && !u.matched.Load() && j.typed(flag) {
			j.notes.add(flag + " " + u.idle)
		}
	}
	j.noteNegated(batch)
	s.Notes = j.notes.lines()
	return s
}

// typed reports whether a flag came from the command line. A mapping is written for many files,
// so a rule of its own that finds nothing to do is no surprise.
func (j *job) typed(flag string) bool {
	for name, values := range map[string][]string{"where": j.Mapping.Where, "failed": j.Mapping.Failed, "relabel": j.Mapping.Relabel} {
		if slices.ContainsFunc(values, func(value string) bool { return flagWith(name, value) == flag }) {
			return true
		}
	}
	return false
}

// noteDoubts points out readings that are allowed, and often not meant.
func (j *job) noteDoubts(l *layout, varies map[string]bool) {
	if !l.has(roleReplicate) && (l.has(roleSplit) || len(l.others) > 0) {
		j.notes.add("no column is the replicate, so each condition is taken as one data set; if a column tells independent data sets apart, use --map replicate=COLUMN")
	}
	if l.kind == Predictions && !l.has(roleSplit) && slices.ContainsFunc(l.attributes, func(c column) bool { return varies[c.folded] }) {
		j.notes.add("no column is the split, so each replicate's cases are scored together; if a column is the fold, use --map split=COLUMN")
	}
	if l.kind == Scores && l.has(roleMetric) && len(l.values) == 1 && j.direction(record.MetricName(l.values[0].name)) != "" {
		name := l.roles[roleMetric][0].name
		j.notes.add("the scores in " + l.values[0].name + " are named by column " + name + "; to name them after their own column, add " +
			flagWith("drop-column", name))
	}
}

// noteNegated points out a loss that is never above 0. It has probably been negated, as scikit-learn's
// scorers do, and its usual direction would turn every verdict around.
func (j *job) noteNegated(batch *record.Batch) {
	lowest, positive := make([]float64, len(batch.Metrics)), make([]bool, len(batch.Metrics))
	for _, series := range batch.Series {
		for i := 0; i < len(series.Scores) && !positive[series.Metric]; i++ {
			value := series.Scores[i].Value
			lowest[series.Metric], positive[series.Metric] = min(lowest[series.Metric], value), value > 0
		}
	}
	for i, m := range batch.Metrics {
		if m.Better == metric.Lower && !m.Declared && !m.Computed && j.Known.Directions[m.Name] == "" && !positive[i] && lowest[i] < 0 {
			j.notes.add("no " + m.Name + " is above 0, yet lower is taken as better; if the values were negated, they need " + flagWith("higher-is-better", m.Name))
		}
	}
}
