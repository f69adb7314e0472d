package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
	"ceteris/store/record"
)

// built is what a predictionBuilder makes of a group.
type built struct {
	evidence record.Evidence // only what the rows themselves show
	data     record.Digest
	status   record.Status
	metrics  []string
	scores   []float64 // by metric
	output   Output
	conflict *Conflict
}

// scoring is the metrics to compute from each table of predictions, beside the means of its scores.
type scoring map[*binding.Binding][]string

func (s scoring) of(b *binding.Binding, sample metric.Sample) []string {
	means, unscored := sample.Scores(), b.Rules.Metrics != nil && len(b.Rules.Metrics) == 0
	if b.Long && slices.ContainsFunc(sample.Columns, func(c metric.Column) bool { return c.Name == metric.Loss }) {
		means = append(means, metric.Loss)
	}
	if len(means) == 0 || unscored {
		return s[b]
	}
	return list.Union(s[b], means)
}

// joinCases turns the rows about cases into predictions, their scores, and memberships.
func joinCases(ctx context.Context, in Input, ix *index, blocks []*block) (result Result, err error) {
	metrics, err := chooseMetrics(in, ix.metrics.Rows)
	if err != nil {
		return result, err
	}
	rows, err := groupRows(ix, blocks)
	if err != nil {
		return result, err
	}
	all, err := buildAll(ctx, rows, metrics, ix.batch)
	rows.release()
	result.Conflict, result.Merges = rows.conflict, rows.merges
	for i := 0; i < len(all) && err == nil; i++ {
		result.Conflict = cmp.Or(result.Conflict, all[i].conflict)
	}
	for i := 0; i < len(all) && err == nil; i++ {
		g, made := &rows.groups[i], &all[i]
		if g.role != "" {
			ix.batch.Memberships = append(ix.batch.Memberships, record.Membership{
				Split: g.split, Model: g.model, Role: g.role, Cases: made.evidence.Cases, Size: made.evidence.NTest,
				Place: g.place,
			})
			continue
		}
		if err = addPrediction(ix, g, made); made.output.Truths != nil || made.output.Codes != nil {
			result.Outputs = append(result.Outputs, made.output)
		}
	}
	return result, err
}

// chooseMetrics settles what to compute. The names in scored are those of the call's scores.
func chooseMetrics(in Input, scored []string) (scoring, error) {
	chosen, hasRows := scoring{}, map[*binding.Binding]bool{}
	for _, p := range in.Parts {
		hasRows[p.Binding] = hasRows[p.Binding] || p.Rows > 0
	}
	for _, b := range in.Bindings {
		if b.Kind != binding.Predictions || !hasRows[b] {
			continue
		}
		names, choices := b.Rules.Metrics, strings.Join(metric.ComputableFrom(b.ValueNames), ", ")
		scores := b.Long || slices.ContainsFunc(b.ValueNames, mapping.IsCaseScore)
		if names == nil && b.Has(metric.Loss) {
			chosen[b] = []string{metric.Loss}
		}
		if names == nil && !scores {
			return nil, advice.Usagef("%s holds predictions; say what to compute from them with %s: %s",
				b.Path, advice.Metric.To("NAME"), choices)
		}
		for _, name := range names {
			if in.MetricsSelect && slices.Contains(scored, name) || !b.Predicts() && !b.Has(mapping.CaseScore(name)) {
				continue
			}
			if !metric.CanCompute(name) && !b.Has(mapping.CaseScore(name)) {
				return nil, advice.Usagef("%s cannot be computed from the predictions in %s; choose from %s",
					advice.Metric.To(name), b.Path, choices)
			}
			chosen[b] = append(chosen[b], metric.StoredName(name, columnsNamed(b.ValueNames)))
		}
	}
	return chosen, nil
}

func columnsNamed(names []string) metric.Sample {
	return metric.Sample{
		Columns: list.Each(names, func(name string) metric.Column { return metric.Column{Name: name} }),
	}
}

// buildAll gives each worker an equal share of the rows. Of the batch, they change only the content.
func buildAll(ctx context.Context, rows *caseRows, metrics scoring, batch *record.Batch) ([]built, error) {
	var failure parse.Earliest
	var running sync.WaitGroup
	all, content := make([]built, len(rows.groups)), &sharedContent{content: batch.Content}
	share := len(rows.rows)/parse.Workers() + 1
	for first, last := 0, 0; first < len(all); first = last {
		for n := 0; last < len(all) && n < share; last++ {
			n += rows.groups[last].end - rows.groups[last].start
		}
		from, to := first, last
		running.Go(func() {
			builder := &predictionBuilder{rows: rows, content: content, position: make([]int32, len(rows.caseIDs))}
			for i, n := from, 0; i < to && failure.Before(i) == nil; i++ {
				g := &rows.groups[i]
				sample := builder.build(g, &all[i])
				all[i].metrics = metrics.of(g.binding, sample)
				failure.Set(i, cmp.Or(ctx.Err(), builder.score(batch, g, sample, &all[i])))
				if n += g.end - g.start; from == 0 && n > share/10 {
					n = 0
					rows.collectGarbage()
				}
			}
		})
	}
	running.Wait()
	return all, failure.Before(math.MaxInt)
}

// sharedContent lets workers add to a batch's content.
type sharedContent struct {
	lock    sync.Mutex
	content record.Content
}

func (s *sharedContent) put(data []byte) record.Digest {
	digest := record.DigestOf(data)
	s.lock.Lock()
	defer s.lock.Unlock()
	if _, known := s.content[digest]; !known {
		s.content[digest] = data
	}
	return digest
}

// score computes the metrics of the group that p has just built.
func (p *predictionBuilder) score(batch *record.Batch, g *group, sample metric.Sample, to *built) error {
	for _, name := range to.metrics {
		value, status, err := record.Evaluate(name, sample, to.status)
		var inCase *metric.CaseError
		switch {
		case errors.As(err, &inCase):
			column := inCase.Column
			if i := slices.Index(g.binding.ValueNames, column); i >= 0 {
				column = g.binding.Values[i].Name
			}
			return field.Located(batch.Locate(p.rows.placeOf(p.first[inCase.Case])),
				field.Errorf(column, "%s", withRemedy(inCase.Reason, err)))
		case errors.Is(err, record.ErrTooLarge):
			return advice.Errorf("%s: the %s of %s is beyond the limit of ±%g; if the fit failed, "+
				"mark its rows with %s",
				batch.Locate(g.place), name, batch.Describe(g.model, g.split), record.MaxScore, advice.Failed)
		case err != nil:
			return field.Located(batch.Locate(g.place), advice.Errorf("%s", withRemedy(err.Error(), err)))
		case status == record.Marked:
			value = parse.Marked
		case status == record.Blank:
			value = math.NaN()
		}
		to.scores = append(to.scores, value)
	}
	if g.role == "" {
		to.output = outputOf(g, sample, to.metrics, to.status)
	}
	return nil
}

// withRemedy completes a metric's complaint with the setting that mends it.
func withRemedy(complaint string, err error) advice.Text {
	if r, ok := metric.RemedyOf(err); ok {
		return advice.Textf("%s with %s", complaint, advice.Name(r.Setting).To(strings.Fields(r.Value)...))
	}
	return advice.Textf("%s", complaint)
}

func addPrediction(ix *index, g *group, made *built) error {
	batch, evidence := ix.batch, made.evidence
	stated := batch.Evidence.Rows[g.provenance.evidence]
	if stated.NTest != 0 && stated.NTest != evidence.NTest && made.status == record.Result {
		return fmt.Errorf("%s: n_test is %d, but %s has predictions for %s; the file may be cut short",
			batch.Locate(g.place), stated.NTest, batch.Describe(g.model, g.split), record.Count(evidence.NTest, "case"))
	}
	evidence.Fingerprint, evidence.NTrain, evidence.Held = stated.Fingerprint, stated.NTrain, stated.Held
	provenance := provenanceID{evidence: batch.Evidence.Add(evidence), definition: g.provenance.definition}
	batch.Predictions = append(batch.Predictions, record.Prediction{
		Cell: g.cell, Split: g.split, Evidence: provenance.evidence, Definition: provenance.definition,
		Data: made.data, Positive: g.binding.Rules.Positive, Status: made.status, Place: g.place,
	})
	for i, name := range made.metrics {
		id := ix.seriesOf(name, g.cell)
		series := &batch.Series[id]
		series.Scores = append(series.Scores, newScore(g.split, provenance, made.scores[i], g.place))
		batch.Metrics[series.Metric].Computed = true
	}
	return nil
}
