package store

import (
	"maps"
	"slices"

	"ceteris/store/record"
)

// Current reads a benchmark's current facts as one batch. Ingesting it gives the same reports.
func (s *Snapshot) Current(benchmark string) *record.Batch {
	defer s.lock()()
	id := s.benchmarkID(benchmark)
	r := s.newReader()
	b := r.batch
	b.Factors, b.Held = s.columns(id, roleFactor), s.columns(id, roleHeld)
	for _, m := range s.metricsOf(id) {
		index := addMetric(b, record.Metric{Name: m.Name, Better: m.Better, Declared: true})
		for _, cell := range rows[int32](s.tx, `SELECT DISTINCT cell FROM score_pack WHERE metric = ?`, m.ID) {
			r.addSeries(index, cell, s.packed(m.ID, cell))
		}
	}
	r.addPredictions(selectPredictions+ofBenchmarkPredictions, id)
	r.addMemberships(`JOIN run ON run.id = m.run WHERE run.benchmark = ? AND `+isCurrentMembership, id)
	r.addContent()

	constant, _ := s.attributes(id)
	for _, name := range slices.Sorted(maps.Keys(constant)) {
		values := map[int32]string{}
		for replicate, text := range constant[name] {
			values[r.replicate(replicate)] = text
		}
		b.Attributes = append(b.Attributes, record.Attribute{Name: name, Values: values})
	}
	return b
}

func (t *tx) packed(metric, cell int32) []record.Score {
	return t.decodeScores(t.blobs(`SELECT data FROM score_pack WHERE metric = ? AND cell = ? ORDER BY first_split`, metric, cell)...)
}
