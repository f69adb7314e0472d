package metric

import "math"

func accuracy(d decisions) statistic {
	correct := make(mean, len(d.truth))
	for i, k := range d.truth {
		correct[i] = float64(oneIf(d.predicted[i] == k))
	}
	return correct
}

// balancedAccuracy is the mean recall of the classes that occur.
func balancedAccuracy(d decisions) statistic {
	return d.confusion(func(_ int, t tally) terms { return ratioIfAny(t.hits, t.actual) }, meanRatio)
}

// f1 is 2·TP/(2·TP + FP + FN). It is undefined if the positive class neither occurs nor is predicted.
func f1(d decisions) statistic {
	return d.confusion(func(k int, t tally) terms {
		if k != 1 {
			return terms{}
		}
		return t.f1()
	}, meanRatio)
}

// macroF1 is the mean f1 of the classes that occur or are predicted.
func macroF1(d decisions) statistic {
	return d.confusion(func(_ int, t tally) terms { return t.f1() }, meanRatio)
}

// matthews is the correlation between true and predicted classes, for any number of them (Gorodkin 2004).
// It is 0 for a model that predicts one class, and undefined if only one occurs.
func matthews(d decisions) statistic {
	ofClass := func(_ int, t tally) terms {
		return terms{t.actual, t.hits, t.actual * t.predicted, t.actual * t.actual, t.predicted * t.predicted}
	}
	return d.confusion(ofClass, func(sum terms) float64 {
		n, hits, byChance := sum[0], sum[1], sum[2]
		truthSpread, predictedSpread := n*n-sum[3], n*n-sum[4]
		if predictedSpread == 0 && truthSpread > 0 {
			return 0
		}
		return (hits*n - byChance) / math.Sqrt(truthSpread*predictedSpread)
	})
}

// tally counts the cases that are of a class, those predicted to be, and those that are both.
type tally struct{ actual, predicted, hits float64 }

func (t tally) f1() terms { return ratioIfAny(2*t.hits, t.actual+t.predicted) }

// terms are what one class adds to the sums from which a metric is made.
type terms [5]float64

func (t *terms) add(other terms, sign float64) {
	for j, v := range other {
		t[j] += sign * v
	}
}

func ratioIfAny(part, whole float64) terms {
	if whole == 0 {
		return terms{}
	}
	return terms{part / whole, 1}
}

func meanRatio(sum terms) float64 { return sum[0] / sum[1] }

// confusion is a function of sums over classes, so deleting a case costs the same however many there are.
type confusion struct {
	decisions
	tallies []tally
	ofClass func(k int, t tally) terms
	ofSum   func(terms) float64
	sum     terms
}

func (d decisions) confusion(ofClass func(int, tally) terms, ofSum func(terms) float64) *confusion {
	c := &confusion{decisions: d, tallies: make([]tally, max(len(d.classes), 2)), ofClass: ofClass, ofSum: ofSum}
	for i := range d.truth {
		c.count(i, 1)
	}
	for k, t := range c.tallies {
		c.sum.add(ofClass(k, t), 1)
	}
	return c
}

func (c *confusion) count(i int, sign float64) {
	actual, predicted := c.truth[i], c.predicted[i]
	c.tallies[actual].actual += sign
	c.tallies[predicted].predicted += sign
	c.tallies[actual].hits += sign * float64(oneIf(actual == predicted))
}

func (c *confusion) value() float64 { return c.ofSum(c.sum) }

func (c *confusion) changes(u units) []float64 {
	full, changes := c.value(), make([]float64, u.count)
	for unit, members := range u.members(inOrder(len(u.of))).all() {
		sum := c.sum
		for _, i := range members {
			c.addTerms(&sum, int(i), -1)
			c.count(int(i), -1)
			c.addTerms(&sum, int(i), 1)
		}
		changes[unit] = c.ofSum(sum) - full
		for _, i := range members {
			c.count(int(i), 1)
		}
	}
	return changes
}

// addTerms adds the terms of the one or two classes in whose tallies a case counts.
func (c *confusion) addTerms(sum *terms, i int, sign float64) {
	actual, predicted := c.truth[i], c.predicted[i]
	sum.add(c.ofClass(actual, c.tallies[actual]), sign)
	if predicted != actual {
		sum.add(c.ofClass(predicted, c.tallies[predicted]), sign)
	}
}
