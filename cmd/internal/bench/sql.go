package main

import (
	"slices"
	"strings"
)

// selfJoin is the cookbook's, and groupByCell the one in the command's help.
const (
	selfJoin = `WITH differences AS (
  SELECT benchmark, metric, condition, family, replicate, avg(a.value - b.value) AS difference
  FROM scores a JOIN scores b USING (benchmark, metric, condition, replicate, split, family, noise_block)
  WHERE a.strategy = 'early' AND b.strategy = 'block_a' AND noise_block = 'none'
  GROUP BY benchmark, metric, condition, family, replicate)
` + meanDifference + `FROM differences GROUP BY benchmark, metric, condition, family`

	meanDifference = `SELECT metric, condition, family, count(difference) AS replicates, avg(difference) AS estimate `

	fromDifferences = meanDifference + `FROM differences
  WHERE strategy = 'early' AND baseline = 'block_a' AND noise_block = 'none'
  GROUP BY benchmark, metric, condition, family`

	groupByCell   = `SELECT condition, family, strategy, avg(value) AS mean FROM scores GROUP BY 1, 2, 3`
	fromCellMeans = `SELECT condition, family, strategy, mean FROM cell_means`
)

// DuckDB's table has the columns of the CSV file.
const (
	conditionLabel = `'n=' || n || ', snr=' || snr AS condition`

	duckSelfJoin = `WITH differences AS (
  SELECT metric, n, snr, family, replicate, avg(a.value - b.value) AS difference
  FROM scores a JOIN scores b USING (metric, n, snr, replicate, split, family)
  WHERE a.strategy = 'early' AND b.strategy = 'block_a' GROUP BY ALL)
SELECT ` + conditionLabel + `, family, count(difference) AS replicates, avg(difference) AS estimate
FROM differences GROUP BY metric, n, snr, family`

	duckGroupByCell = `SELECT ` + conditionLabel + `, family, strategy, avg(value) AS mean
FROM scores GROUP BY n, snr, family, strategy`
)

func sqlCases() (cases []benchmark) {
	// A question is asked of sqlite3 on a flat table, and of DuckDB.
	type question struct {
		flat, duck   string
		keys, values []string
	}
	contrast := question{selfJoin, duckSelfJoin, []string{"condition", "family"}, []string{"replicates", "estimate"}}
	means := question{groupByCell, duckGroupByCell, []string{"condition", "family", "strategy"}, []string{"mean"}}
	for _, c := range []struct {
		name, work, query string
		question
		flatTarget, duckTarget float64
	}{
		{"join", "`sql`: self-join", selfJoin, contrast, 1, 0},
		{"group", "`sql`: group by cell", groupByCell, means, 1, 0},
		{"cell-means", "`sql`: `cell_means`", fromCellMeans, means, 2, 0},
		{"differences", "`sql`: `differences`", fromDifferences, contrast, 0, 1},
	} {
		prepare := func(w *workspace) contest {
			s := w.million()
			ask := func(warehouse string) []string { return on(warehouse, "sql --format csv", c.query) }
			stored := w.stored(w.input(usualShape))
			contenders := []contender{
				{name: ceteris, command: ask(stored)},
				{name: sqlite3, command: shell(w.flat(s), c.flat), target: c.flatTarget},
				{name: "DuckDB", command: w.duckTable(s, "-c", c.duck), target: c.duckTarget},
				afterReplacing(ask(w.mended(usualShape))),
			}
			if c.query == c.flat {
				contenders = append(contenders,
					contender{name: "sqlite3, on the warehouse", command: shell(stored, c.flat)})
			} else if c.flatTarget == 0 {
				contenders = slices.Delete(contenders, 1, 2)
			}
			return contest{work: c.work, keys: c.keys, values: c.values, contenders: contenders}
		}
		cases = append(cases, benchmark{"target/sql-" + c.name, prepare})
	}
	return cases
}

// flat stores a study, once, in a plain SQLite table that has the columns of the view scores.
func (w *workspace) flat(s study) string {
	name, input := s.String()+".sqlite", w.csv(s)
	return w.once(name, func() {
		w.do(shell(name, strings.Replace(scoreTable, "TABLE scores", "TEMP TABLE file", 1),
			".import --skip 1 --schema temp "+input+" file",
			`CREATE TABLE scores AS SELECT 'default' AS benchmark, `+conditionLabel+`,
				replicate, split, family, strategy, 'none' AS noise_block, metric, value FROM file`))
	})
}
