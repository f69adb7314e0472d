package console

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"ceteris/store/record"
)

// factorColumn is a factor of any benchmark. SQL ignores case in a column's name, so one column
// serves all of a name's spellings.
type factorColumn struct {
	name            string
	numbers, wholes bool // all its values are
}

// conditionsTable gives the statements that make conditions, which is small enough to be a plain table.
func conditionsTable(conditions []*condition) string {
	byName := factorColumns(conditions)
	names := slices.SortedFunc(maps.Keys(byName), record.Compare)
	columns := []string{"benchmark TEXT", "condition TEXT"}
	for _, folded := range names {
		name := byName[folded].name
		if folded == "benchmark" || folded == "condition" {
			for name = "condition_" + name; byName[strings.ToLower(name)] != nil; {
				name = "condition_" + name
			}
		}
		columns = append(columns, quote(name, `"`)+" "+byName[folded].sqlType())
	}
	create := "DROP TABLE IF EXISTS temp.conditions; CREATE TEMP TABLE conditions (" + strings.Join(columns, ", ") +
		", UNIQUE (condition, benchmark))"
	if len(conditions) == 0 {
		return create
	}
	rows := make([]string, len(conditions))
	for i, c := range conditions {
		values := slices.Repeat([]string{"NULL"}, len(names))
		for _, factor := range c.Factors {
			values[slices.Index(names, strings.ToLower(factor.Name))] = quote(factor.Value, "'")
		}
		rows[i] = strings.Join(append([]string{quote(c.benchmark.name, "'"), quote(c.label, "'")}, values...), ",")
	}
	return create + "; INSERT INTO temp.conditions VALUES (" + strings.Join(rows, "),(") + ")"
}

// factorColumns is by name, in lower case.
func factorColumns(conditions []*condition) map[string]*factorColumn {
	byName := map[string]*factorColumn{}
	for _, c := range conditions {
		for _, factor := range c.Factors {
			f := byName[strings.ToLower(factor.Name)]
			if f == nil {
				f = &factorColumn{name: factor.Name, numbers: true, wholes: true}
				byName[strings.ToLower(factor.Name)] = f
			}
			_, isNumber := record.Number(factor.Value)
			_, err := strconv.ParseInt(factor.Value, 10, 64)
			if err != nil && !strings.ContainsAny(factor.Value, ".eE") {
				isNumber = false // a longer integer, such as a seed, would lose digits
			}
			f.name, f.numbers, f.wholes = min(f.name, factor.Name), f.numbers && isNumber, f.wholes && err == nil
		}
	}
	return byName
}

func (f *factorColumn) sqlType() string {
	switch {
	case f.wholes:
		return "INTEGER"
	case f.numbers:
		return "REAL"
	}
	return "TEXT"
}

func quote(text, mark string) string { return mark + strings.ReplaceAll(text, mark, mark+mark) + mark }
