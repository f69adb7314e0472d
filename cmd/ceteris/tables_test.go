package main

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// table is an input file that a test can shuffle, divide and corrupt.
type table struct {
	header []string
	rows   [][]string
}

func parseTable(t *testing.T, text string) table {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return table{records[0], records[1:]}
}

// crossing makes a row for every combination of some labels, given as "column=a,b,c".
func crossing(columns ...string) table {
	t := table{rows: [][]string{nil}}
	for _, column := range columns {
		name, labels, _ := strings.Cut(column, "=")
		var longer [][]string
		for _, fields := range t.rows {
			for label := range strings.SplitSeq(labels, ",") {
				longer = append(longer, append(slices.Clone(fields), label))
			}
		}
		t = table{append(t.header, name), longer}
	}
	return t
}

func upTo(n int) string {
	labels := make([]string, n)
	for i := range labels {
		labels[i] = strconv.Itoa(i + 1)
	}
	return strings.Join(labels, ",")
}

func (t table) named(fields []string) row {
	r := row{}
	for i, name := range t.header {
		r[name] = fields[i]
	}
	return r
}

// with sets a column, which may be new, in a copy of the table.
func (t table) with(column string, value func(row) any) table {
	out := table{header: slices.Clone(t.header)}
	if !slices.Contains(t.header, column) {
		out.header = append(out.header, column)
	}
	for _, fields := range t.rows {
		changed := append(slices.Clone(fields), "")[:len(out.header)]
		changed[slices.Index(out.header, column)] = fmt.Sprint(value(t.named(fields)))
		out.rows = append(out.rows, changed)
	}
	return out
}

// is reports whether a row has some values, given as "column=value".
func (r row) is(values ...string) bool {
	return !slices.ContainsFunc(values, func(pair string) bool {
		column, value, _ := strings.Cut(pair, "=")
		return r[column] != value
	})
}

// set gives a column a value in the rows that match, or in all.
func (t table) set(column string, value any, where ...string) table {
	return t.with(column, func(r row) any {
		if r.is(where...) {
			return value
		}
		return r[column]
	})
}

func (t table) without(where ...string) table {
	matches := func(fields []string) bool { return t.named(fields).is(where...) }
	return table{t.header, slices.DeleteFunc(slices.Clone(t.rows), matches)}
}

func (t table) shuffled(random *rand.Rand) table {
	rows := slices.Clone(t.rows)
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return table{t.header, rows}
}

// divide makes a table of the rows with each key, in order of first appearance.
func (t table) divide(key func(fields []string) string) (parts []table) {
	index := map[string]int{}
	for _, fields := range t.rows {
		k := key(fields)
		if _, seen := index[k]; !seen {
			index[k], parts = len(parts), append(parts, table{header: t.header})
		}
		parts[index[k]].rows = append(parts[index[k]].rows, fields)
	}
	return parts
}

func (t table) String() string {
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(append([][]string{t.header}, t.rows...)) // a Builder cannot fail
	return text.String()
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

// scored adds an mse of random numbers.
func (t table) scored(seed int) table {
	random := seeded(seed)
	return t.with("mse", func(row) any { return 1 + random.NormFloat64()/10 })
}

// add ingests a table.
func (s study) add(t table, flags ...string) study {
	s.Helper()
	if r := s.pipe(t.String(), append([]string{"ingest", "-"}, flags...)...); r.code != exitDone {
		s.Fatalf("ingest: exit %d: %s", r.code, r.stderr)
	}
	return s
}

// findingCodes counts what check finds, by code.
func (s study) findingCodes(flags ...string) map[string]int {
	s.Helper()
	r := s.run(append(line("check --format csv"), flags...)...)
	counts := map[string]int{}
	for _, finding := range parseRows(s.T, r.stdout) {
		counts[finding["code"]]++
	}
	if (r.code == exitRefused) != (len(counts) > 0) {
		s.Errorf("check exits %d with findings %v", r.code, counts)
	}
	return counts
}

// findings is a report, as text and as data, without the provenance that tells runs apart.
func findings(s study, flags ...string) string {
	s.Helper()
	text, _, found := strings.Cut(s.ok(append([]string{"report", "--full"}, flags...)...), "\nProvenance\n")
	if !found {
		s.Fatal("the report has no provenance")
	}
	return text + s.ok(append(line("report --format csv"), flags...)...)
}

func TestWhatWasNotTestedClaimsNoTest(t *testing.T) {
	one := newStudy(t).add(crossing("split="+upTo(3), "strategy=a,b").scored(1))
	contains(t, one.ok("contrast", "--baseline", "a"), "with no interval")
	if text := one.ok("rank"); strings.Contains(text, "Wilcoxon") || strings.Contains(text, "not shown to differ") {
		t.Errorf("a ranking of one data set speaks of tests:\n%s", text)
	}

	gaps := newStudy(t)
	gaps.ok("ingest", gaps.file("gaps.csv", "replicate,strategy,mse\n1,a,1\n2,a,2\n1,b,2\n2,b,5\n1,c,\n2,c,\n"))
	contains(t, gaps.ok(line("contrast --baseline a --drop-incomplete replicates")...),
		"Assumes 2 independent data sets", "replicates left out gaps in")
}
