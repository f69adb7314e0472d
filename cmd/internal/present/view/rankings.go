package view

import (
	"cmp"
	"math"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/query"
	"ceteris/stats/metric"
	"ceteris/store/record"
)

// RankingsByMetric gathers the rankings of each metric.
func RankingsByMetric(r *query.Rankings) [][]*query.Ranking {
	return list.GroupBy(list.Pointers(r.Rankings), func(k *query.Ranking) string { return k.Metric })
}

// Standing is an entry's. One replicate rules nothing out, and so marks nothing.
func (s Place) Standing() chart.Standing {
	return contender(s.Entry().MayBeBest && s.Replicates > 1, s.Entry().Withheld)
}

// RankValues is the mean ranks, or else the mean scores, of rankings that share a metric.
func RankValues(r *query.Rankings, rankings []*query.Ranking, scores bool, style phrase.Style) Values {
	rows := PlacesOf(rankings...)
	measure, ranked := phrase.Metric(rankings, RankingGroup), phrase.Plural(r.Of)
	p := Values{
		Kind: "ranks", Measure: measure, Quantity: measure + ": mean rank, where 1 is best", Factors: r.Factors,
		Axis: ScoreAxis("mean rank", metric.Lower), Format: style.Format(-2), Across: r.Of, Unitless: !scores,
		Mark: "mean rank", Each: "rank in each data set", Order: r.Order, Display: style.Display,
		Basis: []string{
			phrase.Independence(list.Map(rankings, func(k *query.Ranking) int { return k.Replicates })) + ".",
			"The " + ranked + " are ranked within each data set" +
				list.Either(r.Of == query.AllCells || len(Scope(rankings[0], false)) == 0, "", " and "+
					string(r.Of.Other())) + ", and 1 is best.",
		},
		Notes: slices.Concat(
			list.When(slices.ContainsFunc(rankings, func(k *query.Ranking) bool { return k.Drop.Count > 0 }),
				"Incomplete "+string(r.Drop)+" were left out for all models."),
			list.When(slices.ContainsFunc(rankings, func(k *query.Ranking) bool { return k.Substituted > 0 }),
				FallbackNote)),
	}
	if p.Axis.Ranks = true; scores {
		p.Quantity, p.Mark, p.HigherIsBetter = measure+": each model's mean", "mean",
			rankings[0].Better == metric.Higher
		p.Axis, p.Basis = ScoreAxis("mean", rankings[0].Better), p.Basis[:1]
	}
	// Each ranking has its own order, which those that stand side by side cannot share.
	conditions, models := r.Order.Conditions(), r.Order.Models()
	slices.SortStableFunc(rows, func(a, b Place) int {
		return cmp.Or(conditions(a.Condition, b.Condition), models(a.RankedModel(), b.RankedModel()))
	})
	p.Rows, p.Roles = dataOf(rows, phrase.ModelRoles(rows, Place.RankedModel), func(s Place) Datum {
		d := Datum{
			Group: s.Group, Model: s.RankedModel(), Value: s.Entry().MeanRank, Low: math.NaN(), High: math.NaN(),
			Standing: s.Standing(), Few: s.Replicates <= FewReplicates, Values: s.Entry().Ranks, Place: s,
		}
		if scores {
			d.Value, d.Values = s.Entry().Mean, s.Entry().Values
		}
		return d
	})
	return p
}

// RankingGroup is a ranking's metric and condition.
func RankingGroup(k *query.Ranking) query.Group { return k.Group }

// Place is one entry of a ranking.
type Place struct {
	*query.Ranking
	Index int
}

// Entry is the place's entry in its ranking.
func (s Place) Entry() query.Ranked { return s.Entries[s.Index] }

// RankedModel is the model that holds the place.
func (s Place) RankedModel() record.Model { return s.Entry().Model }

// PlacesOf lists the entries of each ranking in turn.
func PlacesOf(rankings ...*query.Ranking) []Place {
	var all []Place
	for _, k := range rankings {
		for i := range k.Entries {
			all = append(all, Place{k, i})
		}
	}
	return all
}

// RankedRoles is the roles that tell a ranking's entries apart.
func RankedRoles(of query.Axis, rows []Place) []phrase.Role[Place] {
	roles := phrase.ModelRoles(rows, Place.RankedModel)
	if of == query.AllCells {
		return roles
	}
	return phrase.Only(roles, string(of))
}

// Scope is what a ranking holds fixed: its condition, if wanted, and its family or strategy.
func Scope(k *query.Ranking, withCondition bool) string {
	roles := phrase.ModelRoles([]*query.Ranking{k}, func(k *query.Ranking) record.Model { return k.Within })
	parts := list.Map(roles, func(r phrase.Role[*query.Ranking]) string { return r.Head + " " + r.Of(k) })
	return list.Join(", ", append(list.When(withCondition, k.Condition.String()), parts...)...)
}
