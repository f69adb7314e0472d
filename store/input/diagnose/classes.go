package diagnose

import (
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/input/build"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/remedy"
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
		return remedy.Usagef("%s is the truth of no case in %s; its classes are %s",
			remedy.Positive.Is(label), t.Binding.Path, record.List(classes, 10))
	}
	return nil
}

// checkPredictedClasses reports a predicted class that is a true one misspelt, and so would always count as wrong.
func checkPredictedClasses(f *Facts) error {
	actual, alike := map[string]bool{}, map[string]string{}
	for _, label := range f.trueClasses() {
		actual[label], alike[record.Likeness(label)] = true, label
	}
	for _, o := range f.Outputs {
		for _, label := range o.Predicted {
			if actual[label] {
				continue
			}
			if meant, found := alike[record.Likeness(label)]; found {
				column := f.bindingAt(o.Place).Roles[metric.Prediction][0].Name
				return remedy.Errorf("%s: %s predicts the class %s, but the truth spells it %s, "+
					"so it would always count as wrong; add %s", f.Batch.Locate(o.Place), f.Batch.Describe(o.Model, o.Split),
					label, meant, remedy.Relabel.Is(column+":"+label+"="+meant))
			}
		}
	}
	return nil
}
