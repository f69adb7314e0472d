package ask

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"ceteris/store/advice"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/internal/words"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// resampleWords are what caret, rsample and others call the resamples of one data set.
const resampleWords words.Set = "fold folds kfold cv cvind split splits resample resamples bootstrap boot slice"

// splitsAsReplicates doubts replicates that are resamples of one data set, by their names or by their scores.
// Taken as independent, they make every interval too narrow.
func splitsAsReplicates(f *Facts) (doubts []doubt) {
	labels := f.labels(mapping.Replicate)
	for _, t := range f.Tables {
		b := t.Binding
		for position, col := range b.Roles[mapping.Replicate] {
			if len(labels) < 2 || t.Rows == 0 {
				break
			}
			n := len(b.Roles[mapping.Replicate])
			part := func(label string) string { part, _ := takePart(label, position, n); return part }
			isOther := func(label string) bool { return !namesAResample(part(label), true) }
			// In a table of data sets by resamples, the corner may name the columns and not the rows.
			isName := func(label string) bool {
				return b.Melted != nil && !strings.ContainsAny(part(label), "0123456789")
			}
			var d doubt
			switch {
			case !slices.ContainsFunc(labels, isOther):
				d = doubtIn(b, "column %s is the replicate, but %s sound like resamples of one data set",
					col.Name, record.List(list.Union(list.Each(labels, part)), 3))
			case namesAResample(col.Name, b.Has(mapping.Split)) && !slices.ContainsFunc(labels, isName):
				d = doubtIn(b, "column %s is the replicate, but by its name it numbers resamples of one data set",
					col.Name)
			case n == 1 && len(f.Tables) == 1 && f.replicatesAgreeTooWell():
				d = doubtIn(b, "column %s is the replicate, but the replicates' means agree far better than their "+
					"splits allow, so they may be repeats of cross-validation on one data set", col.Name)
			default:
				continue
			}
			d.column, d.subjects = col.Name, []string{col.Name + "=" + mapping.Replicate}
			d.asWritten = "each is an independent data set"
			columns := slices.Concat([]string{col.Name}, binding.Names(b.Roles[mapping.Split]))
			d.offer("they are splits of one data set", mapped(mapping.Split, columns)...)
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// mapped is the settings that give some columns a role.
func mapped(role string, columns []string) []advice.Choice {
	return list.Each(columns, func(column string) advice.Choice { return advice.Map.To(role + "=" + column) })
}

// namesAResample is true of Fold3, Fold3.Rep1 and outer_fold. A simulation has repeats too, so that word is optional.
func namesAResample(name string, orRepeat bool) bool {
	const fillers words.Set = "rep repeat id no index outer inner k"
	found, telling := words.In(name), resampleWords
	if orRepeat {
		telling += " repeat"
	}
	return slices.ContainsFunc(found, telling.Has) &&
		!slices.ContainsFunc(found, func(word string) bool { return !telling.Has(word) && !fillers.Has(word) })
}

// replicatesAgreeTooWell looks for the mark of repeated cross-validation. Each repeat tests the same cases, so
// the means of the repeats vary much less than the folds would predict. Independent data sets vary at least that much.
func (f *Facts) replicatesAgreeTooWell() bool {
	const level = 0.001
	var pValues []float64
	for _, series := range f.Batch.Series[:min(sampled, len(f.Batch.Series))] {
		if p, ok := lowerTailOfReplicates(f.Batch, series); ok {
			pValues = append(pValues, p)
		}
	}
	return pValues != nil && median(pValues) < level
}

// lowerTailOfReplicates is P(F ≤ observed) for the replicates, in a two-way analysis of variance of replicate by
// split without replication. It needs a complete table whose replicates differ at all.
func lowerTailOfReplicates(b *record.Batch, series record.Series) (p float64, ok bool) {
	const fewest = 3
	byReplicate, bySplit := map[int32]float64{}, map[string]float64{}
	var total, squares float64
	for _, score := range series.Scores {
		if score.Status != record.Result {
			return 0, false
		}
		split, x := b.Splits.Rows[score.Split], score.Value-series.Scores[0].Value
		byReplicate[split.Replicate] += x
		bySplit[split.Label] += x
		total, squares = total+x, squares+x*x
	}
	r, k := float64(len(byReplicate)), float64(len(bySplit))
	if r < fewest || k < fewest || len(series.Scores) != len(byReplicate)*len(bySplit) {
		return 0, false
	}
	correction := total * total / (r * k)
	ofReplicates, ofSplits := sumOfSquares(byReplicate)/k-correction, sumOfSquares(bySplit)/r-correction
	residual, rounding := squares-correction-ofReplicates-ofSplits, 1e-12*squares
	if ofReplicates <= rounding || residual <= rounding {
		return 0, false
	}
	return distuv.F{D1: r - 1, D2: (r - 1) * (k - 1)}.CDF(ofReplicates * (k - 1) / residual), true
}

func sumOfSquares[K comparable](values map[K]float64) (sum float64) {
	for _, x := range values {
		sum += x * x
	}
	return sum
}

// unnamedReplicates doubts scores that are taken as one data set though a column names several.
func unnamedReplicates(f *Facts) (doubts []doubt) {
	const dataSets words.Set = "dataset data_set dataset_id dataset_name datasetid cohort"
	for _, t := range f.Tables {
		for _, tally := range t.Tallies {
			b, name := t.Binding, tally.Column.Name
			if f.Conflict != nil || b.Kind != binding.Scores || b.Has(mapping.Replicate) || !dataSets.Has(name) ||
				len(tally.Labels) < 2 || words.HeldOut.Has(tally.Labels[0].Label) ||
				words.Training.Has(tally.Labels[0].Label) {
				continue
			}
			d := f.doubtAt(tally.Labels[1].Place,
				"column %s has no role, so %.60q and %.60q would be taken as one data set",
				name, tally.Labels[0].Label, tally.Labels[1].Label)
			d.column, d.subjects, d.asWritten = name, []string{name}, "they are one"
			d.offer("independent data sets", advice.Map.To(mapping.Replicate+"="+name))
			d.offer("settings, never to be pooled", advice.Condition.To(name))
			doubts = append(doubts, d)
		}
	}
	return doubts
}
