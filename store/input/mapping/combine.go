package mapping

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ceteris/store/advice"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/record"
)

// With adds top to m. Where both speak of one role, column or direction, top wins.
func (m Mapping) With(top Mapping) Mapping {
	top.Map = lastWords(top.Map)
	roles := list.Each(slices.Concat(top.Map, top.Set), roleOf)
	columns := list.Each(slices.Concat(top.Condition, top.Hold, top.DropColumn), record.Name)
	columns = append(columns, list.Each(top.Map, columnGiven)...)
	directions := list.Each(slices.Concat(top.LowerIsBetter, top.HigherIsBetter, top.NoDirection), record.MetricName)

	metrics := list.Union(m.Metric, top.Metric)
	if metrics == nil && (m.Metric != nil || top.Metric != nil) {
		metrics = []string{}
	}
	return Mapping{
		Encoding:       cmp.Or(top.Encoding, m.Encoding),
		Sheet:          cmp.Or(top.Sheet, m.Sheet),
		RowNames:       cmp.Or(top.RowNames, m.RowNames),
		Unnest:         list.Union(m.Unnest, top.Unnest),
		Set:            list.Union(list.Without(m.Set, roleOf, list.Each(top.Set, roleOf)), top.Set),
		Capture:        list.Union(m.Capture, top.Capture),
		Melt:           list.Union(m.Melt, top.Melt),
		Lookup:         list.Union(m.Lookup, top.Lookup),
		Relabel:        list.Union(list.Without(m.Relabel, oldLabel, list.Each(top.Relabel, oldLabel)), top.Relabel),
		Where:          list.Union(m.Where, top.Where),
		Failed:         list.Union(m.Failed, top.Failed),
		Map:            list.Union(list.Without(list.Without(m.Map, roleOf, roles), columnGiven, columns), top.Map),
		Fallback:       list.Union(list.Without(m.Fallback, roleOf, list.Each(top.Fallback, roleOf)), top.Fallback),
		Condition:      list.Union(list.Without(m.Condition, record.Name, columns), top.Condition),
		Hold:           list.Union(list.Without(m.Hold, record.Name, columns), top.Hold),
		DropColumn:     list.Union(list.Without(m.DropColumn, record.Name, columns), top.DropColumn),
		Optional:       list.Union(m.Optional, top.Optional),
		AsWritten:      list.Union(m.AsWritten, top.AsWritten),
		BlockSeparator: cmp.Or(top.BlockSeparator, m.BlockSeparator),
		Metric:         metrics,
		Horizon:        list.Union(m.Horizon, top.Horizon),
		Positive:       cmp.Or(top.Positive, m.Positive),
		LowerIsBetter:  list.Union(list.Without(m.LowerIsBetter, record.MetricName, directions), top.LowerIsBetter),
		HigherIsBetter: list.Union(list.Without(m.HigherIsBetter, record.MetricName, directions), top.HigherIsBetter),
		NoDirection:    list.Union(list.Without(m.NoDirection, record.MetricName, directions), top.NoDirection),
	}
}

// roleOf is the role in ROLE=COLUMN.
func roleOf(rule string) string { return RoleNamed(columnOf(rule)) }

// columnGiven is the folded column in ROLE=COLUMN. Listing the blocks does not take a column from its other role.
func columnGiven(rule string) string {
	_, name, _ := strings.Cut(rule, "=")
	if roleOf(rule) == Blocks {
		return Blocks + "=" + record.Name(name)
	}
	return record.Name(name)
}

// lastWords lets a later role undo an earlier one, since no column is both the replicate and the split. So an
// answer can be added to the end of the command that raised the question.
func lastWords(rules []string) (kept []string) {
	isSampling := func(rule string) bool { return roleOf(rule) == Replicate || roleOf(rule) == Split }
	for i, rule := range rules {
		undoes := func(later string) bool { return isSampling(later) && columnGiven(later) == columnGiven(rule) }
		if !isSampling(rule) || !slices.ContainsFunc(rules[i+1:], undoes) {
			kept = append(kept, rule)
		}
	}
	return kept
}

// oldLabel is the folded column and the label in COLUMN:OLD=NEW.
func oldLabel(rule string) string {
	change, _ := record.ParseRelabel(rule)
	return record.Name(change.Column) + ":" + change.Old
}

// Sparing is m without the rules that relabel some columns, or fail fits by them.
func (m Mapping) Sparing(columns []string) Mapping {
	columns = list.Each(columns, record.Name)
	m.Relabel = list.Without(m.Relabel, func(rule string) string {
		change, _ := record.ParseRelabel(rule)
		return record.Name(change.Column)
	}, columns)
	m.Failed = list.Without(m.Failed, func(test string) string {
		return strings.TrimSuffix(columnOf(test), "!")
	}, columns)
	return m
}

// Revised is With for an earlier run's mapping. What top says of a step replaces what m says, since
// the two were not written to work together.
func (m Mapping) Revised(top Mapping) Mapping {
	if top.Melt != nil {
		m.Melt = nil
	}
	if top.Lookup != nil {
		m.Lookup = nil
	}
	if top.Metric != nil {
		m.Metric, m.Horizon = nil, nil
	}
	if top.Horizon != nil {
		m.Horizon = nil
	}
	made := slices.Concat(list.Each(top.Set, columnOf), slices.Concat(list.Each(top.Capture, columnsMade)...))
	m.Capture = list.Keep(m.Capture, func(capture string) bool {
		return !slices.ContainsFunc(columnsMade(capture), func(name string) bool { return slices.Contains(made, name) })
	})
	return m.With(top)
}

// columnOf is the folded name in COLUMN=TEXT.
func columnOf(rule string) string {
	name, _, _ := strings.Cut(rule, "=")
	return record.Name(name)
}

func columnsMade(capture string) []string {
	_, expression, _ := strings.Cut(capture, "=")
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return nil // Compile reports it
	}
	return list.Each(list.Keep(pattern.SubexpNames(), func(name string) bool { return name != "" }), record.Name)
}

// The two answers for a blank that meets a stored result: a subject of as-written, and a test of failed.
const (
	Blanks       = "@blanks"
	FailedBlanks = Value + "="
)

// Lasting is the part of m that holds for later files with the same header. Left out are what describes
// one file, what the benchmark keeps by other means, and the settings in unsuited.
func (m Mapping) Lasting(unsuited []advice.Choice) Mapping {
	m.Encoding, m.RowNames, m.Set = "", "", nil
	m.Condition, m.Hold, m.LowerIsBetter, m.NoDirection = nil, nil, nil, nil
	// This is kept only as a sign that the tool negates its losses, so that one it did not negate is noticed.
	m.HigherIsBetter = list.Keep(m.HigherIsBetter, func(name string) bool { return name == EveryMetric })
	// A filter that belongs to a tool's layout is no choice of the user's.
	m.Where = list.Keep(m.Where, func(test string) bool { return slices.Contains(builtInFilters(), test) })
	m.AsWritten = list.Keep(m.AsWritten, func(subject string) bool {
		return subject != LastLine && subject != Everything && subject != Blanks && subject != Zeros
	})
	m.Failed = list.Keep(m.Failed, func(test string) bool { return test != FailedBlanks })
	m.Lookup = list.Each(m.Lookup, absolute)
	for _, l := range m.lists() {
		*l.values = list.Keep(*l.values, func(value string) bool {
			return !slices.ContainsFunc(unsuited, l.key.To(value).Equal)
		})
	}
	return m
}

var builtInFilters = sync.OnceValue(func() (tests []string) {
	for _, name := range BuiltIn() {
		m, _ := Load(name) // the tests load each
		tests = append(tests, m.Where...)
	}
	return tests
})

type keyedList struct {
	key    advice.Name
	values *[]string
}

// lists gives the settings that repeat, other than Metric, for which nil and empty differ.
func (m *Mapping) lists() []keyedList {
	return []keyedList{
		{advice.Set, &m.Set}, {advice.Capture, &m.Capture}, {advice.Melt, &m.Melt}, {advice.Lookup, &m.Lookup},
		{advice.Relabel, &m.Relabel}, {advice.Where, &m.Where}, {advice.Failed, &m.Failed}, {advice.Map, &m.Map},
		{advice.Fallback, &m.Fallback}, {advice.Condition, &m.Condition}, {advice.Hold, &m.Hold},
		{advice.DropColumn, &m.DropColumn}, {advice.Optional, &m.Optional}, {advice.AsWritten, &m.AsWritten},
		{advice.LowerIsBetter, &m.LowerIsBetter}, {advice.HigherIsBetter, &m.HigherIsBetter},
		{advice.NoDirection, &m.NoDirection}, {advice.Unnest, &m.Unnest},
	}
}

// Settings lists all that m says.
func (m Mapping) Settings() (all []advice.Choice) {
	for _, l := range append(m.lists(), keyedList{advice.Metric, &m.Metric}) {
		all = append(all, l.key.Each(*l.values)...)
	}
	all = append(all, advice.Horizon.Each(list.Each(m.Horizon, field.FormatNumber))...)
	all = append(all, advice.Positive.To(m.Positive), advice.Encoding.To(m.Encoding), advice.Sheet.To(m.Sheet),
		advice.RowNames.To(m.RowNames), advice.BlockSeparator.To(m.BlockSeparator))
	return list.Keep(all, func(s advice.Choice) bool { return s.Value() != "" })
}
