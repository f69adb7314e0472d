package input

import (
	"fmt"
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// This file looks at predicted classes over the whole call. One split cannot show these mistakes,
// since it may lack a class, or have only 0s and 1s by chance.

// classUse is what a group's bare prediction and truth hold.
type classUse struct {
	predicted, actual []string // nil unless they are text
	graded            bool     // some prediction is a number other than 0 and 1
}

func classUseOf(columns []metric.Column) (use classUse) {
	for _, col := range columns {
		switch {
		case col.Name == metric.Truth:
			use.actual = col.Labels
		case col.Name == metric.Prediction && col.Labels != nil:
			use.predicted = col.Labels
		case isPrediction(col.Name):
			use.graded = use.graded || slices.ContainsFunc(col.Values, func(x float64) bool { return x != 0 && x != 1 })
		}
	}
	return use
}

// checkPredictedClasses reports a predicted class that is a true one misspelt, and so would always count as wrong.
func (g *grouping) checkPredictedClasses() error {
	actual, alike := map[string]bool{}, map[string]string{}
	for i := range g.groups {
		for _, label := range g.groups[i].classes.actual {
			if !actual[label] {
				actual[label], alike[record.Likeness(label)] = true, label
			}
		}
	}
	for i := range g.groups {
		p := &g.groups[i]
		for _, label := range p.classes.predicted {
			if actual[label] {
				continue
			}
			if meant, found := alike[record.Likeness(label)]; found {
				name := p.layout.roles[metric.Prediction][0].name
				return fmt.Errorf("%s: %s predicts the class %s, but the truth spells it %s, so it would always count as wrong; add %s",
					g.batch.Locate(p.place), g.batch.Describe(p.model, p.split), label, meant, flagWith("relabel", name+":"+label+"="+meant))
			}
		}
	}
	return nil
}

// noteHardPredictions points out models that gave classes where a metric wants probabilities.
func (g *grouping) noteHardPredictions() {
	graded := map[record.Model]bool{}
	for i := range g.groups {
		p := &g.groups[i]
		if p.role == "" && p.status == record.Result && slices.ContainsFunc(g.computed[p.layout], wantsProbabilities) {
			graded[p.model] = graded[p.model] || p.classes.graded
		}
	}
	var hard []string
	for model, isGraded := range graded {
		if !isGraded {
			hard = append(hard, model.String())
		}
	}
	if slices.SortFunc(hard, record.Compare); len(hard) > 0 {
		g.notes.add("every prediction of " + record.List(hard, 3) + " is 0 or 1; auc, brier and log_loss want probabilities, not predicted classes")
	}
}

// wantsProbabilities knows a metric's other names by the convention that they share.
func wantsProbabilities(name string) bool {
	return slices.Contains(each([]string{"auc", "brier", "log_loss"}, metric.Convention), metric.Convention(name))
}
