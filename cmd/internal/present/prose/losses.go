package prose

import (
	"fmt"
	"slices"
	"strings"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/query"
	"ceteris/store/record"
)

// A summary names so many replicates with gaps, and so many splits of each. The check command lists them all.
const (
	replicatesNamed = 8
	splitsNamed     = 3
)

// losses says what is missing, what that cost the comparisons, and where the sections rest on different data.
func (r study) losses(rows []*estimate) []string {
	var sentences []string
	// Metrics often lack the same fits, and then share a sentence.
	byMetric := list.GroupBy(r.Cells.Gaps, func(g query.Gaps) string { return g.Metric })
	for _, alike := range list.GroupBy(byMetric, r.lacking) {
		metrics := list.Map(alike, func(gaps []query.Gaps) string { return gaps[0].Metric })
		sentences = append(sentences,
			list.Either(len(metrics) > 1, "For each of ", "For ")+phrase.InWords(metrics)+", "+r.lacking(alike[0]))
	}
	dropped := list.Map(list.Filter(rows, view.WasDropped), func(e *estimate) int { return e.Drop.Count })
	if len(dropped) > 0 {
		unit := strings.TrimSuffix(string(r.Drop), "s")
		sentences = append(sentences, fmt.Sprintf("%s %s out %s.", phrase.Share(len(dropped), len(rows), "estimate"),
			list.Either(len(dropped) == 1, "leaves", "each leave"), countRange(dropped, unit)))
	}
	return append(sentences, list.When(len(r.Cells.Gaps) > 0, list.NonEmpty(r.unequalData(rows))...)...)
}

func dataSets(count int) string { return list.Either(count == 1, "data set ", "data sets ") }

func countRange(counts []int, noun string) string {
	low, high := slices.Min(counts), slices.Max(counts)
	return list.Either(low < high, phrase.Whole(low)+" to ", "") + record.Count(high, noun)
}

// lacking is "5 of 700 scores are missing or failed, in 3 splits: COAD (split 2) and LIHC (all 2 splits)."
func (r study) lacking(gaps []query.Gaps) string {
	var lacking, scores, splits, allSplits int
	cells := list.Filter(list.Pointers(r.Cells.Rows), func(c *cell) bool { return c.Metric == gaps[0].Metric })
	for _, together := range list.GroupBy(cells, view.CellCondition) {
		each := together[0].Scores + together[0].Missing
		scores, allSplits = scores+each*len(together), allSplits+each
	}
	var places []string
	for _, g := range gaps {
		lacking, splits = lacking+g.Scores, splits+len(g.Splits)
		place := g.Replicate + list.Either(len(g.Condition) == 0, "", " at "+g.Condition.String())
		switch {
		case g.Of == 1 || r.OwnSplits:
		case len(g.Splits) == g.Of:
			place += " (every split)"
		case len(g.Splits) > splitsNamed:
			place += " (" + phrase.Share(len(g.Splits), g.Of, "split") + ")"
		default:
			place += list.Either(len(g.Splits) == 1, " (split ", " (splits ") + strings.Join(g.Splits, ", ") + ")"
		}
		places = append(places, place)
	}
	if more := len(places) - replicatesNamed; more > 0 {
		places = append(places[:replicatesNamed], phrase.Whole(more)+" more, which ceteris check lists")
	}
	where := dataSets(len(gaps)) + phrase.InWords(places) + "."
	// A failed fit that took a fallback's score is no gap.
	lost := "missing or failed" + list.Either(r.OnFailure == "", "", " even with the fallback")
	if r.OwnSplits { // no cell is expected to have another's splits, so there is nothing to count against
		return "fits are " + lost + " in " + where
	}
	return fmt.Sprintf("%s %s %s, in %s: %s", phrase.Share(lacking, scores, "score"),
		list.Either(lacking == 1, "is", "are"), lost, phrase.Share(splits, allSplits, "split"), where)
}

// unequalData says how many data sets each part of the report rests on, unless they all have as many.
func (r study) unequalData(rows []*estimate) string {
	var parts, counts []string
	add := func(part string, replicates []int, remark string) {
		if len(replicates) > 0 {
			counts = append(counts, phrase.CountRange(replicates))
			parts = append(parts, part+" on "+counts[len(counts)-1]+remark)
		}
	}
	add("the comparisons", list.Map(rows, func(e *estimate) int { return e.Replicates }), "")
	if r.Rankings != nil {
		var lost []string
		for _, k := range r.Rankings.Rankings {
			for _, replicate := range k.Drop.Lost {
				lost = append(lost, replicate+list.Either(len(k.Condition) == 0, "", " at "+k.Condition.String()))
			}
		}
		lost = list.Distinct(lost, func(place string) string { return place })
		add("the ranking", list.Map(r.Rankings.Rankings, func(k query.Ranking) int { return k.Replicates }),
			list.Either(len(lost) == 0, "", " (it loses "+dataSets(len(lost))+phrase.SomeOf(lost)+" altogether)"))
	}
	add("each model's mean", list.Map(r.Cells.Rows, func(c cell) int { return len(c.Values) }), "")
	if len(slices.Compact(counts)) == 1 && !strings.Contains(counts[0], " to ") {
		return ""
	}
	return "The sections rest on different numbers of data sets: " + phrase.InWords(parts) + "."
}
