package ask

import (
	"cmp"
	"slices"

	"ceteris/store/advice"
	"ceteris/store/input/internal/field"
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
			return field.Located(b.Locate(at),
				field.Errorf(column, "%s looks like %s (%s), but would be another condition; "+
					"if they are one, add %s, and if not, relabel one to a different name",
					factor.Value, other, b.Locate(placeOf(first[key])),
					advice.Relabel.To(column+":"+factor.Value+"="+other)))
		}
	}
	return nil
}
