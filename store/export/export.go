// Package export writes a benchmark's current facts as plain tables. Beside each table stands a
// mapping, so that ingest reads the folder back with no flags.
package export

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"ceteris/stats/metric"
	"ceteris/store"
	"ceteris/store/input"
	"ceteris/store/record"
)

// Benchmark is what there is to export of one benchmark.
type Benchmark struct {
	Name  string
	Facts *record.Batch
	Plans []store.Plan
	Runs  []store.Run
}

// Read takes a benchmark from a snapshot.
func Read(s *store.Snapshot, name string) Benchmark {
	return Benchmark{Name: name, Facts: s.Current(name), Plans: s.Plans(name), Runs: s.Runs(name)}
}

// Write puts a benchmark's tables, plans and list of runs in an existing folder, and names the files.
func (b Benchmark) Write(folder string, format Format) (names []string, err error) {
	e := newExporter(b.Facts)
	e.addScores()
	err = e.addPredictions()
	e.addMemberships()
	texts := map[string][]byte{}
	numbers := map[input.Kind]int{}
	for _, t := range e.tables {
		name := string(t.kind)
		if numbers[t.kind]++; numbers[t.kind] > 1 {
			name += fmt.Sprint("-", numbers[t.kind])
		}
		if err == nil {
			err = t.write(filepath.Join(folder, name+"."+string(format)), format)
		}
		if err == nil {
			texts[name+".mapping.toml"], err = toml.Marshal(t.mapping)
		}
		names = append(names, name+"."+string(format))
	}
	for i, p := range b.Plans {
		name := fmt.Sprintf("plan-version-%d.toml", i+1)
		if &b.Plans[i] == store.InForce(b.Plans) {
			name = "plan.toml"
		}
		texts[name], names = []byte(p.TOML), append(names, name)
	}
	if err == nil {
		texts["runs.toml"], err = marshalRuns(b.Runs)
	}
	for name, text := range texts {
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name), text, 0o666)
		}
	}
	return append(names, "runs.toml"), err
}

func marshalRuns(runs []store.Run) ([]byte, error) {
	type file struct {
		Path   string `toml:"path"`
		Size   int64  `toml:"size"`
		SHA256 string `toml:"sha256"`
	}
	type run struct {
		Run         int64  `toml:"run"`
		At          string `toml:"at"`
		Arguments   string `toml:"arguments"`
		Note        string `toml:"note,omitempty"`
		RetractedAt string `toml:"retracted_at,omitempty"`
		Files       []file `toml:"files,omitempty"`
	}
	list := make([]run, len(runs))
	for i, r := range runs {
		list[i] = run{Run: r.ID, At: r.At, Arguments: r.Arguments, Note: r.Note, RetractedAt: r.RetractedAt}
		for _, f := range r.Files {
			list[i].Files = append(list[i].Files, file(f))
		}
	}
	return toml.Marshal(map[string][]run{"runs": list})
}

// exporter sorts facts into tables. Facts share a table only if they have the same columns and
// need the same mapping, because a blank does not always mean the same as an absent column.
type exporter struct {
	*record.Batch
	evidenceColumns []column
	held            []map[string]string // by evidence
	splitOrder      []int
	tables          []*table
	scoreTables     []*table // by replicate; nil if it has no scores
	byShape         map[string]*table
}

func newExporter(b *record.Batch) *exporter {
	e := &exporter{Batch: b, byShape: map[string]*table{}, splitOrder: make([]int, len(b.Splits.Rows))}
	e.scoreTables = make([]*table, len(b.Replicates.Rows))
	splits := make([]int32, len(b.Splits.Rows))
	for i := range splits {
		splits[i] = int32(i)
	}
	slices.SortFunc(splits, func(i, j int32) int {
		p, q := b.Splits.Rows[i], b.Splits.Rows[j]
		r, s := b.Replicates.Rows[p.Replicate], b.Replicates.Rows[q.Replicate]
		return cmp.Or(b.Conditions[r.Condition].Compare(b.Conditions[s.Condition]), record.Compare(r.Label, s.Label),
			record.Compare(p.Label, q.Label))
	})
	for position, split := range splits {
		e.splitOrder[split] = position
	}
	e.findEvidenceColumns()
	return e
}

func (e *exporter) compareCells(i, j int32) int {
	c, d := e.Cells.Rows[i], e.Cells.Rows[j]
	return cmp.Or(e.Conditions[c.Condition].Compare(e.Conditions[d.Condition]), c.Compare(d.Model))
}

// table finds or starts the table for a replicate's facts of one shape. The factors' columns come first.
func (e *exporter) table(kind input.Kind, replicate int32, columns []column, mapping input.Mapping) *table {
	columns = e.withAttributes(kind, replicate, columns)
	shape := fmt.Sprintf("%s %#v", kind, mapping)
	for _, c := range columns {
		shape += fmt.Sprintf(" %q %d", c.name, c.kind)
	}
	if e.byShape[shape] == nil {
		mapping.Condition, mapping.AsWritten = e.Factors, []string{"*"} // its questions have been answered
		e.yieldToFactors(columns, &mapping)
		e.byShape[shape] = &table{kind: kind, columns: columns, mapping: mapping}
		e.tables = append(e.tables, e.byShape[shape])
	}
	return e.byShape[shape]
}

// directions declares those that a name does not tell, or tells otherwise.
func (e *exporter) directions(m *input.Mapping) {
	for _, used := range e.Metrics {
		switch used.Better {
		case metric.DirectionOf(used.Name):
		case metric.Lower:
			m.LowerIsBetter = append(m.LowerIsBetter, used.Name)
		case metric.Higher:
			m.HigherIsBetter = append(m.HigherIsBetter, used.Name)
		case metric.Neither:
			m.NoDirection = append(m.NoDirection, used.Name)
		}
	}
}
