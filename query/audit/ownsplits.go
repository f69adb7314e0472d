package audit

import (
	"fmt"
	"slices"

	"ceteris/store/record"
)

// ownSplitGaps takes the place of missingScores where cells need not share their splits. A cell must then have as many
// in every replicate, and a split that the plan declares must be in some cell.
func ownSplitGaps(a *auditor) {
	used := make([]bool, len(a.Splits))
	for _, c := range a.Cells {
		for _, split := range c.At {
			used[split] = true
		}
		usual := a.UsualSplits(c)
		for i, count := range a.SplitsIn(c) {
			if count == usual || a.Drop == Replicates {
				continue
			}
			l := a.at(MissingScore, c.Model, everywhere, func() string {
				return fmt.Sprintf("%s has %s on %s of replicate %s, but on %d of another", c.Model, a.Metric.Name,
					record.Count(count, "split"), a.Replicates[i].Label, usual)
			})
			l.Replicate = a.Replicates[i].Label
			a.add(l)
		}
	}
	if split := int32(slices.Index(used, false)); split >= 0 && a.Drop != Replicates {
		a.add(a.at(MissingScore, record.Model{}, split, func() string {
			return fmt.Sprintf("no cell has %s on %s, which is planned", a.Metric.Name, a.place(split))
		}))
	}
}

// ownSplitsAreSeeds demands that all the splits of a replicate have the same test cases, as far as those are recorded.
// Cells that share no split meet no other rule, so it also compares each cell's first fit with the others'.
func ownSplitsAreSeeds(a *auditor) {
	if !a.OwnSplits || !a.recordsEvidence() || len(a.Splits) == 0 {
		return
	}
	bySplit := a.witnesses(slices.Repeat([]bool{true}, len(a.Splits)))
	for _, r := range a.Replicates {
		all, first := slices.Concat(bySplit[r.First:r.End]...), int32(r.First)
		trial := &auditor{Grid: a.Grid, Options: a.Options}
		caseMismatch(trial, first, all)
		if truthMismatch(trial, first, all); len(trial.groups) > 0 {
			l := a.at(CaseMismatch, record.Model{}, everywhere, func() string {
				return fmt.Sprintf("the splits of replicate %s have different test cases, so they are folds, "+
					"and a cell cannot have its own", r.Label)
			})
			l.Replicate = r.Label
			a.add(l)
			continue
		}
		if len(bySplit[first]) < len(a.Cells) {
			var models record.Table[record.Model]
			firstFits := slices.DeleteFunc(all, func(w witness) bool {
				known := len(models.Rows)
				return int(models.Add(w.Model)) < known
			})
			trainingMismatch(a, first, firstFits)
			heldMismatch(a, first, firstFits)
		}
	}
}
