package build

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// spelling makes one label of 1 and 1.0 where they come from different files or runs: a data frame
// writes the same id either way, depending on the format and on whether the column has a gap. The
// first spelling stands. Within one file they stay two labels, which the audit will point out.
type spelling struct {
	needed bool // some label ends in .0
	chosen map[roleLabel]string
	first  map[roleLabel]firstSpelling // by the label without .0
}

type roleLabel struct{ role, label string }

type firstSpelling struct {
	label string
	file  int32
}

const stored = -1 // in place of a file

func newSpelling(in Input) *spelling {
	s := &spelling{chosen: map[roleLabel]string{}, first: map[roleLabel]firstSpelling{}}
	see := func(labels ...string) {
		s.needed = s.needed || slices.ContainsFunc(labels, func(label string) bool { return asWhole(label) != label })
	}
	for _, p := range in.Parts {
		for _, r := range p.Replicates {
			see(r.Label)
		}
		for _, split := range p.Splits {
			see(split.Label)
		}
		for _, series := range p.Series {
			see(series.Cell.Family, series.Cell.Strategy, series.Cell.NoiseBlock)
		}
	}
	for _, labels := range in.Scope.Known.Labels {
		see(labels...)
	}
	for role, labels := range in.Scope.Known.Labels {
		for _, label := range labels {
			s.of(role, label, stored)
		}
	}
	return s
}

// asWhole drops the .0 from each whole number in a label, which may join several.
func asWhole(label string) string {
	if !strings.Contains(label, ".0") {
		return label
	}
	return strings.Join(list.Each(strings.Split(label, "/"), func(part string) string {
		if _, err := strconv.Atoi(strings.TrimSuffix(part, ".0")); err != nil {
			return part
		}
		return strings.TrimSuffix(part, ".0")
	}), "/")
}

func (s *spelling) of(role, label string, file int32) string {
	if !s.needed {
		return label
	}
	chosen, decided := s.chosen[roleLabel{role, label}]
	if !decided {
		key := roleLabel{role, asWhole(label)}
		first := cmp.Or(s.first[key], firstSpelling{label: label, file: file})
		if s.first[key], chosen = first, first.label; first.file == file {
			chosen = label
		}
		s.chosen[roleLabel{role, label}] = chosen
	}
	return chosen
}

func (s *spelling) ofModel(m record.Model, file int32) record.Model {
	return record.Model{
		Family: s.of(mapping.Family, m.Family, file), Strategy: s.of(mapping.Strategy, m.Strategy, file),
		NoiseBlock: s.of(mapping.NoiseBlock, m.NoiseBlock, file),
	}
}
