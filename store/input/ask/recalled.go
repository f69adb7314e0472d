package ask

import (
	"cmp"
	"fmt"
	"slices"

	"ceteris/store/advice"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// recalledRules doubts the rules of an earlier run that may have mended a mistake in that run's files alone,
// if they would touch these. A rule that says what a code means, such as status=timeout, is taken in silence.
func recalledRules(f *Facts) (doubts []doubt) {
	for _, t := range f.Tables {
		b := t.Binding
		isRecalled := func(r mapping.Rule) bool { return slices.ContainsFunc(t.Recalled, r.Setting.Equal) }
		relabels := list.Keep(b.Rules.Relabel, func(r mapping.Relabel) bool { return isRecalled(r.Rule) })
		marks := list.Keep(b.Rules.Failed, func(m mapping.Test) bool { return isRecalled(m.Rule) })
		for _, column := range list.Union(
			list.Each(relabels, func(r mapping.Relabel) string { return record.Name(r.Column) }),
			list.Each(marks, func(m mapping.Test) string { return record.Name(m.Column) }),
		) {
			relabels := list.Keep(relabels, func(r mapping.Relabel) bool { return record.Name(r.Column) == column })
			marks := list.Keep(marks, func(m mapping.Test) bool { return record.Name(m.Column) == column })
			effect := cmp.Or(t.doubtfulRelabelling(column, relabels), t.doubtfulMarking(column, marks))
			if effect == "" {
				continue
			}
			d := doubtIn(b, "a rule of run %d would %s. It may have been meant for that run's files alone",
				t.RecalledFrom, effect)
			d.column = column
			d.offer("it holds here too", slices.Concat(
				list.Each(relabels, func(r mapping.Relabel) advice.Choice { return r.Setting }),
				list.Each(marks, func(m mapping.Test) advice.Choice { return m.Setting }))...)
			// This answer takes the rule away, so it is no mere acceptance of a subject.
			d.offer("as written: it does not hold here", advice.AsWritten.To(column))
			doubts = append(doubts, d)
		}
	}
	return doubts
}

func (t Table) matched(setting advice.Choice) bool {
	return slices.ContainsFunc(t.Matched, setting.Equal)
}

// doubtfulRelabelling says what the relabellings of one column would do, if that needs a question.
func (t Table) doubtfulRelabelling(column string, rules []mapping.Relabel) string {
	becomes := map[string]string{}
	for _, r := range rules {
		becomes[r.From] = r.To
	}
	for _, r := range rules {
		if r.From == r.To || !t.matched(r.Setting) {
			continue
		}
		effect := fmt.Sprintf("change %s %s to %s", r.Column, r.From, r.To)
		if t.Binding.IsKey(column) || comesBack(r.From, becomes) {
			return effect
		}
		for _, other := range rules {
			if _, isRecoded := becomes[other.To]; !isRecoded && t.matched(other.Kept()) {
				return fmt.Sprintf("%s, though the new code %s is already there", effect, other.To)
			}
		}
	}
	return ""
}

// comesBack reports whether a label trades places with others. Then no file can show whether it needs the rule.
func comesBack(label string, becomes map[string]string) bool {
	next := label
	for range len(becomes) {
		var changes bool
		if next, changes = becomes[next]; !changes || next == label {
			return changes
		}
	}
	return false
}

// doubtfulMarking says which fits the marks on one column would fail, if they go by a key.
func (t Table) doubtfulMarking(column string, marks []mapping.Test) string {
	for _, m := range marks {
		if t.Binding.IsKey(column) && (m.Negated || t.matched(m.Setting)) {
			return "mark the fits with " + m.Setting.Value() + " as failed"
		}
	}
	return ""
}
