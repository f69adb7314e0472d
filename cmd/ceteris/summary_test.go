package main

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// randomStudy has effects of every sign and size, and now and then a gap, a tie or a seed that never changed.
func randomStudy(t *testing.T, seed int) (s study, flags []string) {
	random := seeded(seed)
	labels := func(prefix string, most int) string {
		if seed%10 == 0 {
			most = 1
		}
		return prefix + strings.ReplaceAll(upTo(1+random.IntN(most)), ",", ","+prefix)
	}
	design := crossing("n="+labels("", 6), "family="+labels("f", 4), "strategy=base,"+labels("s", []int{3, 3, 9}[seed%3]),
		"noise_block=none,"+labels("z", 2), "replicate="+upTo([]int{1, 4, 12, 12, 25}[random.IntN(5)]))
	effects, spread := map[string]float64{}, []float64{0, 0.3, 2}[random.IntN(3)]
	flaw := []string{"", "", "", "gap", "tie", "copy"}[random.IntN(6)]
	scores := design.with([]string{"mse", "r2"}[seed%2], func(r row) any {
		cell := r["n"] + r["family"] + r["strategy"] + r["noise_block"]
		if _, drawn := effects[cell]; !drawn {
			effects[cell] = spread * random.NormFloat64()
		}
		switch flawed := r.is("n=1", "family=f1", "noise_block=none"); {
		case flawed && flaw == "gap" && r.is("strategy=s1", "replicate=2"):
			return ""
		case flawed && flaw == "copy" && r.is("strategy=s1"):
			return math.Pi / 7
		case flawed && flaw == "tie":
			return math.Sqrt(r.number("replicate")+0.5) / 100
		}
		return (10 + effects[cell] + random.NormFloat64()/2) / 100
	})
	flags = line([]string{"", "--margin 0.01", "--adjust none", "--accept copied_replicates"}[random.IntN(4)])
	return newStudy(t).add(scores, "--condition", "n"), append(flags, "--drop-incomplete", "replicates")
}

var comparisonUnder = map[string]string{
	"With the family": "contrast", "Does the change": "interaction", "What does a block": "penalty",
	"Does the cost": "penalty interaction",
}

func TestEverySentenceOfASummaryIsBorneOutByTheRows(t *testing.T) {
	patterns, seen := map[string]*regexp.Regexp{}, map[string]bool{}
	for kind := range sentenceKinds {
		patterns[kind] = regexp.MustCompile("^" + kind + "$")
	}
	for seed := range 60 {
		s, flags := randomStudy(t, seed)
		report := append(line("report --baseline base"), flags...)
		if len(named(s.rows("cells"), "n=2")) > 0 {
			report = append(report, line([]string{"", "--average n", "--trend n"}[seed/3%3])...)
		}
		all := s.rows(report...)
		c := &claims{T: t, all: having(all, "summary="), better: float64(seed%2*2 - 1)}
		if i := slices.Index(flags, "--margin"); i >= 0 {
			flags = flags[i+2:]
		}
		c.ranks = s.rows(append([]string{"rank"}, flags...)...)
		text := strings.ReplaceAll(s.ok(append(report, "--digits", "6")...), "\n  ", " ")
		text = regexp.MustCompile(`(\d),(\d)`).ReplaceAllString(text, "$1$2")
		for _, part := range strings.Split(text, "▸ ")[1:] {
			ofRows := regexp.MustCompile(`(?m)^- (Averaged|Slope).*`).ReplaceAllString(part, "")
			for start, comparison := range comparisonUnder {
				if !strings.HasPrefix(part, start) {
					continue
				}
				c.topic = having(all, "comparison="+comparison)
				c.rows = having(c.topic, "summary=")
				for verdict, words := range map[string]string{"better": "etter ", "worse": "Worse ", "differs": "It differs"} {
					c.sentence = fmt.Sprintf("seed %d: whether any row is %s in %s", seed, verdict, part)
					c.demand(strings.Contains(ofRows, words) == (len(having(c.rows, "verdict="+verdict)) > 0))
				}
			}
			for _, item := range regexp.MustCompile(`(?m)^- (.*)\.$`).FindAllStringSubmatch(part, -1) {
				for sentence := range strings.SplitSeq(item[1], ". ") {
					c.sentence = fmt.Sprintf("seed %d: %s", seed, sentence)
					matched := false
					for kind, pattern := range patterns {
						if m := pattern.FindStringSubmatch(sentence); m != nil {
							sentenceKinds[kind](c, m[1:])
							matched, seen[kind] = true, true
						}
					}
					if c.demand(matched); strings.HasPrefix(sentence, "Withheld") {
						break // the doubt's own footnote follows
					}
				}
			}
		}
	}
	for kind := range sentenceKinds {
		if !seen[kind] {
			t.Errorf("no study had the sentence %s", kind)
		}
	}
}

func TestATerminalGetsTheSummaryAndAFileGetsAll(t *testing.T) {
	s := exampleStudy(t)
	report := line("report --baseline block_a")
	summary, full := s.ok(report...), s.ok(append(report, "--full")...)
	if lines := strings.Count(summary, "\n"); lines > 45 {
		t.Errorf("the summary takes %d lines", lines)
	}
	contains(t, summary, "Largest gain: −1.106 [−1.177, −1.036] for svm/early at n=400, snr=high", "--full")
	contains(t, full, "Largest gain", "Provenance")
	path := s.file("report.txt", "")
	if s.ok(append(report, "-o", path)...); readFile(t, path) != full {
		t.Error("the file is not the full report")
	}
}

func TestWithoutItsPairsASummaryReadsTheOverallTests(t *testing.T) {
	random := seeded(1)
	scores := crossing("n=1,2,3", "replicate="+upTo(12), "family="+upTo(120), "strategy=a,b")
	s := newStudy(t).add(scores.with("mse", func(r row) any {
		if r.is("n=2", "strategy=b") {
			return 5 + r.number("family")/20 + random.NormFloat64()/2
		}
		return 5 + random.NormFloat64()/2
	}), "--condition", "n")
	tests := s.rows(line("interaction --baseline a --overall")...)
	if len(having(tests, "verdict=differs")) != 1 {
		t.Fatalf("only n=2 has an interaction: %v", tests)
	}
	contains(t, s.ok(line("report --baseline a")...), "It differs among the 120 families in 1 of 3 overall tests.")
	contains(t, s.ok(line("report --baseline a --where n!=2")...), "No difference among the 120 families is shown in 2")
}
