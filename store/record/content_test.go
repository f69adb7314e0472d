package record

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"ceteris/stats/metric"
)

var someColumns = []metric.Column{
	{Name: "prediction", Values: []float64{0.1, math.NaN(), -1e300}},
	{Name: "truth", Labels: []string{"no", "é"}, Values: []float64{1, 0, math.NaN()}},
}

// Stored warehouses hold these bytes, so they may never change.
func TestEncodingsAreFixed(t *testing.T) {
	for got, want := range map[string]string{
		string(EncodeCases(
			[]string{"a", "bc"})): "\x02\x01a\x02bc",
		string(EncodeColumns([]metric.Column{
			{Name: "t", Labels: []string{"x"}, Values: []float64{2}},
		})): "\x01\x01t\x01\x01x\x01\x00\x00\x00\x00\x00\x00\x00\x40",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestContentComesBackAndATornCopyDoesNot(t *testing.T) {
	ids := []string{"", "01", "é", string(make([]byte, 300))}
	cases, columns := EncodeCases(ids), EncodeColumns(someColumns)
	if got, err := DecodeCases(cases); err != nil || !slices.Equal(got, ids) {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := DecodeColumns(columns); err != nil || fmt.Sprint(got) != fmt.Sprint(someColumns) {
		t.Errorf("got %v, %v", got, err)
	}
	for n := 1; n < len(columns); n++ {
		_, errCases := DecodeCases(cases[:n])
		if _, err := DecodeColumns(columns[:n]); !errors.Is(err, ErrDamaged) || !errors.Is(errCases, ErrDamaged) {
			t.Errorf("the first %d bytes give %v and %v", n, errCases, err)
		}
	}
}

func TestEqualNumbersHaveOneEncoding(t *testing.T) {
	encode := func(values ...float64) []byte { return EncodeColumns([]metric.Column{{Values: values}}) }
	if !bytes.Equal(encode(0, math.NaN()), encode(math.Copysign(0, -1), math.Float64frombits(0xfff8000000000123))) {
		t.Error("the sign of zero, or the bits of a NaN, make other content")
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(EncodeColumns(someColumns))
	f.Add(EncodeCases([]string{"a", "b"}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if ids, err := DecodeCases(data); err == nil {
			if again, err := DecodeCases(EncodeCases(ids)); err != nil || !slices.Equal(again, ids) {
				t.Fatalf("%q came back as %q, %v", ids, again, err)
			}
		}
		if columns, err := DecodeColumns(data); err == nil && len(columns) > 0 {
			Checksum(make([]string, len(columns[0].Values)), columns) // indexes every column and label
			if _, err := DecodeColumns(EncodeColumns(columns)); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestChecksumsAddUpOverFolds(t *testing.T) {
	sum := func(ids []string, values ...float64) int64 { return Checksum(ids, []metric.Column{{Values: values}}) }
	whole := sum([]string{"a", "b", "c"}, 1, 2, 3)
	if sum([]string{"a", "c"}, 1, 3)+sum([]string{"b"}, 2) != whole || sum([]string{"a", "b", "c"}, 2, 1, 3) == whole {
		t.Error("the checksum depends on the folds, or not on who had which outcome")
	}
}

func TestCompareCases(t *testing.T) {
	onlyA, both, onlyB := CompareCases([]string{"1", "10", "3", "9"}, []string{"10", "2", "3"})
	if got := fmt.Sprint(onlyA, both, onlyB); got != "[1 9] [10 3] [2]" {
		t.Error(got)
	}
}

func TestReconcile(t *testing.T) {
	b := NewBatch()
	with := func(e Evidence) Score { return Score{Value: 1, Evidence: b.Evidence.Add(e)} }
	held := func(values map[string]string) Score { return with(Evidence{Held: NewHeld(values)}) }
	one, blank, marked := Score{Value: 1}, Score{Status: Blank}, Score{Status: Marked}
	for _, c := range []struct {
		a, b, standing Score
		differs        string
	}{
		{one, one, one, ""}, {one, blank, one, ""}, {one, marked, one, ""}, {blank, marked, marked, ""},
		{with(Evidence{NTest: 5}), with(Evidence{NTrain: 9}), with(Evidence{NTest: 5, NTrain: 9}), ""},
		{
			held(map[string]string{"x": "1", "y": ""}), held(map[string]string{"y": "2"}),
			held(map[string]string{"x": "1", "y": "2"}), "",
		},
		{a: one, b: Score{Value: 2}, differs: "value"},
		{a: with(Evidence{NTest: 5}), b: with(Evidence{NTest: 6}), differs: "n_test"},
		{a: held(map[string]string{"x": "1"}), b: held(map[string]string{"x": "2"}), differs: "x"},
	} {
		for _, pair := range [][2]Score{{c.a, c.b}, {c.b, c.a}} {
			if standing, differs := b.Reconcile(pair[0], pair[1]); differs != c.differs ||
				differs == "" && standing != c.standing {
				t.Errorf("%v gives %v, %q", pair, standing, differs)
			}
		}
	}
}
