package record

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/fnv"
	"math"
	"slices"

	"ceteris/stats/metric"
)

// Digest identifies stored content by the raw bytes of its SHA-256. The empty digest is no content.
type Digest string

// DigestOf hashes data.
func DigestOf(data []byte) Digest {
	sum := sha256.Sum256(data)
	return Digest(sum[:])
}

// Content holds encoded case sets, outcomes and predictions, each once.
type Content map[Digest][]byte

// Put keeps data, without copying it, and returns its digest.
func (c Content) Put(data []byte) Digest {
	digest := DigestOf(data)
	if _, known := c[digest]; !known {
		c[digest] = data
	}
	return digest
}

// EncodeCases encodes case ids, which must be distinct and sorted bytewise.
// That order is also the order of the values in every column on these cases.
func EncodeCases(ids []string) []byte { return appendTexts(nil, ids) }

// DecodeCases reverses EncodeCases.
func DecodeCases(data []byte) ([]string, error) {
	d := decoder{data: data}
	ids := d.texts()
	return ids, d.finish()
}

// EncodeColumns encodes outcomes or predictions as little-endian float64 vectors.
func EncodeColumns(columns []metric.Column) []byte {
	data := binary.AppendUvarint(nil, uint64(len(columns)))
	for _, column := range columns {
		data = appendTexts(appendText(data, column.Name), column.Labels)
		data = binary.AppendUvarint(data, uint64(len(column.Values)))
		data = slices.Grow(data, 8*len(column.Values))
		for _, x := range column.Values {
			if math.IsNaN(x) {
				x = math.NaN() // one bit pattern, as adding 0 gives zero
			}
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(x+0))
		}
	}
	return data
}

// DecodeColumns reverses EncodeColumns. No data is no columns.
func DecodeColumns(data []byte) ([]metric.Column, error) {
	if len(data) == 0 {
		return nil, nil
	}
	d := decoder{data: data}
	columns := make([]metric.Column, d.count(3))
	for i := range columns {
		column := &columns[i]
		column.Name, column.Labels = d.text(), d.texts()
		column.Values = make([]float64, d.count(8))
		for j := range column.Values {
			x := math.Float64frombits(binary.LittleEndian.Uint64(d.take(8)))
			d.damaged = d.damaged || column.Labels != nil && (x < 0 || x >= float64(len(column.Labels)))
			column.Values[j] = x
		}
		d.damaged = d.damaged || len(column.Values) != len(columns[0].Values)
	}
	return columns, d.finish()
}

// Checksum adds up a hash of each case with its outcome. The checksums of a replicate's splits add up
// to the same number however its cases were dealt into folds, which exposes one data set used twice.
func Checksum(ids []string, truth []metric.Column) int64 {
	var sum uint64
	var buffer []byte
	hash := fnv.New64a()
	for i, id := range ids {
		buffer = appendText(buffer[:0], id)
		for _, column := range truth {
			if x := column.Values[i]; column.Labels == nil || math.IsNaN(x) {
				buffer = binary.LittleEndian.AppendUint64(buffer, math.Float64bits(x+0))
			} else {
				buffer = appendText(buffer, column.Labels[int(x)])
			}
		}
		hash.Reset()
		hash.Write(buffer)
		// FNV is nearly linear in its last bytes, and a sum must not be.
		h := hash.Sum64()
		sum += (h ^ h>>32) * 0x9e3779b97f4a7c15
	}
	return int64(sum)
}

func appendText(data []byte, text string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(text))), text...)
}

func appendTexts(data []byte, texts []string) []byte {
	data = binary.AppendUvarint(data, uint64(len(texts)))
	for _, text := range texts {
		data = appendText(data, text)
	}
	return data
}

type decoder struct {
	data    []byte
	damaged bool
}

// count reads the length of a list whose items take at least itemSize bytes each.
func (d *decoder) count(itemSize int) int {
	n, size := binary.Uvarint(d.data)
	if size <= 0 || n > uint64((len(d.data)-size)/itemSize) {
		d.data, d.damaged = nil, true
		return 0
	}
	d.data = d.data[size:]
	return int(n)
}

func (d *decoder) take(n int) []byte {
	taken := d.data[:n]
	d.data = d.data[n:]
	return taken
}

func (d *decoder) text() string { return string(d.take(d.count(1))) }

func (d *decoder) texts() []string {
	n := d.count(1)
	if n == 0 {
		return nil
	}
	texts := make([]string, n)
	for i := range texts {
		texts[i] = d.text()
	}
	return texts
}

func (d *decoder) finish() error {
	if d.damaged || len(d.data) > 0 {
		return ErrDamaged
	}
	return nil
}
