// Package advice holds messages that tell the user which setting would help. A setting may be typed
// as a flag or written as a key in a file, and the code that finds a fault does not know which. So a
// message keeps its settings as values, until someone who knows the audience spells them.
package advice

import (
	"fmt"
	"slices"
	"strings"

	"ceteris/store/record"
)

// Name is a setting, as the key of a plan or of a mapping file writes it.
type Name string

// Flag is the flag that gives the setting, without its dashes.
func (n Name) Flag() string { return strings.ReplaceAll(string(n), "_", "-") }

// Choice is a setting that is given once for each of its values. A switch has no values.
type Choice struct {
	Name   Name
	Values []string
}

// To chooses values for a setting.
func (n Name) To(values ...string) Choice { return Choice{n, values} }

// Each makes a choice of each value.
func (n Name) Each(values []string) []Choice {
	choices := make([]Choice, len(values))
	for i, value := range values {
		choices[i] = n.To(value)
	}
	return choices
}

// Value is the first value, or "".
func (c Choice) Value() string {
	if len(c.Values) == 0 {
		return ""
	}
	return c.Values[0]
}

// Equal reports whether two choices give the same values to the same setting.
func (c Choice) Equal(other Choice) bool {
	return c.Name == other.Name && slices.Equal(c.Values, other.Values)
}

// Union concatenates lists, and keeps only the first of equal choices.
func Union(lists ...[]Choice) (distinct []Choice) {
	seen := map[string]bool{}
	for _, c := range slices.Concat(lists...) {
		if key := AsKey(c); !seen[key] {
			seen[key], distinct = true, append(distinct, c)
		}
	}
	return distinct
}

// Spelling writes one choice for an audience.
type Spelling func(Choice) string

// AsKey spells a choice as a TOML file has it.
func AsKey(c Choice) string {
	switch len(c.Values) {
	case 0:
		return string(c.Name)
	case 1:
		return fmt.Sprintf("%s = %q", c.Name, c.Values[0])
	}
	quoted := make([]string, len(c.Values))
	for i, value := range c.Values {
		quoted[i] = fmt.Sprintf("%q", value)
	}
	return fmt.Sprintf("%s = [%s]", c.Name, strings.Join(quoted, ", "))
}

// AsFlags spells a choice so that it can be pasted into a shell.
func AsFlags(c Choice) string {
	flag := "--" + c.Name.Flag()
	if len(c.Values) == 0 {
		return flag
	}
	words := make([]string, len(c.Values))
	for i, value := range c.Values {
		joint := " "
		if strings.HasPrefix(value, "--") {
			joint = "=" // standing alone, the value could be taken for the next flag
		}
		words[i] = flag + joint + record.ShellWord(value)
	}
	return strings.Join(words, " ")
}

// All spells several choices that go together.
func All(choices []Choice, spell Spelling) string {
	words := make([]string, len(choices))
	for i, c := range choices {
		words[i] = spell(c)
	}
	return strings.Join(words, " ")
}

// Text is a message whose settings are still to be spelled.
type Text struct {
	format string
	args   []any
}

// Textf is like fmt.Sprintf. A Name, a Choice, a []Choice, a Text or an error takes the verb %s.
func Textf(format string, args ...any) Text { return Text{format, args} }

// Join puts a separator between texts.
func Join(texts []Text, separator string) Text {
	t := Text{format: strings.TrimSuffix(strings.Repeat("%s"+separator, len(texts)), separator)}
	for _, text := range texts {
		t.args = append(t.args, text)
	}
	return t
}

// Spelled writes the message.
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
		case error:
			args[i] = Spell(arg, spell)
		default:
			args[i] = arg
		}
	}
	return fmt.Sprintf(t.format, args...)
}

func (t Text) choices() (named []Choice) {
	for _, arg := range t.args {
		switch arg := arg.(type) {
		case Choice:
			named = append(named, arg)
		case []Choice:
			named = append(named, arg...)
		case Text:
			named = append(named, arg.choices()...)
		case error:
			named = append(named, Offered(arg)...)
		}
	}
	return named
}

// Reworded changes the arguments that are not settings. A setting must stay as it is, so that it can be pasted.
func (t Text) Reworded(change func(arg any) any) Text {
	args := slices.Clone(t.args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case Name, Choice, []Choice, error:
		case Text:
			args[i] = arg.Reworded(change)
		default:
			args[i] = change(arg)
		}
	}
	return Text{t.format, args}
}
