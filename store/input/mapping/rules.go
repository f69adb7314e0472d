package mapping

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/remedy"
	"ceteris/store/record"
)

// Rules is a Mapping whose values have been parsed. It does not change once made.
type Rules struct {
	Source Mapping

	Set      []Pair
	Capture  []Pattern
	Melt     []Pattern
	Lookup   []*Lookup
	Relabel  []Relabel
	Where    []Test
	Failed   []Test
	Roles    []Pair // Text is the role
	Fallback []Pair
	Factors  []Rule
	Held     []Rule
	Dropped  []Rule
	Metrics  []string // nil if the mapping does not say
	Positive string

	optional  []string // folded
	asWritten []string // as subjectOf spells them
}

// Rule is one setting, which names one column.
type Rule struct {
	Setting remedy.Setting
	Column  string
}

// Pair is a rule with some text.
type Pair struct {
	Rule
	Text string
}

// Pattern is a rule with a regular expression.
type Pattern struct {
	Rule
	*regexp.Regexp
}

// Relabel changes one label of a column.
type Relabel struct {
	Rule
	From, To string
}

// Lookup is a small table whose columns are added to the results.
type Lookup struct {
	Path    string
	Columns []string
	Rows    [][][]byte
	Lines   []int
}

// IsOptional reports whether a file may lack the named column.
func (r *Rules) IsOptional(name string) bool { return slices.Contains(r.optional, record.Name(name)) }

// What can be said to be as written, beside a COLUMN and a COLUMN=LABEL.
const (
	Everything = "*"
	LastLine   = "@last-line" // which has no newline
	Scoreless  = "@scoreless" // a JSON file with keys and no scores
	Folders    = "@folders"   // of several benchmarks
)

// Accepts reports whether the user has said that something is as written.
func (r *Rules) Accepts(subject string) bool {
	return slices.Contains(r.asWritten, Everything) || slices.Contains(r.asWritten, subjectOf(subject))
}

func subjectOf(text string) string {
	if column, label, found := strings.Cut(text, "="); found {
		return record.Name(column) + "=" + record.Label(label)
	}
	return record.Name(text)
}

// Compile parses m, and has load read the lookup tables that it names.
func Compile(m Mapping, load func(path, encoding string) (*Lookup, error)) (*Rules, error) {
	p := &parser{err: m.Options().Check()}
	r := &Rules{
		Source:    m,
		Set:       parseAll(remedy.Set, m.Set, func(s remedy.Setting) Pair { return p.pair(s, "COLUMN=TEXT") }),
		Capture:   parseAll(remedy.Capture, m.Capture, p.capture),
		Melt:      parseAll(remedy.Melt, m.Melt, p.melt),
		Relabel:   parseAll(remedy.Relabel, m.Relabel, p.relabel),
		Where:     parseAll(remedy.Where, m.Where, p.test),
		Failed:    parseAll(remedy.Failed, m.Failed, p.test),
		Roles:     parseAll(remedy.Map, m.Map, p.role),
		Fallback:  parseAll(remedy.Fallback, m.Fallback, p.role),
		Factors:   parseAll(remedy.Condition, m.Condition, p.column),
		Held:      parseAll(remedy.Hold, m.Hold, p.column),
		Dropped:   parseAll(remedy.DropColumn, m.DropColumn, p.column),
		Metrics:   p.metrics(m.Metric, m.Horizon),
		Positive:  record.Label(m.Positive),
		asWritten: list.Each(m.AsWritten, subjectOf),
		optional:  list.Each(m.Optional, record.Name),
	}
	if p.err != nil {
		return nil, p.err
	}
	for _, path := range m.Lookup {
		l, err := load(path, m.Encoding)
		if err != nil {
			return nil, err
		}
		r.Lookup = append(r.Lookup, l)
	}
	return r, nil
}

func parseAll[T any](key remedy.Key, values []string, parse func(remedy.Setting) T) []T {
	return list.Each(list.Each(values, key.Is), parse)
}

// parser parses settings, and keeps the first error.
type parser struct{ err error }

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = remedy.Usagef(format, args...)
	}
}

// metrics puts each horizon into the name of the metric that takes it.
func (p *parser) metrics(names []string, horizons []float64) []string {
	full, err := metric.WithHorizons(list.Each(names, record.MetricName), horizons)
	switch {
	case errors.Is(err, metric.ErrNoHorizon):
		p.fail("%s; add %s", err, remedy.Horizon.Is("TIME"))
	case err != nil:
		p.fail("%s: %s", remedy.Horizon, err)
	case names == nil:
		return nil
	}
	return append([]string{}, list.Union(full)...)
}

func (p *parser) column(s remedy.Setting) Rule {
	if record.Label(s.Value) == "" {
		p.fail("%s needs the name of a column", s.Key)
	}
	return Rule{Setting: s, Column: record.Label(s.Value)}
}

func (p *parser) pair(s remedy.Setting, form string) Pair {
	column, text, found := strings.Cut(s.Value, "=")
	if column = record.Label(column); !found || column == "" {
		p.fail("%s: write it as %s %s", s, s.Key, form)
	}
	return Pair{Rule: Rule{Setting: s, Column: column}, Text: text}
}

func (p *parser) pattern(r Rule, expression string) Pattern {
	compiled, err := regexp.Compile(expression)
	if err != nil {
		p.fail("%s: %s", r.Setting, err)
	}
	return Pattern{Rule: r, Regexp: compiled}
}

func (p *parser) melt(s remedy.Setting) Pattern {
	return p.pattern(Rule{Setting: s, Column: record.Label(s.Value)}, s.Value)
}

func (p *parser) capture(s remedy.Setting) Pattern {
	given := p.pair(s, "COLUMN=REGEX")
	c := p.pattern(given.Rule, given.Text)
	if c.Regexp != nil && strings.Join(c.SubexpNames(), "") == "" {
		p.fail(`%s has no named group to make a column from; write one as (?P<family>\w+)`, s)
	}
	return c
}

func (p *parser) relabel(s remedy.Setting) Relabel {
	change, ok := record.ParseRelabel(s.Value)
	if !ok {
		p.fail("%s: write it as %s COLUMN:OLD=NEW", s, s.Key)
	}
	return Relabel{Rule: Rule{Setting: s, Column: change.Column}, From: change.Old, To: change.New}
}

func (p *parser) test(s remedy.Setting) Test {
	given := p.pair(s, "COLUMN=TEXT or COLUMN!=TEXT")
	column, negated := strings.CutSuffix(given.Column, "!")
	return newTest(Rule{Setting: s, Column: record.Label(column)}, record.Label(given.Text), negated)
}

func (p *parser) role(s remedy.Setting) Pair {
	given := p.pair(s, "ROLE=COLUMN")
	role := RoleNamed(given.Column)
	if suffixed, ok := SuffixedRole(given.Column); ok {
		role = suffixed
	} else if !slices.Contains(allRoles, role) {
		p.fail("%s: %s is not a role; %s", s, given.Column, whatWasMeant(given.Column, given.Text))
	}
	return Pair{Rule: Rule{Setting: s, Column: record.Label(given.Text)}, Text: role}
}

// whatWasMeant advises someone who gave a column a role that does not exist.
func whatWasMeant(role, column string) remedy.Text {
	switch swapped := RoleNamed(column); {
	case slices.Contains(allRoles, swapped):
		return remedy.Textf("the role comes first: %s", remedy.Map.Is(swapped+"="+role))
	case RoleNamed(role) == ConditionColumn:
		return remedy.Textf("for a factor, use %s", remedy.Condition.Is(column))
	case metric.DirectionOf(record.MetricName(role)) != "":
		return remedy.Textf("to read a column as that metric, use %s %s",
			remedy.Map.Is(Value+"="+column), remedy.Set.Is(Metric+"="+role))
	}
	return remedy.Textf("the roles are %s, prediction_CLASS and survival_TIME", strings.Join(allRoles, ", "))
}
