package ask

import (
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// oneCaseSplits doubts a metric that is no mean over cases, where most splits have one case, as in leave-one-out.
func oneCaseSplits(f *Facts) (doubts []doubt) {
	b, single := f.Batch, 0
	isSingle := func(p record.Prediction) bool { return b.Evidence.Rows[p.Evidence].NTest == 1 }
	for _, p := range b.Predictions {
		if isSingle(p) {
			single++
		}
	}
	if 2*single <= len(b.Predictions) {
		return nil
	}
	at := b.Predictions[slices.IndexFunc(b.Predictions, isSingle)].Place
	for _, m := range b.Metrics {
		meant := metric.ForOneCase(m.Name)
		if !m.Computed || meant == m.Name || f.bindingAt(at).Has(mapping.CaseScore(m.Name)) || f.bindingAt(at).Long {
			continue
		}
		d := f.doubtAt(at, "most splits have one test case, and the mean of each case's %s is not the %[1]s of "+
			"all the cases together", m.Name)
		if meant == "mse" && metric.TraitsOf(m.Name).Better == metric.Lower {
			d.Seen = advice.Textf("%s: it is the MAE", d.Seen)
		}
		d.subjects, d.asWritten = []string{m.Name + "=@one-case"}, "compute it for each split all the same"
		d.Remark = advice.Textf("To score the cases together, give them one split or one replicate.")
		if meant != "" {
			d.Remark = advice.Textf("For a mean over the cases, give %s in place of %s.\n%s",
				advice.Metric.To(meant), advice.Metric.To(m.Name), d.Remark)
		}
		doubts = append(doubts, d)
	}
	return doubts
}
