package parse

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ceteris/store/advice"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// This file reads the labels of the current row. Memos call it once for each distinct value.

// text is the label in a column.
func (c *Cursor) text(col binding.Column) (string, error) {
	text := field.Tidy(c.Row.Fields[col.Slot])
	return string(text), field.CheckLength(col.Name, text)
}

// mostGrouped bounds the labels that are kept for the question about thousands.
const mostGrouped = 1000

// setting is a label that may be a number, and so may have a decimal comma.
func (c *Cursor) setting(col binding.Column) (string, error) {
	text, err := c.text(col)
	if c.Binding.DecimalComma {
		if field.MayGroupThousands(text) && len(c.grouped) < mostGrouped {
			c.grouped = append(c.grouped, Tally{Column: col, Labels: []Sighting{{Label: text, Place: c.Place}}})
		}
		text = string(field.WithPoint([]byte(text)))
	}
	return text, err
}

func checkKey(role string, col binding.Column, text []byte) error {
	if !record.IsNoLabel(role, string(text)) {
		return field.CheckLength(col.Name, text)
	}
	return field.Errorf(col.Name,
		"the %s is %s; fill it in, or if the row is a total or a note, leave it out with %s",
		role, cmp.Or(string(text), "empty"), advice.Where.To(col.Name+"!="))
}

// appendKey appends the label of a key role, whose columns are joined by slashes.
func (c *Cursor) appendKey(label []byte, role string, columns []binding.Column) ([]byte, error) {
	for i, col := range columns {
		text := field.Tidy(c.Row.Fields[col.Slot])
		if err := checkKey(role, col, text); err != nil {
			return nil, err
		}
		if i > 0 {
			label = append(label, '/')
		}
		label = append(label, text...)
	}
	return label, nil
}

// Key is the label of a key role, or absent if the table has no column for it.
func (c *Cursor) Key(role, absent string) (string, error) {
	columns := c.Binding.Roles[role]
	if len(columns) == 0 {
		return c.Binding.Renamed(c.Row, role, absent), nil
	}
	var buffer [64]byte
	label, err := c.appendKey(buffer[:0], role, columns)
	return c.Binding.Renamed(c.Row, role, string(label)), err
}

// Condition is the row's condition.
func (c *Cursor) Condition() (record.Condition, error) {
	factors := make([]record.Factor, len(c.Binding.Factors))
	for i, col := range c.Binding.Factors {
		value, err := c.setting(col)
		if err != nil {
			return nil, err
		}
		factors[i] = record.Factor{Name: c.Binding.FactorNames[i], Value: value}
	}
	return record.NewCondition(factors...), nil
}

// Metric is the metric that the row names, or "" if the columns' names do.
func (c *Cursor) Metric() (string, error) {
	name, err := c.Key(mapping.Metric, "")
	return record.MetricName(name), err
}

// Model is the row's model.
func (c *Cursor) Model() (m record.Model, err error) {
	absent := record.Model{Family: record.DefaultLabel, Strategy: record.DefaultLabel, NoiseBlock: record.NoNoise}
	if c.Binding.Kind == binding.Memberships {
		absent = record.Model{} // all
	}
	if m.Family, err = c.Key(mapping.Family, absent.Family); err != nil {
		return m, err
	}
	if m.Strategy, err = c.Key(mapping.Strategy, absent.Strategy); err != nil {
		return m, err
	}
	if m.NoiseBlock = absent.NoiseBlock; c.Binding.Has(mapping.NoiseBlock) {
		m.NoiseBlock, err = c.noiseBlock()
	}
	m.NoiseBlock = c.Binding.Renamed(c.Row, mapping.NoiseBlock, m.NoiseBlock)
	return m, err
}

func (c *Cursor) noiseBlock() (string, error) {
	var parts []string
	for _, col := range c.Binding.Roles[mapping.NoiseBlock] {
		text, err := c.setting(col)
		if err != nil {
			return "", err
		}
		parts = append(parts, record.NoiseBlock(text))
	}
	if !slices.ContainsFunc(parts, func(part string) bool { return part != record.NoNoise }) {
		return record.NoNoise, nil
	}
	return strings.Join(parts, "/"), nil
}

func (c *Cursor) provenance() (p Provenance, err error) {
	recorded := func(col binding.Column) string {
		text, failure := c.setting(col)
		if err = cmp.Or(err, failure); field.IsMissing([]byte(text)) {
			return ""
		}
		return text
	}
	one := func(role string) string {
		if !c.Binding.Has(role) {
			return ""
		}
		return recorded(c.Binding.Roles[role][0])
	}
	count := func(role string) int64 {
		text := one(role)
		x, ok := record.Number(text)
		if text != "" && (!ok || x < 0 || x != math.Trunc(x) || x > 1<<53) {
			err = cmp.Or(err, field.Errorf(c.Binding.Roles[role][0].Name,
				"%.60q is not a number of cases; write a whole number, or leave it empty", text))
		}
		return int64(x)
	}
	p.Evidence = record.Evidence{
		Fingerprint: one(mapping.Cases), NTest: count(mapping.NTest), NTrain: count(mapping.NTrain),
	}
	p.Definition = record.Definition{Implementation: one(mapping.Implementation)}
	if c.Binding.Has(mapping.Blocks) { // a list, which may be longer than a label
		if blocks := field.Tidy(c.Row.Fields[c.Binding.Roles[mapping.Blocks][0].Slot]); !field.IsMissing(blocks) {
			p.Definition.Blocks = record.Blocks(c.Binding.Rules.JoinedByPlus(string(blocks)))
			p.BlockList = Sighting{Label: string(blocks), Place: c.Place}
		}
	}
	if len(c.Binding.Held) > 0 {
		held := map[string]string{}
		for _, col := range c.Binding.Held {
			if held[col.Folded] = recorded(col); col.Folded != record.TrainCases {
				held[col.Folded] = field.Canonical(held[col.Folded])
			}
		}
		p.Evidence.Held = record.NewHeld(held)
	}
	return p, err
}

// membershipRole reads what the row's case was used for.
func (c *Cursor) membershipRole() (string, error) {
	col := c.Binding.Roles[mapping.Membership][0]
	text, err := c.text(col)
	role := strings.ToLower(text)
	if err != nil || slices.Contains([]string{record.Train, record.Test, record.Preprocess, record.Tune}, role) {
		return role, err
	}
	return "", field.Errorf(col.Name, "%q is not train, test, preprocess or tune; say which it is with %s",
		text, advice.Relabel.To(col.Name+":"+text+"=ROLE"))
}
