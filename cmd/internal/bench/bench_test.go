package main

import (
	"bytes"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"
)

// Every contender's answer is checked as it runs, so this also holds ceteris to the peers on PATH.
func TestCasesRunAtATinyScale(t *testing.T) {
	pattern := "^(target/(ingest|contrast|append|sql-.*)|growth/merge)$"
	if os.Getenv("CETERIS_ALL_TOOLS") != "" {
		pattern = ""
	}
	var table bytes.Buffer
	o := options{cases: regexp.MustCompile(pattern), scale: 0.001, repeats: 1, limit: time.Minute, seed: 1}
	if err := run(t.Context(), o, &table, io.Discard); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"| `ingest` | 0.", "| into 3,200 scores |", "| `merge`, 1,000 warehouses | 0."} {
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

func TestTablesGiveRatiosOfMedians(t *testing.T) {
	took := func(c contender, seconds ...float64) result { return result{c, seconds, []float64{4e7}} }
	var tables bytes.Buffer
	printTables(&tables, []outcome{
		{"a", contest{work: "raced"}, []result{
			took(contender{}, 0.1, 0.9, 0.2), took(contender{name: "peer", target: 2}, 0.5, 0.4, 0.6),
			took(contender{name: "aside"}, 1), took(contender{replaced: true}, 0.4),
		}},
		{"b", contest{work: "broken"}, nil},
		{"c", contest{work: "grown", alone: true}, []result{took(contender{}, 0.012), took(contender{}, 120)}},
		{"d", contest{work: "grown", alone: true}, []result{took(contender{}, 3), took(contender{}, 120)}},
		{"e", contest{work: "grown", alone: true}, nil},
	})
	for _, want := range []string{
		"| raced | 0.20 | peer | 2.5 | **1.2** | 2 |\n| broken | failed | | | | |\n",
		"| grown (failed: e) | 0.012–3.0 | 120 | 40 |\n",
	} {
		if !strings.Contains(tables.String(), want) {
			t.Errorf("want %q in:\n%s", want, &tables)
		}
	}
}
