package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

func TestAMetricWithNoDirectionOnlyDiffers(t *testing.T) {
	t.Parallel()
	s, ask := verdictStudy(t, "bias.csv", "--no-direction", "bias"), "contrast --baseline wrong_model"
	s.gives(line(ask), want{"verdict": "differs", "wins": "", "losses": ""})
	s.gives(line(ask+" --margin 0.05"),
		want{"margin_verdict": "exceeds_margin", "p_non_inferior": "", "replicates_needed": ""})
	s.gives(line("contrast --baseline right_model --margin 0.05"), want{"margin_verdict": "exceeds_margin"})
	s.ok(line(ask + " --margin 0.5 --expect equivalent")...)
	for _, command := range []string{
		"rank", "contrast --best-of wrong_model", ask + " --expect better", ask + " --margin 0.5 --expect non_inferior",
	} {
		s.exits(exitUsage, line(command), "bias has no direction")
	}
}

func TestARankingLeavesOutTheMetricsWithNoDirection(t *testing.T) {
	t.Parallel()
	random := seeded(2)
	scores := crossing("replicate="+upTo(6), "strategy=a,b,c").scored(1).
		with("bias", func(row) any { return random.NormFloat64() })
	s := newStudy(t).add(scores, "--no-direction", "bias")
	for _, command := range []string{"rank", "contrast --best-of a --best-of b"} {
		if got := tally(s.rows(line(command)...), "metric"); got["bias"] > 0 || got["mse"] == 0 {
			t.Errorf("%s has rows for %v", command, got)
		}
		contains(t, s.ok(line(command)...), "not put in order by bias")
	}
}

var takesSides = regexp.MustCompile(`(?i)\b(better|worse|best|worst|gains?|loses|beats?|harm\w*|improve\w*|favour\w*|` +
	`non.inferior\w*|costs?)\b`)

func TestNoOutputTakesSidesOnAMetricWithNoDirection(t *testing.T) {
	t.Parallel()
	random := seeded(1)
	scores := crossing("n=1,2", "replicate="+upTo(12), "family=f,g,h", "strategy=a,b,c,a+b,a+c,b+c",
		"noise_block=none,5").with("blocks", func(r row) any { return r["strategy"] }).
		with("features", func(r row) any {
			size := float64(len(r["strategy"])*int(r["family"][0]-'e')+len(r["noise_block"])) * r.number("n")
			return 20 + size + random.NormFloat64()
		})
	s := newStudy(t).add(scores, line("--condition n --no-direction features")...)
	figure := filepath.Join(s.dir, "figure.svg")
	questions := []string{
		"contrast --baseline a --average n --margin 1", "contrast --baseline a --versus f --trend n",
		"interaction --baseline a --margin 1", "interaction --penalty", "penalty --margin 2 --relative",
		"blocks --detect 1", "decompose --family g --strategy b --versus f --baseline a", "cells",
	}
	commands := []string{
		"report --baseline a --margin 1 --average n --trend n --full", "report", "report --format html",
	}
	for _, question := range questions {
		commands = append(commands, question, question+" --format latex", question+" --wide n",
			question+" --figure "+figure)
	}
	for _, command := range commands {
		r := s.run(line(command)...)
		text := r.stdout + r.stderr
		if r.code == exitDone && slices.Contains(line(command), figure) {
			drawn, _ := os.ReadFile(figure)
			text += string(drawn)
		}
		// The page's script and style sheet are not read by people.
		text = regexp.MustCompile(`(?s)<script.*?</script>|<style.*?</style>`).ReplaceAllString(text, "")
		if r.code != exitDone {
			t.Errorf("%s: %+v", command, r)
		} else if at := takesSides.FindStringIndex(text); at != nil {
			t.Errorf("%s: …%s…", command, text[max(0, at[0]-80):min(len(text), at[1]+60)])
		}
	}
}
