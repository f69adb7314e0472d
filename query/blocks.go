package query

import (
	"errors"
	"maps"
	"slices"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/store"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// pairsWorthASection is the fewest that some block must have for a report to include the blocks. With one pair, a row
// only repeats a contrast.
const pairsWorthASection = 2

// errNoBlockSection tells a report to go on without the blocks.
var errNoBlockSection = errors.New("the report has no section on blocks")

// blockCombinations is the subject of blocks, less its contrasts: which strategies make a pair is recorded with their
// scores, and so is known only once those are read.
func (a *session) blockCombinations() subject {
	labels := a.design.Stored(a.plainLabels())
	return subject{extent: extent{everywhere(grid.Need{Layout: a.design.Cross(labels)}), audit.Scope{Labels: labels}}}
}

// blockContrasts gives each family a row for each block.
func (a *session) blockContrasts(byMetric [][]*audit.Matrix) (func(store.Condition) []contrast.Contrast, error) {
	blocksOf, err := a.recordedBlocks(slices.Concat(byMetric...))
	if err != nil {
		return nil, err
	}
	// The audit has found that every matrix has the same cells.
	labels, cells := a.design.Stored(a.plainLabels()), byMetric[0][0]
	var rows []contrast.Contrast
	for _, noise := range labels.NoiseBlocks {
		strategyOf, err := a.strategiesByBlocks(blocksOf, labels.Strategies, noise)
		if err != nil {
			return nil, err
		}
		inFamily := func(family string) []contrast.BlockPairs {
			own := maps.Clone(strategyOf)
			maps.DeleteFunc(own, func(_, strategy string) bool {
				return cells.Cell(record.Model{Family: family, Strategy: strategy, NoiseBlock: noise}) == nil
			})
			return contrast.PairByBlock(own)
		}
		for _, family := range labels.Families {
			for _, block := range inFamily(family) {
				rows = append(rows, block.Contrast(family, noise))
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b contrast.Contrast) int { return a.Compare(b.Model) })
	return func(store.Condition) []contrast.Contrast { return rows }, a.checkBlockRows(rows, labels, cells)
}

// recordedBlocks gives the blocks of each strategy and noise block, with the family left empty. The audit has compared
// them within each condition, but not between conditions.
func (a *session) recordedBlocks(matrices []*audit.Matrix) (map[record.Model]string, error) {
	blocksOf := map[record.Model]string{}
	for _, m := range matrices {
		for _, cell := range m.Cells {
			at := slices.IndexFunc(cell.Definitions, func(id int32) bool { return m.Definitions[id].Blocks != "" })
			if at < 0 {
				continue
			}
			strategy, blocks := Families.With(cell.Model, ""), m.Definitions[cell.Definitions[at]].Blocks
			if known := blocksOf[strategy]; known != "" && known != blocks {
				return nil, a.cannotPair("strategy %s has the blocks %s at %s, but %s elsewhere; "+
					"select conditions that agree, with %s",
					mention(Strategies, cell.Strategy), blocks, m.Condition, known, setting.Where)
			}
			blocksOf[strategy] = blocks
		}
	}
	if len(blocksOf) == 0 && a.kind != wholeReport {
		return nil, advice.Usagef("these results do not say which blocks each strategy uses: "+
			"ingest them with a column blocks that holds values such as rna+cnv, "+
			"or, if the strategies are named like rna_cnv, with %s",
			[]advice.Choice{advice.Map.To("blocks=COLUMN"), advice.Name("block_separator").To("_")})
	}
	return blocksOf, nil
}

// strategiesByBlocks demands that no two strategies have the same blocks, since either could then stand in a pair.
func (a *session) strategiesByBlocks(
	blocksOf map[record.Model]string, strategies []string, noise string,
) (map[string]string, error) {
	strategyOf := map[string]string{}
	var example advice.Text
	var leaveOut []string
	for _, strategy := range strategies {
		blocks := blocksOf[record.Model{Strategy: strategy, NoiseBlock: noise}]
		switch first, taken := strategyOf[blocks]; {
		case blocks == "":
		case !taken:
			strategyOf[blocks] = strategy
		default:
			if leaveOut = append(leaveOut, "strategy!="+strategy); len(leaveOut) == 1 {
				example = advice.Textf("the strategies %s and %s have the same blocks, %s",
					mention(Strategies, first), mention(Strategies, strategy), blocks)
			}
		}
	}
	const shown = 8
	if more := len(leaveOut) - 1; more > 0 {
		example = advice.Textf("%s (and so have %s)", example, record.Count(more, "other pair"))
	}
	if len(leaveOut) > shown {
		return nil, a.cannotPair("%s; select one strategy for each set of blocks, with %s", example, setting.Strategy)
	} else if len(leaveOut) > 0 {
		return nil, a.cannotPair("%s; select one of them, for example with %s", example, setting.Where.To(leaveOut...))
	}
	return strategyOf, nil
}

// checkBlockRows demands that there are pairs, and the same ones in every family. It notes what is in no pair.
func (a *session) checkBlockRows(rows []contrast.Contrast, selected grid.Labels, cells *audit.Matrix) error {
	var families, strategies record.Table[string]
	mostPairs := 0
	for _, row := range rows {
		families.Add(row.Family)
		for m := range row.Parts[0].Models() {
			strategies.Add(m.Strategy)
		}
		mostPairs = max(mostPairs, row.Pairs)
	}
	if a.kind == wholeReport && mostPairs < pairsWorthASection {
		return errNoBlockSection
	} else if mostPairs == 0 {
		return advice.Usagef("no two of the selected strategies differ by just one block, so there is no pair to " +
			"compare; to compare any two strategies, use ceteris contrast")
	}
	paired := selected.With(Families, grid.Sorted(families.Rows)).With(Strategies, grid.Sorted(strategies.Rows))
	for m := range (grid.Layout{paired}).Models() {
		if cells.Cell(m) != nil { // only an uncrossed design can lack one
			continue
		}
		if a.kind == wholeReport {
			return a.cannotPair("family %s has no strategy %s, so the families do not have the same pairs; "+
				"select families that do, with %s", mention(Families, m.Family), mention(Strategies, m.Strategy),
				setting.Family)
		}
		_, refusal := a.audited(extent{everywhere(grid.Need{Layout: grid.Layout{paired}}), audit.Scope{Labels: paired}})
		return refusal
	}
	for _, axis := range []Axis{Families, Strategies} {
		unpaired := slices.DeleteFunc(slices.Clone(selected.On(axis)), func(label string) bool {
			_, found := slices.BinarySearchFunc(paired.On(axis), label, record.Compare)
			return found
		})
		if len(unpaired) > 0 {
			a.note("Left out of the blocks, because they are in no pair that differs by one recorded block: %s %s.",
				axis, mention(axis, unpaired...))
		}
	}
	return nil
}

// cannotPair is a usage error. A report goes on, and says why it has no section on blocks.
func (a *session) cannotPair(format string, args ...any) error {
	if a.kind != wholeReport {
		return advice.Usagef(format, args...)
	}
	a.note("There is no section on what each block adds, because %s.", advice.Textf(format, args...))
	return errNoBlockSection
}
