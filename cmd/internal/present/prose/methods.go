package prose

import (
	"fmt"
	"slices"
	"strings"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/query/infer"
	"ceteris/store/record"
)

// methodsText is a paragraph for a paper, with the works that it cites. It describes only what a report did.
type methodsText struct {
	*query.Report
	parts     []*query.Comparisons
	rows      []*estimate // summaries too
	sentences []string
	cited     []reference
}

func (m *methodsText) say(format string, args ...any) {
	for i, arg := range args {
		if work, isWork := arg.(reference); isWork {
			args[i], m.cited = work.authors+" "+work.year, append(m.cited, work)
		}
	}
	m.sentences = append(m.sentences, fmt.Sprintf(format, args...))
}

func (m *methodsText) any(holds func(*estimate) bool) bool { return slices.ContainsFunc(m.rows, holds) }

func (m *methodsText) hasCaveat(code infer.Code) bool {
	return m.any(func(e *estimate) bool { return phrase.HasCaveat(e, code) })
}

// Methods is a paragraph for a paper, and the works that it cites.
func Methods(r *query.Report, version string) []render.Block {
	m := &methodsText{Report: r, parts: list.Filter(view.ComparisonsOf(r), func(c *query.Comparisons) bool {
		return len(c.Rows)+len(c.Overall) > 0
	})}
	m.say("Results were analysed with %s, separately for each metric and condition.",
		list.Join(" ", "ceteris", version))
	for _, part := range m.parts {
		m.define(part)
		m.rows = slices.Concat(m.rows, list.Pointers(part.Rows), list.Pointers(part.Summaries))
	}
	if len(m.rows) > 0 && m.sample() {
		m.summaries()
		m.verdicts()
	}
	m.omnibusTests()
	m.data()
	blocks := []render.Block{
		render.Heading{Text: "Methods", ID: "methods"}, render.Paragraph(strings.Join(m.sentences, " ")),
	}
	works := list.Distinct(m.cited, reference.String)
	slices.Sort(works)
	return append(blocks, list.When[render.Block](len(works) > 0, render.List(works))...)
}

func (m *methodsText) define(c *query.Comparisons) {
	switch {
	case c.Kind == query.Interaction:
		m.say("An interaction is the difference between the contrasts of two %s.", phrase.Plural(c.Across))
	case c.Kind == query.Penalty:
		m.say("A noise penalty is the score with a noise block minus the score of the same family " +
			"and strategy without it.")
	case c.Kind == query.PenaltyInteraction:
		m.say("Penalties were compared between %s by taking their difference.", phrase.Plural(c.Across))
	case len(c.BestOf) > 0:
		m.say("A contrast is the score of a %s minus that of whichever of %s had the best mean, "+
			"with the %s held fixed. "+
			"A gain had to be shown against every candidate (%s), and a loss was multiplied by their number.",
			c.Across, phrase.InWords(c.BestOf), c.Across.Other(), berger)
	default:
		m.say("A contrast is the score of a %s minus that of the baseline, %s, with the %s held fixed.", c.Across,
			c.Rows[0].Baseline, c.Across.Other())
	}
}

// sample says what the units and the interval are, and reports whether anything was tested.
func (m *methodsText) sample() bool {
	level, size := phrase.Percent(m.Confidence),
		phrase.CountRange(list.Map(m.rows, func(e *estimate) int { return e.Replicates }))
	units := phrase.CountRange(list.Map(m.rows, func(e *estimate) int { return e.Sample.Size }))
	const paired = "Differences were taken on each train/test split and averaged within each replicate; "
	switch {
	case m.ByCase:
		m.say("The %s of one test set (%s per comparison) were the sample, "+
			"so the results speak of these fitted models and not of the procedures that fitted them. "+
			"We report each difference with a %s t interval and a two-sided p-value from the delete-one "+
			"jackknife (%s).",
			list.Either(m.any(func(e *estimate) bool { return e.Sample.Clustered }), "clusters", "cases"), units,
			level, efron)
		if m.any(func(e *estimate) bool { return e.Sample.Seeds > 1 }) {
			m.say("Refits were averaged, their variance was added, and the degrees of freedom were combined (%s).",
				satterthwaite)
		}
		if m.any(func(e *estimate) bool { return e.Method == infer.BonettPrice }) {
			m.say("Two sets of scores that are all 0 or 1 were compared by the adjusted Wald method "+
				"instead (%s).", bonett)
		}
	case m.Cluster != "":
		m.say(paired+"groups of replicates with the same %s (%s per comparison) were treated as independent. "+
			"We report the mean difference with a %s t interval and a two-sided p-value from the delete-one-group "+
			"jackknife (%s).", m.Cluster, units, level, efron)
	case m.Method == query.CorrectedT:
		m.say("Differences were taken on each train/test split of a single data set. "+
			"We report their mean with a %s interval and a two-sided "+
			"p-value from the corrected resampled t test (%s), which speaks of that data set only.", level, nadeau)
	case !m.any(func(e *estimate) bool { return e.Replicates > 1 }):
		m.say("Differences were taken on each train/test split and averaged. With a single data set, " +
			"no interval or p-value is given.")
		return false
	default:
		m.say(paired+"the replicates (%s per comparison) were treated as independent data sets and were the only "+
			"unit of inference.", size)
		switch m.Method {
		case query.Wilcoxon:
			m.say("We report the mean difference, the pseudomedian and a two-sided p-value from the signed-rank "+
				"test (%s), with zero differences dropped.", wilcoxon)
		case query.Bootstrap:
			m.say("We report the mean difference with a %s studentized bootstrap interval (%s; "+
				"%s of whole replicates, seed %d) and the p-value that inverts it.",
				level, efron, record.Count(m.Resamples, "resample"), m.Seed)
		default:
			m.say("We report the mean difference with a %s paired t interval and a two-sided p-value.", level)
		}
	}
	if m.Relative {
		m.say("Relative differences are percentages of the reference's mean, "+
			"with the interval for a ratio (%s).", fieller)
	}
	return true
}

func (m *methodsText) summaries() {
	joins := false
	for _, over := range list.Distinct(m.parts,
		func(c *query.Comparisons) string { return phrase.AveragedOver(c.Averaged) }) {
		if over != "" {
			m.say("Averages over %s give each level the same weight.", over)
		}
	}
	for _, c := range m.parts {
		joins = joins || len(c.Summaries) > 0 || c.Kind.Between() && !phrase.IsRole(c.Across)
	}
	if i := slices.IndexFunc(m.parts, func(c *query.Comparisons) bool { return c.Trend.Axis != "" }); i >= 0 {
		m.say("A trend is the least-squares slope of the levels' estimates, %s.", phrase.Slope(m.parts[i]))
	}
	if joins && m.OverReplicates() {
		m.say("Where levels were joined, replicates with the same label were allowed to be correlated across them.")
	}
}

func (m *methodsText) verdicts() {
	family := "over the tested rows of each comparison and metric, in all conditions"
	if m.any(func(e *estimate) bool { return e.Summary != "" }) {
		family += ", and separately over its summaries"
	}
	switch alpha := phrase.Given(1 - m.Confidence); m.Adjust {
	case infer.NoAdjustment:
		m.say("Verdicts are at the %s level, and are not adjusted for the number of comparisons.", alpha)
	case infer.Holm:
		m.say("Verdicts hold the family-wise error rate to %s by the step-down method (%s), "+
			"%s; intervals are not adjusted.", alpha, holm, family)
	case infer.Bonferroni:
		m.say("Verdicts hold the family-wise error rate to %s by Bonferroni's adjustment, %s; "+
			"intervals are not adjusted.", alpha, family)
	default:
		m.say("Verdicts hold the false discovery rate to %s (%s), %s; intervals are not adjusted.", alpha,
			benjamini, family)
	}
	if phrase.Guarded(m.Inference) {
		m.say("Before adjustment, p-values on the long-tailed side of skewed differences were raised by the first "+
			"Cornish–Fisher term (%s; %s).", johnson, hall)
	}
	if m.any(func(e *estimate) bool {
		return phrase.HasCaveat(e, infer.ZeroVariance) && (e.Verdict != query.Identical || e.Margin.Verdict != "")
	}) {
		m.say("Differences that did not vary were judged by the exact sign test.")
	}
	if m.hasCaveat(infer.CannotReject) {
		m.say("A test that could not have reached the required level is reported as not tested.")
	}
	if len(m.Margins) > 0 {
		m.say("Non-inferiority and equivalence were judged by one-sided tests (%s) at the %s level%s, against %s.",
			schuirmann, phrase.Given(1-m.Confidence),
			list.Either(m.Adjust == query.NoAdjustment, "", ", adjusted likewise"),
			phrase.Margins(m.Context, m.Margins))
	}
}

func (m *methodsText) omnibusTests() {
	if slices.ContainsFunc(m.parts, func(c *query.Comparisons) bool { return len(c.Overall) > 0 }) {
		m.say("Interactions among three or more levels were also tested overall, "+
			"by repeated-measures analysis of variance "+
			"with the Greenhouse–Geisser correction (%s).", greenhouse)
	}
	k := m.Rankings
	if k == nil {
		return
	}
	if !slices.ContainsFunc(k.Rankings, func(one query.Ranking) bool { return one.Replicates > 1 }) {
		m.say("Models were ranked, with no test.")
		return
	}
	m.say("Models were ranked within each replicate, "+
		"and mean ranks were compared by the Friedman test (%s) with the correction for ties. "+
		"A model may be best unless another beat its mean in a one-sided paired t test, guarded against skew, "+
		"at %s divided by the number of its rivals (after %s).",
		friedman1937, phrase.Given(1-k.Confidence), hsu)
	if len(k.Rankings[0].Pairs) > 0 {
		m.say("Pairs were compared by %s, %s.", phrase.TestName(k.Method), list.Either(k.Adjust == query.NoAdjustment,
			"unadjusted", "with "+phrase.AdjustmentName(k.Adjust)+" within each ranking"))
	}
}

func (m *methodsText) data() {
	for _, name := range m.Groups.Names() {
		m.say("The %s %s is the mean of %s.", m.Groups.Axis, name, phrase.InWords(m.Groups.Members[name]))
	}
	if role, label, _ := strings.Cut(m.OnFailure, "="); record.Name(role) == "value" {
		m.say("A failed fit was given the score %s.", label)
	} else if role != "" {
		m.say("A failed fit was given the score of %s %s on the same split.", role, label)
	}
	if m.Drop != "" {
		m.say("Each comparison left out the %s in which one of its own cells had a missing or failed score.", m.Drop)
	}
	if withheld := list.Filter(m.rows, func(e *estimate) bool { return len(e.Withheld()) > 0 }); len(withheld) > 0 {
		codes := slices.Concat(list.Map(withheld, (*estimate).Withheld)...)
		m.say("No test was made in %s whose scores were in doubt (%s).", record.Count(len(withheld), "comparison"),
			phrase.InWords(list.Distinct(codes, strings.Clone)))
	}
	if len(m.Accept) > 0 {
		m.say("Tests were made regardless of any sign of %s.",
			phrase.InWords(list.Map(m.Accept, func(c infer.Code) string { return string(c) })))
	}
	switch m.Coverage.Cases {
	case audit.Verified:
		m.say("The compared models were verified to have been evaluated on the same cases.")
	case audit.Partial:
		m.say("That the compared models were evaluated on the same cases could be verified only in part.")
	case audit.Unverified:
		m.say("Evaluation cases were not recorded, so pairing rests on the labels of replicates and splits.")
	}
}
