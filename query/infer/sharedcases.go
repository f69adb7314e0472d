package infer

import (
	"math"
	"slices"

	"ceteris/query/audit"
	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/stats/jackknife"
	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// onSharedCases scores a row's cells again, on the test cases for which they all have a value. Each part gets a
// condition of its own that holds just those scores, so that nothing after this need know of the other cases.
func (e *Engine) onSharedCases(parts []part, s *scratch) error {
	if parts[0].Drop != audit.TestCases {
		return nil
	}
	all, by := parts[0].Predicted.TestCases, record.Table[record.Model]{}
	models := map[*condition][]record.Model{}
	fits, having := 0, make([]int, len(all))
	for _, p := range parts {
		if p.Drop != audit.TestCases || !slices.Equal(p.Predicted.TestCases, all) {
			return errOtherCases
		}
		for _, m := range slices.AppendSeq(slices.Clone(p.Together), p.Models()) {
			if slices.Contains(models[p.condition], m) {
				continue
			}
			models[p.condition] = append(models[p.condition], m)
			for _, f := range p.Predicted.Fits[p.Index(m)] {
				if fits++; len(f.Cases) < len(all) {
					by.Add(m)
				}
				for _, place := range f.Places {
					having[place]++
				}
			}
		}
	}
	shared, leftOut := make([]bool, len(all)), []string{}
	for place, count := range having {
		if shared[place] = count == fits; !shared[place] {
			leftOut = append(leftOut, all[place])
		}
	}
	narrowed := map[*condition]*condition{}
	for i, p := range parts {
		if narrowed[p.condition] == nil {
			narrowed[p.condition] = new(condition)
			if err := e.prepare(narrowed[p.condition], p.OnCases(models[p.condition], shared)); err != nil {
				return err
			}
		}
		if parts[i] = narrowed[p.condition].bind(p.Difference, s); !parts[i].SameOutcomes(parts[0].Matrix) {
			return errOtherCases
		}
	}
	slices.SortFunc(by.Rows, record.Model.Compare)
	parts[0].kept.cases = grid.Sorted(leftOut)
	parts[0].kept.Dropped = Dropped{Count: len(leftOut), By: by.Rows, EstimateMin: math.NaN(), EstimateMax: math.NaN()}
	return nil
}

// readSharedCases is readPredictions for a matrix that may leave out cases. Only one that was narrowed to a row's
// cases has anything to read.
func (c *condition) readSharedCases() (err error) {
	if !c.SharedCases {
		return nil
	}
	first := c.Predicted.Fits[0][0]
	c.predictions = &predictions{truth: first.Columns[:first.Outcomes], cells: make([]*jackknife.Cell, len(c.Columns))}
	for i, fits := range c.Predicted.Fits {
		var seeds []metric.Sample
		for _, f := range fits {
			seeds = append(seeds, f.Sample)
		}
		if !c.Columns[i].Gaps && err == nil {
			c.predictions.cells[i], err = jackknife.NewCell(c.Metric.Name, seeds)
		}
	}
	return err
}

var errOtherCases = advice.Usagef("these levels were tested on different cases, so %s cannot join them: "+
	"read the rows of each level", setting.Unit.To("case"))

func droppedCases(k kept) []Caveat {
	names := make([]string, len(k.By))
	for i, m := range k.By {
		names[i] = m.String()
	}
	return caveat(DroppedFits, "%s left out (%s), for lack of a value in %s. The result speaks only of cases that "+
		"have one, and values are rarely missing at random.",
		record.Count(k.Count, "test case"), record.List(k.cases, 4), record.List(names, 3))
}
