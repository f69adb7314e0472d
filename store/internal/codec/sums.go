package codec

import (
	"encoding/binary"
	"hash/crc32"
)

// Sum is the checksum of a set of rows: the total of theirs, modulo 2⁶⁴. So a writer adds and
// subtracts only the rows that it touches, and cannot make earlier damage look sound.
type Sum uint64

// RowSum is the checksum of an encoded row.
func RowSum(row []byte) Sum { return spread(crc32.ChecksumIEEE(row)) }

// SumRows is the checksum of a pack's rows. Bytes that make no row count as one, so that they show.
func SumRows(pack []byte) (sum Sum) {
	for c := (cursor{data: pack}); c.left() > 0; {
		sum += RowSum(c.take(c.number(c.left())))
	}
	return sum
}

// spread is one step of SplitMix64 (Steele, Lea and Flood, 2014). A CRC is linear, and in a total
// two changes could cancel.
func spread(crc uint32) Sum {
	x := uint64(crc) + 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return Sum(x ^ x>>31)
}

// PackSum is the RowSum of a row of integers that ends in a blob, without copying the blob.
func PackSum(data []byte, integers ...int64) Sum {
	var room [48]byte
	head := room[:0]
	for _, n := range integers {
		head = appendInteger(head, n)
	}
	return spread(crc32.Update(crc32.ChecksumIEEE(appendSize(head, len(data))), crc32.IEEETable, data))
}

// ScoreKey is the key under which the packs of a metric and cell are summed.
func ScoreKey(metric, cell int32) int64 { return int64(metric)<<32 | int64(cell) }

// Block is the sums of consecutive keys, as one row of row_checksum holds them.
type Block []byte

const keysPerBlock = 64

// BlockOf numbers the block that has a key's sum.
func BlockOf(key int64) int64 { return key / keysPerBlock }

// At is a key's sum.
func (b Block) At(key int64) Sum {
	if at := 8 * (uint64(key) % keysPerBlock); at+8 <= uint64(len(b)) {
		return Sum(binary.LittleEndian.Uint64(b[at:]))
	}
	return 0
}

// Add returns the block with delta added to a key's sum.
func (b Block) Add(key int64, delta Sum) Block {
	at, sum := 8*int(uint64(key)%keysPerBlock), b.At(key)+delta
	b = append(b, make([]byte, max(0, at+8-len(b)))...)
	binary.LittleEndian.PutUint64(b[at:], uint64(sum))
	return b
}

// Each gives the keys of the block with this number whose sums are not 0.
func (b Block) Each(number int64, visit func(key int64, sum Sum)) {
	for key := number * keysPerBlock; key < (number+1)*keysPerBlock; key++ {
		if sum := b.At(key); sum != 0 {
			visit(key, sum)
		}
	}
}
