package audit

import (
	"fmt"
	"math"
	"strings"
	"sync"

	"ceteris/query/grid"
	"ceteris/store/record"
)

func missingCells(a *auditor) {
	if a.Repeats {
		return
	}
	alike := sync.OnceValue(func() map[record.Model]record.Model {
		models := map[record.Model]record.Model{}
		for _, c := range a.Stored.Cells {
			if known, seen := models[likeness(c.Model)]; !seen || c.Compare(known) < 0 {
				models[likeness(c.Model)] = c.Model
			}
		}
		return models
	})
	a.addAll(MissingCell, a.Layout.Size()-len(a.Cells), func(yield func(lead) bool) {
		for m := range a.Layout.Models() {
			if a.Cell(m) != nil {
				continue
			}
			l := a.at(MissingCell, m, everywhere, func() string {
				return fmt.Sprintf("%s has no %s", m, a.Metric.Name)
			})
			l.alike = func() string {
				if twin, found := alike()[likeness(m)]; found && twin != m {
					return fmt.Sprintf("%s looks like it, but is another label", twin)
				}
				return ""
			}
			if l.Condition = a.Stored.Factors; !yield(l) {
				return
			}
		}
	})
}

func likeness(m record.Model) record.Model {
	return record.Model{
		Family: record.Likeness(m.Family), Strategy: record.Likeness(m.Strategy),
		NoiseBlock: record.Likeness(m.NoiseBlock),
	}
}

func missingScores(a *auditor) {
	if a.OwnSplits {
		ownSplitGaps(a)
		return
	} else if a.Drop.liftsGaps() {
		return
	}
	count := 0
	for _, c := range a.Cells {
		count += len(a.Splits) - len(c.At)
	}
	a.addAll(MissingScore, count, func(yield func(lead) bool) {
		for _, c := range a.Cells {
			if len(c.At) == len(a.Splits) {
				continue
			}
			has, alike := c.At, sync.OnceValue(func() map[[2]string]int32 { return a.splitsByLikeness(c) })
			for split := range int32(len(a.Splits)) {
				if len(has) > 0 && has[0] == split {
					has = has[1:]
					continue
				}
				l := a.at(MissingScore, c.Model, split, func() string {
					detail := fmt.Sprintf("%s has no %s on %s", c.Model, a.Metric.Name, a.place(split))
					if a.Splits[split].ID == 0 {
						detail += ", which is planned but has no results at all"
						if len(a.Design.Unplanned) > 0 {
							detail += "; the plan lacks " + strings.Join(a.Design.Unplanned, " and ")
						}
					}
					return detail
				})
				l.alike = func() string {
					if twin, found := alike()[a.splitLikeness(split)]; found {
						return fmt.Sprintf("its %s looks the same, but is another label", a.place(twin))
					}
					return ""
				}
				if !yield(l) {
					return
				}
			}
		}
	})
}

func (a *auditor) splitLikeness(split int32) [2]string {
	s := a.Splits[split]
	return [2]string{record.Likeness(a.Replicates[s.Replicate].Label), record.Likeness(s.Label)}
}

func (a *auditor) splitsByLikeness(c *grid.Cell) map[[2]string]int32 {
	splits := make(map[[2]string]int32, len(c.At))
	for _, split := range c.At {
		splits[a.splitLikeness(split)] = split
	}
	return splits
}

func failedScores(a *auditor) {
	if a.Drop.liftsGaps() && !a.onlyBlankCases() {
		return
	}
	for _, c := range a.Cells {
		failures := Failures(c)
		if failures == 0 {
			continue
		}
		a.addAll(FailedScore, failures, func(yield func(lead) bool) {
			for i, x := range c.Values {
				if math.IsNaN(x) && !yield(a.at(FailedScore, c.Model, c.At[i], func() string {
					detail := fmt.Sprintf("%s has a failed %s on %s", c.Model, a.Metric.Name, a.place(c.At[i]))
					if cause := a.blankCases(a.ReadFit(c, c.At[i])); cause != "" {
						detail = fmt.Sprintf("%s has no %s on %s, since %s", c.Model, a.Metric.Name, a.place(c.At[i]),
							cause)
					}
					if a.Design.Fallback != nil {
						detail += ", where its fallback has no result either"
					}
					return detail
				})) {
					return
				}
			}
		})
	}
}

// Failures counts a cell's failed fits.
func Failures(c *grid.Cell) int {
	count := 0
	for _, x := range c.Values {
		if math.IsNaN(x) {
			count++
		}
	}
	return count
}
