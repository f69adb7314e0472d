package fold

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

func byModel(p, q codec.Prediction) int { return cmp.Compare(p.Model, q.Model) }

// prediction is the one that stands on a fit, or nil.
func (s *State) prediction(at fit) *codec.Prediction {
	return find(s.splitByID[at.split].predictions, codec.Prediction{Model: at.model}, byModel)
}

func (a *applying) addPredictions() error {
	for i, supplied := range a.batch.Predictions {
		if err := a.addPrediction(int32(i), supplied); err != nil {
			return err
		}
	}
	return nil
}

// addPrediction applies the rules for scores to a prediction: a result beats a blank, equal ones fill each
// other's unrecorded fields, and anything else replaces what is stored.
func (a *applying) addPrediction(index int32, supplied record.Prediction) error {
	on, model := a.splitAt[supplied.Split], a.modelAt[supplied.Cell]
	at := fit{model, on.id}
	next := codec.Prediction{
		Model: model, Split: on.id, Evidence: a.evidenceAt[supplied.Evidence],
		Definition: a.definitionAt[supplied.Definition],
		Data:       supplied.Data, Positive: supplied.Positive, Status: supplied.Status,
	}
	origin := codec.Origin{Run: int32(a.run.ID), Index: index}
	a.predicted[at] = true
	changed := true
	if prior := a.prediction(at); prior != nil {
		if prior.Status == record.Result && next.Status == record.Blank {
			if a.judge != nil && a.judge.AsksAboutBlanks {
				return a.blankError(supplied.Place, at, "", prior.Run())
			}
			// A rescore that read this blank in another warehouse belongs to the result that beats it.
			prior.Origins, prior.Since = slices.Insert(prior.Origins, 0, origin), prior.Since+1
			return nil
		}
		differs := a.reconcile(prior, &next)
		if prior.Status != record.Result && !a.sameNumbers(prior, &next) &&
			!a.meetsFailure(prior.Run(), prior.Status, next.Status != record.Result) {
			differs = "the predictions differ from the failed ones"
		}
		if differs != "" && !a.overrides(prior.Run()) {
			what := differs + " in " + a.locate(prior.Run())
			return a.conflict(supplied.Place, a.Models.Rows[model], on, what, prior.Run())
		}
		next.Origins, next.Since = prior.Origins, prior.Since
		if !a.sameNumbers(prior, &next) {
			next.Since = len(prior.Origins)
		}
		changed = next.Since != prior.Since || next.Evidence != prior.Evidence || next.Definition != prior.Definition
		if changed {
			a.noteStale(at, differs != "" || prior.Status != record.Result)
		}
	}
	if changed {
		a.run.Changed = true
		a.run.Predictions += a.Evidence(next.Evidence).NTest
	}
	next.Origins = append(next.Origins, origin)
	on.predictions = put(on.predictions, next, byModel)
	a.delta.Predictions = append(a.delta.Predictions, Prediction{on.replicate.sheet.cells[model], next})
	return nil
}

// sameNumbers reports whether two predictions give the same score in every metric.
func (s *State) sameNumbers(p, q *codec.Prediction) bool {
	e, f := s.Evidence(p.Evidence), s.Evidence(q.Evidence)
	return p.Data == q.Data && p.Positive == q.Positive && e.Cases == f.Cases && e.Truth == f.Truth &&
		(p.Status == record.Marked) == (q.Status == record.Marked) // the data settle the rest of the status
}

// reconcile fills what next leaves unrecorded from an equal stored result, or says how the two differ.
func (s *State) reconcile(prior, next *codec.Prediction) (differs string) {
	if prior.Status != record.Result {
		return ""
	}
	merged, field := s.values.Reconcile(record.Score{Evidence: prior.Evidence, Definition: prior.Definition},
		record.Score{Evidence: next.Evidence, Definition: next.Definition})
	filled := *next
	filled.Evidence, filled.Definition = merged.Evidence, merged.Definition
	switch {
	case field == "case":
		return "one command must read all the predictions of a fit, and these test cases differ from those"
	case field != "":
		return "the " + field + " differs from that of the predictions"
	case prior.Data != next.Data || prior.Positive != next.Positive || next.Status == record.Marked:
		return "the predictions differ from those"
	}
	*next = filled
	return ""
}

// noteStale finds the scores that were computed from a fit's earlier predictions. A result was computed if its
// evidence has cases. A failure has no evidence, and only other numbers can mend it.
func (a *applying) noteStale(at fit, replaced bool) {
	for m := range int32(len(a.Metrics)) {
		scores := a.splitByID[at.split].replicate.sheet.series[seriesKey{m, at.model}]
		s := find(scores, codec.Score{Split: at.split}, bySplit)
		if s != nil && (a.Evidence(s.Evidence).Cases != "" || replaced && s.Status&codec.FromPredictions != 0) {
			a.stale[scoreKey{m, at}] = replaced
		}
	}
}

// refreshStale computes again each stale score that the run has not supplied itself.
func (a *applying) refreshStale() error {
	fits := map[int32][]fit{}
	for key := range a.stale {
		fits[key.metric] = append(fits[key.metric], key.fit)
	}
	for _, m := range slices.Sorted(maps.Keys(fits)) {
		if err := a.addComputed(record.Metric{Name: a.Metrics[m].Name, Computed: true}, fits[m]); err != nil {
			return err
		}
	}
	return nil
}

// addComputed scores the predictions that stand on some fits.
func (a *applying) addComputed(m record.Metric, fits []fit) error {
	index, err := a.metricIndex(m)
	if err != nil {
		return err
	}
	byCell, models := map[int32][]record.Score{}, map[int32]int32{}
	for _, at := range fits {
		cell := a.splitByID[at.split].replicate.sheet.cells[at.model]
		byCell[cell] = append(byCell[cell], a.compute(m.Name, at))
		models[cell] = at.model
	}
	for _, cell := range slices.Sorted(maps.Keys(byCell)) {
		if err := a.addSeries(index, models[cell], byCell[cell]); err != nil {
			return err
		}
	}
	return nil
}

// compute scores the predictions that stand on a fit. Predictions that do not suit the metric give a failure.
func (a *applying) compute(name string, at fit) record.Score {
	p := a.prediction(at)
	if p.Status == record.Marked {
		return record.Score{Split: at.split, Status: record.Marked | codec.FromPredictions}
	}
	key := a.computedKey(name, p)
	x, known := a.run.Computed[key]
	if !known {
		if a.run.Computed == nil {
			a.run.Computed = codec.Computed{}
		}
		x, _ = evaluate(name, a.sample(p, a.batch.Content))
		a.run.Computed[key] = x
	}
	if math.IsNaN(x) {
		return record.Score{Split: at.split, Status: record.Blank | codec.FromPredictions}
	}
	return record.Score{Split: at.split, Evidence: p.Evidence, Definition: p.Definition, Value: x}
}

func (s *State) computedKey(name string, p *codec.Prediction) record.Digest {
	return codec.ComputedKey(name, p.Data, s.Evidence(p.Evidence).Truth, p.Positive)
}

// evaluate gives NaN where there is no result.
func evaluate(name string, sample metric.Sample) (float64, error) {
	x, status, err := record.Evaluate(name, sample, record.Result)
	if status != record.Result {
		x = math.NaN()
	}
	return x, err
}

// content looks first in what is at hand.
func (s *State) content(digest record.Digest, atHand record.Content) []byte {
	if data, known := atHand[digest]; known {
		return data
	}
	return s.journal.Content(digest)
}

// sample joins predictions to their outcomes. Content that matches its digest always decodes.
func (s *State) sample(p *codec.Prediction, atHand record.Content) metric.Sample {
	sample := metric.Sample{Positive: p.Positive}
	for _, digest := range []record.Digest{s.Evidence(p.Evidence).Truth, p.Data} {
		columns, _ := record.DecodeColumns(s.content(digest, atHand))
		sample.Columns = append(sample.Columns, columns...)
	}
	return sample
}

func (s *State) cases(digest record.Digest, atHand record.Content) []string {
	ids, _ := record.DecodeCases(s.content(digest, atHand))
	return ids
}
