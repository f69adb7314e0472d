package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"ceteris/store/input/binding"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/remedy"
	"ceteris/store/record"
)

// checkSpellings reports two values of a factor that were probably meant as one.
func checkSpellings(f *Facts) error {
	b, first := f.Batch, map[record.Factor]record.Factor{}
	placeOf := func(factor record.Factor) record.Place {
		return f.firstPlace(func(x fact) bool {
			return slices.Contains(b.Conditions[b.Replicates.Rows[b.Splits.Rows[x.split].Replicate].Condition], factor)
		})
	}
	for _, condition := range b.Conditions {
		for _, factor := range condition {
			key := record.Factor{Name: factor.Name, Value: record.Likeness(factor.Value)}
			if first[key] = cmp.Or(first[key], factor); first[key] == factor {
				continue
			}
			at, other := placeOf(factor), first[key].Value
			column := f.bindingAt(at).Factors[slices.Index(f.bindingAt(at).FactorNames, factor.Name)].Name
			return field.Located(b.Locate(at), field.Errorf(column, "%s looks like %s (%s), but would be another condition; "+
				"if they are one, add %s, and if not, relabel one to a different name",
				factor.Value, other, b.Locate(placeOf(first[key])), remedy.Relabel.Is(column+":"+factor.Value+"="+other)))
		}
	}
	return nil
}

// sighting is a label in a column of the file, and where it was first seen.
type sighting struct {
	label, column string
	place         record.Place
}

// sightings finds the labels of a key role that pass a test. A label that joins several columns is
// tested part by part.
func (f *Facts) sightings(role string, passes func(label string) bool) (found []sighting) {
	seen := map[string]bool{}
	for _, whole := range f.labels(role) {
		parts := list.Keep(append(strings.Split(whole, "/"), whole), func(p string) bool { return !seen[p] && passes(p) })
		if len(parts) == 0 {
			continue
		}
		at := f.firstPlace(func(x fact) bool { return f.label(x, role) == whole })
		columns := f.bindingAt(at).Roles[role]
		for i, part := range strings.SplitN(whole, "/", len(columns)) {
			if slices.Contains(parts, part) {
				found = append(found, sighting{label: part, column: columns[i].Name, place: at})
			}
		}
		for _, part := range parts {
			seen[part] = true
		}
	}
	return found
}

func checkLabels(f *Facts) error {
	reject := func(at sighting, format string, args ...any) error {
		return field.Located(f.Batch.Locate(at.place), field.Errorf(at.column, format, args...))
	}
	splits := func(passes func(string) bool) []sighting {
		found := f.sightings(mapping.Split, func(label string) bool { return passes(strings.ToLower(label)) })
		return list.Keep(found, func(s sighting) bool { return f.bindingAt(s.place).Kind != binding.Memberships })
	}
	if found := splits(isTraining); found != nil {
		return reject(found[0], "the split is %s, but only results on held-out data can be compared; keep those with %s",
			found[0].label, remedy.Where.Is(found[0].column+"=test"))
	}
	validation := splits(func(word string) bool { return record.HeldOutSet(word) == record.Validation })
	if test := splits(func(word string) bool { return word == record.Test }); validation != nil && test != nil {
		return reject(validation[0], "the split %s would be averaged with %s; keep one, as in %s",
			validation[0].label, test[0].label, remedy.Where.Is(test[0].column+"="+test[0].label))
	}
	for _, role := range []string{mapping.Replicate, mapping.Split} {
		if found := f.sightings(role, isSummary); found != nil && len(found) < len(f.labels(role)) {
			return reject(found[0], "%s looks like a summary of other rows, not a %s; leave it out with %s, "+
				"or if it is one, rename it with %s",
				found[0].label, role, remedy.Where.Is(found[0].column+"!="+found[0].label), remedy.Relabel)
		}
	}
	return nil
}

func isTraining(word string) bool { return word == record.Train || word == "training" }

func isSummary(label string) bool {
	words := []string{"sum", "mean", "average", "avg", "median", "std", "overall"}
	return isTotal(label) || slices.Contains(words, strings.ToLower(label)) || label == "sd"
}

func isTotal(label string) bool {
	words := []string{"total", "totals", "grand total", "subtotal"}
	return slices.Contains(words, strings.ToLower(strings.TrimSuffix(label, ":")))
}

// checkTotals finds a total row in a table whose only keys are those of a model. A model may really
// be called total, but then it seldom has just one line.
func checkTotals(f *Facts) error {
	for _, role := range []string{mapping.Family, mapping.Strategy} {
		for _, s := range f.sightings(role, isTotal) {
			again := f.firstPlace(func(x fact) bool { return f.label(x, role) == s.label && x.place != s.place })
			if again.Line == 0 && len(f.Batch.Cells.Rows) > 1 {
				return remedy.Errorf("%s: %s looks like a total of other rows, not a model; leave it out with %s, "+
					"or if it is one, rename it with %s",
					f.Batch.Locate(s.place), s.label, remedy.Where.Is(s.column+"!="+s.label), remedy.Relabel)
			}
		}
	}
	return nil
}

func checkDirections(f *Facts) error {
	b := f.Batch
	unknown := list.Each(list.Keep(b.Metrics, func(m record.Metric) bool { return m.Better == "" }),
		func(m record.Metric) string { return m.Name })
	if len(unknown) == 0 {
		return nil
	}
	first := slices.IndexFunc(b.Series, func(s record.Series) bool { return b.Metrics[s.Metric].Better == "" })
	rest := ""
	if len(unknown) > 1 {
		rest = "; likewise for " + record.List(unknown[1:], 10)
	}
	return remedy.Errorf("%s: which way is better for the metric %s? Add %s or %s%s", b.Locate(b.Series[first].Scores[0].Place),
		unknown[0], remedy.LowerIsBetter.Is(unknown[0]), remedy.HigherIsBetter.Is(unknown[0]), rest)
}
