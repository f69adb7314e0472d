package store

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"ceteris/store/record"
)

func scatteredScores(random *rand.Rand) (scores []record.Score) {
	for split := range int32(12) {
		if random.IntN(2) == 0 {
			scores = append(scores, record.Score{Split: split, Value: random.Float64()})
		}
	}
	return scores
}

func TestOverlayIsAMapUpdate(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		under, over := scatteredScores(random), scatteredScores(random)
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
