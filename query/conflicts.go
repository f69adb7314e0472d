package query

import (
	"ceteris/query/setting"
	"ceteris/store/advice"
)

// conflict says why some settings have no meaning together, or in a kind of question.
func (a *analysis) conflict(kind Kind) error {
	hasMargin, detects, best := len(a.margins) > 0, len(a.detect) > 0, len(a.bestOf) > 0
	var percentage advice.Name // the setting that asks for one
	switch {
	case a.Relative:
		percentage = setting.Relative
	case a.margins.anyRelative():
		percentage = setting.Margin
	case a.detect.anyRelative():
		percentage = setting.Detect
	}
	relative := percentage != ""
	for _, c := range []struct {
		holds bool
		err   error
	}{
		{hasMargin && a.noMargin, setting.Margin.Usagef("none switches off every margin, so it must stand alone")},
		{hasMargin && a.Confidence <= 0.5, setting.Confidence.Usagef("a margin needs a level above 0.5")},
		{
			hasMargin && a.Method == Wilcoxon,
			setting.Margin.Usagef("wilcoxon does not test the mean, so it takes no margin; use t or bootstrap"),
		},
		{detects && (a.Method != T || !a.OverReplicates()),
			setting.Detect.Usagef("it plans a paired t test on replicates; leave out %s, %s and %s",
				setting.Method, setting.Unit, setting.Cluster)},
		{detects && best,
			setting.Detect.Usagef("another candidate may be the best in the full study; "+
				"plan against each in turn with %s", setting.Baseline)},
		{a.Folds != 0 && a.Method != CorrectedT,
			setting.Folds.Usagef("it is for %s; the other methods average a replicate's folds",
				setting.Method.To(string(CorrectedT)))},
		{a.trendScale != "" && a.trend == "", setting.TrendScale.Usagef("it goes with %s", setting.Trend)},

		{a.baseline != "" && (kind == Penalty || kind == PenaltyInteraction),
			setting.Baseline.Usagef("%s takes no baseline: "+
				"a penalty is measured from the same cell without the noise block", setting.Penalty)},
		{kind == Contrast && a.acrossLevels(),
			setting.Across.Usagef("%q is neither family nor strategy; "+
				"to compare a contrast between a factor's levels, use ceteris interaction", a.across)},
		{kind == Interaction && a.across == Strategies,
			setting.Across.Usagef("strategy goes with %s; a contrast's interaction is between families, "+
				"or a factor's levels", setting.Penalty)},

		{a.versus != "" && a.across == Families,
			setting.Versus.Usagef("it compares whole models, and %s holds the strategy fixed; give only one of them",
				setting.Across.To(string(Families)))},

		{best && a.baseline != "", setting.BestOf.Usagef("it takes the place of %s; give only one of them",
			setting.Baseline)},
		{best && kind != Contrast && kind != wholeReport,
			setting.BestOf.Usagef("the best may be another in each family or condition, "+
				"so only a contrast can be made with it; use %s", setting.Baseline)},
		{best && a.trend != "",
			setting.BestOf.Usagef("the best may be another at each level, "+
				"so a trend against it has no meaning; use %s", setting.Baseline)},
		{best && relative,
			setting.BestOf.Usagef("which is best is itself uncertain, "+
				"so there is no one reference to take a percentage of; use %s", setting.Baseline)},

		{
			relative && kind.Between(), percentage.Usagef("an interaction is a difference of differences, " +
				"and has no reference to be a percentage of"),
		},
		{a.Relative && (a.Method == Bootstrap || a.Method == Wilcoxon),
			setting.Relative.Usagef("its interval is Fieller's, which rests on t; use t or corrected-t")},

		{a.audit.OwnSplits && a.Method == CorrectedT,
			setting.OwnSplits.Usagef("%s pairs the folds, so every cell needs the same ones",
				setting.Method.To(string(CorrectedT)))},
		{a.audit.OwnSplits && a.audit.Drop == Splits,
			setting.OwnSplits.Usagef("a cell must keep as many splits in every replicate; to leave out gaps, use %s",
				setting.DropIncomplete.To(string(Replicates)))},
		{a.audit.Drop == TestCases && !a.ByCase && kind.command()&estimated != 0,
			setting.DropIncomplete.Usagef("cases can be left out only if they are the sample; add %s",
				setting.Unit.To("case"))},
		{a.audit.Drop == TestCases && a.fallback != nil,
			setting.OnFailure.Usagef("it replaces a fit that %s would keep in part; give only one of them",
				setting.DropIncomplete.To(string(TestCases)))},

		{a.ByCase && a.Method != T, setting.Unit.Usagef("test cases have one method, the jackknife; leave out %s",
			setting.Method)},
		{
			a.Cluster != "" && a.Method != T,
			setting.Cluster.Usagef("clusters have one method, the jackknife; leave out %s", setting.Method),
		},
		{a.Cluster != "" && a.ByCase,
			setting.Cluster.Usagef("it groups replicates; to group test cases, ingest them with %s",
				advice.Map.To("cluster=COLUMN"))},
	} {
		if c.holds {
			return c.err
		}
	}
	return nil
}
