package fold

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/internal/codec"
	"ceteris/store/internal/journal"
	"ceteris/store/record"
)

// Rescore gives an entry the supply that computes metrics from all the current predictions.
func (s *State) Rescore(e *journal.Entry, metrics []string) error {
	s.readAll()
	supply := NewRescore()
	e.Supply, e.Computed = supply.Supply, codec.Computed{}
	var predictions, ofOneCase int
	for _, on := range s.splitByID {
		if on == nil {
			continue
		}
		outcomes := record.Content{} // every cell on the split needs them
		for _, p := range on.predictions {
			truth := s.Evidence(p.Evidence).Truth
			outcomes[truth] = s.content(truth, outcomes)
			sample := s.sample(&p, outcomes)
			if err := s.rescoreOne(e, supply, &p, sample, metrics); err != nil {
				return err
			}
			predictions++
			if s.Evidence(p.Evidence).NTest == 1 && len(sample.Scores()) == 0 {
				ofOneCase++
			}
		}
	}
	if len(supply.Rescored) == 0 {
		return cmp.Or(checkComputable(metrics, metric.Sample{}),
			fmt.Errorf("benchmark %s has no predictions to score: ingest per-case predictions first", e.Benchmark))
	}
	for _, name := range metrics {
		if meant := metric.ForOneCase(name); meant != name && 2*ofOneCase > predictions {
			return advice.Errorf("most splits have one test case. The mean of %s over single cases is not the %[1]s "+
				"of all the cases together. Use %s, or ingest the predictions again with %s %s",
				name, advice.Metric.To(cmp.Or(meant, "NAME")),
				advice.Metric.To(name), advice.AsWritten.To(name+"=@one-case"))
		}
	}
	return nil
}

func (s *State) rescoreOne(
	e *journal.Entry, supply *RescoreSupply, p *codec.Prediction, sample metric.Sample, metrics []string,
) error {
	if err := checkComputable(metrics, sample); err != nil {
		return err
	}
	var names record.Table[string]
	for _, name := range metrics {
		names.Add(metric.StoredName(name, sample))
	}
	for _, name := range names.Rows {
		m := record.Metric{Name: name, Better: metric.DirectionOf(name), Computed: true}
		if i := slices.IndexFunc(s.Metrics, func(m codec.Metric) bool { return m.Name == name }); i >= 0 {
			m.Better = s.Metrics[i].Better
		} else if m.Better == "" {
			return fmt.Errorf("ceteris does not know whether a higher %s is better. Ingest its file again, "+
				"and give the direction", name)
		}
		for _, origin := range p.Origins[p.Since:] {
			supply.Add(m, s.journal.Entry(int64(origin.Run)).UID, origin.Index)
		}
		if p.Status == record.Marked {
			continue
		}
		x, err := evaluate(name, sample)
		if bad, ok := errors.AsType[*metric.CaseError](err); ok {
			if ids := s.cases(s.Evidence(p.Evidence).Cases, nil); bad.Case < len(ids) {
				err = fmt.Errorf("case %s, %w", ids[bad.Case], err)
			}
		}
		if err != nil {
			return fmt.Errorf("cannot compute %s for %s: %w", name,
				s.describe(s.Models.Rows[p.Model], s.splitByID[p.Split]), err)
		}
		e.Computed[s.computedKey(name, p)] = x
	}
	return nil
}

func checkComputable(metrics []string, sample metric.Sample) error {
	for _, name := range metrics {
		if !metric.CanCompute(name) && !slices.Contains(sample.Scores(), name) {
			return record.Usagef("%s cannot be computed; choose from: %s",
				name, strings.Join(append(metric.Computable(), sample.Scores()...), ", "))
		}
	}
	return nil
}

// RescoreSupply gathers the supply of a rescore.
type RescoreSupply struct {
	*codec.Supply
	metrics record.Table[record.Metric]
	lists   record.Table[[2]string]
}

// NewRescore starts a supply that asks for nothing.
func NewRescore() *RescoreSupply {
	return &RescoreSupply{Supply: &codec.Supply{Batch: record.NewBatch()}}
}

// Add asks for a metric of one prediction that a run supplied.
func (r *RescoreSupply) Add(m record.Metric, uid string, index int32) {
	i := r.lists.Add([2]string{m.Name, uid})
	if int(i) == len(r.Rescored) {
		r.Rescored = append(r.Rescored, codec.Rescored{Metric: r.metrics.Add(m), Run: uid})
		r.Metrics = r.metrics.Rows
	}
	r.Rescored[i].Index = append(r.Rescored[i].Index, index)
}

// addRescored scores each fit on which one of the rescore's predictions was supplied. Those of a retracted run
// are gone, so their scores go with them. If a merge has put a replacement before the rescore, that is scored.
func (a *applying) addRescored() error {
	if len(a.run.Supply.Rescored) == 0 {
		return nil
	}
	wanted := map[codec.Origin][]int32{}
	for _, r := range a.run.Supply.Rescored {
		if supplier := a.journal.Find(r.Run); supplier != nil {
			for _, index := range r.Index {
				origin := codec.Origin{Run: int32(supplier.ID), Index: index}
				wanted[origin] = append(wanted[origin], r.Metric)
			}
		}
	}
	a.readAll()
	fits := make([]record.Table[fit], len(a.batch.Metrics))
	for _, on := range a.splitByID {
		if on == nil {
			continue
		}
		for _, p := range on.predictions {
			for _, origin := range p.Origins {
				for _, m := range wanted[origin] {
					fits[m].Add(fit{p.Model, on.id})
				}
			}
		}
	}
	for i, m := range a.run.Supply.Metrics {
		if len(fits[i].Rows) > 0 {
			if err := a.addComputed(m, fits[i].Rows); err != nil {
				return err
			}
		}
	}
	return nil
}
