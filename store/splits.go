package store

import (
	"encoding/binary"
	"fmt"
	"math"
)

// Replicate is a stored replicate, some of whose splits are splits[First:End].
type Replicate struct {
	ID         int32
	Label      string
	First, End int
}

// Split is a stored split.
type Split struct {
	ID    int32
	Label string
}

// Splits lists a condition's replicates and splits. A replicate whose splits came in several runs
// is listed once for each.
func (s *Snapshot) Splits(condition int32) ([]Replicate, []Split) {
	unlock := s.lock()
	packs := s.splitPacks(condition)
	unlock()
	replicates, splits, err := decodeSplits(packs...)
	if err != nil {
		s.abort(err)
	}
	return replicates, splits
}

// Splits is the replicates and splits of one condition, as Snapshot.Splits lists them.
type Splits struct {
	Replicates []Replicate
	Splits     []Split
}

// SplitsOf lists the replicates and splits of many conditions, by condition id.
func (s *Snapshot) SplitsOf(conditions []int32) map[int32]Splits {
	all := make(map[int32]Splits, len(conditions))
	for _, condition := range conditions {
		replicates, splits := s.Splits(condition)
		all[condition] = Splits{replicates, splits}
	}
	return all
}

func (t *tx) splitPacks(condition int32) [][]byte {
	return t.blobs(`SELECT data FROM split_pack WHERE condition = ? ORDER BY id`, condition)
}

// splitRow is a split with its parents.
type splitRow struct {
	condition, replicate, id int32
	replicateLabel, label    string
}

// smallSplitPack is the size in bytes up to which a pack takes a later run's splits too.
const smallSplitPack = 8192

// packSplits adds splits, listed condition by condition and replicate by replicate, to the packs.
// Conditions from firstUnpacked on have none yet.
func (t *tx) packSplits(all []splitRow, firstUnpacked int32) {
	packs := t.newInserter(`INSERT OR REPLACE INTO split_pack VALUES ...`, 3)
	defer packs.flush()
	for len(all) > 0 {
		condition := all[0].condition
		var data []byte
		for len(all) > 0 && all[0].condition == condition {
			n := 1
			for n < len(all) && all[n].replicate == all[0].replicate {
				n++
			}
			data = appendLabelled(data, all[0].replicate, all[0].replicateLabel)
			data = binary.AppendUvarint(data, uint64(n))
			for _, split := range all[:n] {
				data = appendLabelled(data, split.id, split.label)
			}
			all = all[n:]
		}
		var last storedSplitPack
		if condition < firstUnpacked {
			last = value[storedSplitPack](t, `SELECT id, data FROM split_pack
				WHERE id = (SELECT max(id) FROM split_pack WHERE condition = ?) AND length(data) < ?`, condition, smallSplitPack)
		}
		packs.add(nullable(last.ID), condition, append(last.Data, data...))
	}
}

type storedSplitPack struct {
	ID   int32
	Data []byte
}

func appendLabelled(data []byte, id int32, label string) []byte {
	return append(binary.AppendUvarint(binary.AppendUvarint(data, uint64(id)), uint64(len(label))), label...)
}

func (t *tx) splitRows(condition int32) (all []splitRow) {
	row := splitRow{condition: condition}
	t.scan(`SELECT r.id, p.id, r.label, p.label FROM replicate r JOIN split p ON p.replicate = r.id WHERE r.condition = ? ORDER BY r.id, p.id`,
		[]any{condition}, []any{&row.replicate, &row.id, &row.replicateLabel, &row.label}, func() bool {
			all = append(all, row)
			return true
		})
	return all
}

// repackSplits makes the packs agree with the rows again, after some were deleted.
func (t *tx) repackSplits() {
	t.exec(`DELETE FROM split_pack`)
	for _, condition := range rows[int32](t, `SELECT id FROM condition`) {
		t.packSplits(t.splitRows(condition), 0)
	}
}

func decodeSplits(packs ...[]byte) (replicates []Replicate, splits []Split, err error) {
	size := 0
	for _, data := range packs {
		size += len(data)
	}
	splits = make([]Split, 0, size/5) // an id, a length and a label seldom take less
	for _, data := range packs {
		text := string(data) // every label is a part of it, which saves allocating each
		r := packReader{data: data}
		labelled := func() (int32, string) {
			id, n := r.number(math.MaxInt32), r.number(len(r.data))
			start := len(text) - len(r.data)
			return int32(id), text[start : start+len(r.take(n))]
		}
		for len(r.data) > 0 {
			replicate := Replicate{First: len(splits)}
			replicate.ID, replicate.Label = labelled()
			for range r.number(len(r.data)) {
				id, label := labelled()
				splits = append(splits, Split{id, label})
			}
			replicate.End, r.damaged = len(splits), r.damaged || len(splits) == replicate.First
			replicates = append(replicates, replicate)
		}
		if r.damaged {
			return nil, nil, fmt.Errorf("%w: packed splits", errDamaged)
		}
	}
	return replicates, splits, nil
}
