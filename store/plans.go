package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"ceteris/store/internal/journal"
	"ceteris/store/internal/projection"
	"ceteris/store/record"
)

// Plan is one stored version of a benchmark's plan.
type Plan = journal.Plan

// PlanVersion names a version of a benchmark's plan by its number from 1.
type PlanVersion struct {
	Benchmark string
	Version   int
}

// Plans lists every version of a benchmark's plan, oldest first.
func (s *Snapshot) Plans(benchmark string) []Plan { return s.t.plans(benchmark) }

func (t *tx) plans(benchmark string) []Plan {
	return slices.DeleteFunc(slices.Clone(t.journal.Plans), func(p Plan) bool { return p.Benchmark != benchmark })
}

// InForce is the latest version that stands, or nil.
func InForce(plans []Plan) *Plan {
	for i, p := range slices.Backward(plans) {
		if p.RetractedAt == "" {
			return &plans[i]
		}
	}
	return nil
}

// AddPlan stores a plan, or an amendment, and returns its version from 1. It adds nothing, and
// returns 0, if the text is that of the plan in force.
func (w *Warehouse) AddPlan(ctx context.Context, benchmark, toml string) (version int, err error) {
	err = w.write(ctx, func(t *tx) error {
		plans, at := t.plans(benchmark), w.now()
		if current := InForce(plans); current != nil && current.TOML == toml {
			return errRollBack
		}
		if len(plans) > 0 {
			// An amendment must come last even if the clock that dated the last version was ahead of this one.
			last, err := time.Parse(timeLayout, plans[len(plans)-1].At)
			if err != nil {
				return record.Damagef("a plan's time cannot be read")
			}
			at = max(at, last.Add(time.Microsecond).Format(timeLayout))
		}
		t.addPlan(Plan{Benchmark: benchmark, At: at, TOML: toml})
		projection.WritePlans(t.Tx, t.journal)
		version = len(plans) + 1
		return nil
	})
	return version, err
}

func (t *tx) addPlan(p Plan) {
	j := t.journal
	if j.BenchmarkID(p.Benchmark) == 0 {
		projection.Open(t.Tx, j, p.Benchmark).Save()
	}
	j.Plans = append(j.Plans, p)
	slices.SortStableFunc(j.Plans, byTime)
}

func byTime(a, b Plan) int { return cmp.Compare(a.At, b.At) }

// RetractPlan withdraws one version of a plan. It stays in the record.
func (w *Warehouse) RetractPlan(ctx context.Context, benchmark string, version int) error {
	return w.write(ctx, func(t *tx) error {
		benchmark, err := newSnapshot(t).ChooseBenchmark(benchmark)
		if err != nil {
			return err
		}
		plans := t.plans(benchmark)
		if version < 1 || version > len(plans) {
			return record.Usagef("there is no version %d of the plan: it has %s",
				version, record.Count(len(plans), "version"))
		}
		p := &t.journal.Plans[slices.Index(t.journal.Plans, plans[version-1])]
		p.RetractedAt = cmp.Or(p.RetractedAt, w.now())
		projection.WritePlans(t.Tx, t.journal)
		return nil
	})
}

// mergePlan leaves out a version whose text was already in force at its time: a hundred jobs that each stored
// the plan have not amended it.
func (t *tx) mergePlan(p Plan) (added bool) {
	inForce := ""
	for _, own := range t.plans(p.Benchmark) {
		if own.At == p.At {
			return false
		}
		if own.At < p.At && (own.RetractedAt == "" || own.RetractedAt > p.At) {
			inForce = own.TOML
		}
	}
	if inForce != p.TOML {
		t.addPlan(p)
	}
	return inForce != p.TOML
}
