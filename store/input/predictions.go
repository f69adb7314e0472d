package input

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// chooseMetrics settles what to compute from each table of predictions.
func (g *grouping) chooseMetrics() error {
	for _, l := range g.layouts {
		if l.kind != Predictions || l.rows == 0 {
			continue
		}
		names := l.rules.metrics
		if names == nil && l.has(metric.Loss) {
			names = []string{metric.Loss}
		}
		if names == nil {
			return record.Usagef("%s holds predictions; say what to compute from them with --metric NAME: %s", l.path, strings.Join(computableFrom(l), ", "))
		}
		for _, name := range names {
			if g.MetricsSelect && slices.Contains(g.metrics.Rows, name) {
				continue
			}
			if !metric.CanCompute(name) {
				return record.Usagef("%s cannot be computed from the predictions in %s; choose from %s",
					flagWith("metric", name), l.path, strings.Join(computableFrom(l), ", "))
			}
			g.computed[l] = append(g.computed[l], name)
		}
	}
	return nil
}

// computableFrom lists the metrics that find the columns they need in l, by trying each on two cases.
func computableFrom(l *layout) []string {
	var trial metric.Sample
	classes := 0
	for _, name := range l.valueNames {
		if strings.HasPrefix(name, metric.ClassPrefix) {
			if classes++; classes > 2 {
				continue
			}
			name = fmt.Sprint(metric.ClassPrefix, 2-classes)
		}
		trial.Columns = append(trial.Columns, metric.Column{Name: name, Values: []float64{1, 0}})
	}
	return slices.DeleteFunc(metric.Computable(), func(name string) bool {
		_, err := metric.Compute(name, trial)
		var value *metric.CaseError
		return err != nil && !errors.As(err, &value)
	})
}

// checkMetricFlags reports a --metric with nothing to compute from.
func (a *assembler) checkMetricFlags() error {
	if a.MetricsSelect || len(a.Mapping.Metric) == 0 || len(a.batch.Predictions) > 0 || len(a.batch.Series) == 0 {
		return nil
	}
	name := a.Mapping.Metric[0]
	return record.Usagef("%s says what to compute from predictions, and these files hold scores; to take only one column of scores use %s, or for rows, %s",
		flagWith("metric", name), flagWith("map", "value="+name), flagWith("where", "metric="+name))
}

func (s *sampler) score(g *group, sample metric.Sample) error {
	for _, name := range s.computed[g.layout] {
		value, err := metric.Compute(name, sample)
		var inCase *metric.CaseError
		switch {
		case errors.As(err, &inCase):
			col := column{name: inCase.Column}
			if i := slices.Index(g.layout.valueNames, inCase.Column); i >= 0 {
				col = g.layout.values[i]
			}
			return located(s.batch.Locate(s.placeOf(s.first[inCase.Case])), col.errorf("%s", inCase.Reason))
		case err != nil:
			return located(s.batch.Locate(g.place), err)
		case math.Abs(value) > record.MaxScore:
			return fmt.Errorf("%s: the %s of %s is beyond the limit of ±%g; if the fit failed, mark its rows with --failed",
				s.batch.Locate(g.place), name, s.batch.Describe(g.model, g.split), record.MaxScore)
		case g.status == record.Marked:
			value = markedValue
		}
		g.scores = append(g.scores, value+0)
	}
	return nil
}

func (g *grouping) addPrediction(p *group) error {
	stated := g.batch.Evidence.Rows[p.provenance.evidence]
	if stated.NTest != 0 && stated.NTest != p.evidence.NTest && p.status == record.Result {
		return fmt.Errorf("%s: n_test is %d, but %s has predictions for %s; the file may be cut short",
			g.batch.Locate(p.place), stated.NTest, g.batch.Describe(p.model, p.split), record.Count(p.evidence.NTest, "case"))
	}
	p.evidence.Fingerprint, p.evidence.NTrain, p.evidence.Held = stated.Fingerprint, stated.NTrain, stated.Held
	p.provenance.evidence = g.batch.Evidence.Add(p.evidence)
	g.batch.Predictions = append(g.batch.Predictions, record.Prediction{
		Cell: p.cell, Split: p.split, Evidence: p.provenance.evidence, Definition: p.provenance.definition,
		Data: p.data, Positive: p.layout.rules.positive, Status: p.status, Place: p.place,
	})
	for i, name := range g.computed[p.layout] {
		id := g.seriesID(name, p.cell)
		series := &g.batch.Series[id]
		series.Scores = append(series.Scores, newScore(p.split, p.provenance, p.scores[i], p.place))
		if m := &g.batch.Metrics[series.Metric]; !m.Computed {
			if m.Computed = true; metric.Convention(name) != "" {
				g.notes.add(metric.Convention(name))
			}
		}
	}
	return nil
}

// seekPositive looks for the positive class among the current outcomes.
func (s *sampler) seekPositive(label string) {
	if label == s.positiveSought {
		return
	}
	s.positiveSought = label
	x, isNumber := record.Number(label)
	if !isNumber {
		x, isNumber = boolean(label)
	}
	for _, truth := range s.outcomes {
		if truth.Labels == nil && isNumber && slices.Contains(truth.Values, x) || slices.Contains(truth.Labels, label) {
			s.lock.Lock()
			s.positives[label] = true
			s.lock.Unlock()
		}
	}
}

// checkPositives reports a --positive that is no class, which would make every case negative.
func (g *grouping) checkPositives() error {
	for _, l := range g.layouts {
		label := l.rules.positive
		if l.kind != Predictions || l.rows == 0 || !l.has(metric.Truth) || label == "" || g.positives[label] {
			continue
		}
		message := fmt.Sprintf("%s is the truth of no case in %s", flagWith("positive", label), l.path)
		if labels := without(g.texts, strings.ToLower, []string{"", "na", "nan", "null"}); len(labels) > 0 {
			slices.Sort(labels)
			message += "; its classes are " + record.List(labels, 10)
		}
		return record.Usagef("%s", message)
	}
	return nil
}
