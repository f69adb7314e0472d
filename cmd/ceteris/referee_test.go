package main

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestCommandsAgreeWithR holds whole commands to testdata/referee/oracle.R. To try more studies, write
// them with generate.R, and set CETERIS_REFEREE to a pattern that matches their folders.
func TestCommandsAgreeWithR(t *testing.T) {
	t.Parallel()
	root := cmp.Or(os.Getenv("CETERIS_REFEREE"), filepath.Join("testdata", "referee"))
	studies, err := filepath.Glob(filepath.Join(root, "*", "scores.csv"))
	if len(studies) == 0 {
		t.Fatal("no study found", err)
	}
	for _, scores := range studies {
		s, folder := newStudy(t), filepath.Dir(scores)
		s.ok("ingest", scores, "--condition", "n", "--condition", "snr")
		for _, block := range strings.Split(readFile(t, filepath.Join(folder, "answers.txt")), "$ ")[1:] {
			command, answer, _ := strings.Cut(block, "\n")
			if strings.TrimSpace(answer) == "refused" {
				s.refuses(line(command))
			} else {
				sameRows(t, folder+": "+command, s.rows(line(command)...), parseRows(t, answer))
			}
		}
	}
}

// sameRows matches rows by their labels. An expected "?" is a number that R could not compute.
func sameRows(t *testing.T, command string, got, expected []row) {
	t.Helper()
	if len(got) != len(expected) {
		t.Errorf("%s: %d rows, want %d", command, len(got), len(expected))
	}
	for _, e := range expected {
		var labels []string
		for _, field := range line("metric n snr site replicate family strategy noise_block versus part") {
			if label, has := e[field]; has {
				labels = append(labels, field+"="+label)
			}
		}
		i := slices.IndexFunc(got, func(r row) bool { return r.is(labels...) })
		if i < 0 {
			t.Errorf("%s: no row has %v", command, labels)
			continue
		}
		for field, text := range e {
			near := math.Abs(got[i].number(field)-e.number(field)) <= 1e-7*math.Abs(e.number(field))+1e-10
			if !near && text != got[i][field] && text != "?" {
				t.Errorf("%s: %v: %s is %q, want %q", command, labels, field, got[i][field], text)
			}
		}
	}
}

// The differences are 0.3 − 0.2 forty times and 0.7 − 0.8 twenty times, so most pairs of them average
// to rounding noise. V and p are those of coin::wilcoxsign_test on ±1, which is the sign test.
func TestWilcoxonVerdictFollowsTheRanksWhenThePseudomedianIsZero(t *testing.T) {
	t.Parallel()
	scores := crossing("replicate="+upTo(60), "strategy=a,b").with("accuracy", func(r row) any {
		if r.number("replicate") <= 40 {
			return map[string]float64{"a": 0.2, "b": 0.3}[r["strategy"]]
		}
		return map[string]float64{"a": 0.8, "b": 0.7}[r["strategy"]]
	})
	s := newStudy(t).add(scores)
	s.gives(line("contrast --method wilcoxon --baseline a"),
		want{"statistic": 1220, "p_value": 0.01348929373, "pseudomedian": 0, "verdict": "better"})
	s.gives(line("contrast --method wilcoxon --baseline b"),
		want{"statistic": 610, "pseudomedian": 0, "verdict": "worse"})
}

func TestRankTiesMeansThatCancelToRoundingNoise(t *testing.T) {
	t.Parallel()
	folds := map[string][]float64{"a": {0.1, 0.2, -0.3}, "b": {0.3, -0.1, -0.2}}
	scores := crossing("replicate=1,2,3", "strategy=a,b", "split=0,1,2").
		with("r2", func(r row) any { return folds[r["strategy"]][int(r.number("split"))] })
	newStudy(t).add(scores).gives(line("rank"), want{"mean_rank": 1.5, "p_value": ""}, want{"mean_rank": 1.5})
}

func TestPairsThatTestTheMeanNameAnInfluentialReplicate(t *testing.T) {
	t.Parallel()
	s := newStudy(t).
		add(crossing("replicate="+upTo(12), "strategy=a,b").scored(1).set("mse", 9, "replicate=3", "strategy=b"))
	s.gives(line("rank --pairs --method t"), want{"caveats": "influential_replicate;skewed"})
	s.gives(line("rank --pairs"), want{"caveats": ""})
}

func TestRulingOutNoneLeavesTheNoisyCells(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("replicate=1,2", "strategy=a,b", "noise_block=none,Z").scored(1))
	s.gives(line("contrast --baseline a --where noise_block!=none"), want{"noise_block": "Z"})
}

func TestEveryRemedyLiftsItsRefusal(t *testing.T) {
	t.Parallel()
	const contrast = "contrast --baseline a"
	sound := crossing("n=1,2", "replicate="+upTo(8), "family=f,g,h", "strategy=a,b,c", "noise_block=none,Y,Z").scored(1)
	gap := sound.without("n=1", "family=g", "strategy=b")
	parity := func(r row) any { return int(r.number("replicate")) % 2 }
	for name, c := range map[string]struct {
		scores        table
		command, plan string
	}{
		"families listed":   {scores: gap, command: contrast + " --family f --family g"},
		"strategies listed": {scores: gap, command: contrast + " --where strategy=b --where strategy=c"},
		"metrics listed": {scores: sound.set("auc", 0.7).set("auc", "NA", "family=f",
			"replicate=1"), command: contrast + " --metric mse --metric auc"},
		"levels listed": {
			scores: sound.without("family=g", "noise_block=Z"), command: "penalty --noise-block Y --noise-block Z",
		},
		"noise in one condition": {
			scores: gap.without("n=2", "noise_block=Y").without("n=2", "noise_block=Z"), command: "penalty",
		},
		"blocks on every replicate": {
			scores: sound.set("blocks", "x").set("blocks", "y", "family=g"), command: contrast,
		},
		"units on every replicate": {
			scores: sound.set("units", "m").set("units", "cm", "family=g"), command: contrast,
		},
		"two kinds of evidence on one split": {
			scores: sound.set("cases", "k").set("n_test", 20).set("cases", "other", "family=g", "replicate=3").
				set("n_test", 21, "family=h", "replicate=3"),
			command: contrast,
		},
		"one of two attributes planned": {
			scores:  sound.with("site", parity).with("lab", func(r row) any { return r.number("replicate") > 4 }),
			command: contrast, plan: `pool = "site"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStudy(t).add(c.scores, "--condition", "n")
			if c.plan != "" {
				s.plan(c.plan)
			}
			refusal, remedies := s.exits(exitRefused, line(c.command)).stderr, 0
			for text := range strings.Lines(refusal) {
				if strings.HasPrefix(text, "  --") {
					s.ok(line(c.command + strings.ReplaceAll(text, "'", ""))...)
					remedies++
				}
			}
			if remedies == 0 {
				t.Errorf("no remedy in:\n%s", refusal)
			}
		})
	}
}
