package ask

import (
	"slices"
	"strings"

	"ceteris/store/advice"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/parse"
	"ceteris/store/record"
)

// thousandsInLabels doubts a setting such as 2.000 in a file whose scores have decimal commas, and 2,000 in one
// whose scores have points. Read as 2, it would put the levels of a factor out of order.
func thousandsInLabels(f *Facts) (doubts []doubt) {
	for _, t := range f.Tables {
		for _, tally := range slices.Concat(t.Grouped, f.attributeTallies(t)) {
			found := f.unaccepted(list.Keep(sightingsIn(tally, field.MayGroupThousands), func(s sighting) bool {
				scores := f.Marks[s.place.File]
				return strings.Contains(s.label, ".") && scores.Comma > 0 ||
					strings.Contains(s.label, ",") && scores.Point > 0
			}))
			if found == nil {
				continue
			}
			whole := strings.NewReplacer(".", "", ",", "").Replace
			d := f.doubtOn(found, "the mark starts the decimals",
				"column %s says %s, but the scores have the other decimal mark, so it may mean %s",
				found[0].column, found[0].label, whole(found[0].label))
			d.offer("the mark groups thousands", list.Each(found, func(s sighting) advice.Choice {
				return advice.Relabel.To(s.column + ":" + s.label + "=" + whole(s.label))
			})...)
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// attributeTallies are those of the columns that will be stored with each replicate.
func (f *Facts) attributeTallies(t Table) []parse.Tally {
	return list.Keep(t.Tallies, func(tally parse.Tally) bool {
		return slices.ContainsFunc(f.Batch.Attributes, func(a record.Attribute) bool {
			return a.Name == tally.Column.Folded && !a.Varies
		})
	})
}
