package metric

import (
	"math"

	"ceteris/stats"
)

// outcomes are numeric truths and the sizes of the errors made in predicting them.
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

func meanSquaredError(o outcomes) statistic { return squares(o.errors, 0, 1) }

func meanAbsoluteError(o outcomes) statistic { return mean(o.errors) }

func rootMeanSquaredError(o outcomes) statistic { return rootMeanSquare(o.errors) }

func rSquared(o outcomes) statistic { return explained(o) }

// squares returns ((x − center)/scale)². A scale near the values keeps their squares in range.
func squares(x []float64, center, scale float64) mean {
	squared := make(mean, len(x))
	for i, v := range x {
		v = (v - center) / scale
		squared[i] = v * v
	}
	return squared
}

type rootMeanSquare []float64

func (r rootMeanSquare) value() float64 { return stats.RootMeanSquare(r, 0) }

func (r rootMeanSquare) changes(u units) []float64 {
	root := r.value()
	if root == 0 {
		return mean(r).changes(u)
	}
	changes := squares(r, 0, root).changes(u)
	for unit, c := range changes {
		changes[unit] = root * c / (math.Sqrt(max(1+c, 0)) + 1) // root·(√(1 + c) − 1), without cancellation
	}
	return changes
}

// explained is 1 − SSE/SST, which is undefined for a constant truth.
type explained outcomes

func (e explained) value() float64 {
	ratio := stats.RootMeanSquare(e.errors, 0) / stats.RootMeanSquare(e.truth, stats.Mean(e.truth))
	return 1 - ratio*ratio
}

func (e explained) changes(u units) []float64 {
	center := stats.Mean(e.truth)
	scale := stats.RootMeanSquare(e.truth, center)
	errors, spreads := squares(e.errors, 0, scale), squares(e.truth, center, scale)
	meanError, meanSpread := errors.value(), spreads.value()
	changes, spreadChanges, centerChanges := errors.changes(u), spreads.changes(u), mean(e.truth).changes(u)
	for unit, errorChange := range changes {
		moved := centerChanges[unit] / scale
		spread := meanSpread + spreadChanges[unit] - moved*moved
		changes[unit] = meanError/meanSpread - (meanError+errorChange)/spread
		if spread <= stats.RelativeTolerance {
			changes[unit] = math.NaN()
		}
	}
	return changes
}
