package figures

import (
	"fmt"
	"slices"
	"strings"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/query"
	"ceteris/query/infer"
)

const entriesPerDiagram = 24

// diagrams is the critical-difference diagram of each of some rankings, which share a metric.
func diagrams(of query.Axis, rankings []*query.Ranking) chart.Ranks {
	return chart.Ranks{
		Label:  metricLabel(rankings[0].Group) + ": mean rank, where 1 is best",
		Panels: list.Map(rankings, func(k *query.Ranking) chart.Ranking { return diagram(of, k) }),
	}
}

// diagram joins exactly the pairs that the table lists as not shown to differ.
func diagram(of query.Axis, k *query.Ranking) chart.Ranking {
	d := chart.Ranking{Title: view.Scope(k, true), Best: 1, Worst: float64(len(k.Entries))}
	if k.Replicates == 0 {
		d.Note = "No replicate is complete, so there is no order."
		return d
	}
	all := view.PlacesOf(k)
	roles, shown := view.RankedRoles(of, all), all[:min(len(all), entriesPerDiagram)]
	d.Entries = list.Map(shown, func(s view.Place) chart.Entry {
		return chart.Entry{Name: phrase.ShortName(roles, s), Rank: s.Entry().MeanRank, Standing: s.Standing()}
	})
	for _, clique := range k.Cliques {
		var members []int
		for i := clique[0]; i <= min(clique[1], len(shown)-1); i++ {
			members = append(members, i)
		}
		// A stretch that was cut short can lie within the one before.
		if len(members) > 1 && (len(d.Bars) == 0 || !slices.Contains(d.Bars[len(d.Bars)-1], members[len(members)-1])) {
			d.Bars = append(d.Bars, members)
		}
	}
	untested := 0
	for i, s := range shown {
		link := []int{i}
		for j := i + 1; j < len(shown); j++ {
			barred := func(bar []int) bool { return bar[0] <= i && j <= bar[len(bar)-1] }
			if !slices.Contains(s.Entry().Peers, j) && !slices.Contains(s.Entry().Differs, j) {
				untested++
			} else if slices.Contains(s.Entry().Peers, j) && !slices.ContainsFunc(d.Bars, barred) {
				link = append(link, j)
			}
		}
		d.Links = append(d.Links, list.When(len(link) > 1, link)...)
	}
	var notes []string
	if len(shown) < len(all) {
		d.Best, d.Worst = shown[0].Entry().MeanRank, shown[len(shown)-1].Entry().MeanRank
		notes = append(notes, fmt.Sprintf("The best %d of %s.", len(shown), phrase.Whole(len(all))))
	}
	// Without this, the lack of a bar would read as a difference.
	if pairs := len(shown) * (len(shown) - 1) / 2; untested == pairs {
		notes = append(notes, "No pair was tested, so none is shown to differ.")
	} else if untested > 0 {
		notes = append(notes, fmt.Sprintf("%d of the %d pairs were not tested, and have no line.", untested, pairs))
	}
	dropped := slices.ContainsFunc(k.Caveats, func(c query.Caveat) bool { return c.Code == infer.DroppedFits })
	notes = append(notes, list.When(dropped, "Incomplete fits were left out.")...)
	d.Note = strings.Join(notes, " ")
	return d
}
