package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"ceteris/cmd/internal/chart"
	"ceteris/query"
	"ceteris/store/record"
)

// The sentences of a summary are made from verdicts alone. They count rows, say which, and quote the largest.
// None compares two rows: only an interaction's own verdicts do that.

const namesListed = 4

// inWords joins items as "a, b and c".
func inWords(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// someOf lists the first few items, and counts the rest.
func someOf(items []string) string {
	if len(items) > namesListed+1 {
		items = append(slices.Clone(items[:namesListed]), whole(len(items)-namesListed)+" more")
	}
	return inWords(items)
}

// howOften is "a in 5 and b in 2", with the commonest first.
func howOften(names []string) string {
	runs := groupBy(names, func(name string) string { return name })
	slices.SortStableFunc(runs, func(a, b []string) int { return len(b) - len(a) })
	return someOf(mapped(runs, func(run []string) string { return run[0] + " in " + whole(len(run)) }))
}

func share(some, all int, noun string) string { return whole(some) + " of " + record.Count(all, noun) }

func (p plotted) those(standing chart.Standing) []*datum {
	return filtered(p.rows, func(d *datum) bool { return d.standing == standing })
}

// gain is how much better a row's first term is than its second.
func (p plotted) gain(d *datum) float64 {
	if p.higherIsBetter {
		return d.value
	}
	return -d.value
}

// span is "0.15 to 1.11", or one number if both ends read the same.
func span(values []float64, write func(float64) string) string {
	return strings.Join(slices.Compact([]string{write(slices.Min(values)), write(slices.Max(values))}), " to ")
}

// changes answers whether a contrast or a penalty helps or harms. than names what it is measured against.
func (p plotted) changes(than, noun string) []string {
	var sentences []string
	for _, side := range []struct {
		standing     chart.Standing
		word, change string
		sign         float64
	}{
		{chart.Better, either(p.kind == string(query.Penalty), "Apparently better", "Better"), "gain", 1},
		{chart.Worse, "Worse", "loss", -1},
	} {
		rows := p.those(side.standing)
		if len(rows) == 0 {
			continue
		}
		size := func(d *datum) float64 { return side.sign * p.gain(d) }
		largest := slices.MaxFunc(rows, func(a, b *datum) int { return cmp.Compare(size(a), size(b)) })
		text := fmt.Sprintf("%s %s in %s", side.word, than, share(len(rows), len(p.rows), noun))
		if len(rows) > 1 {
			text = fmt.Sprintf("%s. Largest %s",
				joined(": ", text+", by "+span(mapped(rows, size), p.format.plain), p.where(rows)), side.change)
		}
		sentences = append(sentences, text+": "+p.quote(largest)+".")
	}
	if p.kind == string(query.Contrast) && len(sentences) == 1 && !p.has(chart.Better) {
		held := p.across.Other()
		count := len(distinct(p.rows, func(d *datum) string { return held.Of(d.Model) }))
		sentences[0] = "No gain is shown" + either(count > 1, " in any of the "+record.Count(count,
			string(held)), "") + ". " + sentences[0]
	}
	rest := p.undecided(noun, "gain or loss")
	if len(sentences) == 0 {
		return []string{rest}
	}
	sentences[len(sentences)-1] = joined(" ", sentences[len(sentences)-1], rest)
	return sentences
}

// quote is a row's estimate and interval, and which row it is.
func (p plotted) quote(d *datum) string {
	return joined(" ", p.reading(d), whichRow(p.roles, d))
}

// whichRow is "for svm/early at n=100".
func whichRow(roles []role[*datum], d *datum) string {
	model := shortName(roles, d)
	return joined(" ", either(model == "", "", "for "+model), either(d.condition == "", "", "at "+d.condition))
}

// where says which levels of each role some rows have, and any few levels of a factor that they are confined to.
func (p plotted) where(rows []*datum) string {
	if len(rows) == len(p.rows) {
		return ""
	}
	var clauses, everywhere []string
	for _, r := range p.roles {
		totals := map[string]int{}
		for _, d := range p.rows {
			totals[r.of(d)]++
		}
		runs := groupBy(rows, r.of)
		slices.SortStableFunc(runs, func(a, b []*datum) int { return len(b) - len(a) })
		switch {
		case len(totals) == 1:
		case len(runs) == len(totals) && (r.head != string(p.across) || len(runs) > namesListed+1):
			everywhere = append(everywhere, r.head)
		case len(runs) > namesListed+1 && len(runs[0]) <= 2*len(runs[namesListed]): // none stands out
			clauses = append(clauses, "spread over "+share(len(runs), len(totals), r.head))
		default:
			clauses = append(clauses,
				either(len(runs) == 1, "all with ", "with ")+someOf(mapped(runs, func(run []*datum) string {
					return fmt.Sprintf("%s (%s of %s)", name([]role[*datum]{r}, run[0]), whole(len(run)),
						whole(totals[r.of(run[0])]))
				})))
		}
	}
	clauses = append(clauses, when(len(everywhere) > 0, "some in every "+inWords(everywhere))...)
	for _, factor := range p.factors {
		level := func(d *datum) string { return d.Condition.Value(factor) }
		values := slices.SortedFunc(slices.Values(distinct(rows, level)), record.Compare)
		if len(values) < len(distinct(p.rows, level)) && len(values) <= namesListed && !slices.Contains(values, "") {
			clauses = append(clauses, "all at "+factor+"="+strings.Join(values, " or "))
		}
	}
	return strings.Join(clauses, "; ")
}

// undecided counts the rows that show no difference. If those are all, it gives their estimates too.
func (p plotted) undecided(noun, difference string) string {
	var counts []string
	rest := 0
	for _, of := range []chart.Standing{chart.Inconclusive, chart.Identical, chart.NotTested, chart.Withheld} {
		n := len(p.those(of))
		counts, rest = append(counts, when(n > 0, whole(n)+" "+of.String())...), rest+n
	}
	if rest < len(p.rows) {
		return either(rest > 0, "The rest: "+inWords(counts)+".", "")
	}
	text := fmt.Sprintf("No %s is shown in %s: %s.", difference, record.Count(rest, noun), inWords(counts))
	if !p.has(chart.Inconclusive) && !p.has(chart.Identical) {
		text = "There is no verdict: " + inWords(counts) + "."
	}
	switch rows := filtered(p.rows, func(d *datum) bool { return d.standing != chart.Withheld && finite(d.value) }); {
	case len(rows) == 1:
		text += " The estimate is " + p.quote(rows[0]) + "."
	case len(rows) > 1:
		text += " The estimates are " + span(mapped(rows, func(d *datum) float64 { return d.value }), p.number) + "."
	}
	return text
}

// margins says how many rows stay inside the margin, and which models always do, or ever exceed it.
func (p plotted) margins(phrase string) string {
	is := func(verdicts ...query.Verdict) func(*datum) bool {
		return func(d *datum) bool { return slices.Contains(verdicts, d.row.Margin.Verdict) }
	}
	var counts []string
	for _, verdict := range []query.Verdict{
		query.Equivalent, query.NonInferior, query.ExceedsMargin, query.Inconclusive, query.NotTested,
	} {
		n, word := len(filtered(p.rows, is(verdict))), verdictCell(verdict).Text
		counts = append(counts, when(n > 0, whole(n)+" "+either(verdict == query.ExceedsMargin, "beyond it", word))...)
	}
	text := "Against " + phrase + ": " + inWords(counts) + "."
	roles := without(p.roles, noiseBlock)
	var always, sometimes []string
	for _, rows := range groupBy(p.rows, func(d *datum) string { return shortName(roles, d) }) {
		model := shortName(roles, rows[0])
		switch inside := len(filtered(rows, is(query.Equivalent, query.NonInferior))); {
		case model == "" || inside == 0:
		case inside == len(rows):
			always = append(always, model)
		default:
			sometimes = append(sometimes, fmt.Sprintf("%s (%s of %s)", model, whole(inside), whole(len(rows))))
		}
	}
	return joined(" ", text,
		either(len(always) == 0, "", "Any harm stays inside it throughout for "+someOf(always)+"."),
		either(len(sometimes) == 0, "", "It stays inside in some rows for "+someOf(sometimes)+"."))
}

// joinedAnswer answers for rows that join others: averages, with what they hide, or slopes.
func (p plotted) joinedAnswer(c *query.Comparisons, than string) []string {
	if p.rows[0].row.Summary == query.Trend {
		var shown []string
		if rows := p.those(chart.Differs); len(rows) > 0 {
			shown = append(shown, fmt.Sprintf("A trend is shown in %s. Steepest: %s.",
				share(len(rows), len(p.rows), "slope"), p.quote(slices.MaxFunc(rows, bySize))))
		}
		return nonEmpty(append(shown, p.undecided("slope", "trend"))...)
	}
	sentences := p.changes(than, "average")
	if c.Kind.Between() {
		sentences = p.gaps(c, "average")
	}
	mixed := len(filtered(p.rows, func(d *datum) bool { return d.row.Consistency == query.SignChanges }))
	return append(sentences,
		when(mixed > 0, "The sign changes between levels in "+share(mixed, len(p.rows), "average")+".")...)
}

func bySize(a, b *datum) int { return cmp.Compare(math.Abs(a.value), math.Abs(b.value)) }

// capitalised is for text that begins with a word or a number of our own, never with a label.
func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
