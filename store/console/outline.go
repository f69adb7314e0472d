package console

import (
	"maps"
	"slices"

	"ceteris/store"
	"ceteris/store/record"
)

// outline is what one statement has read of the warehouse: its labels at once, and scores as they are needed.
type outline struct {
	dictionary
	snapshot *store.Snapshot

	blocks    []*block
	blockKeys listing  // benchmark, metric, condition
	lastCells *listing // most conditions have the same cells, and so share their indexes
	// uniform marks the labels that all rows share, which are not worth looking up.
	uniform [parts][len(key{})]bool
	// scans counts the passes that the statement has begun. A single pass never comes back to a
	// block, so only later ones keep what they read.
	scans     int
	seriesIDs map[seriesKey]int64
}

// block is one metric in one condition, the unit in which scores are read.
type block struct {
	key       key
	metric    int32
	condition *condition
	kept      *blockScores
}

type condition struct {
	store.Condition
	design *design
	shelf  *shelf
	cells  *cells
	frame  *frame // kept along with the scores
}

// design is the labels that a benchmark crosses.
type design struct {
	families, strategies []string
	noisy                []string // the strategies that have a noise block anywhere
	plannedSplits        []string
}

// cells lists a condition's cells in label order.
type cells struct {
	*listing         // family, strategy, noise block
	ids      []int32 // 0 for a cell that was never run
}

func readOutline(snapshot *store.Snapshot, plannedSplits PlannedSplits) (*outline, error) {
	o := &outline{dictionary: newDictionary(), snapshot: snapshot, seriesIDs: map[seriesKey]int64{}}
	noisy := false
	for _, benchmark := range snapshot.Benchmarks() {
		study := snapshot.Study(benchmark)
		d := designOf(study)
		noisy = noisy || len(d.noisy) > 0
		var err error
		if d.plannedSplits, err = plannedSplits(snapshot, benchmark); err != nil {
			return nil, err
		}
		slices.SortFunc(study.Metrics, func(a, b store.Metric) int { return record.Compare(a.Name, b.Name) })
		shelfOf := shelve(study.Conditions)
		slices.SortFunc(study.Conditions, func(a, b store.Condition) int { return a.Factors.Compare(b.Factors) })
		for _, stored := range study.Conditions {
			c := &condition{Condition: stored, design: d, shelf: shelfOf[stored.ID]}
			name := o.label(stored.Factors.String())
			for _, m := range study.Metrics {
				b := &block{key: key{o.label(benchmark), o.label(m.Name), name}, metric: m.ID, condition: c}
				o.blocks, o.blockKeys.keys = append(o.blocks, b), append(o.blockKeys.keys, b.key)
			}
		}
	}
	o.uniform[cellKey][noiseSlot] = !noisy
	for slot := range len(key{}) {
		differs := func(k key) bool { return k[slot] != o.blockKeys.keys[0][slot] }
		o.uniform[blockKey][slot] = !slices.ContainsFunc(o.blockKeys.keys, differs)
	}
	return o, snapshot.Err()
}

func designOf(study *store.Study) *design {
	families, strategies, noisy := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, c := range study.Conditions {
		for _, cell := range c.Cells {
			families[cell.Family], strategies[cell.Strategy] = true, true
			if cell.NoiseBlock != record.NoNoise {
				noisy[cell.Strategy] = true
			}
		}
	}
	list := func(set map[string]bool) []string { return slices.Collect(maps.Keys(set)) }
	return &design{families: list(families), strategies: list(strategies), noisy: list(noisy)}
}

func (o *outline) cellsOf(c *condition) *cells {
	if c.cells != nil {
		return c.cells
	}
	all := c.withGaps()
	slices.SortFunc(all, func(a, b store.Cell) int { return a.Compare(b.Model) })
	same := func(k key, cell store.Cell) bool {
		return k[familySlot].text == cell.Family && k[strategySlot].text == cell.Strategy &&
			k[noiseSlot].text == cell.NoiseBlock
	}
	if o.lastCells == nil || !slices.EqualFunc(o.lastCells.keys, all, same) {
		o.lastCells = &listing{keys: make([]key, len(all))}
		for i, cell := range all {
			o.lastCells.keys[i] = key{o.label(cell.Family), o.label(cell.Strategy), o.label(cell.NoiseBlock)}
		}
	}
	c.cells = &cells{o.lastCells, make([]int32, len(all))}
	for i, cell := range all {
		c.cells.ids[i] = cell.ID
	}
	return c.cells
}

// withGaps adds the cells that were never run, as the cells command does, unless they would swamp the others.
func (c *condition) withGaps() []store.Cell {
	d, all := c.design, slices.Clone(c.Cells)
	strategies := map[string][]string{record.NoNoise: d.strategies} // by noise block
	for _, cell := range all {
		if cell.NoiseBlock != record.NoNoise {
			strategies[cell.NoiseBlock] = d.noisy
		}
	}
	size := len(d.families) * (len(d.strategies) + (len(strategies)-1)*len(d.noisy))
	if size == len(all) || size > 10*len(all)+100 {
		return all
	}
	stored := map[record.Model]bool{}
	for _, cell := range all {
		stored[cell.Model] = true
	}
	for noise, strategies := range strategies {
		for _, family := range d.families {
			for _, strategy := range strategies {
				if m := (record.Model{Family: family, Strategy: strategy, NoiseBlock: noise}); !stored[m] {
					all = append(all, store.Cell{Model: m})
				}
			}
		}
	}
	return all
}
