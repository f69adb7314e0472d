package projection

import (
	"hash/maphash"
	"maps"
	"slices"

	"ceteris/store/internal/sqltx"
)

// inRange tests an id against the range of the benchmark ?1.
const inRange = ` BETWEEN (?1 - 1) << 32 AND (?1 << 32) - 1`

// rowsOf gives, for each table that is projected, the condition that picks the rows of the benchmark ?1.
var rowsOf = map[string]string{
	"benchmark": `id = ?1`, "run": `benchmark = ?1`, "run_column": `benchmark = ?1`,
	"run_file": `run NOT IN (SELECT id FROM run WHERE benchmark <> ?1)`,
	"metric":   `id` + inRange, "run_metric": `metric` + inRange,
	"condition": `id` + inRange, "factor": `condition` + inRange, "cell": `id` + inRange,
	"replicate": `id` + inRange, "attribute": `replicate` + inRange, "split": `id` + inRange,
	"evidence": `id` + inRange, "definition": `id` + inRange,
	"score": `metric` + inRange, "replaced_score": `metric` + inRange,
	"prediction": `split` + inRange, "membership": `split` + inRange,
	"pack": `id` + inRange,
}

// Tables lists the tables that are made from the journal.
func Tables() []string { return append(slices.Sorted(maps.Keys(rowsOf)), "plan") }

// deleteRows needs no condition for the only benchmark, and SQLite then frees the pages without reading their rows.
func deleteRows(tx *sqltx.Tx, benchmark int64, isOnly bool) {
	for _, table := range slices.Sorted(maps.Keys(rowsOf)) {
		if isOnly {
			tx.Exec(`DELETE FROM ` + table)
		} else {
			tx.Exec(`DELETE FROM `+table+` WHERE `+rowsOf[table], benchmark)
		}
	}
}

var seed = maphash.MakeSeed()

// Sum is the same for two tables that have the same rows, in any order, within one process.
func Sum(tx *sqltx.Tx, table string) (sum uint64) {
	width := sqltx.Value[int](tx, `SELECT count(*) FROM pragma_table_info(?)`, table)
	tx.EachRow(`SELECT * FROM `+table+` NOT INDEXED`, width, func(values []any) {
		var hash maphash.Hash
		hash.SetSeed(seed)
		for _, value := range values {
			if blob, is := value.([]byte); is {
				value = [1]string{string(blob)} // a slice cannot be hashed, and only damage makes one here
			}
			maphash.WriteComparable(&hash, value)
		}
		sum += hash.Sum64()
	})
	return sum
}
