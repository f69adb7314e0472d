package ask

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"ceteris/store/input/binding"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/internal/words"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
	"ceteris/store/record"
)

// peerGroup is a score, and the results whose keys differ from its key in one label alone.
type peerGroup struct {
	value  float64 // NaN if the fit failed
	place  record.Place
	peers  []float64
	before int // how many of them were read earlier
	after  int

	cases, peerCases int64 // its n_test, and the sum of theirs
}

type peerGroups []peerGroup

// mostGroups is enough of a label's scores to judge it by.
const mostGroups = 200

// peersOf gathers the first scores that have a label, each with its peers. Those with a label in apart are no peers.
func (f *Facts) peersOf(role string, s sighting, apart []string) (groups peerGroups) {
	b, columns := f.Batch, f.bindingAt(s.place).Roles[role]
	position := slices.IndexFunc(columns, func(c binding.Column) bool { return c.Name == s.column })
	// each visits every score, with its label in the column and the rest of its key.
	each := func(visit func(label string, rest restOfKey, score record.Score)) {
		for _, series := range b.Series {
			for _, score := range series.Scores {
				label, rest := f.keyApart(series, score, role, position, len(columns))
				visit(label, rest, score)
			}
		}
	}
	index := map[restOfKey]int{}
	each(func(label string, rest restOfKey, score record.Score) {
		if label == s.label && len(groups) < mostGroups {
			g := peerGroup{value: score.Value, place: score.Place, cases: b.Evidence.Rows[score.Evidence].NTest}
			if score.Status != record.Result {
				g.value = math.NaN()
			}
			index[rest], groups = len(groups), append(groups, g)
		}
	})
	each(func(label string, rest restOfKey, score record.Score) {
		if i, found := index[rest]; found && score.Status == record.Result && !slices.Contains(apart, label) {
			g := &groups[i]
			g.peers, g.peerCases = append(g.peers, score.Value), g.peerCases+b.Evidence.Rows[score.Evidence].NTest
			if order := parse.ComparePlaces(score.Place, g.place); order < 0 {
				g.before++
			} else if order > 0 {
				g.after++
			}
		}
	})
	return groups
}

// restOfKey is a score's key, less one label.
type restOfKey struct {
	metric, condition int32
	labels            [5]string
}

// keyApart takes out of a score's key the label of a role, or one of the n parts that this label joins.
func (f *Facts) keyApart(series record.Series, score record.Score, role string, position, n int) (
	label string, rest restOfKey,
) {
	cell := f.Batch.Cells.Rows[series.Cell]
	rest = restOfKey{metric: series.Metric, condition: cell.Condition}
	for i, other := range mapping.KeyRoles[:len(rest.labels)] {
		if rest.labels[i] = f.label(fact{model: cell.Model, split: score.Split}, other); other == role {
			label, rest.labels[i] = takePart(rest.labels[i], position, n)
		}
	}
	return label, rest
}

// takePart takes one of the n parts out of a label that joins them.
func takePart(label string, position, n int) (part, rest string) {
	if n == 1 {
		return label, ""
	}
	parts := strings.SplitN(label, "/", n)
	if position >= len(parts) {
		return "", label
	}
	part = parts[position]
	return part, strings.Join(slices.Delete(parts, position, position+1), "/")
}

// atAnEnd reports whether the scores have peers, and none stands in the midst of its own.
func (groups peerGroups) atAnEnd() bool {
	return slices.ContainsFunc(groups, func(g peerGroup) bool { return g.peers != nil }) &&
		!slices.ContainsFunc(groups, func(g peerGroup) bool { return g.before > 0 && g.after > 0 })
}

// holdAllCases reports whether a score is of as many test cases as its peers have together.
func (groups peerGroups) holdAllCases() bool {
	return slices.ContainsFunc(groups, func(g peerGroup) bool {
		return len(g.peers) > 1 && g.cases > 0 && g.cases == g.peerCases
	})
}

// evidence is 0 unless every score is one statistic of its peers, to the digits written. Then it is about how
// many powers of ten stand against that being chance.
func (groups peerGroups) evidence(statistics []statistic) (best float64) {
	groups = list.Keep(groups, func(g peerGroup) bool { return len(g.peers) > 1 && !math.IsNaN(g.value) })
	unit, peerUnit := 1.0, 1.0
	for _, g := range groups {
		unit, peerUnit = min(unit, lastDigit(g.value)), min(peerUnit, slices.Min(list.Each(g.peers, lastDigit)))
	}
	for _, of := range statistics {
		decades := 0.0
		for _, g := range groups {
			allowed := tolerance(g.value, unit, peerUnit)
			decades += max(1e-3, math.Log10((slices.Max(g.peers)-slices.Min(g.peers))/(2*allowed)))
			if math.Abs(of(g.peers)-g.value) > allowed {
				decades = 0
				break
			}
		}
		best = max(best, decades)
	}
	return best
}

// tolerance allows for the rounding of a statistic, and for its being of the peers before they were rounded.
func tolerance(value, unit, peerUnit float64) float64 {
	return (unit+peerUnit)/2 + 1e-9*math.Abs(value)
}

// lastDigit is the place value of the last digit that x needs, and at most 1.
func lastDigit(x float64) float64 {
	_, decimals, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
	return math.Pow10(-len(decimals))
}

type statistic func([]float64) float64

func mean(x []float64) float64 { return stat.Mean(x, nil) }

func median(x []float64) float64 {
	x = slices.Sorted(slices.Values(x))
	return (x[(len(x)-1)/2] + x[len(x)/2]) / 2
}

// statisticsFor lists what a row with that label could hold.
func statisticsFor(label string) []statistic {
	switch found := words.In(label); {
	case quartiles.Has(label):
		return nil
	case slices.ContainsFunc(found, spreadWords.Has), slices.ContainsFunc(found, words.Set("standard").Has):
		return []statistic{
			func(x []float64) float64 { return stat.StdDev(x, nil) },
			func(x []float64) float64 { return stat.PopStdDev(x, nil) },
			func(x []float64) float64 { return stat.Variance(x, nil) },
			func(x []float64) float64 { return stat.StdErr(stat.StdDev(x, nil), float64(len(x))) },
		}
	case slices.ContainsFunc(found, extremeWords.Has):
		return []statistic{floats.Min, floats.Max}
	case slices.ContainsFunc(found, words.Set("median").Has):
		return []statistic{median}
	case slices.ContainsFunc(found, words.Set("sum total totals subtotal").Has):
		return []statistic{mean, floats.Sum}
	}
	return []statistic{mean}
}
