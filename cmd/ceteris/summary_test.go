package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// askedStudy is a study with the flags of its report.
type askedStudy struct {
	study
	scores []row
	report []string
}

// unitsOf is for studies whose units differ between conditions.
func unitsOf(r row) string { return map[bool]string{true: "cm", false: "kg"}[r.is("n=1")] }

// waysOfAsking are those that change a summary's words, or the rows behind them.
var waysOfAsking = line("plain relative best-of across on-failure case metrics units groups clusters wilcoxon " +
	"bootstrap corrected-t grid grid versus uncrossed blocks")

// randomStudy has effects of every sign and size, and now and then a gap, a tie or a seed that never changed.
func randomStudy(t *testing.T, seed int) askedStudy {
	random, way := seeded(seed), waysOfAsking[seed%len(waysOfAsking)]
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	labels := func(prefix string, least, most int) string {
		if seed%11 == 0 {
			most = least
		}
		return prefix + strings.ReplaceAll(upTo(least+random.IntN(most-least+1)), ",", ","+prefix)
	}
	least := func(ways ...string) int { return map[bool]int{true: 2, false: 1}[slices.Contains(ways, way)] }
	conditions := []string{"n=" + labels("", least("across", "units"), 5)}
	sample := []string{"replicate=" + upTo([]int{1, 4, 12, 12, 25}[random.IntN(5)])}
	flaw, metrics := []string{"", "copy", "", "gap", "", "tie"}[seed%6], []string{pick("mse", "r2")}
	flags, ingest := "--baseline base --drop-incomplete replicates", line("--condition n")
	switch way {
	case "relative":
		flags, metrics = flags+" --relative", line("mse")
	case "best-of":
		flags = "--best-of base --best-of s1 --drop-incomplete replicates"
	case "across":
		flags += " --across n"
	case "on-failure":
		flags, flaw = "--baseline base --on-failure value=0.1", "gap"
	case "case":
		flags, sample, flaw, metrics = "--baseline base --unit case", line("case="+upTo(32)), "", line("loss")
	case "metrics":
		metrics = line("mse r2")
	case "groups":
		flags += " --group g1=s1 --group g1=s2"
	case "clusters":
		flags, sample = flags+" --cluster site", line("replicate="+upTo(24))
	case "wilcoxon", "bootstrap":
		flags, sample = flags+" --method "+way, line("replicate="+upTo(12))
		flags += map[string]string{"bootstrap": " --resamples 999 --adjust none"}[way]
	case "corrected-t":
		flags, sample, flaw = flags+" --method corrected-t --folds 5", line("split="+upTo(10)), ""
	case "versus":
		flags += " --versus f1"
	case "uncrossed":
		flags += " --uncrossed"
	case "blocks":
		ingest = append(ingest, line("--map blocks=strategy --block-separator +")...)
	case "grid":
		conditions, ingest = append(conditions, "p=a,b,c"), append(ingest, "--condition", "p")
		sample = line("replicate=" + upTo(8))
	}
	strategies := "base," + labels("s", least("best-of", "groups"), []int{3, 3, 9, 2}[seed%4])
	if way == "blocks" {
		strategies = "base,s1,s2,base+s1,base+s2,s1+s2"
	}
	scores := crossing(slices.Concat(conditions, sample, []string{
		"family=" + labels("f", 1, []int{3, 3, 3, 7}[seed%4]), "noise_block=none," + labels("z", 1, 2),
		"strategy=" + strategies,
	})...)
	// An effect may hang on the model alone, on its condition too, or on a threshold of n: then sets of conditions
	// have short descriptions.
	effects, spread, pattern := map[string]float64{}, []float64{0, 0.3, 2, 2}[random.IntN(4)], random.IntN(3)
	for _, metric := range metrics {
		scores = scores.with(metric, func(r row) any {
			cell := metric + r["family"] + r["strategy"] + r["noise_block"] +
				[]string{"", r["n"] + r["p"], fmt.Sprint(r.number("n") > 2, r["p"] == "a")}[pattern]
			if _, drawn := effects[cell]; !drawn {
				effects[cell] = spread * random.NormFloat64()
			}
			switch flawed := r.is("n=1", "family=f1", "noise_block=none") && r["p"] <= "a"; {
			case flawed && flaw == "gap" && r.is("strategy=s1", "replicate=2"):
				return ""
			case flawed && flaw == "copy" && r.is("strategy=s1"):
				return 0.1 + math.Sin(1+math.Floor(r.number("replicate")/2))/100
			case flawed && flaw == "tie":
				return math.Sqrt(r.number("replicate")+0.5) / 100
			}
			return (10 + effects[cell] + random.NormFloat64()/2) / 100
		})
	}
	switch {
	case way == "uncrossed":
		scores = scores.without("family=f2", "strategy=s1").without("family=f3", "strategy=base")
	case way == "units":
		scores = scores.with("units", func(r row) any { return unitsOf(r) })
	case way == "clusters":
		scores = scores.with("site", func(r row) any { return int(r.number("replicate")) % 12 })
	case conditions[0] != "n=1" && way != "across" && way != "corrected-t" && way != "wilcoxon" && way != "bootstrap" &&
		way != "versus":
		flags += pick("", " --average n", map[bool]string{true: " --trend n"}[way != "best-of" && way != "relative"])
	}
	if flaw == "copy" && seed%4 == 1 {
		flags += " --accept copied_replicates"
	} else if extra := pick("", " --margin 0.01", " --adjust none"); len(metrics) == 1 &&
		way != "units" && way != "bootstrap" && way != "wilcoxon" {
		flags += extra
	}
	return askedStudy{newStudy(t).add(scores, ingest...), parseRows(t, scores.String()), line("report " + flags)}
}

var comparisonUnder = map[string]string{
	" beat ": "contrast", "Does the change": "interaction", "What does a block": "penalty",
	"Does the cost": "penalty interaction", "What does each block": "blocks",
}

// estimates gives a report's rows as a summary reads them: in percent, if they have that.
func (a askedStudy) estimates() (rows []row, notes string) {
	asCSV := a.exits(exitDone, append(a.report, "--format", "csv"))
	rows = parseRows(a.T, asCSV.stdout)
	for _, r := range rows {
		if r["relative"] != "" {
			r["estimate"], r["conf_low"], r["conf_high"] = r["relative"], r["relative_low"], r["relative_high"]
		}
		if r["units"] = unitsOf(r); r["verdict"] == "not_tested" && r["accepted"] == "" &&
			strings.Contains(r["caveats"], "copied_replicates") {
			r["verdict"] = "withheld"
		}
		if r["model"] = r["family"] + "/" + r["strategy"]; r["comparison"] == "contrast" {
			r["versus"] = "" // it is no pair
		} else if r["comparison"] == "blocks" {
			r["strategy"] = r["block"] // a block's name looks like a strategy's
		}
		if r["level"] = r["family"]; slices.Contains(a.report, "--across") && r["versus"] != "" {
			r["level"], r["versus"], r["n"] = "n="+r["n"], "n="+r["versus"], ""
		}
	}
	return rows, asCSV.stderr
}

func (a askedStudy) ranks() (rows []row) {
	var report struct {
		Rankings struct{ Rows []map[string]any }
	}
	if err := json.Unmarshal([]byte(a.ok(append(a.report, "--format", "json")...)), &report); err != nil {
		a.Fatal(err)
	}
	for _, fields := range report.Rankings.Rows {
		maps.Copy(fields, fields["condition"].(map[string]any))
		r := row{}
		for name, value := range fields {
			r[name] = fmt.Sprint(cmp.Or[any](value, ""))
		}
		r["model"] = r["family"] + "/" + r["strategy"]
		rows = append(rows, r)
	}
	return rows
}

var (
	thousands   = regexp.MustCompile(`(\d),(\d)`)
	percentSign = regexp.MustCompile(`([\d∞])%`)
)

func TestEveryStatementOfASummaryIsBorneOutByTheRows(t *testing.T) {
	t.Parallel()
	seen, studies := map[string]bool{}, 4*len(waysOfAsking)
	if os.Getenv("CETERIS_LONG_TESTS") != "" {
		studies *= 3
	}
	for seed := range studies {
		a := randomStudy(t, seed)
		c := &claims{T: t, seen: seen, scores: a.scores, ranks: a.ranks()}
		c.estimates, c.notes = a.estimates()
		text := a.ok(append(a.report, line("--digits 6 --format markdown")...)...)
		_, text, _ = strings.Cut(text, "## Summary")
		text, _, _ = strings.Cut(text, "<a id=")
		text = percentSign.ReplaceAllString(thousands.ReplaceAllString(text, "$1$2"), "$1")
		for _, part := range strings.Split(text, "### ")[1:] {
			c.context = fmt.Sprintf("seed %d, %v:\n%s", seed, a.report, part)
			question, answer, _ := strings.Cut(strings.TrimSpace(part), "\n\n")
			c.answers(question, strings.Split(answer, "\n\n"))
		}
		c.statement = "that every estimate is accounted for"
		c.counts("0", having(c.estimates, "accounted="))
	}
	for _, kinds := range [][]statementKind{sentenceKinds, placeKinds} {
		for _, kind := range kinds {
			if !seen[kind.String()] {
				t.Errorf("no study had the statement %s", kind)
			}
		}
	}
}

// firstScreen is what the smallest usual terminal shows of a summary.
func firstScreen(summary string) string {
	lines := strings.Split(summary, "\n")
	return strings.Join(lines[:min(len(lines), 24)], "\n")
}

func TestTheFirstScreenOfAPublishedStudyGivesItsMainResult(t *testing.T) {
	t.Parallel()
	kuhn, li := newStudy(t), newStudy(t)
	kuhn.ok(append([]string{"ingest", realFile(t, "kuhn-noise.csv")}, kuhnFlags...)...)
	// The sizes are R's.
	contains(t, firstScreen(kuhn.ok(line("report --digits 2")...)),
		"SVM (radial) worse for every noise block and condition 6.25 to 14.44 higher neural network",
		"glmnet worse for every noise block and condition 0.03 to 0.24 higher")
	li.ok(append([]string{"ingest", realFile(t, "li-omics-blocks.csv")}, line(
		"--melt ^(?P<metric>ibrier|cindex)_(?P<family>.+)$ --map strategy=comb --map replicate=dat "+
			"--map split=cvind")...)...)
	summary := li.ok(line("report --drop-incomplete splits --baseline rna")...)
	contains(t, firstScreen(summary), "cindex: No gain is shown", "ibrier: No gain is shown", "prioritylasso worse")
	// The file lacks 66 rows, each with the scores of five families.
	contains(t, summary, "330 of 10,850 scores are missing or failed, in 11 of 70 splits",
		"LIHC.RData (every split)",
		"the comparisons on 14, the ranking on 13 (it loses data set LIHC.RData altogether)")
}

func TestATerminalGetsTheSummaryAndAFileGetsAll(t *testing.T) {
	s := exampleStudy(t)
	report := line("report --baseline block_a --digits 2")
	summary, full := s.ok(report...), s.ok(append(report, "--full")...)
	const findings = `
		early    svm     better in all 4 conditions        0.84 to 1.11 lower
		         forest  better in all 4 conditions        0.43 to 0.95 lower
		         linear  better, except at n=100, snr=low  0.16 to 0.24 lower
		late     forest  better, except at n=100, snr=low  0.17 to 0.36 lower
		         svm     better at n=400                   0.29 to 0.35 lower
		         linear  better, except at n=100, snr=low  0.11 to 0.20 lower
		block_b  all 3   worse in all 4 conditions         0.86 to 1.37 higher`
	contains(t, firstScreen(summary), strings.Join(line(findings), " "))
	contains(t, summary, "--full")
	contains(t, full, strings.Join(line(findings), " "), "Provenance")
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
	contains(t, s.ok(line("report --baseline a")...),
		"For b, it differs among the 120 families at n=2. No difference among the 120 families is shown elsewhere.")
	contains(t, s.ok(line("report --baseline a --where n!=2")...), "No difference among the 120 families is shown.")
}

func TestTheFirstScreenOfAnUncrossedStudyComparesWholeModels(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.ok(append(line("ingest --map replicate=task.id --map split=iter --map value=ibrier --lookup"),
		realFile(t, "herrmann-families.csv"), realFile(t, "herrmann-learners.csv"))...)
	summary := s.ok(line("report --uncrossed --versus cox --baseline clinical --drop-incomplete splits")...)
	// The estimate and its interval are R's.
	contains(t, firstScreen(summary),
		"Comparing whole models, does any beat cox/clinical? No gain is shown.",
		"−0.0012 [−0.0101, +0.0077] for ranger/blocks")
}
