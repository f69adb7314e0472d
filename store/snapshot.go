package store

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// Snapshot is the warehouse at one moment. It is safe for concurrent use. After a failure its
// methods return nothing, and Read returns the failure whatever the caller made of that.
type Snapshot struct {
	*tx
	mutex sync.Mutex
}

// Read calls use with a snapshot. Writers wait meanwhile, so use must not print.
func (w *Warehouse) Read(ctx context.Context, use func(*Snapshot) error) error {
	return w.read(ctx, func(t *tx) error {
		t.exec(`PRAGMA cache_size = 64`) // reports read each page once, and filling a cache costs more than it saves
		return use(&Snapshot{tx: t})
	})
}

func (s *Snapshot) lock() (unlock func()) {
	s.mutex.Lock()
	return s.mutex.Unlock
}

// abort fails the snapshot from outside its lock.
func (s *Snapshot) abort(err error) {
	defer s.lock()()
	s.fail(err)
}

func (t *tx) benchmarkID(name string) int32 {
	return value[int32](t, `SELECT id FROM benchmark WHERE name = ?`, name)
}

// Benchmarks lists those that have a standing run or plan.
func (s *Snapshot) Benchmarks() []string {
	defer s.lock()()
	return s.benchmarks()
}

func (t *tx) benchmarks() []string {
	names := rows[string](t, `SELECT name FROM benchmark b
		WHERE EXISTS (SELECT 1 FROM run WHERE benchmark = b.id AND retracted_at IS NULL)
		OR EXISTS (SELECT 1 FROM plan WHERE benchmark = b.id AND retracted_at IS NULL)`)
	slices.SortFunc(names, record.Compare)
	return names
}

// ChooseBenchmark checks a benchmark's name, or given "" takes the only one.
func (s *Snapshot) ChooseBenchmark(name string) (string, error) {
	defer s.lock()()
	return s.chooseBenchmark(name)
}

func (t *tx) chooseBenchmark(name string) (string, error) {
	names := t.benchmarks()
	switch {
	case len(names) == 0:
		return "", fmt.Errorf("the warehouse holds no results: ingest some first")
	case name == "" && len(names) == 1:
		return names[0], nil
	case name == "":
		return "", record.Usagef("choose a benchmark with --benchmark: %s", record.List(names, 40))
	case !slices.Contains(names, name):
		return "", record.Usagef("there is no benchmark %q; there is: %s", name, record.List(names, 40))
	}
	return name, nil
}

// Known is what standing runs have settled about a benchmark, which need not exist yet.
func (s *Snapshot) Known(benchmark string) record.Known {
	defer s.lock()()
	id := s.benchmarkID(benchmark)
	known := record.Known{Factors: s.columns(id, roleFactor), Held: s.columns(id, roleHeld), Directions: map[string]metric.Direction{}}
	for _, m := range s.metricsOf(id) {
		known.Directions[m.Name] = m.Better
	}
	return known
}

// Study is a benchmark's outline: everything but its replicates and scores. Nothing in it is sorted.
type Study struct {
	Name       string
	Metrics    []Metric
	Factors    []string
	Conditions []Condition // those with a cell
	// Attributes holds, by name and replicate id, the columns that are constant within each replicate.
	Attributes     map[string]map[int32]string
	Varying        []string // the other columns without a role
	HasMemberships bool
	Overlaps       map[Overlap]bool
}

// Condition is a stored condition with the ids of its cells.
type Condition struct {
	ID      int32
	Factors record.Condition
	Cells   []Cell
}

// Cell is a stored cell.
type Cell struct {
	ID int32
	record.Model
}

// Study reads a benchmark's outline.
func (s *Snapshot) Study(benchmark string) *Study {
	defer s.lock()()
	id := s.benchmarkID(benchmark)
	study := &Study{
		Name: benchmark, Metrics: s.metricsOf(id), Factors: s.columns(id, roleFactor),
		HasMemberships: value[bool](s.tx, `SELECT true FROM membership LIMIT 1`), Overlaps: s.overlaps(),
	}
	study.Attributes, study.Varying = s.attributes(id)

	var condition int32
	var cell Cell
	positions := map[int32]int{}
	s.scan(`SELECT k.id, c.id, c.family, c.strategy, c.noise_block FROM condition k JOIN cell c ON c.condition = k.id WHERE k.benchmark = ?`,
		[]any{id}, []any{&condition, &cell.ID, &cell.Family, &cell.Strategy, &cell.NoiseBlock}, func() bool {
			i, seen := positions[condition]
			if !seen {
				i = len(study.Conditions)
				positions[condition], study.Conditions = i, append(study.Conditions, Condition{ID: condition})
			}
			study.Conditions[i].Cells = append(study.Conditions[i].Cells, cell)
			return true
		})
	var factor record.Factor
	s.scan(`SELECT k.id, f.name, f.value FROM condition k JOIN factor f ON f.condition = k.id WHERE k.benchmark = ?`,
		[]any{id}, []any{&condition, &factor.Name, &factor.Value}, func() bool {
			if i, seen := positions[condition]; seen {
				study.Conditions[i].Factors = record.NewCondition(append(study.Conditions[i].Factors, factor)...)
			}
			return true
		})
	return study
}

// Labels lists the labels of a benchmark's replicates, or of its splits.
func (s *Snapshot) Labels(benchmark string, ofSplits bool) []string {
	defer s.lock()()
	column, join := `r.label`, ``
	if ofSplits {
		column, join = `p.label`, ` JOIN split p ON p.replicate = r.id`
	}
	return rows[string](s.tx, `SELECT DISTINCT `+column+` FROM condition k JOIN replicate r ON r.condition = k.id`+join+
		` WHERE k.benchmark = ?`, s.benchmarkID(benchmark))
}

// ResultsOn reads, by cell id, the results that some cells have on one split.
func (s *Snapshot) ResultsOn(metric int32, cells []int32, split int32) map[int32]float64 {
	defer s.lock()()
	results := map[int32]float64{}
	var cell int64
	var x float64
	s.scan(`SELECT s.cell, s.value FROM json_each(?) c CROSS JOIN score s ON s.cell = c.value
		WHERE s.metric = ? AND s.split = ? AND s.value IS NOT NULL ORDER BY s.run`,
		[]any{idList(cells), metric, split}, []any{&cell, &x}, func() bool {
			results[int32(cell)] = x
			return true
		})
	return results
}

// Evidence reads the evidence with the given ids.
func (s *Snapshot) Evidence(ids []int32) map[int32]record.Evidence {
	defer s.lock()()
	return s.evidenceByID(ids)
}

// Definition reads one definition.
func (s *Snapshot) Definition(id int32) record.Definition {
	defer s.lock()()
	return s.definitionByID(id)
}

// Memberships lists a condition's current memberships.
func (s *Snapshot) Memberships(condition int32) []Membership {
	defer s.lock()()
	return rows[Membership](s.tx, selectMemberships+`JOIN split p ON p.id = m.split JOIN replicate r ON r.id = p.replicate
		WHERE r.condition = ? AND `+isCurrentMembership+` ORDER BY m.split, m.family, m.strategy, m.noise_block, m.role`, condition)
}

// Cases reads the ids in a case set.
func (s *Snapshot) Cases(digest record.Digest) []string {
	defer s.lock()()
	return s.caseIDs(digest)
}

// Columns reads stored outcomes or predictions.
func (s *Snapshot) Columns(digest record.Digest) []metric.Column {
	defer s.lock()()
	columns, err := record.DecodeColumns(s.contentOf(digest))
	if s.fail(err) {
		return nil
	}
	return columns
}
