package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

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
	layout     *layout // of its first row
	place      record.Place
	cell       int32
	provenance provenanceID
	start, end int // in grouping.rows

	// Set by a sampler.
	evidence record.Evidence // only what the rows themselves show
	data     record.Digest
	status   record.Status
	classes  classUse
	scores   []float64 // by grouping.computed[layout]
}

// rowRef is a block's index in its high bits, and a row's in its low ones.
type rowRef uint32

const maxBlocks = 1 << (32 - blockBits)

// grouping is all rows about cases, sorted into groups.
type grouping struct {
	*assembler
	blocks   []*block
	keys     record.Table[groupKey]
	groups   []group
	rows     []rowRef
	total    int // rows
	caseIDs  []string
	texts    []string
	computed map[*layout][]string // names of metrics

	lock      sync.Mutex      // for the batch's content, and for positives
	positives map[string]bool // labels given to --positive that some truth has
}

func (g *grouping) locate(ref rowRef) (*block, int) {
	return g.blocks[ref>>blockBits], int(ref % blockRows)
}

func (g *grouping) placeOf(ref rowRef) record.Place {
	b, row := g.locate(ref)
	return record.Place{File: g.fileIDs[b.file], Line: b.line(row)}
}

// joinCases turns the rows about cases into predictions, their scores, and memberships.
func (a *assembler) joinCases(ctx context.Context, blocks []*block) error {
	if len(blocks) > maxBlocks {
		return errors.New("there are too many rows or files of cases for one call; ingest them in several")
	}
	g := &grouping{assembler: a, blocks: blocks, computed: map[*layout][]string{}, positives: map[string]bool{}}
	if err := g.chooseMetrics(); err != nil {
		return err
	}
	for _, b := range blocks {
		g.total += len(b.cases)
	}
	g.collectGarbage()
	if err := g.translate(); err != nil {
		return err
	}
	g.collectGarbage()
	g.sortRows()
	g.collectGarbage()
	if err := g.sample(ctx); err != nil {
		return err
	}
	clear(blocks)
	if g.rows = nil; g.total >= manyRows {
		debug.FreeOSMemory() // SQLite allocates outside the Go heap, so it could not reuse the rows' pages
	}
	return g.finish()
}

// manyRows is where the rows about cases become most of the heap.
const manyRows = 1 << 20

// collectGarbage keeps the peak near what is in use. Left alone, the runtime would let garbage grow
// as large as the rows; and they hold no pointers, so a collection takes milliseconds.
func (g *grouping) collectGarbage() {
	if g.total >= manyRows {
		runtime.GC()
	}
}

// localIDs is the grouping's index for each of a collector's.
type localIDs struct{ groups, cases, texts []int32 }

// translate rewrites the blocks in numbers that all share, and counts each group's rows in its end.
func (g *grouping) translate() error {
	var caseIDs, texts dictionary
	locals := map[*collector]*localIDs{}
	for _, b := range g.blocks {
		c := b.from
		if locals[c] == nil {
			locals[c] = &localIDs{groups: unset(len(c.units.values)), cases: caseIDs.absorb(&c.caseIDs), texts: texts.absorb(&c.texts)}
		}
		local := locals[c]
		for row, u := range b.units {
			if local.groups[u] < 0 {
				g.at = record.Place{File: g.fileIDs[b.file], Line: b.line(row)}
				var err error
				if local.groups[u], err = g.groupOf(c, c.units.values[u]); err != nil {
					return err
				}
			}
			b.units[row], b.cases[row] = local.groups[u], local.cases[b.cases[row]]
			g.groups[b.units[row]].end++
		}
		if len(local.texts) > 0 {
			for i, x := range b.values {
				if id, ok := unboxText(x); ok {
					b.values[i] = boxText(local.texts[id])
				}
			}
		}
	}
	g.collectGarbage()
	g.caseIDs, g.texts = caseIDs.strings(), texts.strings()
	return nil
}

// groupOf finds or makes the group of a unit.
func (g *grouping) groupOf(c *collector, u unit) (int32, error) {
	series, p := c.series.values[u.series], g.provenanceID(c, u.provenance)
	key := groupKey{split: g.splitID(c, u.split), model: series.cell.Model, role: series.name}
	id := g.keys.Add(key)
	if int(id) == len(g.groups) {
		made := group{groupKey: key, layout: c.layout, place: g.at, provenance: p}
		if c.kind == Predictions {
			made.cell = g.cellID(c, series.cell)
		}
		g.groups = append(g.groups, made)
		return id, g.checks.err
	}
	known := &g.groups[id]
	if known.layout != c.layout && (!slices.Equal(known.layout.valueNames, c.valueNames) || known.layout.rules.positive != c.rules.positive) {
		return 0, fmt.Errorf("%s and %s both hold predictions of %s, but not in the same columns; keep one", g.batch.Locate(known.place), g.batch.Locate(g.at), g.batch.Describe(key.model, key.split))
	}
	if differs := g.mergeProvenance(known, p); differs != "" {
		return 0, &conflict{places: [2]record.Place{known.place, g.at}, model: key.model, split: key.split, what: differs}
	}
	return id, nil
}

func (g *grouping) mergeProvenance(into *group, p provenanceID) (differs string) {
	merged, differs := g.batch.Reconcile(newScore(0, into.provenance, 0, into.place), newScore(0, p, 0, into.place))
	into.provenance = provenanceID{evidence: merged.Evidence, definition: merged.Definition}
	return differs
}

// sortRows lists each group's rows together, in the order in which they were read.
func (g *grouping) sortRows() {
	next, total := make([]int, len(g.groups)), 0
	for i := range g.groups {
		next[i], g.groups[i].start = total, total
		total += g.groups[i].end
		g.groups[i].end = total
	}
	g.rows = make([]rowRef, total)
	for i, b := range g.blocks {
		for row, group := range b.units {
			g.rows[next[group]] = rowRef(i<<blockBits | row)
			next[group]++
		}
		b.units = nil
	}
}

// sample gives each worker an equal share of the rows. The groups of a split stay together, since
// they usually have the same cases.
func (g *grouping) sample(ctx context.Context) error {
	slices.SortStableFunc(g.groups, func(a, b group) int { return cmp.Or(cmp.Compare(a.split, b.split), cmp.Compare(a.role, b.role)) })
	var failure earliest
	var running sync.WaitGroup
	share := len(g.rows)/workers() + 1
	for first, last := 0, 0; first < len(g.groups); first = last {
		for rows := 0; last < len(g.groups) && rows < share; last++ {
			rows += g.groups[last].end - g.groups[last].start
		}
		from, to := first, last
		running.Go(func() {
			s := &sampler{grouping: g, position: make([]int32, len(g.caseIDs))}
			for i, rows := from, 0; i < to && !failure.before(i); i++ {
				failure.set(i, cmp.Or(ctx.Err(), s.sample(&g.groups[i])))
				if rows += g.groups[i].end - g.groups[i].start; from == 0 && rows > share/10 {
					rows = 0
					g.collectGarbage()
				}
			}
		})
	}
	running.Wait()
	return failure.err
}

func (g *grouping) put(data []byte) record.Digest {
	digest := record.DigestOf(data)
	g.lock.Lock()
	defer g.lock.Unlock()
	if _, known := g.batch.Content[digest]; !known {
		g.batch.Content[digest] = data
	}
	return digest
}

// finish adds the sampled groups to the batch.
func (g *grouping) finish() error {
	for i := range g.groups {
		group := &g.groups[i]
		if group.role != "" {
			g.batch.Memberships = append(g.batch.Memberships, record.Membership{
				Split: group.split, Model: group.model, Role: group.role,
				Cases: group.evidence.Cases, Size: group.evidence.NTest, Place: group.place,
			})
			continue
		}
		if err := g.addPrediction(group); err != nil {
			return err
		}
	}
	g.noteHardPredictions()
	return cmp.Or(g.checkPositives(), g.checkPredictedClasses())
}
