package store

import (
	"context"
	"slices"

	"ceteris/store/record"
)

// Retraction is what Retract did.
type Retraction struct {
	Runs    []Run // those taken back
	Already []Run // asked for, but retracted before
	Keepers []Run // standing runs that now carry results which they supplied too
}

// Retract takes back what some runs added, with the scores computed from it, and restores what they
// replaced or amended: it leaves what the standing runs give, taken in order.
// Unless benchmark is "", the runs must be its.
func (w *Warehouse) Retract(ctx context.Context, benchmark string, ids []int64) (Retraction, error) {
	var result Retraction
	err := w.write(ctx, func(t *tx) error {
		runs := t.withAmendments(slices.Clone(t.runs()))
		var suppliers, amendments []int64
		for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
			switch run := findRun(runs, id); {
			case run == nil:
				return record.Usagef("there is no run %d; the last is %d (ceteris runs lists them)", id,
					t.nextID(runTable)-1)
			case benchmark != "" && run.Benchmark != benchmark:
				return record.Usagef("run %d belongs to benchmark %s, not %s", run.ID, run.Benchmark, benchmark)
			case !run.stands():
				result.Already = append(result.Already, *run)
			case run.hasFacts():
				result.Runs, suppliers = append(result.Runs, *run), append(suppliers, id)
			default:
				result.Runs, amendments = append(result.Runs, *run), append(amendments, id)
			}
		}
		if len(result.Runs) == 0 {
			return errRollBack
		}
		var err error
		if len(suppliers) > 0 {
			result.Keepers, err = t.retractFacts(suppliers, w.now())
		}
		if len(amendments) > 0 && err == nil {
			err = t.retractAmendments(amendments, w.now())
		}
		return err
	})
	return result, err
}

func (t *tx) markRetracted(ids []int64, at string) {
	t.exec(`UPDATE run SET retracted_at = ? WHERE id `+inList, at, idList(ids))
}

// retractFacts deletes the facts of some runs, which are in order, then stores again each later run that met them.
func (t *tx) retractFacts(ids []int64, at string) (keepers []Run, err error) {
	err = t.rewrite(func(h *history) (err error) {
		t.markRetracted(ids, at)
		t.exec(`DELETE FROM run_reading WHERE run `+inList, idList(ids))
		var replays []replay
		for _, run := range h.dependents(ids) {
			replays = append(replays, h.replay(run))
		}
		keepers, err = h.redo(ids, replays)
		return err
	})
	return keepers, err
}

// dependents are the later standing runs whose rows might have been others without the given runs,
// which are in order: those with a result in the same stretch of a cell.
func (h *history) dependents(ids []int64) (met []Run) {
	gone := map[int32][]span{}   // by cell, one for each metric
	for _, run := range h.runs { // going by run puts causes before their effects
		rows := h.rowsOf(run.ID)
		spans := slices.Clone(rows.spans)
		for _, p := range slices.Concat(rows.predictions, rows.predictionEchoes) {
			spans = append(spans, span{0, p.Cell, p.Split, p.Split}) // metric 0 meets every metric
		}
		if _, retracted := slices.BinarySearch(ids, run.ID); retracted {
			for _, s := range spans {
				gone[s.Cell] = widen(gone[s.Cell], s)
			}
		} else if slices.ContainsFunc(spans, func(s span) bool { return slices.ContainsFunc(gone[s.Cell], s.meets) }) {
			met = append(met, run)
		}
	}
	return met
}

// widen makes the span of its metric, among those of one cell, cover s.
func widen(spans []span, s span) []span {
	i := slices.IndexFunc(spans, func(other span) bool { return other.Metric == s.Metric })
	if i < 0 {
		return append(spans, s)
	}
	spans[i].First, spans[i].Last = min(spans[i].First, s.First), max(spans[i].Last, s.Last)
	return spans
}

func (s span) meets(other span) bool {
	return (s.Metric == other.Metric || s.Metric == 0 || other.Metric == 0) && s.First <= other.Last &&
		other.First <= s.Last
}
