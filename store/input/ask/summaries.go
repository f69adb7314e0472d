package ask

import (
	"slices"
	"strings"

	"ceteris/store/input/internal/words"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// The words of rows that sum up others.
const (
	centreWords words.Set = "mean average avg median sum total totals subtotal overall geomean gmean"
	countWords  words.Set = "rank ranks ranking win wins loss losses tie ties draws count"
	// These name data sets and models too, so only the values can tell.
	spreadWords            = words.Spread
	extremeWords words.Set = "min minimum max maximum best worst"
	quartiles    words.Set = "25% 50% 75%" // as in pandas' describe(); doubted only beside other summaries
	fillerWords  words.Set = `all grand standard dev error of no number n the macro micro weighted geometric harmonic
		arithmetic rate times score over across data set sets datasets tasks folds`
)

// summaryRows doubts labels that sum up the others of their role. A word alone proves nothing, since a
// data set may be called std: the rows must also stand at an end, or hold a statistic of their peers.
func summaryRows(f *Facts) (doubts []doubt) {
	for _, role := range []string{mapping.Replicate, mapping.Split, mapping.Family, mapping.Strategy} {
		named := f.sightings(role, isSummaryWord)
		var found, beside []sighting
		for _, s := range named {
			switch rows := f.peersOf(role, s, labelsOf(named)); {
			case rows.evidence(statisticsFor(s.label)) > 0, f.standsAsSummary(role, s, rows, len(named)):
				found = append(found, s)
			case rows.atAnEnd():
				beside = append(beside, s)
			}
		}
		if found == nil {
			found = f.unnamedSummaries(role)
		} else {
			found = append(found, beside...)
		}
		if found = f.unaccepted(found); found != nil {
			d := f.doubtOn(found, "each is a "+role,
				"in column %s, %s looks like a summary of the other rows, not a %s",
				found[0].column, record.List(labelsOf(found), 5), role)
			d.offer("leave those rows out", f.leavingOut(found)...)
			doubts = append(doubts, d)
		}
	}
	return doubts
}

func isSummaryWord(label string) bool {
	const telling = centreWords + " " + countWords + " " + spreadWords + " " + extremeWords + " all"
	found := words.In(label)
	isNumbered := strings.ContainsAny(label, "0123456789") && !strings.Contains(label, "(") // unlike Mean (n=12)
	return isTally(label) || quartiles.Has(label) || slices.ContainsFunc(found, telling.Has) && !isNumbered &&
		!slices.ContainsFunc(found, func(word string) bool { return !telling.Has(word) && !fillerWords.Has(word) })
}

// isTally is true of the rows that count or test the others, though none of their words says so alone.
func isTally(label string) bool {
	const tallies words.Set = "p_value p_values pvalue p_val n_best no_best no_of_best number_best times_best"
	return tallies.Has(strings.Join(words.In(strings.ReplaceAll(label, "#", "n ")), "_"))
}

// standsAsSummary judges by the place of a label's rows. A model may well be called mean, and come last.
func (f *Facts) standsAsSummary(role string, s sighting, rows peerGroups, named int) bool {
	says := func(w words.Set) bool { return w.FoundIn(s.label) }
	if role == mapping.Family || role == mapping.Strategy {
		elsewhere := func(g peerGroup) bool { return g.place != s.place }
		return says("total totals subtotal overall average rank wins") && rows.atAnEnd() &&
			!slices.ContainsFunc(rows, elsewhere)
	}
	if role == mapping.Replicate && record.Name(s.label) == "total" {
		return rows.holdAllCases() // a data set may be called so
	}
	hasPeers := slices.ContainsFunc(rows, func(g peerGroup) bool { return g.peers != nil })
	return (says(centreWords+" "+countWords) || isTally(s.label)) &&
		(rows.atAnEnd() || !hasPeers && named < len(f.labels(role)))
}
