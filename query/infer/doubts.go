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
		return s
	})
}

// ofCells is what each of a row's own cells shows.
func ofCells(e *Engine, s subject) (all []Caveat) {
	for _, p := range s.parts {
		for _, column := range p.columns {
			facts := &p.cells[column.Index]
			all = append(all, facts.signs.get(func() []Caveat { return e.cellSigns(p, column) })...)
			if s.contrast != nil && slices.Contains(s.contrast.Baselines, column.Strategy) {
				oracle := func() []Caveat { return e.oracleBaseline(p.condition, column) }
				all = append(all, facts.asBaseline.get(oracle)...)
			}
		}
	}
	return all
}

func (e *Engine) cellSigns(p part, column *audit.Column) (all []Caveat) {
	study := e.studyOf(p.condition)
	copied, isCopy := study.Copies(column.Index)
	repeat, isRepeat := study.Repeated(column.Index)
	// One fine score that recurs may be a seed or a stand-in. Whoever accepts it as either has seen it.
	if isCopy && isRepeat && column.Observed[study.Starts[copied.A]] == repeat.Value {
		acceptsCopies := slices.Contains(e.Accept, CopiedReplicates)
		isCopy, isRepeat = acceptsCopies || !slices.Contains(e.Accept, RepeatedValue), !acceptsCopies
	}
	saysCopied := func(c Caveat) bool { return c.Code == CopiedReplicates }
	if isCopy && !slices.ContainsFunc(ofDesign(e, subject{parts: []part{p}}), saysCopied) {
		all = doubt(CopiedReplicates,
			"%s scores the same on %s, as if its seed had not changed. Give each its own seed.", column.Model,
			p.nameCopies(copied))
	}
	if isRepeat {
		all = append(all, repeatedValue(column.Model, repeat))
	}
	if mean, found := e.belowChance(p.condition, column); found {
		all = append(all, doubt(BelowChance,
			"%s scores %.2f, below chance, as if its risk or class were reversed. Mend that, and ingest with %s.",
			column.Model, mean, advice.Replace)...)
	}
	return all
}

func (c *condition) nameCopies(copied diagnose.Copy) string {
	pair := fmt.Sprintf("replicates %s and %s", c.labels[copied.A], c.labels[copied.B])
	switch copied.Count {
	case 1:
		return pair
	case len(c.labels) - 1:
		return fmt.Sprintf("all %d replicates", len(c.labels))
	}
	return fmt.Sprintf("%s (%d of the %d repeat another)", pair, copied.Count, len(c.labels))
}

func repeatedValue(m record.Model, repeat diagnose.Repeat) Caveat {
	aside := ""
	if repeat.Degenerate {
		aside = ", as a model that learned nothing would"
	}
	failed := []advice.Choice{advice.Failed.To(fmt.Sprint("value=", repeat.Value)), advice.Replace.To()}
	return Caveat{Code: RepeatedValue, Doubt: !repeat.Degenerate, Note: advice.Textf(
		"%s scores exactly %v on %d fits%s. If that stands for a failed fit, ingest again with %s.",
		m, repeat.Value, repeat.Count, aside, failed)}
}

func (e *Engine) belowChance(c *condition, column *audit.Column) (mean float64, found bool) {
	if e.ByCase {
		return e.studyOf(c).BelowChanceOn(column.Index, c.predictions.truth)
	}
	return e.studyOf(c).BelowChance(column.Index)
}

// oracleBaseline compares the baseline with every other strategy of its family, selected or not.
func (e *Engine) oracleBaseline(c *condition, baseline *audit.Column) []Caveat {
	var picked []string
	names, rivals := c.Rivals(baseline)
	for _, i := range e.studyOf(c).Oracle(baseline.Index, rivals) {
		picked = append(picked, names[i])
	}
	if picked == nil {
		return nil
	}
	slices.SortFunc(picked, record.Compare)
	return doubt(OracleBaseline, "%s always equals the best of other strategies, so it seems to be picked on the test "+
		"data, which flatters it. Pick it on training data, or in place of %s name every candidate, as in %s.",
		baseline.Model, setting.Baseline, setting.BestOf.To(picked...))
}

func mixedScale(e *Engine, s subject) []Caveat {
	scales := make([]diagnose.Scale, 0, 4)
	for _, p := range s.parts {
		for _, column := range p.columns {
			scale := func() diagnose.Scale { return e.studyOf(p.condition).Scale(column.Index) }
			scales = append(scales, p.cells[column.Index].scale.get(scale))
		}
	}
	fractions, percentages, found := diagnose.MixedScale(scales)
	if !found {
		return nil
	}
	columns := columnsOf(s.parts)
	seen := fmt.Sprintf("%s has fractions where %s has percentages",
		columns[fractions].Model, columns[percentages].Model)
	if fractions == percentages {
		seen = fmt.Sprintf("%s has both fractions and percentages", columns[fractions].Model)
	} else if len(s.parts) > 1 && s.parts[0].condition != s.parts[len(s.parts)-1].condition {
		seen = "Some of this row's scores are fractions and some are percentages"
	}
	return doubt(MixedScale, "%s. Put them on one scale, and ingest with %s.", seen, advice.Replace)
}

// designSigns is what a condition's replicates and splits show, and so holds for all its rows.
func (e *Engine) designSigns(c *condition) (all []Caveat) {
	study := e.studyOf(c)
	if copied, found := study.CopiedThroughout(); found {
		all = doubt(CopiedReplicates,
			"Every cell scores the same on %s, as if the seed had not changed. Give each its own seed.",
			c.nameCopies(copied))
	}
	if c.facts() == nil {
		return all
	}
	sets := c.testSets()
	if e.Method == CorrectedT && diagnose.SameTestCases(sets) {
		all = append(all, doubt(SameTestCases, "Every split has the same test cases, so these are seeds and not "+
			"folds: their spread leaves out the luck of the test set. With predictions stored, use %s.", byCase)...)
	}
	if sharing, found := diagnose.SharedCases(sets, study.Starts, c.casesOf); found {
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
	for _, stored := range source.Predictions(c.Columns[0].ID) {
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
				"%s But it is sound to train each on fresh data and score all on one large test set.",
				ifSplits)
		}
	}
	seen := map[diagnose.SharingKind]string{
		diagnose.SameOutcomes: "share test cases, with the same outcomes.",
		diagnose.SharedIDs:    "share test cases.",
		diagnose.EqualFingerprints: "have the same fingerprint of cases. " +
			"Fresh draws that reuse row numbers would explain that: put the outcomes in the fingerprint too.",
		diagnose.FixedPattern: "share case ids and classes, as fresh draws also do if their classes follow a pattern.",
		diagnose.RowNumbers:   "share case ids, as fresh draws also do if they reuse row numbers.",
	}
	return advice.Textf("%s %s %s", pair, seen[s.Kind], ifSplits)
}
