package main

import (
	"regexp"
	"strings"
	"testing"
)

var shellToken = regexp.MustCompile(`(?:'[^']*'|\\'|[^\s'])+`)

// pasted splits a suggestion as a shell would.
func pasted(text string) []string {
	words := shellToken.FindAllString(text, -1)
	for i, word := range words {
		words[i] = strings.NewReplacer(`'\''`, "'", "'", "").Replace(word)
	}
	return words
}

func TestEverySuggestionInARefusalWorks(t *testing.T) {
	t.Parallel()
	sound := crossing("n=1,2,3", "snr=x,y", "replicate="+upTo(8), "family=f,g,h", "strategy=a,b,it's c",
		"noise_block=0,50,200").scored(1)
	gap := sound.without("n=1", "snr=x", "family=g", "strategy=b")
	noNoise := sound.without("strategy=b", "noise_block=50").without("strategy=b", "noise_block=200")
	files := newStudy(t)
	for _, c := range []struct {
		scores        table
		command, plan string
	}{
		{scores: noNoise, command: "contrast --baseline a --noise-block 50"},
		{scores: noNoise, command: "rank --noise-block 50"},
		{scores: gap, command: "contrast --strategy a", plan: "baseline = 'b'"},
		{scores: gap, command: "contrast --baseline b --where strategy!=b"},
		{scores: gap, command: "contrast --baseline a --group both=a --group both=b"},
		{scores: gap, command: "contrast --best-of a --best-of b --average n"},
		{scores: gap, command: "interaction --baseline a --across n"},
		{scores: gap, command: "decompose --family f --strategy a --versus g --baseline b"},
		{scores: sound.without("n=3", "snr=y"), command: "contrast --baseline a --trend n"},
		{scores: sound.without("n=3", "noise_block=200"), command: "penalty --average noise_block"},
		{scores: sound.without("n=3", "noise_block=200"), command: "report --baseline a --average n"},
		{scores: sound.with("site", func(r row) any { return int(r.number("replicate")) % 2 }), command: "penalty"},
		{scores: sound, command: "report --baseline a --condition n --condition snr " + files.file("gap.csv",
			gap.String())},
	} {
		s := newStudy(t).add(c.scores, "--condition", "n", "--condition", "snr")
		if c.plan != "" {
			s.plan(c.plan)
		}
		refusal, listed := s.exits(exitRefused, line(c.command)).stderr, false
		for text := range strings.Lines(refusal) {
			if strings.HasPrefix(text, "  --") {
				s.ok(append(line(c.command), pasted(text)...)...)
			} else if strings.HasPrefix(text, "  ceteris ") {
				r := runWith("", pasted(text)[1:]...)
				if listed = r.code == exitRefused; listed {
					contains(t, refusal, parseRows(t, r.stdout)[0]["detail"])
				}
			}
		}
		if !listed {
			t.Errorf("%s: no command lists the findings of:\n%s", c.command, refusal)
		}
	}
}

func TestTheSelectionLineCanBePasted(t *testing.T) {
	t.Parallel()
	long := "a  label that's long enough to pass the end of a line, with * and $HOME in it"
	scores := crossing("n=1,2", "replicate="+upTo(4), "strategy=a,b,c,--family").with("family",
		func(row) any { return long }).scored(1)
	s := newStudy(t).add(scores, "--condition", "n")
	ask := []string{"contrast", "--baseline", "a"}
	selected := append([]string{"--family", long, "--strategy=--family"},
		line("--strategy bc --where n>1 --where replicate!=2 --group bc=b --group bc=c")...)
	first := s.ok(append(ask, selected...)...)
	_, rest, _ := strings.Cut(first, "\nSelection: ")
	words, _, _ := strings.Cut(rest, "\n")
	if again := s.ok(append(ask, pasted(words)...)...); again != first {
		t.Errorf("pasting %s gives\n%s\nin place of\n%s", words, again, first)
	}
}

func TestCheckListsJobs(t *testing.T) {
	t.Parallel()
	scores := crossing("n=50,200", "replicate="+upTo(3), "family=f,g", "strategy=a,b").scored(1).with("mae",
		func(r row) any { return r["mse"] })
	newStudy(t).add(scores, "--condition", "n").gives(line("check --jobs replicate"))

	s := newStudy(t).plan("replicates = 4\nfactors = { n = [50, 200] }").
		add(scores.set("mse", "NA", "n=200", "replicate=2").without("n=50", "family=g", "strategy=b"))
	for names, jobs := range map[string]string{
		"n --jobs replicate":      "n,replicate 50,1 50,2 50,3 50,4 200,2 200,4",
		"replicate --where n=200": "replicate 2 4",
		"family --jobs strategy --where n=50 --where replicate<4": "family,strategy g,b",
	} {
		if got := strings.Join(strings.Fields(s.exits(exitRefused, line("check --jobs "+names)).stdout),
			" "); got != jobs {
			t.Errorf("--jobs %s: got %s, want %s", names, got, jobs)
		}
	}
	s.exits(exitUsage, line("check --jobs size"), "choose from: n, replicate")
}

func TestAPlanSaysWhichStrategiesGetANoiseBlock(t *testing.T) {
	t.Parallel()
	const plan = "families = 'f'\nstrategies = ['a', 'b', 'c']\nnoise_blocks = 'z'\nnoise_strategies = ['b', 'c']"
	s := newStudy(t).plan(plan).add(crossing("replicate=1,2", "family=f", "strategy=a,b,c").scored(1))
	contains(t, s.exits(exitRefused, line("check --jobs strategy --jobs noise_block")).stdout,
		"strategy,noise_block b,z c,z")
	s.add(crossing("replicate=1,2", "family=f", "strategy=b", "noise_block=z").scored(1))
	s.refuses(line("penalty"), "f/c with noise block z")
}
