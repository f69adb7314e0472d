package codec

import (
	"encoding/binary"
	"fmt"
	"math"

	"ceteris/store/record"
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

// AppendReplicate adds a replicate and some of its splits to a pack of splits.
func AppendReplicate(data []byte, id int32, label string, splits []Split) []byte {
	data = binary.AppendUvarint(appendLabelled(data, id, label), uint64(len(splits)))
	for _, split := range splits {
		data = appendLabelled(data, split.ID, split.Label)
	}
	return data
}

func appendLabelled(data []byte, id int32, label string) []byte {
	return append(binary.AppendUvarint(binary.AppendUvarint(data, uint64(id)), uint64(len(label))), label...)
}

// DecodeSplits reads the packs of a condition. A replicate whose splits came in several runs is
// listed once for each.
func DecodeSplits(packs ...[]byte) (replicates []Replicate, splits []Split, err error) {
	size := 0
	for _, data := range packs {
		size += len(data)
	}
	for _, data := range packs {
		text := string(data) // every label is a part of it, which saves allocating each
		c := cursor{data: data}
		labelled := func() (int32, string) {
			id, n := c.number(math.MaxInt32), len(c.take(c.number(c.left())))
			return int32(id), text[c.at-n : c.at]
		}
		for c.left() > 0 {
			replicate := Replicate{First: len(splits)}
			replicate.ID, replicate.Label = labelled()
			n := c.number(c.left())
			if replicates == nil { // the rest are probably like the first, in which each takes about 5 bytes
				replicates, splits = make([]Replicate, 0, size/(5*(n+1))+1), make([]Split, 0, size/(5*(n+1))*n+n)
			}
			for range n {
				id, label := labelled()
				splits = append(splits, Split{id, label})
			}
			replicate.End, c.damaged = len(splits), c.damaged || len(splits) == replicate.First
			replicates = append(replicates, replicate)
		}
		if c.damaged {
			return nil, nil, fmt.Errorf("%w: packed splits", record.ErrDamaged)
		}
	}
	return replicates, splits, nil
}
