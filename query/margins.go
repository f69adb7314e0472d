package query

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// margins holds them by the name that their metric was given, and under "" the one given with no name.
// The differences that a study should detect are written in the same way.
type margins map[string]Margin

// read takes DELTA, PERCENT% or METRIC= before either.
func (all margins) read(text string) error {
	name, size := "", text
	if at := strings.LastIndex(text, "="); at >= 0 {
		name, size = record.MetricName(text[:at]), text[at+1:]
	}
	var m Margin
	size, m.Relative = strings.CutSuffix(strings.TrimSpace(size), "%")
	if m.Size, _ = record.Number(strings.TrimSpace(size)); m.Relative {
		m.Size /= 100
	}
	switch _, twice := all[name]; {
	case !(m.Size > 0 && m.Size <= record.MaxScore):
		return fmt.Errorf("must be a number above 0 in the metric's units, "+
			"or a percentage such as 5%%, not %q", text)
	case twice:
		return errors.New("it is given twice for one metric; for several metrics, " +
			"write METRIC=DELTA for each")
	}
	all[name] = m
	return nil
}

func (all margins) anyRelative() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(all)), func(m Margin) bool { return m.Relative })
}

// inUnits reports an unnamed margin that is in some metric's units, and so can serve only one.
func (all margins) inUnits() bool { return all[""].Size > 0 && !all[""].Relative }

// named is the margin that was given for a metric by name.
func (all margins) named(stored string) (Margin, bool) {
	if m, given := all[stored]; given {
		return m, true
	}
	m, given := all[metric.Base(stored)]
	return m, given
}

// resolve gives each selected metric its margin.
func (all margins) resolve(asked advice.Name, d *grid.Design) (map[string]Margin, error) {
	known := slices.Concat(d.MetricNames(), d.Plan.Metrics())
	for _, m := range d.Study.Metrics {
		known = append(known, m.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if name != "" && len(grid.MetricsCalled(name, known)) == 0 {
			return nil, asked.Usagef("%s", grid.Exists("metric", name, grid.Sorted(known)))
		}
	}
	resolved := map[string]Margin{}
	var unnamed []string
	for _, name := range d.MetricNames() {
		if m, given := all.named(name); given {
			resolved[name] = m
		} else if m, given = all[""]; given {
			resolved[name], unnamed = m, append(unnamed, name)
		}
	}
	if all.inUnits() && len(unnamed) > 1 {
		return nil, asked.Usagef("the number is in the units of one metric: choose one with %s from %s, "+
			"or give each its own, as in %s",
			setting.Metric, record.List(unnamed, 40), asked.To(unnamed[0]+"="+MarginText(all[""])))
	}
	return resolved, nil
}

// String is the same for all ways of writing the same margins.
func (all margins) String() string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		words = append(words, strings.TrimPrefix(name+"="+MarginText(all[name]), "="))
	}
	return strings.Join(words, ", ")
}

// MarginText writes a margin as it is typed.
func MarginText(m Margin) string {
	if m.Relative {
		return strconv.FormatFloat(100*m.Size, 'g', 12, 64) + "%"
	}
	return strconv.FormatFloat(m.Size, 'g', 12, 64)
}
