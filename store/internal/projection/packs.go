package projection

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"

	"ceteris/store/internal/codec"
	"ceteris/store/internal/fold"
	"ceteris/store/internal/journal"
	"ceteris/store/internal/sqltx"
	"ceteris/store/record"
)

// In the table pack, a benchmark's first id has its outline, followed by the outline's own checksum.
// The outline has the checksums of the pieces, which take the next ids.

// checksum is a CRC-32 that starts from the row's id, so that one pack cannot pass for another.
func checksum(id int64, data []byte) uint32 {
	return crc32.Update(uint32(id)^uint32(id>>32), crc32.IEEETable, data)
}

var errPack = record.Damagef("the packed copy of the results is missing, or does not match its checksum")

// Save writes the packs that have changed. The projection must not be used again.
func (p *Projection) Save() {
	const put = `INSERT OR REPLACE INTO pack VALUES (?, ?)`
	first := firstID(p.benchmark)
	p.Pack(func(number int32, piece *codec.Piece) uint32 {
		data := codec.Encode(piece.Describe)
		p.tx.Exec(put, first+int64(number), data)
		return checksum(first+int64(number), data)
	})
	data := codec.Encode(p.Describe)
	p.tx.Exec(put, first, binary.LittleEndian.AppendUint32(data, checksum(first, data)))
}

// ReadOutline reads and checks a benchmark's outline. For the benchmark 0, which does not exist, it is empty.
func ReadOutline(tx *sqltx.Tx, benchmark int64) *codec.Outline {
	outline := &codec.Outline{}
	if benchmark == 0 {
		return outline
	}
	data := sqltx.Value[sqltx.Blob](tx, `SELECT data FROM pack WHERE id = ?`, firstID(benchmark))
	if n := len(data) - 4; n < 0 || checksum(firstID(benchmark), data[:n]) != binary.LittleEndian.Uint32(data[n:]) {
		tx.Fail(errPack)
	} else if tx.Fail(codec.Decode(data[:n], outline.Describe)) {
		return &codec.Outline{}
	}
	return outline
}

// ReadPieces reads and checks some pieces of a benchmark, and gives them by number. After damage it gives none.
func ReadPieces(tx *sqltx.Tx, benchmark int64, names []codec.PieceName) map[int32][]byte {
	first, numbers := firstID(benchmark), make([]int32, len(names))
	for i, name := range names {
		numbers[i] = name.ID
	}
	list, _ := json.Marshal(numbers) // integers always encode
	pieces := make(map[int32][]byte, len(names))
	var number int64
	var data sqltx.Blob
	tx.Scan(`SELECT n.value, data FROM json_each(?) n CROSS JOIN pack ON pack.id = ? + n.value`,
		[]any{string(list), first}, []any{&number, &data}, func() { pieces[int32(number)] = data })
	for _, name := range names {
		if data := pieces[name.ID]; data == nil || checksum(first+int64(name.ID), data) != name.Sum {
			tx.Fail(errPack)
			return nil
		}
	}
	return pieces
}

// ReadState gives a benchmark's current facts, from its packs.
func ReadState(tx *sqltx.Tx, j *journal.Journal, benchmark int64) *fold.State {
	return fold.NewState(j, ReadOutline(tx, benchmark), func(name codec.PieceName) *codec.Piece {
		piece, err := codec.ReadPieces(ReadPieces(tx, benchmark, []codec.PieceName{name})[name.ID])
		tx.Fail(err)
		return piece
	})
}
