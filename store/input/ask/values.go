package ask

import (
	"math"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/words"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// renamedScores doubts scores from a column named as one metric, which another column names otherwise.
func renamedScores(f *Facts) (doubts []doubt) {
	for _, series := range f.Batch.Series {
		at, name := series.Scores[0].Place, f.Batch.Metrics[series.Metric].Name
		b := f.bindingAt(at)
		if b.Kind != binding.Scores || !b.Has(mapping.Metric) || len(doubts) > 0 {
			continue
		}
		value, names := b.Values[0].Name, b.Roles[mapping.Metric][0]
		// As opposed to one that a rule chose.
		isOwn := names.Slot < len(b.Header.Columns) && names.Folded == mapping.Metric
		if isOwn && value != mapping.Value && name != record.MetricName(value) && f.Scope.IsMetric(value) &&
			!b.Rules.Accepts(names.Name) {
			d := f.doubtAt(at, "the score in column %s would be stored as %s, since column %s says so", value, name,
				names.Name)
			d.column, d.subjects, d.asWritten = names.Name, []string{names.Name}, "that column names the metric"
			d.offer("they are "+value, advice.DropColumn.To(names.Name))
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// unknownDirections asks which way is better for each metric that has no known name.
func unknownDirections(f *Facts) (doubts []doubt) {
	for i, m := range f.Batch.Metrics {
		if m.Better == "" && len(doubts) < mostOfAKind {
			first := slices.IndexFunc(f.Batch.Series, func(s record.Series) bool { return int(s.Metric) == i })
			d := f.doubtAt(f.Batch.Series[first].Scores[0].Place, "which way is better for the metric %s?", m.Name)
			d.offer("it is a loss", advice.LowerIsBetter.To(m.Name))
			d.offer("it is a gain", advice.HigherIsBetter.To(m.Name))
			d.offer("it has no better side, like a signed bias", advice.NoDirection.To(m.Name))
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// extent is the lowest and the highest of a metric's results.
type extent struct {
	n               int
	lowest, highest record.Score
}

func extents(b *record.Batch) []extent {
	all := make([]extent, len(b.Metrics))
	for _, series := range b.Series {
		e := &all[series.Metric]
		for _, s := range series.Scores {
			if s.Status != record.Result {
				continue
			}
			if e.n++; e.n == 1 || s.Value < e.lowest.Value {
				e.lowest = s
			}
			if e.n == 1 || s.Value > e.highest.Value {
				e.highest = s
			}
		}
	}
	return all
}

// impossibleValues doubts a metric that was known by its name, and whose values it cannot have. They
// may be negated, or a code for a failure, or the column may be a setting that shares the name.
func impossibleValues(f *Facts) (doubts []doubt) {
	for i, e := range extents(f.Batch) {
		m := f.Batch.Metrics[i]
		traits, isNew := metric.TraitsOf(m.Name), f.Scope.Known.Directions[m.Name] == ""
		if e.n == 0 || m.Computed || traits.Better == "" || f.Scope.Declared[m.Name] != "" {
			continue
		}
		var d doubt
		lowest, highest := e.lowest.Value, e.highest.Value
		// A loss counts as negated by its name, or by a tool's habit. If the user named it, they know.
		byHabit := slices.Contains(f.bindingAt(e.highest.Place).Rules.Source.HigherIsBetter, mapping.EveryMetric)
		isNegated := m.Better == metric.Higher && (traits.High <= 0 || traits.Better == metric.Lower && byHabit)
		isLoss := m.Better == metric.Lower && traits.Better == metric.Lower
		switch outside := outOfBounds(traits, e, isNew); {
		case isLoss && highest <= 0 && lowest < -slack && (isNew || traits.Low == 0):
			d = f.doubtAt(e.lowest.Place,
				"no %s is above 0, so the values may have been negated, yet lower is taken as better", m.Name)
			d.asWritten = "lower is better"
			if isNew {
				d.offer("the values were negated", advice.HigherIsBetter.To(m.Name))
			}
		case isNegated && lowest >= 0 && highest > slack:
			d = f.doubtAt(e.highest.Place,
				"no %s is below 0, so it may be a plain loss, yet it is taken as a negated loss (higher is better)",
				m.Name)
			d.asWritten = "higher is better"
			if f.Scope.Known.Directions[m.Name] != metric.Higher {
				d.offer("it is a plain loss", advice.LowerIsBetter.To(m.Name))
			}
		case m.Better == traits.Better && outside != nil:
			d = f.doubtBounds(m.Name, *outside, lowest == highest && e.n > 1)
		default:
			continue
		}
		d.subjects = []string{m.Name}
		doubts = append(doubts, d)
	}
	return doubts
}

// codesAsScores doubts a code for "no result" among the scores of cases, where the mean would hide it.
func codesAsScores(f *Facts) (doubts []doubt) {
	for _, o := range f.Outputs {
		for _, code := range o.Codes {
			b, name := f.bindingAt(o.Place), strings.TrimPrefix(code.Role, metric.ScorePrefix)
			// A reward or a correlation may well be -1.
			if code.Value == -1 && metric.TraitsOf(name).Low != 0 &&
				!words.Set("correct is_correct dice iou").Has(name) {
				continue
			}
			at := slices.Index(b.ValueNames, code.Role)
			if b.Long {
				at = len(b.Values) - 1
			}
			if at < 0 {
				continue
			}
			found := []sighting{{label: field.FormatNumber(code.Value), column: b.Values[at].Name, place: o.Place}}
			d := f.doubtOn(found, "it is a score", "some cases have the %s %s, and the others from 0 to 1", name,
				found[0].label)
			d.offer("their fits failed", advice.Failed.To(found[0].subject()))
			d.offer("leave those cases out", f.leavingOut(found)...)
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// slack is how far rounding may carry a score past its bound.
const slack = 1e-6

// outOfBounds returns a score that the metric cannot have, or nil. Values up to 100 may be percentages,
// unless a new metric has only one of them, over and over.
func outOfBounds(t metric.Traits, e extent, isNew bool) *record.Score {
	low, high := t.Low, t.High
	if high > 0 && high < 100 && e.highest.Value > high+slack &&
		(e.lowest.Value != e.highest.Value || e.n == 1 || !isNew) {
		low, high = 100*low, 100
	}
	switch {
	case e.highest.Value > high+slack:
		return &e.highest
	case e.lowest.Value < low-slack && !isOvershoot(e.lowest.Value, low, e.highest.Value):
		return &e.lowest
	}
	return nil
}

// isOvershoot is true of a value a little under its bound, as a correction for bias can leave an
// estimate. A code for a failure is a whole number, and a negated score is as large as the others.
func isOvershoot(x, bound, highest float64) bool {
	return x != math.Trunc(x) && bound-x < (highest-bound)/2
}

func (f *Facts) doubtBounds(name string, s record.Score, constant bool) doubt {
	b, value := f.bindingAt(s.Place), field.FormatNumber(s.Value)
	d := f.doubtAt(s.Place, "%s is %s, which that metric cannot be", name, value)
	d.asWritten = "it is that metric, on a scale of its own"
	if !constant {
		d.offer("that value stands for a failed fit", advice.Failed.To(mapping.Value+"="+value))
	}
	at := slices.IndexFunc(b.Values, func(c binding.Column) bool { return record.MetricName(c.Name) == name })
	if at >= 0 && !b.Has(mapping.Value) && len(b.Values) > 1 {
		d.column = b.Values[at].Name
		if len(f.Tables) == 1 { // a factor must be in every table
			d.offer("the column is a setting", advice.Condition.To(d.column))
		}
		d.offer("do not store it", advice.DropColumn.To(d.column))
	}
	return d
}
