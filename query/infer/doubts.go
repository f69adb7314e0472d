package infer

import (
	"fmt"
	"slices"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/setting"
	"ceteris/stats/diagnose"
	"ceteris/store/record"
)

// The doubts: patterns that mean that the numbers are probably not what they claim to be.
const (
	CopiedReplicates Code = "copied_replicates"
	SharedCases      Code = "shared_cases"
	SameTestCases    Code = "same_test_cases"
	OracleBaseline   Code = "oracle_baseline"
	RepeatedValue    Code = "repeated_value"
	BelowChance      Code = "below_chance"
	MixedScale       Code = "mixed_scale"
)

// Doubts lists them all.
var Doubts = []Code{CopiedReplicates, SharedCases, SameTestCases, OracleBaseline, RepeatedValue, BelowChance, MixedScale}

func doubt(code Code, format string, args ...any) []Caveat {
	return []Caveat{{Code: code, Note: setting.Textf(format, args...), Doubt: true}}
}

// studyOf shows the detectors the scores as they were stored, with no fallback's among them.
func (e *Engine) studyOf(c *condition) diagnose.Study {
	return c.study.get(func() diagnose.Study {
		s := diagnose.Study{Cells: make([][]float64, len(c.Columns)), Starts: make([]int, len(c.Replicates)+1), Metric: e.traits}
		for i := range c.Columns {
			s.Cells[i] = c.Columns[i].Observed
		}
		for i, r := range c.Replicates {
			s.Starts[i+1] = r.End
		}
		return s
	})
}

// ofCells is what each of a row's own cells shows.
func ofCells(e *Engine, s subject) (all []Caveat) {
	for _, p := range s.parts {
		for _, column := range p.columns {
			facts := &p.cells[column.Index]
			all = append(all, facts.signs.get(func() []Caveat { return e.cellSigns(p.condition, column) })...)
			if s.contrast != nil && slices.Contains(s.contrast.Baselines, column.Strategy) {
				all = append(all, facts.asBaseline.get(func() []Caveat { return e.oracleBaseline(p.condition, column) })...)
			}
		}
	}
	return all
}

func (e *Engine) cellSigns(c *condition, column *audit.Column) (all []Caveat) {
	study := e.studyOf(c)
	if copied, found := study.Copies(column.Index); found {
		all = append(all, doubt(CopiedReplicates, "%s has the same scores on replicates %s and %s, as if its seed had not changed. Run it with a new seed for each.",
			column.Model, c.labels[copied.A], c.labels[copied.B])...)
	}
	if repeat, found := study.Repeated(column.Index); found {
		all = append(all, doubt(RepeatedValue, "%s has the value %v %d times. If that stands for a failed fit, ingest again with %s %s.",
			column.Model, repeat.Value, repeat.Count, setting.Failed.To(fmt.Sprint("value=", repeat.Value)), setting.Replace)...)
		all[len(all)-1].Doubt = !repeat.Degenerate
	}
	if mean, found := study.BelowChance(column.Index); found {
		all = append(all, doubt(BelowChance, "%s scores %.2f, far below chance, as if its risk or class were reversed. Mend that, and ingest with %s.",
			column.Model, mean, setting.Replace)...)
	}
	return all
}

// oracleBaseline compares the baseline with every other strategy of its family, selected or not.
func (e *Engine) oracleBaseline(c *condition, baseline *audit.Column) []Caveat {
	isRival := func(m record.Model) bool {
		return m.Strategy != baseline.Strategy && contrast.Strategies.With(m, baseline.Strategy) == baseline.Model
	}
	var rivals [][]float64
	for i := range c.Columns {
		if isRival(c.Columns[i].Model) {
			rivals = append(rivals, c.Columns[i].Observed)
		}
	}
	for _, cell := range c.Beside {
		if isRival(cell.Model) {
			rivals = append(rivals, c.Dense(cell))
		}
	}
	if !e.studyOf(c).Oracle(baseline.Index, rivals) {
		return nil
	}
	return doubt(OracleBaseline, "%s always equals the best of other strategies on the test data, so it seems to be picked there, which flatters it. "+
		"Pick it on training data, or name each candidate with %s.", baseline.Model, setting.BestOf)
}

func mixedScale(e *Engine, s subject) []Caveat {
	scales, columns := make([]diagnose.Scale, 0, 4), columnsOf(s.parts)
	for _, p := range s.parts {
		for _, column := range p.columns {
			scales = append(scales, p.cells[column.Index].scale.get(func() diagnose.Scale { return e.studyOf(p.condition).Scale(column.Index) }))
		}
	}
	fractions, percentages, found := diagnose.MixedScale(scales)
	if !found {
		return nil
	}
	return doubt(MixedScale, "%s has fractions where %s has percentages. Put them on one scale, and ingest with %s.",
		columns[fractions].Model, columns[percentages].Model, setting.Replace)
}

// designSigns is what a condition's replicates and splits show, and so holds for all its rows.
func (e *Engine) designSigns(c *condition) (all []Caveat) {
	study := e.studyOf(c)
	if copied, found := study.CopiedThroughout(); found {
		all = doubt(CopiedReplicates, "Replicates %s and %s are identical in every cell, as if the seed had not changed. Run each with a new seed.",
			c.labels[copied.A], c.labels[copied.B])
	}
	if c.facts() == nil {
		return all
	}
	sets := c.testSets()
	if e.Method == CorrectedT && diagnose.SameTestCases(sets) {
		all = append(all, doubt(SameTestCases, "Every split has the same test cases, so these are seeds and not folds. Ingest the predictions, and use %s.",
			byCase)...)
	}
	sharing, found := diagnose.SharedCases(sets, study.Starts, func(split int) (cases diagnose.Cases) {
		f := c.facts()[split]
		if cases.IDs = c.Design.Source.Cases(record.Digest(f.Cases)); f.truth != "" {
			cases.Outcomes = c.Design.Source.Columns(f.truth)
		}
		return cases
	})
	if found {
		all = append(all, doubt(SharedCases, "Replicates %s and %s share their cases, so they may be splits of one data set. If so, ingest them as splits and use %s.",
			c.labels[sharing.A], c.labels[sharing.B], setting.Method.To(string(CorrectedT)))...)
		all[len(all)-1].Doubt = sharing.Kind.Withholds()
	}
	return all
}
