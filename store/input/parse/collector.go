package parse

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// Collect reads every row.
func Collect(tasks Tasks) ([]*Part, error) {
	var used usage
	collectors, err := Scan(tasks, func(at *Cursor) *collector { return newCollector(at, &used) })
	err = cmp.Or(used.check(), err)
	return list.Each(collectors, (*collector).part), err
}

// collector is the sink that makes a Part.
type collector struct {
	at     *Cursor
	b      *binding.Binding
	fields [][]byte // of the cursor's row

	conditions  *field.Memo[record.Condition]
	replicates  *field.Memo[record.Replicate]
	splits      *field.Memo[record.Split]
	series      *field.Memo[Series]
	provenances *field.Memo[Provenance]
	cases       caseState

	attributes attributes
	tallies    tallies
	marks      map[int32]*DecimalMarks
	sampled    []SampleRow
	firstChunk int // of the sample

	open   Block // being filled
	blocks []*Block
	rows   int64
	used   *usage
}

func newCollector(at *Cursor, used *usage) *collector {
	b := at.Binding
	c := &collector{
		at: at, b: b, fields: at.Row.Fields, used: used, marks: map[int32]*DecimalMarks{}, attributes: newAttributes(b),
	}
	models, context := b.ColumnsOf(mapping.ModelRoles...), slices.Concat(b.ColumnsOf(mapping.ContextRoles...), b.Held)
	splits, names := b.ColumnsOf(mapping.Replicate, mapping.Split), b.ColumnsOf(mapping.Metric, mapping.Membership)
	c.conditions = field.NewMemo(at.Condition, binding.Slots(b.Factors))
	c.replicates = field.NewMemo(c.replicate, binding.Slots(b.Factors, b.Roles[mapping.Replicate]))
	c.splits = field.NewMemo(c.split, binding.Slots(b.Factors, splits))
	c.series = field.NewMemo(c.seriesOfRow, binding.Slots(b.Factors, models, names))
	c.provenances = field.NewMemo(at.provenance, binding.Slots(context))
	c.cases.units = field.NewMemo(c.unit, binding.Slots(b.Factors, splits, models, names, context, b.Strays))
	c.cases.isLabel = list.Each(b.ValueNames, func(role string) bool {
		return role == metric.Cluster || role == mapping.Metric
	})
	c.cases.columns = b.Roles[mapping.Case]
	if b.Kind != binding.Memberships {
		c.tallies = newTallies(b.Others)
	}
	return c
}

func (c *collector) part() *Part {
	metrics := list.Each(c.b.Values, func(col binding.Column) string {
		return record.MetricName(c.b.Renamed(c.at.Row, mapping.Metric, record.MetricName(col.Name)))
	})
	return &Part{
		Binding: c.b, Rows: c.rows, Blocks: c.blocks,
		Conditions: c.conditions.Values, Replicates: c.replicates.Values, Splits: c.splits.Values,
		Series: c.series.Values, Metrics: metrics, Provenances: c.provenances.Values,
		Units: c.cases.units.Values, CaseIDs: c.cases.ids, Texts: c.cases.texts,
		Attributes: c.attributes.found(), Tallies: c.tallies.all, Marks: c.marks, Matched: c.b.Matched(c.at.Row),
		Sample: c.sampled, firstChunk: c.firstChunk, Grouped: c.at.grouped,
	}
}

func (c *collector) replicate() (r record.Replicate, err error) {
	if r.Condition, err = c.conditions.Find(c.fields); err == nil {
		r.Label, err = c.at.Key(mapping.Replicate, record.FirstLabel)
	}
	return r, err
}

func (c *collector) split() (s record.Split, err error) {
	if s.Replicate, err = c.replicates.Find(c.fields); err == nil {
		s.Label, err = c.at.Key(mapping.Split, record.FirstLabel)
	}
	return s, err
}

func (c *collector) seriesOfRow() (s Series, err error) {
	if s.Cell.Condition, err = c.conditions.Find(c.fields); err != nil {
		return s, err
	}
	if s.Cell.Model, err = c.at.Model(); err != nil {
		return s, err
	}
	switch c.b.Kind {
	case binding.Memberships:
		s.Name, err = c.at.membershipRole()
	case binding.Scores:
		s.Name, err = c.at.Metric()
	}
	return s, err
}

func (c *collector) Add() error {
	if c.rows++; c.b.Kind == binding.Scores {
		return c.addScores()
	}
	return c.addCase()
}

func (c *collector) EndChunk() {
	if len(c.open.Scores) > 0 || len(c.open.Cases) > 0 {
		c.used.add(&c.open)
		c.blocks = append(c.blocks, c.open.take(c.at.chunk, c.at.Place.File))
	}
}

func (c *collector) endBlock() error {
	c.EndChunk()
	return c.used.check()
}

func (c *collector) addScores() error {
	split, err := c.splits.Find(c.fields)
	if err != nil {
		return err
	}
	series, err := c.series.Find(c.fields)
	if err != nil {
		return err
	}
	c.observe(split)
	values, row := c.b.Values, c.at.Row
	marked, provenance := row.AnyHolds(c.b.FailedRow), int32(-1)
	for i := range values {
		col := &values[i]
		score := Score{
			Series: series*int32(len(values)) + int32(i), Split: split, Provenance: -1, Line: c.at.Place.Line,
			Value: Marked,
		}
		if !marked && !row.AnyHoldsFor(c.b.FailedValue, c.fields[col.Slot]) {
			if score.Value, err = c.score(col); err != nil {
				return err
			}
			score.Value = c.markedIfBlank(score.Value)
		}
		if score.Value <= record.MaxScore { // a failed fit is evidence of nothing
			if provenance < 0 {
				if provenance, err = c.provenances.Find(c.fields); err != nil {
					return err
				}
				c.tallies.count(c.fields, c.at.Place)
				c.sample(split, series, 0)
			}
			score.Provenance = provenance
		}
		if c.open.Scores = append(c.open.Scores, score); len(c.open.Scores) == BlockRows {
			if err := c.endBlock(); err != nil {
				return err
			}
		}
	}
	return nil
}

// markedIfBlank lets the test value= find every way of writing no result, such as inf or a dash.
func (c *collector) markedIfBlank(x float64) float64 {
	if IsBlank(x) && c.at.Row.AnyHoldsFor(c.b.FailedValue, nil) {
		return Marked
	}
	return x
}

func (c *collector) observe(split int32) {
	if len(c.attributes.all) > 0 {
		c.attributes.observe(c.fields, c.at.FileRow, c.splits.Values[split].Replicate)
	}
}

func (c *collector) score(col *binding.Column) (float64, error) {
	text := c.fields[col.Slot]
	x, ok := c.number(text)
	if ok && !(math.Abs(x) > record.MaxScore) {
		return x, nil
	}
	help := ifFailed(mapping.Value, text)
	if ok {
		return 0, field.Errorf(col.Name, "%.60s is beyond the limit of ±%g; %s",
			string(field.Tidy(text)), record.MaxScore, help)
	}
	if !c.b.Has(mapping.Value) { // its name alone made it a metric
		help = advice.Textf("%s; if the column is no score, add %s or %s",
			help, advice.DropColumn.To(col.Name), advice.Condition.To(col.Name))
	}
	if texts := c.meltedTexts(); texts != nil && len(texts) < len(c.b.Melted) {
		help = advice.Textf("%s; if %s took columns that hold no scores, add %s",
			help, advice.Melt, advice.DropColumn.Each(texts))
		return 0, field.NotANumber(texts[0], text, help)
	}
	return 0, field.NotANumber(col.Name, text, help)
}

// meltedTexts names the melted columns that hold no number in this row.
func (c *collector) meltedTexts() (names []string) {
	for _, col := range c.b.Melted {
		text := c.fields[col.Slot]
		if _, ok := c.number(text); !ok && !c.at.Row.AnyHoldsFor(c.b.FailedValue, text) {
			names = append(names, col.Name)
		}
	}
	return names
}

func ifFailed(column string, text []byte) advice.Text {
	mark := advice.Failed.To(fmt.Sprintf("%s=%.60s", column, field.Tidy(text)))
	return advice.Textf("if it stands for a failed fit, add %s", mark)
}

// number reads a result, and notes its decimal mark.
func (c *collector) number(text []byte) (float64, bool) {
	if !c.b.DecimalComma {
		return field.Score(text)
	}
	x, ok := field.Score(field.WithPoint(text))
	marks := c.marks[c.at.Place.File]
	if marks == nil {
		marks = &DecimalMarks{}
		c.marks[c.at.Place.File] = marks
	}
	if ok && marks.Point == 0 && bytes.IndexByte(text, '.') >= 0 {
		marks.Point = c.at.Place.Line
	}
	if ok && marks.Comma == 0 && bytes.IndexByte(text, ',') >= 0 {
		marks.Comma = c.at.Place.Line
	}
	return x, ok
}
