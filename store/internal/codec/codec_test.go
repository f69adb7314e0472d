package codec

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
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
		for range random.IntN(6) { // streaks, some of which rise
			next := scores[len(scores)-1]
			next.Split, next.Value, next.Evidence = next.Split+1, random.Float64(), next.Evidence+random.Int32N(2)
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

func TestSeriesThatShareMemoryKeepTheirOwnScores(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	decoder := NewSeriesDecoder(1 << 20)
	var stored [][]record.Score
	var read []Series
	for range 500 {
		var scores []record.Score
		for split := range int32(4) {
			if random.IntN(4) > 0 {
				scores = append(scores, record.Score{
					Split: split + 1, Evidence: split * random.Int32N(2), Definition: random.Int32N(5) / 4,
					Value: random.Float64(),
				})
			}
		}
		series, err := decoder.Decode([][]byte{
			EncodeScores(scores[:len(scores)/2]), EncodeScores(scores[len(scores)/2:]),
		})
		if stored, read = append(stored, scores), append(read, series); err != nil {
			t.Fatal(err)
		}
	}
	for k, series := range read {
		var got []record.Score
		for _, r := range series.Splits {
			for split := r.First; split <= r.Last; split++ {
				s, i := record.Score{Split: split, Value: series.Values[len(got)]}, len(got)
				if series.Evidence != nil {
					s.Evidence = series.Evidence[i]
				}
				if series.Definitions != nil {
					s.Definition = series.Definitions[i]
				}
				got = append(got, s)
			}
		}
		if !slices.Equal(got, stored[k]) {
			t.Fatalf("%v came back as %v", stored[k], got)
		}
	}
}

func FuzzPackedScores(f *testing.F) {
	f.Add(EncodeScores(randomScores(rand.New(rand.NewPCG(1, 2)), 3, 200)))
	f.Add([]byte("\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if replicates, splits, err := DecodeSplits(data); err == nil && len(replicates) > 0 &&
			replicates[len(replicates)-1].End != len(splits) {
			t.Fatal("read as splits, some belong to no replicate")
		}
		scores, err := decoded(data)
		series, seriesErr := NewSeriesDecoder(len(data)).Decode([][]byte{data})
		if (err == nil) != (seriesErr == nil) || err == nil && len(series.Values) != len(scores) {
			t.Fatalf("the two decoders disagree: %v, %v", err, seriesErr)
		}
		if !slices.IsSortedFunc(scores, func(a, b record.Score) int { return int(a.Split) - int(b.Split) }) {
			t.Fatal("the splits are out of order")
		}
	})
}

func exampleSupply() Supply {
	b := record.NewBatch()
	b.Factors, b.Held = []string{"n"}, []string{"version"}
	b.Metrics = []record.Metric{{Name: "mse", Better: "lower", Computed: true}}
	b.AddCondition(record.NewCondition(record.Factor{Name: "n", Value: "5"}))
	b.Replicates.Add(record.Replicate{Label: "é"})
	b.Splits.Add(record.Split{Label: "1"})
	b.Cells.Add(record.Cell{Model: record.Model{Family: "f", Strategy: "s", NoiseBlock: "none"}})
	b.Evidence.Add(record.Evidence{Cases: "\x00\xff", Truth: "t", Checksum: math.MinInt64, NTest: 2, Held: `{"a":"b"}`})
	b.Definitions.Add(record.Definition{Blocks: "u+v"})
	b.Series = []record.Series{{Scores: []record.Score{{Evidence: 1, Definition: 1, Value: -0.1}}}}
	b.Predictions = []record.Prediction{{Evidence: 1, Data: "d", Positive: "yes", Status: record.Marked}}
	b.Memberships = []record.Membership{{Role: record.Train, Cases: "c", Size: 3}}
	b.Attributes = []record.Attribute{{Name: "site", Values: map[int32]string{0: ""}}}
	return Supply{b, map[Fit]Source{{}: {Data: "d", Truth: "t", Cases: "c", Status: record.Blank}}}
}

func TestASupplyComesBackExactly(t *testing.T) {
	if got, err := DecodeSupply(exampleSupply().Encode()); err != nil || !reflect.DeepEqual(got, exampleSupply()) {
		t.Errorf("%+v, %v", got.Batch, err)
	}
}

func FuzzSupply(f *testing.F) {
	f.Add(exampleSupply().Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := DecodeSupply(data); err != nil && !errors.Is(err, record.ErrDamaged) {
			t.Fatal(err)
		}
	})
}

// TestSumsFollowTheirDocumentation takes its values from Python's zlib.crc32, and SplitMix64 as published.
func TestSumsFollowTheirDocumentation(t *testing.T) {
	const expected = Sum(0xa9e706766447b689)
	row := AppendValues(nil, int64(1), int32(-300), "ab")
	if string(row) != "\x01\x02\x01\xd7\x04\x02\x02ab" || RowSum(row) != expected {
		t.Errorf("the row is %q, with the sum %#x", row, RowSum(row))
	}
	if PackSum([]byte("ab"), 1, -300) != expected || SumRows(AppendRow(nil, row)) != expected {
		t.Error("the ways to sum a row disagree")
	}
	block := Block(nil).Add(66, expected).Add(64, 1).Add(64, math.MaxUint64)
	if BlockOf(66) != 1 || len(block) != 24 || block.At(66) != expected || block.At(64) != 0 || block.At(127) != 0 {
		t.Errorf("the block is %x", block)
	}
}
