package record

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Factor is one setting of a condition, such as n=200.
type Factor struct{ Name, Value string }

// Condition is a set of factors, sorted by name. Results are never pooled across conditions.
type Condition []Factor

// NewCondition sorts factors and leaves out those that do not apply, whose value is empty.
func NewCondition(factors ...Factor) Condition {
	c := slices.DeleteFunc(slices.Clone(factors), func(f Factor) bool { return f.Value == "" })
	slices.SortFunc(c, func(a, b Factor) int { return Compare(a.Name, b.Name) })
	return c
}

// String is the condition's label, such as "n=200, snr=low". Different conditions never share one.
func (c Condition) String() string {
	pairs := make([]string, len(c))
	for i, f := range c {
		pairs[i] = quoteIfAmbiguous(f.Name) + "=" + quoteIfAmbiguous(f.Value)
	}
	return strings.Join(pairs, ", ")
}

func quoteIfAmbiguous(s string) string {
	if strings.ContainsAny(s, `,="`) {
		return strconv.Quote(s)
	}
	return s
}

// Value is the named factor's value, or "" where it does not apply.
func (c Condition) Value(name string) string {
	for _, f := range c {
		if f.Name == name {
			return f.Value
		}
	}
	return ""
}

// Compare orders conditions factor by factor.
func (c Condition) Compare(d Condition) int {
	return slices.CompareFunc(c, d, func(a, b Factor) int {
		return cmp.Or(Compare(a.Name, b.Name), Compare(a.Value, b.Value))
	})
}

// Model is what was fitted. With a condition it makes a cell.
type Model struct {
	Family     string
	Strategy   string
	NoiseBlock string `db:"noise_block"`
}

// String names the model for people: "tree/late", or "tree/late with noise block 200".
func (m Model) String() string {
	s := m.Family + "/" + m.Strategy
	if m.NoiseBlock != NoNoise && m.NoiseBlock != "" {
		s += " with noise block " + m.NoiseBlock
	}
	return s
}

// Label is the model's label in a role: RoleFamily, RoleStrategy or RoleNoiseBlock.
func (m Model) Label(role string) string {
	switch role {
	case RoleFamily:
		return m.Family
	case RoleStrategy:
		return m.Strategy
	}
	return m.NoiseBlock
}

// Compare orders models by family, strategy and noise block.
func (m Model) Compare(n Model) int {
	if order := Compare(m.Family, n.Family); order != 0 {
		return order
	}
	return cmp.Or(Compare(m.Strategy, n.Strategy), CompareNoise(m.NoiseBlock, n.NoiseBlock))
}

// Covers reports whether m, whose empty roles mean "all", includes the model n.
func (m Model) Covers(n Model) bool {
	return (m.Family == "" || m.Family == n.Family) &&
		(m.Strategy == "" || m.Strategy == n.Strategy) &&
		(m.NoiseBlock == "" || m.NoiseBlock == n.NoiseBlock)
}
