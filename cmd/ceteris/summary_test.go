package main

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// askedStudy is a study with the flags of its report, of which rank takes some too.
type askedStudy struct {
	study
	report, rank []string
}

// unitsOf is for studies whose units differ between conditions.
func unitsOf(r row) string { return map[bool]string{true: "cm", false: "kg"}[r.is("n=1")] }

// randomStudy has effects of every sign and size, and now and then a gap, a tie or a seed that never changed.
// It is asked in each of the ways that change a summary's words.
func randomStudy(t *testing.T, seed int) askedStudy {
	random := seeded(seed)
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	way := line("plain relative best-of across on-failure case metrics units plain")[seed%9]
	labels := func(prefix string, least, most int) string {
		if seed%10 == 0 {
			most = least
		}
		return prefix + strings.ReplaceAll(upTo(least+random.IntN(most-least+1)), ",", ","+prefix)
	}
	least := func(ways ...string) int { return map[bool]int{true: 2, false: 1}[slices.Contains(ways, way)] }
	conditions := labels("", least("across", "units"), 5)
	sample, flaw := "replicate="+upTo([]int{1, 4, 12, 12, 25}[random.IntN(5)]), pick("", "", "", "gap", "tie", "copy")
	metrics := []string{pick("mse", "r2")}
	a := askedStudy{report: line("report --baseline base"), rank: line("--drop-incomplete replicates")}
	switch way {
	case "relative":
		a.report, metrics = append(a.report, "--relative"), line("mse")
	case "best-of":
		a.report = line("report --best-of base --best-of s1")
	case "across":
		a.report = append(a.report, "--across", "n")
	case "on-failure":
		a.rank, flaw = line("--on-failure value=0.1"), "gap"
	case "case":
		a.report, a.rank = append(a.report, "--unit", "case"), nil
		sample, flaw, metrics = "case="+upTo(32), "", line("loss")
	case "metrics":
		metrics = line("mse r2")
	}
	scores := crossing("n="+conditions, "family="+labels("f", 1, []int{3, 3, 3, 6}[seed%4]),
		"strategy=base,"+labels("s", least("best-of"), []int{3, 3, 9, 2}[seed%4]),
		"noise_block=none,"+labels("z", 1, 2), sample)
	effects, spread := map[string]float64{}, []float64{0, 0.3, 2}[random.IntN(3)]
	for _, metric := range metrics {
		scores = scores.with(metric, func(r row) any {
			cell := metric + r["n"] + r["family"] + r["strategy"] + r["noise_block"]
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
	}
	if way == "units" {
		scores = scores.with("units", func(r row) any { return unitsOf(r) })
	} else if conditions != "1" && way != "across" {
		a.report = append(a.report,
			line(pick("", "--average n", map[bool]string{true: "--trend n"}[way != "best-of" && way != "relative"]))...)
	}
	switch extra := line(pick("", "--margin 0.01", "--adjust none", "--accept copied_replicates")); {
	case !slices.Contains(extra, "--margin"):
		a.rank = append(a.rank, extra...)
	case len(metrics) == 1 && way != "units":
		a.report = append(a.report, extra...)
	}
	a.study, a.report = newStudy(t).add(scores, "--condition", "n"), append(a.report, a.rank...)
	return a
}

var comparisonUnder = map[string]string{
	"With the family": "contrast", "Does the change": "interaction", "What does a block": "penalty",
	"Does the cost": "penalty interaction",
}

// asSummarised restates rows as a summary reads them: in percent, if they have that, and with a pair's levels named.
func asSummarised(rows []row, acrossN bool) []row {
	for _, r := range rows {
		if r["relative"] != "" {
			r["estimate"], r["conf_low"], r["conf_high"] = r["relative"], r["relative_low"], r["relative_high"]
		}
		r["units"], r["first"], r["second"] = unitsOf(r), r["family"], r["versus"]
		if acrossN && r["versus"] != "" {
			r["first"], r["second"], r["n"] = "n="+r["n"], "n="+r["versus"], ""
		}
	}
	return rows
}

var (
	summaryItem = regexp.MustCompile(`(?m)^- (?:(mse|r2): )?(.*)\.$`)
	thousands   = regexp.MustCompile(`(\d),(\d)`)
	percentSign = regexp.MustCompile(`(\d)%`)
)

func TestEverySentenceOfASummaryIsBorneOutByTheRows(t *testing.T) {
	t.Parallel()
	patterns, seen := map[string]*regexp.Regexp{}, map[string]bool{}
	for kind := range sentenceKinds {
		patterns[kind] = regexp.MustCompile("^" + kind + "$")
	}
	for seed := range 90 {
		a := randomStudy(t, seed)
		asCSV := a.exits(exitDone, append(a.report, "--format", "csv"))
		all := asSummarised(parseRows(t, asCSV.stdout), slices.Contains(a.report, "--across"))
		ranks := a.rows(append([]string{"rank"}, a.rank...)...)
		c := &claims{T: t, all: having(all, "summary=")}
		text := strings.ReplaceAll(a.ok(append(a.report, "--digits", "6")...), "\n  ", " ")
		text = percentSign.ReplaceAllString(thousands.ReplaceAllString(text, "$1$2"), "$1")
		for _, part := range strings.Split(text, "▸ ")[1:] {
			var topic []row
			for start, comparison := range comparisonUnder {
				if strings.HasPrefix(part, start) {
					topic = having(all, "comparison="+comparison)
				}
			}
			ofRows := regexp.MustCompile(`(?m)^- (\w+: )?(Averaged|Slope).*`).ReplaceAllString(part, "")
			for verdict, words := range map[string]string{
				"better": "etter ", "worse": "Worse ", "differs": "It differs",
			} {
				c.sentence = fmt.Sprintf("seed %d: whether any row is %s in %s", seed, verdict, part)
				c.demand(topic == nil ||
					strings.Contains(ofRows, words) == (len(having(topic, "summary=", "verdict="+verdict)) > 0))
			}
			for _, item := range summaryItem.FindAllStringSubmatch(part, -1) {
				if topic == nil && strings.Contains(asCSV.stderr, item[2]+".\n") {
					continue // a note on how it was asked, which every format repeats
				}
				metric := cmp.Or(item[1], all[0]["metric"])
				c.topic, c.ranks = having(topic, "metric="+metric), having(ranks, "metric="+metric)
				c.rows, c.better = having(c.topic, "summary="), map[bool]float64{true: 1, false: -1}[metric == "r2"]
				for sentence := range strings.SplitSeq(item[2], ". ") {
					c.sentence = fmt.Sprintf("seed %d, %v: %s", seed, a.report, sentence)
					matched := false
					for kind, pattern := range patterns {
						if m := pattern.FindStringSubmatch(sentence); m != nil {
							sentenceKinds[kind](c, m[1:])
							matched, seen[kind] = true, true
						}
					}
					if c.demand(matched); strings.HasPrefix(sentence, "Withheld") ||
						strings.HasPrefix(sentence, "Not tested") {
						break // the caveat's own footnote follows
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

func TestSummariesOfPublishedStudiesGiveTheirMainResults(t *testing.T) {
	t.Parallel()
	kuhn, li := newStudy(t), newStudy(t)
	kuhn.ok(append([]string{"ingest", realFile(t, "kuhn-noise.csv")}, line("--map replicate=seed --map family=model "+
		"--map noise_block=extra_vars --map value=RMSE --condition training_size")...)...)
	contains(t, kuhn.ok("report"), "noise costs most for SVM (radial) in 10", "least for glmnet")
	li.ok(append([]string{"ingest", realFile(t, "li-omics-blocks.csv")}, line(
		"--melt ^(?P<metric>ibrier|cindex)_(?P<family>.+)$ --map strategy=comb --map replicate=dat "+
			"--map split=cvind")...)...)
	contains(t, li.ok(line("report --drop-incomplete splits --best-of rna --best-of mirna --best-of methy "+
		"--best-of mutation --best-of cnv")...),
		"cindex: No gain is shown in any of the 5 families", "ibrier: No gain is shown in any of the 5 families")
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
