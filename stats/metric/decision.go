package metric

import (
	"math"
	"slices"
)

// decisions are each case's true and predicted class, as positions in classes.
type decisions struct {
	truth, predicted []int
	// classes is nil if the model gave one probability. Position 1 is then the positive class.
	classes []class
	// inTruth is how many of the first classes the truth may have.
	inTruth int
}

var classesAsText = Remedy{Relabel, "COLUMN:NUMBER=TEXT"}

// readDecisions takes the model's own labels if it gave any, and otherwise its likeliest classes.
func readDecisions(s Sample) (decisions, error) {
	column, err := s.column(Truth)
	if err != nil {
		return decisions{}, err
	}
	byClass, err := s.classColumns()
	if err != nil {
		return decisions{}, err
	}
	truth := classesIn(column)
	hasClassColumns := slices.ContainsFunc(byClass.columns, func(c Column) bool { return !c.blank() })

	prediction, err := s.column(Prediction)
	switch {
	case len(byClass.columns) > 0 && prediction.blank():
		return fromForecasts(readClassColumns(truth, byClass))
	case err != nil:
		return decisions{}, err
	}
	if err := complete([]Column{prediction}, column); err != nil {
		return decisions{}, err
	}

	predicted := classesIn(prediction)
	switch {
	case hasClassColumns && !namesClasses(predicted, byClass):
		return fromForecasts(readClassColumns(truth, byClass))
	case hasClassColumns:
		// The labels decide, but probabilities that are missing or wrong are not passed over.
		if _, err := readClassColumns(truth, byClass); err != nil {
			return decisions{}, err
		}
		return fromLabels(truth, predicted)
	case prediction.Labels != nil || s.Positive == "" && !slices.ContainsFunc(prediction.Values, fractional):
		return fromLabels(truth, predicted)
	}
	if bad := outOfUnitRange(prediction); bad != nil {
		bad.Reason += "; labels must be text or whole numbers"
		if !slices.ContainsFunc(prediction.Values, fractional) {
			bad.Reason += ", and numbers are probabilities once a positive class is named; make the classes text"
			bad.Remedy = classesAsText
		}
		return decisions{}, bad
	}
	return fromForecasts(readBinary(truth, prediction, s.Positive))
}

// readDetections reads decisions between two classes, with 1 for the positive class and 0 for any other.
func readDetections(s Sample) (decisions, error) {
	d, err := readDecisions(s)
	if err != nil {
		return d, err
	}
	byClass, _ := s.classColumns()
	label, err := s.positiveLabel(byClass)
	switch {
	case err != nil:
		return d, err
	case d.classes == nil && len(byClass.columns) == 0:
		return d, s.checkNotLabels()
	case d.classes == nil:
		return d, nil
	case len(byClass.columns) > 2:
		return d, errNotBinary
	}
	if _, err := positiveOfTwo(d.classes[:d.inTruth], label); err != nil {
		return d, err
	}
	positive := slices.Index(d.classes, positiveClass(label))
	for i := range d.truth {
		d.truth[i], d.predicted[i] = oneIf(d.truth[i] == positive), oneIf(d.predicted[i] == positive)
	}
	d.classes = nil
	return d, nil
}

// checkNotLabels refuses a bare prediction that reads as well as the labels of numbered classes, which
// would turn every decision round, as it does as the positive class's probability.
func (s Sample) checkNotLabels() error {
	truth, _ := s.column(Truth)
	prediction, _ := s.column(Prediction)
	positive := positiveClass(s.Positive)
	if truth.Labels != nil || positive == (class{number: 1}) || slices.ContainsFunc(prediction.Values, fractional) {
		return nil
	}
	for _, v := range []float64{0, 1} {
		isClass := positive == class{number: v} || slices.Contains(truth.Values, v)
		if !isClass && slices.Contains(prediction.Values, v) {
			return nil
		}
	}
	return prediction.errorAt(0, "%s may be a class, or the probability of class %s; for a probability, name the "+
		"column %s%[2]s, or else make the classes text", prediction.show(0), s.Positive, ClassPrefix).
		with(classesAsText)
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
	noClass := func(v float64) bool { return byClass.index(class{number: v}) < 0 }
	return !slices.ContainsFunc(predicted.Values, noClass)
}

func fromLabels(truth, predicted classes) (decisions, error) {
	if truth.named() && predicted.Labels == nil || predicted.named() && truth.Labels == nil {
		return decisions{}, predicted.errorAt(0, "%s cannot be compared with the truth %s; spell the classes alike, "+
			"or if the prediction is a probability, name its class", predicted.show(0), truth.show(0)).
			with(namePositive)
	}
	var met numbering
	d := decisions{truth: met.ofAll(truth)}
	d.inTruth = len(met.classes)
	d.predicted = met.ofAll(predicted)
	d.classes = met.classes
	return d, nil
}

// fromForecasts picks the likeliest class, or the first of those that tie.
func fromForecasts(f forecasts, err error) (decisions, error) {
	if err != nil {
		return decisions{}, err
	}
	d := decisions{f.truth, make([]int, len(f.truth)), f.classes, len(f.classes)}
	for i := range d.predicted {
		likeliest := 0
		for j := 1; j < len(f.columns); j++ {
			if f.columns[j].Values[i] > f.columns[likeliest].Values[i] {
				likeliest = j
			}
		}
		if f.binary() {
			likeliest = oneIf(f.columns[0].Values[i] > 0.5)
		}
		d.predicted[i] = likeliest
	}
	return d, nil
}
