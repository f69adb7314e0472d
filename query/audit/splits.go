package audit

import (
	"cmp"
	"math"
	"slices"

	"ceteris/store"
	"ceteris/store/record"
)

// witness is what one cell's result says about a split.
type witness struct {
	record.Model
	*record.Evidence
	memberships []store.Membership // all the split's, whichever models they cover
}

// members lists the case sets that had a role for this cell.
func (w witness) members(role string) []store.Membership {
	var sets []store.Membership
	for _, m := range w.memberships {
		if m.Role == role && m.Covers(w.Model) {
			sets = append(sets, m)
		}
	}
	return sets
}

// onEachSplit makes one rule of rules that compare the cells on a split.
func onEachSplit(splitRules ...func(a *auditor, split int32, witnesses []witness)) func(*auditor) {
	return func(a *auditor) {
		if !a.recordsEvidence() {
			return
		}
		for split, witnesses := range a.witnesses(a.splitsToCompare()) {
			if len(witnesses) == 0 {
				continue
			}
			for _, rule := range splitRules {
				rule(a, int32(split), witnesses)
			}
		}
	}
}

func (a *auditor) recordsEvidence() bool { return len(a.Evidence) > 1 || len(a.Memberships) > 0 }

// splitsToCompare marks the splits on which cells could disagree. Equal evidence has equal ids, so there is nothing to
// compare on a split that has only one id and no memberships. In a sound study that is nearly every split.
func (a *auditor) splitsToCompare() []bool {
	marked, firstID := make([]bool, len(a.Splits)), make([]int32, len(a.Splits))
	for split, s := range a.Splits {
		marked[split] = len(a.Memberships[s.ID]) > 0
	}
	for index, c := range a.Cells {
		if c.Evidence == nil || index > 0 && c.SharesEvidence(a.Cells[index-1]) {
			continue
		}
		for i, split := range c.At {
			id := c.Evidence[i] // 0 if nothing is recorded
			firstID[split] = cmp.Or(firstID[split], id)
			marked[split] = marked[split] || id != 0 && id != firstID[split]
		}
	}
	return marked
}

// witnesses lists, for each marked split, what each cell's result says about it.
func (a *auditor) witnesses(marked []bool) [][]witness {
	if !slices.Contains(marked, true) {
		return nil
	}
	bySplit := make([][]witness, len(a.Splits))
	for _, c := range a.Cells {
		for i, split := range c.At {
			if marked[split] && !math.IsNaN(c.Values[i]) {
				bySplit[split] = append(bySplit[split],
					witness{c.Model, &a.Evidence[c.EvidenceID(i)], a.Memberships[a.Splits[split].ID]})
			}
		}
	}
	return bySplit
}

// claim is one recorded value, and who recorded it.
type claim[T comparable] struct {
	model record.Model
	value T
	// source qualifies the model in a detail, where it makes several claims.
	source string
	split  int32
}

func (c claim[T]) who() string { return c.model.String() + c.source }

// dissent calls odd for each claim that differs from the commonest one. A blank disagrees with
// nothing. It returns the models that made those claims, or nil if all agreed.
func dissent[T comparable](claims []claim[T], odd func(odd, usual claim[T])) map[record.Model]bool {
	var blank T
	var usual claim[T]
	agreed := true
	for _, c := range claims {
		if usual.value == blank {
			usual = c
		}
		agreed = agreed && (c.value == blank || c.value == usual.value)
	}
	if agreed {
		return nil
	}
	counts, dissenters := map[T]int{}, map[record.Model]bool{}
	for _, c := range claims {
		counts[c.value]++
	}
	for _, c := range claims {
		if c.value != blank && counts[c.value] > counts[usual.value] {
			usual = c
		}
	}
	for _, c := range claims {
		if c.value != blank && c.value != usual.value {
			odd(c, usual)
			dissenters[c.model] = true
		}
	}
	return dissenters
}

// besides leaves out the witnesses that are already reported.
func besides(witnesses []witness, reported map[record.Model]bool) []witness {
	if reported == nil {
		return witnesses
	}
	return slices.DeleteFunc(slices.Clone(witnesses), func(w witness) bool { return reported[w.Model] })
}

// claims collects one value from each witness.
func claims[T comparable](witnesses []witness, value func(witness) T) []claim[T] {
	all := make([]claim[T], len(witnesses))
	for i, w := range witnesses {
		all[i] = claim[T]{model: w.Model, value: value(w)}
	}
	return all
}

// memberClaims collects one value from each case set that had a role for a witness.
func memberClaims[T comparable](witnesses []witness, role string, value func(store.Membership) T) []claim[T] {
	var all []claim[T]
	for _, w := range witnesses {
		for _, m := range w.members(role) {
			all = append(all, claim[T]{model: w.Model, value: value(m), source: " (by its " + role + " members)"})
		}
	}
	return all
}

func caseSet(m store.Membership) record.Digest { return m.Cases }

func size(m store.Membership) int64 { return m.Size }
