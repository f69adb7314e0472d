// Package fold holds the rules of history. A benchmark's standing runs, applied in order to an empty State, give
// its current facts. The package runs no SQL.
//
// A command is judged once, when it is stored: Apply then has a Judge, and may find a conflict. The journal
// records what was accepted, and a replay applies that without judging it again.
//
//	apply.go        a run's directions and attributes
//	labels.go       its conditions, replicates, splits and cells
//	scores.go       when a score is new, the same, a replacement or a conflict
//	predictions.go  the same for predictions, and the scores that follow from them
//	rescore.go      which predictions a rescore belongs to
//	memberships.go  sets of cases, and leaks between them
//	amend.go        what an amendment changes, and when it only repeats another
//	relabel.go      a run under its amendments
//	collisions.go   amendments that would give two results one key
//	outdated.go     files that still have an amended label
//	merge.go        which amendments a run has after a merge
package fold

import (
	"cmp"
	"maps"
	"slices"

	"ceteris/store/internal/codec"
	"ceteris/store/internal/journal"
	"ceteris/store/record"
)

// Journal is what the fold looks up while it applies a run.
type Journal interface {
	Entry(id int64) *journal.Entry
	Find(uid string) *journal.Entry
	Entries(benchmark string) []*journal.Entry
	Content(record.Digest) []byte
}

// State is a benchmark's current facts. It reads a piece only when a run needs one of its replicates.
// Its ids follow from the runs alone, so they are the same however many pieces were read.
type State struct {
	*codec.Outline
	// InMemory counts the scores that have been read or added.
	InMemory int

	journal Journal
	read    func(codec.PieceName) *codec.Piece

	values     *record.Batch // numbers the evidence and the definitions
	conditions record.Table[string]
	sheets     map[int32]*sheet
	replicates map[record.Replicate]*replicate // by the index of the condition
	splits     map[record.Split]*split         // by the id of the replicate
	splitByID  []*split
	compared   map[codec.Overlap]bool
	spellings  map[record.Factor]string // by likeness, for the first few conditions
	spelled    int                      // and how many those are
}

// sheet is what has been read of one condition, or added to it.
type sheet struct {
	condition  int32
	isRead     []bool          // by piece
	cells      map[int32]int32 // ids, by model
	replicates []*replicate
	series     map[seriesKey][]codec.Score // in order of split id
}

type seriesKey struct{ metric, model int32 }

type replicate struct {
	id         int32
	label      string
	sheet      *sheet
	splits     []*split
	attributes []codec.Attribute
}

type split struct {
	id          int32
	label       string
	replicate   *replicate
	predictions []codec.Prediction // sorted byModel
	memberships []codec.Membership // sorted byModelAndRole
	position    int32              // among the sheet's splits, while it is being packed
}

// NewState continues from an outline, whose pieces read gives. For an empty outline, read may be nil.
func NewState(j Journal, outline *codec.Outline, read func(codec.PieceName) *codec.Piece) *State {
	s := &State{
		Outline: outline, journal: j, read: read, values: record.NewBatch(), sheets: map[int32]*sheet{},
		replicates: map[record.Replicate]*replicate{}, splits: map[record.Split]*split{},
		splitByID: make([]*split, outline.Last.Split+1), compared: map[codec.Overlap]bool{},
		spellings: map[record.Factor]string{},
	}
	for _, d := range outline.Definitions {
		s.values.Definitions.Add(d)
	}
	s.Definitions = s.values.Definitions.Rows
	for _, c := range outline.Conditions {
		s.conditions.Add(c.Factors.String())
	}
	for _, overlap := range outline.Overlaps {
		s.compared[overlap] = true
	}
	return s
}

// Evidence is what the index in a score or a prediction of a Delta stands for.
func (s *State) Evidence(index int32) record.Evidence { return s.values.Evidence.Rows[index] }

func (s *State) sheet(condition int32) *sheet {
	if s.sheets[condition] == nil {
		stored := &s.Conditions[condition]
		sh := &sheet{
			condition: condition, isRead: make([]bool, len(stored.Pieces)), cells: map[int32]int32{},
			series: map[seriesKey][]codec.Score{},
		}
		for i, model := range stored.Models {
			sh.cells[model] = stored.Cells[i]
		}
		s.sheets[condition] = sh
	}
	return s.sheets[condition]
}

func (s *State) addReplicate(sh *sheet, id int32, label string) *replicate {
	r := &replicate{id: id, label: label, sheet: sh}
	s.replicates[record.Replicate{Condition: sh.condition, Label: label}] = r
	sh.replicates = append(sh.replicates, r)
	return r
}

func (s *State) addSplit(r *replicate, id int32, label string) *split {
	p := &split{id: id, label: label, replicate: r}
	s.splits[record.Split{Replicate: r.id, Label: label}] = p
	r.splits = append(r.splits, p)
	if int(id) == len(s.splitByID) {
		s.splitByID = append(s.splitByID, nil)
	}
	s.splitByID[id] = p
	return p
}

// pieceOf is the index of the piece whose range has a replicate's label, or 0 if there is no piece.
func pieceOf(pieces []codec.PieceName, label string) int {
	i, found := slices.BinarySearchFunc(pieces, label, func(p codec.PieceName, label string) int {
		return record.Compare(p.First, label)
	})
	if found {
		return i
	}
	return max(0, i-1)
}

// readAll brings every fact into memory.
func (s *State) readAll() {
	for i := range s.Conditions {
		sh := s.sheet(int32(i))
		for piece := range sh.isRead {
			s.readPiece(sh, piece)
		}
		sh.sortSeries()
	}
}

// readPiece reports whether it read anything, which may leave the sheet's series out of order.
func (s *State) readPiece(sh *sheet, index int) bool {
	if index >= len(sh.isRead) || sh.isRead[index] {
		return false
	}
	sh.isRead[index] = true
	piece := s.read(s.Conditions[sh.condition].Pieces[index])
	splits := []*split{nil}
	evidence := []int32{}
	byID := map[int32]*replicate{}
	for _, stored := range piece.Replicates {
		byID[stored.ID] = s.addReplicate(sh, stored.ID, stored.Label)
		for _, p := range piece.Splits[stored.First:stored.End] {
			splits = append(splits, s.addSplit(byID[stored.ID], p.ID, p.Label))
		}
	}
	for _, a := range piece.Attributes {
		byID[a.Replicate].attributes = append(byID[a.Replicate].attributes, a)
	}
	for _, e := range piece.Evidence {
		evidence = append(evidence, s.values.Evidence.Add(e))
	}
	for _, series := range piece.Series {
		key := seriesKey{series.Metric, series.Model}
		scores := series.AppendTo(sh.series[key])
		for i := len(sh.series[key]); i < len(scores); i++ {
			scores[i].Split = splits[scores[i].Split].id
			scores[i].Evidence = evidence[scores[i].Evidence]
		}
		sh.series[key], s.InMemory = scores, s.InMemory+len(series.Values)
	}
	for _, p := range piece.Predictions {
		on := splits[p.Split]
		p.Split, p.Evidence = on.id, evidence[p.Evidence]
		on.predictions = append(on.predictions, p)
	}
	for _, m := range piece.Memberships {
		on := splits[m.Split]
		m.Split = on.id
		on.memberships = append(on.memberships, m)
	}
	return true
}

// find gives the item of a sorted list that has a key, or nil.
func find[T any](items []T, key T, compare func(a, b T) int) *T {
	if i, found := slices.BinarySearchFunc(items, key, compare); found {
		return &items[i]
	}
	return nil
}

// put adds an item to a sorted list, in place of any that has its key.
func put[T any](items []T, item T, compare func(a, b T) int) []T {
	i, found := slices.BinarySearchFunc(items, item, compare)
	if !found {
		return slices.Insert(items, i, item)
	}
	items[i] = item
	return items
}

func bySplit(a, b codec.Score) int { return cmp.Compare(a.Split, b.Split) }

func (sh *sheet) sortSeries() {
	for _, scores := range sh.series {
		slices.SortFunc(scores, bySplit)
	}
}

func (sh *sheet) seriesKeys() []seriesKey {
	return slices.SortedFunc(maps.Keys(sh.series), func(a, b seriesKey) int {
		return cmp.Or(cmp.Compare(a.metric, b.metric), cmp.Compare(a.model, b.model))
	})
}

// sortLabels puts the replicates and their splits in the order in which people expect them.
func (sh *sheet) sortLabels() {
	slices.SortFunc(sh.replicates, func(a, b *replicate) int { return record.Compare(a.label, b.label) })
	for _, r := range sh.replicates {
		slices.SortFunc(r.splits, func(a, b *split) int { return record.Compare(a.label, b.label) })
	}
}
