package contrast

import (
	"cmp"
	"slices"
	"strings"

	"ceteris/store/record"
)

// BlockPairs is every pair of strategies whose blocks differ by just one block.
type BlockPairs struct {
	Block         string
	With, Without []string // the strategies, pair by pair
}

// PairByBlock takes the strategy that has each list of blocks, as record.Blocks writes it.
// The result is in label order.
func PairByBlock(strategyOf map[string]string) []BlockPairs {
	type pair struct{ block, with, without string }
	var pairs []pair
	for list, with := range strategyOf {
		names := record.BlockNames(list)
		for i, block := range names {
			if without, exists := strategyOf[strings.Join(slices.Concat(names[:i], names[i+1:]), "+")]; exists {
				pairs = append(pairs, pair{block, with, without})
			}
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int {
		return cmp.Or(record.Compare(a.block, b.block), record.Compare(a.with, b.with))
	})
	var all []BlockPairs
	for i, p := range pairs {
		if i == 0 || p.block != pairs[i-1].block {
			all = append(all, BlockPairs{Block: p.block})
		}
		last := &all[len(all)-1]
		last.With, last.Without = append(last.With, p.with), append(last.Without, p.without)
	}
	return all
}

// Contrast is what the block adds in one family and at one noise level: the mean of the pairs' differences.
func (b BlockPairs) Contrast(family, noiseBlock string) Contrast {
	mean := func(strategies []string) Sum {
		sum := make(Sum, len(strategies))
		for i, strategy := range strategies {
			sum[i] = Term{
				record.Model{Family: family, Strategy: strategy, NoiseBlock: noiseBlock}, 1 / float64(len(strategies)),
			}
		}
		return sum
	}
	label := Label{Model: record.Model{Family: family, NoiseBlock: noiseBlock}, Block: b.Block, Pairs: len(b.With)}
	return directed(label, mean(b.With), mean(b.Without), nil)
}
