package diagnose

import (
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/remedy"
	"ceteris/store/record"
)

// Notes points out readings that are allowed, and often not meant.
func Notes(f *Facts) (notes []remedy.Text) {
	note := func(format string, args ...any) { notes = append(notes, remedy.Textf(format, args...)) }
	varies := func(c binding.Column) bool {
		return slices.ContainsFunc(f.Batch.Attributes, func(a record.Attribute) bool { return a.Name == c.Folded && a.Varies })
	}
	for _, t := range f.Tables {
		b := t.Binding
		if !b.Has(mapping.Replicate) && (b.Has(mapping.Split) || len(b.Others) > 0) {
			note("no column is the replicate, so each condition is taken as one data set; "+
				"if a column tells independent data sets apart, use %s", remedy.Map.Is("replicate=COLUMN"))
		}
		if b.Kind == binding.Predictions && !b.Has(mapping.Split) && slices.ContainsFunc(b.Attributes, varies) {
			note("no column is the split, so each replicate's cases are scored together; if a column is the fold, use %s",
				remedy.Map.Is("split=COLUMN"))
		}
		if b.Kind == binding.Scores && b.Has(mapping.Metric) && f.Scope.IsMetric(b.Values[0].Name) {
			name := b.Roles[mapping.Metric][0].Name
			note("the scores in %s are named by column %s; to name them after their own column, add %s",
				b.Values[0].Name, name, remedy.DropColumn.Is(name))
		}
		for _, tally := range t.Tallies {
			find := func(words string) string {
				for _, s := range tally.Labels {
					if len(tally.Labels) <= 8 && slices.Contains(strings.Fields(words), record.Name(s.Label)) {
						return s.Label
					}
				}
				return ""
			}
			name := tally.Column.Name
			isSubset := slices.Contains(strings.Fields("split role set subset partition phase stage"), tally.Column.Folded)
			if train := find("train training"); train != "" && (isSubset || find("val valid validation test testing holdout") != "") {
				note("column %s says %s on some rows, and they were read as held-out results; if they are not, add %s",
					name, train, remedy.Where.Is(name+"!="+train))
			}
			if failed := find("fail failed failure error errored timeout timed_out crashed killed cancelled aborted diverged oom"); failed != "" {
				note("column %s says %s on some rows, and any numbers there were read as results; if they are not, add %s",
					name, failed, remedy.Failed.Is(name+"="+failed))
			}
		}
	}
	graded := map[string]bool{}
	for _, o := range f.Outputs {
		if slices.ContainsFunc(o.Metrics, metric.WantsProbabilities) {
			graded[o.Model.String()] = graded[o.Model.String()] || o.Graded
		}
	}
	if hard := list.Keep(list.SortedKeys(graded), func(model string) bool { return !graded[model] }); hard != nil {
		note("every prediction of %s is 0 or 1; auc, brier and log_loss want probabilities, not predicted classes",
			record.List(hard, 3))
	}
	lowest, positive := make([]float64, len(f.Batch.Metrics)), make([]bool, len(f.Batch.Metrics))
	for _, series := range f.Batch.Series {
		for i := 0; i < len(series.Scores) && !positive[series.Metric]; i++ {
			value := series.Scores[i].Value
			lowest[series.Metric], positive[series.Metric] = min(lowest[series.Metric], value), value > 0
		}
	}
	for i, m := range f.Batch.Metrics {
		if m.Better == metric.Lower && !m.Declared && !m.Computed && f.Scope.Known.Directions[m.Name] == "" && !positive[i] && lowest[i] < 0 {
			note("no %s is above 0, yet lower is taken as better; if the values were negated, they need %s",
				m.Name, remedy.HigherIsBetter.Is(m.Name))
		}
	}
	return notes
}
