package phrase

import (
	"regexp"
	"strings"

	"ceteris/cmd/internal/list"
	"ceteris/query"
	"ceteris/store/record"
)

// ShortName names a model without commas, so that it can stand in a list: "svm/early with noise 50".
func ShortName[T any](roles []Role[T], row T) string {
	family := string(query.Families)
	others := Without(Without(Without(roles, family), NoiseBlock), PairRole)
	labels := list.Map(append(Only(roles, family), others...), func(r Role[T]) string { return r.Of(row) })
	model := list.Join(" with ", list.Join("/", labels...), Name(Only(roles, NoiseBlock), row))
	return list.Join(" on ", Name(Only(roles, PairRole), row), model)
}

var defaultRole = regexp.MustCompile(`(^|[\s(])` + record.DefaultLabel + `/|/` + record.DefaultLabel + `($|[\s.,;)])`)

// WithoutDefaults shortens the names of models in a study that has no families, or no strategies.
func WithoutDefaults(text string) string {
	if !strings.Contains(text, record.DefaultLabel) {
		return text
	}
	return defaultRole.ReplaceAllString(text, "$1$2")
}

// PairRole heads the two levels that an interaction compares.
const PairRole = "pair"

// PairOf names the two levels that a row compares.
func PairOf(across query.Axis, e *query.Estimate) (first, second string) {
	return LevelName(across, across.Level(e.Model, e.Condition)), LevelName(across, e.Versus)
}

// PairName is "svm − forest".
func PairName(across query.Axis, e *query.Estimate) string {
	first, second := PairOf(across, e)
	return first + " − " + second
}

// LevelName says what a level is of, unless it names a model.
func LevelName(axis query.Axis, level string) string {
	switch {
	case axis == query.AllCells:
		return WithoutDefaults(level)
	case IsRole(axis):
		return level
	case axis == query.NoiseBlocks:
		return list.Either(level == record.NoNoise, "no noise", "noise "+level)
	}
	return list.Either(level == "", "no "+string(axis), string(axis)+"="+level)
}

// AverageLevel is in brackets, since a family or a level can be called average.
const AverageLevel = "(average)"

// ConditionName is never empty.
func ConditionName(c record.Condition) string {
	if len(c) == 0 {
		return "no factors"
	}
	return c.String()
}

// Role is one of the labels that name a row, such as its family.
type Role[T any] struct {
	Head string
	Of   func(T) string
}

// ModelRoles is family, strategy and noise block, less those that only ever hold their default.
func ModelRoles[T any](rows []T, model func(T) record.Model) []Role[T] {
	var roles []Role[T]
	for _, r := range []struct {
		Role[T]
		usual string
	}{
		{Role[T]{string(query.Families), func(row T) string { return model(row).Family }}, record.DefaultLabel},
		{Role[T]{string(query.Strategies), func(row T) string { return model(row).Strategy }}, record.DefaultLabel},
		{Role[T]{NoiseBlock, func(row T) string { return model(row).NoiseBlock }}, record.NoNoise},
	} {
		if value, same := list.Shared(rows, r.Of); !same || value != r.usual && value != "" {
			roles = append(roles, r.Role)
		}
	}
	return roles
}

// NoiseBlock heads the role of the noise block.
const NoiseBlock = "noise block"

// Name is a row's labels as a phrase: "tree, late, noise Z".
func Name[T any](roles []Role[T], row T) string {
	return list.Join(", ", list.Map(roles, func(r Role[T]) string {
		switch value := r.Of(row); {
		case value == "":
			return ""
		case r.Head == NoiseBlock && value == record.NoNoise:
			return "no noise"
		case r.Head == NoiseBlock:
			return "noise " + value
		default:
			return value
		}
	})...)
}

// Only keeps the role with this head.
func Only[T any](roles []Role[T], head string) []Role[T] {
	return list.Filter(roles, func(r Role[T]) bool { return r.Head == head })
}

// Without drops the role with this head.
func Without[T any](roles []Role[T], head string) []Role[T] {
	return list.Filter(roles, func(r Role[T]) bool { return r.Head != head })
}
