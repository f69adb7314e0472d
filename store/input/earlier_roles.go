package input

import (
	"slices"

	"github.com/pelletier/go-toml/v2"

	"ceteris/store/record"
)

// RoleOfColumn is the role whose labels a file's column gave in earlier runs. It is "" unless that
// column alone gave them, and never had another part.
func RoleOfColumn(readings []record.Reading, column string) (role string) {
	column = record.Name(column)
	for _, stored := range readings {
		var earlier reading
		if toml.Unmarshal([]byte(stored.Rules), &earlier) != nil || earlier.Columns[column] == "" {
			continue
		}
		part := earlier.Columns[column]
		if role != "" && role != part || !slices.Contains(record.Roles, part) {
			return ""
		}
		for other, otherPart := range earlier.Columns {
			if other != column && otherPart == part {
				return ""
			}
		}
		role = part
	}
	return role
}

// ReadWith reports whether each of a run's readings had a rule for each of some changes.
func ReadWith(readings []record.Reading, changes []record.Change) bool {
	for _, stored := range readings {
		var earlier reading
		if toml.Unmarshal([]byte(stored.Rules), &earlier) != nil {
			return false
		}
		for _, c := range changes {
			if !slices.ContainsFunc(earlier.Rules.Relabel, func(text string) bool {
				rule, _ := record.ParseRelabel(text)
				isOfColumn := record.Name(rule.Column) == record.Name(c.Column) ||
					RoleOfColumn([]record.Reading{stored}, rule.Column) == c.Column
				return isOfColumn && rule.Old == c.Old && rule.New == c.New
			}) {
				return false
			}
		}
	}
	return len(readings) > 0
}
