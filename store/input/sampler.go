package input

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// sampler puts the rows of one group after another into the order of their cases. It keeps the last
// case set and outcomes, so the cells of a split pay for sorting and hashing them only once.
type sampler struct {
	*grouping

	members  []int32 // the cases, in bytewise order of their ids
	ids      []string
	position []int32 // by case: its index in members, if members has it there
	cases    record.Digest

	first []rowRef // by position: the row that stands
	taken []bool
	raw   [][]float64 // by value column, as the collector read them
	own   [][]float64 // room for the sample's columns

	outcomeNames []string // nil when the next fields are stale
	outcomeRaw   [][]float64
	outcomes     []metric.Column
	truth        record.Digest
	checksum     int64

	positiveSought string // in these outcomes
}

func (s *sampler) sample(g *group) error {
	rows := s.rows[g.start:g.end]
	if !s.hasSameCases(rows) {
		s.findCases(rows)
	}
	g.evidence = record.Evidence{Cases: s.cases, NTest: int64(len(s.members))}
	if g.role != "" {
		return nil
	}
	if err := s.gather(g, rows); err != nil {
		return err
	}
	s.findOutcomes(g.layout)
	g.evidence.Truth, g.evidence.Checksum = s.truth, s.checksum

	columns := slices.Clone(s.outcomes)
	for i := g.layout.outcomes; i < len(g.layout.values); i++ {
		for at, x := range s.raw[i] {
			if x == markedValue {
				g.status, s.raw[i][at] = record.Marked, math.NaN()
			} else if isBlank(x) {
				g.status = max(g.status, record.Blank)
			}
		}
		columns = append(columns, s.column(g.layout.valueNames[i], s.raw[i], s.raw[i]))
	}
	g.data, g.classes = s.put(record.EncodeColumns(columns[len(s.outcomes):])), classUseOf(columns)
	return s.score(g, metric.Sample{Columns: columns, Positive: g.layout.rules.positive})
}

func (s *sampler) has(id int32) bool {
	at := s.position[id]
	return int(at) < len(s.members) && s.members[at] == id
}

func (s *sampler) hasSameCases(rows []rowRef) bool {
	if len(rows) < len(s.members) {
		return false
	}
	clear(s.taken)
	for _, ref := range rows {
		b, row := s.locate(ref)
		if !s.has(b.cases[row]) {
			return false
		}
		s.taken[s.position[b.cases[row]]] = true
	}
	return !slices.Contains(s.taken, false)
}

func (s *sampler) findCases(rows []rowRef) {
	s.members, s.ids, s.outcomeNames = s.members[:0], s.ids[:0], nil
	for _, ref := range rows {
		if b, row := s.locate(ref); !s.has(b.cases[row]) {
			s.position[b.cases[row]] = int32(len(s.members))
			s.members = append(s.members, b.cases[row])
		}
	}
	slices.SortFunc(s.members, func(a, b int32) int { return strings.Compare(s.caseIDs[a], s.caseIDs[b]) })
	for at, id := range s.members {
		s.position[id], s.ids = int32(at), append(s.ids, s.caseIDs[id])
	}
	s.cases = s.put(record.EncodeCases(s.ids))
	s.taken, s.first = resize(s.taken, len(s.members)), resize(s.first, len(s.members))
}

// gather fills raw with the group's values.
func (s *sampler) gather(g *group, rows []rowRef) error {
	width := len(g.layout.values)
	s.raw = resize(s.raw, width)
	for i := range s.raw {
		s.raw[i] = resize(s.raw[i], len(s.members))
	}
	clear(s.taken)
	for _, ref := range rows {
		b, row := s.locate(ref)
		at, values := s.position[b.cases[row]], b.values[row*width:][:width]
		if s.taken[at] {
			if err := s.repeat(g, at, ref, values); err != nil {
				return err
			}
			continue
		}
		s.taken[at], s.first[at] = true, ref
		for i, x := range values {
			s.raw[i][at] = x
		}
	}
	return nil
}

// repeat takes a second row for one case. As with scores, equal values count once, a result beats
// a failure, and a marked failure beats a blank.
func (s *sampler) repeat(g *group, at int32, ref rowRef, values []float64) error {
	for i, next := range values {
		switch prior := s.raw[i][at]; {
		case isBlank(next):
		case isBlank(prior) || prior == markedValue:
			s.raw[i][at], s.first[at] = next, ref
		case next != markedValue && math.Float64bits(prior) != math.Float64bits(next):
			return &conflict{
				places: [2]record.Place{s.placeOf(s.first[at]), s.placeOf(ref)}, model: g.model, split: g.split,
				caseID: s.ids[at], what: g.layout.valueNames[i], values: [2]string{s.spell(prior), s.spell(next)},
			}
		}
	}
	return nil
}

func (s *sampler) spell(x float64) string {
	if id, ok := unboxText(x); ok {
		return s.texts[id]
	}
	return formatNumber(x)
}

func (s *sampler) findOutcomes(l *layout) {
	names, raw := l.valueNames[:l.outcomes], s.raw[:l.outcomes]
	sameBits := func(a, b []float64) bool {
		for i := range a {
			if math.Float64bits(a[i]) != math.Float64bits(b[i]) {
				return false
			}
		}
		return true
	}
	if s.outcomeNames == nil || !slices.Equal(names, s.outcomeNames) || !slices.EqualFunc(raw, s.outcomeRaw, sameBits) {
		s.outcomeNames, s.outcomes, s.truth, s.checksum = names, s.outcomes[:0], "", 0
		s.outcomeRaw, s.own = resize(s.outcomeRaw, len(raw)), resize(s.own, len(raw))
		for i, values := range raw {
			s.outcomeRaw[i], s.own[i] = append(s.outcomeRaw[i][:0], values...), resize(s.own[i], len(values))
			s.outcomes = append(s.outcomes, s.column(names[i], values, s.own[i]))
		}
		if len(names) > 0 {
			s.truth, s.checksum = s.put(record.EncodeColumns(s.outcomes)), record.Checksum(s.ids, s.outcomes)
		}
		s.positiveSought = ""
	}
	s.seekPositive(l.rules.positive)
}

// column makes a sample's column from raw values, in room, which may be raw itself. It is numbers
// if every value is a number, true or false, and otherwise it is text.
func (s *sampler) column(name string, raw, room []float64) metric.Column {
	column := metric.Column{Name: name, Values: room}
	isText := slices.ContainsFunc(raw, func(x float64) bool {
		id, boxed := unboxText(x)
		if !boxed {
			return false
		}
		_, ok := boolean(s.texts[id])
		return !ok
	})
	if !isText {
		for i, x := range raw {
			if id, boxed := unboxText(x); boxed {
				x, _ = boolean(s.texts[id])
			}
			room[i] = x
		}
		return column
	}
	labels := map[uint64]float64{} // their indexes, by the bits of the raw value
	for _, x := range raw {
		if !isBlank(x) {
			labels[math.Float64bits(x)] = 0
		}
	}
	for bits := range labels {
		column.Labels = append(column.Labels, s.spell(math.Float64frombits(bits)))
	}
	slices.Sort(column.Labels)
	column.Labels = slices.Compact(column.Labels)
	for bits := range labels {
		at, _ := slices.BinarySearchFunc(column.Labels, s.spell(math.Float64frombits(bits)), cmp.Compare)
		labels[bits] = float64(at)
	}
	for i, x := range raw {
		if room[i] = x; !isBlank(x) {
			room[i] = labels[math.Float64bits(x)]
		}
	}
	return column
}
