package phrase

import (
	"fmt"
	"strings"

	"ceteris/store/advice"
	"ceteris/store/record"
)

// Spelled writes advice with its settings as flags, and its models without the roles that the study does not have.
func Spelled(t advice.Text) string {
	if text := t.Spelled(advice.AsFlags); !strings.Contains(text, record.DefaultLabel) {
		return text
	}
	return t.Reworded(func(arg any) any {
		switch arg.(type) {
		case string, fmt.Stringer:
			return WithoutDefaults(fmt.Sprint(arg))
		}
		return arg
	}).Spelled(advice.AsFlags)
}

// Selection writes choices as flags.
func Selection(c []advice.Choice) string { return advice.All(c, advice.AsFlags) }
