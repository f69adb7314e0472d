package infer

import (
	"math"

	"ceteris/query/setting"
	"ceteris/stats"
	"ceteris/stats/jackknife"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// measureCases takes the test cases, or their clusters, as the sample.
func (e *Engine) measureCases(m *measurement, parts []part) error {
	m.method = Jackknife
	if m.units == 0 {
		return nil
	}
	var terms []jackknife.Term
	for _, p := range parts {
		if p.predictions.cases != parts[0].predictions.cases ||
			p.predictions.outcomes != parts[0].predictions.outcomes {
			return errOtherCases
		}
		for i, term := range p.Net() {
			cell, err := p.jackknifed(p.columns[i], p.kept)
			if err != nil {
				return err
			}
			if term.Weight != 0 {
				terms = append(terms, jackknife.Term{Cell: cell, Weight: term.Weight})
			}
		}
	}
	tolerance := m.tolerances[0]
	m.values, m.labels, m.tolerances = nil, nil, nil
	j := jackknife.Combine(terms)
	m.sample = Sample{Size: j.Units, Clustered: j.Clustered, Cases: j.Cases, Seeds: j.Seeds}
	e.useJackknife(m, j, tolerance)
	return nil
}

// readClusters finds each replicate's group.
func (c *condition) readClusters(attribute string) error {
	c.clusters = make(map[string]string, len(c.Replicates))
	for _, r := range c.Replicates {
		if c.clusters[r.Label] = c.Design.Study.Attributes[attribute][r.ID]; c.clusters[r.Label] == "" && r.ID != 0 {
			return advice.Usagef("%s: replicate %s has no %s; record it, or leave that replicate out with %s",
				setting.Cluster.To(attribute), r.Label, attribute, setting.Where.To("replicate!="+r.Label))
		}
	}
	return nil
}

// measureClusters takes groups of replicates as the sample.
func (e *Engine) measureClusters(m *measurement, parts []part) error {
	m.method = Jackknife
	var names record.Table[string]
	clusters := make([]int, len(m.labels))
	for i, label := range m.labels {
		clusters[i] = int(names.Add(parts[0].clusters[label]))
		for _, p := range parts[1:] {
			if p.clusters[label] != parts[0].clusters[label] {
				return advice.Usagef("replicate %s has a different %s at each of these levels, so %s cannot join them: "+
					"look at each level on its own",
					label, e.Cluster, setting.Cluster)
			}
		}
	}
	if m.sample = (Sample{Size: len(names.Rows), Clustered: true}); m.units > 0 {
		j := jackknife.Combine([]jackknife.Term{{Cell: jackknife.MeanCell(m.values, clusters), Weight: 1}})
		e.useJackknife(m, j, stats.Mean(m.tolerances))
	}
	return nil
}

func (e *Engine) useJackknife(m *measurement, j jackknife.Estimate, tolerance float64) {
	m.units, m.stdError = m.sample.Size, math.NaN()
	switch {
	case j.Untested != nil:
		m.obstacles = shortfall(*j.Untested)
	case j.Adjusted:
		m.method, m.zero = BonettPrice, j.Constant && m.estimate == 0
		e.useT(m, stats.T{Mean: j.Center, StdError: j.StdError, DF: j.DF}, 0)
	case j.Constant:
		m.stdError = 0
		m.useSigns(m.units, tolerance)
	default:
		e.useT(m, stats.T{Mean: m.estimate, StdError: j.StdError, DF: j.DF}, j.Skew)
	}
}

// shortfall says why a jackknife could not be trusted.
func shortfall(s jackknife.Shortfall) []Caveat {
	few := func(code Code, what string) []Caveat {
		return caveat(code, "An interval needs %d %s, and there are %d.", s.Need, what, s.Have)
	}
	switch s.Reason {
	case jackknife.FewCases:
		return few(FewCases, "test cases")
	case jackknife.FewClusters:
		return few(FewClusters, "clusters")
	case jackknife.FewEvents:
		return few(FewCases, "events")
	case jackknife.FewOfClass:
		return few(FewCases, "cases of the rarer class")
	case jackknife.TwoSeeds:
		return caveat(FewSeeds,
			"Two seeds cannot show how much a refit varies. Run three or more, or speak of one fit with %s.",
			setting.Where.To("split=LABEL"))
	case jackknife.Unpaired:
		return caveat(FewSeeds, "These models were fitted with different numbers of seeds. "+
			"An interval over test cases needs the same number for each, or a single fit.")
	case jackknife.ClustersDiffer:
		return caveat(ClustersDiffer, "These cells do not put the cases in the same clusters. "+
			"Give each the same cluster column, and ingest with %s.",
			advice.Replace)
	}
	return caveat(FewCases,
		"The metric is undefined without one of the cases or clusters, so there is no interval. Test on more.")
}
