package infer

import (
	"fmt"
	"slices"
	"strings"

	"ceteris/query/audit"
	"ceteris/query/setting"
	"ceteris/stats/diagnose"
	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// The doubts: patterns that mean that the numbers are probably not what they claim to be.
const (
	CopiedReplicates Code = "copied_replicates"
	SharedCases      Code = "shared_cases"
	SameTestCases    Code = "same_test_cases"
	OracleBaseline   Code = "oracle_baseline"
	RepeatedValue    Code = "repeated_value"
	BelowChance      Code = "below_chance"
	MixedScale       Code = "mixed_scale"
)

// Doubts lists them all.
var Doubts = []Code{
	CopiedReplicates, SharedCases, SameTestCases, OracleBaseline, RepeatedValue, BelowChance, MixedScale,
}

func doubt(code Code, format string, args ...any) []Caveat {
	return []Caveat{{Code: code, Note: advice.Textf(format, args...), Doubt: true}}
}

// studyOf shows the detectors the scores as they were stored, with no fallback's among them.
func (e *Engine) studyOf(c *condition) diagnose.Study {
	return c.study.get(func() diagnose.Study {
		s := diagnose.Study{Metric: e.traits}
		s.Cells, s.Starts = make([][]float64, len(c.Columns)), make([]int, len(c.Replicates)+1)
		for i := range c.Columns {
			s.Cells[i] = c.Columns[i].Observed
		}
		for i, r := range c.Replicates {
			s.Starts[i+1] = r.End
		}
		if e.ByCase {
			s.Outcomes = c.predictions.truth
		}
		return s
	})
}

// ofCells is what a row's own cells show, each alone and side by side.
func ofCells(e *Engine, s subject) (all []Caveat) {
	scales := make([]diagnose.Scale, 0, 4)
	for _, p := range s.parts {
		for _, column := range p.columns {
			facts := &p.cells[column.Index]
			all = append(all, facts.signs.get(func() []Caveat { return e.cellSigns(p.condition, column) })...)
			if s.contrast != nil && slices.Contains(s.contrast.Baselines, column.Strategy) {
				oracle := func() []Caveat { return e.oracleBaseline(p.condition, column) }
				all = append(all, facts.asBaseline.get(oracle)...)
			}
			scales = append(scales, facts.scale)
		}
	}
	return append(all, mixedScale(s.parts, scales)...)
}

func (e *Engine) cellSigns(c *condition, column *audit.Column) (all []Caveat) {
	signs := e.studyOf(c).Signs(column.Index)
	c.cells[column.Index].scale = signs.Scale
	isCopy := func(caveat Caveat) bool { return caveat.Code == CopiedReplicates }
	if signs.Copy.Count > 0 && !slices.ContainsFunc(e.designSigns(c), isCopy) {
		all = c.copied(column.String(), signs.Copy)
	}
	if signs.Repeat.Count > 0 {
		all = append(all, e.repeatedValue(c.Metric.Name, column.Model, signs))
	}
	if signs.BelowChance {
		all = append(all, doubt(BelowChance, "%s scores %.2f, which is below chance, as if its risks or classes were "+
			"reversed. If so, mend them and ingest again with %s.", column.Model, signs.Mean, advice.Replace)...)
	}
	return all
}

// mostCopiesNamed bounds the length of a footnote. Any further copies show once these are left out.
const mostCopiesNamed = 20

func (c *condition) copied(who string, copied diagnose.Copy) []Caveat {
	if copied.Count == len(c.labels)-1 && copied.Count > 1 {
		return doubt(CopiedReplicates,
			"%s scores the same on all %d replicates, as if the seed had not changed. Give each its own seed.",
			who, len(c.labels))
	}
	first, more := copied.Pairs[0], ""
	if copied.Count > 1 {
		more = fmt.Sprintf(" (%d of the %d repeat another)", copied.Count, len(c.labels))
	}
	var without []string
	for _, pair := range copied.Pairs[:min(len(copied.Pairs), mostCopiesNamed)] {
		without = append(without, "replicate!="+c.labels[pair[1]])
	}
	return doubt(CopiedReplicates, "%s scores the same on replicates %s and %s%s, as if they had one seed or were one "+
		"data set. Give each its own seed, or leave the copies out, as in %s.",
		who, c.labels[first[0]], c.labels[first[1]], more, setting.Where.To(without...))
}

// repeatedValue advises marking only this model's scores on this metric: elsewhere the same value may be a result.
func (e *Engine) repeatedValue(name string, m record.Model, signs diagnose.Signs) Caveat {
	repeat := signs.Repeat
	seen := fmt.Sprintf("%s scores exactly %v on %d fits", m, repeat.Value, repeat.Count)
	mark := []advice.Choice{advice.Failed.To(fmt.Sprintf("%s=%v in %s", name, repeat.Value, m)), advice.Replace.To()}
	if repeat.Degenerate {
		return caveat(RepeatedValue, "%s, as a model that learned nothing would. "+
			"If those fits failed, repeat your ingest with %s.", seen, mark)[0]
	}
	then := advice.Textf("")
	if e.traits.Concordance && signs.Mean <= 1 {
		then = advice.Textf(" You can then score them as chance, with %s.", setting.OnFailure.To("value=0.5"))
	}
	return doubt(RepeatedValue, "%s. If that stands for a failed fit, repeat your ingest with %s.%s",
		seen, mark, then)[0]
}

// oracleBaseline compares the baseline with every other strategy of its family, selected or not.
func (e *Engine) oracleBaseline(c *condition, baseline *audit.Column) []Caveat {
	var picked []string
	names, rivals := make([]string, 0, 8), make([][]float64, 0, 8)
	c.Rivals(baseline, func(name string, scores []float64) {
		names, rivals = append(names, name), append(rivals, scores)
	})
	for _, i := range e.studyOf(c).Oracle(baseline.Index, rivals) {
		picked = append(picked, names[i])
	}
	if picked == nil {
		return nil
	}
	slices.SortFunc(picked, record.Compare)
	return doubt(OracleBaseline, "%s always equals the best of some other strategies, as if it had been picked on the "+
		"test data, which flatters it. Pick it on the training data, or replace %s with %s.",
		baseline.Model, setting.Baseline, setting.BestOf.To(picked...))
}

func mixedScale(parts []part, scales []diagnose.Scale) []Caveat {
	fractions, percentages, found := diagnose.MixedScale(scales)
	if !found {
		return nil
	}
	columns := columnsOf(parts)
	seen := fmt.Sprintf("%s has fractions where %s has percentages",
		columns[fractions].Model, columns[percentages].Model)
	if fractions == percentages {
		seen = fmt.Sprintf("%s has both fractions and percentages", columns[fractions].Model)
	} else if len(parts) > 1 && parts[0].condition != parts[len(parts)-1].condition {
		seen = "Some of this row's scores are fractions and some are percentages"
	}
	return doubt(MixedScale, "%s. Put them on one scale, and ingest again with %s.", seen, advice.Replace)
}

// designSigns is what a condition's replicates and splits show, and so holds for all its rows.
func (e *Engine) designSigns(c *condition) []Caveat {
	return c.signs.get(func() []Caveat { return append(c.unequalSplits(), e.designDoubts(c)...) })
}

func (e *Engine) designDoubts(c *condition) (all []Caveat) {
	study := e.studyOf(c)
	if copied := study.CopiedThroughout(); copied.Count > 0 {
		all = c.copied("Every model", copied)
	}
	if c.facts() == nil {
		return all
	}
	sets := c.testSets()
	if e.Method == CorrectedT && diagnose.SameTestCases(sets) {
		all = append(all, doubt(SameTestCases, "Every split has the same test cases, so the splits are seeds and not "+
			"folds. Their spread does not show how much the result depends on the test set. "+
			"Ingest the predictions, and use %s.", byCase)...)
	}
	if sharing, found := study.SharedCases(sets, c.casesOf); found {
		all = append(all, Caveat{Code: SharedCases, Doubt: sharing.Kind.Withholds(), Note: c.describeSharing(sharing)})
	}
	return all
}

// casesOf reads a split's test cases with their outcomes or, failing those, the first cell's score on each.
func (c *condition) casesOf(split int) diagnose.Cases {
	source, f := c.Design.Source, c.facts()[split]
	cases := diagnose.Cases{IDs: source.Cases(record.Digest(f.Cases))}
	if f.truth != "" {
		cases.Outcomes = source.Columns(f.truth)
		return cases
	}
	for _, stored := range c.Predictions(c.Columns[0].Cell) {
		if stored.Split != c.Splits[split].ID {
			continue
		}
		for _, column := range source.Columns(stored.Data) {
			if column.Name == metric.Loss || strings.HasPrefix(column.Name, metric.ScorePrefix) {
				cases.Losses = column.Values
			}
		}
	}
	return cases
}

// describeSharing says what was seen, and which innocent design would look the same.
func (c *condition) describeSharing(s diagnose.Sharing) advice.Text {
	pair := fmt.Sprintf("Replicates %s and %s", c.labels[s.A], c.labels[s.B])
	ifSplits := advice.Textf("If they are splits of one data set, ingest them as splits and use %s.",
		setting.Method.To(string(CorrectedT)))
	if diagnose.SameTestCases(c.testSets()) {
		pair = "All replicates"
		ifSplits = advice.Textf("If they are seeds on one data set, "+
			"ingest their predictions as splits and use %s.", byCase)
		if s.Kind.Withholds() {
			ifSplits = advice.Textf(
				"%s If each was trained on fresh data and scored on one large test set, the design is sound.",
				ifSplits)
		}
	}
	seen := map[diagnose.SharingKind]string{
		diagnose.SameOutcomes: "share test cases, with the same outcomes.",
		diagnose.SharedIDs:    "share test cases.",
		diagnose.EqualFingerprints: "have the same fingerprint of cases. " +
			"If they are fresh draws that reuse row numbers, put the outcomes in the fingerprint too.",
		diagnose.FixedPattern: "share case ids and classes. " +
			"That is harmless if they are fresh draws whose classes follow a fixed pattern.",
		diagnose.RowNumbers: "share case ids. That is harmless if they are fresh draws that reuse row numbers.",
	}
	return advice.Textf("%s %s %s", pair, seen[s.Kind], ifSplits)
}
