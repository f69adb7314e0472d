package infer

import (
	"math"
	"slices"

	"ceteris/query/parallel"
	"ceteris/query/setting"
	"ceteris/stats"
	"ceteris/store/advice"
)

// Verdict reads a row's adjusted p-value in the metric's direction.
type Verdict string

// The verdicts on a difference, then those on a margin, which also use Inconclusive and NotTested.
const (
	Better       Verdict = "better"
	Worse        Verdict = "worse"
	Differs      Verdict = "differs"
	Inconclusive Verdict = "inconclusive"
	Identical    Verdict = "identical"
	NotTested    Verdict = "not_tested"

	Equivalent    Verdict = "equivalent"
	NonInferior   Verdict = "non_inferior"
	ExceedsMargin Verdict = "exceeds_margin"
)

// Shown reports a verdict that claims a difference.
func (v Verdict) Shown() bool { return v == Better || v == Worse || v == Differs }

// Meets reports whether a row shows what was expected: Better, NonInferior or Equivalent.
func (row *Estimate) Meets(expected Verdict) bool {
	if expected == Better {
		return row.Verdict == Better
	}
	return row.Margin.Verdict == Equivalent || row.Margin.Verdict == expected
}

// Adjustment is a way to allow for the number of rows that are tested.
type Adjustment string

// The adjustments.
const (
	Holm              Adjustment = "holm"
	Bonferroni        Adjustment = "bonferroni"
	BenjaminiHochberg Adjustment = "bh"
	NoAdjustment      Adjustment = "none" // and no guard against skew
)

// Adjustments lists them all.
var Adjustments = []Adjustment{Holm, Bonferroni, BenjaminiHochberg, NoAdjustment}

func (a Adjustment) apply(p []float64) []float64 {
	switch a {
	case Holm:
		return stats.Holm(p)
	case Bonferroni:
		return stats.Bonferroni(p)
	case BenjaminiHochberg:
		return stats.BenjaminiHochberg(p)
	}
	return p
}

func (e *Engine) alpha() float64 { return 1 - e.Confidence }

func (e *Engine) judge(rows []Estimate, claims []claim) {
	plain, guarded := make([]float64, len(rows)), make([]float64, len(rows))
	for i := range rows {
		plain[i], guarded[i] = rows[i].PValue, claims[i].p
	}
	var holm, adjusted []float64
	parallel.Do(func() { holm = stats.Holm(plain) }, func() { adjusted = e.Adjust.apply(guarded) })
	tests := stats.Tests(guarded)
	for i, c := range claims {
		row := &rows[i]
		switch row.PHolm, row.PAdjusted, row.Tests = holm[i], adjusted[i], tests; {
		case math.IsNaN(c.p):
		case 2*c.floor >= e.strictest(tests):
			row.Caveats = append(slices.Clip(row.Caveats), e.cannotReject("a difference", c.signs, 2, tests)...)
		case row.PAdjusted < e.alpha():
			row.Verdict = c.shown
		default:
			row.Verdict = Inconclusive
		}
	}
}

// strictest is the level that the smallest p-value of a family must be under.
func (e *Engine) strictest(tests int) float64 {
	if e.Adjust == Holm || e.Adjust == Bonferroni {
		return e.alpha() / float64(tests)
	}
	return e.alpha()
}

// cannotReject says what would let a test with so many tails reach the level of its family.
func (e *Engine) cannotReject(what string, signs bool, tails float64, tests int) []Caveat {
	among := advice.Textf("")
	if e.strictest(tests) < e.alpha() {
		among = advice.Textf(", in a table of %d tests", tests)
	}
	odds := tails / e.strictest(tests)
	if !signs {
		return caveat(CannotReject, "With only %d resamples, no result could show %s%s. Use %s or more.",
			e.Resamples, what, among, setting.Resamples.To(whole(math.Ceil(odds))))
	}
	untied := ""
	if e.Method == Wilcoxon {
		untied = " that are not tied"
	}
	return caveat(CannotReject, "This test uses only signs or ranks. With so few replicates, no result could "+
		"show %s%s. It needs %s or more independent replicates%s.",
		what, among, whole(math.Floor(math.Log2(odds))+1), untied)
}

// Consistency says what an average hides.
type Consistency string

// The answers.
const (
	SameSign    Consistency = "same_sign"    // every level shows a difference, on the same side
	SignChanges Consistency = "sign_changes" // some show one on each side
	Unresolved  Consistency = "unresolved"
)

// ConsistencyOf reads the verdicts of some of a family's rows.
func ConsistencyOf(rows []Estimate, levels []int) Consistency {
	below, above := 0, 0
	for _, i := range levels {
		switch row := &rows[i]; {
		case !row.Verdict.Shown():
		case row.Verdict == Better || row.Verdict == Differs && row.Estimate < 0:
			below++
		default:
			above++
		}
	}
	switch {
	case below > 0 && above > 0:
		return SignChanges
	case below+above == len(levels):
		return SameSign
	}
	return Unresolved
}
