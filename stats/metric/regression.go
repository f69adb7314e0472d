package metric

import (
	"math"

	"ceteris/stats"
)

// outcomes are numeric truths and the errors made in predicting them.
type outcomes struct{ truth, errors []float64 }

func readOutcomes(s Sample) (outcomes, error) {
	columns, err := s.numbers(Prediction, Truth)
	if err != nil {
		return outcomes{}, err
	}
	o := outcomes{columns[1].Values, make([]float64, len(columns[1].Values))}
	for i, predicted := range columns[0].Values {
		o.errors[i] = math.Abs(predicted - o.truth[i])
	}
	return o, nil
}

func meanSquaredError(o outcomes) float64 {
	for i, e := range o.errors {
		o.errors[i] = e * e
	}
	return stats.Mean(o.errors)
}

func rootMeanSquaredError(o outcomes) float64 { return stats.RootMeanSquare(o.errors, 0) }

func meanAbsoluteError(o outcomes) float64 { return stats.Mean(o.errors) }

// rSquared is not finite for a constant truth.
func rSquared(o outcomes) float64 {
	ratio := rootMeanSquaredError(o) / stats.RootMeanSquare(o.truth, stats.Mean(o.truth))
	return 1 - ratio*ratio
}

func readLosses(s Sample) ([]Column, error) { return s.numbers(Loss) }

func meanLoss(losses []Column) float64 { return stats.Mean(losses[0].Values) }
