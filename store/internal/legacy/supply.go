package legacy

import (
	"cmp"
	"maps"
	"slices"

	"ceteris/store/internal/codec"
	"ceteris/store/internal/journal"
	"ceteris/store/record"
)

// translation makes a batch of a run's rows. Its tables give the old id of each of the batch's indexes.
type translation struct {
	file                                                      *file
	run                                                       *runRows
	batch                                                     *record.Batch
	metrics, replicates, splits, cells, evidence, definitions record.Table[int32]
}

func newTranslation(f *file, run *runRows) *translation {
	t := &translation{file: f, run: run, batch: record.NewBatch()}
	t.evidence.Add(0)
	t.definitions.Add(0)
	run.Computed = codec.Computed{}
	return t
}

// translate gives the index for an id, and on first use adds its row to one of the batch's lists, once link has
// translated the ids in it. A row that is missing marks the run as damaged.
func translate[T any](
	t *translation, id int32, ids *record.Table[int32], from map[int32]T, to *[]T, link func(*T),
) int32 {
	index := ids.Add(id)
	if int(index) == len(*to) {
		row, found := from[id]
		t.run.isDamaged = t.run.isDamaged || !found
		if link != nil {
			link(&row)
		}
		*to = append(*to, row)
	}
	return index
}

func (t *translation) condition(id int32) int32 {
	factors, found := t.file.conditions[id]
	t.run.isDamaged = t.run.isDamaged || !found
	return t.batch.AddCondition(factors)
}

func (t *translation) split(id int32) int32 {
	return translate(t, id, &t.splits, t.file.splits, &t.batch.Splits.Rows, func(p *record.Split) {
		p.Replicate = translate(t, p.Replicate, &t.replicates, t.file.replicates, &t.batch.Replicates.Rows,
			func(r *record.Replicate) { r.Condition = t.condition(r.Condition) })
	})
}

// fit translates a cell, a split, evidence and a definition.
func (t *translation) fit(cell, split, evidence, definition int32) (_, _, _, _ int32) {
	b, f := t.batch, t.file
	cell = translate(t, cell, &t.cells, f.cells, &b.Cells.Rows, func(c *record.Cell) {
		c.Condition = t.condition(c.Condition)
	})
	split = t.split(split)
	if b.Cells.Rows[cell].Condition != b.Replicates.Rows[b.Splits.Rows[split].Replicate].Condition {
		t.run.isDamaged = true
	}
	return cell, split, translate(t, evidence, &t.evidence, f.evidence, &b.Evidence.Rows, nil),
		translate(t, definition, &t.definitions, f.definitions, &b.Definitions.Rows, nil)
}

// addScores takes the run's rows with its echoes over them.
func (t *translation) addScores() {
	run := t.run
	var rows, count int64
	ids := slices.AppendSeq(slices.Collect(maps.Keys(run.scores)), maps.Keys(run.echoes))
	slices.SortFunc(ids, func(a, b seriesID) int {
		return cmp.Or(cmp.Compare(a.metric, b.metric), cmp.Compare(a.cell, b.cell))
	})
	for _, id := range slices.Compact(ids) {
		rows += int64(len(run.scores[id]))
		scores := slices.Concat(run.echoes[id], run.scores[id])
		slices.SortStableFunc(scores, func(a, b record.Score) int { return cmp.Compare(a.Split, b.Split) })
		var series record.Series
		for _, s := range slices.CompactFunc(scores, func(a, b record.Score) bool { return a.Split == b.Split }) {
			count++
			if s.Status == derived {
				if i, found := searchSplit(run.scores[id], s.Split); found {
					t.file.keepComputed(run, id, run.scores[id][i])
				}
				continue
			}
			if run.Command == journal.Rescore {
				t.file.keepComputed(run, id, s)
			}
			series.Cell, s.Split, s.Evidence, s.Definition = t.fit(id.cell, s.Split, s.Evidence, s.Definition)
			series.Scores = append(series.Scores, s)
		}
		if series.Scores != nil {
			series.Metric = translate(t, id.metric, &t.metrics, run.metrics, &t.batch.Metrics, nil)
			t.batch.Series = append(t.batch.Series, series)
		}
	}
	run.isDamaged = run.isDamaged || rows != run.Added+run.Replaced || count != rows+run.Unchanged
}

func (t *translation) addCases() {
	b, run := t.batch, t.run
	var cases, members int64
	inOrder := func(a, b fit) int { return cmp.Or(cmp.Compare(a.cell, b.cell), cmp.Compare(a.split, b.split)) }
	for _, at := range slices.SortedFunc(maps.Keys(run.predictions), inOrder) {
		p := run.predictions[at]
		p.Cell, p.Split, p.Evidence, p.Definition = t.fit(p.Cell, p.Split, p.Evidence, p.Definition)
		b.Predictions = append(b.Predictions, p)
		cases += b.Evidence.Rows[p.Evidence].NTest
	}
	for _, m := range run.memberships {
		m.Split = t.split(m.Split)
		b.Memberships = append(b.Memberships, m)
		members += m.Size
	}
	run.isDamaged = run.isDamaged || cases < run.Predictions || members < run.Memberships
}

func (t *translation) addColumns() {
	b, run := t.batch, t.run
	b.Factors, b.Held = run.roles["factor"], run.roles["held"]
	for _, name := range run.roles["varying"] {
		b.Attributes = append(b.Attributes, record.Attribute{Name: name, Varies: true})
	}
	for _, name := range run.roles["attribute"] {
		values := map[int32]string{}
		for id, text := range run.attributes[name] {
			if t.replicates.Has(id) {
				values[t.replicates.Add(id)] = text
			}
		}
		b.Attributes = append(b.Attributes, record.Attribute{Name: name, Values: values})
	}
}
