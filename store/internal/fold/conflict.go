package fold

import (
	"cmp"
	"fmt"
	"slices"

	"ceteris/store/advice"
	"ceteris/store/internal/journal"
	"ceteris/store/record"
)

// paths names a run's files for a message.
func paths(e *journal.Entry) string {
	var all record.Table[string]
	for _, file := range e.Files {
		all.Add(file.Path)
	}
	return record.List(all.Rows, 2)
}

// locate names a stored run, with its files.
func (s *State) locate(run int64) string {
	if files := paths(s.journal.Entry(run)); files != "" {
		return fmt.Sprintf("run %d (%s)", run, files)
	}
	return fmt.Sprintf("run %d", run)
}

func (s *State) describe(model record.Model, p *split) string {
	return record.DescribeFit(model, s.Conditions[p.replicate.sheet.condition].Factors, p.replicate.label, p.label)
}

func (a *applying) blankError(place record.Place, f fit, metric string, earlier int64) error {
	return &record.BlankError{
		Place: place, Where: a.batch.Locate(place), Metric: metric,
		Fit: a.describe(a.Models.Rows[f.model], a.splitByID[f.split]), Stored: a.locate(earlier),
	}
}

func (a *applying) conflict(place record.Place, model record.Model, p *split, what string, earlier int64) error {
	text := advice.Textf("conflict for %s: %s", a.describe(model, p), what)
	if place.Line > 0 { // a merged run or a rescore has no lines
		text = advice.Textf("%s: %s", a.batch.Locate(place), text)
	}
	if clues := a.tellApart(p.replicate); len(clues) > 0 {
		best, others := clues[0], ""
		if len(clues) > 1 {
			var names []string
			for _, c := range clues[1:] {
				names = append(names, c.column)
			}
			others = "; so do " + record.List(names, 6)
		}
		text = advice.Textf("%s\ncolumn %s tells them apart (%s there, %s here)%s.\n"+
			"If it is a setting, retract run %d and ingest both with %s. "+
			"If it numbers the data sets, use %s instead. If it numbers the folds, use %s.",
			text, best.column, best.there, best.here, others, earlier, advice.Condition.To(best.column),
			advice.Map.To("replicate="+best.column), advice.Map.To("split="+best.column))
	}
	return advice.Errorf("%s\nIf the new result is the right one, add %s. The old one stays in the history",
		text, advice.Replace)
}

// clue is a column with no role in which the run differs from what is stored about a replicate.
type clue struct {
	column, there, here string
	values              int
}

// tellApart lists the columns that could explain a conflict. A setting has few values, so those come first.
func (a *applying) tellApart(r *replicate) (clues []clue) {
	for _, attribute := range a.batch.Attributes {
		here, given := attribute.Values[int32(slices.Index(a.replicateAt, r))]
		there, stored := r.attribute(attribute.Name)
		if attribute.Varies || !given || !stored || here == there {
			continue
		}
		var values record.Table[string]
		for _, value := range attribute.Values {
			values.Add(value)
		}
		for _, other := range a.replicates {
			if value, known := other.attribute(attribute.Name); known {
				values.Add(value)
			}
		}
		clues = append(clues, clue{attribute.Name, there, here, len(values.Rows)})
	}
	slices.SortFunc(clues, func(a, b clue) int { return cmp.Or(a.values-b.values, cmp.Compare(a.column, b.column)) })
	return clues
}
