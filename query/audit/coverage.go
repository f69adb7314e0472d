package audit

import (
	"maps"
	"math"
	"slices"

	"ceteris/query/grid"
	"ceteris/store/record"
)

// Tally counts results by what they record, and so says which checks had something to check.
type Tally struct {
	results                  int
	ids, fingerprints, sized int
	truths, blocks           int
	training, leakage        int
	held                     map[string]bool
}

// TallyOf counts one cell's results.
func TallyOf(g *grid.Grid, c *grid.Cell) Tally {
	t := Tally{results: len(c.At) - Failures(c)}
	blocks := false
	for i, id := range c.Definitions[:min(len(c.Definitions), len(c.At))] {
		if i == 0 || id != c.Definitions[i-1] {
			blocks = g.Definitions[id].Blocks != ""
		}
		t.blocks += count(blocks)
	}
	if c.Evidence == nil && len(g.Memberships) == 0 {
		return t
	}
	t.held = map[string]bool{}
	var held record.Held
	var values map[string]string
	for i, split := range c.At {
		if math.IsNaN(c.Values[i]) {
			continue
		}
		e := &g.Evidence[c.EvidenceID(i)]
		if e.Held != held {
			held, values = e.Held, g.Design.Held(e.Held)
			for name := range values {
				t.held[name] = true
			}
		}
		ids, trained := e.Cases != "", false
		for _, m := range g.Memberships[g.Splits[split].ID] {
			if m.Covers(c.Model) {
				ids, trained = ids || m.Role == record.Test, trained || m.Role == record.Train
			}
		}
		t.ids += count(ids)
		t.fingerprints += count(e.Fingerprint != "")
		t.sized += count(e.NTest != 0)
		t.truths += count(e.Truth != "")
		t.training += count(trained || values[record.TrainCases] != "")
		t.leakage += count(ids && trained)
		if e.NTrain != 0 && !t.held["n_train"] {
			t.held["n_train"] = true
		}
	}
	return t
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// Add counts another tally's results too.
func (t *Tally) Add(u Tally) {
	t.results += u.results
	t.ids += u.ids
	t.fingerprints += u.fingerprints
	t.sized += u.sized
	t.truths += u.truths
	t.blocks += u.blocks
	t.training += u.training
	t.leakage += u.leakage
	if t.held == nil && len(u.held) > 0 {
		t.held = map[string]bool{}
	}
	maps.Copy(t.held, u.held)
}

func (t Tally) level(recorded int) Cases {
	switch recorded {
	case 0:
		return Unverified
	case t.results:
		return Verified
	}
	return Partial
}

// Cases says how well the results show that they were evaluated on the same cases.
func (t Tally) Cases() Cases {
	level := t.level(max(t.ids, t.fingerprints))
	if level == Unverified && t.sized > 0 {
		return Partial
	}
	return level
}

// Coverage says how far each check reached.
func (t Tally) Coverage() Coverage {
	return Coverage{
		Cases: t.Cases(), Truth: t.level(t.truths), Training: t.level(t.training),
		Blocks: t.level(t.blocks), Leakage: t.level(t.leakage), Held: slices.Sorted(maps.Keys(t.held)),
	}
}
