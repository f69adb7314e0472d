package input

import (
	"errors"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/input/ask"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
	"ceteris/store/record"
)

// Summary says how the files were understood.
type Summary struct {
	Tables     []Table
	Attributes []string      // columns kept as replicate attributes
	LeftOut    []string      // columns with no role that vary within a replicate
	Notes      []advice.Text // facts of the reading that might surprise; never a doubt
	Mapping    Mapping       // all the rules that were in force, but for those of single files
	Filters    []string      // those of the request's Selection that were applied while reading
	Superseded []string      // those of the request's metrics that were not computed, since a later one replaces them

	bindings map[string]*binding.Binding // by path
}

// Table describes the files that have one header and one mapping.
type Table struct {
	Kind    Kind
	Path    string // of the first
	Files   int
	Rows    int64 // after reshaping
	Columns []Column
	// Recalled is the rules that were taken from an earlier run, and Run is that run.
	Recalled []advice.Choice
	Run      int64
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

func (n *notes) add(text, path string) {
	i := n.texts.Add(text)
	if int(i) == len(n.paths) {
		n.paths = append(n.paths, nil)
	}
	n.paths[i] = append(n.paths[i], path)
}

func (n *notes) lines() (lines []advice.Text) {
	for i, paths := range n.paths {
		lines = append(lines, advice.Textf("%s: %s", record.List(list.Union(paths), 3), n.texts.Rows[i]))
	}
	return lines
}

func (r *reader) summary(facts *ask.Facts, parts []*parse.Part) *Summary {
	s := &Summary{
		Notes: slices.Concat(r.notes.lines(), idleRules(r.request.Mapping, r.bindings, parts)), Filters: r.filters,
	}
	s.bindings = map[string]*binding.Binding{}
	for i, file := range facts.Files {
		s.bindings[r.files[i].Path] = file.Binding
	}
	var held []string
	for _, read := range facts.Tables {
		held = append(held, list.Each(read.Binding.Held, func(c binding.Column) string { return c.Folded })...)
	}
	s.Mapping = r.scope.Settled(facts.Batch, held)
	varies := map[string]bool{}
	for _, a := range facts.Batch.Attributes {
		varies[a.Name] = a.Varies
	}
	for _, read := range facts.Tables {
		b := read.Binding
		t := Table{Kind: b.Kind, Path: b.Path, Files: read.Files, Rows: read.Rows}
		t.Recalled, t.Run = r.earlier.origins[b].settings, r.earlier.origins[b].run
		if !r.hasSidecar(b) {
			s.Mapping = s.Mapping.With(b.Rules.Source)
		}
		for _, col := range b.Columns {
			c := Column{Name: col.Name, Role: strings.Join(b.Parts[col.Slot], ", ")}
			switch {
			case c.Role != "":
				c.Used = c.Role != binding.PartDropped && c.Role != binding.PartUnnamed
			case varies[col.Folded]:
				c.Role, s.LeftOut = "left out (it varies within a replicate)", append(s.LeftOut, col.Name)
			default:
				c.Role, s.Attributes = "replicate attribute", append(s.Attributes, col.Name)
			}
			t.Columns = append(t.Columns, c)
		}
		s.Tables = append(s.Tables, t)
	}
	s.Attributes, s.LeftOut = list.Union(s.Attributes), list.Union(s.LeftOut)
	for _, convention := range conventions(r.bindings) {
		s.Notes = append(s.Notes, advice.Textf("%s", convention))
	}
	return s
}

// Questions is what to ask if the warehouse refused the batch for its labels or its blanks, and else nil.
func (s *Summary) Questions(err error) advice.Questions {
	if outdated := new(record.OutdatedError); errors.As(err, &outdated) {
		return ask.Outdated(outdated.Labels, s.bindings)
	}
	if blank := new(record.BlankError); errors.As(err, &blank) {
		return ask.Blank(blank)
	}
	return nil
}

// conventions says how the computed metrics are defined, where tools differ.
func conventions(bindings []*binding.Binding) (sentences []string) {
	for _, b := range list.Keep(bindings, (*binding.Binding).Predicts) {
		for _, name := range b.Rules.Metrics {
			if metric.Convention(name) != "" && !b.Has(mapping.CaseScore(name)) {
				sentences = append(sentences, metric.Convention(name))
			}
		}
	}
	return list.Union(sentences)
}

// idleRules points out the given rules that found their column and never their text. A mapping file
// is written for many tables, so an idle rule of its own is no surprise.
func idleRules(given Mapping, bindings []*binding.Binding, parts []*parse.Part) (remarks []advice.Text) {
	idle := func(s advice.Choice) bool {
		applied := func(b *binding.Binding) bool { return slices.ContainsFunc(b.Applied, s.Equal) }
		matched := func(p *parse.Part) bool { return slices.ContainsFunc(p.Matched, s.Equal) }
		return slices.ContainsFunc(bindings, applied) && !slices.ContainsFunc(parts, matched)
	}
	// A failure that is defined by != and never seen means that every fit went well.
	failed := list.Keep(given.Failed, func(test string) bool { return !strings.Contains(test, "!=") })
	for _, s := range slices.Concat(advice.Failed.Each(failed), advice.Where.Each(given.Where)) {
		if idle(s) {
			remarks = append(remarks, advice.Textf("%s matched no row", s))
		}
	}
	for _, s := range advice.Relabel.Each(given.Relabel) {
		if idle(s) {
			remarks = append(remarks, advice.Textf("%s matched no label", s))
		}
	}
	return remarks
}
