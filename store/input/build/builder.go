package build

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
	"ceteris/store/record"
)

// predictionBuilder puts the rows of one group after another into the order of their cases. It keeps
// the last case set and outcomes, so the cells of a split pay for sorting and hashing them only once.
type predictionBuilder struct {
	rows    *caseRows
	content *sharedContent

	members  []int32 // the cases, in bytewise order of their ids
	ids      []string
	position []int32 // by case: its index in members, if members has it there
	cases    record.Digest

	names    []string       // of the group's columns
	columnOf map[uint64]int // in a long table: the column of each metric
	wide     []float64      // room for one of its rows

	first []rowRef // by position: the row that stands
	taken []bool
	raw   [][]float64 // by value column, as the collector read them
	own   [][]float64 // room for the sample's columns

	outcomeNames []string // nil when the next fields are stale
	outcomeRaw   [][]float64
	outcomes     []metric.Column
	truth        record.Digest
	checksum     int64
}

// build stores a group's columns, and returns them as a sample that lasts until the next call.
func (p *predictionBuilder) build(g *group, to *built) metric.Sample {
	rows, b := p.rows.rows[g.start:g.end], g.binding
	if !p.hasSameCases(rows) {
		p.findCases(rows)
	}
	to.evidence = record.Evidence{Cases: p.cases, NTest: int64(len(p.members))}
	if g.role != "" {
		return metric.Sample{}
	}
	p.nameColumns(b, rows)
	to.conflict = p.gather(g, rows)
	p.findOutcomes(b)
	to.evidence.Truth, to.evidence.Checksum = p.truth, p.checksum

	columns := slices.Clone(p.outcomes)
	for i := b.Outcomes; i < len(p.names); i++ {
		for at, x := range p.raw[i] {
			if x == parse.Marked {
				to.status, p.raw[i][at] = record.Marked, math.NaN()
			}
		}
		columns = append(columns, p.column(p.names[i], p.raw[i], p.raw[i]))
	}
	predicted := columns[b.Outcomes:]
	if to.data = p.content.put(record.EncodeColumns(predicted)); to.status == record.Result {
		to.status = record.StatusOf(list.Keep(predicted, func(c metric.Column) bool {
			return c.Name != metric.Cluster
		}))
	}
	return metric.Sample{Columns: columns, Positive: b.Rules.Positive}
}

func (p *predictionBuilder) has(id int32) bool {
	at := p.position[id]
	return int(at) < len(p.members) && p.members[at] == id
}

func (p *predictionBuilder) hasSameCases(rows []rowRef) bool {
	if len(rows) < len(p.members) {
		return false
	}
	clear(p.taken)
	for _, ref := range rows {
		b, row := p.rows.locate(ref)
		if !p.has(b.Cases[row]) {
			return false
		}
		p.taken[p.position[b.Cases[row]]] = true
	}
	return !slices.Contains(p.taken, false)
}

func (p *predictionBuilder) findCases(rows []rowRef) {
	p.members, p.ids, p.outcomeNames = p.members[:0], p.ids[:0], nil
	for _, ref := range rows {
		if b, row := p.rows.locate(ref); !p.has(b.Cases[row]) {
			p.position[b.Cases[row]] = int32(len(p.members))
			p.members = append(p.members, b.Cases[row])
		}
	}
	slices.SortFunc(p.members, func(a, b int32) int { return strings.Compare(p.rows.caseIDs[a], p.rows.caseIDs[b]) })
	for at, id := range p.members {
		p.position[id], p.ids = int32(at), append(p.ids, p.rows.caseIDs[id])
	}
	p.cases = p.content.put(record.EncodeCases(p.ids))
	p.taken, p.first = resize(p.taken, len(p.members)), resize(p.first, len(p.members))
}

// nameColumns names the group's columns. In a long table, its rows name those of the scores.
func (p *predictionBuilder) nameColumns(b *binding.Binding, rows []rowRef) {
	if p.names = b.ValueNames; !b.Long {
		return
	}
	width, roles := len(b.Values), map[uint64]string{}
	for _, ref := range rows {
		block, row := p.rows.locate(ref)
		if name := block.Values[(row+1)*width-2]; roles[math.Float64bits(name)] == "" {
			roles[math.Float64bits(name)] = mapping.CaseScore(p.spell(name))
		}
	}
	scores := slices.Compact(slices.Sorted(maps.Values(roles)))
	p.names, p.columnOf = slices.Concat(b.ValueNames[:width-2], scores), map[uint64]int{}
	for name, role := range roles {
		p.columnOf[name] = width - 2 + slices.Index(scores, role)
	}
}

// widen turns a long table's row into one whose other scores are blank. The case's other rows fill them in.
func (p *predictionBuilder) widen(values []float64) []float64 {
	shared := len(values) - 2
	for p.wide = append(p.wide[:0], values[:shared]...); len(p.wide) < len(p.names); {
		p.wide = append(p.wide, math.NaN())
	}
	p.wide[p.columnOf[math.Float64bits(values[shared])]] = values[shared+1]
	return p.wide
}

// gather fills raw with the group's values, and returns the first conflict among them.
func (p *predictionBuilder) gather(g *group, rows []rowRef) (first *Conflict) {
	width := len(g.binding.Values)
	p.raw = resize(p.raw, len(p.names))
	for i := range p.raw {
		p.raw[i] = resize(p.raw[i], len(p.members))
	}
	clear(p.taken)
	for _, ref := range rows {
		b, row := p.rows.locate(ref)
		at, values := p.position[b.Cases[row]], b.Values[row*width:][:width]
		if g.binding.Long {
			values = p.widen(values)
		}
		if p.taken[at] {
			if first == nil {
				first = p.repeat(g, at, ref, values)
			}
			continue
		}
		p.taken[at], p.first[at] = true, ref
		for i, x := range values {
			p.raw[i][at] = x
		}
	}
	return first
}

// repeat takes a second row for one case. As with scores, equal values count once, a result beats
// a failure, and a marked failure beats a blank.
func (p *predictionBuilder) repeat(g *group, at int32, ref rowRef, values []float64) *Conflict {
	for i, next := range values {
		switch prior := p.raw[i][at]; {
		case parse.IsBlank(next):
		case parse.IsBlank(prior) || prior == parse.Marked:
			p.raw[i][at], p.first[at] = next, ref
		case next != parse.Marked && math.Float64bits(prior) != math.Float64bits(next):
			return &Conflict{
				Places: [2]record.Place{p.rows.placeOf(p.first[at]), p.rows.placeOf(ref)}, Model: g.model,
				Split:  g.split,
				CaseID: p.ids[at], What: p.names[i], Values: [2]string{p.spell(prior), p.spell(next)},
			}
		}
	}
	return nil
}

func (p *predictionBuilder) spell(x float64) string {
	if id, ok := parse.UnboxText(x); ok {
		return p.rows.texts[id]
	}
	return field.FormatNumber(x)
}

func (p *predictionBuilder) findOutcomes(b *binding.Binding) {
	names, raw := b.ValueNames[:b.Outcomes], p.raw[:b.Outcomes]
	sameBits := func(a, b []float64) bool {
		for i := range a {
			if math.Float64bits(a[i]) != math.Float64bits(b[i]) {
				return false
			}
		}
		return true
	}
	if p.outcomeNames == nil || !slices.Equal(names, p.outcomeNames) || !slices.EqualFunc(raw, p.outcomeRaw, sameBits) {
		p.outcomeNames, p.outcomes, p.truth, p.checksum = names, p.outcomes[:0], "", 0
		p.outcomeRaw, p.own = resize(p.outcomeRaw, len(raw)), resize(p.own, len(raw))
		for i, values := range raw {
			p.outcomeRaw[i], p.own[i] = append(p.outcomeRaw[i][:0], values...), resize(p.own[i], len(values))
			p.outcomes = append(p.outcomes, p.column(names[i], values, p.own[i]))
		}
		if len(names) > 0 {
			p.truth, p.checksum = p.content.put(record.EncodeColumns(p.outcomes)), record.Checksum(p.ids, p.outcomes)
		}
	}
}

// column makes a sample's column from raw values, in room, which may be raw itself. It is numbers
// if every value is a number, true or false, and otherwise it is text.
func (p *predictionBuilder) column(name string, raw, room []float64) metric.Column {
	column := metric.Column{Name: name, Values: room}
	isText := slices.ContainsFunc(raw, func(x float64) bool {
		id, boxed := parse.UnboxText(x)
		if !boxed {
			return false
		}
		_, ok := field.Boolean(p.rows.texts[id])
		return !ok
	})
	if !isText {
		for i, x := range raw {
			if id, boxed := parse.UnboxText(x); boxed {
				x, _ = field.Boolean(p.rows.texts[id])
			}
			room[i] = x
		}
		return column
	}
	labels := map[uint64]float64{} // their indexes, by the bits of the raw value
	for _, x := range raw {
		if !parse.IsBlank(x) {
			labels[math.Float64bits(x)] = 0
		}
	}
	for bits := range labels {
		column.Labels = append(column.Labels, p.spell(math.Float64frombits(bits)))
	}
	slices.Sort(column.Labels)
	column.Labels = slices.Compact(column.Labels)
	for bits := range labels {
		at, _ := slices.BinarySearchFunc(column.Labels, p.spell(math.Float64frombits(bits)), cmp.Compare)
		labels[bits] = float64(at)
	}
	for i, x := range raw {
		if room[i] = x; !parse.IsBlank(x) {
			room[i] = labels[math.Float64bits(x)]
		}
	}
	return column
}

func resize[T any](items []T, n int) []T { return slices.Grow(items[:0], n)[:n] }
