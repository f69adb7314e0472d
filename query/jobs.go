package query

import (
	"math"
	"slices"
	"strings"

	"ceteris/query/audit"
	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/store"
	"ceteris/store/record"
)

// Jobs is what is still to be run: each combination of some labels that has a missing or failed score.
type Jobs struct {
	Context
	Names []string
	Rows  [][]string // in natural order
	// Refusal holds every finding, those that no rerun would mend too. It is nil if there are none.
	Refusal *audit.Refusal
}

// gap is where a score is missing or failed.
type gap struct {
	*grid.Grid
	record.Model
	split int // -1 in a condition with no replicates yet
}

var jobLabels = map[string]func(gap) string{
	"family": func(g gap) string { return g.Family }, "strategy": func(g gap) string { return g.Strategy },
	"noise_block": func(g gap) string { return g.NoiseBlock },
	"replicate": func(g gap) string {
		if g.split < 0 {
			return ""
		}
		return g.Replicates[g.Splits[g.split].Replicate].Label
	},
	"split": func(g gap) string {
		if g.split < 0 {
			return ""
		}
		return g.Splits[g.split].Label
	},
}

// ListJobs gathers the gaps that Check would find by the named roles and factors.
func ListJobs(s *store.Snapshot, q Question, names []string) (*Jobs, error) {
	a, err := open(s, q, checkOnly)
	if err != nil {
		return nil, err
	}
	jobs := &Jobs{}
	var labels []func(gap) string
	for _, name := range names {
		label := jobLabels[record.Name(name)]
		if factor, isFactor := a.design.Factor(name); label == nil && isFactor {
			name, label = factor, func(g gap) string { return g.Condition.Value(factor) }
		} else if name = record.Name(name); label == nil {
			return nil, setting.Jobs.Usagef("there is no %q; choose from: %s", name,
				record.List(append(slices.Clone(a.design.Factors), "replicate", "split", "family", "strategy",
					"noise_block"), 40))
		}
		if !slices.Contains(jobs.Names, name) {
			jobs.Names, labels = append(jobs.Names, name), append(labels, label)
		}
	}
	parts, refusal, err := inspect(a, a.wholeGrid(a.design.Selected.Strategies),
		func(g *grid.Grid, passed *audit.Matrix) []string {
			if passed != nil || g.Sparse() {
				return nil
			}
			return a.jobsIn(g, labels)
		})
	if refusal != nil && refusal.Counts[audit.MissingCell]+refusal.Counts[audit.MissingScore] > 10*audit.AllFindings {
		return nil, refusal // no list of jobs mends a column in the wrong role
	}
	for _, job := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(parts...)))) {
		jobs.Rows = append(jobs.Rows, strings.Split(job, separator))
	}
	slices.SortFunc(jobs.Rows, func(a, b []string) int { return slices.CompareFunc(a, b, record.Compare) })
	jobs.Context, jobs.Refusal = a.context, refusal
	return jobs, err
}

// separator is a byte that no text in UTF-8 has.
const separator = "\xff"

func (a *session) jobsIn(g *grid.Grid, labels []func(gap) string) []string {
	var jobs record.Table[string]
	words := make([]string, len(labels))
	add := func(m record.Model, split int) {
		for i, label := range labels {
			words[i] = label(gap{g, m, split})
		}
		jobs.Add(strings.Join(words, separator))
	}
	for m := range g.Layout.Models() {
		cell := g.Cell(m)
		if cell == nil {
			if cell = new(grid.Cell); len(g.Splits) == 0 {
				add(m, -1)
			}
		}
		scores := g.Dense(cell)
		if a.audit.OwnSplits {
			scores = g.Filled(cell)
		}
		for split, x := range scores {
			if math.IsNaN(x) {
				add(m, split)
			}
		}
	}
	return jobs.Rows
}
