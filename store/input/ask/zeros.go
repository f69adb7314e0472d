package ask

import (
	"maps"
	"math"
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
	"ceteris/store/record"
)

// zeroFit is a fit that has several metrics, all exactly 0.
type zeroFit struct {
	cell, split int32
	places      []record.Place
}

// zeroFits doubts fits whose every metric is 0, which is how PyCaret and others write a failure. Such a fit
// can be real, as when precision and recall are both 0, so the zeros must also be at odds with something.
func zeroFits(f *Facts) []doubt {
	b := f.Batch
	if len(b.Metrics) < 2 {
		return nil
	}
	byCell := make([][]record.Series, len(b.Cells.Rows))
	for _, series := range b.Series {
		if !b.Metrics[series.Metric].Computed {
			byCell[series.Cell] = append(byCell[series.Cell], series)
		}
	}
	var fits []zeroFit
	isFar := f.farFromZero()
	for _, own := range byCell {
		if found := allZero(own); found != nil && (f.zerosContradict(own) || slices.ContainsFunc(own, isFar)) {
			fits = append(fits, found...)
		}
	}
	if fits == nil {
		return nil
	}
	first := fits[0]
	d := f.doubtAt(first.places[0], "every metric is 0 for %s, which is how some programs write a failure (%s in all)",
		b.Describe(b.Cells.Rows[first.cell].Model, first.split), record.Count(len(fits), "fit"))
	d.subjects, d.asWritten = []string{mapping.Zeros}, "the zeros are results"
	d.Answers = []advice.Answer{f.failing(fits)}
	return []doubt{d}
}

// allZero finds the fits of one cell that have at least two results, and none but 0.
func allZero(own []record.Series) (fits []zeroFit) {
	zeros := map[int32][]record.Place{}
	for _, series := range own {
		for _, s := range series.Scores {
			if s.Status == record.Result && s.Value == 0 {
				zeros[s.Split] = append(zeros[s.Split], s.Place)
			}
		}
	}
	for i := 0; i < len(own) && len(zeros) > 0; i++ {
		for _, s := range own[i].Scores {
			if s.Value != 0 {
				delete(zeros, s.Split)
			}
		}
	}
	for _, split := range slices.Sorted(maps.Keys(zeros)) {
		if len(zeros[split]) > 1 {
			fits = append(fits, zeroFit{cell: own[0].Cell, split: split, places: zeros[split]})
		}
	}
	return fits
}

// zerosContradict is true if 0 is perfect for one metric and worthless for another, as for an MAE and an R².
func (f *Facts) zerosContradict(own []record.Series) bool {
	var perfect, worthless bool
	for _, series := range own {
		t := metric.TraitsOf(f.Batch.Metrics[series.Metric].Name)
		perfect = perfect || t.Better == metric.Lower && t.Low == 0 || t.Better == metric.Higher && t.High == 0
		worthless = worthless || t.Better == metric.Higher && t.High == 1 && !t.ZeroIsDegenerate
	}
	return perfect && worthless
}

// farFromZero returns a test of whether a series' other scores keep well away from 0: none is under half of their
// median. A series with too few of its own is judged by all of its metric's.
func (f *Facts) farFromZero() func(record.Series) bool {
	const fewestDistinct = 3
	judge := func(all []record.Series) (isFar, known bool) {
		var sizes []float64
		for _, series := range all {
			for _, s := range series.Scores {
				if s.Value != 0 {
					sizes = append(sizes, math.Abs(s.Value))
				}
			}
		}
		known = len(list.Union(sizes)) >= fewestDistinct
		return known && slices.Min(sizes) > median(sizes)/2, known
	}
	ofMetric := map[int32]bool{}
	return func(series record.Series) bool {
		if metric.TraitsOf(f.Batch.Metrics[series.Metric].Name).ZeroIsDegenerate {
			return false
		}
		if isFar, known := judge([]record.Series{series}); known {
			return isFar
		}
		if _, judged := ofMetric[series.Metric]; !judged {
			ofMetric[series.Metric], _ = judge(list.Keep(f.Batch.Series, func(s record.Series) bool {
				return s.Metric == series.Metric
			}))
		}
		return ofMetric[series.Metric]
	}
}

// failing is the answer that marks some fits as failed: by a column that is 0 for just them, or by their lines.
// Where neither will do, it marks every 0.
func (f *Facts) failing(fits []zeroFit) advice.Answer {
	const meaning, mostLines = "those fits failed", 100
	b, zeros := f.Batch, make([]int, len(f.Batch.Metrics))
	for _, series := range b.Series {
		for _, s := range series.Scores {
			if s.Status == record.Result && s.Value == 0 {
				zeros[series.Metric]++
			}
		}
	}
	places := slices.Concat(list.Each(fits, func(z zeroFit) []record.Place { return z.places })...)
	total := 0
	for i, m := range b.Metrics {
		total += zeros[i]
		values := f.Tables[0].Binding.Values
		at := slices.IndexFunc(values, func(c binding.Column) bool { return record.MetricName(c.Name) == m.Name })
		if zeros[i] == len(fits) && len(places) == len(fits)*len(b.Metrics) && len(f.Tables) == 1 && at >= 0 &&
			!metric.TraitsOf(m.Name).ZeroIsDegenerate {
			return advice.Means(meaning, advice.Failed.To(values[at].Name+"=0"))
		}
	}
	lines := list.Each(list.Union(places), func(p record.Place) string {
		return mapping.LineColumn + "=" + parse.LineLabel(b.Files[p.File].Path, int(p.Line))
	})
	if total == len(places) || len(lines) > mostLines || f.bindingAt(places[0]).HasRowsInALine() {
		return advice.Means("every score of 0 is a failed fit ("+record.Count(total, "score")+")",
			advice.Failed.To(mapping.Value+"=0"))
	}
	return advice.Means(meaning, advice.Failed.Each(lines)...)
}
