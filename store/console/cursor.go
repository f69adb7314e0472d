package console

import (
	"slices"
	"strings"

	"modernc.org/sqlite/vtab"
)

// seriesKey names a view's rows for a cell, or for a cell and its baseline.
type seriesKey struct {
	view           *packedView
	block          *block
	cell, baseline int32 // positions in the condition's cells
}

// span is some rows of a view: those of a block, of a series, or of a stretch of a series.
type span struct {
	seriesKey
	scores     *blockScores // from ofSeries on
	rows       *rows        // at ofPlace, with first and end
	first, end int32
}

// label is that of the span's first row.
func (s *span) label(c *column) *label {
	switch c.part {
	case blockKey:
		return s.block.key[c.slot]
	case cellKey:
		return s.block.condition.cells.keys[s.cell][c.slot]
	case baselineKey:
		return s.block.condition.cells.keys[s.baseline][c.slot]
	}
	return s.rows.places.keys[s.rows.at[s.first]][c.slot]
}

// queue is the spans of one level that have yet to be read, in order.
type queue struct {
	spans []span
	next  int
}

// cursor is a pass over a table. It divides blocks into series, and those into stretches, a few at
// a time: only spans that the order cannot yet tell apart are divided and sorted together.
type cursor struct {
	*table
	plan    *plan
	wanted  [parts]pattern
	queues  [levels]queue
	current span // its first row is the cursor's
}

func (c *cursor) Filter(number int, _ string, args []vtab.Value) error {
	o := c.outline
	o.scans++
	c.plan, c.wanted, c.current = &c.plans[number], [parts]pattern{}, span{}
	for i, column := range c.plan.given {
		c.wanted[column.part][column.slot] = o.classOf(args[i])
	}
	for l := range levels {
		c.queues[l] = queue{spans: c.queues[l].spans[:0]}
	}
	for _, i := range o.blockKeys.find(c.wanted[blockKey]) {
		c.add(ofBlock, span{seriesKey: seriesKey{view: c.view, block: o.blocks[i]}})
	}
	c.sort(ofBlock)
	return c.Next()
}

func (c *cursor) Next() error {
	if c.current.first++; c.current.first < c.current.end {
		return nil
	}
	found, err := c.fill(ofPlace)
	if q := &c.queues[ofPlace]; found {
		c.current, q.next = q.spans[q.next], q.next+1
	} else if err != nil {
		c.failure = err
	}
	return err
}

// fill makes sure that a level has a span to read, unless the pass is over.
func (c *cursor) fill(l level) (found bool, err error) {
	q := &c.queues[l]
	for q.next == len(q.spans) {
		if l == ofBlock {
			return false, nil
		}
		if found, err := c.fill(l - 1); !found {
			return false, err
		}
		*q = queue{spans: q.spans[:0]}
		for _, whole := range c.take(l - 1) {
			if l == ofPlace {
				c.addStretches(whole)
			} else if err := c.addSeries(whole); err != nil {
				return false, err
			}
		}
		c.sort(l)
	}
	return true, nil
}

// take removes a level's next span, along with those that only a finer level can set in order.
func (c *cursor) take(l level) []span {
	q, settled := &c.queues[l], c.plan.order[:c.plan.settled[l]]
	first := q.next
	q.next++
	for len(settled) < len(c.plan.order) && q.next < len(q.spans) &&
		compare(settled, &q.spans[first], &q.spans[q.next]) == 0 {
		q.next++
	}
	return q.spans[first:q.next]
}

func (c *cursor) add(l level, s span) { c.queues[l].spans = append(c.queues[l].spans, s) }

func (c *cursor) sort(l level) {
	terms := c.plan.order[:c.plan.settled[l]]
	if l > ofBlock {
		terms = terms[c.plan.settled[l-1]:] // the spans agree on the others
	}
	if len(terms) > 0 {
		slices.SortFunc(c.queues[l].spans, func(a, b span) int { return compare(terms, &a, &b) })
	}
}

func compare(terms []term, a, b *span) int {
	for _, t := range terms {
		x, y := a.label(t.column), b.label(t.column)
		if t.descending {
			x, y = y, x
		}
		if x != y {
			return strings.Compare(x.text, y.text)
		}
	}
	return 0
}

func (c *cursor) addSeries(s span) (err error) {
	cells := c.outline.cellsOf(s.block.condition)
	found := cells.find(c.wanted[cellKey])
	if len(found) == 0 {
		return nil
	}
	if s.scores, err = c.outline.readScores(s.block); err != nil {
		return err
	}
	for _, s.cell = range found {
		if !c.view.paired {
			c.add(ofSeries, s)
			continue
		}
		own, wanted := cells.keys[s.cell], c.wanted[baselineKey]
		wanted[familySlot], wanted[noiseSlot] = own[familySlot].class, own[noiseSlot].class
		for _, s.baseline = range cells.find(wanted) {
			other := cells.keys[s.baseline]
			if s.baseline != s.cell && other[familySlot] == own[familySlot] && other[noiseSlot] == own[noiseSlot] {
				c.add(ofSeries, s)
			}
		}
	}
	return nil
}

func (c *cursor) addStretches(s span) {
	if s.rows = s.scores.derived[s.seriesKey]; s.rows == nil {
		if s.rows = c.view.rows(s.scores, s.cell, s.baseline); s.scores.derived != nil {
			s.scores.derived[s.seriesKey] = s.rows
		}
	}
	at := s.rows.at
	if wanted := c.wanted[placeKey]; wanted != (pattern{}) {
		for _, place := range s.rows.places.find(wanted) {
			if i, found := slices.BinarySearch(at, place); found {
				s.first, s.end = int32(i), int32(i+1)
				c.add(ofPlace, s)
			}
		}
		return
	}
	bySplit, byReplicate := c.plan.ordersBy(splitSlot), c.plan.ordersBy(replicateSlot)
	replicate := func(i int32) *label { return s.rows.places.keys[at[i]][replicateSlot] }
	for n := int32(len(at)); s.first < n; s.first = s.end {
		switch s.end = s.first + 1; {
		case bySplit:
		case byReplicate:
			for s.end < n && replicate(s.end) == replicate(s.first) {
				s.end++
			}
		default:
			s.end = n
		}
		c.add(ofPlace, s)
	}
}

func (c *cursor) Column(i int) (vtab.Value, error) {
	column := &c.view.columns[i]
	if column.isLabel() {
		return c.current.label(column).value, nil
	}
	return column.compute(c.current.rows, c.current.first), nil
}

// Rowid is the same for a row in every pass, since SQLite matches rows by it for OR and RIGHT JOIN.
func (c *cursor) Rowid() (int64, error) {
	ids := c.outline.seriesIDs
	if ids[c.current.seriesKey] == 0 {
		ids[c.current.seriesKey] = int64(len(ids) + 1)
	}
	return ids[c.current.seriesKey]<<32 | int64(c.current.first), nil
}

func (c *cursor) Eof() bool  { return c.current.first >= c.current.end } //nolint:revive // named by vtab.Cursor
func (*cursor) Close() error { return nil }
