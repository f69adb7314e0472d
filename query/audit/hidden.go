package audit

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/stats"
	"ceteris/stats/jackknife"
	"ceteris/store/advice"
	"ceteris/store/record"
)

const (
	// nearlyAll is the share of the replicates from which one value is the rule, and the others are exceptions.
	nearlyAll = 0.9

	// An attribute is the id of a group of replicates if it has fewestIDs values or more, and the results are alike
	// within its groups: an intraclass correlation of leastLikeness, which a study shows by chance at the rate idLevel.
	fewestIDs     = 5
	leastLikeness = 0.5
	idLevel       = 0.01
)

// grouping is how an attribute sorts a grid's replicates.
type grouping struct {
	attribute string
	values    record.Table[string]
	of        []int // each replicate's group, or -1 if it has no value
	sizes     map[string]int
	recorded  int
}

// hiddenConditions finds the attributes by which the replicates are not one sample of independent data sets.
func hiddenConditions(a *auditor) {
	groupings := a.groupings()
	differences := sync.OnceValue(a.relativeScores)
	for _, g := range groupings {
		switch {
		case g.resemblesFactor() && numbered(a.Replicates):
			a.add(a.hidden(g, "which may be different conditions"))
		case a.Cluster == "" && len(g.sizes) >= fewestIDs:
			likeness, p := stats.Intraclass(differences(), g.of)
			if likeness >= leastLikeness && p < idLevel/float64(len(groupings)*len(a.Design.Conditions)) {
				l := a.hidden(g, "within which the results are alike, as if each group were one data set")
				l.isID = true
				a.add(l)
			}
		}
	}
}

// groupings lists the attributes that some replicates share, and others do not.
func (a *auditor) groupings() (all []grouping) {
	for _, name := range slices.Sorted(maps.Keys(a.Design.Study.Attributes)) {
		if slices.Contains(a.Design.Pooled, name) || name == a.Cluster {
			continue
		}
		g := grouping{attribute: name, sizes: map[string]int{}, of: slices.Repeat([]int{-1}, len(a.Replicates))}
		for i, r := range a.Replicates {
			if value, has := a.Design.Study.Attributes[name][r.ID]; has {
				g.of[i] = int(g.values.Add(value))
				g.sizes[value]++
				g.recorded++
			}
		}
		if len(g.sizes) > 1 && len(g.sizes) < g.recorded {
			all = append(all, g)
		}
	}
	return all
}

// resemblesFactor reports few values, each shared by many replicates.
func (g grouping) resemblesFactor() bool {
	largest := slices.Max(slices.Collect(maps.Values(g.sizes)))
	return len(g.sizes) <= g.recorded/2 && float64(largest) < nearlyAll*float64(g.recorded)
}

// numbered reports labels that differ only in their digits, as a simulation's do. Replicates with names are real
// data sets, which are expected to differ in size and kind.
func numbered(replicates []grid.Replicate) bool {
	stem := func(r grid.Replicate) string {
		if _, isNumber := record.Number(r.Label); isNumber {
			return ""
		}
		return strings.Join(strings.FieldsFunc(r.Label, unicode.IsDigit), "")
	}
	return !slices.ContainsFunc(replicates, func(r grid.Replicate) bool { return stem(r) != stem(replicates[0]) })
}

// relativeScores gives, for each cell and replicate, how far the cell lies from the mean of all cells. Those are what
// comparisons are made of; a hard data set, which lowers every score alike, leaves no trace in them.
func (a *auditor) relativeScores() [][]float64 {
	if a.Sparse() {
		return nil
	}
	var table [][]float64
	for _, c := range a.Cells {
		values, means := a.Dense(c), make([]float64, len(a.Replicates))
		for i, r := range a.Replicates {
			means[i] = stats.Mean(slices.DeleteFunc(slices.Clone(values[r.First:r.End]), math.IsNaN))
		}
		table = append(table, means)
	}
	for i := range a.Replicates {
		var sum float64 // NaN, and so the replicate is left out, if any cell lacks it
		for _, means := range table {
			sum += means[i]
		}
		for _, means := range table {
			means[i] -= sum / float64(len(table))
		}
	}
	return table
}

func (a *auditor) hidden(g grouping, why string) lead {
	l := a.at(HiddenCondition, record.Model{}, everywhere, func() string {
		var sizes []string
		for _, value := range grid.Sorted(g.values.Rows) {
			sizes = append(sizes, fmt.Sprintf("%s=%s (%d)", g.attribute, value, g.sizes[value]))
		}
		return fmt.Sprintf("%s sorts the %d replicates into %d groups, %s: %s",
			g.attribute, g.recorded, len(g.sizes), why, record.List(sizes, 4))
	})
	l.attribute, l.groups = g.attribute, len(g.sizes)
	return l
}

// hiddenRemedies are the things that the attributes of some findings could be: factors, nothing, or the units.
func hiddenRemedies(all []*Findings, scope Scope) []advice.Choice {
	var attributes record.Table[string]
	onlyIDs, mayCluster := true, scope.MayCluster
	for l := range leads(all, HiddenCondition) {
		attributes.Add(l.attribute)
		onlyIDs = onlyIDs && l.isID
		if l.attribute == attributes.Rows[0] && l.groups < jackknife.MinClusters { // they would give no interval
			mayCluster = false
		}
	}
	names := attributes.Rows
	by, pool, cluster := setting.By.To(names...), setting.Pool.To(names...), setting.Cluster.To(names[0])
	if len(names) > 1 {
		pool = setting.Pool.To(grid.EveryAttribute)
	}
	switch {
	case mayCluster && onlyIDs:
		return []advice.Choice{cluster, by, pool}
	case mayCluster && len(names) == 1:
		return []advice.Choice{by, pool, cluster}
	}
	return []advice.Choice{by, pool}
}

// asReplicates offers to make the first attribute that looks like the id of a data set the replicate.
func asReplicates(all []*Findings) []Offer {
	for l := range leads(all, HiddenCondition) {
		if l.isID {
			return []Offer{{
				HiddenCondition,
				"If each group is one data set, read the files again (into a new warehouse, if they are stored). " +
					"In place of --map replicate=COLUMN, give:",
				[]advice.Choice{advice.Map.To("replicate="+l.attribute, "split=COLUMN")},
			}}
		}
	}
	return nil
}
