package ask

import (
	"slices"
	"strings"

	"ceteris/store/input/binding"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/internal/words"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

const (
	// subsetColumns may say train on every row. In another column, such as tuned_on, that is no fault.
	subsetColumns words.Set = `split role set subset part partition phase stage sample data_split eval_set eval_split
		evaluated_on scored_on eval_on split_name split_type predict_set`
)

// trainingRows doubts rows that a column with no role says are of training data, or of two kinds of held-out data.
func trainingRows(f *Facts) (doubts []doubt) {
	for _, t := range f.Tables {
		for _, tally := range t.Tallies {
			isTraining := words.Training.Has
			name := strings.TrimPrefix(strings.TrimPrefix(tally.Column.Folded, "is"), "_")
			heldOut := sightingsIn(tally, words.HeldOut.Has)
			switch {
			case len(tally.Labels) > fewLabels:
				continue
			case words.Training.Has(name):
				isTraining, heldOut = trueWords.Has, sightingsIn(tally, falseWords.Has)
			case words.Test.Has(name):
				isTraining, heldOut = falseWords.Has, sightingsIn(tally, trueWords.Has)
			case heldOut != nil:
				isTraining = (words.Training + " analysis fit").Has
			case !subsetColumns.Has(name):
				continue
			}
			training := sightingsIn(tally, isTraining)
			if heldOut != nil || subsetColumns.Has(name) || name != tally.Column.Folded {
				doubts = append(doubts, f.doubtSubsets(training, heldOut, len(tally.Labels))...)
			}
		}
	}
	return doubts
}

// trainingSplits is trainingRows for the labels of the splits.
func trainingSplits(f *Facts) []doubt {
	find := func(passes func(string) bool) []sighting {
		return list.Keep(f.sightings(mapping.Split, passes), func(s sighting) bool {
			return f.bindingAt(s.place).Kind != binding.Memberships
		})
	}
	training := find(func(label string) bool {
		return words.Training.FoundIn(label) &&
			!words.HeldOut.FoundIn(label)
	})
	return f.doubtSubsets(training, find(words.HeldOut.Has), len(f.labels(mapping.Split)))
}

// doubtSubsets is given the labels of a column that say training and held out, and how many it has in all.
func (f *Facts) doubtSubsets(training, heldOut []sighting, labels int) []doubt {
	var d doubt
	having := func(w words.Set) []sighting {
		return list.Keep(heldOut, func(s sighting) bool { return w.Has(s.label) })
	}
	tuning, test := f.unaccepted(having(words.Tuning)), having(words.Test)
	switch open := f.unaccepted(training); {
	case open != nil:
		if test == nil {
			tuning = nil
		}
		d = f.doubtOn(slices.Concat(open, tuning), "all rows are results on held-out data",
			"column %s says %s, and only results on held-out data can be compared",
			open[0].column, record.List(labelsOf(open), 5))
		if heldOut == nil && len(training) < labels {
			d.offer("leave those rows out", f.leavingOut(open)...)
		}
	case tuning != nil && test != nil:
		d = f.doubtOn(tuning, "they belong together",
			"column %s says %s on some rows and %s on others, which would be averaged",
			tuning[0].column, tuning[0].label, test[0].label)
	default:
		return nil
	}
	for _, s := range heldOut {
		d.offer("keep only these rows", f.filter(s.column, "="+s.label)...)
	}
	return []doubt{d}
}

// mergedFolds doubts predictions that are scored together though a column such as fold tells them apart.
func mergedFolds(f *Facts) (doubts []doubt) {
	for _, m := range f.Merges {
		if (words.Training + " " + words.HeldOut).Has(m.Labels[0]) {
			continue // trainingRows asks
		}
		d := f.doubtAt(m.Place,
			"column %s has no role, so cases with %[1]s %.60q and %.60q would be scored as one test set",
			m.Column, m.Labels[0], m.Labels[1])
		d.column, d.subjects, d.asWritten = m.Column, []string{m.Column}, "score them together"
		d.offer("a fold or a repeat on the same data", joining(f.bindingAt(m.Place), mapping.Split, m.Column)...)
		d.offer("an independent data set", joining(f.bindingAt(m.Place), mapping.Replicate, m.Column)...)
		doubts = append(doubts, d)
	}
	return doubts
}
