package prose

import (
	"math"
	"strings"
	"testing"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/infer"
	"ceteris/stats/metric"
	"ceteris/store/record"
)

// difference is a row of early − base, in a family.
func difference(better metric.Direction, family string, value float64, verdict query.Verdict) estimate {
	e := estimate{
		Group: query.Group{Metric: "m", Better: better}, Replicates: 20, Verdict: verdict,
		Mean: value, Estimate: value, ConfLow: value - 0.1, ConfHigh: value + 0.1, Pseudomedian: math.NaN(),
	}
	e.Model, e.Baseline = record.Model{Family: family, Strategy: "early", NoiseBlock: record.NoNoise}, "base"
	return e
}

// inLines has a line for each sentence block and each row of a table.
func inLines(blocks []render.Block) (lines []string) {
	for _, block := range blocks {
		switch b := block.(type) {
		case render.Paragraph:
			lines = append(lines, string(b))
		case render.List:
			lines = append(lines, b...)
		case render.Pasteable:
			lines = append(lines, b.Command)
		case render.Table:
			for _, row := range b.Rows {
				cells := list.Map(row.Cells, func(c render.Cell) string { return c.Text })
				lines = append(lines, strings.Join(cells, "|"))
			}
			lines = append(lines, b.Remarks...)
		}
	}
	return lines
}

func answersOf(c *query.Comparisons) []string {
	decimals := 1
	t := view.Topic{Comparisons: c, Views: view.ByMetric(c, phrase.Style{Decimals: &decimals})}
	return inLines(study{}.answers(t))
}

func says(t *testing.T, got []string, want ...string) {
	t.Helper()
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Errorf("it says\n%s\nand not\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func contrasts(rows ...estimate) *query.Comparisons {
	return &query.Comparisons{Kind: query.Contrast, Across: query.Strategies, Rows: rows}
}

func TestAnAnswerSaysWhichWayTheMetricMoves(t *testing.T) {
	says(t, answersOf(contrasts(
		difference(metric.Higher, "svm", -0.5, query.Worse), difference(metric.Higher, "tree", 0.3, query.Better),
		difference(metric.Higher, "knn", 0.9, query.Inconclusive))),
		"early|tree|better|0.3 [0.2, 0.4] higher", "|svm|worse|0.5 [0.4, 0.6] lower",
		"The data cannot tell in the other comparison.")
	says(t, answersOf(contrasts(difference(metric.Neither, "svm", -0.5, query.Differs))),
		"early|svm|differs (lower)|0.5 [0.4, 0.6] lower")
}

func TestAWithheldRowGivesNoNumberAndIsNotTheNearestToAGain(t *testing.T) {
	doubted := difference(metric.Lower, "svm", -5, query.NotTested)
	doubted.Caveats = []query.Caveat{{Code: infer.CopiedReplicates, Doubt: true}}
	says(t, answersOf(contrasts(doubted, difference(metric.Lower, "tree", -0.2, query.Inconclusive))),
		"No gain is shown. The closest to a gain is −0.2 [−0.3, −0.1] for tree/early. "+
			"That interval is for one comparison alone, and the verdict is stricter.",
		"early|svm|withheld",
		"The data cannot tell in the other comparison.")
}

func TestAnInteractionNeverSaysThatALevelGainsBecauseAnotherLoses(t *testing.T) {
	for _, c := range []struct {
		svm, tree float64 // each one's change in a loss
		want      string
	}{
		{-3, -1, "early|svm|gains more than tree|2.0 [1.9, 2.1]"},
		{-1, -3, "early|tree|gains more than svm|2.0 [1.9, 2.1]"},
		{-0.1, 1.9, "early|tree|loses more than svm|2.0 [1.9, 2.1]"},
		{3, 1, "early|svm|loses more than tree|2.0 [1.9, 2.1]"},
	} {
		e := difference(metric.Lower, "svm", c.svm-c.tree, query.Differs)
		e.Versus, e.Mean, e.MeanReference = "tree", c.svm, c.tree
		pairs := &query.Comparisons{Kind: query.Interaction, Across: query.Families, Rows: []estimate{e}}
		says(t, answersOf(pairs), c.want)
	}
}

func TestLossesNameTheSplitsAndWhatARankingLoses(t *testing.T) {
	group := query.Group{Metric: "m"}
	e := difference(metric.Lower, "svm", 1, query.Worse)
	e.Drop.Count = 2
	r := study{Report: &query.Report{
		Context: query.Context{Drop: "splits"},
		Cells: &query.Cells{
			Rows: []cell{
				{Group: group, Scores: 37, Missing: 3, Values: make([]float64, 18)},
				{Group: group, Scores: 40, Values: make([]float64, 20)},
			},
			Gaps: []query.Gaps{
				{Group: group, Replicate: "lung", Scores: 1, Splits: []string{"2"}, Of: 2},
				{Group: group, Replicate: "liver", Scores: 2, Splits: []string{"1", "2"}, Of: 2},
			},
		},
		Rankings: &query.Rankings{Rankings: []query.Ranking{
			{Replicates: 19, Drop: infer.Dropped{Lost: []string{"liver"}}},
		}},
	}}
	says(t, r.losses([]*estimate{&e}),
		"For m, 3 of 80 scores are missing or failed, in 3 of 40 splits: "+
			"data sets lung (split 2) and liver (every split).",
		"1 of 1 estimate leaves out 2 splits.",
		"The sections rest on different numbers of data sets: the comparisons on 20, the ranking on 19 "+
			"(it loses data set liver altogether) and each model's mean on 18 to 20.")
}

func TestTheDesignHoldsFixedOnlyWhatTheStudyHas(t *testing.T) {
	c := contrasts(difference(metric.Lower, "svm", 1, query.Worse))
	r := &query.Report{Contrasts: c, Cells: &query.Cells{Rows: []cell{{Model: c.Rows[0].Model}}}}
	says(t, []string{heldFixed(r, c)}, "the family")
	c.Rows[0].NoiseBlock, r.Cells.Rows[0].NoiseBlock = "50", "50"
	says(t, []string{heldFixed(r, c)}, "the family and the noise block")
}
