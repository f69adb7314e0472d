package jackknife

import (
	"math"
	"slices"

	"ceteris/stats"
)

// Term is a cell with its weight in a contrast.
type Term struct {
	Cell   *Cell
	Weight float64
}

// Estimate is a weighted sum of cells, with what a t interval needs.
type Estimate struct {
	// Value is the sum on all cases, averaged over seeds.
	Value float64
	// Center is the middle of intervals and tests. It is Value unless Adjusted.
	Center, StdError, DF float64
	// Skew is G₁/√K of the K units' pseudo-values: the skewness of the estimate itself.
	Skew float64
	// Adjusted marks Bonett and Price's adjustment, which is on the normal scale: DF is +Inf, and Skew is 0.
	Adjusted bool
	// Constant says that neither units nor seeds vary beyond rounding. StdError is then 0 unless Adjusted,
	// and a Value within rounding of 0 is 0.
	Constant bool

	Cases, Units, Seeds int
	Clustered           bool // the units are clusters
	// Untested is nil if there is a standard error. Otherwise StdError, DF and Skew are NaN.
	Untested *Shortfall
}

// Combine estimates a weighted sum of cells, whose seeds are paired by position. A cell with one fit stands for
// every seed.
//
// With θ₍ᵢ₎ the sum without unit i of K, the pseudo-values vᵢ = −(K − 1)·θ₍ᵢ₎ give the variance s²(v)/K on
// K − 1 degrees of freedom. For a mean over cases, that is the paired t. S seeds add the variance of their
// mean, s²/S, and the degrees of freedom are then Satterthwaite's (1946).
func Combine(terms []Term) Estimate {
	terms = withEverySeed(merged(terms))
	nan := math.NaN()
	e := Estimate{StdError: nan, DF: nan, Skew: nan, Untested: shortfallOf(terms)}
	var size float64
	for _, t := range terms {
		e.Value += t.Weight * t.Cell.Value()
		size += math.Abs(t.Weight) * stats.RootMeanSquare(t.Cell.bySeed, 0)
	}
	e.Center = e.Value
	if len(terms) > 0 {
		c := terms[0].Cell
		e.Cases, e.Units, e.Seeds, e.Clustered = c.cases, len(c.changes), len(c.bySeed), c.clusters != nil
	}
	if e.Untested != nil {
		return e
	}

	slack := stats.RelativeTolerance * size
	pseudo := weightedSum(terms, float64(1-e.Units), func(c *Cell) []float64 { return c.changes })
	ofUnits := errorOfMean(pseudo, slack)
	ofSeeds := errorOfMean(weightedSum(terms, 1, func(c *Cell) []float64 { return c.bySeed }), slack)
	e.StdError, e.DF, e.Skew = math.Hypot(ofUnits, ofSeeds), float64(e.Units-1), 0
	if ofUnits > 0 {
		e.Skew = skewOfMean(pseudo)
	}
	if ofSeeds > 0 {
		e.DF = 1 / (math.Pow(ofUnits/e.StdError, 4)/e.DF + math.Pow(ofSeeds/e.StdError, 4)/float64(e.Seeds-1))
	}
	if e.Constant = e.StdError == 0; e.Constant && math.Abs(e.Value) <= slack {
		e.Value, e.Center = 0, 0
	}
	if len(terms) == 2 && terms[0].Cell.hits != nil && terms[1].Cell.hits != nil {
		e.Center, e.StdError = bonettPrice(terms[0], terms[1])
		e.Adjusted, e.DF, e.Skew = true, math.Inf(1), 0
	}
	return e
}

// merged gives each cell one term.
func merged(terms []Term) []Term {
	var all []Term
	for _, t := range terms {
		if at := slices.IndexFunc(all, func(other Term) bool { return other.Cell == t.Cell }); at >= 0 {
			all[at].Weight += t.Weight
		} else {
			all = append(all, t)
		}
	}
	return all
}

// withEverySeed repeats the value of a cell that was fitted once, as often as the others were fitted.
func withEverySeed(terms []Term) []Term {
	seeds := 1
	for _, t := range terms {
		seeds = max(seeds, len(t.Cell.bySeed))
	}
	for i, t := range terms {
		if seeds > 1 && len(t.Cell.bySeed) == 1 {
			repeated := *t.Cell
			repeated.bySeed = slices.Repeat(repeated.bySeed, seeds)
			terms[i].Cell = &repeated
		}
	}
	return terms
}

func shortfallOf(terms []Term) *Shortfall {
	if len(terms) == 0 {
		return &Shortfall{Reason: Undefined}
	}
	var s *Shortfall
	for _, t := range terms {
		a, b := terms[0].Cell, t.Cell
		s = first(s, b.unfit)
		if a.cases != b.cases || len(a.bySeed) != len(b.bySeed) {
			s = first(s, &Shortfall{Reason: Unpaired})
		} else if !slices.Equal(a.clusters, b.clusters) {
			s = first(s, &Shortfall{Reason: ClustersDiffer})
		}
	}
	return s
}

func weightedSum(terms []Term, factor float64, of func(*Cell) []float64) []float64 {
	sum := make([]float64, len(of(terms[0].Cell)))
	for _, t := range terms {
		for i, v := range of(t.Cell) {
			sum[i] += factor * t.Weight * v
		}
	}
	return sum
}

// errorOfMean is s/√n, or 0 for one value, or for a spread that is no more than rounding.
func errorOfMean(x []float64, slack float64) float64 {
	if sd := stats.SD(x); sd > slack {
		return sd / math.Sqrt(float64(len(x)))
	}
	return 0
}

// skewOfMean is G₁/√n, where G₁ is the adjusted sample skewness (Joanes and Gill 1998).
func skewOfMean(x []float64) float64 {
	n, center, sd := float64(len(x)), stats.Mean(x), stats.SD(x)
	var cubes float64
	for _, v := range x {
		z := (v - center) / sd
		cubes += z * z * z
	}
	return cubes * math.Sqrt(n) / ((n - 1) * (n - 2))
}

// bonettPrice adds one case to each kind of disagreement between two cells of 0s and 1s, and returns the
// Wald estimate on those n + 2 (Bonett and Price 2012). They give it for the weights 1 and −1.
func bonettPrice(a, b Term) (center, stdError float64) {
	counts := [4]float64{0, 1, 1, 0} // neither, only a, only b, both
	for i, hit := range a.Cell.hits {
		kind := 0
		if hit {
			kind++
		}
		if b.Cell.hits[i] {
			kind += 2
		}
		counts[kind]++
	}
	n, values := float64(len(a.Cell.hits)+2), [4]float64{0, a.Weight, b.Weight, a.Weight + b.Weight}
	for kind, count := range counts {
		center += count * values[kind]
	}
	center /= n
	var squares float64
	for kind, count := range counts {
		squares += count * (values[kind] - center) * (values[kind] - center)
	}
	return center, math.Sqrt(squares) / n
}
