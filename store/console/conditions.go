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
	spellings       map[string]bool
	numbers, wholes bool // all its values are
}

// conditionsView defines the view conditions, given the distinct names and values of the factors.
func conditionsView(factors [][]any) string {
	byName := map[string]*factorColumn{}
	for _, row := range factors {
		name, _ := row[0].(string)
		value, _ := row[1].(string)
		f := byName[strings.ToLower(name)]
		if f == nil {
			f = &factorColumn{name: name, spellings: map[string]bool{}, numbers: true, wholes: true}
			byName[strings.ToLower(name)] = f
		}
		_, isNumber := record.Number(value)
		_, err := strconv.ParseInt(value, 10, 64)
		if err != nil && !strings.ContainsAny(value, ".eE") {
			isNumber = false // a longer integer, such as a seed, would lose digits
		}
		f.spellings[quote(name, "'")], f.numbers, f.wholes = true, f.numbers && isNumber, f.wholes && err == nil
	}

	selection := []string{"b.name AS benchmark", "k.label AS condition"}
	for _, folded := range slices.SortedFunc(maps.Keys(byName), record.Compare) {
		f := byName[folded]
		name := f.name
		if folded == "benchmark" || folded == "condition" {
			for name = "condition_" + name; byName[strings.ToLower(name)] != nil; {
				name = "condition_" + name
			}
		}
		spellings := strings.Join(slices.Sorted(maps.Keys(f.spellings)), ", ")
		selection = append(selection, "CAST((SELECT value FROM main.factor WHERE condition = k.id AND name IN ("+
			spellings+")) AS "+f.sqlType()+") AS "+quote(name, `"`))
	}
	return "CREATE TEMP VIEW conditions AS SELECT " + strings.Join(selection, ", ") +
		" FROM main.condition k JOIN main.benchmark b ON b.id = k.benchmark"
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
