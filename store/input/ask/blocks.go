package ask

import (
	"slices"
	"strings"
	"unicode"

	"ceteris/store/advice"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
	"ceteris/store/record"
)

// mostBlocks is as many names as are compared with each other. A longer list is of single features.
const mostBlocks = 200

// misspeltBlocks doubts a block whose name looks like that of a commoner one. Real blocks have close names
// too (mrna and mirna), but then some model has both, or two models differ in just those.
func misspeltBlocks(f *Facts) (doubts []doubt) {
	var names record.Table[string]
	listsWith, rests := map[string][]parse.Sighting{}, map[string]map[string]bool{}
	for _, written := range f.BlockLists {
		blocks := record.BlockNames(f.bindingAt(written.Place).Rules.JoinedByPlus(written.Label))
		for i, name := range blocks {
			if names.Add(name) == mostBlocks {
				return nil
			}
			if listsWith[name] = append(listsWith[name], written); rests[name] == nil {
				rests[name] = map[string]bool{}
			}
			rests[name][strings.Join(slices.Concat(blocks[:i], blocks[i+1:]), "+")] = true
		}
	}
	slices.SortStableFunc(names.Rows, func(a, b string) int { return len(listsWith[b]) - len(listsWith[a]) })
	for i, rare := range names.Rows {
		at := slices.IndexFunc(names.Rows[:i], func(common string) bool {
			slip := record.Name(rare) == record.Name(common) || swapsTwoLetters(rare, common) ||
				differsByALetter(rare, common) && !shareAKey(rests[rare], rests[common])
			return slip && len(list.Union(listsWith[rare], listsWith[common])) ==
				len(listsWith[rare])+len(listsWith[common])
		})
		if at >= 0 {
			doubts = append(doubts, f.doubtBlock(rare, names.Rows[at], listsWith[rare]))
		}
	}
	return doubts
}

func (f *Facts) doubtBlock(rare, common string, lists []parse.Sighting) doubt {
	var relabels []string
	columnAt := func(p record.Place) string { return f.bindingAt(p).Roles[mapping.Blocks][0].Name }
	for _, written := range lists {
		rules := f.bindingAt(written.Place).Rules
		blocks := list.Each(strings.Split(rules.JoinedByPlus(written.Label), "+"), record.Label)
		blocks[slices.Index(blocks, rare)] = common
		separator := rules.Source.BlockSeparator
		if separator == "" {
			separator = "+"
		}
		relabels = append(relabels, columnAt(written.Place)+":"+written.Label+"="+strings.Join(blocks, separator))
	}
	found := []sighting{{label: rare, column: columnAt(lists[0].Place), place: lists[0].Place}}
	d := f.doubtOn(found, "they are two blocks", "the block %s looks like %s, but would count as another", rare, common)
	d.offer("they are one block", advice.Relabel.Each(relabels)...)
	return d
}

func shareAKey(a, b map[string]bool) bool {
	for key := range a {
		if b[key] {
			return true
		}
	}
	return false
}

// differingParts strips what two names have in common at each end.
func differingParts(a, b string) (x, y []rune) {
	x, y = []rune(a), []rune(b)
	for len(x) > 0 && len(y) > 0 && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	for len(x) > 0 && len(y) > 0 && x[len(x)-1] == y[len(y)-1] {
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	return x, y
}

func swapsTwoLetters(a, b string) bool {
	x, y := differingParts(a, b)
	return len(x) == 2 && len(y) == 2 && x[0] == y[1] && x[1] == y[0] && !slices.ContainsFunc(x, unicode.IsDigit)
}

// differsByALetter leaves aside short names (cnv and snv), and series (omic1 and omic2, block_a and block_b).
func differsByALetter(a, b string) bool {
	const shortest = 4
	x, y := differingParts(a, b)
	isSeries := len(a) == len(b) && a[:len(a)-1] == b[:len(b)-1] ||
		slices.ContainsFunc(slices.Concat(x, y), unicode.IsDigit)
	return max(len(x), len(y)) == 1 && min(len(a), len(b)) >= shortest && !isSeries
}
