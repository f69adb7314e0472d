package ask

import (
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

const oneCase = "=@one-case"

// Superseded lists those of the metrics that err doubts for splits of one case, and that are followed by the metric
// which the question offers in their place.
func Superseded(err error, metrics []string) (superseded []string) {
	offered := advice.Offered(err)
	for i, typed := range metrics {
		name := record.MetricName(typed)
		isAnswer := func(later string) bool { return record.MetricName(later) == metric.ForOneCase(name) }
		if slices.ContainsFunc(offered, advice.AsWritten.To(name+oneCase).Equal) &&
			slices.ContainsFunc(metrics[i+1:], isAnswer) {
			superseded = append(superseded, typed)
		}
	}
	return superseded
}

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
		d.subjects, d.asWritten = []string{m.Name + oneCase}, "compute it for each split all the same"
		d.Remark = advice.Textf("To score the cases together, give them one split or one replicate.")
		if meant != "" {
			d.Answers = append(d.Answers,
				advice.Means("compute this mean over the cases in place of "+m.Name, advice.Metric.To(meant)))
		}
		doubts = append(doubts, d)
	}
	return doubts
}
