package advice

import (
	"errors"
	"strings"

	"ceteris/store/record"
)

// Error is a Text as an error. It wraps the errors among the text's arguments.
type Error struct {
	About Name // the setting at fault; "" if there is no single one
	Text
	usage bool
}

// Errorf is a fault in the data, or in the warehouse.
func Errorf(format string, args ...any) error { return &Error{Text: Textf(format, args...)} }

// Usagef is a mistake in how ceteris was asked, and so wraps a record.UsageError.
func Usagef(format string, args ...any) error { return Name("").Usagef(format, args...) }

// Usagef is a mistake in this setting, whose name leads the message.
func (n Name) Usagef(format string, args ...any) error {
	return &Error{About: n, Text: Textf(format, args...), usage: true}
}

// Spelled writes the message.
func (e *Error) Spelled(spell Spelling) string {
	if e.About == "" {
		return e.Text.Spelled(spell)
	}
	return spell(Choice{Name: e.About}) + ": " + e.Text.Spelled(spell)
}

func (e *Error) Error() string { return e.Spelled(AsKey) }

func (e *Error) Unwrap() (causes []error) {
	for _, arg := range e.args {
		if cause, ok := arg.(error); ok {
			causes = append(causes, cause)
		}
	}
	if e.usage {
		causes = append(causes, &record.UsageError{Message: e.Error()})
	}
	return causes
}

// spellable is an *Error or Questions.
type spellable interface {
	error
	Spelled(Spelling) string
	choices() []Choice
}

// Spell writes any error for an audience. What other errors have put around the advice is kept.
func Spell(err error, spell Spelling) string {
	inner, found := errors.AsType[spellable](err)
	if !found {
		return err.Error()
	}
	return strings.Replace(err.Error(), inner.Error(), inner.Spelled(spell), 1)
}

// Offered lists the choices that an error's advice names.
func Offered(err error) []Choice {
	if own, found := errors.AsType[spellable](err); found {
		return own.choices()
	}
	return nil
}
