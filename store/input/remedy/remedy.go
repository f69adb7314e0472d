// Package remedy carries advice out of the stages of reading without spelling it. A stage says
// which setting would help; the command line, which alone knows about flags, says how to type it.
package remedy

import (
	"fmt"
	"strings"

	"ceteris/store/record"
)

// Key names something that the user can set. Most are keys of a mapping file.
type Key string

// The keys.
const (
	Encoding       Key = "encoding"
	Sheet          Key = "sheet"
	RowNames       Key = "row-names"
	Set            Key = "set"
	Capture        Key = "capture"
	Melt           Key = "melt"
	Lookup         Key = "lookup"
	Relabel        Key = "relabel"
	Where          Key = "where"
	Failed         Key = "failed"
	Map            Key = "map"
	Fallback       Key = "fallback"
	Condition      Key = "condition"
	Hold           Key = "hold"
	DropColumn     Key = "drop-column"
	Optional       Key = "optional"
	AsWritten      Key = "as-written"
	Metric         Key = "metric"
	Horizon        Key = "horizon"
	Positive       Key = "positive"
	LowerIsBetter  Key = "lower-is-better"
	HigherIsBetter Key = "higher-is-better"

	Mapping   Key = "mapping"
	Benchmark Key = "benchmark"
	Afresh    Key = "afresh"
	Replace   Key = "replace"
)

// Setting is a key with a value. The value is empty for a switch, and where only the key is meant.
type Setting struct {
	Key   Key
	Value string
}

// Is gives the key a value.
func (k Key) Is(value string) Setting { return Setting{Key: k, Value: value} }

// Speller writes a setting as the user would type it.
type Speller func(Setting) string

// asInMapping is the spelling for a caller that brings none.
func asInMapping(s Setting) string {
	return strings.TrimSuffix(fmt.Sprintf("%s = %q", s.Key, s.Value), ` = ""`)
}

// Text is a message whose settings are still to be spelled.
type Text struct {
	format string
	args   []any
}

// Textf is like fmt.Sprintf. A Key, a Setting, a []Setting, a Text or an error takes the verb %s.
func Textf(format string, args ...any) Text { return Text{format: format, args: args} }

// Join puts a separator between texts.
func Join(texts []Text, separator string) Text {
	t := Text{format: strings.TrimSuffix(strings.Repeat("%s"+separator, len(texts)), separator)}
	for _, text := range texts {
		t.args = append(t.args, text)
	}
	return t
}

// Word writes the message.
func (t Text) Word(spell Speller) string {
	args := make([]any, len(t.args))
	for i, arg := range t.args {
		switch arg := arg.(type) {
		case Key:
			args[i] = spell(Setting{Key: arg})
		case Setting:
			args[i] = spell(arg)
		case []Setting:
			args[i] = spellAll(arg, spell)
		case Text:
			args[i] = arg.Word(spell)
		case error:
			args[i] = Word(arg, spell)
		default:
			args[i] = arg
		}
	}
	return fmt.Sprintf(t.format, args...)
}

func spellAll(settings []Setting, spell Speller) string {
	words := make([]string, len(settings))
	for i, s := range settings {
		words[i] = spell(s)
	}
	return strings.Join(words, " ")
}

// Word writes an error with the given spelling. Wrap errors with Errorf, since fmt.Errorf would fix
// their spelling too soon.
func Word(err error, spell Speller) string {
	if worded, ok := err.(interface{ Word(Speller) string }); ok {
		return worded.Word(spell)
	}
	return err.Error()
}

// fault is a Text as an error.
type fault struct {
	Text
	causes []error
}

func (f *fault) Error() string { return f.Word(asInMapping) }

func (f *fault) Unwrap() []error { return f.causes }

// Errorf is Textf for a fault in the data. It wraps the errors among its arguments.
func Errorf(format string, args ...any) error { return newFault(Textf(format, args...)) }

// Usagef is Errorf for a mistake in the settings, and so wraps a record.UsageError.
func Usagef(format string, args ...any) error {
	f := newFault(Textf(format, args...))
	f.causes = append(f.causes, &record.UsageError{Message: f.Error()})
	return f
}

func newFault(t Text) *fault {
	f := &fault{Text: t}
	for _, arg := range t.args {
		if cause, ok := arg.(error); ok {
			f.causes = append(f.causes, cause)
		}
	}
	return f
}
