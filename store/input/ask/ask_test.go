package ask

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"ceteris/store/input/parse"
	"ceteris/store/record"
)

// Whole files are tried in package input. These are the signs that the questions rest on.

// R: a <- anova(lm(y ~ factor(replicate) + factor(split))); pf(a$F[1], 2, 4), for y below.
func TestTheReplicatesFIsThatOfR(t *testing.T) {
	b, series := record.NewBatch(), record.Series{}
	for i, y := range []float64{0.31, 0.52, 0.44, 0.49, 0.35, 0.42, 0.40, 0.47, 0.43} {
		split := b.Splits.Add(record.Split{Replicate: int32(i / 3), Label: strconv.Itoa(i % 3)})
		series.Scores = append(series.Scores, record.Score{Split: split, Value: y})
	}
	if p, ok := lowerTailOfReplicates(b, series); !ok || math.Abs(p-0.01816238843) > 1e-9 {
		t.Errorf("got %v, %v", p, ok)
	}
	series.Scores = series.Scores[1:]
	if _, ok := lowerTailOfReplicates(b, series); ok {
		t.Error("a table with a gap was judged")
	}
}

func TestNamesOfResamples(t *testing.T) {
	for name, want := range map[string]bool{
		"Fold03": true, "Fold1.Rep2": true, "Bootstrap07": true, "Repeat1": true,
		"rep1": false, "seed1": false, "protein_fold": false, "7": false,
	} {
		if namesAResample(name, true) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestSlipsInNames(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"mirna", "miran"}: true, {"methy", "methyl"}: true, {"mutation", "mutetion"}: true,
		{"cnv", "snv"}: false, {"omic12", "omic21"}: false, {"block_a", "block_b"}: false, {"rna", "protein"}: false,
	} {
		if (swapsTwoLetters(pair[0], pair[1]) || differsByALetter(pair[0], pair[1])) != want {
			t.Errorf("%s: want %v", pair, want)
		}
	}
}

func TestASwapIsToldFromAShift(t *testing.T) {
	if !comesBack("a", map[string]string{"a": "b", "b": "c", "c": "a"}) ||
		comesBack("2", map[string]string{"2": "1", "1": "0"}) || comesBack("a", map[string]string{"a": "b", "b": "b"}) {
		t.Error("only labels that trade places come back")
	}
}

func TestFoldsAreEvenAndNumbered(t *testing.T) {
	for rows, want := range map[string]bool{
		"1:10 2:10 3:9": true, "fold_0:10 fold_1:10 fold_2:9": true,
		"1:11 2:9 3:9": false, "2:10 3:10 4:9": false, "1:10 2:10 4:9": false, "0:15 1:14": false,
	} {
		var tally parse.Tally
		for entry := range strings.FieldsSeq(rows) {
			label, count, _ := strings.Cut(entry, ":")
			n, _ := strconv.ParseInt(count, 10, 64)
			tally.Labels = append(tally.Labels, parse.Sighting{Label: label, Rows: n})
		}
		if areFolds(tally, 29) != want {
			t.Errorf("%s: want %v", rows, want)
		}
	}
}
