// Package input turns files, as researchers have them, into a validated record.Batch. It never
// sees the warehouse.
//
// Rows take one road, whatever their format or number, with a plain value between any two stages:
//
//	bytes → rows (table) → Binding (binding) → Blocks (parse) → Batch (build) → questions (diagnose)
//
// This package finds the files, wires the stages and sums up. Where the reading is certain it reads,
// and where it is not it asks: it never guesses and adds a note.
package input

import (
	"cmp"
	"context"
	"io"
	"slices"

	"ceteris/store/input/binding"
	"ceteris/store/input/build"
	"ceteris/store/input/diagnose"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
	"ceteris/store/input/remedy"
	"ceteris/store/record"
)

// Mapping says how to read files.
type Mapping = mapping.Mapping

// Kind is what a table holds.
type Kind = binding.Kind

// The kinds of table.
const (
	Scores      = binding.Scores
	Predictions = binding.Predictions
	Memberships = binding.Memberships
)

// Request is what to read, and how.
type Request struct {
	Paths        []string // files, folders, or - for Stdin
	Stdin        io.Reader
	Mapping      Mapping
	MappingFiles []string // files or built-in names, which Mapping adds to or overrides
	Known        record.Known
	Planned      []string // factors of the plan: a free column of such a name is a factor
	Warehouse    string   // the database's path, which must not be opened as an input

	// MetricsSelect lets Mapping.Metric name the metrics of scores too. Those are not computed.
	MetricsSelect bool
	// Progress, if set, is told the bytes read so far, by one goroutine at a time. The total
	// is 0 if a pipe is among the inputs. When reading ends, well or not, both are 0.
	Progress func(done, total int64)
}

// Read reads and checks everything that request names. A mistake in the request is a
// record.UsageError, and what only the user can settle is remedy.Questions. Word errors with remedy.Word.
func Read(ctx context.Context, request Request) (*record.Batch, *Summary, error) {
	r := newReader(request)
	defer r.close()
	if err := r.prepare(); err != nil {
		return nil, nil, err
	}
	parts, err := parse.Collect(r.tasks(ctx, request.Progress))
	if request.Progress != nil {
		request.Progress(0, 0)
	}
	if err = cmp.Or(err, r.checkRulesApplied(), r.checkSomeRows(parts)); err != nil {
		return nil, nil, err
	}
	built, err := build.Build(ctx, build.Input{
		Files: r.allFiles(), Bindings: r.bindings, Parts: parts, Scope: r.scope, MetricsSelect: request.MetricsSelect,
	})
	if err != nil {
		return nil, nil, err
	}
	facts := &diagnose.Facts{Scope: r.scope, Tables: r.tables(parts), Files: r.seen, Result: built}
	if built.Conflict != nil {
		return nil, nil, remedy.Questions{diagnose.Explain(built.Conflict, built.Batch, r.tasks(ctx, nil))}
	}
	if err := cmp.Or(diagnose.Check(facts), r.checkMetricsUsed(built.Batch)); err != nil {
		return nil, nil, err
	}
	return built.Batch, r.summary(facts, parts), nil
}

// checkMetricsUsed reports a metric to compute with nothing to compute it from.
func (r *reader) checkMetricsUsed(batch *record.Batch) error {
	averaged := list.Keep(batch.Metrics, func(m record.Metric) bool { return m.Computed })
	unused := list.Without(r.request.Mapping.Metric, record.MetricName,
		list.Each(averaged, func(m record.Metric) string { return m.Name }))
	if r.request.MetricsSelect || len(unused) == 0 || len(batch.Series) == 0 ||
		slices.ContainsFunc(r.bindings, (*binding.Binding).Predicts) {
		return nil
	}
	name := unused[0]
	return remedy.Usagef("%s says what to compute from predictions, and these files hold scores; "+
		"to take only one column of scores use %s, or for rows, %s",
		remedy.Metric.Is(name), remedy.Map.Is("value="+name), remedy.Where.Is("metric="+name))
}
