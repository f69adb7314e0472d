package mapping

import (
	"regexp"
	"strings"

	"ceteris/store/advice"
	"ceteris/store/record"
)

// StandIn is METRIC=NUMBER in MODEL: a score that one model wrote for its failed fits. It names the metric and the
// model as results do, since whoever meets the doubt there does not see the file's columns.
type StandIn struct {
	Setting       advice.Choice
	Metric, Model string
	Value         float64
}

var standInPattern = regexp.MustCompile(`^(.+?)=(\S+) in (.+/.+)$`)

// oneLine undoes the wrapping of advice that was pasted from a footnote.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// standInsAmong divides the ways of marking failed fits into stand-ins and tests of a column.
func standInsAmong(failed []string) (standIns []StandIn, tests []string) {
	for _, text := range failed {
		if parts := standInPattern.FindStringSubmatch(oneLine(text)); parts != nil {
			if value, ok := record.Number(parts[2]); ok {
				name := record.MetricName(parts[1])
				standIns = append(standIns, StandIn{advice.Failed.To(text), name, parts[3], value})
				continue
			}
		}
		tests = append(tests, text)
	}
	return standIns, tests
}

// Mark makes failed fits of the scores that are this stand-in, and reports whether there were any. A score that was
// computed fails its predictions, and with them every metric that is computed from them.
func (s StandIn) Mark(b *record.Batch) (matched bool) {
	failed := map[[2]int32]bool{} // predictions, by cell and split
	for _, series := range b.Series {
		metric := b.Metrics[series.Metric]
		if metric.Name != s.Metric || oneLine(b.Cells.Rows[series.Cell].String()) != s.Model {
			continue
		}
		for i, score := range series.Scores {
			if score.Status == record.Result && score.Value == s.Value {
				series.Scores[i], matched = marked(score), true
				failed[[2]int32{series.Cell, score.Split}] = metric.Computed
			}
		}
	}
	if matched && b.Predictions != nil {
		markPredictions(b, failed)
	}
	return matched
}

func markPredictions(b *record.Batch, failed map[[2]int32]bool) {
	for i, p := range b.Predictions {
		if failed[[2]int32{p.Cell, p.Split}] {
			b.Predictions[i].Status = record.Marked
		}
	}
	for _, series := range b.Series {
		for i, score := range series.Scores {
			if b.Metrics[series.Metric].Computed && failed[[2]int32{series.Cell, score.Split}] {
				series.Scores[i] = marked(score)
			}
		}
	}
}

func marked(s record.Score) record.Score {
	return record.Score{Split: s.Split, Status: record.Marked, Place: s.Place}
}
