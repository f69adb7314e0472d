package main

import (
	"strings"
	"testing"
)

func TestRealDataSetsMayDifferInKind(t *testing.T) {
	t.Parallel()
	studyOf(t, "descriptors.csv").
		gives(line("contrast --baseline linear"), interval(0.0228428571, 0.0136735887, 0.0320121256))
}

func TestNumberedReplicatesMayHideAFactor(t *testing.T) {
	t.Parallel()
	const ask = "contrast --baseline a"
	scores := crossing("number="+upTo(20), "strategy=a,b").scored(1).
		with("replicate", func(r row) any { return "sim" + r["number"] })
	hidden := scores.with("rho", func(r row) any { return int(r.number("number")) % 2 }).
		with("site", func(r row) any { return int(r.number("number")) % 3 })
	s := newStudy(t).add(hidden)
	s.refuses(line(ask), "hidden_condition (2)", "--pool '*'")
	contains(t, s.ok(line(ask+" --pool *")...), "pooled across number, rho, site")

	// Two exceptions in 20 leave nearly all with one value, and three do not.
	rare := scores.set("node", "x").set("node", "y", "number=1").set("node", "y", "number=2")
	newStudy(t).add(rare).ok(line(ask)...)
	newStudy(t).add(rare.set("node", "y", "number=3")).refuses(line(ask), "node sorts")
}

func TestTasksOnOneDataSetAreNotIndependent(t *testing.T) {
	t.Parallel()
	const ask = "contrast --baseline tree"
	s := studyOf(t, "unnamed-groups.csv", line("--map replicate=task_id --map strategy=flow")...)
	s.refuses(line(ask), "data_name sorts the 14 replicates into 8 groups",
		"--map replicate=data_name --map split=COLUMN")
	if strings.Contains(s.run(line(ask)...).stderr, "--cluster data_name") {
		t.Error("eight clusters are offered, though they give no interval")
	}
	for _, answer := range []string{"--cluster", "--pool", "--by"} {
		s.ok(line(ask + " " + answer + " data_name")...)
	}
	bySet := studyOf(t, "unnamed-groups.csv",
		line("--map replicate=data_name --map split=task_id --map strategy=flow")...)
	bySet.gives(line(ask), interval(0.01706666667, -0.00154356478, 0.03567689811))

	// The numbers show it, whatever the tasks are called.
	named := parseTable(t, readFile(t, caseFile("unnamed-groups.csv"))).
		with("task_id", func(r row) any { return strings.Repeat("x", int(r.number("task_id"))) })
	newStudy(t).add(named, line("--map replicate=task_id --map strategy=flow")...).refuses(line(ask), "data_name")
}

func TestAnIdNeedsFiveGroupsWhoseResultsAreAlike(t *testing.T) {
	t.Parallel()
	// Each source moves the difference by 1, and its tasks scatter around that. The intraclass correlation
	// is about 0.7 if their spread is 1, and 0.4 if it is 2.
	tasks := func(sources int, spread float64) table {
		random := seeded(3)
		return crossing("source="+upTo(sources), "task=a,b,c,d,e,f,g,h,i,j,k,l", "strategy=a,b").
			with("mse", func(r row) any {
				return 50 + map[string]float64{"b": r.number("source") + spread*random.NormFloat64()}[r["strategy"]] +
					random.Float64()/100
			}).with("task", func(r row) any { return r["task"] + r["source"] })
	}
	for _, c := range []struct {
		scores   table
		findings int
	}{{tasks(5, 1), 1}, {tasks(4, 0.1), 0}, {tasks(5, 2), 0}} {
		got := newStudy(t).add(c.scores, "--map", "replicate=task").findingCodes()
		if got["hidden_condition"] != c.findings {
			t.Errorf("found %v, want %d, in:\n%s", got, c.findings, c.scores)
		}
	}
}

func TestAMetricNeedNotApplyInEveryCondition(t *testing.T) {
	t.Parallel()
	const ask = "contrast --baseline a"
	whole := crossing("task=x,y,z", "replicate="+upTo(5), "strategy=a,b,c").scored(1).
		with("mae", func(r row) any { return r.number("mse") / 2 })
	blank := whole.set("mae", "", "task=z")
	s := newStudy(t).add(blank, "--condition", "task")
	s.gives(line(ask+" --metric mae --strategy b"), want{"task": "x"}, want{"task": "y"})
	s.discloses("--baseline a", "mae does not apply at task=z")
	s.refuses(line(ask+" --average task"), "missing_cell", "every level is needed")
	s.exits(exitUsage, line(ask+" --metric mae --where task=z"), "does not apply there")

	// It applies if some model has it, even one that is not selected; and a fit with no metric at all has failed.
	for _, scores := range []table{
		blank.set("mae", 1, "task=z", "strategy=c", "replicate=1"),
		blank.set("mse", "", "task=z", "strategy=c", "replicate=1"),
	} {
		newStudy(t).add(scores, "--condition", "task").refuses(line(ask+" --strategy b"), "failed_score")
	}
	newStudy(t).add(crossing("replicate=1,2,3", "strategy=a,b", "metric=mse,mae").with("value", cycling(1, 2, 4, 3, 7)),
		"--failed", "metric=mae").refuses(line(ask), "failed_score")
}
