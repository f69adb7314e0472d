package query

import (
	"math"
	"slices"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// axisCalled finds what a name stands for among the things that rows can be joined over.
func (a *session) axisCalled(asked advice.Name, name string) (Axis, error) {
	d, folded := a.design, record.Name(name)
	factor, isFactor := d.Factor(name)
	switch {
	case Axis(folded) == NoiseBlocks || Axis(folded) == Families && asked == setting.Average:
		return Axis(folded), nil
	case folded == "replicate":
		return "", asked.Usagef("replicates are what every row is already a mean over; leave out %s",
			setting.By.To("replicate"))
	case isFactor && Axis(factor) != AllCells:
		return Axis(factor), nil
	case d.Study.Attributes[folded] != nil:
		return "", asked.Usagef("%s is a replicate attribute; to treat it as a factor, add %s", name,
			setting.By.To(name))
	}
	choices := slices.Clone(d.Factors)
	if asked != setting.Trend {
		choices = append(choices, string(Families))
	}
	if len(d.All.NoiseBlocks) > 1 {
		choices = append(choices, string(NoiseBlocks))
	}
	if len(choices) == 0 {
		return "", asked.Usagef("this benchmark has no factors; name them at ingest with %s", advice.Condition)
	}
	return "", asked.Usagef("there is no factor %q; choose from: %s", name, record.List(choices, 40))
}

// checkJoinedNames refuses names that mean nothing in any question, so that a plan's mistake is never passed over.
func (a *session) checkJoinedNames() (err error) {
	for _, asked := range []advice.Name{setting.Across, setting.Average, setting.Trend} {
		for _, name := range a.Settings[asked] {
			if err == nil && (asked != setting.Across || a.acrossLevels()) {
				_, err = a.axisCalled(asked, name)
			}
		}
	}
	return err
}

// joinable is axisCalled for one comparison.
func (a *session) joinable(asked advice.Name, name string, c comparison) (Axis, error) {
	axis, err := a.axisCalled(asked, name)
	switch {
	case err != nil:
	case axis == NoiseBlocks && c.Kind != Penalty && c.Kind != PenaltyInteraction:
		err = asked.Usagef("only a penalty has a row for each noise block; use ceteris penalty, "+
			"or ceteris interaction %s", setting.Penalty)
	case asked != setting.Across && (axis == c.Across || axis == Families && c.Kind == Decomposition):
		err = asked.Usagef("these rows compare one %s with another, so they cannot also be joined over it", axis)
	}
	return axis, err
}

// dimension lists an axis's levels: those of the rows, and those of any selected condition that has none.
func (a *session) dimension(asked advice.Name, axis Axis, all []weights) (contrast.Dimension, error) {
	var levels record.Table[string]
	levels.Add("")
	for _, c := range a.design.Conditions {
		levels.Add(c.Factors.Value(string(axis)))
	}
	for _, w := range all {
		for i := range w.rows {
			levels.Add(axis.Level(w.rows[i].Model, w.rows[i].Condition))
		}
	}
	d := contrast.Dimension{Axis: axis, Levels: grid.Sorted(levels.Rows[1:])}
	if len(d.Levels) < 2 {
		return d, asked.Usagef("that needs more than one %s, and the selection leaves only %s", axis,
			record.List(d.Levels, 1))
	}
	return d, nil
}

// positions places a trend's levels on its scale.
func (a *session) positions(d contrast.Dimension) ([]float64, error) {
	x := make([]float64, len(d.Levels))
	for i, level := range d.Levels {
		var numeric bool
		leaveOut := setting.Where.To(string(d.Axis) + "!=" + level)
		switch x[i], numeric = record.Number(level); {
		case !numeric:
			return nil, setting.Trend.Usagef("%s %q is no number; leave it out with %s, "+
				"or compare the levels with ceteris interaction %s",
				d.Axis, level, leaveOut, setting.Across.To(string(d.Axis)))
		case a.trendScale == Log2 && x[i] <= 0:
			return nil, setting.TrendScale.Usagef("%s %s has no logarithm; leave it out with %s", d.Axis,
				level, leaveOut)
		case a.trendScale == Log2:
			x[i] = math.Log2(x[i])
		}
	}
	if slices.Min(x) == slices.Max(x) {
		return nil, setting.Trend.Usagef("the levels of %s are all the same number", d.Axis)
	}
	return x, nil
}

// summarised settles what a comparison's rows are averaged over, or trended along. What has no meaning for it is an
// error if it was typed, but a plan or a report is free to serve several comparisons with one setting.
func (a *session) summarised(
	asked advice.Name, c comparison, all []weights,
) (dimensions []contrast.Dimension, err error) {
	for _, name := range a.Settings[asked] {
		var d contrast.Dimension
		axis, err := a.joinable(asked, name, c)
		if err == nil {
			d, err = a.dimension(asked, axis, all)
		}
		switch {
		case err == nil && !slices.ContainsFunc(dimensions, func(known contrast.Dimension) bool {
			return known.Axis == axis
		}):
			dimensions = append(dimensions, d)
		case err != nil && a.typed[asked] != nil && a.kind != wholeReport:
			return nil, err
		}
	}
	return dimensions, nil
}

// join adds what crosses conditions: an interaction between levels, and then summaries of the rows.
func (a *session) join(c comparison, all []weights) (err error) {
	joins := audit.Joins{Limit: a.findingsListed()}
	// each calls use with the sets of each metric's rows, if they all pass the audit.
	each := func(
		rows func(*weights) []contrast.Contrast, over []contrast.Dimension, use func(*weights, []contrast.Set),
	) error {
		sets, varied := make([][]contrast.Set, len(all)), make([]Axis, len(over))
		for i := range all {
			sets[i] = contrast.Gather(rows(&all[i]), over...)
			joins.Check(all[i].matrices, rows(&all[i]), sets[i])
		}
		for i, d := range over {
			varied[i] = d.Axis
		}
		if refusal := joins.Refusal(varied...); refusal != nil {
			return refusal
		}
		for i := range all {
			use(&all[i], sets[i])
		}
		return nil
	}
	rows := func(w *weights) []contrast.Contrast { return w.rows }

	if c.Kind.Between() && c.order == nil {
		levels, err := a.dimension(setting.Across, c.Across, all)
		if err != nil {
			return err
		}
		if pairs := len(all) * len(all[0].rows) * (len(levels.Levels) - 1) / 2; pairs > maxPairs &&
			len(levels.Levels) > 2 {
			return tooManyPairs(pairs, advice.Textf("ask for %s", setting.Trend.To(string(c.Across))))
		}
		if err := each(rows, []contrast.Dimension{levels}, pairLevels); err != nil {
			return err
		}
	}

	if c.Averaged, err = a.summarised(setting.Average, c, all); err == nil && c.Averaged != nil {
		err = each(rows, c.Averaged, func(w *weights, sets []contrast.Set) {
			for _, set := range sets {
				w.summaries = append(w.summaries, set.Average(w.rows))
			}
		})
	}
	if err != nil {
		return err
	}
	along, err := a.summarised(setting.Trend, c, all)
	if along == nil {
		return err
	}
	x, err := a.positions(along[0])
	if err != nil {
		return err
	}
	c.Trend, c.TrendScale = along[0], a.Settings.One(setting.TrendScale)
	// The averages have a trend too, unless they are over the same levels.
	withAverages := func(w *weights) []contrast.Contrast { return slices.Concat(w.rows, w.summaries) }
	return each(withAverages, along, func(w *weights, sets []contrast.Set) {
		joined := withAverages(w)
		for _, set := range sets {
			w.summaries = append(w.summaries, set.Trend(joined, x))
		}
	})
}

// pairLevels replaces the rows with the differences between each two levels of each set.
func pairLevels(w *weights, sets []contrast.Set) {
	var pairs []contrast.Contrast
	for _, set := range sets {
		pairs = append(pairs, set.Pairs(w.rows)...)
	}
	w.rows = pairs
}
