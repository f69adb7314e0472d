package phrase

import (
	"strings"

	"ceteris/cmd/internal/list"
	"ceteris/query/setting"
	"ceteris/store/record"
)

// FlagName is the flag that gives a setting, without its dashes.
func FlagName(name setting.Name) string { return strings.ReplaceAll(string(name), "_", "-") }

// AsFlags spells a choice so that it can be pasted into a shell.
func AsFlags(c setting.Choice) string {
	flag := "--" + FlagName(c.Name)
	if len(c.Values) == 0 {
		return flag
	}
	return strings.Join(list.Map(c.Values, func(value string) string {
		// Standing alone, a value with leading dashes could be taken for the next flag.
		return flag + list.Either(strings.HasPrefix(value, "--"), "=", " ") + record.ShellWord(value)
	}), " ")
}

// Spelled writes advice with its settings as flags.
func Spelled(t setting.Text) string { return t.Spelled(AsFlags) }

// Selection writes choices as flags.
func Selection(c []setting.Choice) string { return setting.All(c, AsFlags) }
