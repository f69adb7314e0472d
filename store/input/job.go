package input

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// job is one call of Read: its inputs, and what holds for all of them.
type job struct {
	Request
	warehouse fs.FileInfo // nil if there is none yet
	sources   []*source
	lookups   []*lookupTable

	factors  map[string]string // spellings, by folded name
	held     []string          // folded
	declared map[string]metric.Direction
	uses     map[string]*use

	layouts     []*layout
	layoutIndex map[layoutKey]*layout
	notes       notes
}

func newJob(r Request) (*job, error) {
	j := &job{
		Request: r, factors: map[string]string{}, declared: map[string]metric.Direction{},
		uses: map[string]*use{}, layoutIndex: map[layoutKey]*layout{},
	}
	if info, err := os.Stat(r.Warehouse); err == nil {
		j.warehouse = info
	}
	for _, name := range r.Known.Factors {
		j.factors[record.Name(name)] = name
	}
	var base Mapping
	for _, name := range r.MappingFiles {
		m, err := loadMapping(name)
		if err != nil {
			return nil, err
		}
		base = base.with(m)
	}
	shared, err := j.compile(base.with(r.Mapping))
	if err != nil {
		return nil, err
	}
	if err := j.findSources(); err != nil {
		return nil, err
	}
	for _, s := range j.sources {
		if s.rules = shared; s.sidecar == "" {
			continue
		}
		own, err := loadMapping(s.sidecar)
		if err != nil {
			return nil, err
		}
		if s.rules, err = j.compile(base.with(own).with(r.Mapping)); err != nil {
			return nil, fmt.Errorf("%s: %w", s.sidecar, err)
		}
		j.notes.add("read with the "+sidecarSuffix+" file of the same name", s.path)
	}
	return j, j.leaveOutLookups()
}

func (j *job) close() {
	for _, s := range j.sources {
		s.close()
	}
}

// declare records what a mapping says of the whole call, not only of its own files.
func (j *job) declare(m Mapping) error {
	for _, name := range m.Condition {
		folded := record.Name(name)
		j.factors[folded] = cmp.Or(j.factors[folded], record.Label(name))
	}
	j.held = join(j.held, each(m.Hold, record.Name))
	for better, names := range map[metric.Direction][]string{metric.Lower: m.LowerIsBetter, metric.Higher: m.HigherIsBetter} {
		for _, name := range each(names, record.MetricName) {
			if cmp.Or(j.declared[name], better) != better {
				return record.Usagef("%s is given to both --lower-is-better and --higher-is-better; choose one", name)
			}
			j.declared[name] = better
		}
	}
	return nil
}

// everyMetric, in a direction flag, stands for each metric that no such flag names.
const everyMetric = "*"

// direction is "" for a name that is no known metric.
func (j *job) direction(name string) metric.Direction {
	return cmp.Or(j.declared[name], j.Known.Directions[name], metric.DirectionOf(name))
}

func (j *job) isHeld(folded string) bool {
	return slices.Contains(j.held, folded) || slices.Contains(j.Known.Held, folded)
}

// checkRulesApplied reports a flag that suited none of the files, which is probably misspelt.
func (j *job) checkRulesApplied() error {
	for _, flag := range slices.Sorted(maps.Keys(j.uses)) {
		if u := j.uses[flag]; !u.applied && u.missed != nil {
			return u.missed
		}
	}
	return nil
}

func (j *job) noRows() error {
	for _, s := range j.sources {
		if len(s.rules.where) > 0 {
			flags := each(s.rules.where, func(t test) string { return t.flag })
			return fmt.Errorf("no rows are left after %s; labels must match exactly", strings.Join(flags, " "))
		}
	}
	return fmt.Errorf("there are no rows of data in %s", record.List(each(j.sources, func(s *source) string { return s.path }), 3))
}
