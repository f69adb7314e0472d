package audit

import (
	"fmt"
	"slices"

	"ceteris/query/contrast"
	"ceteris/query/grid"
	"ceteris/store/record"
)

// Joins audits the rows that a summary or an interaction would join: every level must be there, in the same units.
// Its zero value has found nothing.
type Joins struct {
	Limit   int // on the findings of one code that are listed
	refusal Refusal
	listed  map[Code]int
	design  *grid.Design
	// These hold, by axis, the levels of the rows that are missing and of those that are there.
	missing, present map[contrast.Axis][]string
}

// Check adds the findings in some sets of one metric's rows.
func (j *Joins) Check(matrices []*Matrix, rows []contrast.Contrast, sets []contrast.Set) {
	if j.design == nil {
		j.design, j.refusal.Counts, j.listed = matrices[0].Design, map[Code]int{}, map[Code]int{}
		j.missing, j.present = map[contrast.Axis][]string{}, map[contrast.Axis][]string{}
	}
	metric := matrices[0].Metric.Name
	for _, set := range sets {
		j.refusal.Cells += set.Size()
		j.checkUnits(metric, matrices, rows, set)
		if len(set.Rows) == set.Size() {
			continue
		}
		j.refusal.Counts[MissingCell] += set.Size() - len(set.Rows)
		for keys := range set.Missing() {
			if j.refusal.Counts[MissingCell] > AllFindings && j.listed[MissingCell] >= j.Limit {
				break
			}
			j.note(j.missing, keys)
			j.list(MissingCell, metric, keys, func() string {
				return fmt.Sprintf("%s has no %s, and every level is needed to join them", keys.Model, metric)
			})
		}
	}
	if j.refusal.Counts[MissingCell] > 0 {
		for _, row := range rows {
			j.note(j.present, row)
		}
	}
}

func (j *Joins) note(levels map[contrast.Axis][]string, row contrast.Contrast) {
	levels[contrast.NoiseBlocks] = append(levels[contrast.NoiseBlocks], row.NoiseBlock)
	for _, factor := range j.design.Factors {
		levels[contrast.Axis(factor)] = append(levels[contrast.Axis(factor)], row.Condition.Value(factor))
	}
}

func (j *Joins) checkUnits(metric string, matrices []*Matrix, rows []contrast.Contrast, set contrast.Set) {
	var usual *Matrix
	for _, index := range set.Rows {
		for _, part := range rows[index].Parts {
			m := matrices[part.Condition]
			if usual == nil || usual.Units == "" {
				usual = m
			}
			if m.Units != "" && m.Units != usual.Units {
				j.refusal.Counts[HeldMismatch]++
				j.list(HeldMismatch, metric, rows[index], func() string {
					return fmt.Sprintf("%s has units %s here but %s at %s, so these conditions cannot be joined",
						rows[index].Model, m.Units, usual.Units, usual.Condition)
				})
				return
			}
		}
	}
}

func (j *Joins) list(code Code, metric string, row contrast.Contrast, detail func() string) {
	if j.listed[code] < j.Limit {
		j.listed[code]++
		j.refusal.Findings = append(j.refusal.Findings,
			Finding{Code: code, Metric: metric, Condition: row.Condition, Model: row.Model, Detail: detail()})
	}
}

// Refusal is nil if there are no findings. Of the axes in varied, a question needs two levels left.
func (j *Joins) Refusal(varied ...contrast.Axis) *Refusal {
	if len(j.refusal.Findings) == 0 {
		return nil
	}
	r := &j.refusal
	r.Factors = j.design.Factors
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return slices.Index(Codes, a.Code) - slices.Index(Codes, b.Code)
	})
	if r.Counts[HeldMismatch] > 0 || r.Counts[MissingCell] > AllFindings {
		return r
	}
	for _, name := range append(slices.Clone(r.Factors), string(contrast.NoiseBlocks)) {
		axis, needed := contrast.Axis(name), 1
		if slices.Contains(varied, axis) {
			needed = 2
		}
		if missing := grid.Sorted(j.missing[axis]); !slices.Contains(missing, record.NoNoise) {
			r.Remedies = append(r.Remedies,
				without("", name, missing, grid.Sorted(append(j.present[axis], missing...)), needed)...)
		}
	}
	return r
}
