package infer

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/setting"
	"ceteris/stats"
	"ceteris/stats/diagnose"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// The caveats that are never doubts.
const (
	SingleReplicate       Code = "single_replicate"
	FewReplicates         Code = "few_replicates"
	FewCases              Code = "few_cases"
	FewClusters           Code = "few_clusters"
	FewSeeds              Code = "few_seeds"
	ClustersDiffer        Code = "clusters_differ"
	ZeroVariance          Code = "zero_variance"
	CannotReject          Code = "cannot_reject"
	DroppedFits           Code = "dropped"
	SubstitutedFits       Code = "substituted"
	InfluentialReplicate  Code = "influential_replicate"
	Skewed                Code = "skewed"
	UnequalSplits         Code = "unequal_splits"
	ImplementationDiffers Code = "implementation_differs"
)

// subject is what a caveat may be about.
type subject struct {
	parts    []part
	measured measurement
	row      *Estimate          // nil for a test of many cells at once
	contrast *contrast.Contrast // nil for a ranking
}

// ranks reports a ranking, or one of its pairs.
func (s subject) ranks() bool {
	return s.contrast == nil || s.row != nil && s.row.Baseline == "" && s.row.Block == ""
}

// caveatRule gives the caveats that apply. To add one, write it and list it below.
type caveatRule func(*Engine, subject) []Caveat

var allCaveats = []caveatRule{
	fewReplicates, zeroVariance, dropped, substituted, influential, skewed, ofCells,
	implementationDiffers, ofDesign,
}

// mostOfOneCode keeps a ranking, or an average over many conditions, from listing every cell that shows the same thing.
const mostOfOneCode = 4

func (e *Engine) caveats(s subject, rules []caveatRule) (all []Caveat) {
	for _, rule := range rules {
		for _, c := range rule(e, s) {
			c.Accepted = c.Doubt && slices.Contains(e.Accept, c.Code)
			alike := 0
			for _, known := range all {
				if known.Code == c.Code && known.Doubt == c.Doubt {
					alike++
				}
			}
			if alike < mostOfOneCode {
				all = append(all, c)
			}
		}
	}
	return all
}

func caveat(code Code, format string, args ...any) []Caveat {
	return []Caveat{{Code: code, Note: advice.Textf(format, args...)}}
}

func whole(x float64) string { return strconv.FormatFloat(x, 'f', 0, 64) }

var underEnough = caveat(FewReplicates,
	"Under %d replicates: the test has little power, and its assumptions cannot be checked. Add replicates.",
	enoughReplicates)

func fewReplicates(e *Engine, s subject) []Caveat {
	switch n := s.measured.units; {
	case s.measured.method == Jackknife || s.measured.method == BonettPrice:
		return s.measured.obstacles
	case n == 1:
		return s.parts[0].singleReplicate(e.Method == CorrectedT && s.row != nil, s.ranks())
	case n == 0 || n >= enoughReplicates || e.Method == CorrectedT && s.row != nil:
		return nil
	case e.Method == Bootstrap && s.row != nil:
		return caveat(FewReplicates, "The bootstrap gives no interval under %d replicates. Add replicates, or use %s.",
			enoughReplicates, setting.Method.To(string(T)))
	}
	return underEnough
}

// singleReplicate names the one method that would give this data an interval.
func (c *condition) singleReplicate(corrected, ranked bool) []Caveat {
	oneTestSet := len(c.Splits) == 1 || diagnose.SameTestCases(c.testSets())
	switch {
	case len(c.Replicates) > 1:
	case oneTestSet && c.facts() != nil && c.facts()[0].predicted:
		use := "use"
		if ranked {
			use = "use a contrast with"
		}
		return caveat(SingleReplicate,
			"One data set gives no interval for the procedure. To compare just these fitted models, %s %s.",
			use, byCase)
	case corrected:
		return caveat(SingleReplicate,
			"One data set with one split shows no spread, so there is no interval. Run more splits.")
	case !oneTestSet:
		return caveat(SingleReplicate,
			"One data set gives no interval: its folds are not independent. For a result on this data set, use %s.",
			setting.Method.To(string(CorrectedT)))
	}
	return caveat(SingleReplicate, "One data set gives no interval. Add independent data sets.")
}

func zeroVariance(_ *Engine, s subject) []Caveat {
	switch {
	case !s.measured.constant || s.measured.units < 2:
		return nil
	case s.row == nil || s.measured.zero:
		return caveat(ZeroVariance, "The difference is the same every time, so there is no interval. "+
			"Check that the replicates differ, and that the models differ.")
	}
	return caveat(ZeroVariance, "The difference is the same every time, so there is no interval, "+
		"and the sign test judges it. Check that the replicates differ.")
}

func dropped(_ *Engine, s subject) []Caveat {
	if !slices.ContainsFunc(s.parts, func(p part) bool { return p.kept.Count > 0 }) {
		return nil
	}
	if k := s.parts[0].kept; len(k.cases) > 0 {
		return droppedCases(k)
	}
	count, by := leftOut(s.parts)
	causes := make([]string, len(by))
	for i, m := range by {
		causes[i] = m.String()
	}
	return caveat(DroppedFits, "%s left out for gaps in %s. Fits rarely fail at random: rerun them, "+
		"or report how far the estimate could move.",
		record.Count(count, strings.TrimSuffix(string(s.parts[0].Drop), "s")), record.List(causes, 3))
}

func substituted(_ *Engine, s subject) []Caveat {
	count := substitutedIn(s.parts)
	if count == 0 {
		return nil
	}
	return caveat(SubstitutedFits, "%s scored as the fallback. This compares each model together with its fallback.",
		record.Count(count, "failed fit"))
}

// substitutedIn counts the fallback's scores that some parts use.
func substitutedIn(parts []part) (count int) {
	var seen map[*audit.Column]bool
	for _, p := range parts {
		for _, column := range p.columns {
			if column.Substituted == nil || seen[column] {
				continue
			}
			if seen == nil {
				seen = map[*audit.Column]bool{}
			}
			seen[column] = true
			for _, split := range column.Substituted {
				if p.kept.dropped == nil || !p.kept.dropped[split] {
					count++
				}
			}
		}
	}
	return count
}

// describesReplicates reports a row whose differences vary and are one to a replicate. The pairs
// of a ranking count only if they test the mean.
func (e *Engine) describesReplicates(s subject) bool {
	return s.row != nil && !s.measured.constant && e.OverReplicates() && (!s.ranks() || e.Method != Wilcoxon)
}

func influential(e *Engine, s subject) []Caveat {
	if !e.describesReplicates(s) {
		return nil
	}
	i, found := diagnose.Influential(s.row.Differences, s.row.Estimate, s.row.SDDiff)
	if !found {
		return nil
	}
	s.row.Flagged = append(s.row.Flagged, i)
	without := stats.Mean(slices.Delete(slices.Clone(s.row.Differences), i, i+1))
	return caveat(InfluentialReplicate,
		"Replicate %s drives this mean; without it the difference is %s. Check that its fits did not fail.",
		s.row.Labels[i], strings.Replace(fmt.Sprintf("%+.3g", without), "-", "−", 1))
}

func skewed(e *Engine, s subject) []Caveat {
	bootstrap := setting.Method.To(string(Bootstrap))
	switch {
	case !e.describesReplicates(s) || !diagnose.Skewed(s.row.Differences, s.row.Estimate, s.row.SDDiff):
		return nil
	case e.Method == Bootstrap:
		return caveat(Skewed,
			"The differences are skewed. The bootstrap allows for that, but the mean is not the typical difference.")
	case e.Method == Wilcoxon:
		return caveat(Skewed, "The differences are skewed, so this test of symmetry may mislead about their mean. "+
			"For the mean, use %s.", bootstrap)
	case e.Relative:
		return caveat(Skewed, "The differences are skewed, which these intervals do not allow for.")
	}
	return caveat(Skewed, "The differences are skewed, which the t interval does not allow for. Use %s.", bootstrap)
}

func implementationDiffers(_ *Engine, s subject) []Caveat {
	for _, p := range s.parts {
		if len(p.Definitions) < 2 {
			continue
		}
		first := map[string]*audit.Column{} // by family
		for _, c := range p.columns {
			if p.implementations(c) == "" {
				continue
			}
			if other := first[c.Family]; other == nil {
				first[c.Family] = c
			} else if other.Strategy != c.Strategy && p.implementations(other) != p.implementations(c) {
				return caveat(ImplementationDiffers,
					"%s ran as %s, and %s as %s. Report this as a comparison of whole procedures, not of blocks alone.",
					other.Model, p.implementations(other), c.Model, p.implementations(c))
			}
		}
	}
	return nil
}

func (c *condition) implementations(column *audit.Column) string {
	var names []string
	for i, id := range column.Definitions[:min(len(column.Definitions), len(column.At))] {
		if i == 0 || id != column.Definitions[i-1] {
			if name := c.Definitions[id].Implementation; name != "" && !slices.Contains(names, name) &&
				len(names) < 10 {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return strings.Join(names, " and ")
}

func ofDesign(e *Engine, s subject) (all []Caveat) {
	for _, p := range s.parts {
		all = append(all, e.designSigns(p.condition)...)
	}
	return all
}

// unequalRatio is how many times its smallest test set a replicate's largest may be, with no remark.
const unequalRatio = 1.5

func (c *condition) unequalSplits() []Caveat {
	facts := c.facts()
	for _, r := range c.Replicates[:min(len(facts), len(c.Replicates))] {
		var smallest, largest int64 = math.MaxInt64, 0
		for _, split := range facts[r.First:r.End] {
			if split.test > 0 {
				smallest, largest = min(smallest, split.test), max(largest, split.test)
			}
		}
		// Folds of 1 and 2 cases are as equal as they can be.
		if float64(largest) > unequalRatio*float64(smallest) && largest > smallest+1 {
			return caveat(UnequalSplits, "The test sets of replicate %s hold from %d to %d cases. "+
				"Splits count equally here, so pooling the cases would give another number; say which you report.",
				r.Label, smallest, largest)
		}
	}
	return nil
}
