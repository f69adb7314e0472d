package metric

import "math"

// Traits are what is known of a metric by its name.
type Traits struct {
	Better Direction
	Basis  Basis
	// Low and High bound its values. They are infinite where it has no bound, or none is known.
	Low, High float64
	// Concordance marks an AUC or a C-index: under 0.5, the order of the predictions is reversed.
	Concordance bool
	// ZeroIsDegenerate marks a metric, such as F1 or MCC, on which predicting one class really scores 0.
	ZeroIsDegenerate bool

	signed bool
	chance func(near float64) float64
}

// Basis is what a metric reads of a model's output. The zero value is unknown.
type Basis uint8

// The bases.
const (
	Classes       Basis = iota + 1 // predicted classes
	Probabilities                  // of classes
	Order                          // only how the cases are ranked
	Numbers                        // predicted quantities and survival curves
)

// CanBeNegative reports whether negative values are usual for the metric. If not, its data may still have some.
func (t Traits) CanBeNegative() bool { return t.signed }

// Chance returns what a model that knows nothing scores, or NaN if that depends on the data. Where it
// depends only on the number of equally common classes, it is the score that lies closest to near.
func (t Traits) Chance(near float64) float64 {
	if t.chance == nil {
		return math.NaN()
	}
	return t.chance(near)
}

// negated turns a loss into a gain.
func (t Traits) negated() Traits {
	return Traits{
		Better: Higher, Basis: t.Basis, Low: -t.High, High: 0 - t.Low, signed: true,
		chance: func(near float64) float64 { return -t.Chance(-near) },
	}
}

// kind is a set of metrics with the same traits.
type kind uint8

const (
	unknown kind = iota
	anyLoss
	errorSize
	errorCount
	errorRate
	brierScore
	survivalBrier
	crossEntropy
	concordanceIndex
	precisionArea
	hitRate
	retrieval
	agreement
	correlation
	skill
	share
	gain
)

var inf = math.Inf(1)

var traits = [...]Traits{
	unknown:       {Low: -inf, High: inf},
	anyLoss:       {Better: Lower, Low: -inf, High: inf},
	errorSize:     {Better: Lower, Basis: Numbers, High: inf},
	errorCount:    {Better: Lower, Basis: Classes, High: inf},
	errorRate:     {Better: Lower, Basis: Classes, High: 1, chance: missesByChance},
	brierScore:    {Better: Lower, Basis: Probabilities, High: 2, chance: brierByChance},
	survivalBrier: {Better: Lower, Basis: Numbers, High: 1, chance: always(0.25)},
	crossEntropy:  {Better: Lower, Basis: Probabilities, High: inf, chance: entropyByChance},

	concordanceIndex: {Better: Higher, Basis: Order, High: 1, Concordance: true, chance: always(0.5)},
	precisionArea:    {Better: Higher, Basis: Order, High: 1},
	hitRate:          {Better: Higher, Basis: Classes, High: 1, chance: hitsByChance},
	retrieval:        {Better: Higher, Basis: Classes, High: 1, ZeroIsDegenerate: true},
	agreement: {Better: Higher, Basis: Classes, Low: -1, High: 1, ZeroIsDegenerate: true, signed: true,
		chance: always(0)},
	correlation: {Better: Higher, Basis: Numbers, Low: -1, High: 1, signed: true, chance: always(0)},
	skill:       {Better: Higher, Basis: Numbers, Low: -inf, High: 1, signed: true, chance: always(0)},
	share:       {Better: Higher, High: 1},
	gain:        {Better: Higher, High: inf},
}

func always(score float64) func(float64) float64 { return func(float64) float64 { return score } }

// classCount rounds k to a number of classes. With many more, any value would be near a chance score.
func classCount(k float64) float64 { return min(max(math.Round(k), 2), 1000) }

func hitsByChance(near float64) float64 { return 1 / classCount(1/near) }

func missesByChance(near float64) float64 { return 1 - hitsByChance(1-near) }

func entropyByChance(near float64) float64 { return math.Log(classCount(math.Exp(near))) }

// brierByChance is 1 − 1/k when summed over classes, and 0.25 for the positive class alone.
func brierByChance(near float64) float64 {
	if near < 0.375 {
		return 0.25
	}
	return missesByChance(near)
}
