package input

import (
	"bytes"
	"math"
	"slices"

	"ceteris/store/record"
)

// collector keeps the rows that one worker reads through one layout. It numbers their labels by
// itself, so workers share nothing; the assembler translates the numbers.
type collector struct {
	*cursor
	conditions  *memo[record.Condition]
	replicates  *memo[record.Replicate]
	splits      *memo[record.Split]
	series      *memo[seriesKey]
	provenances *memo[provenance]
	attributes  []*attribute
	observed    observation
	telltales   []*telltale
	watching    int // the first so many telltales have not ended

	open   block // being filled
	blocks []*block
	rows   int64
	marks  map[int32]*decimalMarks // by file

	caseRows
	translation
}

// seriesKey is a cell, with a row's metric or its role in a split if the table has that column.
type seriesKey struct {
	cell record.Cell
	name string
}

// blockBits sets the most rows in a block. Small blocks of one size waste no memory as they grow.
const (
	blockBits = 12
	blockRows = 1 << blockBits
)

// block is some consecutive rows of a file.
type block struct {
	from   *collector
	chunk  int
	file   int32
	scores []scoreRow
	caseBlock
}

// scoreRow is a score whose indexes are the collector's. Series counts the layout's value columns too.
type scoreRow struct {
	series, split, provenance, line int32
	value                           float64 // NaN if the fit failed; markedValue if --failed says so
}

// markedValue cannot be read from a file, where an infinity is a blank.
var markedValue = math.Inf(1)

func newCollector(at *cursor) *collector {
	c := &collector{cursor: at, marks: map[int32]*decimalMarks{}}
	c.conditions = newMemo(c.condition, c.factors)
	c.replicates = newMemo(c.replicate, c.factors, c.columnsOf(roleReplicate))
	c.splits = newMemo(c.split, c.factors, c.columnsOf(roleReplicate, roleSplit))
	c.series = newMemo(c.seriesKey, c.factors, c.columnsOf(modelRoles...), c.columnsOf(roleMetric, roleRole))
	c.provenances = newMemo(c.provenance, c.columnsOf(contextRoles...), c.held)
	for _, col := range meltedFirst(at.attributes) {
		c.attributes = append(c.attributes, newAttribute(col, at.decimalComma))
	}
	if c.kind != Memberships {
		c.telltales = each(at.others, func(col column) *telltale { return &telltale{column: col} })
		c.watching = len(c.telltales)
	}
	if c.kind != Scores {
		c.startCases()
	}
	return c
}

func (c *collector) replicate() (r record.Replicate, err error) {
	if r.Condition, err = c.conditions.find(c.row); err == nil {
		r.Label, err = c.key(roleReplicate, record.FirstLabel)
	}
	return r, err
}

func (c *collector) split() (s record.Split, err error) {
	if s.Replicate, err = c.replicates.find(c.row); err == nil {
		s.Label, err = c.key(roleSplit, record.FirstLabel)
	}
	return s, err
}

func (c *collector) seriesKey() (key seriesKey, err error) {
	if key.cell.Condition, err = c.conditions.find(c.row); err != nil {
		return key, err
	}
	if key.cell.Model, err = c.model(); err != nil {
		return key, err
	}
	switch c.kind {
	case Memberships:
		key.name, err = c.membershipRole()
	case Scores:
		key.name, err = c.key(roleMetric, "")
		key.name = record.MetricName(key.name)
	}
	return key, err
}

func (c *collector) add() error {
	if c.rows++; c.watching > 0 {
		c.watchTelltales()
	}
	if c.kind == Scores {
		return c.addScores()
	}
	return c.addCase()
}

func (c *collector) addScores() error {
	split, err := c.splits.find(c.row)
	if err != nil {
		return err
	}
	series, err := c.series.find(c.row)
	if err != nil {
		return err
	}
	if len(c.attributes) > 0 {
		c.observe(split)
	}
	marked, provenance := anyHolds(c.failedRow, c.row), int32(-1)
	for i := range c.values {
		col := &c.values[i]
		score := scoreRow{series: series*int32(len(c.values)) + int32(i), split: split, provenance: -1, line: c.place.Line, value: markedValue}
		if !marked && !c.marksValue(c.row[col.slot]) {
			if score.value, err = c.score(col); err != nil {
				return err
			}
		}
		if score.value <= record.MaxScore { // a failed fit is evidence of nothing
			if provenance < 0 {
				if provenance, err = c.provenances.find(c.row); err != nil {
					return err
				}
			}
			score.provenance = provenance
		}
		if c.open.scores = append(c.open.scores, score); len(c.open.scores) == blockRows {
			c.endChunk()
		}
	}
	return nil
}

func (c *collector) marksValue(field []byte) bool {
	for i := range c.failedValue {
		if c.failedValue[i].holds(field) {
			return true
		}
	}
	return false
}

func (c *collector) score(col *column) (float64, error) {
	field := c.row[col.slot]
	x, ok := c.number(field)
	if ok && !(math.Abs(x) > record.MaxScore) {
		return x, nil
	}
	advice := "if it stands for a failed fit, add " + flagWith("failed", roleValue+"="+string(tidy(field[:min(len(field), 60)])))
	if ok {
		return 0, col.errorf("%.60s is beyond the limit of ±%g; %s", tidy(field), record.MaxScore, advice)
	}
	if !c.has(roleValue) { // its name alone made it a metric
		advice += "; if the column is no score, add " + flagWith("drop-column", col.name) + " or " + flagWith("condition", col.name)
	}
	return 0, notANumber(*col, field, advice)
}

// decimalMarks is the first lines of a file on which a number had a point, and a comma.
type decimalMarks struct{ point, comma int32 }

func (c *collector) number(field []byte) (float64, bool) {
	if !c.decimalComma {
		return parseNumber(field)
	}
	x, ok := parseNumber(withPoint(field))
	marks := c.marks[c.place.File]
	if marks == nil {
		marks = &decimalMarks{}
		c.marks[c.place.File] = marks
	}
	if ok && marks.point == 0 && bytes.IndexByte(field, '.') >= 0 {
		marks.point = c.place.Line
	}
	if ok && marks.comma == 0 && bytes.IndexByte(field, ',') >= 0 {
		marks.comma = c.place.Line
	}
	return x, ok
}

// endChunk closes the open block, and keeps a copy with no room to spare.
func (c *collector) endChunk() {
	if len(c.open.scores) == 0 && len(c.open.cases) == 0 {
		return
	}
	c.blocks = append(c.blocks, &block{
		from: c, chunk: c.chunk, file: c.place.File,
		scores: slices.Clone(c.open.scores), caseBlock: c.open.take(),
	})
	c.open.scores = c.open.scores[:0]
}
