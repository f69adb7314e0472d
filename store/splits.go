package store

import "ceteris/store/internal/codec"

// Replicate is a stored replicate, some of whose splits are splits[First:End].
type Replicate = codec.Replicate

// Split is a stored split.
type Split = codec.Split

// Splits is a condition's replicates and splits. A replicate whose splits came in several runs
// is listed once for each.
type Splits struct {
	Replicates []Replicate
	Splits     []Split
}

// Splits lists one condition's replicates and splits.
func (s *Snapshot) Splits(condition int32) ([]Replicate, []Split) {
	found := s.SplitsOf([]int32{condition})[condition]
	return found.Replicates, found.Splits
}

// SplitsOf lists the replicates and splits of many conditions, by condition id.
func (s *Snapshot) SplitsOf(conditions []int32) map[int32]Splits {
	unlock := s.lock()
	packs := s.splitPacks(conditions)
	unlock()

	all := make(map[int32]Splits, len(packs))
	for _, p := range packs {
		replicates, splits, err := codec.DecodeSplits(p.packs...)
		if err != nil {
			s.abort(err)
			return nil
		}
		all[p.id] = Splits{replicates, splits}
	}
	return all
}

func (t *tx) splitPacks(conditions []int32) []packsOf {
	g := newPackGatherer(conditions)
	var condition, id int64
	var data blob
	filter, args := among(g.owners)
	t.scan(`SELECT condition, id, data FROM split_pack WHERE condition `+filter+` ORDER BY 1, 2`,
		args, []any{&condition, &id, &data}, func() bool {
			g.add(int32(condition), data, codec.PackSum(data, id, condition))
			return true
		})
	return g.checked(t, splitPackTable, 0)
}

// splitRow is a split with its parents.
type splitRow struct {
	condition, replicate, id int32
	replicateLabel, label    string
}

// packSplits adds splits, listed condition by condition and replicate by replicate, to the packs.
// Conditions from firstUnpacked on have none yet.
func (t *tx) packSplits(all []splitRow, firstUnpacked int32) {
	if len(all) == 0 {
		return
	}
	packs, id := t.into(splitPackTable), t.nextID(splitPackTable)
	defer packs.flush()
	var splits []Split
	for ; len(all) > 0; id++ {
		condition := all[0].condition
		var data []byte
		if condition < firstUnpacked {
			data = t.takeSmallSplitPack(condition)
		}
		for len(all) > 0 && all[0].condition == condition {
			first := all[0]
			for splits = splits[:0]; len(all) > 0 && all[0].replicate == first.replicate; all = all[1:] {
				splits = append(splits, Split{ID: all[0].id, Label: all[0].label})
			}
			data = codec.AppendReplicate(data, first.replicate, first.replicateLabel, splits)
		}
		packs.add(id, condition, data)
	}
}

// takeSmallSplitPack removes a condition's last pack, if it is small, and gives its data.
func (t *tx) takeSmallSplitPack(condition int32) []byte {
	last := value[storedPack](t, `SELECT id, data FROM split_pack
		WHERE id = (SELECT max(id) FROM split_pack WHERE condition = ?) AND length(data) < ?`, condition, smallPack)
	if last.ID != 0 {
		t.exec(`DELETE FROM split_pack WHERE id = ?`, last.ID)
		t.addSum(splitPackTable, int64(condition), -codec.PackSum(last.Data, int64(last.ID), int64(condition)))
	}
	return last.Data
}

// splitRows reads all splits, in order of condition, replicate and id.
func (t *tx) splitRows() (all []splitRow) {
	var row splitRow
	t.scan(`SELECT r.condition, r.id, p.id, r.label, p.label
		FROM replicate r JOIN split p ON p.replicate = r.id ORDER BY 1, 2, 3`,
		nil, []any{&row.condition, &row.replicate, &row.id, &row.replicateLabel, &row.label}, func() bool {
			all = append(all, row)
			return true
		})
	return all
}

// repackSplits makes the packs agree with the rows again. Their sums must then be made again too.
func (t *tx) repackSplits() {
	t.exec(`DELETE FROM split_pack`)
	t.packSplits(t.splitRows(), 0)
}
