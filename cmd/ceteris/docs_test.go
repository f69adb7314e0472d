package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

var updateDocs = flag.Bool("update-docs", false, "rewrite the command reference, and the output of examples that have no ... line")

const root = "../.."

func pages(t *testing.T) []string {
	found, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	return append(found, filepath.Join(root, "README.md"))
}

// samePage compares a page with what it should be, or rewrites it.
func samePage(t *testing.T, path, expected string) {
	t.Helper()
	if *updateDocs {
		if err := os.WriteFile(path, []byte(expected), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if readFile(t, path) != expected {
		t.Errorf("%s is stale; run: go test ./cmd/ceteris -update-docs", path)
	}
}

func TestReferenceIsTheHelp(t *testing.T) {
	var page strings.Builder
	fmt.Fprintf(&page, "# Command reference\n\nThis page is generated from `--help`. Flags may stand before or after arguments, and `...` marks one that repeats.\n\n```text\n%s```\n", runWith("", "--help").stdout)
	var describe func(path []string, all []*cli.Command)
	describe = func(path []string, all []*cli.Command) {
		for _, c := range all {
			path := append(slices.Clip(path), c.Name)
			help := runWith("", append(path, "--help")...)
			if help.code != exitDone || c.Usage == "" || !strings.Contains(c.UsageText, "ceteris "+strings.Join(path, " ")) {
				t.Errorf("%s lacks help, a purpose or an example: %+v", path, help)
			}
			fmt.Fprintf(&page, "\n## %s\n\n```text\n%s```\n", strings.Join(path, " "), help.stdout)
			describe(path, c.Subcommands)
		}
	}
	describe(nil, commands())
	samePage(t, filepath.Join(root, "docs", "reference.md"), page.String())
}

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n.*?^```$")
	// An example is a command, with its continuation lines or here-document, and then its output.
	exampleCommand = regexp.MustCompile(`(?ms)\A\$ ([^\n]*<<\s*'?EOF'?[^\n]*\n.*?^EOF|(?:[^\n]*\\\n)*[^\n]*)\n`)
	nextExample    = regexp.MustCompile("(?m)^(\\$ |```$)")
)

// TestExamplesInDocs runs each page's console blocks in a folder of its own, which holds a copy of docs/examples.
func TestExamplesInDocs(t *testing.T) {
	bash := needTool(t, "bash")
	for _, path := range pages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			s := newStudy(t)
			if err := os.CopyFS(filepath.Join(s.dir, "examples"), os.DirFS(filepath.Join(root, "docs", "examples"))); err != nil {
				t.Fatal(err)
			}
			program, bin := s.process().Path, t.TempDir()
			if err := os.Symlink(program, filepath.Join(bin, "ceteris")); err != nil {
				t.Skip(err)
			}
			shell := func(command string) string {
				cmd := exec.Command(bash, "-c", command)
				cmd.Dir, cmd.Env = s.dir, append(os.Environ(), asProgram+"=1", "CETERIS_DB=", "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
				output, _ := cmd.CombinedOutput() // refusals are examples too, and a failure shows in the output
				return string(output)
			}
			page := consoleBlock.ReplaceAllStringFunc(readFile(t, path), func(block string) string { return runExamples(t, block, shell) })
			if *updateDocs && filepath.Base(path) != "reference.md" {
				samePage(t, path, page)
			}
		})
	}
}

// runExamples returns the block with the output that its commands really give.
func runExamples(t *testing.T, block string, shell func(string) string) string {
	updated, rest := "```console\n", strings.TrimPrefix(block, "```console\n")
	for rest != "```" {
		command := exampleCommand.FindStringSubmatch(rest)
		if command == nil {
			t.Fatalf("a console block does not start with a command:\n%s", block)
		}
		rest = rest[len(command[0]):]
		expected := rest[:nextExample.FindStringIndex(rest)[0]]
		rest = rest[len(expected):]

		pattern := strings.ReplaceAll("\n"+regexp.QuoteMeta(strings.TrimRight(expected, "\n")), "\n"+regexp.QuoteMeta("..."), `(?:\n.*)*`)
		if actual := shell(command[1]); !regexp.MustCompile(`\A` + pattern + `\n*\z`).MatchString("\n" + actual) {
			if !*updateDocs || strings.Contains("\n"+expected, "\n...\n") {
				t.Errorf("$ %s\nprints:\n%s\nbut the page says:\n%s", command[1], actual, expected)
			} else {
				expected = actual
			}
		}
		updated += command[0] + expected
	}
	return updated + rest
}

func TestReadmeCommandWorksOnAFreshClone(t *testing.T) {
	_, rest, _ := strings.Cut(readFile(t, filepath.Join(root, "README.md")), "go run ./cmd/ceteris ")
	command, _, _ := strings.Cut(rest, "\n")
	contains(t, newStudy(t).ok(line(strings.ReplaceAll(command, "docs/", root+"/docs/"))...), "evaluation cases verified", "What does a block of pure noise cost?")
}

func TestLinksInDocsResolve(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	anchor := regexp.MustCompile(`[^a-z0-9_ -]`)
	for _, path := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(readFile(t, path), -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if match[2] != "" && !slices.ContainsFunc(strings.Split(readFile(t, target), "\n"), func(heading string) bool {
				return strings.HasPrefix(heading, "#") && strings.ReplaceAll(strings.TrimSpace(anchor.ReplaceAllString(strings.ToLower(heading), "")), " ", "-") == match[2]
			}) {
				t.Errorf("%s: %s has no heading %s", path, target, match[2])
			}
		}
	}
}
