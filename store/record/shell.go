package record

import (
	"runtime"
	"strings"
)

const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// ShellWord quotes text, if it needs it, so that a suggested flag can be pasted into this system's shell.
func ShellWord(text string) string {
	if runtime.GOOS == "windows" {
		return windowsWord(text)
	}
	return posixWord(text)
}

func posixWord(text string) string {
	if text != "" && strings.Trim(text, alphanumeric+"_-+=.,:/@%") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// PowerShell takes the curly quotation marks for straight ones.
var doubleApostrophes = strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")

// windowsWord quotes for PowerShell. Where it can, it uses double quotes, which cmd.exe reads too.
func windowsWord(text string) string {
	plain := alphanumeric + `_-+=/\`
	if !strings.HasPrefix(text, "-") { // PowerShell would split -a.b in two
		plain += ".:"
	}
	switch {
	case text != "" && strings.Trim(text, plain) == "":
		return text
	case !strings.ContainsAny(text, "$`\"“”„") && !strings.HasSuffix(text, `\`):
		return `"` + text + `"`
	}
	return "'" + doubleApostrophes.Replace(text) + "'"
}
