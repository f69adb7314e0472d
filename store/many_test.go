package store_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"ceteris/store/input"
)

// TestSeriesLongerThanAPiece changes stretches of a series that start and end anywhere in its pieces.
func TestSeriesLongerThanAPiece(t *testing.T) {
	w, random := newWarehouse(t), rand.New(rand.NewPCG(5, 6))
	var supplied [][]int // the replicates of each run, whose scores are its id
	for step := range 9 {
		if step%3 == 2 {
			id := 1 + random.IntN(len(supplied))
			must(w.Retract(t.Context(), "", []int64{int64(id)}))(t)
			supplied[id-1] = nil
		} else {
			csv, replicates := "replicate,mse\n", []int{}
			first, stride := random.IntN(5000), []int{2, 600, 1, 3}[step%4]
			for replicate := first; replicate < 20000-step*500; replicate += stride {
				replicates = append(replicates, replicate)
				csv += fmt.Sprintf("%d,%d\n", replicate, len(supplied)+1)
			}
			if supplied = append(supplied, replicates); w.ingest(csv, input.Mapping{}, true) != nil {
				t.Fatal("the ingest failed")
			}
		}
		want := map[string]float64{}
		for i, replicates := range supplied {
			for _, replicate := range replicates {
				want[fmt.Sprint(replicate)] = float64(i + 1)
			}
		}
		got := w.facts().scores
		for key, r := range got {
			if r.value != want[key.replicate] || len(got) != len(want) {
				t.Fatalf("step %d: replicate %s of %d has %v; want %v, of %d", step, key.replicate, len(got), r.value,
					want[key.replicate], len(want))
			}
		}
		w.verify()
	}
}
