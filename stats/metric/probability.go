package metric

import (
	"math"
	"slices"
	"strings"
)

// forecasts are the probabilities, or scores, that a model gave the classes.
type forecasts struct {
	// columns has one for each class; or, alone, the positive class's of two.
	columns []Column
	// truth is the index of each case's class in columns; or, beside a lone column, 1 if it is positive.
	truth []int
	// classes are those of the columns; or, beside a lone column, nil.
	classes []class
}

func (f forecasts) binary() bool { return len(f.columns) == 1 }

// readScores prefers class columns, and takes any real number as a bare prediction.
func readScores(s Sample) (forecasts, error) {
	truth, err := s.column(Truth)
	if err != nil {
		return forecasts{}, err
	}
	byClass, err := s.classColumns()
	if err != nil {
		return forecasts{}, err
	}
	if len(byClass.columns) > 0 {
		return readClassColumns(classesIn(truth), byClass)
	}
	prediction, err := s.column(Prediction)
	if err != nil {
		return forecasts{}, err
	}
	return readBinary(classesIn(truth), prediction, s.Positive)
}

func readProbabilities(s Sample) (forecasts, error) {
	f, err := readScores(s)
	if err == nil && f.binary() {
		err = probabilities(f.columns)
	}
	return f, err
}

// readBinary reads one column as the forecast of the positive class, which is 1 unless named.
func readBinary(truth classes, forecast Column, positive string) (forecasts, error) {
	f := forecasts{columns: []Column{forecast}, truth: make([]int, len(truth.Values))}
	if err := complete(f.columns, truth.Column); err != nil {
		return f, err
	}
	if err := numeric(forecast); err != nil {
		return f, err
	}
	yes, no, firstNo := positiveClass(positive), class{}, -1
	for i := range f.truth {
		switch k := truth.at(i); {
		case k == yes:
			f.truth[i] = 1
		case positive != "" && firstNo < 0:
			no, firstNo = k, i
		case k == no:
		case positive == "":
			return f, truth.errorAt(i, "%s is not 0, 1, true or false; "+
				"name the class whose probability the prediction gives", truth.show(i)).with(namePositive)
		default:
			return f, truth.errorAt(i, "neither %s nor %s is the positive class %q; check its spelling, "+
				"or for three or more classes give a %s<class> column for each; "+
				"if column %s is no probability, leave it out",
				truth.show(firstNo), truth.show(i), positive, ClassPrefix, forecast.Name).
				with(Remedy{DropColumn, "COLUMN"})
		}
	}
	return f, nil
}

func readClassColumns(truth classes, byClass classColumns) (forecasts, error) {
	columns := byClass.columns
	if err := complete(columns, truth.Column); err != nil {
		return forecasts{}, err
	}
	if err := probabilities(columns); err != nil {
		return forecasts{}, err
	}
	if len(columns) == 1 {
		return readBinary(truth, columns[0], strings.TrimPrefix(columns[0].Name, ClassPrefix))
	}

	// Probabilities rounded to two decimals pass.
	allowed := min(0.005*float64(len(columns)), 0.1) + 1e-9
	f := forecasts{columns, make([]int, len(truth.Values)), byClass.classes}
	for i := range f.truth {
		if f.truth[i] = byClass.index(truth.at(i)); f.truth[i] < 0 {
			return f, truth.errorAt(i, "class %s has no column of probabilities; add one named %s<class>",
				truth.show(i), ClassPrefix)
		}
		var sum float64
		for _, c := range columns {
			sum += c.Values[i]
		}
		if math.Abs(sum-1) > allowed {
			return f, columns[0].errorAt(i, "the class probabilities sum to %.6g, not 1; "+
				"give one %s<class> column for each class, and no others", sum, ClassPrefix)
		}
	}
	return f, nil
}

// probabilities checks that complete columns hold numbers from 0 to 1.
func probabilities(columns []Column) error {
	if err := numeric(columns...); err != nil {
		return err
	}
	for _, c := range columns {
		if bad := outOfUnitRange(c); bad != nil {
			return bad
		}
	}
	return nil
}

func outOfUnitRange(c Column) *CaseError {
	if i := slices.IndexFunc(c.Values, func(p float64) bool { return p < 0 || p > 1 }); i >= 0 {
		return c.errorAt(i, "%s is not a probability: it must lie between 0 and 1", c.show(i))
	}
	return nil
}

// oneIf compiles to no branch, which matters when the outcome is a coin toss.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func brier(f forecasts) statistic {
	losses := make([]float64, len(f.truth))
	for k, c := range f.columns {
		if f.binary() {
			k = 1
		}
		for i, p := range c.Values {
			miss := p - float64(oneIf(f.truth[i] == k))
			losses[i] += miss * miss
		}
	}
	if len(f.columns) == 2 {
		for i := range losses {
			losses[i] /= 2
		}
	}
	return mean(losses)
}

func logLoss(f forecasts) statistic {
	const epsilon = 0x1p-52
	losses := make([]float64, len(f.truth))
	for i, k := range f.truth {
		var p float64
		if f.binary() {
			q := f.columns[0].Values[i]
			p = [2]float64{1 - q, q}[k]
		} else {
			p = f.columns[k].Values[i]
		}
		losses[i] = -math.Log(min(max(p, epsilon), 1-epsilon))
	}
	return mean(losses)
}
