package field

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ceteris/store/record"
)

func TestDictionaryAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var d Dictionary
	var want record.Table[string]
	for i := range 50_000 {
		key := strings.Repeat("k", i%3) + strconv.Itoa([]int{i / 7 % 50, random.IntN(3000)}[i/100%2])
		size := len(want.Rows)
		if id, added := d.Add([]byte(key)); id != want.Add(key) || added != (len(want.Rows) > size) {
			t.Fatalf("%s is %d, added %v", key, id, added)
		}
	}
	if !slices.Equal(d.Strings(), want.Rows) {
		t.Error("the keys differ")
	}
}

// FuzzNumber demands strconv's value to the last bit.
func FuzzNumber(f *testing.F) {
	for _, seed := range []string{
		"0.1", "-0", "9007199254740993", ".5", "5.", ".", "-", "1e-7", "0.1234567890123456", "1_0", "900719925474099.3",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, ok := Number([]byte(text))
		want, isNumber := record.Number(strings.TrimSpace(text))
		if isNumber != (ok && !math.IsNaN(got)) || isNumber && math.Float64bits(got) != math.Float64bits(want+0) {
			t.Errorf("got %v, %v; strconv gives %v, %v", got, ok, want, isNumber)
		}
	})
}
