package figures

import (
	"fmt"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/query"
)

const (
	entriesPerDiagram = 24
	pairsNamed        = 12 // past this many, a note leaves them to the table
)

// ranked is the dimensions in which the entries of one ranking differ.
func (g drawing) ranked() view.Dimensions {
	return list.Filter(g.Models(), func(dim view.Dimension) bool {
		return g.Across == query.AllCells || dim.Name == string(g.Across)
	})
}

// diagrams is the critical-difference diagram of each ranking.
func (g drawing) diagrams() picture {
	scopes := slices.Concat(g.Conditions(), g.Models().Without(g.ranked()...)).Without(g.panels...)
	if len(g.panels) > 0 {
		scopes = scopes.Varying(g.Rows)
	}
	f := g.asked().withPanels(scopes)
	axis := g.axes(func(view.Values) chart.Axis { return chart.Axis{Label: "mean rank, where 1 is best"} }, estimateOf)
	type remark struct{ where, text string }
	var remarks, joinless []remark
	pairs := 0
	panels := panelsOf(g, f, axis, func(rows []*view.Datum) []chart.Ranking {
		slices.SortFunc(rows, func(a, b *view.Datum) int { return a.Place.Index - b.Place.Index })
		k, unjoined, notes := g.diagram(rows)
		if pairs += len(unjoined); len(unjoined) > 0 {
			text := "Also not shown to differ, though no bar joins them: " + list.Join("; ", unjoined...) + "."
			joinless = append(joinless, remark{f.panels().Text(rows[0]), text})
		}
		for _, note := range notes {
			remarks = append(remarks, remark{f.panels().Text(rows[0]), note})
		}
		return []chart.Ranking{k}
	})
	// Without this, the lack of a bar would read as a difference.
	for _, r := range joinless {
		if pairs > pairsNamed {
			r.text = "Some pairs that no bar joins are not shown to differ either, as the table lists."
		}
		remarks = append(remarks, r)
	}
	// A remark that holds of every diagram is made once.
	notes := list.Map(list.GroupBy(remarks, func(r remark) string { return r.text }), func(same []remark) string {
		if len(same) == len(panels) {
			return same[0].text
		}
		return "In " + phrase.SomeOf(list.Map(same, func(r remark) string { return "“" + r.where + "”" })) + ": " +
			same[0].text
	})
	g.Mark = "" // a symbol stands by its name, and not at its rank
	return picture{
		chart.Ranks{Frame: g.frame(), Label: axis(g.Rows[0]).Label, Panels: panels},
		"In this critical-difference diagram, a bar joins models whose pairwise differences are not significant.",
		notes,
	}
}

// diagram draws one ranking, given its rows with the best first. It lists the pairs that are not shown to differ
// but that no bar can join, since a bar would also join some that do.
func (g drawing) diagram(rows []*view.Datum) (d chart.Ranking, unjoined, notes []string) {
	k := rows[0].Place.Ranking
	if k.Replicates == 0 {
		return d, nil, []string{"No replicate is complete, so there is no order."}
	}
	roles, shown := view.RankedRoles(g.Across, view.PlacesOf(k)), rows[:min(len(rows), entriesPerDiagram)]
	d.Entries = list.Map(shown, func(row *view.Datum) chart.Entry {
		label := chart.Label{Name: phrase.ShortName(roles, row.Place)}
		return chart.Entry{Row: chart.Row{Label: label, Standing: row.Standing, Colour: g.colourOf(row)},
			Rank: row.Value}
	})
	if d.Best, d.Worst = 1, float64(len(rows)); len(shown) < len(rows) {
		d.Best, d.Worst = shown[0].Value, shown[len(shown)-1].Value
		notes = append(notes, fmt.Sprintf("The best %d of %s are drawn.", len(shown), phrase.Whole(len(rows))))
	}
	d.Bars = barsOf(k, len(shown))
	untested := 0
	for i, e := range k.Entries[:len(shown)] {
		for j := i + 1; j < len(shown); j++ {
			barred := func(bar []int) bool { return bar[0] <= i && j <= bar[len(bar)-1] }
			if peers := slices.Contains(e.Peers, j); !peers && !slices.Contains(e.Differs, j) {
				untested++
			} else if peers && !slices.ContainsFunc(d.Bars, barred) {
				unjoined = append(unjoined, d.Entries[i].Name+" and "+d.Entries[j].Name)
			}
		}
	}
	if pairs := len(shown) * (len(shown) - 1) / 2; untested == pairs {
		notes = append(notes, "No pair was tested, so none is shown to differ.")
	} else if untested > 0 {
		notes = append(notes, fmt.Sprintf("%d of the %d pairs were not tested, and have no bar.", untested, pairs))
	}
	return d, unjoined, notes
}

// barsOf lists the members of each stretch of peers among a ranking's first entries.
func barsOf(k *query.Ranking, entries int) (bars [][]int) {
	for _, clique := range k.Cliques {
		var members []int
		for i := clique[0]; i <= min(clique[1], entries-1); i++ {
			members = append(members, i)
		}
		// A stretch that was cut short can lie within the one before.
		if len(members) > 1 && (len(bars) == 0 || !slices.Contains(bars[len(bars)-1], members[len(members)-1])) {
			bars = append(bars, members)
		}
	}
	return bars
}
