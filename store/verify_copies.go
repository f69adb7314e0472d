package store

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// copies compares whatever is stored twice, without the help of checksums.
func (v *verifier) copies() {
	v.report("a condition's label is not its factors", v.badLabels())
	v.report("evidence does not match its SHA-256", v.badEvidence())
	v.report("packed splits differ from their rows", v.badSplitPacks())
	v.report("packed scores differ from their rows", v.badScorePacks())
}

// computed works out again what the facts imply.
func (v *verifier) computed() {
	h := v.history()
	v.report("a membership's size is not that of its cases", v.badMemberships(h))
	v.report("the record of leaked cases is wrong", v.badOverlaps())
	v.report("a computed score does not follow from its predictions", v.badComputedScores(h))
	v.report("a run does not have the repeated scores that it supplied", v.badEchoes(h))
}

func (v *verifier) badLabels() (where []string) {
	factors := map[int32][]record.Factor{}
	v.checked(factorTable, nil, func(r *codec.Row) {
		id := r.ID()
		factors[id] = append(factors[id], record.Factor{Name: r.Text(), Value: r.Text()})
	})
	v.checked(conditionTable, nil, func(r *codec.Row) {
		if id, _ := r.ID(), r.ID(); record.NewCondition(factors[id]...).String() != r.Text() {
			where = append(where, fmt.Sprint("condition ", id))
		}
	})
	return where
}

func (v *verifier) badEvidence() (where []string) {
	v.loadEvidence(nil)
	var id int32
	var digest blob
	v.scan(`SELECT id, sha256 FROM evidence`, nil, []any{&id, &digest}, func() bool {
		if !slices.Equal(evidenceKey(v.cache.evidence[id]), digest) {
			where = append(where, fmt.Sprint("evidence ", id))
		}
		return true
	})
	return where
}

func (v *verifier) badSplitPacks() (where []string) {
	stored, packed := map[int32][]splitRow{}, map[int32][]splitRow{}
	for _, row := range v.splitRows() {
		stored[row.condition] = append(stored[row.condition], row)
	}
	conditions := rows[int32](v.tx, `SELECT id FROM condition ORDER BY id`)
	for _, p := range v.splitPacks(conditions) {
		replicates, splits, err := codec.DecodeSplits(p.packs...)
		v.fail(err)
		for _, r := range replicates {
			for _, s := range splits[r.First:r.End] {
				packed[p.id] = append(packed[p.id], splitRow{p.id, r.ID, s.ID, r.Label, s.Label})
			}
		}
	}
	for _, id := range conditions {
		slices.SortFunc(packed[id], func(a, b splitRow) int {
			return cmp.Or(cmp.Compare(a.replicate, b.replicate), cmp.Compare(a.id, b.id))
		})
		if !slices.Equal(packed[id], stored[id]) {
			where = append(where, fmt.Sprint("condition ", id))
		}
	}
	return where
}

func (v *verifier) badScorePacks() (where []string) {
	packed := map[span][][]byte{}
	for _, s := range rows[span](v.tx, `SELECT DISTINCT metric, cell FROM run_series`) {
		packed[s] = nil
	}
	var s span
	var first int64
	var data blob
	v.scan(`SELECT metric, cell, first_split, data FROM score_pack ORDER BY 1, 2, 3`, nil,
		[]any{&s.Metric, &s.Cell, &first, &data}, func() bool {
			if packed[s] = append(packed[s], data); first != codec.FirstSplit(data) {
				where = append(where, fmt.Sprintf("metric %d in cell %d", s.Metric, s.Cell))
			}
			return true
		})
	v.eachBundled(``, nil, func(s span, pack []byte) { packed[s] = append(packed[s], pack) })
	for _, s := range slices.SortedFunc(maps.Keys(packed), span.compare) {
		current, _ := v.scoreRows(span{s.Metric, s.Cell, 0, math.MaxInt32}, 0, math.MaxInt64)
		if !slices.Equal(current, v.decodeScores(packed[s]...)) {
			where = append(where, fmt.Sprintf("metric %d in cell %d", s.Metric, s.Cell))
		}
	}
	return where
}

func (v *verifier) badMemberships(h *history) (where []string) {
	sizes := map[record.Digest]int{}
	for _, run := range h.runs {
		for _, m := range h.rowsOf(run.ID).memberships {
			if _, known := sizes[m.Cases]; !known {
				sizes[m.Cases] = len(v.caseIDs(m.Cases))
			}
			if int64(sizes[m.Cases]) != m.Size {
				where = append(where, fmt.Sprint("split ", m.Split))
			}
		}
	}
	return where
}

// badOverlaps allows for true overlaps between sets that retracted runs had brought together.
func (v *verifier) badOverlaps() (where []string) {
	stored := v.overlaps()
	for _, o := range v.findOverlaps(v.splitsWithMemberships()) {
		if !stored[o] {
			where = append(where, "an overlap is missing")
		}
		delete(stored, o)
	}
	for o := range stored {
		if !v.sharesCases(o) {
			where = append(where, "sets that share no case are said to overlap")
		}
	}
	return where
}

func (t *tx) splitsWithMemberships() []int32 {
	return rows[int32](t, `SELECT DISTINCT split FROM membership`)
}

func (v *verifier) badComputedScores(h *history) (where []string) {
	for _, s := range rows[struct {
		Name string
		codec.Fit
		Value float64
	}](v.tx, `SELECT m.name, s.cell, s.split, s.value
		FROM score s JOIN metric m ON m.id = s.metric JOIN evidence e ON e.id = s.evidence WHERE e.cases NOT NULL
		AND s.run = (SELECT max(run) FROM score WHERE (metric, cell, split) = (s.metric, s.cell, s.split))`) {
		score := record.Score{Status: record.Blank}
		if row := h.predictionAfter(s.Fit, math.MaxInt64); row.Run != 0 {
			r := h.newReader()
			p := r.prediction(row)
			score, _ = v.score(r.batch, p, v.sample(r.batch, p), s.Name) // an error leaves it failed
		}
		// Another processor may round the last digits differently.
		if score.Status != record.Result || math.Abs(score.Value-s.Value) > 1e-12*(1+math.Abs(s.Value)) {
			where = append(where, fmt.Sprintf("%s in cell %d on split %d", s.Name, s.Cell, s.Split))
		}
	}
	return where
}

// badEchoes also fails the transaction unless the echoes decode, and name rows that exist.
func (v *verifier) badEchoes(h *history) (where []string) {
	for _, run := range h.runs {
		stored := h.rowsOf(run.ID)
		if !run.stands() || run.Unchanged == 0 && len(stored.echoes) == 0 {
			continue
		}
		r, count := h.newReader(), int64(0)
		for i, own := range h.ownScores(run.ID, stored.spans) {
			scores := overlay(own, h.echoesIn(stored, stored.spans[i]))
			count += int64(len(scores))
			r.addSeries(0, stored.spans[i].Cell, scores)
		}
		if count != run.Added+run.Replaced+run.Unchanged {
			where = append(where, fmt.Sprint("run ", run.ID))
		}
	}
	return where
}
