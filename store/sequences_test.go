package store_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ceteris/stats/metric"
	"ceteris/store"
	"ceteris/store/input"
	"ceteris/store/record"
)

var computable = []string{"mse", "mae"}

// TestRandomSequencesAgreeWithTheModel draws from few keys and values, so that runs often meet. After each step
// the warehouse must equal the model, and also a rebuild from its journal, which is what Verify compares it with.
func TestRandomSequencesAgreeWithTheModel(t *testing.T) {
	for seed := range sized(4, 24) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			q := &sequence{T: t, Rand: rand.New(rand.NewPCG(uint64(seed), 7))}
			q.splits, q.factorOdds = []string{"1", "2"}[:1+seed%2], []float64{0, 1, 0.1}[seed%3]
			sides := []*side{{real: newWarehouse(t)}, {real: newWarehouse(t)}, {real: newWarehouse(t)}}
			for q.uid = range 50 {
				i := max(0, q.IntN(4)-1)
				t.Log("warehouse", i)
				other := sides[(i+1+q.IntN(2))%3]
				q.step(sides[i], other)
				if sides[i].compare(t); q.uid%4 == 3 {
					q.mergeBothWays(sides[i], other)
				}
			}
		})
	}
}

type side struct {
	real  warehouse
	model model
	plans []bool // whether each version stands
}

type sequence struct {
	*testing.T
	*rand.Rand
	splits     []string
	factorOdds float64
	uid        int
}

func pick[T any](q *sequence, choices ...T) T { return choices[q.IntN(len(choices))] }

var amendments = []amendment{
	"family:f=g family:g=f", "family:f=g family:g=f", "family:f=h", "family:h=f", "family:g=h", "replicate:2=1",
	"replicate:1=3", "split:1=3", "n:=200", "n:=50", "n:50=200",
}

func (q *sequence) step(s, other *side) {
	var got, want error
	next, replace, scope := s.model, q.IntN(3) > 0, pick(q, "", "", "extend", "keep")
	call := store.Call{Replace: replace, Scope: store.Scope(scope)}
	switch action := q.IntN(15); {
	case action < 6:
		run, csv, mapping := q.table(fold(s.model))
		run.replace = replace
		q.Logf("ingest, replace %v, metric %v, lower %v, higher %v\n%s", replace, mapping.Metric,
			mapping.LowerIsBetter, mapping.HigherIsBetter, csv)
		got = s.real.ingest(csv, mapping, replace)
		next, want = s.model.ingest(run)
	case action < 7:
		run := modelRun{uid: q.uid, replace: replace, metric: pick(q, computable...), rescored: map[origin]bool{}}
		for _, origins := range fold(s.model).standing {
			for _, o := range origins {
				run.rescored[o] = true
			}
		}
		q.Log("rescore", run.metric, "replace", replace)
		_, got = s.real.Rescore(q.Context(), call, []string{run.metric})
		if next, want = s.model.ingest(run); len(run.rescored) == 0 {
			want = errRefused
		}
	case action < 9 && len(s.model) > 0:
		ids := []int64{1 + q.Int64N(int64(len(s.model))), 1 + q.Int64N(int64(len(s.model)))}[:pick(q, 1, 1, 2)]
		q.Log("retract", ids)
		_, got = s.real.Retract(q.Context(), "", ids)
		next, want = s.model.retract(ids)
	case action < 11 && len(fold(s.model).sites) > 0:
		a := pick(q, amendments...)
		q.Log("amend", a, scope)
		_, got = s.real.Amend(q.Context(), call, changesOf(a))
		next, want = s.model.amend(q.uid, a, scope)
	case action < 12:
		got = q.changePlan(s)
	default:
		q.Log("merge", len(other.model), "runs, replace", replace, scope)
		next, want = s.model.merge(other.model, replace, scope)
		if _, got = s.real.merge(call, other.real); got == nil {
			if again := must(s.real.merge(call, other.real))(q.T); again[0].Runs != 0 {
				q.Fatalf("merging twice added %+v", again)
			}
			s.plans = s.real.plans()
		}
	}
	if q.Log("gives", got); (got == nil) != (want == nil) && !errors.Is(want, errEither) {
		q.Fatalf("the warehouse says %v, the model %v", got, want)
	}
	if got == nil {
		s.model = next
	}
}

func changesOf(a amendment) (changes []record.Change) {
	for text := range strings.FieldsSeq(string(a)) {
		c, _ := record.ParseRelabel(text)
		if c.Old == "" {
			c.Kind = record.SetFactor
		}
		changes = append(changes, c)
	}
	return changes
}

func (q *sequence) changePlan(s *side) (err error) {
	if i := slices.Index(s.plans, true); i >= 0 && q.IntN(2) == 0 {
		s.plans[i] = false
		return s.real.RetractPlan(q.Context(), record.DefaultLabel, i+1)
	}
	s.plans = append(s.plans, true)
	_, err = s.real.AddPlan(q.Context(), record.DefaultLabel, fmt.Sprint("# ", q.uid))
	return err
}

func (w warehouse) plans() (stand []bool) {
	for _, p := range look(w, func(s *store.Snapshot) []store.Plan { return s.Plans(record.DefaultLabel) }) {
		stand = append(stand, p.RetractedAt == "")
	}
	return stand
}

// mergeBothWays demands that the order of two warehouses changes no number, unless it gives a conflict.
func (q *sequence) mergeBothWays(a, b *side) {
	first, second := newWarehouse(q.T), newWarehouse(q.T)
	must(first.merge(store.Call{}, a.real))(q.T)
	if got, want := first.facts().lines(), a.real.facts().lines(); !slices.Equal(got, want) {
		q.Fatalf("a merge made\n%q\nof\n%q", got, want)
	}
	if a.model.hasOrphanOf(b.model) || b.model.hasOrphanOf(a.model) {
		return
	}
	_, err := first.merge(store.Call{}, b.real)
	if _, other := second.merge(store.Call{}, b.real, a.real); err == nil && other == nil {
		if one, two := first.facts().numbers().lines(), second.facts().numbers().lines(); !slices.Equal(one, two) {
			q.Fatalf("one order gave\n%q\nand the other\n%q", one, two)
		}
	}
}

func (w warehouse) facts() facts {
	return factsOf(w.t, look(w, func(s *store.Snapshot) *record.Batch { return s.Current(record.DefaultLabel) }))
}

// table draws one of scores, predictions or memberships, as the model takes it and as a user gives it.
func (q *sequence) table(current state) (run modelRun, csv string, mapping input.Mapping) {
	run = modelRun{
		uid: q.uid, better: current.directions["gain"],
		declaresFactor: q.Float64() < q.factorOdds || current.hasFactor && q.IntN(8) > 0,
		scores:         map[scoreOf]result{}, predictions: map[fit]result{}, memberships: map[membershipOf]string{},
		sites: map[siteOf]bool{},
	}
	header, n := "replicate,split,site,", ""
	if run.declaresFactor {
		header, n, mapping.Condition = "n,"+header, pick(q, "50", "50", "50", "200"), []string{"n"}
	}
	kind := pick(q, "scores", "scores", "predictions", "predictions", "predictions", "memberships")
	switch kind {
	case "scores":
		run.metric = pick(q, "mse", "mse", "mae", "gain")
		header += "family,state,cases,blocks," + run.metric
		if run.declared = q.IntN(6) == 0 || run.metric == "gain" && current.directions["gain"] == ""; run.declared {
			run.better = pick(q, metric.Lower, metric.Higher)
			*map[metric.Direction]*[]string{
				metric.Lower: &mapping.LowerIsBetter, metric.Higher: &mapping.HigherIsBetter,
			}[run.better] = []string{run.metric}
		}
	case "predictions":
		run.metric = pick(q, "mse", "mse", "mae", "")
		header += "family,state,cases,blocks,case,truth,prediction"
		mapping.Metric = append([]string{}, strings.Fields(run.metric)...)
	default:
		header += "role,case"
	}

	if kind != "memberships" {
		mapping.Failed, mapping.DropColumn = []string{"state=2"}, []string{"state"}
	}
	lines := []string{header}
	site := pick(q, "a", "a", "a", "a", "a", "a", "a", "b")
	seen := map[fit]bool{}
	for range 1 + q.IntN(3) {
		key := fit{n, pick(q, "1", "1", "2"), pick(q, q.splits...), pick(q, "f", "f", "g")}
		if kind == "memberships" {
			key.family = ""
		}
		if !seen[key] {
			seen[key], run.sites[siteOf{n, key.replicate, site}] = true, true
			for _, rest := range q.fact(&run, kind, key) {
				lines = append(lines,
					strings.TrimPrefix(strings.Join([]string{n, key.replicate, key.split, site, rest}, ","), ","))
			}
		}
	}
	return run, strings.Join(lines, "\n") + "\n", mapping
}

// fact adds one to a run, and returns the ends of its rows.
func (q *sequence) fact(run *modelRun, kind string, key fit) (rows []string) {
	r := result{
		status: pick(q, record.Result, record.Result, record.Result, record.Result, record.Blank, record.Marked),
		value:  pick(q, 1, 1, 1, 2.0),
		cases:  pick(q, "x y", "x y", "x y", "x z"), fingerprint: pick(q, "", "", "", "p", "p", "q"),
		blocks: pick(q, "", "", "a"),
	}
	if kind == "predictions" {
		r.value *= pick(q, 1, 1, -1.0)
	}
	start, value := fmt.Sprintf("%s,%d,%s,%s,", key.family, r.status, r.fingerprint, r.blocks), fmt.Sprint(r.value)
	if r.status == record.Blank {
		value = ""
	}
	if r.status != record.Result {
		r.value = 0
	}
	switch kind {
	case "scores":
		if r.cases = ""; r.status != record.Result {
			r = result{status: r.status}
		}
		run.scores[scoreOf{key, run.metric}] = r
		return []string{start + value}
	case "predictions":
		if run.predictions[key] = r; run.metric != "" {
			run.scores[scoreOf{key, run.metric}] = r.score(run.metric)
		}
		for id := range strings.FieldsSeq(r.cases) {
			rows = append(rows, start+id+",0,"+value)
		}
	default:
		role, cases := pick(q, record.Train, record.Test), pick(q, r.cases, "u v")
		run.memberships[membershipOf{key, role}] = cases
		for id := range strings.FieldsSeq(cases) {
			rows = append(rows, role+","+id)
		}
	}
	return rows
}

func (s *side) compare(t *testing.T) {
	got, want := s.real.facts().lines(), fold(s.model).lines()
	if !slices.Equal(got, want) {
		t.Fatalf("the warehouse has\n%s\nand the model\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	if runs := s.real.runs(); len(runs) != len(s.model) {
		t.Fatalf("%d runs, want %d", len(runs), len(s.model))
	}
	if plans := s.real.plans(); !slices.Equal(plans, s.plans) {
		t.Fatalf("the plans that stand are %v, want %v", plans, s.plans)
	}
	s.real.verify()
}

func factsOf(t *testing.T, b *record.Batch) facts {
	f := newFacts()
	f.hasFactor = len(b.Factors) > 0
	fitOf := func(split int32, model record.Model) fit {
		replicate := b.Replicates.Rows[b.Splits.Rows[split].Replicate]
		return fit{
			b.Conditions[replicate.Condition].Value("n"), replicate.Label, b.Splits.Rows[split].Label, model.Family,
		}
	}
	cases := func(digest record.Digest) string {
		if digest == "" {
			return ""
		}
		return strings.Join(must(record.DecodeCases(b.Content[digest]))(t), " ")
	}
	resultOf := func(status record.Status, value float64, evidence, definition int32) result {
		e := b.Evidence.Rows[evidence]
		return result{status, value, cases(e.Cases), e.Fingerprint, b.Definitions.Rows[definition].Blocks}
	}
	for _, series := range b.Series {
		for _, s := range series.Scores {
			key := scoreOf{fitOf(s.Split, b.Cells.Rows[series.Cell].Model), b.Metrics[series.Metric].Name}
			f.scores[key] = resultOf(s.Status, s.Value, s.Evidence, s.Definition)
		}
	}
	for _, p := range b.Predictions {
		value := must(record.DecodeColumns(b.Content[p.Data]))(t)[0].Values[0]
		if math.IsNaN(value) {
			value = 0
		}
		f.predictions[fitOf(p.Split, b.Cells.Rows[p.Cell].Model)] = resultOf(p.Status, value, p.Evidence, p.Definition)
	}
	for _, m := range b.Memberships {
		f.memberships[membershipOf{fitOf(m.Split, m.Model), m.Role}] = cases(m.Cases)
	}
	for _, m := range b.Metrics {
		f.directions[m.Name] = m.Better
	}
	for _, a := range b.Attributes {
		for i, site := range a.Values {
			if replicate := b.Replicates.Rows[i]; a.Name == "site" {
				f.sites[siteOf{b.Conditions[replicate.Condition].Value("n"), replicate.Label, site}] = true
			}
		}
	}
	return f
}
