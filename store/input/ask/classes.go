package ask

import (
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/input/build"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/internal/words"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// trueClasses lists the classes of every truth.
func (f *Facts) trueClasses() []string {
	return list.Union(list.Each(f.Outputs, func(o build.Output) []string { return o.Truths })...)
}

// checkPositives reports a positive class that is no class, which would make every case negative.
func checkPositives(f *Facts) error {
	classes := f.trueClasses()
	for _, t := range f.Tables {
		label := t.Binding.Rules.Positive
		asNumber := field.Canonical(label)
		if x, ok := field.Boolean(label); ok {
			asNumber = field.FormatNumber(x)
		}
		if t.Rows == 0 || !t.Binding.Has(metric.Truth) || label == "" ||
			slices.Contains(classes, label) || slices.Contains(classes, asNumber) {
			continue
		}
		slices.Sort(classes)
		return advice.Usagef("%s is the truth of no case in %s; its classes are %s",
			advice.Positive.To(label), t.Binding.Path, record.List(classes, 10))
	}
	return nil
}

// misspeltClasses doubts a predicted class that is a true one misspelt, and so would always count as wrong.
func misspeltClasses(f *Facts) (doubts []doubt) {
	seen, alike := map[string]bool{}, map[string]string{}
	for _, label := range f.trueClasses() {
		seen[label], alike[record.Likeness(label)] = true, label
	}
	for _, o := range f.Outputs {
		for _, label := range o.Predicted {
			if seen[label] {
				continue
			}
			seen[label] = true
			if meant, found := alike[record.Likeness(label)]; found {
				s := sighting{
					label: label, column: f.bindingAt(o.Place).Roles[metric.Prediction][0].Name, place: o.Place,
				}
				d := f.doubtOn([]sighting{s}, "it is another class",
					"%s predicts the class %s, but the truth spells it %s, so it would always count as wrong",
					f.Batch.Describe(o.Model, o.Split), label, meant)
				d.offer("they are one class", advice.Relabel.To(s.column+":"+label+"="+meant))
				doubts = append(doubts, d)
			}
		}
	}
	return doubts
}

// paddingClasses doubts a true class that no model predicts, and that frameworks use to mean "no label".
func paddingClasses(f *Facts) (doubts []doubt) {
	// Folded: _ is a minus.
	const padding words.Set = "_100 _1 _99 _999 _9999 255 999 pad <pad> [pad] ignore unlabeled unlabelled"
	classes := f.trueClasses()
	for _, label := range list.Keep(classes, padding.Has) {
		x, isNumber := record.Number(label)
		follows := isNumber && x > 0 && slices.Contains(classes, field.FormatNumber(x-1)) // one of hundreds of classes
		// Two classes may be coded as -1 and 1.
		isSign := label == "-1" && len(classes) < 3
		if isSign || follows ||
			slices.ContainsFunc(f.Outputs, func(o build.Output) bool { return slices.Contains(o.Predicted, label) }) {
			continue
		}
		at := slices.IndexFunc(f.Outputs, func(o build.Output) bool {
			return o.Metrics != nil && slices.Contains(o.Truths, label)
		})
		if at < 0 || f.bindingAt(f.Outputs[at].Place).Has(metric.ClassPrefix+label) {
			continue
		}
		place := f.Outputs[at].Place
		found := []sighting{{label: label, column: f.bindingAt(place).Roles[metric.Truth][0].Name, place: place}}
		d := f.doubtOn(found, "it is a class",
			"some cases have the truth %s, which no model predicts, and which often means "+
				"that a case has no label; each would count as a miss", label)
		d.offer("leave those cases out", f.leavingOut(found)...)
		doubts = append(doubts, d)
	}
	return doubts
}

// classesAsProbabilities doubts a model that gave only classes, where a metric wants probabilities.
func classesAsProbabilities(f *Facts) (doubts []doubt) {
	graded, first := map[record.Model]bool{}, []build.Output{}
	for _, o := range f.Outputs {
		if slices.ContainsFunc(o.Metrics, metric.WantsProbabilities) {
			if _, seen := graded[o.Model]; !seen {
				first = append(first, o)
			}
			graded[o.Model] = graded[o.Model] || o.Graded
		}
	}
	for _, o := range list.Keep(first, func(o build.Output) bool { return !graded[o.Model] }) {
		name := o.Metrics[slices.IndexFunc(o.Metrics, metric.WantsProbabilities)]
		d := f.doubtAt(o.Place, "every prediction of %s is a class, but %s wants probabilities", o.Model.String(), name)
		d.subjects = []string{metric.Prediction + "=" + o.Model.String()}
		d.asWritten = "the model really is certain of every case"
		for _, role := range []string{mapping.Strategy, mapping.Family} {
			label, columns := f.label(fact{model: o.Model}, role), f.bindingAt(o.Place).Roles[role]
			shared := func(other build.Output) bool {
				return graded[other.Model] && f.label(fact{model: other.Model}, role) == label
			}
			if len(columns) == 1 && d.Answers == nil && len(f.labels(role)) > 1 && !slices.ContainsFunc(first, shared) {
				d.offer("leave that model out", f.filter(columns[0].Name, "!="+label)...)
			}
		}
		d.Remark = advice.Textf("Or write its probabilities, or score classes: %s in place of %s.",
			advice.Metric.To("accuracy"), name)
		doubts = append(doubts, d)
	}
	return doubts
}
