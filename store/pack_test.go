package store

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"ceteris/store/record"
)

func randomScores(random *rand.Rand, n int, step int32) []record.Score {
	scores := make([]record.Score, n)
	var split int32
	for i := range scores {
		split += 1 + random.Int32N(step)
		scores[i] = record.Score{
			Split: split, Evidence: random.Int32() >> random.IntN(32), Definition: random.Int32() >> random.IntN(32),
			Status: record.Status(random.IntN(4)), Value: math.Ldexp(random.NormFloat64(), random.IntN(2000)-1060),
		}
	}
	return scores
}

func decoded(data []byte) (scores []record.Score, err error) {
	err = eachScore(data, func(s record.Score) { scores = append(scores, s) })
	return scores, err
}

func TestPackedScoresComeBackExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		scores := randomScores(random, 1+random.IntN(3), math.MaxInt32/3>>random.IntN(28))
		data := encodeScores(scores)
		if got, err := decoded(data); err != nil || !slices.Equal(got, scores) {
			t.Fatalf("%v came back as %v, %v", scores, got, err)
		}
		if _, err := decoded(data[:len(data)-1-random.IntN(minPackedScore-1)]); !errors.Is(err, errDamaged) {
			t.Fatalf("a torn pack gives %v", err)
		}
	}
}

func FuzzPackedScores(f *testing.F) {
	f.Add(encodeScores(randomScores(rand.New(rand.NewPCG(1, 2)), 3, 200)))
	f.Add([]byte("\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"))
	f.Fuzz(func(t *testing.T, data []byte) {
		scores, err := decoded(data)
		series, seriesErr := decodeSeries([][]byte{data})
		if (err == nil) != (seriesErr == nil) || err == nil && len(series.Splits) != len(scores) {
			t.Fatalf("the two decoders disagree: %v, %v", err, seriesErr)
		}
		if !slices.IsSortedFunc(scores, func(a, b record.Score) int { return int(a.Split) - int(b.Split) }) {
			t.Fatal("the splits are out of order")
		}
	})
}

func TestOverlayIsAMapUpdate(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		under, over := randomScores(random, random.IntN(8), 3), randomScores(random, random.IntN(8), 3)
		bySplit := map[int32]record.Score{}
		for _, s := range slices.Concat(under, over) {
			bySplit[s.Split] = s
		}
		want := slices.SortedFunc(maps.Values(bySplit), func(a, b record.Score) int { return int(a.Split - b.Split) })
		if got := overlay(under, over); !slices.Equal(got, want) {
			t.Fatalf("%v under %v gives %v", under, over, got)
		}
	}
}
