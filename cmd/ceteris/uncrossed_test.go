package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

var offerLine = regexp.MustCompile(`(?m)^(?:If|To) .*, (?:add|use): (--.*)$`)

// offered demands a refusal, and returns the flags that it offers beside its findings.
func (s study) offered(command string) (offers []string) {
	s.Helper()
	for _, match := range offerLine.FindAllStringSubmatch(s.exits(exitRefused, line(command)).stderr, -1) {
		offers = append(offers, match[1])
	}
	return offers
}

// offers demands that a refusal offers just these flags, and that each of them lifts it.
func (s study) offers(command string, want ...string) {
	s.Helper()
	if got := s.offered(command); !slices.Equal(got, want) {
		s.Errorf("%s offers %q, want %q", command, got, want)
	}
	for _, flags := range want {
		s.ok(append(line(command), pasted(flags)...)...)
	}
}

// discloses demands that a question says some words in every format.
func (s study) discloses(question string, words string) {
	s.Helper()
	for _, command := range []string{
		"contrast", "contrast --format csv", "contrast --format json", "contrast --format markdown",
		"contrast --format latex", "report", "report --full", "report --format html", "report --format json",
	} {
		r := s.exits(exitDone, line(command+" "+question))
		if !strings.Contains(strings.Join(strings.Fields(r.stdout+r.stderr), " "), words) {
			s.Errorf("%s %s does not say %q", command, question, words)
		}
	}
}

// uncrossed has one clinical model, a strategy that two families share, and one that only lasso has.
func uncrossed() table {
	all := crossing("n=50,200", "replicate="+upTo(6), "family=boost,cox,lasso", "strategy=clinical,early,late,naive")
	for _, pair := range []string{
		"boost clinical", "boost late", "cox early", "cox late", "cox naive", "lasso clinical",
	} {
		all = all.without("family="+line(pair)[0], "strategy="+line(pair)[1])
	}
	return all.scored(1)
}

func TestAnUncrossedDesignCoversTheModelsThatExist(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(uncrossed(), "--condition", "n")
	const ask = " --uncrossed --where n=50"
	s.gives(line("contrast --baseline naive"+ask), want{"family": "boost", "strategy": "early"},
		want{"family": "lasso", "strategy": "early"}, want{"family": "lasso", "strategy": "late"})
	s.gives(line("contrast --across family --baseline lasso"+ask), want{"strategy": "early"}, want{"strategy": "naive"})
	s.gives(line("contrast --best-of naive --best-of late"+ask), want{"family": "lasso", "strategy": "early"})
	s.gives(line("contrast --group both=early --group both=late --strategy both --baseline naive"+ask),
		want{"family": "lasso", "strategy": "both"})
	s.gives(line("interaction --baseline naive"+ask), want{"family": "boost", "versus": "lasso", "strategy": "early"})
	for command, rows := range map[string]int{"rank": 6, "rank --of strategy": 5, "rank --of family": 4, "cells": 6} {
		if got := len(s.rows(line(command + ask)...)); got != rows {
			t.Errorf("%s has %d rows, want %d", command, got, rows)
		}
	}
	s.exits(exitUsage, line("contrast --baseline clinical"+ask), "--versus cox")
	s.exits(exitUsage, line("interaction --baseline late"+ask), "no two families")
	contains(t, s.ok(line("report --baseline late"+ask)...), "There is no interaction")
	s.discloses("--baseline naive"+ask, "The design is not crossed")

	// A row is what it would be in a crossed selection.
	crossed := s.rows(line("contrast --baseline naive --family lasso --strategy late --where n=50")...)[0]
	want{"estimate": crossed["estimate"], "conf_low": crossed["conf_low"]}.
		check(t, s.rows(line("contrast --baseline naive" + ask)...)[2])
}

func TestRefusalsOfferWhatAnUncrossedDesignNeeds(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(uncrossed(), "--condition", "n")
	for _, command := range []string{
		"contrast --baseline naive", "interaction --baseline naive", "rank", "report", "report --baseline naive",
	} {
		s.offers(command, "--uncrossed")
	}
	s.offers("contrast --baseline clinical", "--uncrossed --versus cox")
	s.offers("report --baseline late", "--uncrossed", "--uncrossed --versus lasso")
	s.offers("decompose --family cox --strategy early --versus lasso --baseline naive")
}

func TestUncrossedStillRefusesGapsAndSlips(t *testing.T) {
	t.Parallel()
	gap := newStudy(t).add(uncrossed().without("n=200", "family=lasso", "strategy=late"), "--condition", "n")
	gap.offers("contrast --baseline naive")
	gap.refuses(line("contrast --baseline naive --uncrossed --where n=200"), "lasso/late has no mse")

	slip := newStudy(t).add(uncrossed().set("strategy", "Early", "family=boost", "strategy=early"),
		line("--condition n --as-written strategy")...)
	slip.offers("rank")
	slip.refuses(line("contrast --baseline naive --uncrossed"), "looks like it")

	for _, plan := range []string{"families = ['net']", "strategies = ['stacked']"} {
		newStudy(t).plan("uncrossed = true\n"+plan).add(uncrossed(), "--condition", "n").
			refuses(line("contrast --baseline naive"), "missing_cell")
	}
}

func TestVersusComparesWholeModels(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(uncrossed().without("n=200"), "--condition", "n")
	const ask = "--uncrossed --versus cox --baseline clinical"
	means := map[string]float64{}
	for _, r := range s.rows("cells", "--uncrossed") {
		means[r["family"]+"/"+r["strategy"]] = r.number("mean")
	}
	rows := s.rows(line("contrast " + ask)...)
	for _, r := range rows {
		want{"versus": "cox", "estimate": means[r["family"]+"/"+r["strategy"]] - means["cox/clinical"]}.check(t, r)
	}
	if len(rows) != 5 {
		t.Errorf("%d rows, want 5", len(rows))
	}
	s.gives(line("contrast --family boost --strategy early "+ask), want{"family": "boost"})
	s.discloses(ask, "Whole models are compared with cox/clinical")
	if text := s.ok(line("report --full " + ask)...); strings.Contains(text, "family held fixed") {
		t.Errorf("a report of whole models holds the family fixed:\n%s", text)
	}
	s.exits(exitUsage, line("contrast --uncrossed --versus cox --baseline naive"), "it has: clinical")
	s.exits(exitUsage, line("contrast --versus cox --baseline cox --across family"), "only one of them")

	s.plan("uncrossed = true\nversus = 'cox'\nbaseline = 'clinical'")
	if planned := s.rows("contrast"); len(planned) != 5 || planned[0]["estimate"] != rows[0]["estimate"] {
		t.Errorf("the plan gives %v, and the flags %v", planned, rows)
	}
	for _, other := range []string{"--baseline naive", "--best-of naive"} {
		contains(t, s.ok(line("contrast "+other)...), "--versus is unused, planned cox")
	}

	// In a crossed design, the baseline strategy of the other families is compared too.
	newStudy(t).add(crossing("replicate=1,2,3", "family=f,g", "strategy=a,b").scored(1)).
		gives(line("contrast --versus g --baseline a"), want{"family": "f", "strategy": "a"},
			want{"family": "f", "strategy": "b"}, want{"family": "g", "strategy": "b"})
}

// The values are from R's t.test on each cancer's mean difference.
func TestHerrmannUnderHonestLabels(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.ok(append([]string{
		"ingest", realFile(t, "herrmann-learners.csv"), "--lookup", realFile(t, "herrmann-families.csv"),
	}, line("--map replicate=task.id --map split=iter --map value=ibrier --map value=cindex.uno "+
		"--higher-is-better cindex.uno")...)...)
	const versus = "--uncrossed --versus cox --baseline clinical --drop-incomplete splits"
	s.gives(line("contrast --metric ibrier --uncrossed --baseline naive"), want{}, want{}, want{}, want{},
		want{"strategy": "blocks", "estimate": -0.0057879121, "conf_low": -0.0094401629, "conf_high": -0.0021356613})
	s.gives(line("interaction --metric ibrier --uncrossed --baseline naive"), want{
		"strategy": "favoring", "family": "coxboost", "versus": "lasso",
		"estimate": 0.015828876, "conf_low": 0.00067088886, "conf_high": 0.030986864,
	})
	rows := s.rows(line("contrast --metric ibrier " + versus)...)
	if len(rows) != 12 {
		t.Fatalf("%d rows, want 12", len(rows))
	}
	want{"strategy": "blocks", "estimate": -0.0011927040, "conf_low": -0.010127270, "conf_high": 0.0077418616}.
		check(t, rows[8])
	contains(t, s.ok(line("report "+versus)...), "beat cox/clinical?")
	s.ok(line("report --format html " + versus)...)
}

// Whichever models exist, a row must subtract the means of the two that it names, and nothing may be refused.
func TestAnyUncrossedDesignIsComparedModelByModel(t *testing.T) {
	t.Parallel()
	for seed := range 12 {
		random := seeded(seed)
		scores := crossing("replicate="+upTo(4), "family=f,g,h,i", "strategy=a,b,c", "noise_block=0,z").scored(seed)
		if seed%2 == 0 {
			scores = scores.without("strategy=a", "noise_block=z")
		}
		for _, pair := range crossing("family=f,g,h,i", "strategy=a,b,c").rows[1:] {
			if random.IntN(5) < 2 {
				scores = scores.without("family="+pair[0], "strategy="+pair[1])
			}
		}
		s, means := newStudy(t).add(scores), map[[3]string]float64{}
		for _, r := range s.rows("cells", "--uncrossed") {
			means[[3]string{r["family"], r["strategy"], r["noise_block"]}] = r.number("mean")
		}
		// The reference is a family, a strategy and a noise block, where = stands for the row's own.
		for command, reference := range map[string]string{
			"contrast --baseline a": "= a none", "contrast --baseline a --versus f": "f a none",
			"contrast --baseline f --across family": "f = none", "penalty": "= = none",
			"contrast --baseline a --versus f --noise-block z": []string{"f a none", "f a z"}[seed%2],
		} {
			r := s.run(line(command + " --uncrossed --format csv")...)
			if r.code == exitUsage { // there is nothing to compare
				continue
			} else if r.code != exitDone {
				t.Fatalf("seed %d, %s: %s", seed, command, r.stderr)
			}
			for _, got := range parseRows(t, r.stdout) {
				own := [3]string{got["family"], got["strategy"], got["noise_block"]}
				other := own
				for i, label := range line(reference) {
					other[i] = strings.Replace(label, "=", own[i], 1)
				}
				want{"mean": means[own], "mean_reference": means[other]}.check(t, got)
			}
		}
		for _, command := range []string{
			"report --baseline a --format html", "report --baseline a --versus f --format html",
			"interaction --penalty --across strategy", "rank --of family --wide strategy", "rank --of strategy --pairs",
		} {
			if r := s.run(line(command + " --uncrossed")...); r.code != exitDone && r.code != exitUsage {
				t.Errorf("seed %d, %s: %s", seed, command, r.stderr)
			}
		}
	}
}
