package console

import (
	"context"
	"slices"
	"strings"

	"ceteris/store"
)

// servedView is a view that the file does not store. It joins short lists of labels to the long lists that hang
// from them, so SQLite applies a WHERE on the labels before anything is decoded.
type servedView struct {
	name   string
	tables []*table
	query  string
}

var servedViews = []servedView{
	{"cell_means", []*table{cellTable}, `
		SELECT benchmark, condition, family, strategy, noise_block, metric, replicates, mean FROM ceteris_cells`},
	{"differences", []*table{cellTable, baselineTable, differenceTable}, `
		SELECT benchmark, metric, condition, replicate, family, noise_block, strategy, baseline, difference
		FROM ceteris_cells c JOIN ceteris_baselines(c.position) b JOIN ceteris_differences(b.position)
		WHERE baseline <> strategy`},
	{"predictions", []*table{conditionTable, predictionSetTable, predictionTable}, `
		SELECT benchmark, condition, replicate, split, family, strategy, noise_block, case_id AS "case", case_id,
			truth, time, event, prediction, loss, probabilities, status, run, cluster, survival, case_scores
		FROM ceteris_conditions c JOIN ceteris_prediction_sets(c.position) s JOIN ceteris_predictions(s.position)`},
	{"cases", []*table{conditionTable, roleSetTable, caseTable}, `
		SELECT benchmark, condition, replicate, split, family, strategy, noise_block, role, case_id AS "case", case_id
		FROM ceteris_conditions c JOIN ceteris_role_sets(c.position) s JOIN ceteris_cases(s.position)`},
}

// addViews defines the served views that a statement names, and returns the text to run.
// It does so afresh for each statement, since they describe one snapshot.
func (c *Console) addViews(s Statement, snapshot *store.Snapshot) (string, error) {
	var stored gathered
	err := scan(context.Background(), c.conn,
		"SELECT lower(name) FROM main.sqlite_schema WHERE type IN ('table', 'view')", nil, &stored)
	if err != nil {
		return "", err
	}
	wanted := func(name string) bool { // a user's own view keeps its name
		return s.mentions(name) && !slices.ContainsFunc(stored.rows, func(row []any) bool { return row[0] == name })
	}
	text := s.text
	var statements []string
	for _, view := range servedViews {
		if wanted(view.name) {
			for _, t := range view.tables {
				statements = append(statements, "CREATE VIRTUAL TABLE IF NOT EXISTS temp."+t.name+" USING "+t.name)
			}
			statements = append(statements, "CREATE TEMP VIEW IF NOT EXISTS "+view.name+" AS "+view.query)
			text = withoutLookupsByIn(s.text)
		}
	}
	if statements != nil || wanted("conditions") {
		w, err := readContents(source{snapshot, c.plannedSplits})
		if err != nil {
			return "", err
		}
		for _, m := range c.modules {
			m.contents, m.plans = w, nil
		}
		if wanted("conditions") {
			statements = append(statements, conditionsTable(w.conditions))
		}
	}
	// Only the temporary schema can change, since the file is open read-only. SQLite also sorts in its cache.
	_, err = c.conn.ExecContext(context.Background(), "PRAGMA cache_size = -16000; PRAGMA query_only = off;"+
		strings.Join(append(statements, "PRAGMA query_only = on"), ";"), nil)
	return text, err
}
