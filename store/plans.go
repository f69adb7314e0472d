package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// Plan is one stored version of a benchmark's plan.
type Plan struct {
	Benchmark   string
	At          string
	TOML        string
	RetractedAt string // "" while it stands
}

// PlanVersion names a version of a benchmark's plan by its number from 1.
type PlanVersion struct {
	Benchmark string
	Version   int
}

// Plans lists every version of a benchmark's plan, oldest first.
func (s *Snapshot) Plans(benchmark string) []Plan {
	defer s.lock()()
	return s.plans(benchmark)
}

// plans lists a benchmark's, or given "" all, oldest first.
func (t *tx) plans(benchmark string) (all []Plan) {
	names := t.benchmarkNames()
	t.checked(planTable, nil, func(r *codec.Row) {
		if p := (Plan{names[r.ID()], r.Text(), r.Text(), r.Text()}); benchmark == "" || p.Benchmark == benchmark {
			all = append(all, p)
		}
	})
	slices.SortStableFunc(all, func(a, b Plan) int { return cmp.Compare(a.At, b.At) })
	return all
}

// InForce is the latest version that stands, or nil.
func InForce(plans []Plan) *Plan {
	for i := len(plans) - 1; i >= 0; i-- {
		if plans[i].RetractedAt == "" {
			return &plans[i]
		}
	}
	return nil
}

// FirstResultAt is when a benchmark first held a result, or "". Retracted runs count: they were seen.
func (s *Snapshot) FirstResultAt(benchmark string) (first string) {
	defer s.lock()()
	for _, r := range s.runs() {
		if r.Benchmark == benchmark && r.Added+r.Replaced+r.Unchanged+r.Predictions > 0 {
			first = min(cmp.Or(first, r.At), r.At)
		}
	}
	return first
}

// AddPlan stores a plan, or an amendment, and returns its version from 1. It adds nothing, and
// returns 0, if the text is that of the plan in force.
func (w *Warehouse) AddPlan(ctx context.Context, benchmark, toml string) (version int, err error) {
	err = w.write(ctx, func(t *tx) error {
		plans := t.plans(benchmark)
		if current := InForce(plans); current != nil && current.TOML == toml {
			return errRollBack
		}
		at := w.now()
		if len(plans) > 0 {
			// An amendment must come last even if the clock that dated the last version was ahead of this one.
			last, err := time.Parse(timeLayout, plans[len(plans)-1].At)
			if err != nil {
				return damage("a plan's time cannot be read")
			}
			at = max(at, last.Add(time.Microsecond).Format(timeLayout))
		}
		t.addPlan(Plan{Benchmark: benchmark, At: at, TOML: toml})
		version = len(plans) + 1
		return nil
	})
	return version, err
}

func (t *tx) addPlan(p Plan) (added bool) {
	return t.insertSummed(planTable, `INSERT OR IGNORE INTO plan VALUES (?, ?, ?, ?)`,
		t.internBenchmark(p.Benchmark), p.At, p.TOML, unlessEmpty(p.RetractedAt))
}

// RetractPlan withdraws one version of a plan. It stays in the record.
func (w *Warehouse) RetractPlan(ctx context.Context, benchmark string, version int) error {
	return w.write(ctx, func(t *tx) error {
		benchmark, err := t.chooseBenchmark(benchmark)
		if err != nil {
			return err
		}
		plans := t.plans(benchmark)
		if version < 1 || version > len(plans) {
			return record.Usagef("there is no version %d of the plan: it has %s",
				version, record.Count(len(plans), "version"))
		}
		t.exec(`UPDATE plan SET retracted_at = coalesce(retracted_at, ?) WHERE benchmark = ? AND at = ?`,
			w.now(), t.benchmarkID(benchmark), plans[version-1].At)
		t.resum(planTable)
		return nil
	})
}
