package main

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// advised returns each value that the footnotes of an output give to a flag, as a user would paste it.
func advised(output, flag string) (args []string) {
	pattern := regexp.MustCompile(flag + `\s+(?:'([^']+)'|([^\s']*[^\s'.]))`)
	for _, found := range pattern.FindAllStringSubmatch(output, -1) {
		args = append(args, flag, found[1]+found[2])
	}
	return args
}

// Only one model's zeros are stand-ins: another has a real AUC of 0, and its own F1 of 0 is real too.
func TestTheAdviceForAStandInTouchesOnlyTheCellInDoubt(t *testing.T) {
	t.Parallel()
	random := seeded(1)
	scores := crossing("replicate="+upTo(12), "family=cox", "strategy=a,b c", "noise_block=0,200").
		with("auc", func(row) any { return 0.6 + random.Float64()/5 }).
		with("f1", func(row) any { return random.Float64() }).
		set("auc", 0, "strategy=a", "replicate=1").set("f1", 0, "replicate=5")
	for _, replicate := range line("2 3 4") {
		scores = scores.set("auc", 0, "strategy=b c", "noise_block=200", "replicate="+replicate)
	}
	s, ask := newStudy(t).add(scores), line("penalty --metric auc")
	output := s.ok(ask...)
	s.add(scores, append(advised(output, "--failed"), "--replace")...)
	if got := s.findingCodes(); got["failed_score"] != 3 || len(got) != 1 {
		t.Errorf("check found %v, want 3 failed fits, after following:\n%s", got, output)
	}
	s.gives(append(ask, advised(output, "--on-failure")...), want{"substituted": 0}, want{"substituted": 3})

	contains(t, s.run("ingest", s.file("again.csv", scores.String()), "--failed", "auc=7 in cox/a").stderr,
		"matched no score")
}

func TestAStandInThatWasComputedCanBeMarked(t *testing.T) {
	t.Parallel()
	random := seeded(1)
	cases := crossing("replicate="+upTo(12), "strategy=single,leaky", "case=1,2,3").
		with("truth", func(r row) any { return r.number("replicate") + r.number("case")/7 }).
		with("prediction", func(r row) any {
			if r["strategy"] == "leaky" && r.number("replicate") < 4 {
				return r["truth"]
			}
			return r.number("truth") + 1 + random.Float64()
		})
	s := newStudy(t).add(cases, "--metric", "mse")
	mark := advised(s.ok(line(contrastWithSingle)...), "--failed")
	s.add(cases, append(mark, "--metric", "mse", "--replace")...)
	s.gives(line(contrastWithSingle+" --drop-incomplete replicates"), want{"replicates": 9})
	s.ok("verify")
}

func TestTheAdviceForACopiedReplicateLeavesItOut(t *testing.T) {
	t.Parallel()
	scores := crossing("replicate="+upTo(12), "strategy=single,a,b,c").with("mse", func(r row) any {
		return seeded(int(r.number("replicate"))%10*1000 + int(r["strategy"][0])).Float64()
	})
	s, ask := newStudy(t).add(scores), line(contrastWithSingle+" --strategy a")
	s.gives(ask, want{"verdict": "not_tested"})
	s.gives(append(ask, advised(s.ok(ask...), "--where")...), want{"replicates": 10, "verdict": "inconclusive"})
}

func TestAReversedModelIsWithheldHoweverWidelyItsScoresVary(t *testing.T) {
	t.Parallel()
	ask := line("contrast --baseline forest --strategy gan")
	withheld := want{"verdict": "not_tested", "caveats": "below_chance"}
	verdictStudy(t, "reversed-spread.csv").gives(ask, withheld)

	scores := parseTable(t, readFile(t, filepath.Join("testdata", "verdicts", "reversed-spread.csv")))
	for _, name := range line("cindex.uno AUC_macro") {
		s := newStudy(t)
		s.ok("ingest", s.file("scores.csv", strings.Replace(scores.String(), "auc", name, 1)))
		s.gives(ask, withheld)
	}
	percent := newStudy(t).add(scores.with("auc", func(r row) any { return 100 * r.number("auc") }))
	percent.gives(ask, withheld)
}

func TestUnequalSplitsAreNotedBeyondOneAndAHalfTimes(t *testing.T) {
	t.Parallel()
	scores := crossing("replicate="+upTo(12), "split=1,2", "strategy=single,early").scored(1)
	for sizes, caveats := range map[[2]int]string{{10, 15}: "", {10, 16}: "unequal_splits", {1, 2}: "",
		{1, 3}: "unequal_splits"} {
		newStudy(t).add(scores.set("n_test", sizes[0]).set("n_test", sizes[1], "split=2")).
			gives(line(contrastWithSingle), want{"caveats": caveats})
	}
}

// The authors' script means to recode CoxBoost's zeros as 0.5. The estimate is from R 4.5.3.
func TestHerrmannStandInZeros(t *testing.T) {
	t.Parallel()
	for _, name := range line("cindex.uno cindex") {
		s := newStudy(t)
		results := strings.Replace(readFile(t, realFile(t, "herrmann-learners.csv")), "cindex.uno", name, 1)
		families := realFile(t, "herrmann-families.csv")
		ingest := append([]string{"ingest", s.file("learners.csv", results), "--lookup", families},
			line("--map replicate=task.id --map split=iter --map value=ibrier --map value="+name)...)
		s.ok(ingest...)
		const flags = " --uncrossed --versus cox --baseline clinical --drop-incomplete splits"
		for _, r := range s.rows(line("contrast" + flags)...) {
			inDoubt := r.is("family=coxboost", "strategy=naive", "metric="+name)
			if withheld := r["verdict"] == "not_tested"; withheld != inDoubt {
				t.Errorf("withheld is %v: %v", withheld, r)
			}
			if r.is("family=lasso", "strategy=naive", "metric="+name) {
				contains(t, r["caveats"], "repeated_value")
			}
		}
		contains(t, s.ok(line("report"+flags)...), "repeated_value")

		ask := line("contrast --family coxboost --strategy naive --metric " + name + flags)
		output := s.ok(ask...)
		s.ok(slices.Concat(ingest, advised(output, "--failed"), line("--replace"))...)
		if got := s.findingCodes("--uncrossed"); got["failed_score"] != 207 {
			t.Errorf("check found %v, want only CoxBoost's 207 zeros to have failed", got)
		}
		s.gives(append(ask, advised(output, "--on-failure")...), want{"estimate": -0.065591740, "verdict": "worse"})
	}
}
