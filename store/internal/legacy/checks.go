package legacy

import (
	"cmp"
	"fmt"
	"slices"

	"ceteris/store/record"
)

// checkScoreSums marks the runs whose scores do not match format 2's checksum. It took each row of run_series
// as the row (metric, cell, the run's scores in that stretch, packed).
func (f *file) checkScoreSums() {
	sums := map[int64]uint64{}
	f.each("run_series", "run, metric, cell, first_split, last_split", func(r *row) {
		run, metric, cell := f.run(r.Int()), r.Int(), r.Int()
		scores := run.scores[seriesID{int32(metric), int32(cell)}]
		from, _ := searchSplit(scores, r.ID())
		if to, _ := searchSplit(scores, r.ID()+1); from < to {
			sums[run.ID] += rowSum(metric, cell, encodeScores(scores[from:to]))
		}
	})
	for _, run := range f.runs {
		run.isDamaged = run.isDamaged || sums[run.ID] != f.sums["score"][run.ID]
	}
}

func searchSplit(scores []record.Score, split int32) (int, bool) {
	return slices.BinarySearchFunc(scores, split, func(s record.Score, split int32) int {
		return cmp.Compare(s.Split, split)
	})
}

// Format 1 has no checksums, but it stored much twice. Where a packed copy only lacks something, the rows are
// right, and what ceteris 0.1 reported was not. Where the two say different things, nothing tells which is right,
// so the runs that rest on that row count as damaged.

func (f *file) compareEvidence() {
	f.tx.EachRow(`SELECT id, sha256 FROM evidence`, 2, func(values []any) {
		r := &row{values}
		id := r.ID()
		e := f.evidence[id]
		text := fmt.Appendf(nil, "%x %x %d %q %d %d %s",
			e.Cases, e.Truth, e.Checksum, e.Fingerprint, e.NTest, e.NTrain, e.Held)
		if record.DigestOf(text) != r.Digest() {
			delete(f.evidence, id)
		}
	})
}

// compareSplits reads packs of replicates: each has an id, a label, and a counted list of splits' ids and labels.
func (f *file) compareSplits() {
	packed := map[int32]bool{}
	f.tx.EachRow(`SELECT data FROM split_pack`, 1, func(values []any) {
		c := cursor{rest: []byte((&row{values}).Text())}
		labelled := func() (int32, string) { return int32(c.number()), string(c.take(c.number())) }
		for len(c.rest) > 0 {
			replicate, replicateLabel := labelled()
			for n := c.number(); n > 0 && !c.damaged; n-- {
				id, label := labelled()
				packed[id] = true
				if !c.damaged && (f.splits[id] != record.Split{Replicate: replicate, Label: label} ||
					f.replicates[replicate].Label != replicateLabel) {
					delete(f.splits, id)
				}
			}
		}
	})
	for id := range f.splits {
		f.Misreported = f.Misreported || !packed[id]
	}
}

func (f *file) compareScores() {
	packed := map[seriesID][]record.Score{}
	f.tx.EachRow(`SELECT metric, cell, data FROM score_pack ORDER BY metric, cell, first_split`, 3, func(values []any) {
		r := &row{values}
		id := seriesID{r.ID(), r.ID()}
		if scores, ok := decodeScores([]byte(r.Text())); ok {
			packed[id] = append(packed[id], scores...)
		}
	})
	const compared = record.Marked + 1            // no packed score has this status
	for _, run := range slices.Backward(f.runs) { // the last run's score is the one that was packed
		for id, scores := range run.scores {
			for _, s := range scores {
				i, found := searchSplit(packed[id], s.Split)
				f.Misreported = f.Misreported || !found
				if found && packed[id][i].Status != compared {
					run.isDamaged = run.isDamaged || packed[id][i] != s
					packed[id][i].Status = compared
				}
			}
		}
	}
}
