package build

import (
	"cmp"
	"slices"

	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
	"ceteris/store/record"
)

// joinScores sorts the scores into their series: one pass to count, and one to place them.
func joinScores(ix *index, blocks []*block) {
	var counts []int
	total := 0
	for _, b := range blocks {
		p := b.from
		total += len(b.Scores)
		for i := range b.Scores {
			row := &b.Scores[i]
			if p.seriesIDs[row.Series] < 0 {
				series := p.Series[int(row.Series)/len(p.Metrics)]
				name := cmp.Or(series.Name, p.Metrics[int(row.Series)%len(p.Metrics)])
				p.seriesIDs[row.Series] = ix.seriesOf(name, ix.cell(p, series.Cell, b.File))
				counts = append(counts, make([]int, len(ix.batch.Series)-len(counts))...)
			}
			row.Series, row.Split = p.seriesIDs[row.Series], ix.split(p, row.Split, b.File)
			counts[row.Series]++
		}
	}
	room := make([]record.Score, total)
	for i, n := range counts {
		ix.batch.Series[i].Scores, room = room[:0:n], room[n:]
	}
	for i, b := range blocks {
		for _, row := range b.Scores {
			series, place := &ix.batch.Series[row.Series], record.Place{File: b.File, Line: row.Line}
			series.Scores = append(series.Scores,
				newScore(row.Split, ix.provenance(b.from, row.Provenance), row.Value, place))
		}
		blocks[i] = nil
	}
}

// joinScoreless takes each row of a table with no scores as a failed fit, for the metric that it names,
// or else for each of the call's, or else for each of the benchmark's.
func joinScoreless(ix *index, blocks []*block) error {
	all := slices.Clone(ix.metrics.Rows)
	if len(all) == 0 {
		all = list.SortedKeys(ix.scope.Known.Directions)
	}
	for _, b := range blocks {
		for _, row := range b.Scores {
			of, names := b.from.Series[row.Series], all
			if of.Name != "" {
				names = []string{of.Name}
			}
			if len(names) == 0 {
				return b.from.Binding.NoScores
			}
			failed := newScore(ix.split(b.from, row.Split, b.File), provenanceID{}, row.Value,
				record.Place{File: b.File, Line: row.Line})
			for _, name := range names {
				id := ix.seriesOf(name, ix.cell(b.from, of.Cell, b.File))
				ix.batch.Series[id].Scores = append(ix.batch.Series[id].Scores, failed)
			}
		}
	}
	return nil
}

func newScore(split int32, p provenanceID, value float64, place record.Place) record.Score {
	switch {
	case value <= record.MaxScore:
		return record.Score{Split: split, Evidence: p.evidence, Definition: p.definition, Value: value, Place: place}
	case value == parse.Marked:
		return record.Score{Split: split, Status: record.Marked, Place: place}
	}
	return record.Score{Split: split, Status: record.Blank, Place: place}
}

// reconcile leaves one score for each split of each series, and returns the first conflict.
func reconcile(b *record.Batch) (first *Conflict) {
	position := make([]int32, len(b.Splits.Rows)) // in the series, if the score there is of that split
	for i := range b.Series {
		series := &b.Series[i]
		kept := series.Scores[:0]
		for _, score := range series.Scores {
			at := position[score.Split]
			if int(at) >= len(kept) || kept[at].Split != score.Split {
				position[score.Split], kept = int32(len(kept)), append(kept, score)
			} else if standing, differs := b.Reconcile(kept[at], score); differs == "" {
				kept[at] = standing
			} else if first == nil {
				first = scoreConflict(b, series, kept[at], score, differs)
			}
		}
		series.Scores = kept
	}
	return first
}

func scoreConflict(b *record.Batch, series *record.Series, x, y record.Score, differs string) *Conflict {
	c := &Conflict{
		Places: [2]record.Place{x.Place, y.Place}, Model: b.Cells.Rows[series.Cell].Model, Split: x.Split,
		Metric: b.Metrics[series.Metric].Name, What: differs,
	}
	if differs == mapping.Value {
		c.What, c.Values = c.Metric, [2]string{field.FormatNumber(x.Value), field.FormatNumber(y.Value)}
	}
	return c
}
