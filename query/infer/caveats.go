package infer

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/setting"
	"ceteris/stats"
	"ceteris/stats/metric"
	"ceteris/store/record"
)

// subject is what a caveat may be about.
type subject struct {
	part
	// These two are nil for a test of many cells at once.
	row      *Estimate
	contrast *contrast.Contrast
	n        int // units of inference
	constant bool
}

// caveatRule gives the caveats that apply. To add one, write it and list it below.
type caveatRule func(*Engine, subject) []Caveat

var (
	countCaveats = []caveatRule{fewReplicates, zeroVariance, dropped}
	allCaveats   = append(slices.Clip(countCaveats), influential, skewed, ofCells, implementationDiffers, ofGrid)
)

func (e *Engine) caveats(s subject, rules []caveatRule) (all []Caveat) {
	for _, rule := range rules {
		all = append(all, rule(e, s)...)
	}
	return all
}

func caveat(code, format string, args ...any) []Caveat {
	return []Caveat{{code, setting.Textf(format, args...)}}
}

func fewReplicates(e *Engine, s subject) []Caveat {
	switch {
	case e.Method == CorrectedT && s.row != nil:
		if s.n == 1 {
			return caveat("single_replicate", "One data set with one split shows no spread, so there is no interval. Run more splits.")
		}
	case s.n == 1 && len(s.Splits) > 1 && len(s.Replicates) == 1:
		return caveat("single_replicate", "One data set gives no interval: its folds are not independent. Add data sets, or use %s to speak of this one alone.", setting.Method.To(string(CorrectedT)))
	case s.n == 1:
		return caveat("single_replicate", "One data set gives no interval. Add independent replicates.")
	case s.n > 1 && s.n < enoughReplicates && e.Method == Bootstrap && s.row != nil:
		return caveat("few_replicates", "The bootstrap gives no interval under %d replicates. Add replicates, or use %s.", enoughReplicates, setting.Method.To(string(T)))
	case s.n > 1 && s.n < enoughReplicates:
		return caveat("few_replicates", "Under %d replicates: the test has little power, and its assumptions cannot be checked. Add replicates.", enoughReplicates)
	}
	return nil
}

func zeroVariance(_ *Engine, s subject) []Caveat {
	if !s.constant || s.n < 2 {
		return nil
	}
	return caveat("zero_variance", "The difference is the same every time, so there is nothing to test. Check that the replicates differ, and that the models do.")
}

func dropped(_ *Engine, s subject) []Caveat {
	if s.kept.Count == 0 {
		return nil
	}
	var causes []string
	for _, m := range s.kept.By {
		causes = append(causes, m.String())
	}
	return caveat("dropped", "%s left out for gaps in %s. Fits rarely fail at random: rerun them, or report how far the estimate could move.",
		record.Count(s.kept.Count, strings.TrimSuffix(string(s.Drop), "s")), record.List(causes, 3))
}

// describesReplicates reports a row whose differences vary and are one to a replicate. The pairs
// of a ranking count only if they test the mean.
func (e *Engine) describesReplicates(s subject) bool {
	return s.row != nil && !s.constant && e.Method != CorrectedT && (s.row.Baseline != "" || e.Method != Wilcoxon)
}

func influential(e *Engine, s subject) []Caveat {
	if !e.describesReplicates(s) {
		return nil
	}
	i, found := stats.Influential(s.row.Differences)
	if !found {
		return nil
	}
	s.row.Flagged = append(s.row.Flagged, i)
	without := stats.Mean(slices.Delete(slices.Clone(s.row.Differences), i, i+1))
	return caveat("influential_replicate", "Replicate %s drives this mean; without it the difference is %s. Check that its fits did not fail.",
		s.row.Labels[i], strings.Replace(fmt.Sprintf("%+.3g", without), "-", "−", 1))
}

func skewed(e *Engine, s subject) []Caveat {
	if !e.describesReplicates(s) || !stats.Skewed(s.row.Differences) {
		return nil
	}
	if e.Method == Bootstrap {
		return caveat("skewed", "The differences are skewed. The bootstrap allows for that, but the mean is not the typical difference.")
	}
	if e.Method == Wilcoxon {
		return caveat("skewed", "The differences are skewed, so this test of symmetry may not speak of their mean. For the mean, use %s.", setting.Method.To(string(Bootstrap)))
	}
	return caveat("skewed", "The differences are skewed, which this method does not allow for. Use %s.", setting.Method.To(string(Bootstrap)))
}

func ofCells(_ *Engine, s subject) (all []Caveat) {
	for _, c := range s.columns {
		signs := &s.cells[s.Index(c.Model)]
		all = append(all, signs.always.get(func() []Caveat { return repeatedValue(c) })...)
		if s.contrast != nil && slices.Contains(s.contrast.Baselines, c.Strategy) {
			all = append(all, signs.asBaseline.get(func() []Caveat { return s.oracleBaseline(c) })...)
		}
	}
	return all
}

func repeatedValue(c *audit.Column) []Caveat {
	value, count, found := stats.RepeatedValue(c.Scores)
	if !found {
		return nil
	}
	return caveat("repeated_value", "%s has the value %v %d times. If that stands for a failed fit, ingest again with %s %s.",
		c.Model, value, count, setting.Failed.To(fmt.Sprint("value=", value)), setting.Replace)
}

// oracleBaseline compares the baseline with every other strategy of its family, selected or not.
func (e *condition) oracleBaseline(baseline *audit.Column) []Caveat {
	var others [][]float64
	for _, c := range slices.Concat(e.Cells, e.Beside) {
		if c.Model != baseline.Model && contrast.Strategies.With(c.Model, baseline.Strategy) == baseline.Model {
			others = append(others, e.Dense(c))
		}
	}
	if len(others) < 2 {
		return nil
	}
	if lower := e.group.Better == metric.Lower; !stats.Oracle(baseline.Scores, others, lower) {
		for i := range others {
			others[i] = e.replicateMeans(others[i], kept{})
		}
		if !stats.Oracle(e.replicateMeans(baseline.Scores, kept{}), others, lower) {
			return nil
		}
	}
	return caveat("oracle_baseline", "%s always equals the best of other strategies on the test data, so it seems to be picked there, which flatters it. Pick it on training data.",
		baseline.Model)
}

func implementationDiffers(_ *Engine, s subject) []Caveat {
	e := s.condition
	if len(e.Definitions) < 2 {
		return nil
	}
	first := map[string]*audit.Column{} // by family
	for _, c := range s.columns {
		m := c.Model
		if e.implementations(c) == "" {
			continue
		}
		if other := first[m.Family]; other == nil {
			first[m.Family] = c
		} else if other.Strategy != m.Strategy && e.implementations(other) != e.implementations(c) {
			return caveat("implementation_differs", "%s ran as %s, and %s as %s. Report this as a comparison of whole procedures, not of blocks alone.",
				other.Model, e.implementations(other), m, e.implementations(c))
		}
	}
	return nil
}

func (e *condition) implementations(c *audit.Column) string {
	var names []string
	for i, id := range c.Definitions[:min(len(c.Definitions), len(c.At))] {
		if i == 0 || id != c.Definitions[i-1] {
			if name := e.Definitions[id].Implementation; name != "" && !slices.Contains(names, name) && len(names) < 10 {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return strings.Join(names, " and ")
}

func ofGrid(_ *Engine, s subject) []Caveat { return s.signs.get(s.findGridCaveats) }

func (e *condition) findGridCaveats() []Caveat {
	sizes := e.splitSizes()
	return slices.Concat(e.unequalSplits(sizes), e.copiedReplicates(), e.sharedCases(sizes))
}

// splitSize is what the cells, which the audit found to agree, record about a split. 0 is unrecorded.
type splitSize struct{ test, train, checksum int64 }

func (e *condition) splitSizes() []splitSize {
	if len(e.Evidence) == 1 && len(e.Memberships) == 0 {
		return nil
	}
	sizes := make([]splitSize, len(e.Splits))
	seen := make([]int32, len(e.Splits))
	for _, c := range e.Cells {
		for i, split := range c.At {
			size := &sizes[split]
			if id := c.EvidenceID(i); id != seen[split] && id != 0 {
				evidence := e.Evidence[id]
				seen[split], size.test, size.train = id, max(size.test, evidence.NTest), max(size.train, evidence.NTrain)
				if size.checksum == 0 {
					size.checksum = evidence.Checksum
				}
			}
			if len(e.Memberships) == 0 {
				continue
			}
			for _, m := range e.Memberships[e.Splits[split].ID] {
				if m.Role == record.Test && m.Covers(c.Model) {
					size.test = m.Size
				} else if m.Role == record.Train && m.Covers(c.Model) {
					size.train = m.Size
				}
			}
		}
	}
	return sizes
}

func (e *condition) unequalSplits(sizes []splitSize) []Caveat {
	for _, r := range e.Replicates[:min(len(sizes), len(e.Replicates))] {
		var smallest, largest int64 = math.MaxInt64, 0
		for _, size := range sizes[r.First:r.End] {
			if size.test > 0 {
				smallest, largest = min(smallest, size.test), max(largest, size.test)
			}
		}
		if float64(largest) > 1.5*float64(smallest) && largest >= smallest+2 {
			return caveat("unequal_splits", "The test sets of replicate %s hold from %d to %d cases. Splits count equally here, so pooling the cases would give another number; say which you report.",
				r.Label, smallest, largest)
		}
	}
	return nil
}

func (e *condition) copiedReplicates() []Caveat {
	columns := make([][]float64, len(e.Cells))
	for i, c := range e.Columns {
		columns[i] = c.Scores
	}
	starts := make([]int, len(e.Replicates)+1)
	for i, r := range e.Replicates {
		starts[i+1] = r.End
	}
	a, b, found := stats.Copies(columns, starts)
	if !found {
		return nil
	}
	return caveat("copied_replicates", "Replicates %s and %s are identical in every cell, which makes the interval too narrow. Check that the seed changed between them.",
		e.labels[a], e.labels[b])
}

func (e *condition) sharedCases(sizes []splitSize) []Caveat {
	first := map[int64]string{}
	for _, r := range e.Replicates[:min(len(sizes), len(e.Replicates))] {
		var sum int64
		for _, size := range sizes[r.First:r.End] {
			sum += size.checksum
		}
		if other, seen := first[sum]; seen && sum != 0 {
			return caveat("shared_cases", "Replicates %s and %s have the same cases and outcomes, so they may be splits of one data set. If so, ingest them as splits and use %s.",
				other, r.Label, setting.Method.To(string(CorrectedT)))
		}
		first[sum] = r.Label
	}
	return nil
}
