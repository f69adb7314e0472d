package fold

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

func (a *applying) addScores() error {
	metrics := map[int32]int32{}
	var scores []record.Score
	for _, series := range a.batch.Series {
		if len(series.Scores) == 0 {
			continue
		}
		m, model := a.batch.Metrics[series.Metric], a.modelAt[series.Cell]
		if _, known := metrics[series.Metric]; !known {
			index, err := a.metricIndex(m)
			if err != nil {
				return err
			}
			metrics[series.Metric] = index
		}
		scores = scores[:0]
		for _, s := range series.Scores {
			s.Split = a.splitAt[s.Split].id
			s.Evidence, s.Definition = a.evidenceAt[s.Evidence], a.definitionAt[s.Definition]
			if m.Computed {
				s = a.followPredictions(m.Name, model, s)
			}
			scores = append(scores, s)
		}
		if err := a.addSeries(metrics[series.Metric], model, scores); err != nil {
			return err
		}
	}
	return nil
}

// followPredictions makes a score that the run computed agree with the predictions that stand. Those may be better
// than the run's own, which were blank, or may have more recorded about them.
func (a *applying) followPredictions(name string, model int32, s record.Score) record.Score {
	at := fit{model, s.Split}
	switch {
	case a.run.Supply.Verbatim && s.Status != record.Result:
		s.Status |= codec.FromPredictions
	case a.run.Supply.Verbatim || !a.predicted[at]:
	case s.Status != record.Result:
		computed := a.compute(name, at)
		computed.Place = s.Place
		return computed
	case a.Evidence(s.Evidence).Cases != "":
		p := a.prediction(at)
		s.Evidence, s.Definition = p.Evidence, p.Definition
	}
	return s
}

// addSeries settles scores of one metric and cell, which hold the state's ids, against the stored ones.
func (a *applying) addSeries(metric, model int32, supplied []record.Score) error {
	slices.SortFunc(supplied, func(a, b record.Score) int { return cmp.Compare(a.Split, b.Split) })
	sh, key := a.splitByID[supplied[0].Split].replicate.sheet, seriesKey{metric, model}
	scores := sh.series[key]
	stored, changes := len(scores), Series{Metric: metric, Cell: sh.cells[model]}
	if stored == 0 {
		scores = make([]codec.Score, 0, len(supplied))
	}
	for _, next := range supplied {
		i, found := slices.BinarySearchFunc(scores[:stored], codec.Score{Split: next.Split}, bySplit)
		if !found {
			i = len(scores)
			scores = append(scores, a.asStored(next))
			a.run.Added++
		} else {
			prior := scores[i]
			var err error
			if scores[i], err = a.settle(scoreKey{metric, fit{model, next.Split}}, prior, next); err != nil {
				return err
			}
			if scores[i].Run == prior.Run {
				a.run.Unchanged++
				continue
			}
			changes.Replaced = append(changes.Replaced, prior)
			a.run.Replaced++
			if prior.Status == record.Result && scores[i].Status == record.Result && scores[i].Value == prior.Value {
				a.run.Confirmed++
			}
		}
		a.run.Changed = true
		if scores[i].Status != record.Result {
			a.run.Failed++
		}
		if stored > 0 {
			changes.Scores = append(changes.Scores, scores[i])
		}
	}
	if stored == 0 {
		changes.Scores = scores
	} else if len(scores) > stored && scores[stored].Split < scores[stored-1].Split {
		slices.SortFunc(scores, bySplit)
	}
	sh.series[key] = scores
	a.delta.Series = append(a.delta.Series, changes)
	a.InMemory += len(scores) - stored
	return nil
}

// settle gives what stands when a key that holds prior is supplied with next. It has the run of prior unless
// its value or its evidence has changed.
func (a *applying) settle(key scoreKey, prior codec.Score, next record.Score) (codec.Score, error) {
	withdrawn := a.stale[key] // it came from predictions that this run has replaced
	delete(a.stale, key)
	old, given := asSupplied(prior), next
	given.Status &^= codec.FromPredictions

	standing, differs := a.values.Reconcile(old, given)
	switch {
	case withdrawn:
		standing = next
	case old.Status != record.Result && given.Status != record.Result:
		standing.Status |= prior.Status & codec.FromPredictions
		if !a.run.Supply.Verbatim {
			standing.Status |= next.Status & codec.FromPredictions
		}
	case old.Status != record.Result:
		if !a.meetsFailure(int64(prior.Run), old.Status, false) {
			return prior, a.scoreConflict(key, old, given, "value", int64(prior.Run))
		}
	case next.Status == record.Blank && a.judge != nil && a.judge.AsksAboutBlanks:
		return prior, a.blankError(next.Place, key.fit, a.Metrics[key.metric].Name, int64(prior.Run))
	case differs != "" || given.Status == record.Marked:
		if !a.overrides(int64(prior.Run)) {
			return prior, a.scoreConflict(key, old, given, cmp.Or(differs, "value"), int64(prior.Run))
		}
		standing = next
	}

	settled := a.asStored(standing)
	if settled.Status != record.Result && prior.Status != record.Result { // in SQL, all failures are alike
		settled.Run = prior.Run
		a.run.Changed = a.run.Changed || asSupplied(settled).Status != old.Status
	} else if asSupplied(settled) == old {
		settled.Run = prior.Run
	}
	return settled, nil
}

func (a *applying) asStored(s record.Score) codec.Score {
	return codec.Score{
		Split: s.Split, Evidence: s.Evidence, Definition: s.Definition, Run: int32(a.run.ID), Status: s.Status,
		Value: s.Value + 0, // SQLite has no −0
	}
}

func asSupplied(s codec.Score) record.Score {
	return record.Score{
		Split: s.Split, Evidence: s.Evidence, Definition: s.Definition, Status: s.Status &^ codec.FromPredictions,
		Value: s.Value,
	}
}

func (a *applying) scoreConflict(key scoreKey, prior, next record.Score, differs string, earlier int64) error {
	name := a.Metrics[key.metric].Name
	what := fmt.Sprintf("%s has another %s than in %s", name, differs, a.locate(earlier))
	if differs == "value" {
		value := func(s record.Score) string {
			if s.Status != record.Result {
				return "marked as failed"
			}
			return strconv.FormatFloat(s.Value, 'g', -1, 64)
		}
		what = fmt.Sprintf("%s is %s here, but %s in %s", name, value(next), value(prior), a.locate(earlier))
	}
	return a.conflict(next.Place, a.Models.Rows[key.model], a.splitByID[key.split], what, earlier)
}
