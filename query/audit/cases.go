package audit

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store"
	"ceteris/store/record"
)

// casesNamed is how many case ids a detail gives.
const casesNamed = 4

// caseMismatch reports a cell by the best evidence that shows a difference: ids, then fingerprints, then counts.
func caseMismatch(a *auditor, split int32, witnesses []witness) {
	if a.Drop == TestCases { // each row takes the cases that its cells share
		return
	}
	witnesses = besides(witnesses, a.sameCases(CaseMismatch, split, "was tested on", testSets(witnesses)))
	witnesses = besides(witnesses, same(a, CaseMismatch, split, "the cases fingerprint",
		claims(witnesses, func(w witness) string { return w.Fingerprint })))
	same(a, CaseMismatch, split, "n_test",
		append(claims(witnesses, func(w witness) int64 { return w.NTest }),
			memberClaims(witnesses, record.Test, size)...))
}

func testSets(witnesses []witness) []claim[record.Digest] {
	return append(memberClaims(witnesses, record.Test, caseSet),
		claims(witnesses, func(w witness) record.Digest { return w.Cases })...)
}

// same reports each cell whose value differs on a split.
func same[T comparable](a *auditor, code Code, split int32, name string, all []claim[T]) map[record.Model]bool {
	return dissent(all, func(odd, usual claim[T]) {
		a.add(a.at(code, odd.model, split, func() string {
			return fmt.Sprintf("on %s, %s is %v for %s but %v for %s", a.place(split), name, odd.value, odd.who(),
				usual.value, usual.who())
		}))
	})
}

// sameCases reports each cell whose case set differs on a split, and names some of the cases.
func (a *auditor) sameCases(code Code, split int32, verb string, all []claim[record.Digest]) map[record.Model]bool {
	return dissent(all, func(odd, usual claim[record.Digest]) {
		a.add(a.at(code, odd.model, split, func() string {
			extra, _, lacking := record.CompareCases(a.Design.Source.Cases(odd.value),
				a.Design.Source.Cases(usual.value))
			var clauses []string
			if len(extra) > 0 {
				clauses = append(clauses, "has "+nameCases(extra))
			}
			if len(lacking) > 0 {
				clauses = append(clauses, "lacks "+nameCases(lacking))
			}
			return fmt.Sprintf("on %s, %s %s other cases than %s: it %s%s",
				a.place(split), odd.who(), verb, usual.who(), strings.Join(clauses, " and "),
				alikeCases(extra, lacking))
		}))
	})
}

func nameCases(ids []string) string {
	slices.SortFunc(ids, record.Compare)
	return record.List(ids, casesNamed)
}

func alikeCases(a, b []string) string {
	if len(a) > 0 && len(b) > 0 && record.Likeness(a[0]) == record.Likeness(b[0]) {
		return fmt.Sprintf("; %s and %s look alike, but ids are text", a[0], b[0])
	}
	return ""
}

func truthMismatch(a *auditor, split int32, witnesses []witness) {
	if a.Drop == TestCases { // truthOfSharedCases compares them
		return
	}
	var done []record.Digest
	for _, first := range witnesses {
		if first.Truth == "" || slices.Contains(done, first.Cases) {
			continue
		}
		done = append(done, first.Cases)
		dissent(claims(witnesses, func(w witness) record.Digest {
			if w.Cases != first.Cases {
				return ""
			}
			return w.Truth
		}), func(odd, usual claim[record.Digest]) {
			if !a.truthsAgree(odd.value, usual.value) {
				a.add(a.at(TruthMismatch, odd.model, split, func() string {
					return fmt.Sprintf("on %s, %s has other outcomes than %s: %s",
						a.place(split), odd.who(), usual.who(), a.nameOutcomes(first.Cases, odd.value, usual.value))
				}))
			}
		})
	}
}

func (a *auditor) truthsAgree(x, y record.Digest) bool {
	agree, known := a.sameTruth[[2]record.Digest{x, y}]
	if !known {
		if a.sameTruth == nil {
			a.sameTruth = map[[2]record.Digest]bool{}
		}
		agree = len(differingOutcomes(a.Design.Source.Columns(x), a.Design.Source.Columns(y))) == 0
		a.sameTruth[[2]record.Digest{x, y}] = agree
	}
	return agree
}

func differingOutcomes(x, y []metric.Column) (cases []int) {
	if len(x) == 0 || len(y) == 0 || len(x[0].Values) != len(y[0].Values) {
		return []int{0} // damaged, which the snapshot reports
	}
	for i := range x[0].Values {
		if !sameCase(x, i, y, i) {
			cases = append(cases, i)
		}
	}
	return cases
}

// sameCase reports whether case i of some outcomes is as case j of others.
func sameCase(x []metric.Column, i int, y []metric.Column, j int) bool {
	return slices.EqualFunc(x, y, func(p, q metric.Column) bool {
		if p.Labels != nil || q.Labels != nil {
			return outcome(p, i) == outcome(q, j)
		}
		return sameOutcome(p.Values[i], q.Values[j])
	})
}

// sameOutcome forgives the last digits, since R writes 15 of them where Python writes 17, and a copy that
// was rounded to 32 bits: kept so, or written with the digits that 32 bits need. Whole numbers must be equal.
func sameOutcome(x, y float64) bool {
	if math.Abs(x-y) <= 1e-13*math.Abs(x) {
		return true
	}
	isSingle := func(v float64) bool {
		short, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', -1, 32), 64)
		return v == float64(float32(v)) || v == short
	}
	return float32(x) == float32(y) && (isSingle(x) || isSingle(y)) && (x != math.Trunc(x) || y != math.Trunc(y))
}

func outcome(c metric.Column, i int) string {
	if x := c.Values[i]; c.Labels != nil && !math.IsNaN(x) {
		return c.Labels[int(x)]
	}
	return strconv.FormatFloat(c.Values[i], 'g', -1, 64)
}

func (a *auditor) nameOutcomes(cases, odd, usual record.Digest) string {
	s := a.Design.Source
	ids, x, y := s.Cases(cases), s.Columns(odd), s.Columns(usual)
	whole := func(columns []metric.Column, i int) string {
		var values []string
		for _, c := range columns {
			values = append(values, outcome(c, i))
		}
		return strings.Join(values, "/")
	}
	var clauses []string
	for _, i := range differingOutcomes(x, y) {
		if i < len(ids) {
			clauses = append(clauses, fmt.Sprintf("%s (%s against %s)", ids[i], whole(x, i), whole(y, i)))
		}
	}
	return record.List(clauses, casesNamed)
}

// leakage takes any cell's test cases as the split's, since they must all be the same.
func leakage(a *auditor, split int32, witnesses []witness) {
	if len(a.Design.Study.Overlaps) == 0 {
		return
	}
	var tests record.Table[record.Digest]
	for _, c := range testSets(witnesses) {
		tests.Add(c.value)
	}
	for _, w := range witnesses {
		own := tests.Rows
		if sets := testSets([]witness{w}); sets[0].value != "" {
			own = []record.Digest{sets[len(sets)-1].value, sets[0].value}
		}
		for _, role := range []string{record.Train, record.Preprocess, record.Tune} {
			for _, used := range w.members(role) {
				i := slices.IndexFunc(own, func(test record.Digest) bool {
					return a.Design.Study.Overlaps[store.Overlap{Test: test, Used: used.Cases}]
				})
				if i < 0 {
					continue
				}
				a.add(a.at(Leakage, w.Model, split, func() string {
					_, leaked, _ := record.CompareCases(a.Design.Source.Cases(own[i]),
						a.Design.Source.Cases(used.Cases))
					return fmt.Sprintf("on %s, %s of %s also served to %s: %s",
						a.place(split), record.Count(len(leaked), "test case"), w.Model, role, nameCases(leaked))
				}))
			}
		}
	}
}

func casesUnverified(a *auditor) {
	if !a.RequireCases {
		return
	}
	var total Tally
	tallies := make([]Tally, len(a.Cells))
	for i, c := range a.Cells {
		tallies[i] = TallyOf(a.Grid, c)
		total.Add(tallies[i])
	}
	if total.results == 0 || total.Cases() == Verified {
		return
	}
	for i, c := range a.Cells {
		// Blame the cells that lack whichever kind of evidence is the commoner.
		t, kind := tallies[i], "case ids"
		has := t.ids
		if total.fingerprints > total.ids {
			has, kind = t.fingerprints, "a cases fingerprint"
		} else if total.ids == 0 {
			kind = "case ids or a cases fingerprint"
		}
		if has < t.results {
			a.add(a.at(CasesUnverified, c.Model, everywhere, func() string {
				return fmt.Sprintf("%s lacks %s on %d of its %s", c.Model, kind, t.results-has,
					record.Count(t.results, "score"))
			}))
		}
	}
}
