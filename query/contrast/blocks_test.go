package contrast

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestABlockIsTheMeanOfItsPairs(t *testing.T) {
	var rows []Contrast
	strategyOf := map[string]string{"a": "A", "b": "B", "a+b": "X", "a+b+c": "Y", "b+c": "Z", "d": "D"}
	for _, block := range PairByBlock(strategyOf) {
		rows = append(rows, block.Contrast("f", "none"))
	}
	const want = "+0.5 fX@0 +0.5 fY@0 -0.5 fB@0 -0.5 fZ@0; +1 fX@0 -1 fA@0; +0.5 fY@0 +0.5 fZ@0 -0.5 fX@0 -0.5 fB@0"
	if got := written(rows...); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestPairsAreAllThatDifferByOneBlockAndNoOthers(t *testing.T) {
	const names = "abcde"
	listOf := func(set int) string {
		var blocks []string
		for i, name := range names {
			if set>>i&1 == 1 {
				blocks = append(blocks, string(name))
			}
		}
		return strings.Join(blocks, "+")
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		strategyOf, want := map[string]string{}, map[[3]string]bool{}
		for _, set := range random.Perm(1<<len(names) - 1)[:1+random.IntN(25)] {
			strategyOf[listOf(set+1)] = listOf(set + 1)
		}
		for set := range 1 << len(names) {
			for i, name := range names {
				with, without := listOf(set|1<<i), listOf(set&^(1<<i))
				if strategyOf[with] != "" && strategyOf[without] != "" {
					want[[3]string{string(name), with, without}] = true
				}
			}
		}
		found := 0
		for _, block := range PairByBlock(strategyOf) {
			for i, with := range block.With {
				if found++; !want[[3]string{block.Block, with, block.Without[i]}] {
					t.Fatalf("%s and %s are no pair for %s", with, block.Without[i], block.Block)
				}
			}
		}
		if found != len(want) {
			t.Fatalf("found %d of the %d pairs in %v", found, len(want), strategyOf)
		}
	}
}
