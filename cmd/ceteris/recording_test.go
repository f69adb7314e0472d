package main

import (
	"path/filepath"
	"strings"
	"testing"
)

// The expected fingerprints are from sha256sum, on the lines in byte order.
func TestRecordingRecipes(t *testing.T) {
	const fingerprints = "fbc1bf72cb3885ff d323871bfd2b2842 73440a10e9823f22"
	contains(t, readFile(t, docsFile("recording.md")), strings.Fields(fingerprints)[0])
	for _, recipe := range []struct{ language, tool, flag, libraries, baseline, show string }{
		{"python", "python3", "-c", "import pandas, sklearn", "clinical", `print(
			fingerprint([100000, 2, 10]),
			fingerprint(["b", "Z", "\u00e9", "a b", "_x", "\U0001F600", "\uff21"]),
			fingerprint([2, 10, 1], [0.1 + 0.2, 1e5, -1e-5]))`},
		{"r", "Rscript", "-e", "library(digest)", "engine", `cat(
			fingerprint(c(2, 1e5, 10)),
			fingerprint(factor(c("\uff21", "\U1F600", "_x", "\u00e9", "b", "Z", "a b"))),
			fingerprint(c(2, 10, 1), c(0.1 + 0.2, 1e5, -1e-5)))`},
	} {
		t.Run(recipe.language, func(t *testing.T) {
			tool := needLibraries(t, recipe.tool, recipe.flag, recipe.libraries)
			scores, predictions := newStudy(t), newStudy(t)
			script := strings.Join(fenced(t, "recording.md", recipe.language), "\n") + recipe.show + "\n"
			printed := scores.drive(nil, tool, scores.file("recipe", script))
			if strings.TrimSpace(printed) != fingerprints {
				t.Fatalf("got %s", printed)
			}

			written := func(name string) string { return filepath.Join(scores.dir, name) }
			scores.ok("ingest", written("scores.csv"))
			predictions.ok("ingest", written("predictions.csv"), written("memberships.csv"), "--metric", "mse")
			contrast := line("contrast --require-cases --baseline " + recipe.baseline)
			estimate := scores.rows(contrast...)[0].number("estimate")
			predictions.gives(contrast, want{"cases": "verified", "estimate": estimate})
		})
	}
}
