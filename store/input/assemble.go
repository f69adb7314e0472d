package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ceteris/store/record"
)

// assembler joins the collectors' blocks into a batch. It adds a label to the batch when a row first
// uses it, so the batch holds nothing unused, in an order that the files alone decide.
type assembler struct {
	*job
	batch   *record.Batch
	metrics record.Table[string]
	series  record.Table[seriesID]
	checks  labelChecks

	fileIDs []int32 // indexes in the batch, by source
	at      record.Place
}

type seriesID struct{ metric, cell int32 }

// translation is the batch's index for each of a collector's, or -1 until a row uses it.
type translation struct {
	conditionIDs, replicateIDs, splitIDs, seriesIDs []int32
	provenanceIDs                                   []provenanceID
}

type provenanceID struct{ evidence, definition int32 }

func unset(n int) []int32 { return slices.Repeat([]int32{-1}, n) }

func newAssembler(j *job) *assembler {
	a := &assembler{job: j, batch: record.NewBatch(), fileIDs: make([]int32, len(j.sources))}
	for i, s := range j.sources {
		if a.fileIDs[i] = int32(len(a.batch.Files)); s.read.Path != "" {
			a.batch.Files = append(a.batch.Files, s.read)
		}
	}
	for _, l := range j.lookups {
		a.batch.Files = append(a.batch.Files, l.read)
	}
	if len(j.layouts) > 0 {
		a.batch.Factors = j.layouts[0].factorNames
	}
	// The held columns with a role are held without being remembered.
	a.batch.Held = without(slices.Sorted(slices.Values(j.held)), roleNamed, contextRoles)
	return a
}

func (a *assembler) assemble(ctx context.Context, collectors []*collector) error {
	var scores, cases []*block
	var replicates, splits, cells int // at most
	for _, c := range collectors {
		replicates, splits, cells = replicates+len(c.replicates.values), splits+len(c.splits.values), cells+len(c.series.values)
		c.layout.rows += c.rows
		c.translation = translation{
			conditionIDs: unset(len(c.conditions.values)), replicateIDs: unset(len(c.replicates.values)),
			splitIDs: unset(len(c.splits.values)), seriesIDs: unset(len(c.series.values) * max(1, len(c.values))),
			provenanceIDs: slices.Repeat([]provenanceID{{evidence: -1}}, len(c.provenances.values)),
		}
		if c.kind == Scores {
			scores = append(scores, c.blocks...)
		} else {
			cases = append(cases, c.blocks...)
		}
		c.blocks, c.replicates.seen, c.splits.seen, c.series.seen = nil, dictionary{}, dictionary{}, dictionary{}
	}
	if len(scores)+len(cases) == 0 {
		return a.noRows()
	}
	a.batch.Replicates.Rows, a.batch.Splits.Rows = make([]record.Replicate, 0, replicates), make([]record.Split, 0, splits)
	a.batch.Cells.Rows, a.batch.Series = make([]record.Cell, 0, cells), make([]record.Series, 0, cells)
	for _, blocks := range [][]*block{scores, cases} {
		slices.SortStableFunc(blocks, func(x, y *block) int { return cmp.Compare(x.chunk, y.chunk) })
	}
	if err := a.checkDecimalMarks(collectors); err != nil {
		return err
	}
	a.joinScores(scores)
	if a.checks.err != nil {
		return a.checks.err
	}
	if err := a.joinCases(ctx, cases); err != nil {
		return err
	}
	if err := cmp.Or(a.checkTotals(), a.reconcile(), a.checkDirections(), a.checkMetricFlags()); err != nil {
		return err
	}
	a.joinAttributes(collectors)
	a.noteTelltales(collectors)
	return ctx.Err()
}

func (a *assembler) conditionID(c *collector, local int32) int32 {
	if c.conditionIDs[local] < 0 {
		c.conditionIDs[local] = a.batch.AddCondition(c.conditions.values[local])
		a.checkCondition(c, c.conditions.values[local])
	}
	return c.conditionIDs[local]
}

func (a *assembler) splitID(c *collector, local int32) int32 {
	if c.splitIDs[local] < 0 {
		split := c.splits.values[local]
		if c.replicateIDs[split.Replicate] < 0 {
			replicate := c.replicates.values[split.Replicate]
			replicate.Condition = a.conditionID(c, replicate.Condition)
			c.replicateIDs[split.Replicate] = a.batch.Replicates.Add(replicate)
			a.checkLabel(c, roleReplicate, replicate.Label)
		}
		split.Replicate = c.replicateIDs[split.Replicate]
		c.splitIDs[local] = a.batch.Splits.Add(split)
		a.checkLabel(c, roleSplit, split.Label)
	}
	return c.splitIDs[local]
}

func (a *assembler) cellID(c *collector, cell record.Cell) int32 {
	cell.Condition = a.conditionID(c, cell.Condition)
	return a.batch.Cells.Add(cell)
}

func (a *assembler) provenanceID(c *collector, local int32) provenanceID {
	if local < 0 {
		return provenanceID{}
	}
	if c.provenanceIDs[local].evidence < 0 {
		p := c.provenances.values[local]
		c.provenanceIDs[local] = provenanceID{a.batch.Evidence.Add(p.evidence), a.batch.Definitions.Add(p.definition)}
	}
	return c.provenanceIDs[local]
}

// seriesID returns the index of a series, adding it and its metric if they are new.
func (a *assembler) seriesID(name string, cell int32) int32 {
	metric := a.metrics.Add(name)
	if int(metric) == len(a.batch.Metrics) {
		declared := cmp.Or(a.declared[name], a.declared[everyMetric])
		a.batch.Metrics = append(a.batch.Metrics, record.Metric{Name: name, Better: cmp.Or(declared, a.direction(name)), Declared: declared != ""})
	}
	id := a.series.Add(seriesID{metric: metric, cell: cell})
	if int(id) == len(a.batch.Series) {
		a.batch.Series = append(a.batch.Series, record.Series{Metric: metric, Cell: cell})
	}
	return id
}

// joinScores sorts the scores into their series: one pass to count, and one to place them.
func (a *assembler) joinScores(blocks []*block) {
	var counts []int
	total := 0
	for _, b := range blocks {
		c := b.from
		total += len(b.scores)
		for i := range b.scores {
			row := &b.scores[i]
			a.at = record.Place{File: a.fileIDs[b.file], Line: row.line}
			if c.seriesIDs[row.series] < 0 {
				width := int32(len(c.values))
				key := c.series.values[row.series/width]
				name := cmp.Or(key.name, record.MetricName(c.values[row.series%width].name))
				c.seriesIDs[row.series] = a.seriesID(name, a.cellID(c, key.cell))
				counts = append(counts, make([]int, len(a.batch.Series)-len(counts))...)
			}
			row.series, row.split = c.seriesIDs[row.series], a.splitID(c, row.split)
			counts[row.series]++
		}
	}
	room := make([]record.Score, total)
	for i, n := range counts {
		a.batch.Series[i].Scores, room = room[:0:n], room[n:]
	}
	for i, b := range blocks {
		for _, row := range b.scores {
			p := a.provenanceID(b.from, row.provenance)
			series := &a.batch.Series[row.series]
			series.Scores = append(series.Scores, newScore(row.split, p, row.value, record.Place{File: a.fileIDs[b.file], Line: row.line}))
		}
		blocks[i] = nil
	}
}

func newScore(split int32, p provenanceID, value float64, place record.Place) record.Score {
	switch {
	case value <= record.MaxScore:
		return record.Score{Split: split, Evidence: p.evidence, Definition: p.definition, Value: value, Place: place}
	case value == markedValue:
		return record.Score{Split: split, Status: record.Marked, Place: place}
	}
	return record.Score{Split: split, Status: record.Blank, Place: place}
}

// reconcile leaves one score for each split of each series.
func (a *assembler) reconcile() error {
	position := make([]int32, len(a.batch.Splits.Rows)) // in the series, if the score there is of that split
	for i := range a.batch.Series {
		series := &a.batch.Series[i]
		kept := series.Scores[:0]
		for _, score := range series.Scores {
			at := position[score.Split]
			if int(at) >= len(kept) || kept[at].Split != score.Split {
				position[score.Split], kept = int32(len(kept)), append(kept, score)
				continue
			}
			standing, differs := a.batch.Reconcile(kept[at], score)
			if differs != "" {
				name := a.batch.Metrics[series.Metric].Name
				c := &conflict{model: a.batch.Cells.Rows[series.Cell].Model, split: score.Split, metric: name, what: differs}
				if c.places = [2]record.Place{kept[at].Place, score.Place}; differs == roleValue {
					c.what, c.values = name, [2]string{formatNumber(kept[at].Value), formatNumber(score.Value)}
				}
				return c
			}
			kept[at] = standing
		}
		series.Scores = kept
	}
	return nil
}

func (a *assembler) checkDirections() error {
	var unknown []string
	for _, m := range a.batch.Metrics {
		if m.Better == "" {
			unknown = append(unknown, m.Name)
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	first := slices.IndexFunc(a.batch.Series, func(s record.Series) bool { return a.batch.Metrics[s.Metric].Better == "" })
	message := fmt.Sprintf("%s: which way is better for the metric %s? Add %s or %s", a.batch.Locate(a.batch.Series[first].Scores[0].Place),
		unknown[0], flagWith("lower-is-better", unknown[0]), flagWith("higher-is-better", unknown[0]))
	if len(unknown) > 1 {
		message += "; likewise for " + record.List(unknown[1:], 10)
	}
	return errors.New(message)
}
