package fold

import (
	"cmp"
	"fmt"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

func byModelAndRole(m, n codec.Membership) int {
	return cmp.Or(cmp.Compare(m.Family, n.Family), cmp.Compare(m.Strategy, n.Strategy),
		cmp.Compare(m.NoiseBlock, n.NoiseBlock), cmp.Compare(m.Role, n.Role))
}

func (a *applying) addMemberships() error {
	for _, m := range a.batch.Memberships {
		on := a.splitAt[m.Split]
		next := codec.Membership{
			Split: on.id, Model: m.Model, Role: m.Role, Cases: m.Cases, Size: m.Size, Run: a.run.ID,
		}
		prior := find(on.memberships, next, byModelAndRole)
		if prior == nil || prior.Cases != m.Cases {
			if prior != nil && !a.overrides(prior.Run) {
				model := m.Model
				model.Family = cmp.Or(model.Family, "*")
				model.Strategy = cmp.Or(model.Strategy, "*")
				what := fmt.Sprintf("one command must read all the %s cases of a split, "+
					"and these differ from those in %s", m.Role, a.locate(prior.Run))
				return a.conflict(m.Place, model, on, what, prior.Run)
			}
			a.run.Changed, a.HasMemberships = true, true
			a.run.Memberships += m.Size
		} else if prior.Run == a.run.ID {
			continue // two labels that an amendment has joined both listed these cases
		}
		on.memberships = put(on.memberships, next, byModelAndRole)
		a.delta.Memberships = append(a.delta.Memberships, next)
	}
	return nil
}

// findOverlaps intersects test cases and fitted ones once, when they meet on a split, so that the audit only
// has to look up their digests.
func (a *applying) findOverlaps() {
	if !a.HasMemberships || len(a.batch.Predictions)+len(a.batch.Memberships) == 0 {
		return
	}
	for _, on := range a.splitAt {
		if on == nil {
			continue
		}
		var tests, used record.Table[record.Digest]
		for _, m := range on.memberships {
			if m.Role == record.Test {
				tests.Add(m.Cases)
			} else {
				used.Add(m.Cases)
			}
		}
		for _, p := range on.predictions {
			tests.Add(a.Evidence(p.Evidence).Cases)
		}
		for _, test := range tests.Rows {
			for _, fitted := range used.Rows {
				a.compareCases(codec.Overlap{Test: test, Used: fitted})
			}
		}
	}
}

func (a *applying) compareCases(pair codec.Overlap) {
	if !a.compared[pair] {
		a.compared[pair] = true
		_, shared, _ := record.CompareCases(a.cases(pair.Test, a.batch.Content), a.cases(pair.Used, a.batch.Content))
		if len(shared) > 0 {
			a.Overlaps = append(a.Overlaps, pair)
		}
	}
}
