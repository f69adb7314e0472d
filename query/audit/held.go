package audit

import (
	"fmt"
	"maps"
	"slices"

	"ceteris/query/grid"
	"ceteris/store/record"
)

func trainingMismatch(a *auditor, split int32, witnesses []witness) {
	witnesses = besides(witnesses,
		a.sameCases(HeldMismatch, split, "was trained on", memberClaims(witnesses, record.Train, caseSet)))
	same(a, HeldMismatch, split, "n_train",
		append(claims(witnesses, func(w witness) int64 { return w.NTrain }),
			memberClaims(witnesses, record.Train, size)...))
}

func heldMismatch(a *auditor, split int32, witnesses []witness) {
	names := map[string]string{}
	for _, w := range witnesses {
		maps.Copy(names, a.Design.Held(w.Held))
	}
	delete(names, record.Units)
	for _, name := range slices.Sorted(maps.Keys(names)) {
		for rest := witnesses; len(rest) > 0; {
			n := len(rest)
			if name == record.TuningBudget { // may differ between families, which are listed one after another
				if other := slices.IndexFunc(rest, func(w witness) bool {
					return w.Family != rest[0].Family
				}); other > 0 {
					n = other
				}
			}
			same(a, HeldMismatch, split, name,
				claims(rest[:n], func(w witness) string { return a.Design.Held(w.Held)[name] }))
			rest = rest[n:]
		}
	}
}

// distinctClaims gives each value that a cell records once, with the first split that has it.
func distinctClaims(c *grid.Cell, ids []int32, value func(id int32) string) []claim[string] {
	var all []claim[string]
	seen := map[string]bool{"": true}
	for i, split := range c.At[:min(len(ids), len(c.At))] {
		if i > 0 && ids[i] == ids[i-1] {
			continue
		}
		if v := value(ids[i]); !seen[v] {
			seen[v], all = true, append(all, claim[string]{model: c.Model, value: v, split: split})
		}
	}
	return all
}

// Units is what a grid says that its scores are measured in, or "".
func Units(g *grid.Grid) string {
	if all := unitClaims(g); len(all) > 0 {
		return all[0].value
	}
	return ""
}

func unitClaims(g *grid.Grid) (all []claim[string]) {
	units := func(id int32) string { return g.Design.Held(g.Evidence[id].Held)[record.Units] }
	for id := range int32(len(g.Evidence)) {
		if units(id) == "" {
			continue
		}
		for _, c := range g.Cells {
			all = append(all, distinctClaims(c, c.Evidence, units)...)
		}
		break
	}
	return all
}

func unitsMismatch(a *auditor) { a.sameThroughout(HeldMismatch, "units", unitClaims(a.Grid)) }

// sameThroughout reports each cell that has another value than the rest, on whichever split.
func (a *auditor) sameThroughout(code Code, name string, all []claim[string]) bool {
	return dissent(all, func(odd, usual claim[string]) {
		l := a.at(code, odd.model, odd.split, func() string {
			return fmt.Sprintf("%s has %s %s on %s, but %s has %s on %s",
				odd.model, name, odd.value, a.place(odd.split), usual.model, usual.value, a.place(usual.split))
		})
		l.example = true
		a.add(l)
	}) == nil
}

func definitionMismatch(a *auditor) {
	var strategies record.Table[record.Model] // with the family left out
	blocks := map[record.Model][]claim[string]{}
	for _, c := range a.Cells {
		if recorded := distinctClaims(c, c.Definitions, func(id int32) string {
			return a.Definitions[id].Blocks
		}); len(recorded) > 0 {
			strategy := record.Model{Strategy: c.Strategy, NoiseBlock: c.NoiseBlock}
			strategies.Add(strategy)
			blocks[strategy] = append(blocks[strategy], recorded...)
		}
	}
	for _, strategy := range strategies.Rows {
		if !a.sameThroughout(DefinitionMismatch, "blocks", blocks[strategy]) {
			delete(blocks, strategy)
		}
	}
	for _, strategy := range strategies.Rows {
		clean := blocks[record.Model{Strategy: strategy.Strategy, NoiseBlock: record.NoNoise}]
		for _, noisy := range blocks[strategy] {
			if len(clean) == 0 {
				break
			}
			if added, _, lost := record.CompareCases(record.BlockNames(noisy.value),
				record.BlockNames(clean[0].value)); len(added) > 1 || len(lost) > 0 {
				a.add(a.at(DefinitionMismatch, noisy.model, everywhere, func() string {
					return fmt.Sprintf("%s has blocks %s, but %s without noise; only one block may be added",
						noisy.model, noisy.value, clean[0].value)
				}))
			}
		}
	}
}
