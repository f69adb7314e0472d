package main

import (
	"strings"
	"testing"
)

func TestCellMeansAreThoseOfCells(t *testing.T) {
	short := studyOf(t, "folds.csv")
	short.ok("plan", "add", short.file("plan.toml", "splits = 20\n"))
	studies := []study{exampleScores(t), short}
	for _, name := range line("failed-fits.csv missing-scores.csv two-families.csv folds.csv") {
		studies = append(studies, studyOf(t, name))
	}
	for _, s := range studies {
		cells := s.rows("cells")
		means := s.rows("sql", "SELECT * FROM cell_means JOIN conditions USING (benchmark, condition)")
		describe := func(r row) string {
			var fields []string
			for _, name := range line("metric n snr family strategy noise_block replicates mean") {
				fields = append(fields, r[name])
			}
			return strings.Join(fields, "|")
		}
		listed := map[string]bool{}
		for _, r := range means {
			listed[describe(r)] = true
		}
		for _, r := range cells {
			if !listed[describe(r)] || len(means) != len(cells) {
				t.Fatalf("cells has %d rows, among them %s; cell_means has %v", len(cells), describe(r), listed)
			}
		}
	}
}

func TestDifferencesGiveTheEstimatesOfContrast(t *testing.T) {
	s := exampleScores(t)
	var wants []want
	for _, c := range s.rows(line("contrast --baseline block_a")...) {
		wants = append(wants, want{
			"n": c["n"], "snr": c["snr"], "family": c["family"], "strategy": c["strategy"],
			"estimate": c.number("estimate"), "low": c.number("conf_low"),
		})
	}
	s.gives([]string{"sql", `SELECT n, snr, family, strategy, avg(difference) AS estimate, t_low(difference) AS low
		FROM differences JOIN conditions USING (benchmark, condition)
		WHERE baseline = 'block_a' AND noise_block = 'none' GROUP BY 1, 2, 3, 4`}, wants...)
}

func TestTypedParameters(t *testing.T) {
	studyOf(t, "base.csv").gives([]string{
		"sql",
		"SELECT typeof(:a) || :a || '.' AS a, :b = 0.1 + 0.2 AS b, typeof(:c) AS c, :d IS NULL AS d, :e < 5 AS e",
		"--param", "a:text= 7 ", "--param", "b:number=0.30000000000000004", "--param", ":c:number=007",
		"--param", "d:null=", "--param", "e:text=1",
	}, want{"a": "text 7 .", "b": "1", "c": "integer", "d": "1", "e": "0"})
}
