package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func closeTo(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(b) }

// From p.adjust in R 4.2.2.
func TestBonferroniAndBenjaminiHochberg(t *testing.T) {
	p := []float64{0.01, 0.04, 0.03, 0.2, 0.005, math.NaN()}
	for want, got := range map[[5]float64][]float64{
		{0.025, 0.05, 0.05, 0.2, 0.025}: BenjaminiHochberg(p), {0.05, 0.2, 0.15, 1, 0.025}: Bonferroni(p),
	} {
		if !slices.EqualFunc(got[:5], want[:], closeTo) || !math.IsNaN(got[5]) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// skewedSample has a mean near shift, and a long tail on a side that the seed picks.
func skewedSample(random *rand.Rand, n int, shift float64) []float64 {
	x, side := make([]float64, n), float64(random.IntN(2)*2-1)
	for i := range x {
		x[i] = shift + side*(random.ExpFloat64()-1)
	}
	return x
}

func TestTheGuardNeverLowersAPValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	raised := 0
	for range 2000 {
		x := skewedSample(random, 3+random.IntN(30), random.NormFloat64())
		plain, bound := PairedT(x), random.NormFloat64()
		guarded := GuardedT{T: plain, Skew: Skewness(x) / math.Sqrt(float64(len(x)))}
		if guarded.PValue() < plain.PValue() || guarded.PBelow(bound) < plain.PBelow(bound) ||
			guarded.PAbove(bound) < plain.PAbove(bound) {
			t.Fatalf("lowered for %v at %v", x, bound)
		}
		lent := guarded
		if lent.Lent = random.NormFloat64(); lent.PValue() < guarded.PValue() ||
			lent.PBelow(bound) < guarded.PBelow(bound) || lent.PAbove(bound) < guarded.PAbove(bound) {
			t.Fatalf("lowered by a lent skew of %v for %v at %v", lent.Lent, x, bound)
		}
		if guarded.PValue() > plain.PValue() {
			raised++
		}
	}
	if raised < 800 || raised > 1200 {
		t.Errorf("raised %d of 2000, want about the half whose long tail points toward 0", raised)
	}
}

func TestSumOfMeansWithEqualLabelsIsThePairedT(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for range 100 {
		n := 3 + random.IntN(20)
		x := skewedSample(random, n, 1)
		y := skewedSample(random, n, 2)
		labels := make([]string, n)
		sums := make([]float64, n)
		for i := range labels {
			labels[i], sums[i] = strconv.Itoa(i), x[i]+y[i]
		}
		got, want := SumOfMeans([]Labelled{{x, labels}, {y, labels}}), PairedT(sums)
		if !closeTo(got.StdError, want.StdError) || got.DF != want.DF ||
			math.Abs(got.Skew-Skewness(sums)/math.Sqrt(float64(n))) > 1e-9 {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
}

func TestFiellersEndsAreWhereTheTTestTurns(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	for range 100 {
		d, b := skewedSample(random, 12, 0.5), skewedSample(random, 12, 8)
		plus := func(ratio float64) T {
			x := slices.Clone(d)
			for i := range x {
				x[i] += ratio * b[i]
			}
			return PairedT(x)
		}
		low, high := Fieller(plus(0), Mean(b), PairedT(b).StdError, plus(1).StdError, 0.95)
		if math.Abs(plus(-low).PValue()-0.05) > 1e-7 || math.Abs(plus(-high).PValue()-0.05) > 1e-7 || low >= high {
			t.Fatalf("[%v, %v] has p %v and %v", low, high, plus(-low).PValue(), plus(-high).PValue())
		}
	}
	if low, high := Fieller(T{1, 0.1, 9}, 1, 1, 1, 0.95); !math.IsInf(low, -1) || !math.IsInf(high, 1) {
		t.Errorf("a denominator that may be 0 gives [%v, %v]", low, high)
	}
}

func TestExtremesIntervalAndPValueAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 0))
	for i := range 1000 {
		e := Extreme{Largest: i%2 == 0}
		for range 1 + random.IntN(4) {
			e.Of = append(e.Of, PairedT(skewedSample(random, 10, random.NormFloat64())))
		}
		if low, high := e.Interval(0.95); (low > 0 || high < 0) != (e.PValue() < 0.05) {
			t.Fatalf("[%v, %v] with p %v", low, high, e.PValue())
		}
	}
}

// The expected value is from R, by the formula of docs/methods.md.
func TestAPoolLendsOnlyTheSkewThatIsClearOfChance(t *testing.T) {
	var right, left, unclear SkewPool
	for i, n := range []int{10, 10, 5} {
		skewness := []float64{0.9, 1.4, 0.2}[i]
		right.Add(skewness, n)
		left.Add(-skewness, n)
		unclear.Add(skewness/3, n)
	}
	toEightDigits(t, "lent", right.Lend(10), 0.282883491)
	if left.Lend(10) != -right.Lend(10) || unclear.Lend(10) != 0 {
		t.Errorf("mirrored, it lends %v; and within chance, %v", left.Lend(10), unclear.Lend(10))
	}
}

// The expected values are R's 2 * sqrt((n - 1) / qchisq(0.2, n - 1)).
func TestUpperSD(t *testing.T) {
	for n, want := range map[int]float64{10: 2.58677089, 2: 7.89430775, 100_000: 2.00377646} {
		toEightDigits(t, "the limit", UpperSD(2, n, 0.8), want)
	}
	if got := UpperSD(2, 1, 0.8); !math.IsNaN(got) {
		t.Errorf("one value gives %v", got)
	}
}
