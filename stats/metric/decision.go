package metric

import (
	"math"
	"slices"

	"ceteris/stats"
)

// decisions say which cases a model classified correctly.
type decisions struct {
	truth   classes
	correct []bool
}

// readDecisions takes the model's own labels if it gave any, and otherwise its likeliest classes.
func readDecisions(s Sample) (decisions, error) {
	truth, err := s.column(Truth)
	if err != nil {
		return decisions{}, err
	}
	byClass, err := s.classColumns()
	if err != nil {
		return decisions{}, err
	}
	d := decisions{classesIn(truth), make([]bool, len(truth.Values))}
	hasClassColumns := slices.ContainsFunc(byClass.columns, func(c Column) bool { return !c.blank() })

	prediction, err := s.column(Prediction)
	switch {
	case len(byClass.columns) > 0 && prediction.blank():
		return d.fromForecasts(readClassColumns(d.truth, byClass))
	case err != nil:
		return d, err
	}
	if err := complete([]Column{prediction}, truth); err != nil {
		return d, err
	}

	predicted := classesIn(prediction)
	switch {
	case hasClassColumns && !namesClasses(predicted, byClass):
		return d.fromForecasts(readClassColumns(d.truth, byClass))
	case hasClassColumns:
		// The labels decide, but probabilities that are missing or wrong are not passed over.
		if _, err := readClassColumns(d.truth, byClass); err != nil {
			return d, err
		}
		return d.fromLabels(predicted)
	case prediction.Labels != nil || s.Positive == "" && !slices.ContainsFunc(prediction.Values, fractional):
		return d.fromLabels(predicted)
	}
	if err := inUnitRange(prediction, "; labels must be text or whole numbers, and take no --positive"); err != nil {
		return d, err
	}
	return d.fromForecasts(readBinary(d.truth, prediction, s.Positive))
}

func fractional(v float64) bool { return v != math.Trunc(v) }

// namesClasses reports whether a bare prediction beside class columns holds labels.
func namesClasses(predicted classes, byClass classColumns) bool {
	if predicted.Labels != nil {
		return true
	}
	if len(byClass.columns) == 1 {
		return !slices.ContainsFunc(predicted.Values, fractional) && byClass.classes[0].text == ""
	}
	return !slices.ContainsFunc(predicted.Values, func(v float64) bool { return byClass.index(class{number: v}) < 0 })
}

func (d decisions) fromLabels(predicted classes) (decisions, error) {
	if d.truth.named() && predicted.Labels == nil || predicted.named() && d.truth.Labels == nil {
		return d, predicted.errorAt(0, "%s cannot be compared with the truth %s; spell the classes alike, "+
			"or pass --positive LABEL if the prediction is a probability", predicted.show(0), d.truth.show(0))
	}
	for i := range d.correct {
		d.correct[i] = predicted.at(i) == d.truth.at(i)
	}
	return d, nil
}

// fromForecasts picks the likeliest class, or the first of those that tie.
func (d decisions) fromForecasts(f forecasts, err error) (decisions, error) {
	if err != nil {
		return d, err
	}
	for i, k := range f.truth {
		likeliest := 0
		for j := 1; j < len(f.columns); j++ {
			if f.columns[j].Values[i] > f.columns[likeliest].Values[i] {
				likeliest = j
			}
		}
		if f.binary() {
			likeliest = oneIf(f.columns[0].Values[i] > 0.5)
		}
		d.correct[i] = likeliest == k
	}
	return d, nil
}

type tally struct{ correct, cases int }

func (t *tally) add(correct bool) {
	t.cases++
	t.correct += oneIf(correct)
}

func (t tally) share() float64 { return float64(t.correct) / float64(t.cases) }

func accuracy(d decisions) float64 {
	var all tally
	for _, correct := range d.correct {
		all.add(correct)
	}
	return all.share()
}

// balancedAccuracy is the mean recall of the classes that occur.
func balancedAccuracy(d decisions) float64 {
	var tallies []tally
	position := map[class]int{}
	for i, correct := range d.correct {
		k := d.truth.at(i)
		at, seen := position[k]
		if !seen {
			at, tallies = len(tallies), append(tallies, tally{})
			position[k] = at
		}
		tallies[at].add(correct)
	}
	recalls := make([]float64, len(tallies))
	for k, t := range tallies {
		recalls[k] = t.share()
	}
	return stats.Mean(recalls)
}
