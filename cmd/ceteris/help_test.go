package main

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestHelpNamesEveryFlagAndLeadsToItsDescription(t *testing.T) {
	elsewhere := regexp.MustCompile(`Described by ceteris (.*):`)
	for _, c := range withSubcommands(newApp(nil).Commands) {
		help := runWith("", append(line(c.HelpName)[1:], "--help")...)
		if help.code != exitDone || c.Usage == "" || !strings.Contains(c.UsageText, c.HelpName) {
			t.Errorf("%s lacks help, a purpose or an example: %+v", c.HelpName, help)
		}
		reachable := help.stdout
		for _, page := range elsewhere.FindAllStringSubmatch(help.stdout, -1) {
			reachable += runWith("", line(page[1])...).stdout
		}
		words := strings.Fields(strings.ReplaceAll(help.stdout, ",", " "))
		for _, f := range c.Flags {
			if name := dashed(f.Names()[0]); !slices.Contains(words, name) {
				t.Errorf("%s --help does not name %s", c.HelpName, name)
			}
			contains(t, reachable, strings.Join(strings.Fields(describeFlag(f)), " "))
		}
	}
}

func TestSharedFlagsAreDescribedOnce(t *testing.T) {
	all := runWith("", "help", sharedTopic).stdout
	for _, c := range withSubcommands(newApp(nil).Commands) {
		all += runWith("", append(line(c.HelpName)[1:], "--help")...).stdout
	}
	for _, described := range []string{"--db FILE", "--require-cases  ", "--melt REGEX"} {
		if n := strings.Count(all, "\n  "+described); n != 1 {
			t.Errorf("%s is described %d times", described, n)
		}
	}
}

func TestShellsOfferFixedValues(t *testing.T) {
	const viaFunction = `COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]}-1)); _ceteris; echo "${COMPREPLY[@]}"`
	for shell, complete := range map[string]string{"bash": viaFunction, "fish": `complete -C $argv[-1] | cut -f 1`} {
		t.Run(shell, func(t *testing.T) {
			script := newStudy(t).file("script", runWith("", "completion", shell).stdout+complete+"\n")
			for typed, expected := range map[string]string{
				"ceteris contra": "contrast", "ceteris plan sh": "show", "ceteris completion z": "zsh",
				"ceteris contrast --method boo": "bootstrap", "ceteris rank --of fam": "family",
				"ceteris check --require-c": "--require-cases",
			} {
				cmd := exec.Command(needTool(t, shell), script, typed)
				cmd.Dir = t.TempDir()
				if output, err := cmd.Output(); err != nil || string(output) != expected+"\n" {
					t.Errorf("%s completes to %q (%v), want %s", typed, output, err, expected)
				}
			}
		})
	}
}

func TestFormatFromTheEnvironmentIsOnlyADefault(t *testing.T) {
	t.Setenv("CETERIS_FORMAT", "json")
	s := studyOf(t, "base.csv")
	contains(t, s.ok("cells"), `"rows": [`)
	s.ok("export", s.dir+"/tables")
	s.ok("cells", "-o", s.dir+"/cells.csv")
	if csv := s.ok("cells", "--format", "csv"); csv != readFile(t, s.dir+"/cells.csv") || csv[0] == '{' {
		t.Errorf("--format and -o do not both give CSV:\n%s", csv)
	}
}
