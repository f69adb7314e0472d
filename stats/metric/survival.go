package metric

import (
	"cmp"
	"slices"

	"ceteris/stats"
)

// subject is a case followed until its event, or until it was censored.
type subject struct {
	time  float64
	event int // 0 if censored
	risk  int // twice the rank of its prediction
}

func readSurvival(s Sample) ([]subject, error) {
	columns, err := s.numbers(Prediction, Time, Event)
	if err != nil {
		return nil, err
	}
	ranks, times, events := stats.Ranks(columns[0].Values, nil), columns[1], columns[2]
	subjects := make([]subject, len(ranks))
	for i, event := range events.Values {
		if event != 0 && event != 1 {
			return nil, events.errorAt(i, "%s is not 0 (censored) or 1 (event); recode the column", events.show(i))
		}
		subjects[i] = subject{times.Values[i], int(event), int(2 * ranks[i])}
	}
	return subjects, nil
}

// concordance is Harrell's C: the share of comparable pairs in which the earlier event has the higher
// risk, a tie counting as half. An event is comparable with every later time, and with a censoring at
// its own. With no such pair it is NaN.
func concordance(subjects []subject) float64 {
	slices.SortFunc(subjects, func(a, b subject) int {
		if a.time != b.time {
			return cmp.Compare(b.time, a.time)
		}
		return a.event - b.event
	})
	outlived := make(fenwick, 2*len(subjects)+1)
	var halves, pairs, added int
	for i, s := range subjects {
		if s.event == 0 {
			continue
		}
		for ; added < i && (subjects[added].time > s.time || subjects[added].event == 0); added++ {
			outlived.add(subjects[added].risk)
		}
		halves += outlived.upTo(s.risk-1) + outlived.upTo(s.risk)
		pairs += added
	}
	return float64(halves) / (2 * float64(pairs))
}

// fenwick counts positive whole numbers below its length, in logarithmic time.
type fenwick []int32

func (f fenwick) add(v int) {
	for ; v < len(f); v += v & -v {
		f[v]++
	}
}

func (f fenwick) upTo(v int) (count int) {
	for ; v > 0; v -= v & -v {
		count += int(f[v])
	}
	return count
}
