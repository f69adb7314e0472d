package main

import (
	"bytes"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
)

// Every contender's answer is checked as it runs, so this also holds ceteris to the peers on PATH.
func TestCasesRunAtATinyScale(t *testing.T) {
	pattern := "^target/(ingest|contrast|append)$"
	if os.Getenv("CETERIS_ALL_TOOLS") != "" {
		pattern = "^(target|small|wide/(ingest|contrast))/"
	}
	var table bytes.Buffer
	o := options{cases: regexp.MustCompile(pattern), scale: 0.001, repeats: 1, seed: 1}
	if err := run(t.Context(), o, &table, io.Discard); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"| target/ingest: 8,000 rows | ceteris |", "|  | ceteris, into 3,200 scores |"} {
		if !strings.Contains(table.String(), want) {
			t.Errorf("want %q in:\n%s", want, &table)
		}
	}
}

func TestAnswersMustAgree(t *testing.T) {
	expected := answer{"a x": 1, "b x": 2}
	for table, agrees := range map[string]bool{
		"x,other,key\n2.0,,b\n1.0000000001,,a\n": true,

		"key,x\na,1\nb,2.001\n":  false,
		"key,x\na,1\nb,NaN\n":    false,
		"key,x\na,1\nb,\n":       false,
		"key,x\na,1\n":           false,
		"key,x\na,1\nc,2\n":      false,
		"key,x\na,1\nb,2\nc,3\n": false,
		"key,y\na,1\nb,2\n":      false,
		"key,x\n":                false,
	} {
		got, err := parseAnswer(table, []string{"key"}, []string{"x"})
		if err == nil {
			err = got.differsFrom(expected, 1e-9)
		}
		if (err == nil) != agrees {
			t.Errorf("%q: %v", table, err)
		}
	}
}

func TestRatiosAreOfMediansToTheFirstRow(t *testing.T) {
	var table bytes.Buffer
	printResults(&table, "case", "work", []result{
		{contender{name: "ceteris"}, []float64{0.1, 0.9, 0.2}, []float64{4e7, 4e7, 5e7}},
		{contender{name: "peer", target: "2×"}, []float64{0.5, 0.4, 0.6}, []float64{2e7, 2e7, 2e7}},
	})
	const want = "| case: work | ceteris | 200 | 100–900 |  | 40 |  |  |\n|  | peer | 500 | 400–600 | 2.50 | 20 | 0.50 | 2× |\n"
	if table.String() != want {
		t.Errorf("got:\n%swant:\n%s", &table, want)
	}
}
