package ask

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// This file finds averages by their numbers, so it needs to know no language.

const (
	// Tables with averages among their rows are made by hand, and so are small.
	mostLabels, mostSplits = 200, 2000
	// sampled is how many series, or splits, are enough to judge a label by.
	sampled = 20
	// An average is of at least fewestPeers, and at an end of the table it may have a spread or a rank beside it.
	fewestPeers, mostBeside = 3, 2
	// sureDecades is the evidence that one look needs: a chance of about 1 in 1,000.
	sureDecades = 3
)

// unnamedSummaries finds the labels whose scores are too close to an average of other labels' for chance.
func (f *Facts) unnamedSummaries(role string) []sighting {
	labels := f.labels(role)
	if len(labels) <= fewestPeers || len(labels) > mostLabels || len(f.Batch.Splits.Rows) > mostSplits {
		return nil
	}
	stems := map[string]int{}
	for _, label := range labels {
		stems[stemOf(label)]++
	}
	if len(stems) == 1 {
		return nil
	}
	t, rest := f.scoresByLabel(role), make([]int, len(labels))
	for i := range rest {
		rest[i] = i
	}
	var found []string
	for at := 0; at < len(rest); at++ {
		label := labels[rest[at]]
		if stems[stemOf(label)] > 1 && !centreWords.FoundIn(label) { // one of a numbered series
			continue
		}
		if from, to := t.summaryAt(rest, at, centreWords.FoundIn(label)); from < to {
			found = append(found, list.Each(rest[from:to], func(i int) string { return labels[i] })...)
			rest, at = slices.Delete(rest, from, to), -1 // an overall average shows once those of groups are gone
		}
	}
	return f.sightings(role, func(label string) bool { return slices.Contains(found, label) })
}

// stemOf is a label without its digits.
func stemOf(label string) string { return strings.Join(strings.FieldsFunc(label, unicode.IsDigit), "") }

// labelTable has a column for each label of a role, and a row for each rest of a key. A gap is NaN.
type labelTable struct {
	rows  [][]float64
	units []float64 // by column: the place value of the last digit written
}

func (f *Facts) scoresByLabel(role string) labelTable {
	b, labels := f.Batch, record.Table[string]{Rows: f.labels(role)}
	ofModels := slices.Contains(mapping.ModelRoles, role)
	t := labelTable{units: slices.Repeat([]float64{1}, len(labels.Rows))}
	var keys record.Table[restOfKey]
	for i, series := range b.Series {
		for _, score := range series.Scores {
			if ofModels && score.Split >= sampled || !ofModels && i >= sampled || score.Status != record.Result {
				continue
			}
			label, rest := f.keyApart(series, score, role, 0, 1)
			row, column := int(keys.Add(rest)), labels.Add(label)
			if row == len(t.rows) && row < mostGroups {
				t.rows = append(t.rows, slices.Repeat([]float64{math.NaN()}, len(t.units)))
			}
			if row < len(t.rows) {
				t.rows[row][column], t.units[column] = score.Value, min(t.units[column], lastDigit(score.Value))
			}
		}
	}
	return t
}

// summaryAt returns the range of columns that sum up the others, if the one at some position is an average.
// The more places there are to look, the more evidence each needs.
func (t labelTable) summaryAt(columns []int, at int, saysSo bool) (from, to int) {
	n, looks := len(columns), math.Log10(float64(len(columns)))
	if t.mostEvidence(columns[at]) < 1 {
		return 0, 0
	}
	averages := func(peers []int, of statistic, decades float64) bool {
		return len(peers) >= fewestPeers && t.evidence(columns[at], peers, of) >= decades
	}
	others, needed := slices.Concat(columns[:at], columns[at+1:]), sureDecades+looks
	if saysSo {
		needed = 1
	} else if at == 0 || at == n-1 {
		needed = sureDecades
	}
	if averages(others, mean, needed) || averages(others, median, needed+1) {
		return at, at + 1
	}
	for beside := 1; beside <= mostBeside; beside++ {
		if at == n-1-beside && averages(columns[:at], mean, sureDecades) {
			return at, n
		}
		if at == 0 && averages(columns[min(n, 1+beside):], mean, sureDecades+looks) {
			return 0, 1 + beside
		}
	}
	for size := fewestPeers; size < n; size++ { // the average of a group stands next to it
		if size <= at && averages(columns[at-size:at], mean, sureDecades+2*looks) ||
			at+size < n && averages(columns[at+1:at+1+size], mean, sureDecades+2*looks) {
			return at, at + 1
		}
	}
	return 0, 0
}

// mostEvidence is what a column would have if it were an average. Ties and whole numbers fit any average, so
// they prove nothing, and trying each on them would take long.
func (t labelTable) mostEvidence(column int) (decades float64) {
	for _, row := range t.rows {
		if scores := slices.DeleteFunc(slices.Clone(row), math.IsNaN); len(scores) > 0 {
			decades += max(0, math.Log10((slices.Max(scores)-slices.Min(scores))/t.units[column]))
		}
	}
	return decades
}

// evidence is that of peerGroups, for a column and its peers.
func (t labelTable) evidence(column int, peers []int, of statistic) float64 {
	var groups peerGroups
	peerUnit := slices.Min(list.Each(peers, func(i int) float64 { return t.units[i] }))
	for _, row := range t.rows {
		g := peerGroup{value: row[column]}
		g.peers = slices.DeleteFunc(list.Each(peers, func(i int) float64 { return row[i] }), math.IsNaN)
		if len(g.peers) < fewestPeers || math.IsNaN(g.value) {
			continue
		}
		if math.Abs(of(g.peers)-g.value) > tolerance(g.value, t.units[column], peerUnit) {
			return 0 // nearly always at the first row
		}
		groups = append(groups, g)
	}
	return groups.evidence([]statistic{of})
}
