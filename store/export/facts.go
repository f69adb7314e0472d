package export

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"ceteris/stats/metric"
	"ceteris/store/input"
	"ceteris/store/record"
)

// fact is the row that a column reads from. Its int32 fields are indexes into the batch.
type fact struct {
	split, evidence, definition int32
	model                       record.Model

	label string  // the metric, or the role
	value float64 // of a score
	// The columns of a prediction, and the case that the row is about.
	columns []metric.Column
	ids     []string
	index   int
}

func textColumn(name string, text func(*fact) string) column {
	return column{name: name, kind: textKind, text: text}
}

func (e *exporter) replicateOf(f *fact) int32 { return e.Splits.Rows[f.split].Replicate }

// keyColumns leaves out the roles that a model leaves empty, which for a membership mean "all".
func (e *exporter) keyColumns(model record.Model) (columns []column) {
	for _, name := range e.Factors {
		columns = append(columns, textColumn(name, func(f *fact) string {
			return e.Conditions[e.Replicates.Rows[e.replicateOf(f)].Condition].Value(name)
		}))
	}
	columns = append(columns,
		textColumn("replicate", func(f *fact) string { return e.Replicates.Rows[e.replicateOf(f)].Label }),
		textColumn("split", func(f *fact) string { return e.Splits.Rows[f.split].Label }))
	for _, c := range []column{
		textColumn("family", func(f *fact) string { return f.model.Family }),
		textColumn("strategy", func(f *fact) string { return f.model.Strategy }),
		textColumn("noise_block", func(f *fact) string { return f.model.NoiseBlock }),
	} {
		if c.text(&fact{model: model}) != "" {
			columns = append(columns, c)
		}
	}
	return columns
}

// findEvidenceColumns makes a column for each thing that any score or prediction records.
func (e *exporter) findEvidenceColumns() {
	count := func(n int64) string {
		if n == 0 {
			return ""
		}
		return strconv.FormatInt(n, 10)
	}
	names := map[string]string{}
	for _, evidence := range e.Evidence.Rows {
		e.held = append(e.held, evidence.Held.Values())
		maps.Copy(names, e.held[len(e.held)-1])
	}
	candidates := []column{
		textColumn("cases", func(f *fact) string { return e.Evidence.Rows[f.evidence].Fingerprint }),
		{name: "n_test", kind: countKind, text: func(f *fact) string {
			return count(e.Evidence.Rows[f.evidence].NTest)
		}},
		{name: "n_train", kind: countKind, text: func(f *fact) string {
			return count(e.Evidence.Rows[f.evidence].NTrain)
		}},
		textColumn("blocks", func(f *fact) string { return e.Definitions.Rows[f.definition].Blocks }),
		textColumn("implementation", func(f *fact) string { return e.Definitions.Rows[f.definition].Implementation }),
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		candidates = append(candidates, textColumn(name, func(f *fact) string { return e.held[f.evidence][name] }))
	}
	e.evidenceColumns = slices.DeleteFunc(candidates, func(c column) bool {
		for i := range max(len(e.Evidence.Rows), len(e.Definitions.Rows)) {
			if c.text(&fact{
				evidence: int32(i % len(e.Evidence.Rows)), definition: int32(i % len(e.Definitions.Rows)),
			}) != "" {
				return false
			}
		}
		return true
	})
}

// recordedColumns are the evidence, and the mapping that any table of results needs.
func (e *exporter) recordedColumns() (columns []column, mapping input.Mapping) {
	for _, name := range e.Held {
		if slices.ContainsFunc(e.evidenceColumns, func(c column) bool { return c.name == name }) {
			mapping.Hold = append(mapping.Hold, name)
		}
	}
	e.directions(&mapping)
	return e.evidenceColumns, mapping
}

func (e *exporter) addScores() {
	slices.SortFunc(e.Series, func(a, b record.Series) int {
		return cmp.Or(record.Compare(e.Metrics[a.Metric].Name, e.Metrics[b.Metric].Name),
			e.compareCells(a.Cell, b.Cell))
	})
	// A failed fit is written as a blank. If some were marked as failed, a rule marks them again, and the scores that
	// were only blank go into a table without that rule.
	anyMarked := slices.ContainsFunc(e.Series, func(series record.Series) bool {
		return slices.ContainsFunc(series.Scores, func(s record.Score) bool { return s.Status == record.Marked })
	})
	blankTables := make([]*table, len(e.scoreTables))
	for _, series := range e.Series {
		model, name := e.Cells.Rows[series.Cell].Model, e.Metrics[series.Metric].Name
		slices.SortFunc(series.Scores, func(a, b record.Score) int {
			return e.splitOrder[a.Split] - e.splitOrder[b.Split]
		})
		byTable := map[*table][]record.Score{}
		for _, s := range series.Scores {
			replicate, tables, marks := e.Splits.Rows[s.Split].Replicate, e.scoreTables, anyMarked
			if anyMarked && s.Status == record.Blank {
				tables, marks = blankTables, false
			}
			if tables[replicate] == nil {
				recorded, mapping := e.recordedColumns()
				if marks {
					mapping.Failed = []string{"value="}
				}
				tables[replicate] = e.table(input.Scores, replicate, slices.Concat(e.keyColumns(model), []column{
					textColumn("metric", func(f *fact) string { return f.label }),
					{name: "value", kind: numberKind, number: func(f *fact) float64 { return f.value }},
				}, recorded), mapping)
			}
			byTable[tables[replicate]] = append(byTable[tables[replicate]], s)
		}
		for t, scores := range byTable {
			t.parts = append(t.parts, func(emit func(*fact)) error {
				f := fact{model: model, label: name}
				for _, s := range scores {
					if f.split, f.evidence, f.definition, f.value = s.Split, s.Evidence, s.Definition,
						s.Value; s.Status != record.Result {
						f.value = math.NaN()
					}
					emit(&f)
				}
				return nil
			})
		}
	}
}

var caseColumn = textColumn("case", func(f *fact) string { return f.ids[f.index] })

// eachCase emits a fact once for each of some cases.
func (e *exporter) eachCase(f fact, cases record.Digest, content ...record.Digest) part {
	return func(emit func(*fact)) (err error) {
		f := f // so that what is decoded is not kept
		if f.ids, err = record.DecodeCases(e.Content[cases]); err != nil {
			return err
		}
		if f.columns, err = e.decode(content...); err != nil {
			return err
		}
		if slices.ContainsFunc(f.columns, func(c metric.Column) bool { return len(c.Values) != len(f.ids) }) {
			return fmt.Errorf("%w: predictions do not fit their cases; run ceteris verify", record.ErrDamaged)
		}
		for f.index = range f.ids {
			emit(&f)
		}
		return nil
	}
}

func (e *exporter) decode(content ...record.Digest) (all []metric.Column, err error) {
	for _, digest := range content {
		columns, err := record.DecodeColumns(e.Content[digest])
		if err != nil {
			return nil, err
		}
		all = append(all, columns...)
	}
	return all, nil
}

// addPredictions has ingest compute the same metrics again, which gives their scores back their case ids.
func (e *exporter) addPredictions() error {
	computed := map[[2]int32][]string{}
	for _, series := range e.Series {
		for _, s := range series.Scores {
			if key := [2]int32{series.Cell, s.Split}; e.Evidence.Rows[s.Evidence].Cases != "" {
				computed[key] = append(computed[key], e.Metrics[series.Metric].Name)
			}
		}
	}
	slices.SortFunc(e.Predictions, func(a, b record.Prediction) int {
		return cmp.Or(e.compareCells(a.Cell, b.Cell), e.splitOrder[a.Split]-e.splitOrder[b.Split])
	})
	for _, p := range e.Predictions {
		evidence, model := e.Evidence.Rows[p.Evidence], e.Cells.Rows[p.Cell].Model
		stored, err := e.decode(evidence.Truth, p.Data)
		if err != nil {
			return err
		}
		columns := append(e.keyColumns(model), caseColumn)
		for i, c := range stored {
			columns = append(columns, valueColumn(i, c))
		}
		recorded, mapping := e.recordedColumns()
		mapping.Metric, mapping.Positive = append([]string{}, computed[[2]int32{p.Cell, p.Split}]...), p.Positive
		if p.Status == record.Marked {
			mapping.Failed = []string{"case!="} // every row
		}
		t := e.table(input.Predictions, e.Splits.Rows[p.Split].Replicate, append(columns, recorded...), mapping)
		t.parts = append(t.parts,
			e.eachCase(fact{split: p.Split, evidence: p.Evidence, definition: p.Definition, model: model},
				evidence.Cases, evidence.Truth, p.Data))
	}
	return nil
}

func valueColumn(i int, c metric.Column) column {
	if c.Labels == nil {
		return column{
			name: c.Name, kind: numberKind, number: func(f *fact) float64 { return f.columns[i].Values[f.index] },
		}
	}
	return textColumn(c.Name, func(f *fact) string {
		if x := f.columns[i].Values[f.index]; !math.IsNaN(x) {
			return f.columns[i].Labels[int(x)]
		}
		return ""
	})
}

func (e *exporter) addMemberships() {
	slices.SortFunc(e.Memberships, func(a, b record.Membership) int {
		return cmp.Or(e.splitOrder[a.Split]-e.splitOrder[b.Split], a.Model.Compare(b.Model),
			cmp.Compare(a.Role, b.Role))
	})
	for _, m := range e.Memberships {
		columns := append(e.keyColumns(m.Model), textColumn("role", func(f *fact) string { return f.label }),
			caseColumn)
		t := e.table(input.Memberships, e.Splits.Rows[m.Split].Replicate, columns, input.Mapping{})
		t.parts = append(t.parts, e.eachCase(fact{split: m.Split, model: m.Model, label: m.Role}, m.Cases))
	}
}
