package query

import (
	"cmp"
	"slices"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/infer"
	"ceteris/query/setting"
	"ceteris/store"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// Limits on the pairs of an interaction, over all its metrics and conditions.
const (
	maxPairs = 200_000
	// fewPairs is the most that a report holds, where an overall test can speak for them.
	fewPairs = 2000
)

func pairsOf(n int) int { return n * (n - 1) / 2 }

func tooManyPairs(pairs int, otherwise advice.Text) error {
	return advice.Usagef("that is %s, and the limit is %s: select fewer with %s, %s or %s; or %s",
		record.Count(pairs, "pair"), record.Count(maxPairs, "pair"), setting.Family, setting.Strategy, setting.Where,
		otherwise)
}

// Compare answers a question whose rows are estimates.
func Compare(s *store.Snapshot, q Question, kind Kind) (*Comparisons, error) {
	a, err := open(s, q, kind)
	if err != nil {
		return nil, err
	}
	return a.compare(kind, a.across)
}

// applied is the settings with the method that they lead to.
func (a *session) applied() Inference {
	inference := a.Inference
	if a.ByCase || a.Cluster != "" {
		inference.Method = infer.Jackknife
	}
	return inference
}

// comparison is a question on its way to an answer.
type comparison struct {
	*Comparisons
	subject
	// order is the families or strategies between which it is an interaction, if it is one.
	order []string
}

// begin settles what a kind of comparison compares in each condition, and the axis on which its two sides differ.
func (a *session) begin(kind Kind, across Axis) (c comparison, err error) {
	c.Comparisons = &Comparisons{Inference: a.Inference, Kind: kind}
	switch kind {
	case Contrast:
		c.Across, c.BestOf = a.compared(), a.design.Groups.Expand(a.compared(), a.bestOf)
		c.subject, err = a.againstBaseline(c.Across, 1)
	case Interaction:
		families := 1
		if cmp.Or(across, Families) == Families {
			families = 2
		}
		c.subject, err = a.againstBaseline(Strategies, families)
	case Blocks:
		c.Across, c.subject = Strategies, a.blockCombinations()
	case Penalty, PenaltyInteraction:
		c.subject, err = a.noisePenalties()
	default:
		c.subject, err = a.decomposition()
	}
	if err != nil || !kind.Between() {
		return c, err
	}
	switch c.Across = cmp.Or(across, Families); c.Across {
	case Families:
		c.order, c.scope.MinFamilies = a.design.Selected.Families, 2
	case Strategies:
		c.order, c.scope.MinStrategies = c.scope.Strategies, 2
	default:
		c.Across, err = a.joinable(setting.Across, string(across), c)
		return c, err
	}
	if len(c.order) < 2 {
		err = advice.Usagef("an interaction needs more than one %s, and there is only %s", c.Across, c.order[0])
	}
	return c, err
}

// weights is one metric's rows, as contrasts on its matrices.
type weights struct {
	matrices        []*audit.Matrix
	rows, summaries []contrast.Contrast
	sets            [][]contrast.Contrast // between which an interaction is tested
}

func (a *session) compare(kind Kind, across Axis) (*Comparisons, error) {
	c, err := a.begin(kind, across)
	if err != nil {
		return nil, err
	}
	read := a.audited
	if len(c.BestOf) > 0 {
		read = a.auditedWithDirection
	}
	byMetric, err := read(c.extent)
	if err == nil && kind == Blocks {
		c.contrasts, err = a.blockContrasts(byMetric)
	}
	if err != nil {
		return nil, err
	}
	all := make([]weights, len(byMetric))
	for i, matrices := range byMetric {
		all[i] = c.weigh(matrices)
	}
	if c.order != nil && len(all[0].sets) == 0 {
		return nil, noInteraction(c.Across)
	}
	if err := cmp.Or(a.addPairs(c, all), a.join(c, all)); err != nil {
		return nil, err
	}
	for _, w := range all {
		if err := c.estimate(w); err != nil {
			return nil, err
		}
	}
	c.Context, c.Inference = a.context, a.applied()
	return c.Comparisons, nil
}

func (c comparison) weigh(matrices []*audit.Matrix) weights {
	w := weights{matrices: matrices}
	for i, m := range matrices {
		templates := c.contrasts(m.Stored)
		if c.order != nil {
			w.sets = append(w.sets, contrast.Along(contrast.In(nil, i, m.Condition, templates), c.Across, c.order)...)
			continue
		}
		if i == 0 {
			w.rows = make([]contrast.Contrast, 0, len(matrices)*len(templates))
		}
		w.rows = contrast.In(w.rows, i, m.Condition, templates)
	}
	return w
}

// addPairs makes the rows of an interaction between families or strategies, if they are wanted and not too many.
func (a *session) addPairs(c comparison, all []weights) error {
	pairs := 0
	for _, w := range all {
		for _, set := range w.sets {
			pairs += pairsOf(len(set))
		}
	}
	switch many := len(c.order) > 2; {
	case a.Pairs == NoPairs && a.kind != wholeReport:
		return nil
	case many && a.kind == wholeReport && pairs > fewPairs:
		a.note("The %s of the %ss are left out; ceteris interaction gives them.", record.Count(pairs, "pair"), c.Kind)
		return nil
	case many && pairs > maxPairs:
		return tooManyPairs(pairs, advice.Textf("ask for %s", setting.Overall))
	}
	for i, w := range all {
		if w.sets != nil {
			all[i].rows = contrast.Interactions(w.sets, c.Across)
		}
	}
	return nil
}

// estimate adds one metric's rows to the result.
func (c comparison) estimate(w weights) error {
	engine, err := infer.New(w.matrices, c.Inference)
	if err != nil {
		return err
	}
	rows, err := engine.Family(w.rows)
	if err != nil {
		return err
	}
	summaries, err := engine.Family(w.summaries)
	for i := range summaries {
		if summaries[i].Summary == Average {
			summaries[i].Consistency = infer.ConsistencyOf(rows, w.summaries[i].Levels)
		}
	}
	if c.Rows == nil {
		c.Rows = rows // they are large, and most questions have one metric
	} else {
		c.Rows = append(c.Rows, rows...)
	}
	c.Summaries = append(c.Summaries, summaries...)
	many := slices.DeleteFunc(slices.Clone(w.sets), func(set []contrast.Contrast) bool { return len(set) < 3 })
	c.Overall = append(c.Overall, engine.Overall(many, c.Across)...)
	return err
}
