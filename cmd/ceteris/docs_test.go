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

	"ceteris/store/record"
)

var updateDocs = flag.Bool("update-docs", false,
	"rewrite the command reference, and the output of examples that have no ... line")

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

const referenceOpening = `# Command reference

This page is generated from the help. Flags may stand before or after arguments, and three dots mark one
that repeats. A command's help names each of the [shared flags](#shared-flags) that it takes.

`

func TestReferenceIsTheHelp(t *testing.T) {
	app := newApp(nil)
	var page strings.Builder
	page.WriteString(referenceOpening + exitCodes + "\n")
	describe := func(flags []cli.Flag) {
		var text strings.Builder
		table := newHelpTable(&text)
		describeFlags(table, flags)
		_ = table.Flush() // a builder cannot fail
		fmt.Fprintf(&page, "\n```text\n%s```\n", strings.TrimPrefix(text.String()[1:], "Flags:\n"))
	}
	flagPages := pagesOfFlags(app)
	for _, c := range withSubcommands(app.Commands) {
		fmt.Fprintf(&page, "\n## %s\n\n", strings.TrimPrefix(c.HelpName, "ceteris "))
		purpose := strings.ToUpper(c.Usage[:1]) + c.Usage[1:] + ". " + c.Description
		if c.ArgsUsage != "" {
			purpose = "`" + synopsis(c) + "`: " + purpose
		}
		fmt.Fprintf(&page, "%s\n\n```sh\n%s\n```\n", wrap(purpose, 120, "\n"), c.UsageText)

		var shared record.Table[string]
		for home, flags := range flagPages.sort(c) {
			if home == helpPage(c) {
				describe(flags)
				continue
			}
			for category := range grouped(flags, categoryOf) {
				shared.Add(category)
			}
		}
		if len(shared.Rows) > 0 {
			fmt.Fprintf(&page, "\nShared: %s.\n", strings.Join(shared.Rows, ", "))
		}
	}
	page.WriteString("\n## Shared flags\n")
	describe(flagPages.shared)
	samePage(t, filepath.Join(root, "docs", "reference.md"), page.String())
}

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n.*?^```$")
	// An example is a command, with its continuation lines or here-document, and then its output.
	exampleCommand = regexp.MustCompile(`(?ms)\A\$ ([^\n]*<<\s*'?EOF'?[^\n]*\n.*?^EOF|(?:[^\n]*\\\n)*[^\n]*)\n`)
	shownPicture   = regexp.MustCompile(`!\[[^]]*\]\(([^)]+\.svg)\)`)
	nextExample    = regexp.MustCompile("(?m)^(\\$ |```$)")
)

// TestExamplesInDocs runs each page's console blocks in a folder of its own, which holds a copy of docs/examples.
func TestExamplesInDocs(t *testing.T) {
	bash := needTool(t, "bash")
	for _, path := range pages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			s := newStudy(t)
			copyExamples(s)
			environment := programOnPath(s)
			shell := func(command string) string {
				cmd := exec.Command(bash, "-c", command)
				cmd.Dir, cmd.Env = s.dir, environment
				output, _ := cmd.CombinedOutput() // refusals are examples too, and a failure shows in the output
				return string(output)
			}
			page := consoleBlock.ReplaceAllStringFunc(readFile(t, path), func(block string) string {
				return runExamples(t, block, shell)
			})
			if *updateDocs && filepath.Base(path) != "reference.md" {
				samePage(t, path, page)
			}
			// A picture that the examples drew is the one that the page shows.
			for _, picture := range shownPicture.FindAllStringSubmatch(page, -1) {
				if drawn, err := os.ReadFile(filepath.Join(s.dir, filepath.Base(picture[1]))); err == nil {
					samePage(t, filepath.Join(filepath.Dir(path), picture[1]), string(drawn))
				}
			}
		})
	}
}

// copyExamples puts docs/examples in the study's folder.
func copyExamples(s study) {
	s.Helper()
	if err := os.CopyFS(filepath.Join(s.dir, "examples"), os.DirFS(docsFile("examples"))); err != nil {
		s.Fatal(err)
	}
}

// programOnPath is an environment in which ceteris is on the path, and no warehouse is named.
func programOnPath(s study) []string {
	bin := s.TempDir()
	if err := os.Symlink(s.process().Path, filepath.Join(bin, "ceteris")); err != nil {
		s.Skip(err)
	}
	path := bin + string(os.PathListSeparator) + os.Getenv("PATH")
	return append(os.Environ(), asProgram+"=1", "CETERIS_DB=", "PATH="+path)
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

		pattern := "\n" + regexp.QuoteMeta(strings.TrimRight(expected, "\n"))
		pattern = strings.ReplaceAll(pattern, "\n"+regexp.QuoteMeta("..."), `(?:\n.*)*`)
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
	report := newStudy(t).ok(line(strings.ReplaceAll(command, "docs/", root+"/docs/"))...)
	contains(t, report, "evaluation cases verified", "What does a block of pure noise cost?")
}

func TestLinksInDocsResolve(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, path := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(readFile(t, path), -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if match[2] != "" && !slices.Contains(anchors(readFile(t, target)), match[2]) {
				t.Errorf("%s: %s has no heading %s", path, target, match[2])
			}
		}
	}
}

// anchors are the names that GitHub gives a page's headings.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^a-z0-9_ -]`)
	for heading := range strings.Lines(page) {
		if strings.HasPrefix(heading, "#") {
			words := strings.TrimSpace(punctuation.ReplaceAllString(strings.ToLower(heading), ""))
			names = append(names, strings.ReplaceAll(words, " ", "-"))
		}
	}
	return names
}
