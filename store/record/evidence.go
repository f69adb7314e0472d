package record

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Held columns that have a meaning of their own. Users add others with --hold.
const (
	TrainCases   = "train_cases"
	Outcome      = "outcome"
	TuningBudget = "tuning_budget"
	Units        = "units"
)

// Evidence is what the cells of a comparison must share on a split. A zero field is unrecorded.
type Evidence struct {
	Cases       Digest // the test cases' ids; only predictions have them
	Truth       Digest // their outcomes
	Checksum    int64  // of Cases with Truth; see Checksum
	Fingerprint string // the user's own digest of the test cases
	NTest       int64  `db:"n_test"`
	NTrain      int64  `db:"n_train"`
	Held        Held
}

// Held is the values of held columns by folded name, as a JSON object with sorted keys; or "".
type Held string

// NewHeld encodes the values that are not blank.
func NewHeld(values map[string]string) Held {
	values = maps.Clone(values)
	maps.DeleteFunc(values, func(_, v string) bool { return v == "" })
	if len(values) == 0 {
		return ""
	}
	text, _ := json.Marshal(values) // a map of strings always encodes
	return Held(text)
}

// Values decodes h.
func (h Held) Values() map[string]string {
	values := map[string]string{}
	if h != "" {
		_ = json.Unmarshal([]byte(h), &values) // made by NewHeld, and checked by the schema
	}
	return values
}

// Definition is what a strategy must keep from family to family. An empty field is unrecorded.
type Definition struct {
	Blocks         string // as made by Blocks
	Implementation string
}

// Blocks puts a list of block names joined by + into one order.
func Blocks(list string) string { return strings.Join(BlockNames(list), "+") }

// BlockNames splits a list of block names joined by +, and sorts them.
func BlockNames(list string) []string {
	var names []string
	for name := range strings.SplitSeq(list, "+") {
		if name = Label(name); name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// merger fills blanks from a second record and remembers the first field on which the two disagree.
type merger struct{ differs string }

func merge[T comparable](m *merger, field string, a, b T) T {
	var blank T
	if a != blank && b != blank && a != b {
		m.differs = cmp.Or(m.differs, field)
	}
	return cmp.Or(a, b)
}

func (m *merger) evidence(a, b Evidence) Evidence {
	held := a.Held.Values()
	other := b.Held.Values()
	for _, name := range slices.Sorted(maps.Keys(other)) {
		held[name] = merge(m, name, held[name], other[name])
	}
	return Evidence{
		Cases:       merge(m, "case", a.Cases, b.Cases),
		Truth:       merge(m, "truth", a.Truth, b.Truth),
		Checksum:    merge(m, "truth", a.Checksum, b.Checksum),
		Fingerprint: merge(m, "cases", a.Fingerprint, b.Fingerprint),
		NTest:       merge(m, "n_test", a.NTest, b.NTest),
		NTrain:      merge(m, "n_train", a.NTrain, b.NTrain),
		Held:        NewHeld(held),
	}
}

func (m *merger) definition(a, b Definition) Definition {
	return Definition{
		Blocks:         merge(m, "blocks", a.Blocks, b.Blocks),
		Implementation: merge(m, "implementation", a.Implementation, b.Implementation),
	}
}
