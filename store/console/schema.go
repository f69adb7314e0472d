package console

import "context"

// Kinds of Entry.
const (
	View     = "view"
	Function = "function"
)

// Entry describes a view or a function.
type Entry struct {
	Kind    string
	Name    string
	Columns []string // a function's arguments
	About   string
}

var viewNotes = []struct{ name, about string }{
	{"scores", "one row for each current score; value is NULL where the fit failed"},
	{"score_history", "the current scores, and those that later runs replaced"},
	{"replicate_means", "each cell's mean over a replicate's splits; NULL if one of them failed"},
	{"cell_means", "each cell's mean over its complete replicates, as ceteris cells gives it"},
	{"differences", "strategy minus baseline in each replicate; NULL if either lacks a split or failed on one"},
	{"conditions", "each condition, with a column for each factor"},
	{"factors", "one row for each factor of each condition"},
	{"attributes", "one row for each attribute of each replicate"},
	{"metrics", "each metric, and whether lower or higher is better"},
	{"runs", "each command that changed the warehouse, and what it added"},
	{"run_files", "the files that each run read"},
	{"cases", "each case's role on a split; a NULL family, strategy or noise_block stands for all"},
	{"predictions", "each cell's prediction for each test case; probabilities, survival and case_scores are JSON"},
}

// Schema lists the views and the added functions.
func (c *Console) Schema(ctx context.Context) ([]Entry, error) {
	var entries []Entry
	for _, view := range viewNotes {
		var result gathered
		statement := Statement{text: "SELECT * FROM " + view.name + " LIMIT 0", tokens: []string{view.name}}
		if err := c.Query(ctx, statement, nil, &result); err != nil {
			return nil, err
		}
		entries = append(entries, Entry{View, view.name, result.columns, view.about})
	}
	for _, f := range functions {
		entries = append(entries, Entry{Function, f.name, f.arguments(), f.about})
	}
	return entries, nil
}
