package input

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ceteris/store/record"
)

// This file reads the labels of the current row. Memos call it once for each distinct value.

// text is the label in a column.
func (c *cursor) text(col column) (string, error) {
	field := tidy(c.row[col.slot])
	return string(field), checkLength(col, field)
}

func checkLength(col column, field []byte) error {
	if len(field) > maxLabel {
		return col.errorf("%.30q... is longer than %d bytes, which is the limit for a label", field, maxLabel)
	}
	return nil
}

// setting is a label that may be a number, and so may have a decimal comma.
func (c *cursor) setting(col column) (string, error) {
	text, err := c.text(col)
	if c.decimalComma {
		text = string(withPoint([]byte(text)))
	}
	return text, err
}

func checkKey(role string, col column, field []byte) error {
	na := string(field) == "NA" && (role == roleReplicate || role == roleSplit || role == roleCase)
	if len(field) > 0 && !na {
		return checkLength(col, field)
	}
	return col.errorf("the %s is %s; fill it in, or if the row is a total or a note, leave it out with %s",
		role, cmp.Or(string(field), "empty"), flagWith("where", col.name+"!="))
}

// appendKey appends the label of a key role, whose columns are joined by slashes.
func (c *cursor) appendKey(label []byte, role string, columns []column) ([]byte, error) {
	for i, col := range columns {
		field := tidy(c.row[col.slot])
		if err := checkKey(role, col, field); err != nil {
			return nil, err
		}
		if i > 0 {
			label = append(label, '/')
		}
		label = append(label, field...)
	}
	return label, nil
}

// key is the label of a key role, or absent if the table has no column for it.
func (c *cursor) key(role, absent string) (string, error) {
	columns := c.roles[role]
	if len(columns) == 0 {
		return absent, nil
	}
	var buffer [64]byte
	label, err := c.appendKey(buffer[:0], role, columns)
	return string(label), err
}

func (c *cursor) condition() (record.Condition, error) {
	factors := make([]record.Factor, len(c.factors))
	for i, col := range c.factors {
		value, err := c.setting(col)
		if err != nil {
			return nil, err
		}
		factors[i] = record.Factor{Name: c.factorNames[i], Value: value}
	}
	return record.NewCondition(factors...), nil
}

func (c *cursor) model() (m record.Model, err error) {
	absent := record.Model{Family: record.DefaultLabel, Strategy: record.DefaultLabel, NoiseBlock: record.NoNoise}
	if c.kind == Memberships {
		absent = record.Model{} // all
	}
	if m.Family, err = c.key(roleFamily, absent.Family); err != nil {
		return m, err
	}
	if m.Strategy, err = c.key(roleStrategy, absent.Strategy); err != nil {
		return m, err
	}
	if m.NoiseBlock = absent.NoiseBlock; c.has(roleNoise) {
		m.NoiseBlock, err = c.noiseBlock()
	}
	return m, err
}

func (c *cursor) noiseBlock() (string, error) {
	var parts []string
	for _, col := range c.roles[roleNoise] {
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

// provenance is how a result came about.
type provenance struct {
	evidence   record.Evidence
	definition record.Definition
}

func (c *cursor) provenance() (p provenance, err error) {
	recorded := func(col column) string {
		text, failure := c.setting(col)
		if err = cmp.Or(err, failure); isMissing([]byte(text)) {
			return ""
		}
		return text
	}
	one := func(role string) string {
		if !c.has(role) {
			return ""
		}
		return recorded(c.roles[role][0])
	}
	count := func(role string) int64 {
		text := one(role)
		x, ok := record.Number(text)
		if text != "" && (!ok || x < 0 || x != math.Trunc(x) || x > 1<<53) {
			err = cmp.Or(err, c.roles[role][0].errorf("%.60q is not a number of cases; write a whole number, or leave it empty", text))
		}
		return int64(x)
	}
	p.evidence = record.Evidence{Fingerprint: one(roleCases), NTest: count(roleNTest), NTrain: count(roleNTrain)}
	p.definition = record.Definition{Implementation: one(roleImplementation)}
	if c.has(roleBlocks) { // a list, which may be longer than a label
		if blocks := tidy(c.row[c.roles[roleBlocks][0].slot]); !isMissing(blocks) {
			p.definition.Blocks = record.Blocks(string(blocks))
		}
	}
	if len(c.held) > 0 {
		held := map[string]string{}
		for _, col := range c.held {
			if held[col.folded] = recorded(col); col.folded != record.TrainCases {
				held[col.folded] = canonical(held[col.folded])
			}
		}
		p.evidence.Held = record.NewHeld(held)
	}
	return p, err
}

// membershipRole reads what the row's case was used for.
func (c *cursor) membershipRole() (string, error) {
	col := c.roles[roleRole][0]
	text, err := c.text(col)
	if role := strings.ToLower(text); err != nil || slices.Contains([]string{record.Train, record.Test, record.Preprocess, record.Tune}, role) {
		return role, err
	}
	return "", col.errorf("%q is not train, test, preprocess or tune; say which it is with %s", text, flagWith("relabel", col.name+":"+text+"=ROLE"))
}
