package console

import (
	"database/sql/driver"
	"maps"
	"slices"

	"ceteris/store"
	"ceteris/store/record"
)

// cell is a row of cell_means: one model's place in a condition, for one metric.
type cell struct {
	condition *condition
	metric    *store.Metric
	*model
}

// model is a family, strategy and noise block in one condition.
type model struct {
	store.Cell // its ID is notRun if the condition lacks it
	rivals     *rivals
}

const notRun = -1

// rivals are the models that differ only in strategy.
type rivals struct {
	models []*model
	list   *list
}

var cellTable = &table{
	name: "ceteris_cells", usualSize: 1000,
	labels: []string{
		"benchmark TEXT", "metric TEXT COLLATE NOCASE", "condition TEXT",
		"family TEXT", "strategy TEXT", "noise_block TEXT",
	},
	values: []string{"replicates INTEGER", "mean REAL"},
	list:   func(w *contents, _ position) (*list, error) { return w.listCells(), nil },
}

func (w *contents) listCells() *list {
	if w.cellList != nil {
		return w.cellList
	}
	var d *design
	for _, c := range w.conditions {
		if d == nil || d.benchmark != c.benchmark {
			d = designOf(c.benchmark)
		}
		models := d.modelsOf(c)
		for m := range c.benchmark.metrics {
			for i := range models {
				w.cells = append(w.cells, cell{c, &c.benchmark.metrics[m], &models[i]})
			}
		}
	}
	w.cellList = &list{
		size: len(w.cells), indexes: map[columnSet]*index{},
		label: func(row, column int) string {
			c := &w.cells[row]
			return *[...]*string{
				&c.condition.benchmark.name, &c.metric.Name, &c.condition.label, &c.Family, &c.Strategy, &c.NoiseBlock,
			}[column]
		},
		value: func(row, column int) (driver.Value, error) {
			b, err := w.blockOf(w.cells[row])
			switch {
			case err != nil:
				return nil, err
			case column == 0:
				return b.countReplicates(w.cells[row].ID), nil
			}
			return b.mean(w.cells[row].ID), nil // SQLite turns NaN into NULL
		},
	}
	return w.cellList
}

// baselineTable lists a cell's rivals, itself included.
var baselineTable = &table{
	name: "ceteris_baselines", labels: []string{"baseline TEXT"}, nested: true, usualSize: 4,
	list: func(w *contents, of position) (*list, error) {
		c, err := pick(w.cells, of.row())
		if err != nil {
			return nil, err
		}
		r := c.rivals
		if r.list == nil {
			r.list = &list{size: len(r.models), label: func(row, _ int) string { return r.models[row].Strategy }}
			if r.list.size > shortList {
				r.list.indexes = map[columnSet]*index{}
			}
		}
		return r.list, nil
	},
}

// shortList is as many rows as SQLite tests in the time that it takes to index them.
const shortList = 8

// differenceTable has a row for each replicate that any cell has, so that a gap shows as NULL.
var differenceTable = &table{
	name: "ceteris_differences", nested: true, usualSize: 100,
	labels: []string{"replicate TEXT"}, values: []string{"difference REAL"},
	list: func(w *contents, of position) (*list, error) {
		c, err := pick(w.cells, of.parent())
		if err != nil {
			return nil, err
		}
		baseline, err := pick(c.rivals.models, of.row())
		if err != nil {
			return nil, err
		}
		b, err := w.blockOf(c)
		if err != nil {
			return nil, err
		}
		left, right := b.seriesOf(c.ID), b.seriesOf(baseline.ID)
		return &list{
			size: len(b.present), indexes: b.indexes,
			label: func(row, _ int) string { return b.replicates[b.present[row]] },
			value: func(row, _ int) (driver.Value, error) { return b.difference(left, right, b.present[row]), nil },
		}, nil
	},
}

// design is the labels that a benchmark crosses.
type design struct {
	benchmark            *benchmark
	families, strategies []string
	noisy                []string // the strategies that have a noise block anywhere
}

func designOf(b *benchmark) *design {
	families, strategies, noisy := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, c := range b.conditions {
		for _, cell := range c.Cells {
			families[cell.Family], strategies[cell.Strategy] = true, true
			if cell.NoiseBlock != record.NoNoise {
				noisy[cell.Strategy] = true
			}
		}
	}
	keys := func(set map[string]bool) []string { return slices.Collect(maps.Keys(set)) }
	return &design{b, keys(families), keys(strategies), keys(noisy)}
}

// modelsOf lists a condition's models in label order.
func (d *design) modelsOf(c *condition) []model {
	cells := d.withGaps(c.Cells)
	slices.SortFunc(cells, func(a, b store.Cell) int { return a.Compare(b.Model) })
	models := make([]model, len(cells))
	groups := map[[2]string]*rivals{}
	for i, cell := range cells {
		key := [2]string{cell.Family, cell.NoiseBlock}
		r := groups[key]
		if r == nil {
			r = &rivals{}
			groups[key] = r
		}
		models[i], r.models = model{cell, r}, append(r.models, &models[i])
	}
	return models
}

// withGaps adds the cells that were never run, as the cells command does, unless they would swamp the others.
func (d *design) withGaps(cells []store.Cell) []store.Cell {
	all := slices.Clone(cells)
	strategies := map[string][]string{record.NoNoise: d.strategies} // by noise block
	for _, cell := range all {
		if cell.NoiseBlock != record.NoNoise {
			strategies[cell.NoiseBlock] = d.noisy
		}
	}
	size := len(d.families) * (len(d.strategies) + (len(strategies)-1)*len(d.noisy))
	if len(all) == 0 || size == len(all) || size > 10*len(all)+100 {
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
					all = append(all, store.Cell{ID: notRun, Model: m})
				}
			}
		}
	}
	return all
}
