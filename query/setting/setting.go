// Package setting names what a user can set, so that the packages below cmd can point to a remedy
// without knowing whether it is typed as a flag or written as a plan's key. A message keeps its
// settings as values until someone who knows the audience spells them.
package setting

import (
	"fmt"
	"strings"
)

// Name is a setting, as a plan's key writes it.
type Name string

// The settings that select.
const (
	Metric     Name = "metric"
	Family     Name = "family"
	Strategy   Name = "strategy"
	NoiseBlock Name = "noise_block"
	Where      Name = "where"
	By         Name = "by"
	Pool       Name = "pool"
)

// The settings that say what is compared.
const (
	Baseline   Name = "baseline"
	Across     Name = "across"
	Versus     Name = "versus"
	BestOf     Name = "best_of"
	Group      Name = "group"
	Average    Name = "average"
	Trend      Name = "trend"
	TrendScale Name = "trend_scale"
	Relative   Name = "relative"
	Overall    Name = "overall"
	Pairs      Name = "pairs"
	Penalty    Name = "penalty"
	Of         Name = "of"
)

// The settings of the audit and of inference.
const (
	DropIncomplete Name = "drop_incomplete"
	RequireCases   Name = "require_cases"
	Method         Name = "method"
	Confidence     Name = "confidence"
	Resamples      Name = "resamples"
	Seed           Name = "seed"
	Folds          Name = "folds"
	Margin         Name = "margin"
	Adjust         Name = "adjust"
	Accept         Name = "accept"
	OnFailure      Name = "on_failure"
	Unit           Name = "unit"
	Cluster        Name = "cluster"
)

// The settings of other commands that a message may point to.
const (
	Condition Name = "condition"
	Map       Name = "map"
	Jobs      Name = "jobs"
	Failed    Name = "failed"
	Replace   Name = "replace"
)

// Values holds settings as they were given. A switch has the value "true" or "false".
type Values map[Name][]string

// One is a setting's first value, or "".
func (v Values) One(name Name) string {
	if len(v[name]) == 0 {
		return ""
	}
	return v[name][0]
}

// Choice is a setting, given once for each of its values, or only named if it has none.
type Choice struct {
	Name   Name
	Values []string
}

// To chooses values for a setting.
func (n Name) To(values ...string) Choice { return Choice{n, values} }

// Spelling writes one choice for an audience.
type Spelling func(Choice) string

// AsKey spells a choice as a plan has it.
func AsKey(c Choice) string {
	switch quoted := strings.ReplaceAll(fmt.Sprintf("%q", c.Values), `" "`, `", "`); len(c.Values) {
	case 0:
		return string(c.Name)
	case 1:
		return fmt.Sprintf("%s = %q", c.Name, c.Values[0])
	default:
		return string(c.Name) + " = " + quoted
	}
}

// Text is a message that is not yet formatted. Its arguments may be a Name, a Choice, a []Choice or a Text.
type Text struct {
	format string
	args   []any
}

// Textf keeps a format with its arguments.
func Textf(format string, args ...any) Text { return Text{format, args} }

// Spelled formats the message.
func (t Text) Spelled(spell Spelling) string {
	args := make([]any, len(t.args))
	for i, arg := range t.args {
		switch arg := arg.(type) {
		case Name:
			args[i] = spell(Choice{Name: arg})
		case Choice:
			args[i] = spell(arg)
		case []Choice:
			args[i] = All(arg, spell)
		case Text:
			args[i] = arg.Spelled(spell)
		default:
			args[i] = arg
		}
	}
	return fmt.Sprintf(t.format, args...)
}

// All spells several choices that go together.
func All(choices []Choice, spell Spelling) string {
	words := make([]string, len(choices))
	for i, c := range choices {
		words[i] = spell(c)
	}
	return strings.Join(words, " ")
}

// Error is a mistake in how a question was asked.
type Error struct {
	About Name // the setting at fault; "" if there is no single one
	Text
}

// Errorf is a mistake that no single setting is to blame for.
func Errorf(format string, args ...any) error { return &Error{Text: Textf(format, args...)} }

// Errorf is a mistake in this setting.
func (n Name) Errorf(format string, args ...any) error { return &Error{n, Textf(format, args...)} }

// Spelled is the message, led by the setting at fault.
func (e *Error) Spelled(spell Spelling) string {
	if e.About == "" {
		return e.Text.Spelled(spell)
	}
	return spell(Choice{Name: e.About}) + ": " + e.Text.Spelled(spell)
}

func (e *Error) Error() string { return e.Spelled(AsKey) }
