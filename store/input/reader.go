package input

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"ceteris/store/advice"
	"ceteris/store/input/ask"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
	"ceteris/store/record"
)

// reader is one call of Read: its files, the rules for each, and the bindings that they lead to.
type reader struct {
	request Request
	scope   *mapping.Scope
	finder  finder
	lookups []lookupFile
	given   *mapping.Rules // for files with no mapping of their own
	earlier earlierRuns
	filters []string // taken from the request's selection
	notes   notes

	superseded []string // metrics that were taken out of the request

	bindings []*binding.Binding
	byHeader map[bindingKey]*binding.Binding

	// Of the last pass over the files, by index in the batch.
	files []record.File
	seen  []ask.File
}

// bindingKey is all that a binding depends on.
type bindingKey struct {
	rules                *mapping.Rules
	columns, partitions  string
	decimalComma, sparse bool
	stored               bool
	ownRules             string // of a stored file
}

func newReader(request Request) *reader {
	r := &reader{request: request, scope: mapping.NewScope(request.Known, request.Planned)}
	r.finder.notes, r.earlier = &r.notes, newEarlierRuns(request)
	if info, err := os.Stat(request.Warehouse); err == nil {
		r.finder.warehouse = info
	}
	return r
}

func (r *reader) close() {
	for _, s := range r.finder.sources {
		s.close()
	}
}

// prepare finds the files, and the rules for each.
func (r *reader) prepare() error {
	if err := r.finder.findSources(r.request.Paths, r.request.Stdin); err != nil {
		return err
	}
	if err := r.compileRules(); err != nil {
		return err
	}
	return r.findStored()
}

// compileRules can be called again, to read the same files in another way.
func (r *reader) compileRules() error {
	r.bindings, r.byHeader = nil, map[bindingKey]*binding.Binding{}
	var base Mapping
	for _, name := range r.request.MappingFiles {
		m, err := mapping.Load(name)
		if err != nil {
			return err
		}
		base = base.With(m)
	}
	var err error
	if r.given, err = r.compile(base.With(r.request.Mapping)); err != nil {
		return err
	}
	for _, s := range r.finder.sources {
		if s.rules = r.given; s.sidecar == "" {
			continue
		}
		own, err := mapping.Load(s.sidecar)
		if err != nil {
			return err
		}
		if s.rules, err = r.compile(base.With(own).With(r.request.Mapping)); err != nil {
			return advice.Errorf("%s: %s", s.sidecar, err)
		}
		r.notes.add("read with the "+sidecarSuffix+" file of the same name", s.path)
	}
	if !slices.ContainsFunc(r.finder.sources, func(s *source) bool { return !r.isLookup(s) }) {
		return record.Usagef("none of the inputs is a table of results; name the files or folders to read")
	}
	return nil
}

func (r *reader) compile(m Mapping) (*mapping.Rules, error) {
	rules, err := mapping.Compile(m, r.loadLookup)
	if err != nil {
		return nil, err
	}
	return rules, r.scope.Declare(m)
}

// bind returns the binding for a file with the given header.
func (r *reader) bind(s *source, header binding.Header) (*binding.Binding, error) {
	key := bindingKey{
		rules: s.rules, columns: strings.Join(header.Columns, "\xff"),
		partitions:   strings.Join(header.Partitions, "\xff"),
		decimalComma: header.DecimalComma, sparse: header.Sparse,
	}
	if own, stored := r.earlier.ownReading(s, header); stored {
		key.stored, key.ownRules = true, fmt.Sprintf("%q %q", own.Rules.Relabel, own.Rules.Failed)
	}
	if b := r.byHeader[key]; b != nil {
		return b, nil
	}
	rules, from, err := r.rulesFor(s, header)
	if err != nil {
		return nil, err
	}
	b, err := binding.Bind(header, rules, r.scope)
	if err != nil {
		switch cause := r.firstMiss(b); {
		case cause != nil && len(r.finder.sources) == 1:
			return nil, cause
		case cause != nil && cause.Error() != err.Error():
			return nil, advice.Errorf("%s\n%s", cause, err)
		}
		return nil, err
	}
	if len(r.bindings) > 0 {
		if err := binding.SameFactors(r.bindings[0], b); err != nil {
			return nil, err
		}
	}
	r.bindings, r.byHeader[key], r.earlier.origins[b] = append(r.bindings, b), b, from
	return b, nil
}

// firstMiss reports a rule that suits neither b nor any table so far, and so is probably misspelt.
func (r *reader) firstMiss(b *binding.Binding) error {
	for _, miss := range b.Missed {
		applies := func(other *binding.Binding) bool {
			return slices.ContainsFunc(other.Applied, miss.Setting.Equal)
		}
		if !slices.ContainsFunc(r.bindings, applies) {
			return miss.Why
		}
	}
	return nil
}

func (r *reader) checkRulesApplied() error { return cmp.Or(list.Each(r.bindings, r.firstMiss)...) }

func (r *reader) checkSomeRows(parts []*parse.Part) error {
	if slices.ContainsFunc(parts, func(p *parse.Part) bool { return p.Rows > 0 }) {
		return nil
	}
	for _, s := range r.finder.sources {
		if where := s.rules.Source.Where; len(where) > 0 {
			return advice.Errorf("no rows are left after %s; labels must match exactly",
				advice.Where.To(where...))
		}
	}
	paths := list.Each(r.finder.sources, func(s *source) string { return s.path })
	return fmt.Errorf("there are no rows of data in %s", record.List(paths, 3))
}

// allFiles lists the tables of results, and then the lookup tables.
func (r *reader) allFiles() []record.File {
	return slices.Concat(r.files, list.Each(r.lookups, func(l lookupFile) record.File { return l.read }))
}

// tables sums up what was read through each binding.
func (r *reader) tables(parts []*parse.Part) []ask.Table {
	own, files := map[*binding.Binding][]*parse.Part{}, map[*binding.Binding]int{}
	for _, p := range parts {
		own[p.Binding] = append(own[p.Binding], p)
	}
	for _, f := range r.seen {
		files[f.Binding]++
	}
	return list.Each(r.bindings, func(b *binding.Binding) ask.Table {
		t := ask.Table{Binding: b, Files: files[b], Tallies: parse.JoinTallies(own[b]), Earlier: r.earlierLike(b)}
		t.Grouped, t.Sample = parse.JoinGrouped(own[b]), parse.FirstSample(own[b])
		for _, p := range own[b] {
			t.Rows, t.Matched = t.Rows+p.Rows, advice.Union(t.Matched, p.Matched)
		}
		if from := r.earlier.origins[b]; !from.stored {
			t.Recalled, t.RecalledFrom = from.settings, from.run
		}
		return t
	})
}
