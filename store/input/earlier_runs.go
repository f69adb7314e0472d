package input

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ceteris/store/advice"
	"ceteris/store/input/ask"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/table"
	"ceteris/store/record"
)

// reading is how a run read one header, as the warehouse keeps it in record.Reading.Rules.
type reading struct {
	Kind    Kind              `toml:"kind"`
	Rules   Mapping           `toml:"rules"`
	Columns map[string]string `toml:"columns"` // the part of each that had one, by folded name
	// Files is set if the rules were those of stored files, and hold for no others. It has their sorted hashes.
	Files []string `toml:"files,omitempty"`

	run int64
}

// earlierRuns is how earlier runs read their files.
type earlierRuns struct {
	readings   map[string]reading // the last for each header
	lookups    []fs.FileInfo      // that they name
	changeRows bool               // some reading relabelled or failed rows
	decoded    map[string]reading // by their text

	origins map[*binding.Binding]origin
	latest  origin // of all that were tried
}

// origin is what the rules of a binding owe to an earlier run.
type origin struct {
	run      int64
	settings []advice.Choice
	sidecar  bool // nothing, since the files have a mapping of their own
	stored   bool // the files are stored, and keep their own relabellings and marks of failure
	apart    bool // those are not what a new file would get
}

func newEarlierRuns(request Request) earlierRuns {
	e := earlierRuns{
		readings: map[string]reading{}, decoded: map[string]reading{}, origins: map[*binding.Binding]origin{},
	}
	if request.Afresh {
		return e
	}
	for _, stored := range request.Known.Readings {
		earlier, ok := e.decode(stored)
		e.changeRows = e.changeRows || len(earlier.Rules.Relabel)+len(earlier.Rules.Failed) > 0
		if ok && earlier.Files == nil {
			e.readings[stored.Header] = earlier
		}
	}
	for _, earlier := range e.readings {
		for _, path := range earlier.Rules.Lookup {
			if info, err := os.Stat(path); err == nil {
				e.lookups = append(e.lookups, info)
			}
		}
	}
	return e
}

func (e *earlierRuns) decode(stored record.Reading) (r reading, ok bool) {
	if r, ok = e.decoded[stored.Rules]; !ok {
		if toml.Unmarshal([]byte(stored.Rules), &r) != nil {
			return reading{}, false
		}
		e.decoded[stored.Rules] = r
	}
	r.run = stored.Run
	return r, true
}

// headerKey is the same for headers that differ only in order, in spelling or in row names.
func headerKey(names []string) string {
	folded := list.Keep(list.Each(names, record.Name), func(name string) bool { return name != "" })
	slices.Sort(folded)
	return strings.Join(folded, ",")
}

// open reads a file's header. Some rules act before there is a header to find them by: which of a workbook's
// tables to take, and which lists to unnest. It tries those of earlier runs, and keeps any that give their header.
func (r *reader) open(file *table.File, s *source) (table.Reader, error) {
	given := s.rules.Source.Options()
	rows, err := table.Open(file, given)
	for _, key := range list.SortedKeys(r.earlier.readings) {
		options, earlier := given, r.earlier.readings[key].Rules
		if errors.Is(err, table.ErrWhichSheet) {
			options.Sheet = earlier.Sheet
		}
		if len(given.Unnest) == 0 && len(earlier.Unnest) > 0 && s.sidecar == "" &&
			(err != nil || hasSomeOf(rows.Header(), earlier.Unnest)) {
			options.Unnest = earlier.Unnest
		}
		if options.Sheet == given.Sheet && slices.Equal(options.Unnest, given.Unnest) {
			continue
		}
		if other, err := table.Open(file, options); err == nil && headerKey(headerOf(other, s).Names()) == key {
			return other, nil
		}
	}
	return rows, err
}

func hasSomeOf(header table.Header, names []string) bool {
	return len(list.Without(names, record.Name, list.Each(header.Columns, record.Name))) < len(names)
}

// headerOf adds the columns that a file's folders give.
func headerOf(rows table.Reader, s *source) binding.Header {
	header := binding.Header{Header: rows.Header(), Path: s.path}
	header.Partitions, _ = partitions(s.path, header.Columns)
	return header
}

// rulesFor adds to a file's rules those of the last run that read its header. A file with a mapping
// of its own needs no others.
func (r *reader) rulesFor(s *source, header binding.Header) (*mapping.Rules, origin, error) {
	if s.sidecar != "" {
		return s.rules, origin{sidecar: true}, nil
	}
	earlier, known := r.earlier.readings[headerKey(header.Names())]
	given, from := s.rules.Source, origin{run: earlier.run}
	revised := earlier.Rules.Sparing(given.AsWritten).Revised(given)
	if own, stored := r.earlier.ownReading(s, header); stored {
		if !known {
			earlier = own
		}
		forNewFiles := revised.Settings()
		earlier.Rules.Relabel, earlier.Rules.Failed = own.Rules.Relabel, own.Rules.Failed
		revised, from.stored = earlier.Rules.Revised(given), true
		if from.apart = !slices.EqualFunc(revised.Settings(), forNewFiles, advice.Choice.Equal); from.apart {
			from.run = cmp.Or(own.run, from.run)
		}
	}
	from.settings = list.Keep(revised.Settings(), func(s advice.Choice) bool {
		// The stored directions stand.
		return s.Name != advice.HigherIsBetter && !slices.ContainsFunc(given.Settings(), s.Equal)
	})
	if from.settings == nil {
		return s.rules, from, nil
	}
	if from.run >= r.earlier.latest.run {
		r.earlier.latest = from
	}
	rules, err := mapping.Compile(revised, r.loadLookup)
	return rules, from, err
}

// explain adds to an error the rules that the user did not give.
func (e *earlierRuns) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || e.latest.settings == nil {
		return err
	}
	return advice.Errorf("%s\nThe rules of run %d were in force (%s); %s reads without them.", err, e.latest.run,
		e.latest.settings, advice.Afresh)
}

func (r *reader) hasSidecar(b *binding.Binding) bool { return r.earlier.origins[b].sidecar }

// earlierLike lists how earlier runs read tables like b, the latest first.
func (r *reader) earlierLike(b *binding.Binding) (found []ask.Earlier) {
	own := headerKey(b.Header.Names())
	for key, e := range r.earlier.readings {
		if !r.hasSidecar(b) && (key == own || e.Kind == b.Kind) {
			found = append(found, ask.Earlier{Run: e.run, Header: key, SameHeader: key == own, Parts: e.Columns})
		}
	}
	slices.SortFunc(found, func(a, b ask.Earlier) int {
		return cmp.Or(cmp.Compare(b.Run, a.Run), cmp.Compare(a.Header, b.Header))
	})
	return found
}

// readings is what later calls should remember of this one.
func (r *reader) readings(tables []ask.Table) (all []record.Reading) {
	for _, t := range tables {
		b := t.Binding
		if r.hasSidecar(b) || t.Rows == 0 {
			continue
		}
		unsuited := list.Each(b.Missed, func(m binding.Miss) advice.Choice { return m.Setting })
		// Every field has a form in TOML, so this cannot fail.
		text, _ := toml.Marshal(reading{
			Kind: b.Kind, Rules: b.Rules.Source.Lasting(unsuited), Columns: b.PartsByName(), Files: r.filesReadApart(b),
		})
		all = append(all, record.Reading{Header: headerKey(b.Header.Names()), Rules: string(text)})
	}
	return list.Union(all)
}
