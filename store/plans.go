package store

import (
	"context"
	"fmt"
	"time"

	"ceteris/store/record"
)

// Plan is one stored version of a benchmark's plan.
type Plan struct {
	Benchmark   string
	At          string
	TOML        string
	RetractedAt string `db:"retracted_at"` // "" while it stands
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

func (t *tx) plans(benchmark string) []Plan {
	return rows[Plan](t, `SELECT b.name AS benchmark, at, toml, coalesce(retracted_at, '') AS retracted_at
		FROM plan p JOIN benchmark b ON b.id = p.benchmark WHERE ? IN ('', b.name) ORDER BY at`, benchmark)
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
func (s *Snapshot) FirstResultAt(benchmark string) string {
	defer s.lock()()
	return value[string](s.tx, `SELECT coalesce(min(at), '') FROM run
		WHERE benchmark = ? AND added + replaced + unchanged + predictions > 0`, s.benchmarkID(benchmark))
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
				return fmt.Errorf("%w: a plan's time", errDamaged)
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
	return value[bool](t, `INSERT OR IGNORE INTO plan VALUES (?, ?, ?, nullif(?, '')) RETURNING true`,
		t.intern("benchmark", "name", p.Benchmark), p.At, p.TOML, p.RetractedAt)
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
			return record.Usagef("there is no version %d of the plan: it has %s", version, record.Count(len(plans), "version"))
		}
		t.exec(`UPDATE plan SET retracted_at = coalesce(retracted_at, ?) WHERE benchmark = ? AND at = ?`,
			w.now(), t.benchmarkID(benchmark), plans[version-1].At)
		return nil
	})
}
