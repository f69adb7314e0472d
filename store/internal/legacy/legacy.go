package legacy

import (
	"math"

	"ceteris/store/internal/codec"
	"ceteris/store/internal/fold"
	"ceteris/store/internal/journal"
	"ceteris/store/internal/sqltx"
	"ceteris/store/record"
)

// Journal is an old warehouse's runs and plans. The content that its supplies name is still in the file.
type Journal struct {
	journal.Contents // without the count of runs, which grows as the entries are appended
	Entries          []*journal.Entry
	// Damaged lists the standing runs whose facts cannot be trusted. Their supplies are empty.
	Damaged []int64
	// Misreported says that ceteris 0.1 had lost results from the packed copy from which it reported.
	Misreported bool
}

// derived is the status of an echo which says that the run did not supply a score, but computed it because it
// had replaced the predictions.
const derived = record.Marked + 1

// Read reads a file of format 1 or 2. Damage that is not confined to some runs fails the transaction.
func Read(tx *sqltx.Tx, format int) Journal {
	f := &file{tx: tx, format: format, sums: map[string]map[int64]uint64{}, predicted: map[fit][]predictionRow{}}
	if format > 1 {
		f.readSums()
	}
	f.readRuns()
	f.readLabels()
	f.readFacts()
	if format > 1 {
		f.readAdditions()
		f.checkScoreSums()
	} else {
		f.compareEvidence()
		f.compareSplits()
		f.compareScores()
	}
	if tx.Err != nil {
		return Journal{}
	}
	c := converter{file: f, amendments: map[string][]record.Change{}, indexes: map[int64]map[fitLabels]int32{}}
	for _, run := range f.runs {
		c.amendments[run.UID] = run.Amendment
	}
	for _, run := range f.runs {
		if run.HasFacts() {
			c.convert(run)
		}
	}
	return f.Journal
}

// converter gives each run its supply.
type converter struct {
	*file
	amendments map[string][]record.Change    // by uid
	indexes    map[int64]map[fitLabels]int32 // by run, where each of its predictions is in its supply
}

type fitLabels struct {
	condition, replicate, split string
	model                       record.Model
}

func labelsOf(b *record.Batch, cell, split int32) fitLabels {
	r := b.Replicates.Rows[b.Splits.Rows[split].Replicate]
	return fitLabels{b.Conditions[r.Condition].String(), r.Label, b.Splits.Rows[split].Label, b.Cells.Rows[cell].Model}
}

func (c *converter) convert(run *runRows) {
	t := newTranslation(c.file, run)
	t.addScores()
	t.addCases()
	t.addColumns()
	b := t.batch
	switch {
	case run.isDamaged:
		c.Damaged = append(c.Damaged, run.ID)
		run.Supply = fold.NewRescore().Supply
		return
	case run.Command == journal.Rescore:
		run.Supply = c.rescore(run, t)
	case run.original != nil:
		run.Supply = &codec.Supply{Batch: decodeOriginal(run.original)}
		for _, uid := range run.amendments {
			run.Steps = append(run.Steps, journal.Step{Changes: c.amendments[uid], By: []string{uid}})
		}
	default:
		run.Supply = &codec.Supply{Batch: b}
	}
	run.Supply.Verbatim = true
	view := fold.View(run.Entry)
	c.indexes[run.ID] = map[fitLabels]int32{}
	for i, p := range view.Predictions {
		c.indexes[run.ID][labelsOf(view, p.Cell, p.Split)] = int32(i)
	}
}

// standing lists the rows of the prediction that stood on a fit after a run, and of the equal ones just before it.
func (f *file) standing(at fit, run int64) []predictionRow {
	rows := f.predicted[at]
	for len(rows) > 0 && rows[len(rows)-1].run > run {
		rows = rows[:len(rows)-1]
	}
	first := max(0, len(rows)-1)
	for ; first > 0; first-- {
		p, q := rows[first-1], rows[first]
		e, g := f.evidence[p.Evidence], f.evidence[q.Evidence]
		if p.Data != q.Data || p.Positive != q.Positive || p.Status != q.Status ||
			e.Cases != g.Cases || e.Truth != g.Truth {
			break
		}
	}
	return rows[first:]
}

// keepComputed keeps a score that the run worked out from stored predictions, so that it is not worked out again.
func (f *file) keepComputed(run *runRows, id seriesID, s record.Score) {
	rows := f.standing(fit{id.cell, s.Split}, run.ID)
	if len(rows) == 0 {
		run.isDamaged = true
	} else if p := rows[len(rows)-1]; p.Status != record.Marked {
		if s.Status != record.Result {
			s.Value = math.NaN()
		}
		key := codec.ComputedKey(f.metrics[id.metric], p.Data, f.evidence[p.Evidence].Truth, p.Positive)
		run.Computed[key] = s.Value
	}
}

// rescore names the predictions that a rescore's scores were computed from.
func (c *converter) rescore(run *runRows, t *translation) *codec.Supply {
	supply := fold.NewRescore()
	for _, series := range t.batch.Series {
		for _, s := range series.Scores {
			for _, p := range c.standing(fit{t.cells.Rows[series.Cell], t.splits.Rows[s.Split]}, run.ID) {
				if index, found := c.indexes[p.run][labelsOf(t.batch, series.Cell, s.Split)]; found {
					supply.Add(t.batch.Metrics[series.Metric], c.run(p.run).UID, index)
				}
			}
		}
	}
	return supply.Supply
}
