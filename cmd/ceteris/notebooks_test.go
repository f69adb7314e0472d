package main

import (
	"encoding/json"
	"html"
	"path/filepath"
	"strings"
	"testing"
)

// notebookShows demands the terminal's table, and the factor's values in numeric order.
func (s study) notebookShows(shown, warehouse, order string) {
	s.Helper()
	s.db = filepath.Join(s.dir, "examples", warehouse)
	table := strings.Join(strings.Fields(s.ok("contrast", "--baseline", "clinical")), " ")
	contains(s.T, strings.Join(strings.Fields(shown), " "), table, order)
	if strings.Contains(shown, "columns") || strings.Contains(shown, "drew ") {
		s.Errorf("the notebook shows what a quiet ingest read, or a temporary file:\n%s", shown)
	}
}

func TestJupyterNotebookRuns(t *testing.T) {
	t.Parallel()
	python, s := needLibraries(t, "python3", "-c", "import ipykernel, nbclient, pyarrow, seaborn"), newStudy(t)
	copyExamples(s)
	const execute = `
import json, nbclient, nbformat
notebook = nbclient.execute(nbformat.read("examples/notebook.ipynb", 4), cwd="examples")
outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
print(json.dumps([output.get("data") or {"text/plain": output.text} for output in outputs]))`
	var outputs []map[string]string
	if err := json.Unmarshal([]byte(s.drive(withPythonModule(s), python, "-c", execute)), &outputs); err != nil {
		t.Fatal(err)
	}
	shown := map[string]string{}
	for _, output := range outputs {
		for kind, content := range output {
			shown[kind] += content + "\n"
		}
	}
	s.notebookShows(shown["text/plain"], "notebook.db", "['50', '100', '400']")
	contains(t, shown["image/svg+xml"], "<svg", "clinical")
	if shown["image/png"] == "" || shown["text/html"] != "" {
		t.Errorf("seaborn drew %d bytes, and the HTML is %q", len(shown["image/png"]), shown["text/html"])
	}
}

func TestRMarkdownPageRuns(t *testing.T) {
	t.Parallel()
	const loading = "library(ggplot2); library(nanoparquet); stopifnot(rmarkdown::pandoc_available())"
	rscript, s := needLibraries(t, "Rscript", "-e", loading), newStudy(t)
	copyExamples(s)
	s.drive(withRPackage(s), rscript, "-e", `rmarkdown::render("examples/notebook.Rmd",
		output_options = list(theme = NULL, mathjax = NULL, self_contained = FALSE))`)
	page := html.UnescapeString(readFile(t, filepath.Join(s.dir, "examples", "notebook.html")))
	s.notebookShows(strings.ReplaceAll(page, "##", ""), "notebook-r.db", `"50" "100" "400"`)
	for _, pattern := range []string{"*.svg", "*.png"} {
		drawn, _ := filepath.Glob(filepath.Join(s.dir, "examples", "notebook_files", "figure-html", pattern))
		if len(drawn) != 1 {
			t.Fatalf("the figures %s are %q", pattern, drawn)
		}
		contains(t, page, `<img src="notebook_files/figure-html/`+filepath.Base(drawn[0]))
	}
}
