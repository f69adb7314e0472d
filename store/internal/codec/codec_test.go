package codec

import (
	"errors"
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

func decoded(data []byte) ([]record.Score, error) { return AppendScores(nil, data) }

func TestPackedScoresComeBackExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		scores := randomScores(random, 1+random.IntN(3), math.MaxInt32/3>>random.IntN(28))
		for range random.IntN(3) { // a streak
			next := scores[len(scores)-1]
			next.Split, next.Value = next.Split+1, random.Float64()
			scores = append(scores, next)
		}
		data := EncodeScores(scores)
		if got, err := decoded(data); err != nil || !slices.Equal(got, scores) {
			t.Fatalf("%v came back as %v, %v", scores, got, err)
		}
		if _, err := decoded(data[:len(data)-1-random.IntN(8)]); !errors.Is(err, record.ErrDamaged) {
			t.Fatalf("a torn pack gives %v", err)
		}
	}
}

func FuzzPackedScores(f *testing.F) {
	f.Add(EncodeScores(randomScores(rand.New(rand.NewPCG(1, 2)), 3, 200)))
	f.Add([]byte("\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if replicates, splits, err := DecodeSplits(data); err == nil && len(replicates) > 0 && replicates[len(replicates)-1].End != len(splits) {
			t.Fatal("read as splits, some belong to no replicate")
		}
		scores, err := decoded(data)
		series, seriesErr := DecodeSeries([][]byte{data})
		if (err == nil) != (seriesErr == nil) || err == nil && len(series.Values) != len(scores) {
			t.Fatalf("the two decoders disagree: %v, %v", err, seriesErr)
		}
		if !slices.IsSortedFunc(scores, func(a, b record.Score) int { return int(a.Split) - int(b.Split) }) {
			t.Fatal("the splits are out of order")
		}
	})
}
