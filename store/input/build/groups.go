package build

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"

	"ceteris/store/input/binding"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/parse"
	"ceteris/store/record"
)

// groupKey is a cell on a split, or the cases that had one role on it.
type groupKey struct {
	split int32
	model record.Model
	role  string // "" for predictions
}

// group is the rows of one prediction or membership, wherever they were read.
type group struct {
	groupKey
	binding    *binding.Binding // of its first row
	place      record.Place
	cell       int32
	provenance provenanceID
	strays     []string
	start, end int // in caseRows.rows
}

// rowRef is a block's index in its high bits, and a row's in its low ones.
type rowRef uint32

const maxBlocks = 1 << (32 - parse.BlockBits)

// caseRows is all rows about cases, sorted into groups.
type caseRows struct {
	blocks   []*block
	groups   []group
	rows     []rowRef
	total    int // rows
	caseIDs  []string
	texts    []string
	conflict *Conflict // the first, in how a group came about
	merges   []Merge
}

func (c *caseRows) locate(ref rowRef) (*block, int) {
	return c.blocks[ref>>parse.BlockBits], int(ref % parse.BlockRows)
}

func (c *caseRows) placeOf(ref rowRef) record.Place {
	b, row := c.locate(ref)
	return b.Place(row)
}

// groupRows sorts the rows. The groups of a split lie together, since they usually have the same cases.
func groupRows(ix *index, blocks []*block) (*caseRows, error) {
	if len(blocks) > maxBlocks {
		return nil, errors.New("there are too many rows or files of cases for one call; ingest them in several")
	}
	c := &caseRows{blocks: blocks}
	for _, b := range blocks {
		c.total += len(b.Cases)
	}
	c.collectGarbage()
	if err := c.translate(ix); err != nil {
		return nil, err
	}
	c.collectGarbage()
	c.sortRows()
	c.collectGarbage()
	slices.SortStableFunc(c.groups, func(a, b group) int {
		return cmp.Or(cmp.Compare(a.split, b.split), cmp.Compare(a.role, b.role))
	})
	return c, nil
}

// manyRows is where the rows about cases become most of the heap.
const manyRows = 1 << 20

// collectGarbage keeps the peak near what is in use. Left alone, the runtime would let garbage grow
// as large as the rows; and they hold no pointers, so a collection takes milliseconds.
func (c *caseRows) collectGarbage() {
	if c.total >= manyRows {
		runtime.GC()
	}
}

// release frees the rows. SQLite allocates outside the Go heap, so it could not reuse their pages.
func (c *caseRows) release() {
	clear(c.blocks)
	if c.rows = nil; c.total >= manyRows {
		debug.FreeOSMemory()
	}
}

// localIDs is the shared index for each of a part's.
type localIDs struct{ groups, cases, texts []int32 }

// translate rewrites the blocks in numbers that all share, and counts each group's rows in its end.
func (c *caseRows) translate(ix *index) (err error) {
	var caseIDs, texts field.Dictionary
	var keys record.Table[groupKey]
	locals := map[*partIndex]*localIDs{}
	for _, b := range c.blocks {
		p := b.from
		if locals[p] == nil {
			locals[p] = &localIDs{
				groups: unset(len(p.Units)), cases: caseIDs.Absorb(&p.CaseIDs), texts: texts.Absorb(&p.Texts),
			}
		}
		local := locals[p]
		for row, u := range b.Units {
			if local.groups[u] < 0 {
				g := newGroup(ix, p, p.Units[u], b.Place(row))
				if local.groups[u] = keys.Add(g.groupKey); int(local.groups[u]) == len(c.groups) {
					c.groups = append(c.groups, g)
				} else if err := c.join(ix.batch, &c.groups[local.groups[u]], g); err != nil {
					return err
				}
			}
			b.Units[row], b.Cases[row] = local.groups[u], local.cases[b.Cases[row]]
			c.groups[b.Units[row]].end++
		}
		if len(local.texts) > 0 {
			for i, x := range b.Values {
				if id, ok := parse.UnboxText(x); ok {
					b.Values[i] = parse.BoxText(local.texts[id])
				}
			}
		}
	}
	c.collectGarbage()
	c.caseIDs, c.texts = caseIDs.Strings(), texts.Strings()
	return nil
}

func newGroup(ix *index, p *partIndex, u parse.Unit, at record.Place) group {
	series := p.Series[u.Series]
	g := group{binding: p.Binding, place: at, strays: u.Strays, provenance: ix.provenance(p, u.Provenance)}
	g.groupKey = groupKey{
		split: ix.split(p, u.Split, at.File), model: ix.spelling.ofModel(series.Cell.Model, at.File), role: series.Name,
	}
	if p.Binding.Kind == binding.Predictions {
		g.cell = ix.cell(p, series.Cell, at.File)
	}
	return g
}

// join takes more rows into a group.
func (c *caseRows) join(batch *record.Batch, g *group, more group) error {
	if a, b := g.binding, more.binding; !slices.Equal(a.ValueNames, b.ValueNames) ||
		a.Rules.Positive != b.Rules.Positive {
		return fmt.Errorf("%s and %s both hold predictions of %s, but not in the same columns; keep one",
			batch.Locate(g.place), batch.Locate(more.place), batch.Describe(g.model, g.split))
	}
	for i, col := range g.binding.Strays {
		isNew := !slices.ContainsFunc(c.merges, func(m Merge) bool { return m.Column == col.Name })
		if more.binding == g.binding && more.strays[i] != g.strays[i] && isNew {
			c.merges = append(c.merges, Merge{
				Column: col.Name, Labels: [2]string{g.strays[i], more.strays[i]}, Place: more.place,
			})
		}
	}
	merged, differs := batch.Reconcile(newScore(0, g.provenance, 0, g.place), newScore(0, more.provenance, 0, g.place))
	g.provenance = provenanceID{evidence: merged.Evidence, definition: merged.Definition}
	if differs != "" && c.conflict == nil {
		c.conflict = &Conflict{
			Places: [2]record.Place{g.place, more.place}, Model: g.model, Split: g.split, What: differs,
		}
	}
	return nil
}

// sortRows lists each group's rows together, in the order in which they were read.
func (c *caseRows) sortRows() {
	next, total := make([]int, len(c.groups)), 0
	for i := range c.groups {
		next[i], c.groups[i].start = total, total
		total += c.groups[i].end
		c.groups[i].end = total
	}
	c.rows = make([]rowRef, total)
	for i, b := range c.blocks {
		for row, group := range b.Units {
			c.rows[next[group]] = rowRef(i<<parse.BlockBits | row)
			next[group]++
		}
		b.Units = nil
	}
}
