// Package input turns files, as researchers have them, into a validated record.Batch. It never
// sees the warehouse.
//
// Rows take one road, whatever their format or number, with a plain value between any two stages:
//
//	bytes → rows (table) → Binding (binding) → Blocks (parse) → Batch (build) → questions (ask)
//
// This package finds the files, wires the stages and sums up. Where the reading is certain it reads,
// and where it is not it asks: it never guesses and adds a note.
package input

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"ceteris/store/advice"
	"ceteris/store/input/ask"
	"ceteris/store/input/binding"
	"ceteris/store/input/build"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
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

	// Afresh leaves aside how earlier runs read their files.
	Afresh bool
	// Selection is tests like those of Mapping.Where, which the caller will apply to the results. Those on
	// a column that reading has to ask about, or melts, are applied to the rows instead.
	Selection []string
	// MetricsSelect lets Mapping.Metric name the metrics of scores too. Those are not computed.
	MetricsSelect bool
	// Progress, if set, is told the bytes read so far, by one goroutine at a time. The total
	// is 0 if a pipe is among the inputs. When reading ends, well or not, both are 0.
	Progress func(done, total int64)
}

// Read reads and checks everything that request names. A mistake in the request is a
// record.UsageError, and what only the user can settle is advice.Questions. Word errors with advice.Spell.
func Read(ctx context.Context, request Request) (*record.Batch, *Summary, error) {
	r := newReader(request)
	defer r.close()
	if err := r.prepare(); err != nil {
		return nil, nil, err
	}
	batch, summary, err := r.read(ctx)
	for r.filterBySelection(err) || r.dropSuperseded(err) {
		if err = r.compileRules(); err != nil {
			return nil, nil, err
		}
		batch, summary, err = r.read(ctx)
	}
	return batch, summary, r.earlier.explain(err)
}

func (r *reader) read(ctx context.Context) (*record.Batch, *Summary, error) {
	parts, err := parse.Collect(r.tasks(ctx, r.request.Progress))
	if r.request.Progress != nil {
		r.request.Progress(0, 0)
	}
	facts := &ask.Facts{
		Scope: r.scope, Tables: r.tables(parts), Files: r.seen, Exports: r.finder.exports, Given: r.given,
		BlockLists: parse.BlockLists(parts),
	}
	if err == nil {
		facts.Matched = advice.Union(list.Each(parts, func(p *parse.Part) []advice.Choice { return p.Matched })...)
		if err = cmp.Or(r.checkRulesApplied(), r.checkSomeRows(parts)); err != nil {
			return nil, nil, err
		}
		facts.Result, err = build.Build(ctx, build.Input{
			Files: r.allFiles(), Bindings: r.bindings, Parts: parts, Scope: r.scope,
			MetricsSelect: r.request.MetricsSelect,
		})
	}
	if err != nil {
		return nil, nil, cmp.Or(ctx.Err(), ask.BesideFault(facts, err))
	}
	idle := r.markStandIns(facts.Batch)
	if err := cmp.Or(ask.Check(facts, r.tasks(ctx, nil)), r.checkMetricsUsed(facts.Batch)); err != nil {
		return nil, nil, err
	}
	facts.Batch.Readings = r.readings(facts.Tables)
	summary := r.summary(facts, parts)
	summary.Notes, summary.Superseded = append(summary.Notes, idle...), r.superseded
	for _, name := range r.superseded {
		summary.Notes = append(summary.Notes,
			advice.Textf("%s is not computed, as most splits have one test case", name))
	}
	return facts.Batch, summary, nil
}

// markStandIns applies the rules that name a model's stand-in for failed fits, and points out those that were given in
// this call and matched nothing.
func (r *reader) markStandIns(batch *record.Batch) (idle []advice.Text) {
	var done []string
	for _, b := range r.bindings {
		for _, s := range b.Rules.StandIns {
			if text := s.Setting.Value(); !slices.Contains(done, text) {
				if done = append(done, text); !s.Mark(batch) && slices.Contains(r.request.Mapping.Failed, text) {
					idle = append(idle, advice.Textf("%s matched no score", s.Setting))
				}
			}
		}
	}
	return idle
}

// filterBySelection moves into the rules those tests of the selection that must act on the rows, and reports
// whether there were some. They are on a column that err offers to filter, or on one that was melted away.
func (r *reader) filterBySelection(err error) bool {
	columnOf := func(test string) string {
		name, _, _ := strings.Cut(test, "=")
		return record.Name(strings.TrimSuffix(name, "!"))
	}
	var columns []string
	for _, offered := range advice.Offered(err) {
		if offered.Name == advice.Where {
			columns = append(columns, columnOf(offered.Value()))
		}
	}
	for _, b := range r.bindings {
		columns = append(columns, list.Each(b.Melted, func(c binding.Column) string { return c.Folded })...)
	}
	more := list.Keep(r.request.Selection, func(test string) bool {
		return slices.Contains(columns, columnOf(test)) && !slices.Contains(r.request.Mapping.Where, test)
	})
	r.request.Mapping.Where, r.filters = slices.Concat(r.request.Mapping.Where, more), append(r.filters, more...)
	return more != nil
}

// dropSuperseded takes out of the request each metric that a later one replaces, and reports whether there were some.
func (r *reader) dropSuperseded(err error) bool {
	more := ask.Superseded(err, r.request.Mapping.Metric)
	if more == nil {
		return false
	}
	r.request.Mapping.Metric = list.Keep(r.request.Mapping.Metric,
		func(name string) bool { return !slices.Contains(more, name) })
	r.superseded = append(r.superseded, more...)
	return true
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
	return advice.Usagef("%s says what to compute from predictions, and these files hold scores; "+
		"to take only one column of scores use %s, or for rows, %s",
		advice.Metric.To(name), advice.Map.To("value="+name), advice.Where.To("metric="+name))
}
