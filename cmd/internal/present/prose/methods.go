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
	"ceteris/stats/metric"
	"ceteris/store/record"
)

// methodsText is a paragraph for a paper, with the works that it cites. Users paste it unread, so each sentence rests
// on the rows that were computed, and never on a setting alone: a test that was asked for may not have been possible.
type methodsText struct {
	*query.Report
	parts     []*query.Comparisons
	rows      []*estimate // summaries too, but not the pairs of rankings
	rankings  []*query.Ranking
	sentences []string
	cited     []reference
}

// Methods is a paragraph for a paper, and the works that it cites.
func Methods(r *query.Report, version string) []render.Block {
	m := &methodsText{Report: r, parts: list.Filter(view.ComparisonsOf(r), func(c *query.Comparisons) bool {
		return len(c.Rows)+len(c.Overall) > 0
	})}
	for _, part := range m.parts {
		m.rows = slices.Concat(m.rows, list.Pointers(part.Rows), list.Pointers(part.Summaries))
	}
	if r.Rankings != nil {
		m.rankings = list.Pointers(r.Rankings.Rankings)
	}
	m.say("Results were analysed with %s, separately for each metric and condition.",
		list.Join(" ", "ceteris", version))
	m.describeMetrics()
	for _, part := range m.parts {
		m.define(part)
	}
	m.describeGroups()
	m.describeSample()
	m.describeTests()
	m.describeSummaries()
	m.describeVerdicts()
	m.describeMargins()
	m.describeOverallTests()
	m.describeRankings()
	m.describeGaps()
	m.describeDoubts()
	m.describeCases()

	blocks := []render.Block{
		render.Heading{Text: "Methods", ID: "methods"}, render.Paragraph(strings.Join(m.sentences, " ")),
	}
	works := list.Distinct(m.cited, reference.String)
	slices.Sort(works)
	return append(blocks, list.When[render.Block](len(works) > 0, render.List(works))...)
}

// say adds a sentence, and cites each reference among its arguments.
func (m *methodsText) say(format string, args ...any) {
	for i, arg := range args {
		if work, isWork := arg.(reference); isWork {
			args[i], m.cited = work.authors+" "+work.year, append(m.cited, work)
		}
	}
	m.sentences = append(m.sentences, fmt.Sprintf(format, args...))
}

func (m *methodsText) any(holds func(*estimate) bool) bool { return slices.ContainsFunc(m.rows, holds) }

func (m *methodsText) anyRanking(holds func(*query.Ranking) bool) bool {
	return slices.ContainsFunc(m.rankings, holds)
}

// describeMetrics defines those on which the common tools disagree.
func (m *methodsText) describeMetrics() {
	const censoring = "the Kaplan–Meier estimate of the censoring distribution in each split's test cases"
	var recorded []string
	for _, stored := range m.Metrics {
		name := stored.Name
		first, last, times := metric.TimesOf(name)
		switch computed := stored.Computed && times > 0; {
		case metric.IsIntegratedBrier(name) && computed:
			m.say("The integrated Brier score, %s, is the Brier score under censoring (%s; %s) at %d times "+
				"from %s to %s, integrated by the trapezoidal rule and divided by the length of that range. "+
				"Cases were weighted by the inverse of %s.", name, graf, gerds, times, first, last, censoring)
		case metric.IsUnoC(name) && computed:
			m.say("The concordance index %s is that of %s, over events up to and including time %s. "+
				"Pairs were weighted by the inverse square of %s, taken just before the event; "+
				"an event tied with a censoring counted as the earlier, and tied risks counted half.",
				name, uno, last, censoring)
		case metric.IsIntegratedBrier(name) || metric.IsUnoC(name):
			recorded = append(recorded, name)
		}
	}
	if len(recorded) > 0 {
		m.say("The values of %s were taken as recorded, and were not computed by ceteris.", phrase.InWords(recorded))
	}
}

func (m *methodsText) define(c *query.Comparisons) {
	switch {
	case c.Kind == query.Interaction:
		m.say("An interaction is the difference between the contrasts of two %s.", phrase.Plural(c.Across))
	case c.Kind == query.Blocks:
		m.say("What a block adds is the score with it minus the score without it, in the same family, averaged with "+
			"equal weight over the pairs of strategies that differ by just that block (pairs per block: %s).",
			phrase.CountRange(list.Map(c.Rows, func(e estimate) int { return e.Pairs })))
	case c.Kind == query.Penalty:
		m.say("A noise penalty is the score with a noise block minus the score of the same family " +
			"and strategy without it.")
	case c.Kind == query.PenaltyInteraction:
		m.say("Penalties were compared between %s by taking their difference.", phrase.Plural(c.Across))
	case c.WholeModels():
		m.say("A contrast is the score of a model minus that of %s. It compares whole models, "+
			"which may differ in both family and strategy.", view.OneModel(&c.Rows[0], c.BestOf))
	case len(c.BestOf) > 0:
		m.say("A contrast is the score of a %s minus that of whichever of %s had the best mean, "+
			"with the %s held fixed.", c.Across, phrase.InWords(c.BestOf), c.Across.Other())
	default:
		m.say("A contrast is the score of a %s minus that of the baseline, %s, with the %s held fixed.", c.Across,
			c.Rows[0].Baseline, c.Across.Other())
	}
	if len(c.BestOf) > 0 && slices.ContainsFunc(list.Pointers(c.Rows), hasVerdict) {
		m.say("A gain had to be shown against every candidate (%s), "+
			"and the p-value of a loss was multiplied by the number of candidates.", berger)
	}
}

func (m *methodsText) describeGroups() {
	for _, name := range list.When(len(m.parts) > 0, m.Groups.Names()...) {
		m.say("The %s %s is the mean of %s.", m.Groups.Axis, name, phrase.InWords(m.Groups.Members[name]))
	}
}

func (m *methodsText) describeSummaries() {
	averaged := func(c *query.Comparisons) string { return phrase.AveragedOver(c.Averaged) }
	for _, over := range list.NonEmpty(list.Distinct(m.parts, averaged)...) {
		m.say("Averages over %s give each level the same weight.", over)
	}
	if i := slices.IndexFunc(m.parts, func(c *query.Comparisons) bool { return c.Trend.Axis != "" }); i >= 0 {
		m.say("A trend is the least-squares slope of the levels' estimates, %s.", phrase.Slope(m.parts[i]))
	}
	if m.OverReplicates() && slices.ContainsFunc(m.parts, func(c *query.Comparisons) bool {
		return slices.ContainsFunc(list.Pointers(c.Summaries), hasPValue) ||
			c.Kind.Between() && !phrase.IsRole(c.Across) && slices.ContainsFunc(list.Pointers(c.Rows), hasPValue)
	}) {
		m.say("Where levels were joined, replicates with the same label were allowed to be correlated across them.")
	}
}

func (m *methodsText) describeGaps() {
	if m.Uncrossed {
		m.say("The design was not required to be crossed: " +
			"each model family was compared only under the strategies that it was run with.")
	}
	if m.any(view.WasSubstituted) || m.anyRanking(func(k *query.Ranking) bool { return k.Substituted > 0 }) {
		if role, label, _ := strings.Cut(m.OnFailure, "="); record.Name(role) == "value" {
			m.say("A failed fit was given the score %s.", label)
		} else {
			m.say("A failed fit was given the score of %s %s on the same split.", role, label)
		}
	}
	gap := "had a missing or failed score"
	if m.Drop == query.TestCases {
		gap = "had no value"
	}
	if m.any(view.WasDropped) {
		m.say("Each comparison left out the %s for which one of its own models %s.", m.Drop, gap)
	}
	if m.anyRanking(func(k *query.Ranking) bool { return k.Drop.Count > 0 }) {
		m.say("Each ranking left out the %s for which any of its models %s.", m.Drop, gap)
	}
}

func (m *methodsText) describeDoubts() {
	var withheld, accepted []string
	count := func(caveats []query.Caveat) (withholds int) {
		for _, c := range caveats {
			if c.Withholds() {
				withheld, withholds = append(withheld, string(c.Code)), 1
			} else if c.Accepted {
				accepted = append(accepted, string(c.Code))
			}
		}
		return withholds
	}
	rows, rankings := 0, 0
	for _, e := range m.rows {
		rows += count(e.Caveats)
	}
	for _, k := range m.rankings {
		rankings += count(k.Caveats)
	}
	if len(withheld) > 0 {
		m.say("No test was made in %s whose scores were in doubt (%s).", phrase.InWords(slices.Concat(
			list.When(rows > 0, record.Count(rows, "comparison")),
			list.When(rankings > 0, record.Count(rankings, "ranking")),
		)), phrase.InWords(list.Distinct(withheld, strings.Clone)))
	}
	if len(accepted) > 0 {
		m.say("The scores showed signs of %s, and these were accepted as true of the data.",
			phrase.InWords(list.Distinct(accepted, strings.Clone)))
	}
}

func (m *methodsText) describeCases() {
	if len(m.rows)+len(m.rankings) == 0 {
		return
	}
	switch cases := m.Coverage.Cases; {
	case m.Drop == query.TestCases:
		m.say("Within each comparison, the models were scored on the same cases, matched by their ids.")
	case cases == audit.Verified:
		m.say("The compared models were verified to have been evaluated on the same cases.")
	case cases == audit.Partial:
		m.say("That the compared models were evaluated on the same cases could be verified only in part.")
	case cases == audit.Unverified:
		m.say("Evaluation cases were not recorded, so pairing rests on the labels of %s.",
			list.Either(m.OwnSplits, "replicates", "replicates and splits"))
	}
}
