package store

import (
	"fmt"
	"slices"
	"strings"

	"ceteris/store/internal/codec"
)

// table says how a table's rows are summed. They fall into groups by key, and row_checksum has the
// sum of each group, so a reader checks just the groups that it reads, and notices missing rows too.
// This is part of the file format.
type table struct {
	name    string
	columns string // those that are summed; readers get them, and inserters take them, in this order
	key     groupKey
	packed  bool // row_pack holds a copy, which is some ten times faster to read
	since   int  // the format that added it, if not the first
}

// groupKey is the column at some position, divided by 2 to the power shift.
type groupKey struct{ column, shift int }

var (
	oneGroup = groupKey{shift: 62}
	byFirst  = groupKey{}
	bySecond = groupKey{column: 1}
	by256    = groupKey{shift: 8}
)

const predictionColumns = "cell, split, run, evidence, definition, data, positive, status"

// The tables of facts.
var (
	benchmarkTable = &table{name: "benchmark", columns: "id, name", key: oneGroup}
	runTable       = &table{name: "run", key: oneGroup, packed: true, columns: "id, benchmark, uid, at, command, " +
		"arguments, note, replacing, added, replaced, unchanged, failed, predictions, memberships, retracted_at"}
	fileTable      = &table{name: "run_file", columns: "run, path, size, sha256", key: oneGroup}
	roleTable      = &table{name: "run_column", columns: "benchmark, role, name, run", key: byFirst, packed: true}
	readingTable   = &table{name: "run_reading", columns: "run, reading", key: oneGroup, packed: true, since: 2}
	amendmentTable = &table{
		name: "run_amendment", columns: "run, position, kind, name, old_label, new_label", key: oneGroup, since: 2,
	}
	originalTable  = &table{name: "run_original", columns: "run, amendments, data", key: byFirst, since: 2}
	planTable      = &table{name: "plan", columns: "benchmark, at, toml, retracted_at", key: oneGroup}
	metricTable    = &table{name: "metric", columns: "id, benchmark, name", key: bySecond}
	directionTable = &table{
		name: "run_metric", columns: "metric, run, better, declared, computed", key: byFirst, packed: true,
	}
	conditionTable = &table{name: "condition", columns: "id, benchmark, label", key: bySecond, packed: true}
	factorTable    = &table{name: "factor", columns: "condition, name, value", key: by256, packed: true}
	replicateTable = &table{name: "replicate", columns: "id, condition, label", key: oneGroup}
	splitTable     = &table{name: "split", columns: "id, replicate, label", key: oneGroup}
	cellTable      = &table{
		name: "cell", columns: "id, condition, family, strategy, noise_block", key: groupKey{1, 8}, packed: true,
	}
	attributeTable = &table{name: "attribute", columns: "run, name, replicate, value", key: by256, packed: true}
	// Content's data has its SHA-256 for a checksum, and evidence's sha256 only serves to find it.
	contentTable  = &table{name: "content", columns: "id, sha256", key: by256, packed: true}
	evidenceTable = &table{
		name: "evidence", columns: "id, cases, truth, checksum, fingerprint, n_test, n_train, held", key: by256,
		packed: true,
	}
	definitionTable = &table{name: "definition", columns: "id, blocks, implementation", key: oneGroup}
	seriesTable     = &table{
		name: "run_series", columns: "run, metric, cell, first_split, last_split", key: byFirst,
	}
	scoreEchoTable      = &table{name: "score_echo", columns: "run, metric, cell, first_split, data", key: byFirst}
	predictionTable     = &table{name: "prediction", columns: predictionColumns, key: byFirst}
	predictionEchoTable = &table{name: "prediction_echo", columns: predictionColumns, key: byFirst}
	membershipTable     = &table{
		name: "membership", columns: "split, family, strategy, noise_block, role, run, cases, size", key: byFirst,
	}

	// scoreTable is summed by run, a stretch at a time, since row by row would be slow. See ownScores.
	scoreTable = &table{name: "score"}
)

// The tables that can be made again from the facts.
var (
	scorePackTable = &table{name: "score_pack", columns: "metric, cell, first_split, data"} // by codec.ScoreKey
	splitPackTable = &table{name: "split_pack", columns: "id, condition, data", key: bySecond}
	overlapTable   = &table{name: "overlap", columns: "test, used", key: oneGroup}
)

var (
	factTables = []*table{
		benchmarkTable, runTable, fileTable, roleTable, readingTable, amendmentTable, originalTable, planTable,
		metricTable, directionTable, conditionTable, factorTable, replicateTable, splitTable, cellTable,
		attributeTable, contentTable, evidenceTable, definitionTable, seriesTable, scoreEchoTable,
		predictionTable, predictionEchoTable, membershipTable,
	}
	derivedTables = []*table{scorePackTable, splitPackTable, overlapTable}
	summedTables  = slices.Concat(factTables, derivedTables)
)

func (tb *table) width() int { return strings.Count(tb.columns, ",") + 1 }

// keyOf is the key of a row's group.
func (tb *table) keyOf(row []any) int64 {
	if tb == scorePackTable {
		return codec.ScoreKey(int32(integer(row[0])), int32(integer(row[1])))
	}
	return integer(row[tb.key.column]) >> tb.key.shift
}

func integer(value any) int64 {
	if n, small := value.(int32); small {
		return int64(n)
	}
	n, _ := value.(int64)
	return n
}

// keysOf lists, in order, the groups whose key column has one of some values. It is never nil.
func keysOf[ID int32 | int64](tb *table, ids ...ID) []int64 {
	keys := make([]int64, 0, len(ids)>>min(tb.key.shift, 8)+1)
	for _, id := range ids {
		if key := int64(id) >> tb.key.shift; len(keys) == 0 || keys[len(keys)-1] != key {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// selectGroups selects the rows of some groups, or if keys is nil of all.
func (tb *table) selectGroups(keys []int64) (query string, args []any) {
	query = `SELECT ` + tb.columns + ` FROM ` + tb.name
	if keys == nil || tb.key == oneGroup {
		return query + ` NOT INDEXED`, nil
	}
	column := strings.Split(tb.columns, ", ")[tb.key.column]
	switch {
	case tb.key.shift == 0:
		query += ` WHERE ` + column + ` ` + inList
	case column == "id":
		query = fmt.Sprintf(`SELECT %s FROM (SELECT value AS k FROM json_each(?))
			CROSS JOIN %s ON id BETWEEN k << %[3]d AND ((k + 1) << %[3]d) - 1`, tb.columns, tb.name, tb.key.shift)
	default:
		query += fmt.Sprintf(` WHERE %s >> %d %s`, column, tb.key.shift, inList)
	}
	return query, []any{idList(keys)}
}
