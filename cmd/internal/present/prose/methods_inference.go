package prose

import (
	"maps"
	"math"
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/query"
	"ceteris/query/infer"
	"ceteris/store/record"
)

// This file is the part of the methods paragraph that says how intervals, tests and verdicts were made.

func hasPValue(e *estimate) bool { return !math.IsNaN(e.PValue) }

func hasVerdict(e *estimate) bool { return e.Verdict.Shown() || e.Verdict == query.Inconclusive }

func hasMarginVerdict(e *estimate) bool {
	return e.Margin.Verdict != "" && e.Margin.Verdict != query.NotTested
}

func wasJudgedBySigns(e *estimate) bool {
	return phrase.HasCaveat(e, infer.ZeroVariance) && (hasVerdict(e) || hasMarginVerdict(e))
}

func (m *methodsText) anyPValueBy(method query.Method) bool {
	return m.any(func(e *estimate) bool { return e.Method == method && hasPValue(e) })
}

// describeSample says what the differences were taken on.
func (m *methodsText) describeSample() {
	estimated := list.Filter(m.rows, func(e *estimate) bool { return e.Replicates > 0 })
	if len(estimated) == 0 {
		return
	}
	units := phrase.CountRange(list.Map(estimated, func(e *estimate) int { return e.Sample.Size }))
	paired := "Differences were taken on each train/test split and averaged within each replicate."
	if m.OwnSplits {
		paired = "The models were not required to share their splits. Each was averaged over its own splits within " +
			"a replicate, and differences were taken between those averages."
	}
	switch {
	case m.ByCase:
		m.say("The %s of one test set (%s per comparison) were the sample, "+
			"so the results speak of these fitted models and not of the procedures that fitted them.",
			list.Either(m.any(func(e *estimate) bool { return e.Sample.Clustered }), "clusters", "cases"), units)
		if m.OwnSplits {
			m.say("Each model was averaged over its own splits.")
		}
	case m.Cluster != "":
		m.say("%s Groups of replicates with the same %s (%s per comparison) were treated as independent.",
			paired, m.Cluster, units)
	case m.Method == query.CorrectedT:
		m.say("Differences were taken on each train/test split of a single data set.")
	case !m.any(func(e *estimate) bool { return e.Replicates > 1 }):
		m.say("%s With a single data set, no interval or p-value is given.", paired)
	default:
		m.say("%s The replicates (%s per comparison) were treated as independent data sets, "+
			"and were the only unit of inference.",
			paired, phrase.CountRange(list.Map(estimated, func(e *estimate) int { return e.Replicates })))
	}
}

func (m *methodsText) describeTests() {
	level := phrase.Percent(m.Confidence)
	if m.anyPValueBy(query.T) {
		m.say("We report the mean difference with a %s paired t interval and a two-sided p-value.", level)
	}
	if m.anyPValueBy(query.Wilcoxon) {
		m.say("We report the mean difference, the pseudomedian and a two-sided p-value from the signed-rank "+
			"test (%s), with zero differences dropped.", wilcoxon)
	}
	if m.anyPValueBy(query.Bootstrap) {
		m.say("We report the mean difference with a %s studentized bootstrap interval (%s; "+
			"%s of whole replicates, seed %d) and the p-value that inverts it.",
			level, efron, record.Count(m.Resamples, "resample"), m.Seed)
	}
	if m.anyPValueBy(query.CorrectedT) {
		m.say("We report their mean with a %s interval and a two-sided "+
			"p-value from the corrected resampled t test (%s), which speaks of that data set only.", level, nadeau)
	}
	if m.anyPValueBy(infer.Jackknife) {
		m.say("We report the difference with a %s t interval and a two-sided p-value from the %s jackknife (%s).",
			level,
			list.Either(m.any(func(e *estimate) bool { return e.Sample.Clustered }), "delete-one-group", "delete-one"),
			efron)
	}
	if m.any(func(e *estimate) bool { return e.Sample.Seeds > 1 && hasPValue(e) }) {
		m.say("Refits were averaged, their variance was added, and the degrees of freedom were combined (%s).",
			satterthwaite)
	}
	if m.anyPValueBy(infer.BonettPrice) {
		m.say("Two sets of scores that are all 0 or 1 were compared by the adjusted Wald method (%s), "+
			"with a %s interval.", bonett, level)
	}
	if m.any(wasJudgedBySigns) {
		m.say("Differences that did not vary were judged by the exact sign test.")
	}
	if m.any(func(e *estimate) bool { return !math.IsNaN(e.Relative.Low) }) {
		m.say("Relative differences are percentages of the reference's mean, "+
			"with the interval for a ratio (%s).", fieller)
	} else if m.any(func(e *estimate) bool { return !math.IsNaN(e.Relative.Percent) }) {
		m.say("Relative differences are percentages of the reference's mean.")
	}
}

func (m *methodsText) describeVerdicts() {
	if m.any(hasVerdict) {
		m.describeAdjustment()
		m.describeGuard()
	}
	if m.any(func(e *estimate) bool { return phrase.HasCaveat(e, infer.CannotReject) }) {
		m.say("A test that could not have reached the required level, whatever its result, was given no verdict.")
	}
	if m.any(func(e *estimate) bool { return e.Detect.Replicates > 0 }) {
		m.say("The number of replicates to detect a difference is the least that gives the two-sided paired t test "+
			"%s power%s, with the standard deviation at its upper %s confidence limit.",
			phrase.Percent(infer.PlannedPower),
			list.Either(m.Adjust == query.NoAdjustment, "", " after Bonferroni's adjustment"),
			phrase.Percent(infer.PilotConfidence))
	}
}

func (m *methodsText) describeAdjustment() {
	alpha := phrase.Given(1 - m.Confidence)
	if m.Adjust == query.NoAdjustment {
		m.say("Verdicts are at the %s level, and are not adjusted for the number of comparisons.", alpha)
		return
	}
	over := "over the tested rows of each kind of comparison and each metric, in all conditions"
	if m.any(func(e *estimate) bool { return e.Summary != "" && hasVerdict(e) }) {
		over += ", and separately over their averages and trends"
	}
	switch m.Adjust {
	case infer.Holm:
		m.say("P-values were adjusted for the family-wise error rate by the step-down method (%s), %s.", holm, over)
	case infer.Bonferroni:
		m.say("P-values were adjusted for the family-wise error rate by Bonferroni's method, %s.", over)
	default:
		m.say("P-values were adjusted for the false discovery rate (%s), %s.", benjamini, over)
	}
	m.say("A verdict needed an adjusted p-value below %s. Intervals are not adjusted.", alpha)
}

// describeGuard gives the guard no more authority than it has: only the term that it applies is published.
func (m *methodsText) describeGuard() {
	shared := m.any(func(e *estimate) bool { return e.Method == query.T && e.Replicates >= 3 && hasPValue(e) })
	if m.Adjust == query.NoAdjustment || !shared && !m.anyPValueBy(infer.Jackknife) {
		return
	}
	m.say("Before that adjustment, p-values passed through a guard against skewed differences, "+
		"which is ceteris's own procedure and can only make a test more conservative. "+
		"It lengthens the long-tailed side of the t distribution by the first Cornish–Fisher term (%s; %s).",
		johnson, hall)
	if shared {
		m.say("The guard uses a row's own skewness or, where that raises the p-value more, one estimated from " +
			"the rows of the same model family (or pair of families), " +
			"with two constants that were chosen by simulation.")
	}
}

func (m *methodsText) describeMargins() {
	tested := list.Filter(m.rows, hasMarginVerdict)
	if len(tested) == 0 {
		return
	}
	margins := maps.Clone(m.Margins)
	maps.DeleteFunc(margins, func(name string, _ query.Margin) bool {
		return !slices.ContainsFunc(tested, func(e *estimate) bool { return e.Metric == name })
	})
	claims := "Equivalence, and whether a difference exceeded the margin,"
	if slices.ContainsFunc(m.parts, func(c *query.Comparisons) bool {
		return !c.Kind.Between() && slices.ContainsFunc(list.Pointers(c.Rows), func(e *estimate) bool {
			return hasMarginVerdict(e) && e.Directed()
		})
	}) {
		claims = "Equivalence, non-inferiority, and whether a difference exceeded the margin,"
	}
	adjusted := ""
	if m.Adjust != query.NoAdjustment {
		adjusted = ", each claim with " + phrase.AdjustmentName(m.Adjust)
	}
	m.say("%s were judged by one-sided tests (%s) at the %s level%s, against %s.",
		claims, schuirmann, phrase.Given(1-m.Confidence), adjusted, phrase.Margins(m.Context, margins))
}

func (m *methodsText) describeOverallTests() {
	if slices.ContainsFunc(m.parts, func(c *query.Comparisons) bool {
		return slices.ContainsFunc(c.Overall, func(t query.OverallTest) bool { return !math.IsNaN(t.PValue) })
	}) {
		m.say("Interactions among three or more levels were tested overall by repeated-measures analysis of variance, "+
			"with the Greenhouse–Geisser correction (%s).", greenhouse)
	}
}

func (m *methodsText) describeRankings() {
	ranked := list.Filter(m.rankings, func(k *query.Ranking) bool { return k.Replicates > 0 })
	if len(ranked) == 0 {
		return
	}
	m.say("Models were ranked within each replicate (%s per ranking).",
		phrase.CountRange(list.Map(ranked, func(k *query.Ranking) int { return k.Replicates })))
	if m.anyRanking(func(k *query.Ranking) bool { return !math.IsNaN(k.PValue) }) {
		m.say("Mean ranks were compared by the Friedman test (%s), with the correction for ties.", friedman1937)
	}
	if m.anyRanking(func(k *query.Ranking) bool {
		return k.Replicates > 1 && len(list.Filter(k.Entries, func(e query.Ranked) bool { return !e.Withheld })) > 1
	}) {
		m.say("A model may be best unless another beat its mean in a one-sided paired t test, guarded against skew, "+
			"at %s divided by the number of its rivals (after %s).", phrase.Given(1-m.Confidence), hsu)
	}
	if m.anyRanking(func(k *query.Ranking) bool {
		return slices.ContainsFunc(list.Pointers(k.Pairs),
			func(e *estimate) bool { return hasVerdict(e) && hasPValue(e) })
	}) {
		adjusted := "unadjusted"
		if m.Adjust != query.NoAdjustment {
			adjusted = "with " + phrase.AdjustmentName(m.Adjust) + " within each ranking"
		}
		m.say("Pairs of models were compared by %s, %s.", phrase.TestName(m.Rankings.Method), adjusted)
	}
}
