package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// expandPatterns replaces an argument such as jobs/*.db with the files that it matches, since no shell does that on
// Windows, or in a call from Python or R. A word that names a file, or that matches nothing, stays as it is.
func expandPatterns(command *cli.Command, arguments []string) (expanded []string) {
	if !strings.Contains(command.ArgsUsage, "FILE...") && command.ArgsUsage != "DB..." {
		return arguments
	}
	for _, word := range arguments {
		var matches []string
		if _, err := os.Lstat(word); err != nil {
			matches, _ = filepath.Glob(word) // a malformed pattern is the name of a missing file
		}
		// As in a shell, * does not match hidden files, such as the ._ files that macOS leaves.
		matches = slices.DeleteFunc(matches, func(match string) bool { return hiddenParts(match) > hiddenParts(word) })
		if len(matches) == 0 {
			matches = []string{word}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}

func hiddenParts(path string) int {
	return strings.Count("/"+filepath.ToSlash(filepath.Clean(path)), "/.")
}
