package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// needLibraries finds an interpreter that can run a line which loads some libraries, as needTool finds a program.
func needLibraries(t *testing.T, tool, flag, loading string) string {
	t.Helper()
	path := needTool(t, tool)
	if err := exec.Command(path, flag, loading).Run(); err != nil && os.Getenv("CETERIS_ALL_TOOLS") != "" {
		t.Fatalf("%s cannot %s", tool, loading)
	} else if err != nil {
		t.Skipf("%s cannot %s", tool, loading)
	}
	return path
}

// drive runs a program in the study's folder, demands success, and returns what it printed.
func (s study) drive(environment []string, words ...string) string {
	s.Helper()
	var said strings.Builder
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = s.dir, environment, &said
	printed, err := cmd.Output()
	if err != nil {
		s.Fatalf("%s: %v\n%s%s", shellLine(words), err, printed, &said)
	}
	return string(printed)
}

func clientFolder(t *testing.T, name string) string {
	folder, err := filepath.Abs(filepath.Join(root, "cmd", name))
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

// withPythonModule is an environment in which Python finds the module, and the module the program.
func withPythonModule(s study) []string {
	return append(programOnPath(s), "PYTHONPATH="+clientFolder(s.T, "python"), "PYTHONDONTWRITEBYTECODE=1")
}

// withRPackage installs the package, and gives an environment in which R finds it, and it finds the program.
func withRPackage(s study) []string {
	environment := append(programOnPath(s), "R_LIBS="+s.TempDir()+string(os.PathListSeparator)+os.Getenv("R_LIBS"))
	s.drive(environment, needTool(s.T, "R"), "CMD", "INSTALL", clientFolder(s.T, "r"))
	return environment
}

// TestClients runs each client's own tests, and its examples in the manual.
func TestClients(t *testing.T) {
	t.Parallel()
	example := func(s study, language string) string {
		copyExamples(s)
		return s.file("example", strings.Join(fenced(s.T, "clients.md", language), "\n"))
	}
	t.Run("python", func(t *testing.T) {
		t.Parallel()
		python, s := needLibraries(t, "python3", "-c", "import pandas, pyarrow"), newStudy(t)
		environment := withPythonModule(s)
		s.drive(environment, python, "-m", "unittest", "discover", clientFolder(t, "python/tests"))
		contains(t, s.drive(environment, python, example(s, "python")), "early")
	})
	t.Run("r", func(t *testing.T) {
		t.Parallel()
		const loading = "library(digest); library(jsonlite); library(knitr); library(nanoparquet); " +
			"library(processx); library(repr); library(testthat)"
		rscript, s := needLibraries(t, "Rscript", "-e", loading), newStudy(t)
		environment := withRPackage(s)
		s.drive(environment, rscript, clientFolder(t, "r/tests/ceteris.R"))
		contains(t, s.drive(environment, rscript, example(s, "r")), "early")
	})
}
