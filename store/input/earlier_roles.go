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
