// Package infer turns audited matrices and contrasts into estimates and verdicts. It takes a whole
// family of rows at once, since what one row can claim depends on how many others were tested.
// A verdict is a claim that will be published: where the data cannot carry one, a row has none.
// In its results an undefined number is NaN, never 0.
package infer

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/parallel"
	"ceteris/stats"
	"ceteris/stats/diagnose"
	"ceteris/stats/metric"
	"ceteris/store/record"
)

// Settings say how differences are summarised and judged.
type Settings struct {
	Method     Method
	Confidence float64
	Adjust     Adjustment
	Margins    map[string]Margin // by metric
	Detect     map[string]Margin // by metric: the true difference that a full study should be able to show
	Relative   bool
	Resamples  int
	Seed       uint64
	Folds      int // for CorrectedT; 0 to use the recorded sizes
	// Accept lists the doubts that are not to withhold a verdict.
	Accept []Code
	// ByCase makes the test cases of one data set the sample.
	ByCase bool
	// Cluster is a replicate attribute whose groups are the sample, or "".
	Cluster string
}

// OverReplicates reports whether the sample is the replicates, as independent data sets.
func (s Settings) OverReplicates() bool {
	return s.Method != CorrectedT && !s.ByCase && s.Cluster == ""
}

// Engine estimates contrasts on one metric. It is safe for concurrent use.
type Engine struct {
	Settings
	margin, detect Margin
	traits         metric.Traits
	conditions     []condition
}

// condition is a matrix with what is worked out about it at most once.
type condition struct {
	*audit.Matrix
	group  Group
	labels []string // of the replicates
	// testOverTrain is the ratio of sizes in the corrected t.
	testOverTrain float64
	clusters      map[string]string // by the replicate's label
	predictions   *predictions      // if the cases are the sample
	splitFacts    lazy[[]splitFacts]
	study         lazy[diagnose.Study]
	signs         lazy[[]Caveat] // that hold for every row
	cells         []cellFacts    // by column
}

// cellFacts is what one cell's own scores show.
type cellFacts struct {
	signs, asBaseline lazy[[]Caveat]
	scale             diagnose.Scale // known once the signs are
}

// lazy is a value that is worked out when it is first needed.
type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(compute func() T) T {
	l.once.Do(func() { l.value = compute() })
	return l.value
}

// New takes the matrices of one metric, in the order by which contrasts number their conditions.
func New(matrices []*audit.Matrix, s Settings) (*Engine, error) {
	name := matrices[0].Metric.Name
	e := &Engine{
		Settings: s, margin: s.Margins[name], detect: s.Detect[name],
		traits: metric.TraitsOf(name), conditions: make([]condition, len(matrices)),
	}
	e.traits.Better = matrices[0].Metric.Better
	faults := make([]error, len(matrices))
	parallel.For(len(matrices), func(i int) { faults[i] = e.prepare(&e.conditions[i], matrices[i]) })
	return e, cmp.Or(faults...)
}

func (e *Engine) prepare(c *condition, m *audit.Matrix) error {
	c.Matrix, c.cells = m, make([]cellFacts, len(m.Columns))
	c.group = Group{Metric: m.Metric.Name, Better: m.Metric.Better, Units: m.Units, Condition: m.Condition}
	c.labels = make([]string, len(m.Replicates))
	for i, r := range m.Replicates {
		c.labels[i] = r.Label
	}
	if e.Relative || e.margin.Relative || e.detect.Relative {
		if err := c.checkPositive(); err != nil {
			return err
		}
	}
	switch {
	case e.ByCase && m.Drop == audit.TestCases:
		return c.readSharedCases()
	case e.ByCase:
		return c.readPredictions()
	case e.Cluster != "":
		return c.readClusters(e.Cluster)
	case e.Method == CorrectedT:
		return c.prepareCorrection(e.Folds)
	}
	return nil
}

// Family estimates contrasts that are read together, and adjusts their verdicts over them.
func (e *Engine) Family(contrasts []contrast.Contrast) ([]Estimate, error) {
	return e.family(contrasts, true)
}

func (e *Engine) family(contrasts []contrast.Contrast, shareSkew bool) ([]Estimate, error) {
	rows := make([]Estimate, len(contrasts))
	claims := make([]claim, len(contrasts))
	faults := make([]error, len(contrasts))
	parallel.ForWith(len(rows), func(i int, s *scratch) {
		claims[i], faults[i] = e.estimate(&rows[i], &contrasts[i], s)
		if !shareSkew || math.IsNaN(claims[i].skewness) {
			claims[i].settle() // at once, since a bootstrap's draws are too many to keep for every row
		}
	})
	if err := cmp.Or(faults...); err != nil {
		return nil, err
	}
	if shareSkew {
		settleWithSharedSkew(claims, contrasts)
	}
	e.judge(rows, claims)
	e.judgeMargins(rows, claims)
	e.planReplicates(rows, claims)
	return rows, nil
}

// estimate takes a contrast from weights to a row, and gives what the row could claim if it stood alone.
func (e *Engine) estimate(row *Estimate, c *contrast.Contrast, s *scratch) (claim, error) {
	s.nextRow()
	parts := s.parts.take(len(c.Parts))
	for i, d := range c.Parts {
		parts[i] = e.bind(d, s)
	}
	if err := e.onSharedCases(parts, s); err != nil {
		return claim{}, err
	}
	row.Label, row.Group = c.Label, parts[0].group
	row.Condition = c.Condition
	m, own, err := e.measureRow(row, c, parts, s)
	if err != nil {
		return claim{}, err
	}
	row.describe(m, own)
	row.Cases = audit.CasesOf(columnsOf(parts))
	row.Caveats = e.caveats(subject{parts: parts, row: row, contrast: c, measured: m}, allCaveats)
	if row.withheld() {
		m = m.untested()
	}
	row.test(m, e.Confidence)
	if parts[0].Drop != "" {
		row.Drop = row.droppedBy(parts)
	}
	if e.Relative && c.Directed {
		if row.Relative, err = e.ratio(m, own, e.Confidence, s); err != nil {
			return claim{}, err
		}
	}
	made := e.claimOf(row, m, c.Directed && row.Directed())
	if e.detect.appliesTo(c) {
		if row.Detect.Delta = e.detect; e.plansReplicates(m) {
			made.toDetect = pilot{room: e.detect.In(row), sd: m.sd}
		}
	}
	if e.margin.appliesTo(c) {
		err = e.testMargin(row, &made, m, own, s)
	}
	return made, err
}

// measureRow also gives the parts that the row shows: with several candidates, those against the best.
func (e *Engine) measureRow(
	row *Estimate, c *contrast.Contrast, parts []part, s *scratch,
) (measurement, []part, error) {
	if len(c.Candidates) == 0 {
		m, err := e.measure(parts, s)
		return m, parts, err
	}
	against, each, best := divided(parts, candidateOf), make([]measurement, len(c.Candidates)), 0
	for j := range each {
		var err error
		if each[j], err = e.measure(against[j], s); err != nil {
			return measurement{}, nil, err
		}
		if each[j].estimate*row.harm() > each[best].estimate*row.harm() {
			best = j
		}
	}
	row.Baseline = c.Candidates[best]
	return hardest(each, best, row.harm() > 0), against[best], nil
}

func candidateOf(p part) int { return p.Candidate }

// divided gathers the parts that share a key, in the order in which the keys first appear.
func divided[K comparable](parts []part, key func(part) K) (groups [][]part) {
	var keys record.Table[K]
	for _, p := range parts {
		i := keys.Add(key(p))
		if int(i) == len(groups) {
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], p)
	}
	return groups
}

// hardest is the measurement against the best candidate, with tests that pay for having chosen it.
func hardest(each []measurement, best int, largest bool) measurement {
	m := each[best]
	combined := func(of func(measurement) stats.Estimator) stats.Estimator {
		extreme := stats.Extreme{Largest: largest}
		for _, one := range each {
			if of(one) == nil {
				return nil
			}
			extreme.Of = append(extreme.Of, of(one))
		}
		return extreme
	}
	if m.plain != nil {
		m.plain = combined(func(m measurement) stats.Estimator {
			if signs, constant := m.guarded.(stats.Sided); constant && m.constant {
				return point{signs}
			}
			return m.plain
		})
	}
	m.guarded = combined(func(m measurement) stats.Estimator { return m.guarded })
	m.chosen = true
	for _, one := range each {
		m.floor, m.obstacles = max(m.floor, one.floor), append(slices.Clip(m.obstacles), one.obstacles...)
	}
	return m
}

// point is a constant difference from a candidate that is not the best. It should not cost the row its interval.
type point struct{ stats.Sided }

func (p point) Interval(float64) (low, high float64) { return p.Value, p.Value }

func columnsOf(parts []part) []*audit.Column {
	columns := parts[0].columns
	for i, p := range parts[1:] {
		if i == 0 {
			columns = slices.Clone(columns)
		}
		columns = append(columns, p.columns...)
	}
	return columns
}

// describe fills in what needs no test.
func (row *Estimate) describe(m measurement, parts []part) {
	row.Method, row.Sample, row.Replicates = m.method, m.sample, m.replicates
	row.Mean, row.MeanReference, row.Estimate, row.SDDiff = m.left, m.right, m.estimate, m.sd
	row.Differences, row.Labels = slices.Clone(m.values), m.labels
	for _, x := range m.values {
		switch harm := x * row.harm(); {
		case harm < 0:
			row.Wins++
		case harm > 0:
			row.Losses++
		default:
			row.Ties++
		}
	}
	row.Fits = math.MaxInt
	for _, p := range parts {
		row.Fits = min(row.Fits, p.fits())
	}
	row.Substituted = substitutedIn(parts)
}

// test fills in the row's own interval and p-value, which no other row affects.
func (row *Estimate) test(m measurement, confidence float64) {
	nan := math.NaN()
	row.StdError, row.Statistic, row.DF, row.Pseudomedian = m.stdError, m.statistic, m.df, m.pseudomedian
	row.ConfLow, row.ConfHigh, row.PValue, row.PHolm, row.PAdjusted = nan, nan, nan, nan, nan
	row.Relative = Ratio{nan, nan, nan}
	row.Margin = MarginTest{Size: nan, Low: nan, High: nan, PNonInferior: nan, PEquivalent: nan, PAdjusted: nan}
	if m.plain != nil {
		row.ConfLow, row.ConfHigh = m.plain.Interval(confidence)
		row.PValue = m.plain.PValue()
	}
}
