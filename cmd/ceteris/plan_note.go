package main

import (
	"fmt"
	"io"
	"slices"

	"ceteris/query/grid"
	"ceteris/query/plan"
	"ceteris/store/record"
)

// noteUnplanned tells of replicates and splits that a plan does not have. They are stored all the same, but a count in
// a plan stands for the labels 1, 2, ..., and that is better learnt from the first job than from the report.
func noteUnplanned(w io.Writer, p *plan.Plan, b *record.Batch) {
	if p == nil {
		return
	}
	var replicates, splits []string
	for _, r := range b.Replicates.Rows {
		replicates = append(replicates, r.Label)
	}
	for _, s := range b.Splits.Rows {
		splits = append(splits, s.Label)
	}
	noteLabels(w, "replicates", p.Replicates, replicates)
	noteLabels(w, "splits", p.Splits, splits)
}

func noteLabels(w io.Writer, key string, planned, given []string) {
	planned = grid.Sorted(planned)
	extra := slices.DeleteFunc(grid.Sorted(given), func(label string) bool {
		_, found := slices.BinarySearchFunc(planned, label, record.Compare)
		return found
	})
	if len(planned) == 0 || len(extra) == 0 {
		return
	}
	fmt.Fprintf(w, "note: these %s are not in the plan: %s. It has %s, and comparisons are refused "+
		"until each of those has results. If you meant these, list their labels in the plan, as in "+
		"%[1]s = [%[4]q, ...], and store it again with ceteris plan add.\n",
		key, record.List(extra, 3), record.List(planned, 3), extra[0])
}
