package store

import (
	"cmp"
	"maps"
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// Known is what standing runs have settled about a benchmark, which need not exist yet.
func (s *Snapshot) Known(benchmark string) record.Known {
	defer s.lock()()
	id := s.benchmarkID(benchmark)
	known := record.Known{
		Factors: s.columns(id, roleFactor), Held: s.columns(id, roleHeld), Directions: map[string]metric.Direction{},
		Readings: s.readings(id), Labels: modelLabels(s.conditionsOf(id)),
	}
	known.Labels[record.RoleReplicate], known.Labels[record.RoleSplit] = s.splitLabels(s.conditionIDs(id))
	for _, m := range s.metricsOf(id) {
		known.Directions[m.Name] = m.Better
	}
	for _, run := range s.amendments(benchmark) {
		known.Amendments = append(known.Amendments, record.Amendment{Run: run.ID, Changes: run.Amendment})
	}
	return known
}

// storeReadings keeps them as content, so that a thousand jobs that read alike cost one.
func (w *writer) storeReadings() error {
	var ids record.Table[int32]
	for _, r := range w.batch.Readings {
		data := codec.AppendRow(nil, codec.AppendValues(nil, r.Header, r.Rules))
		ids.Add(w.internContent(record.DigestOf(data), data))
	}
	for _, id := range ids.Rows {
		w.addRow(readingTable, w.run.ID, id)
	}
	return nil
}

func (t *tx) readingByID(id int32) (reading record.Reading) {
	t.fail(codec.EachRow(t.contentOf(t.digestByID(id)), func(r *codec.Row) {
		reading = record.Reading{Header: r.Text(), Rules: r.Text()}
	}))
	return reading
}

func (t *tx) readings(benchmark int32) (all []record.Reading) {
	runs, last := t.standingRuns(benchmark), map[int32]int64{}
	t.checked(readingTable, nil, func(r *codec.Row) {
		run, id := r.Int(), r.ID()
		if _, isOurs := slices.BinarySearch(runs, run); isOurs {
			last[id] = max(last[id], run)
		}
	})
	for _, id := range slices.Sorted(maps.Keys(last)) {
		reading := t.readingByID(id)
		reading.Run = last[id]
		all = append(all, reading)
	}
	slices.SortStableFunc(all, func(a, b record.Reading) int { return cmp.Compare(a.Run, b.Run) })
	return all
}
