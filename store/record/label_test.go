package record

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestLabelsSortNaturally(t *testing.T) {
	want := []string{
		"-3", "0.5", "1", "01", "1.0", "2", "50", "200", "1e3", "9007199254740992", "9007199254740993", "a", "B", "b",
		"fold2", "Fold10", "fold10", "NaN",
	}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, Compare); !slices.Equal(got, want) {
		t.Errorf("sorted as %q", got)
	}
	if CompareNoise(NoNoise, "1") >= 0 || CompareNoise("1", NoNoise) <= 0 || CompareNoise("50", "200") >= 0 {
		t.Error("none must come first, and the rest naturally")
	}
}

func checkOrder(t *testing.T, a, b, c string) {
	if ab := Compare(a, b); ab != -Compare(b, a) || (ab == 0) != (a == b) {
		t.Fatalf("%q and %q compare as %d and %d", a, b, ab, Compare(b, a))
	}
	if Compare(a, b) < 0 && Compare(b, c) < 0 && Compare(a, c) >= 0 {
		t.Fatalf("%q < %q < %q is not transitive", a, b, c)
	}
}

// randomText joins a few pieces, chosen to be confusable.
func randomText(random *rand.Rand, pieces ...string) string {
	var text strings.Builder
	for range random.IntN(5) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestCompareIsATotalOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	labels := make([]string, 600)
	for i := range labels {
		labels[i] = randomText(random, "0", "1", "9", "99999999", ".", "-", "+", "e", "E", "a", "A", "_", "İ", "i",
			"\xff", "\ufffd")
	}
	slices.SortFunc(labels, Compare)
	labels = slices.Compact(labels)
	for i, a := range labels {
		for _, b := range labels[i+1:] {
			if Compare(a, b) >= 0 || Compare(b, a) <= 0 {
				t.Fatalf("%q sorts before %q but does not compare so", a, b)
			}
		}
	}
}

func FuzzCompare(f *testing.F) {
	f.Add("1e1", "10", "010")
	f.Add("a01", "A1", "a1.")
	f.Add("-0", "0", "1e999")
	f.Fuzz(checkOrder)
}

func TestLabelsAndNames(t *testing.T) {
	for _, c := range [][2]string{
		{Label(" e\u0301 "), "é"}, {Label("01"), "01"}, {Name(" Noise-Block.a b"), "noise_block_a_b"},
		{MetricName("Percent.Correct"), "percent.correct"},
		{NoiseBlock("NA"), NoNoise}, {NoiseBlock("0.0"), NoNoise}, {NoiseBlock("No"), NoNoise}, {NoiseBlock("Z"), "Z"},
		{Likeness("200.0"), Likeness("2e2")}, {Likeness("Low"), Likeness("low")}, {Likeness("-0"), Likeness("0")},
		{Blocks("rna + cnv+rna+"), "cnv+rna"}, {Count(1, "cell"), "1 cell"},
		{Count(1234567, "family"), "1,234,567 families"},
		{List([]string{"a, b", "", "c"}, 2), `"a, b", "" and 1 more`}, {ShellWord("n=2"), "n=2"},
		{ShellWord("it's"), `'it'\''s'`}, {ShellWord("a b"), "'a b'"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
	if Likeness("9007199254740992") == Likeness("9007199254740993") {
		t.Error("two long seeds look alike")
	}
}

func TestDifferentConditionsHaveDifferentLabels(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	text := func() string { return randomText(random, "a", "=", ", ", `"`, `\`) }
	seen := map[string]Condition{}
	for range 20000 {
		c := NewCondition(Factor{"a" + text(), text()}, Factor{"b", text()})
		if other, known := seen[c.String()]; known && !slices.Equal(c, other) {
			t.Fatalf("%#v and %#v are both %s", c, other, c)
		}
		seen[c.String()] = c
	}
}

func checkEscape(t *testing.T, text string) {
	escaped := EscapeFormula(text)
	if _, isNumber := Number(escaped); startsFormula(escaped) && !isNumber {
		t.Fatalf("%q is still a formula", escaped)
	}
	if back := UnescapeFormula(escaped); back != text {
		t.Fatalf("%q came back as %q", text, back)
	}
}

func TestEscapedFormulasComeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 5000 {
		checkEscape(t, randomText(random, "'", "=", "-", "+", "@", "1", "a", " "))
	}
	if EscapeFormula("-0.24") != "-0.24" || UnescapeFormula("'-0.24") != "-0.24" {
		t.Error("a number is escaped, or another tool's escape is kept")
	}
}

func FuzzEscapeFormula(f *testing.F) {
	f.Add("=1+1")
	f.Add("''-1")
	f.Fuzz(checkEscape)
}
