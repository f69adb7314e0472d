package input

import (
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"ceteris/stats/metric"
	"ceteris/store/input/table"
	"ceteris/store/record"
)

// rules is a Mapping whose values have been parsed.
type rules struct {
	options  table.Options
	set      []pair
	capture  []pattern
	melt     []pattern
	lookup   []*lookupTable
	relabel  []relabel
	where    []test
	failed   []test
	roles    []pair // text is the role
	fallback []pair
	factors  []rule
	held     []rule
	dropped  []rule
	optional []string // folded
	metrics  []string
	positive string
}

// rule is one flag, which names one column.
type rule struct {
	*use
	column string
}

// use follows a flag over all files, to report one that did nothing.
type use struct {
	flag    string // as it would be typed
	applied bool   // some file had its column
	missed  error  // why it did not suit the first file that lacked it
	idle    string // what to say if it matches no row
	matched atomic.Bool
}

func (u *use) match() {
	if !u.matched.Load() {
		u.matched.Store(true)
	}
}

type pair struct {
	rule
	text string
}

type pattern struct {
	rule
	*regexp.Regexp
}

type relabel struct {
	rule
	from, to string
}

func (j *job) newRule(flag, value, column string) rule {
	flag = "--" + flag + " " + record.ShellWord(value)
	if j.uses[flag] == nil {
		j.uses[flag] = &use{flag: flag}
	}
	return rule{use: j.uses[flag], column: record.Label(column)}
}

// parser parses flags, and keeps the first error.
type parser struct {
	*job
	err error
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = record.Usagef(format, args...)
	}
}

func (j *job) compile(m Mapping) (*rules, error) {
	p := &parser{job: j, err: table.CheckEncoding(m.Encoding)}
	r := &rules{
		options:  table.Options{Encoding: m.Encoding, Sheet: m.Sheet},
		set:      each(m.Set, func(v string) pair { return p.pair("set", v, "COLUMN=TEXT") }),
		capture:  each(m.Capture, p.capture),
		melt:     each(m.Melt, func(v string) pattern { return p.pattern(j.newRule("melt", v, v), v) }),
		relabel:  each(m.Relabel, p.relabel),
		where:    each(m.Where, func(v string) test { return p.test("where", v) }),
		failed:   each(m.Failed, func(v string) test { return p.test("failed", v) }),
		roles:    each(m.Map, func(v string) pair { return p.role("map", v) }),
		fallback: each(m.Fallback, func(v string) pair { return p.role("fallback", v) }),
		factors:  each(m.Condition, p.column("condition")),
		held:     each(m.Hold, p.column("hold")),
		dropped:  each(m.DropColumn, p.column("drop-column")),
		optional: each(m.Optional, record.Name),
		positive: record.Label(m.Positive),
	}
	if m.Metric != nil {
		r.metrics = append([]string{}, join(each(m.Metric, record.MetricName))...)
	}
	if p.err != nil {
		return nil, p.err
	}
	for _, path := range m.Lookup {
		l, err := j.loadLookup(path, m.Encoding)
		if err != nil {
			return nil, err
		}
		r.lookup = append(r.lookup, l)
	}
	return r, j.declare(m)
}

func (p *parser) column(flag string) func(string) rule {
	return func(name string) rule {
		if record.Label(name) == "" {
			p.fail("--%s needs the name of a column", flag)
		}
		return p.newRule(flag, name, name)
	}
}

func (p *parser) pair(flag, value, form string) pair {
	column, text, found := strings.Cut(value, "=")
	r := p.newRule(flag, value, column)
	if !found || r.column == "" {
		p.fail("%s: write it as --%s %s", r.flag, flag, form)
	}
	return pair{rule: r, text: text}
}

func (p *parser) pattern(r rule, expression string) pattern {
	compiled, err := regexp.Compile(expression)
	if err != nil {
		p.fail("%s: %v", r.flag, err)
	}
	return pattern{rule: r, Regexp: compiled}
}

func (p *parser) capture(value string) pattern {
	given := p.pair("capture", value, "COLUMN=REGEX")
	c := p.pattern(given.rule, given.text)
	if c.Regexp != nil && strings.Join(c.SubexpNames(), "") == "" {
		p.fail(`%s has no named group to make a column from; write one as (?P<family>\w+)`, c.flag)
	}
	return c
}

func (p *parser) relabel(value string) relabel {
	column, change, _ := strings.Cut(value, ":")
	r := p.newRule("relabel", value, column)
	r.idle = "matched no label"
	at := strings.LastIndexByte(change, '=')
	if at < 0 || r.column == "" {
		p.fail("%s: write it as --relabel COLUMN:OLD=NEW", r.flag)
		return relabel{}
	}
	return relabel{rule: r, from: record.Label(change[:at]), to: record.Label(change[at+1:])}
}

func (p *parser) test(flag, value string) test {
	given := p.pair(flag, value, "COLUMN=TEXT or COLUMN!=TEXT")
	column, negated := strings.CutSuffix(given.column, "!")
	given.column = record.Label(column)
	if given.idle = "matched no row"; negated && flag == "failed" {
		given.idle = "" // every fit went well
	}
	return newTest(given.rule, record.Label(given.text), negated, flag == "failed")
}

func (p *parser) role(flag, value string) pair {
	given := p.pair(flag, value, "ROLE=COLUMN")
	role := roleNamed(given.column)
	if class, ok := classOf(given.column); ok {
		role = metric.ClassPrefix + class
	} else if !slices.Contains(allRoles, role) {
		hint := "the roles are " + strings.Join(allRoles, ", ") + " and prediction_CLASS"
		if swapped := roleNamed(given.text); slices.Contains(allRoles, swapped) {
			hint = "the role comes first: --map " + record.ShellWord(swapped+"="+given.column)
		} else if role == conditionColumn {
			hint = "for a factor, use --condition " + record.ShellWord(given.text)
		} else if metric.DirectionOf(record.MetricName(given.column)) != "" {
			hint = "to read a column as that metric, use " + flagWith("map", roleValue+"="+given.text) + " " + flagWith("set", roleMetric+"="+given.column)
		}
		p.fail("%s: %s is not a role; %s", given.flag, given.column, hint)
	}
	given.column = record.Label(given.text)
	return pair{rule: given.rule, text: role}
}
