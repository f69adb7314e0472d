package query

import (
	"cmp"
	"slices"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/store"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// Question is what a user asked. What it leaves out comes from the plan, or else has its default.
type Question struct {
	Benchmark string
	// Settings are as they were typed.
	Settings setting.Values

	// The rest say how much of the answer is wanted.

	// EveryFinding makes a refusal list them all, rather than the first few of each code.
	EveryFinding bool
	// Pairs says what to do about the pairs of an interaction or a ranking, which grow with the square of what is
	// compared.
	Pairs Pairs
	// MarkBest asks which of a condition's cells may be best.
	MarkBest bool
	// ListLabels asks for the Vocabulary of the result.
	ListLabels bool
}

// Pairs is a wish about pairwise rows.
type Pairs int

// The wishes.
const (
	FewPairs Pairs = iota // if they are few enough to be read
	AllPairs              // or an error, if they are too many
	NoPairs
)

// session is one question on one snapshot, with everything settled.
type session struct {
	Question // with what the plan supplied
	analysis
	kind    Kind
	typed   setting.Values
	design  *grid.Design
	context Context
}

// open settles a kind of question, taking from the plan what it leaves open.
func open(s *store.Snapshot, asked Question, kind Kind) (*session, error) {
	benchmark, err := s.ChooseBenchmark(asked.Benchmark)
	if err != nil {
		return nil, err
	}
	plans, err := readPlans(s, benchmark)
	if err != nil {
		return nil, err
	}
	a := &session{Question: asked, kind: kind, typed: asked.Settings}
	if plans != nil {
		a.Settings = plans.supply(a.typed, kind)
	}
	if a.analysis, err = parse(a.Settings, kind); err != nil {
		return nil, err
	}
	groups := contrast.Groups{Axis: a.compared(), Members: a.groups}
	if a.design, err = grid.New(s, benchmark, plans.inForce(), a.Selection, groups); err != nil {
		return nil, err
	}
	if err := a.checkAgainstDesign(); err != nil {
		return nil, err
	}
	a.describe(benchmark)
	if asked.ListLabels {
		whole, err := grid.New(s, benchmark, plans.inForce(), grid.Selection{}, groups)
		if err != nil {
			return nil, err
		}
		a.context.Vocabulary = whole.Vocabulary()
	}
	if plans != nil {
		a.context.Plan = plans.review(a)
	}
	return a, nil
}

func (a *session) checkAgainstDesign() (err error) {
	d := a.design
	d.Uncrossed = a.uncrossed
	if a.Margins, err = a.margins.resolve(setting.Margin, d); err != nil {
		return err
	}
	if a.Detect, err = a.detect.resolve(setting.Detect, d); err != nil {
		return err
	}
	if a.Cluster != "" {
		err = d.CheckAttribute(setting.Cluster, a.Cluster)
	}
	switch d.Fallback = a.fallback; {
	case a.fallback == nil:
	case a.fallback.Axis != "":
		if missing := grid.Exists(string(a.fallback.Axis), a.fallback.Label,
			d.All.On(a.fallback.Axis)); missing != nil {
			return setting.OnFailure.Usagef("%s", missing)
		}
	case len(d.Metrics) > 1:
		return setting.OnFailure.Usagef("a value is in the units of one metric: choose one with %s from %s",
			setting.Metric, record.List(d.MetricNames(), 40))
	}
	// In a report, or from a plan, each of the two applies where it can.
	if a.Relative && a.typed[setting.Relative] != nil && a.typed[setting.Trend] != nil && a.kind != wholeReport {
		return setting.Relative.Usagef("a trend is a slope, and has no reference to be a percentage of; " +
			"ask for the two one after the other")
	}
	return cmp.Or(err, a.checkJoinedNames())
}

// describe starts what the result will say about how it was asked.
func (a *session) describe(benchmark string) {
	d := a.design
	a.context = Context{
		Benchmark: benchmark, Factors: d.Factors, Selection: a.Choices(), Drop: a.audit.Drop, Groups: d.Groups,
		OnFailure: a.Settings.One(setting.OnFailure), Order: d.Order(),
	}
	a.context.Settings, a.context.Uncrossed = stated(a.Settings), a.uncrossed
	if a.uncrossed {
		a.note("The design is not crossed (%s): a family and a strategy that never occur together "+
			"are taken as not meant to.", setting.Uncrossed)
	}
	if a.context.OwnSplits = a.audit.OwnSplits; a.audit.OwnSplits {
		a.note("Each model is averaged over its own splits within a replicate (%s), "+
			"and only the replicates are paired.", setting.OwnSplits)
	}
	if a.audit.Drop == TestCases {
		a.note("Each comparison keeps only the test cases on which all its models have a value (%s). "+
			"A model's own mean is over the cases that it has.",
			setting.DropIncomplete.To(string(TestCases)))
	}
	if a.kind == Contrast || a.kind == wholeReport {
		a.context.Versus = a.versus
	}
	// It may name a group.
	if named := slices.Concat(a.Families, a.Strategies, a.Where); len(named) > 0 && len(a.groups) > 0 {
		a.context.Selection = append(a.context.Selection, setting.Group.To(a.Settings[setting.Group]...))
	}
	if len(d.Pooled) > 0 {
		a.note("Replicates are pooled across %s.", record.List(d.Pooled, 10))
	}
	for _, name := range d.Groups.Names() {
		a.note("The %s %s is the mean of %s.", d.Groups.Axis, mention(d.Groups.Axis, name),
			mention(d.Groups.Axis, d.Groups.Members[name]...))
	}
	switch f := a.fallback; {
	case f == nil:
	case f.Axis == "":
		a.note("A failed fit is scored as %v.", f.Value)
	default:
		a.note("A failed fit gets the score of %s %s on the same split.", f.Axis, mention(f.Axis, f.Label))
	}
	if len(a.Accept) > 0 {
		a.note("Accepted doubts, which withhold no verdict: %s.", record.List(a.Settings[setting.Accept], 10))
	}
	if a.ByCase {
		a.note("The test cases are the sample: this shows how these fitted models differ on that population, " +
			"not how the procedures that fitted them do.")
	}
}

// note adds a sentence on what was left out or taken for granted.
func (a *session) note(format string, args ...any) { a.addNote(advice.Textf(format, args...)) }

func (a *session) addNote(note advice.Text) {
	text := note.Spelled(advice.AsKey)
	if !slices.ContainsFunc(a.context.Notes, func(known advice.Text) bool {
		return known.Spelled(advice.AsKey) == text
	}) {
		a.context.Notes = append(slices.Clip(a.context.Notes), note)
	}
}

// findingsListed is how many of each code a refusal lists.
func (a *session) findingsListed() int {
	if a.EveryFinding {
		return audit.AllFindings
	}
	return audit.FewFindings
}

// narrowed is the same question on a changed copy of the design.
func (a *session) narrowed(change func(*grid.Design)) *session {
	copied, design := *a, *a.design
	change(&design)
	copied.design = &design
	return &copied
}
