package prose

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/tables"
	"ceteris/cmd/internal/present/view"
	"ceteris/query"
	"ceteris/store/record"
)

// howOften is "a in 5 and b in 2", with the commonest first.
func howOften(names []string) string {
	runs := list.GroupBy(names, func(name string) string { return name })
	slices.SortStableFunc(runs, func(a, b []string) int { return len(b) - len(a) })
	return phrase.SomeOf(list.Map(runs, func(run []string) string { return run[0] + " in " + phrase.Whole(len(run)) }))
}

// span is "0.15 to 1.11", or one number if both ends read the same.
func span(values []float64, write func(float64) string) string {
	return strings.Join(slices.Compact([]string{write(slices.Min(values)), write(slices.Max(values))}), " to ")
}

// changes answers whether a contrast or a penalty helps or harms. than names what it is measured against.
func changes(p view.Values, than, noun string) []string {
	var sentences []string
	for _, side := range []struct {
		standing     chart.Standing
		word, change string
		sign         float64
	}{
		{chart.Better, list.Either(p.Kind == string(query.Penalty), "Apparently better", "Better"), "gain", 1},
		{chart.Worse, "Worse", "loss", -1},
	} {
		rows := p.Those(side.standing)
		if len(rows) == 0 {
			continue
		}
		size := func(d *view.Datum) float64 { return side.sign * p.Gain(d) }
		largest := slices.MaxFunc(rows, func(a, b *view.Datum) int { return cmp.Compare(size(a), size(b)) })
		text := fmt.Sprintf("%s %s in %s", side.word, than, phrase.Share(len(rows), len(p.Rows), noun))
		if len(rows) > 1 {
			text = fmt.Sprintf("%s. Largest %s",
				list.Join(": ", text+", by "+span(list.Map(rows, size), p.Format.Plain), where(p, rows)), side.change)
		}
		sentences = append(sentences, text+": "+quote(p, largest)+".")
	}
	if p.Kind == string(query.Contrast) && len(sentences) == 1 && !p.Has(chart.Better) {
		held := p.Across.Other()
		count := len(list.Distinct(p.Rows, func(d *view.Datum) string { return held.Of(d.Model) }))
		sentences[0] = "No gain is shown" + list.Either(count > 1, " in any of the "+record.Count(count,
			string(held)), "") + ". " + sentences[0]
	}
	rest := undecided(p, noun, "gain or loss")
	if len(sentences) == 0 {
		return []string{rest}
	}
	sentences[len(sentences)-1] = list.Join(" ", sentences[len(sentences)-1], rest)
	return sentences
}

// quote is a row's estimate and interval, and which row it is.
func quote(p view.Values, d *view.Datum) string {
	return list.Join(" ", p.Reading(d), whichRow(p.Roles, d))
}

// whichRow is "for svm/early at n=100".
func whichRow(roles []phrase.Role[*view.Datum], d *view.Datum) string {
	model := phrase.ShortName(roles, d)
	return list.Join(" ", list.Either(model == "", "", "for "+model),
		list.Either(d.ConditionName == "", "", "at "+d.ConditionName))
}

// where says which levels of each role some rows have, and any few levels of a factor that they are confined to.
func where(p view.Values, rows []*view.Datum) string {
	if len(rows) == len(p.Rows) {
		return ""
	}
	var clauses, everywhere []string
	for _, r := range p.Roles {
		totals := map[string]int{}
		for _, d := range p.Rows {
			totals[r.Of(d)]++
		}
		runs := list.GroupBy(rows, r.Of)
		slices.SortStableFunc(runs, func(a, b []*view.Datum) int { return len(b) - len(a) })
		switch {
		case len(totals) == 1:
		case len(runs) == len(totals) && (r.Head != string(p.Across) || len(runs) > phrase.NamesListed+1):
			everywhere = append(everywhere, r.Head)
		case len(runs) > phrase.NamesListed+1 && len(runs[0]) <= 2*len(runs[phrase.NamesListed]): // none stands out
			clauses = append(clauses, "spread over "+phrase.Share(len(runs), len(totals), r.Head))
		default:
			clauses = append(clauses,
				list.Either(len(runs) == 1, "all with ", "with ")+
					phrase.SomeOf(list.Map(runs, func(run []*view.Datum) string {
						return fmt.Sprintf("%s (%s of %s)", phrase.Name([]phrase.Role[*view.Datum]{r}, run[0]),
							phrase.Whole(len(run)),
							phrase.Whole(totals[r.Of(run[0])]))
					})))
		}
	}
	clauses = append(clauses, list.When(len(everywhere) > 0, "some in every "+phrase.InWords(everywhere))...)
	for _, factor := range p.Factors {
		level := func(d *view.Datum) string { return d.Condition.Value(factor) }
		values := slices.SortedFunc(slices.Values(list.Distinct(rows, level)), record.Compare)
		if len(values) < len(list.Distinct(p.Rows, level)) && len(values) <= phrase.NamesListed &&
			!slices.Contains(values, "") {
			clauses = append(clauses, "all at "+factor+"="+strings.Join(values, " or "))
		}
	}
	return strings.Join(clauses, "; ")
}

// undecided counts the rows that show no difference. If those are all, it gives their estimates too.
func undecided(p view.Values, noun, difference string) string {
	var counts []string
	rest := 0
	for _, of := range []chart.Standing{chart.Inconclusive, chart.Identical, chart.NotTested, chart.Withheld} {
		n := len(p.Those(of))
		counts, rest = append(counts, list.When(n > 0, phrase.Whole(n)+" "+of.String())...), rest+n
	}
	if rest < len(p.Rows) {
		return list.Either(rest > 0, "The rest: "+phrase.InWords(counts)+".", "")
	}
	text := fmt.Sprintf("No %s is shown in %s: %s.", difference, record.Count(rest, noun), phrase.InWords(counts))
	if !p.Has(chart.Inconclusive) && !p.Has(chart.Identical) {
		text = "There is no verdict: " + phrase.InWords(counts) + "."
	}
	switch rows := list.Filter(p.Rows, func(d *view.Datum) bool {
		return d.Standing != chart.Withheld &&
			phrase.Finite(d.Value)
	}); {
	case len(rows) == 1:
		text += " The estimate is " + quote(p, rows[0]) + "."
	case len(rows) > 1:
		text += " The estimates are " + span(list.Map(rows, func(d *view.Datum) float64 { return d.Value }),
			p.Number) + "."
	}
	return text
}

// margins says how many rows stay inside the margin, and which models always do, or ever exceed it.
func margins(p view.Values, margin string) string {
	is := func(verdicts ...query.Verdict) func(*view.Datum) bool {
		return func(d *view.Datum) bool { return slices.Contains(verdicts, d.Row.Margin.Verdict) }
	}
	var counts []string
	for _, verdict := range []query.Verdict{
		query.Equivalent, query.NonInferior, query.ExceedsMargin, query.Inconclusive, query.NotTested,
	} {
		n, word := len(list.Filter(p.Rows, is(verdict))), tables.VerdictCell(verdict).Text
		counts = append(counts, list.When(n > 0, phrase.Whole(n)+" "+
			list.Either(verdict == query.ExceedsMargin, "beyond it", word))...)
	}
	text := "Against " + margin + ": " + phrase.InWords(counts) + "."
	roles := phrase.Without(p.Roles, phrase.NoiseBlock)
	var always, sometimes []string
	for _, rows := range list.GroupBy(p.Rows, func(d *view.Datum) string { return phrase.ShortName(roles, d) }) {
		model := phrase.ShortName(roles, rows[0])
		switch inside := len(list.Filter(rows, is(query.Equivalent, query.NonInferior))); {
		case model == "" || inside == 0:
		case inside == len(rows):
			always = append(always, model)
		default:
			sometimes = append(sometimes, fmt.Sprintf("%s (%s of %s)", model, phrase.Whole(inside),
				phrase.Whole(len(rows))))
		}
	}
	return list.Join(" ", text,
		list.Either(len(always) == 0, "", "Any harm stays inside it throughout for "+phrase.SomeOf(always)+"."),
		list.Either(len(sometimes) == 0, "", "It stays inside in some rows for "+phrase.SomeOf(sometimes)+"."))
}

// joinedAnswer answers for rows that join others: averages, with what they hide, or slopes.
func joinedAnswer(p view.Values, c *query.Comparisons, than string) []string {
	if p.Rows[0].Row.Summary == query.Trend {
		var shown []string
		if rows := p.Those(chart.Differs); len(rows) > 0 {
			shown = append(shown, fmt.Sprintf("A trend is shown in %s. Steepest: %s.",
				phrase.Share(len(rows), len(p.Rows), "slope"), quote(p, slices.MaxFunc(rows, bySize))))
		}
		return list.NonEmpty(append(shown, undecided(p, "slope", "trend"))...)
	}
	sentences := changes(p, than, "average")
	if c.Kind.Between() {
		sentences = gaps(p, c, "average")
	}
	mixed := len(list.Filter(p.Rows, func(d *view.Datum) bool { return d.Row.Consistency == query.SignChanges }))
	return append(sentences,
		list.When(mixed > 0, "The sign changes between levels in "+phrase.Share(mixed, len(p.Rows), "average")+".")...)
}

func bySize(a, b *view.Datum) int { return cmp.Compare(math.Abs(a.Value), math.Abs(b.Value)) }
