package parse

import (
	"math"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/mapping"
)

// caseState is what a collector needs only for predictions and memberships.
type caseState struct {
	units   *field.Memo[Unit]
	columns []binding.Column // of the case id
	ids     field.Dictionary
	label   []byte // a case id being put together

	isLabel    []bool // by value column: it names something, even if it looks like a number
	texts      field.Dictionary
	textValues []float64 // what each stands for
}

func (c *collector) unit() (u Unit, err error) {
	if u.Split, err = c.splits.Find(c.fields); err != nil {
		return u, err
	}
	if u.Series, err = c.series.Find(c.fields); err != nil {
		return u, err
	}
	for _, col := range c.b.Strays {
		u.Strays = append(u.Strays, string(field.Tidy(c.fields[col.Slot])))
	}
	u.Provenance, err = c.provenances.Find(c.fields)
	return u, err
}

func (c *collector) addCase() error {
	u, err := c.cases.units.Find(c.fields)
	if err != nil {
		return err
	}
	label, err := c.at.appendKey(c.cases.label[:0], mapping.Case, c.cases.columns)
	if err != nil {
		return err
	}
	if cap(label) != cap(c.cases.label) {
		c.cases.label = label
	}
	id, _ := c.cases.ids.Add(label)
	c.observe(c.cases.units.Values[u].Split)
	block, marked, hasResult := &c.open, c.at.Row.AnyHolds(c.b.FailedRow), false
	for i := range c.b.Values {
		text, x := c.fields[c.b.Values[i].Slot], Marked
		if c.cases.isLabel[i] {
			if x, err = c.caseLabel(i, text, marked); err != nil {
				return err
			}
		} else if i < c.b.Outcomes || !marked && !c.at.Row.AnyHoldsFor(c.b.FailedValue, text) {
			if x, err = c.caseValue(i, text); err != nil {
				return err
			}
			hasResult, x = hasResult || i >= c.b.Outcomes && !IsBlank(x), c.markedIfBlank(x)
		}
		block.Values = append(block.Values, x)
	}
	if hasResult {
		c.tallies.count(c.fields, c.at.Place)
		c.sample(c.cases.units.Values[u].Split, c.cases.units.Values[u].Series, id)
	}
	row, line := int32(len(block.Cases)), c.at.Place.Line
	if n := len(block.jumps); n == 0 || block.jumps[n-1].line-block.jumps[n-1].row != line-row {
		block.jumps = append(block.jumps, jump{row: row, line: line})
	}
	if block.Units, block.Cases = append(block.Units, u), append(block.Cases, id); len(block.Cases) == BlockRows {
		return c.endBlock()
	}
	return nil
}

func (s *caseState) addText(text []byte) int32 {
	id, added := s.texts.Add(text)
	if added {
		x, ok := field.Number(text)
		if !ok {
			x = BoxText(id)
		}
		s.textValues = append(s.textValues, x)
	}
	return id
}

// caseLabel reads a cluster or a metric's name. Only a failed fit may lack its cluster.
func (c *collector) caseLabel(i int, text []byte, marked bool) (float64, error) {
	column, role := c.b.Values[i].Name, c.b.ValueNames[i]
	if text = field.Tidy(text); len(text) > 0 && string(text) != "NA" {
		return BoxText(c.cases.addText(text)), field.CheckLength(column, text)
	}
	last := c.fields[c.b.Values[len(c.b.Values)-1].Slot]
	if role == metric.Cluster && (marked || field.IsMissing(field.Tidy(last))) {
		return math.NaN(), nil
	}
	return 0, field.Errorf(column, "the %s is missing; fill it in, or leave out such rows with %s",
		role, advice.Where.To(column+"!="))
}

// caseValue reads the field of value column i.
func (c *collector) caseValue(i int, text []byte) (x float64, err error) {
	var ok bool
	if len(text) > 0 && text[0] <= '9' {
		x, ok = c.number(text)
	}
	if ok && !math.IsNaN(x) &&
		(text[len(text)-1] != '%' || i >= c.b.Outcomes && c.b.ValueNames[i] != metric.Prediction) {
		return x, nil // else 10% may name a class
	}
	column, role := c.b.Values[i].Name, c.b.ValueNames[i]
	id := c.cases.addText(field.Tidy(text))
	switch x = c.cases.textValues[id]; {
	case IsBlank(x) && i < c.b.Outcomes:
		return 0, field.Errorf(column, "the %s is missing; leave out cases with no outcome for every model, with %s",
			role, advice.Where.To(column+"!="))
	case IsBlank(x) || !math.IsNaN(x) || role == metric.Truth || role == metric.Prediction || role == metric.Event:
		return x, field.CheckLength(column, text)
	case role == metric.Time:
		return 0, field.NotANumber(column, text, advice.Textf("a time is a duration, such as days"))
	}
	if x, ok := field.Boolean(string(field.Tidy(text))); ok && !mapping.IsPrediction(role) {
		return x, nil
	}
	if x, ok := field.Score(text); ok {
		return x, nil
	}
	return 0, field.NotANumber(column, text,
		advice.Textf("if it stands for one, as yes may for 1, add %s; %s; if the column is no result, add %s",
			advice.Relabel.To(column+":"+string(field.Tidy(text))+"=NUMBER"), ifFailed(column, text),
			advice.DropColumn.To(column)))
}
