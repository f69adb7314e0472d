// Package codec encodes the warehouse's blobs and computes its checksums. It knows no SQL.
//
// These formats are part of the file format: once released, one changes only with a migration.
// Decoders take any bytes, and answer damage with record.ErrDamaged. Below, a number is an unsigned
// LEB128 varint, a real is a little-endian IEEE 754 double, and a text is a number of bytes followed
// by that many of UTF-8.
//
// # Scores: score_pack.data and score_echo.data
//
// Streaks, to the end of the blob. A streak is n scores on consecutive split ids with one status and definition:
//
//	number   its first split id, less the last split id of the streak before it (or 0)
//	number   its first evidence id, or 0
//	number   definition id, or 0
//	number   4n + status: 0 result, 1 blank, 2 marked as failed, 3 not supplied (in echoes only)
//	number   only if that gave n as 0: the true n. The evidence ids then rise by 1, and otherwise stay.
//	n reals  0 unless the status is 0
//
// Format 1 has no streaks that rise.
//
// # Bundles: score_bundle.data
//
// Bundle k covers the cell ids 64k to 64k+63. For each cell that it has: a number, the id less 64k;
// then a number of bytes, and that many of streaks. Each is summed as if it were a row of score_pack.
//
// # Splits: split_pack.data
//
// Replicates, to the end of the blob:
//
//	number, text        its id and label
//	number              n, at least 1
//	n × (number, text)  each split's id and label
//
// # Content: content.data
//
// Content is named by its SHA-256, which is also its checksum. Package record encodes it.
//
//	cases    a number n, then n texts, sorted bytewise
//	columns  a number n, then for each: its name as a text; a number of labels and each as a text;
//	         a number of values and each as a real. Values are in the order of the cases. NaN is
//	         missing, and where there are labels a value is an index into them.
//	reading  a pack of one row: a header, and the rules by which it was read
//
// # Rows: row_pack.data
//
// Rows, to the end of the blob, each a number of bytes and then its values. A value is one of:
//
//	0x00               NULL
//	0x01 number        an integer, zigzag-coded
//	0x02 number bytes  a text or a blob
//
// run_original.data is such a pack too; Supply.Encode lists its rows.
//
// # Checksums: row_checksum.sums
//
// The rows of each table fall into groups by an integer key; store/tables.go gives the keys and the
// columns. A row's sum is the CRC-32 (IEEE) of its values, encoded as above, put through one step of
// SplitMix64. A group's sum is the total of its rows' sums, modulo 2⁶⁴. Block b holds the sums of
// keys 64b to 64b+63 as little-endian 64-bit integers; whatever is left out is 0, the sum of no rows.
//
// The table score is summed by run, a stretch at a time: each row of run_series counts as the row
// (metric, cell, the run's scores in that stretch as streaks).
package codec
