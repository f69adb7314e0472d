package fold

import (
	"cmp"
	"maps"
	"slices"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// A piece is large enough that a report reads few of them, and small enough that one job's ingest rewrites
// little. Unless its condition is smaller, it has at least this much, and is cut in two at twice as much.
const (
	scoresPerPiece = 4096
	splitsPerPiece = 32
)

// Pack gives store each piece that has been read or added, with the id to store it under, and takes back its
// checksum. The outline is then ready to be stored too, and the state must not be used again.
func (s *State) Pack(store func(id int32, piece *codec.Piece) (sum uint32)) {
	for _, condition := range slices.Sorted(maps.Keys(s.sheets)) {
		sh, stored := s.sheets[condition], &s.Conditions[condition]
		sh.sortLabels()
		owners, parts := sh.cut(stored.Pieces)
		names := slices.Clone(stored.Pieces)
		for i, piece := range s.pieces(sh, parts) {
			at := owners[i]
			if at == len(stored.Pieces) || i > 0 && at == owners[i-1] {
				s.Last.Piece++
				at = len(names)
				names = append(names, codec.PieceName{ID: s.Last.Piece})
			}
			names[at].First = piece.Replicates[0].Label
			names[at].Sum = store(names[at].ID, piece)
		}
		slices.SortFunc(names, func(a, b codec.PieceName) int { return record.Compare(a.First, b.First) })
		stored.Pieces = names
	}
}

// Digest is the same for two states that hold the same facts, however they were cut into pieces.
// The state must not be used again.
func (s *State) Digest() record.Digest {
	s.readAll()
	var all []byte
	for i := range s.Conditions {
		sh := s.sheets[int32(i)]
		sh.sortLabels()
		all = append(all, record.DigestOf(codec.Encode(s.pieces(sh, [][]*replicate{sh.replicates})[0].Describe))...)
		s.Conditions[i].Pieces = nil
	}
	s.Last.Piece = 0
	return record.DigestOf(append(all, codec.Encode(s.Describe)...))
}

// cut divides the sorted replicates into parts, and says for each in which of the stored pieces it lies.
func (sh *sheet) cut(stored []codec.PieceName) (owners []int, parts [][]*replicate) {
	least := max(splitsPerPiece, scoresPerPiece/max(1, len(sh.series)))
	for rest := sh.replicates; len(rest) > 0; {
		owner, n, left := pieceOf(stored, rest[0].label), 0, 0
		for ; n < len(rest) && pieceOf(stored, rest[n].label) == owner; n++ {
			left += len(rest[n].splits)
		}
		first, taken := 0, 0
		for i, r := range rest[:n] {
			taken, left = taken+len(r.splits), left-len(r.splits)
			if left == 0 || taken >= least && left >= least {
				owners = append(owners, owner)
				parts = append(parts, rest[first:i+1])
				first, taken = i+1, 0
			}
		}
		rest = rest[n:]
	}
	return owners, parts
}

// packer makes one piece.
type packer struct {
	*codec.Piece
	before   int32           // the sheet's splits in earlier pieces
	evidence map[int32]int32 // the piece's number for each index of the state
}

func (p *packer) number(s *State, evidence int32) int32 {
	if evidence != 0 && p.evidence[evidence] == 0 {
		p.Evidence = append(p.Evidence, s.Evidence(evidence))
		p.evidence[evidence] = int32(len(p.Evidence) - 1)
	}
	return p.evidence[evidence]
}

// pieces makes a piece of each part of a sheet's sorted replicates.
func (s *State) pieces(sh *sheet, parts [][]*replicate) (all []*codec.Piece) {
	var packers []*packer
	var position int32
	for _, part := range parts {
		p := &packer{Piece: codec.NewPiece(), before: position, evidence: map[int32]int32{}}
		for _, r := range part {
			p.addReplicate(s, r)
		}
		position += int32(len(p.Splits))
		packers = append(packers, p)
		all = append(all, p.Piece)
	}
	var scores []codec.Score
	for _, key := range sh.seriesKeys() {
		scores = append(scores[:0], sh.series[key]...)
		for i := range scores {
			scores[i].Split = s.splitByID[scores[i].Split].position
		}
		slices.SortFunc(scores, bySplit)
		for rest := scores; len(rest) > 0; {
			at, _ := slices.BinarySearchFunc(packers, rest[0].Split, func(p *packer, position int32) int {
				return cmp.Compare(p.before, position)
			})
			p, n := packers[at-1], 0
			for ; n < len(rest) && int(rest[n].Split-p.before) <= len(p.Splits); n++ {
				rest[n].Split -= p.before
				rest[n].Evidence = p.number(s, rest[n].Evidence)
			}
			p.Series = append(p.Series,
				codec.Series{Metric: key.metric, Model: key.model, Scores: codec.EncodeScores(rest[:n])})
			rest = rest[n:]
		}
	}
	return all
}

func (p *packer) addReplicate(s *State, r *replicate) {
	first := len(p.Splits)
	for _, split := range r.splits {
		p.Splits = append(p.Splits, codec.Split{ID: split.id, Label: split.label})
		n := int32(len(p.Splits))
		split.position = p.before + n
		for _, q := range split.predictions {
			q.Split, q.Evidence = n, p.number(s, q.Evidence)
			p.Predictions = append(p.Predictions, q)
		}
		for _, m := range split.memberships {
			m.Split = n
			p.Memberships = append(p.Memberships, m)
		}
	}
	p.Replicates = append(p.Replicates, codec.Replicate{ID: r.id, Label: r.label, First: first, End: len(p.Splits)})
	p.Attributes = append(p.Attributes, r.attributes...)
}
