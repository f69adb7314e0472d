package mapping

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/input/internal/list"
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
	StandIns []StandIn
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
	Setting advice.Choice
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

// Kept is the setting that would leave a rule's new label as it is.
func (r Relabel) Kept() advice.Choice { return advice.Relabel.To(r.Column + ":" + r.To + "=" + r.To) }

// Lookup is a small table whose columns are added to the results.
type Lookup struct {
	Path    string
	Columns []string
	Rows    [][][]byte
	Lines   []int
}

// IsOptional reports whether a file may lack the named column.
func (r *Rules) IsOptional(name string) bool { return slices.Contains(r.optional, record.Name(name)) }

// JoinedByPlus rewrites a list of blocks with the usual separator.
func (r *Rules) JoinedByPlus(blocks string) string {
	return strings.ReplaceAll(blocks, cmp.Or(r.Source.BlockSeparator, "+"), "+")
}

// What can be said to be as written, beside a COLUMN and a COLUMN=LABEL.
const (
	Everything = "*"
	LastLine   = "@last-line" // which has no newline
	Scoreless  = "@scoreless" // a JSON file with keys and no scores
	Zeros      = "@zeros"     // for every metric of a fit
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
	standIns, failed := standInsAmong(m.Failed)
	r := &Rules{
		Source:    m,
		Set:       parseAll(advice.Set, m.Set, func(s advice.Choice) Pair { return p.pair(s, "COLUMN=TEXT") }),
		Capture:   parseAll(advice.Capture, m.Capture, p.capture),
		Melt:      parseAll(advice.Melt, m.Melt, p.melt),
		Relabel:   parseAll(advice.Relabel, m.Relabel, p.relabel),
		Where:     parseAll(advice.Where, m.Where, p.test),
		Failed:    parseAll(advice.Failed, failed, p.test),
		StandIns:  standIns,
		Roles:     parseAll(advice.Map, m.Map, p.role),
		Fallback:  parseAll(advice.Fallback, m.Fallback, p.role),
		Factors:   parseAll(advice.Condition, m.Condition, p.column),
		Held:      parseAll(advice.Hold, m.Hold, p.column),
		Dropped:   parseAll(advice.DropColumn, m.DropColumn, p.column),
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

func parseAll[T any](key advice.Name, values []string, parse func(advice.Choice) T) []T {
	return list.Each(key.Each(values), parse)
}

// parser parses settings, and keeps the first error.
type parser struct{ err error }

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = advice.Usagef(format, args...)
	}
}

// metrics puts each horizon into the name of the metric that takes it.
func (p *parser) metrics(names []string, horizons []float64) []string {
	full, err := metric.WithHorizons(list.Each(names, record.MetricName), horizons)
	switch {
	case errors.Is(err, metric.ErrNoHorizon):
		p.fail("%s; add %s", err, advice.Horizon.To("TIME"))
	case err != nil:
		p.fail("%s: %s", advice.Horizon, err)
	case names == nil:
		return nil
	}
	return append([]string{}, list.Union(full)...)
}

func (p *parser) column(s advice.Choice) Rule {
	if record.Label(s.Value()) == "" {
		p.fail("%s needs the name of a column", s.Name)
	}
	return Rule{Setting: s, Column: record.Label(s.Value())}
}

func (p *parser) pair(s advice.Choice, form string) Pair {
	column, text, found := strings.Cut(s.Value(), "=")
	if column = record.Label(column); !found || column == "" {
		p.fail("%s: write it as %s %s", s, s.Name, form)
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

func (p *parser) melt(s advice.Choice) Pattern {
	return p.pattern(Rule{Setting: s, Column: record.Label(s.Value())}, s.Value())
}

func (p *parser) capture(s advice.Choice) Pattern {
	given := p.pair(s, "COLUMN=REGEX")
	c := p.pattern(given.Rule, given.Text)
	if c.Regexp != nil && strings.Join(c.SubexpNames(), "") == "" {
		p.fail(`%s has no named group to make a column from; write one as (?P<family>\w+)`, s)
	}
	return c
}

func (p *parser) relabel(s advice.Choice) Relabel {
	change, ok := record.ParseRelabel(s.Value())
	if !ok {
		p.fail("%s: write it as %s COLUMN:OLD=NEW", s, s.Name)
	}
	return Relabel{Rule: Rule{Setting: s, Column: change.Column}, From: change.Old, To: change.New}
}

func (p *parser) test(s advice.Choice) Test {
	given := p.pair(s, "COLUMN=TEXT or COLUMN!=TEXT")
	column, negated := strings.CutSuffix(given.Column, "!")
	return newTest(Rule{Setting: s, Column: record.Label(column)}, record.Label(given.Text), negated)
}

func (p *parser) role(s advice.Choice) Pair {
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
func whatWasMeant(role, column string) advice.Text {
	switch swapped := RoleNamed(column); {
	case slices.Contains(allRoles, swapped):
		return advice.Textf("the role comes first: %s", advice.Map.To(swapped+"="+role))
	case RoleNamed(role) == ConditionColumn:
		return advice.Textf("for a factor, use %s", advice.Condition.To(column))
	case metric.DirectionOf(record.MetricName(role)) != "":
		return advice.Textf("to read a column as that metric, use %s %s",
			advice.Map.To(Value+"="+column), advice.Set.To(Metric+"="+role))
	}
	return advice.Textf("the roles are %s, prediction_CLASS and survival_TIME", strings.Join(allRoles, ", "))
}
