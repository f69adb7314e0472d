package parse

import (
	"slices"

	"ceteris/store/input/binding"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// attributes follows the columns with no role, each until it varies within a replicate.
type attributes struct {
	all      []*attribute
	meltSlot int

	// The last row seen.
	fileRow   int64
	replicate int32
}

type attribute struct {
	column       binding.Column
	tracked      bool // it is evidence too, so a blank records nothing and 100.0 is 100
	decimalComma bool
	varies       bool
	values       map[int32]string // by the part's replicate

	lastReplicate int32
	lastField     []byte
}

func newAttributes(b *binding.Binding) attributes {
	follow := func(col binding.Column) *attribute {
		return &attribute{
			column: col, tracked: slices.Contains(mapping.TrackedRoles, col.Folded), decimalComma: b.DecimalComma,
			values: map[int32]string{}, lastReplicate: -1,
		}
	}
	return attributes{all: list.Each(binding.MeltedFirst(b.Attributes), follow), meltSlot: b.MeltSlot}
}

func (s *attributes) observe(fields [][]byte, fileRow int64, replicate int32) {
	again := fileRow == s.fileRow && replicate == s.replicate
	s.fileRow, s.replicate = fileRow, replicate
	for _, a := range s.all {
		if again && a.column.Slot < s.meltSlot {
			break
		}
		if !a.varies {
			a.observe(replicate, fields[a.column.Slot])
		}
	}
}

func (s *attributes) found() (found []record.Attribute) {
	for _, a := range s.all {
		if a.varies || len(a.values) > 0 {
			found = append(found, record.Attribute{Name: a.column.Folded, Varies: a.varies, Values: a.values})
		}
	}
	return found
}

func (a *attribute) observe(replicate int32, text []byte) {
	if replicate == a.lastReplicate && string(text) == string(a.lastField) {
		return
	}
	a.lastReplicate, a.lastField = replicate, append(a.lastField[:0], text...)
	known, seen := a.values[replicate]
	if seen && known == string(text) {
		return
	}
	if text = field.Tidy(text); a.decimalComma {
		text = field.WithPoint(text)
	}
	value := string(text)
	if a.tracked {
		if field.IsMissing(text) {
			return
		}
		value = field.Canonical(value)
	}
	// Text too long for a label, such as a log, describes no replicate.
	if a.varies = seen && known != value || len(value) > field.MaxLabel; a.varies {
		a.values = nil
		return
	}
	a.values[replicate] = value
}
