package figures

import (
	"cmp"
	"slices"
	"strings"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
)

// subject opens a caption: "mse (lower is better): each strategy − block_a, at n=100."
func (g drawing) subject() string {
	what := func(p view.Values) string {
		if (g.Layout.Kind == Box || g.Layout.Kind == Replicates) && p.Each != "" {
			return p.Each
		} else if g.Layout.Kind == Means && p.Rows[0].Row != nil {
			return "the means behind " + strings.TrimPrefix(p.Quantity, p.Measure+": ")
		}
		return strings.TrimPrefix(p.Quantity, p.Measure+": ")
	}
	clauses := list.Map(list.GroupBy(g.Parts(), what), func(parts []view.Values) string {
		measures := list.Distinct(parts, func(p view.Values) string { return p.Measure })
		return phrase.InWords(measures) + ": " + what(parts[0])
	})
	return list.Join(", at ", strings.Join(clauses, "; "), g.fixed()) + "."
}

// fixed names the factors that have one level throughout.
func (g drawing) fixed() string {
	conditions := g.Conditions()
	return conditions.Without(conditions.Varying(g.Rows)...).Text(g.Rows[0])
}

// key says what the layout's choices stand for.
func (g drawing) key(sortedBy string) []string {
	name := func(dim view.Dimension) string {
		return list.Either(g.Display.Name(dim.Name) == dim.Name, dim.Head(), g.Display.Name(dim.Name))
	}
	references := list.Map(g.referenceModels(), referenceModel.name)
	margins := list.NonEmpty(list.Distinct(g.Parts(), func(p view.Values) string { return p.Margin })...)
	drawsMargin := g.Layout.Kind != Means && g.Layout.Kind != Heatmap
	return slices.Concat(
		list.When(g.Has(chart.MayBeBest) && g.Layout.Kind != Trend,
			sentences([]string{"A model may be best if no other is shown to have a better mean score."}, g.Unmarked())),
		list.When(len(g.panels) > 0, "Panels: "+strings.Join(list.Map(g.panels, name), " across, ")+
			list.Either(len(g.panels) > 1, " down.", ".")),
		list.When(len(g.colour) > 0, "Colours: "+phrase.InWords(list.Map(g.colour, name))+"."),
		list.When(len(references) > 0, "Broken lines mark the mean of "+strings.Join(references, " and of ")+"."),
		list.When(len(margins) > 0 && drawsMargin, "Dashed lines mark "+strings.Join(margins, " and ")+"."),
		list.When(g.Layout.Axis.Log, "The axis is logarithmic."),
		list.When(sortedBy != "", "The best comes first, by "+sortedBy+"."))
}

// sentences joins texts, and leaves out any that repeats an earlier one.
func sentences(lists ...[]string) string {
	return list.Join(" ", list.Distinct(slices.Concat(lists...), strings.TrimSpace)...)
}

// doubts names the models whose means are in doubt. A comparison's rows show theirs by their symbol.
func (g drawing) doubts() []string {
	doubted := list.Filter(g.Rows, func(d *view.Datum) bool { return d.Cell != nil && len(d.Cell.Doubts) > 0 })
	return list.Map(list.GroupBy(doubted, func(d *view.Datum) string { return d.Metric }),
		func(rows []*view.Datum) string {
			models := list.Distinct(rows, func(d *view.Datum) string { return phrase.ShortName(g.Roles, d) })
			return "The " + rows[0].Metric + " of " + cmp.Or(phrase.SomeOf(models), "the model") +
				" is in doubt, as the table explains."
		})
}
