package query

import (
	"slices"

	"ceteris/query/audit"
	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/stats/metric"
	"ceteris/store"
	"ceteris/store/advice"
)

func lacksDirection(m store.Metric) bool { return m.Better == metric.Neither }

// anyDirection reports whether some selected metric has a better side.
func (a *session) anyDirection() bool {
	return slices.ContainsFunc(a.design.Metrics, func(m store.Metric) bool { return !lacksDirection(m) })
}

// auditedWithDirection is audited for a question that puts models in order. It leaves out the metrics that have none.
func (a *session) auditedWithDirection(x extent) ([][]*audit.Matrix, error) {
	directed := a.narrowed(func(d *grid.Design) {
		d.Metrics = slices.DeleteFunc(slices.Clone(d.Metrics), lacksDirection)
	})
	others := mention(Axis(setting.Metric), except(a.design.MetricNames(), directed.design.MetricNames()...)...)
	if !a.anyDirection() {
		return nil, advice.Usagef("%s has no direction, so models cannot be put in order by it: "+
			"compare them with ceteris contrast %s", others, setting.Baseline)
	}
	if len(directed.design.Metrics) < len(a.design.Metrics) {
		directed.note("Models are not put in order by %s, which has no direction.", others)
	}
	byMetric, err := directed.audited(x)
	a.context = directed.context
	return byMetric, err
}
