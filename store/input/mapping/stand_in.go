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

// Mark makes failed fits of the scores that are this stand-in, and reports whether there were any.
func (s StandIn) Mark(b *record.Batch) (matched bool) {
	for _, series := range b.Series {
		if b.Metrics[series.Metric].Name != s.Metric || oneLine(b.Cells.Rows[series.Cell].String()) != s.Model {
			continue
		}
		for i, score := range series.Scores {
			if score.Status == record.Result && score.Value == s.Value {
				series.Scores[i] = record.Score{Split: score.Split, Status: record.Marked, Place: score.Place}
				matched = true
			}
		}
	}
	return matched
}
