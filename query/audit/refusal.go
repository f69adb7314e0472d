package audit

import (
	"iter"
	"math"
	"slices"

	"ceteris/query/contrast"
	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// Limits on the findings of one code that a refusal lists.
const (
	FewFindings = 5
	AllFindings = 1_000_000
)

// Scope is what a refused question asked about, and so what a narrower one could.
type Scope struct {
	Cells int
	// Families, Strategies and NoiseBlocks are those that a selection could remove.
	grid.Labels
	// A question needs this many of them left.
	MinFamilies, MinStrategies int
	// LeftOut are the selected conditions in which it has nothing to compare.
	LeftOut []string
	// MayCluster is set if groups of replicates could be its units of inference.
	MayCluster bool
	// Joins is set if it needs every level of a factor, so that single conditions cannot be left out.
	Joins bool
	// Uncrossed gives what to offer if the missing cells were never meant to be run.
	Uncrossed func() []Offer
	// MayOwnSplits is set if it could let cells have their own splits.
	MayOwnSplits bool
	// DropCases is the settings by which it could leave out test cases, or nil.
	DropCases []advice.Choice
}

// Refuse gathers the findings of a question's grids, in order, with at most limit of each code.
// It reads case ids, so the snapshot must still be open.
func Refuse(all []*Findings, scope Scope, limit int) *Refusal {
	r := &Refusal{Factors: all[0].grid.Design.Factors, Cells: scope.Cells, Counts: map[Code]int{}}
	total := 0
	for _, findings := range all {
		for _, g := range findings.groups {
			r.Counts[g.code] = min(r.Counts[g.code]+g.count, math.MaxInt/16)
			total = min(total+g.count, AllFindings+1)
		}
	}
	for _, code := range Codes {
		listed := 0
		for l := range leads(all, code) {
			if l.Detail = l.detail(); l.alike != nil {
				l.Alike = l.alike()
			}
			if r.Findings, listed = append(r.Findings, l.Finding), listed+1; listed == limit {
				break
			}
		}
	}
	if total <= AllFindings {
		r.Offers = offers(all, scope)
		r.Remedies = remedies(all, r, scope)
	}
	return r
}

// leads lists the findings that have one of some codes.
func leads(all []*Findings, codes ...Code) iter.Seq[lead] {
	return func(yield func(lead) bool) {
		for _, findings := range all {
			for _, g := range findings.groups {
				if !slices.Contains(codes, g.code) {
					continue
				}
				for l := range g.leads {
					if !yield(l) {
						return
					}
				}
			}
		}
	}
}

// remedyLength is the most flags that a remedy may take.
const remedyLength = 4

// remedies finds selections that leave out every finding, and the flags that answer some codes.
func remedies(all []*Findings, r *Refusal, scope Scope) (found []advice.Choice) {
	counts, design := r.Counts, all[0].grid.Design
	if counts[HiddenCondition] > 0 {
		return hiddenRemedies(all, scope)
	}
	var families, strategies, noise, metrics, conditions, replicates record.Table[string]
	for l := range leads(all, Codes...) {
		families.Add(l.Family)
		strategies.Add(l.Strategy)
		noise.Add(l.NoiseBlock)
		metrics.Add(l.Metric)
		if replicates.Add(l.Replicate); l.example {
			replicates.Add("")
		}
	}
	for _, findings := range all {
		conditions.Add(findings.grid.Stored.Factors.String())
	}
	for _, name := range design.Groups.Names() { // a group needs all its members
		faulty := &strategies
		if design.Groups.Axis == contrast.Families {
			faulty = &families
		}
		if slices.Contains(scope.On(design.Groups.Axis), name) &&
			len(grid.Except(design.Groups.Members[name], faulty.Rows)) < len(design.Groups.Members[name]) {
			faulty.Add(name)
		}
	}

	var allConditions, allReplicates []string
	for _, c := range design.Conditions {
		allConditions = append(allConditions, c.Factors.String())
	}
	if allConditions = grid.Except(allConditions, scope.LeftOut); scope.Joins {
		allConditions = nil
	}
	for _, r := range all[0].grid.Replicates {
		allReplicates = append(allReplicates, r.Label)
	}
	// A remedy is added to the command, where a flag given again would widen the selection.
	option := func(role advice.Name) advice.Name {
		if design.Lists(string(role)) {
			return ""
		}
		return role
	}
	found = slices.Concat(
		without(option(setting.Family), "family", families.Rows, scope.Families, scope.MinFamilies),
		without(option(setting.Strategy), "strategy", strategies.Rows, scope.Strategies, scope.MinStrategies),
		without(option(setting.NoiseBlock), "noise_block", noise.Rows, scope.NoiseBlocks, 1),
		without(option(setting.Metric), "metric", metrics.Rows, design.MetricNames(), 1),
		without("", "condition", conditions.Rows, allConditions, 1))

	gaps := counts[MissingScore] + counts[FailedScore]
	onlyGaps := len(counts) == count(counts[MissingScore] > 0)+count(counts[FailedScore] > 0)
	switch {
	case gaps == 0 || !onlyGaps:
		found = append(found, without("", "replicate", replicates.Rows, allReplicates, 2)...)
	case slices.ContainsFunc(all, func(f *Findings) bool { return f.grid.Sparse() }):
	default:
		found = append(found, drops(all, r)...)
	}
	return found
}

// without is the shorter way, if there is one, to select the labels that have no finding: by naming
// them with option, or by excluding the faulty ones.
func without(option advice.Name, name string, faulty, removable []string, needed int) []advice.Choice {
	sound := grid.Except(removable, faulty)
	switch {
	case len(sound) < max(needed, 1) || len(removable)-len(sound) < len(faulty):
		return nil
	case option != "" && len(sound) <= min(len(faulty)+1, remedyLength):
		return []advice.Choice{option.To(sound...)}
	case len(faulty) > remedyLength:
		return nil
	}
	exclusions := make([]string, len(faulty))
	for i, label := range grid.Sorted(faulty) {
		exclusions[i] = name + "!=" + label
	}
	return []advice.Choice{setting.Where.To(exclusions...)}
}
