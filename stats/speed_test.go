package stats

import "testing"

func BenchmarkNumerics(b *testing.B) {
	x := draw(100_000, seeded().NormFloat64)
	coarse := make([]float64, len(x))
	for i, v := range x {
		coarse[i] = float64(int(20*v)) / 100
	}
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"Mean/5", func() { Mean(x[:5]) }},
		{"Interval", func() { T{1, 1, 99}.Interval(0.95) }},
		{"Bootstrap/250", func() { NewBootstrap(x[:250], 9999, 1).Interval(0.95) }},
		{"SignedRank/100", func() { SignedRank(x[:100], nil) }},
		{"SignedRank/100/tied", func() { SignedRank(coarse[:100], nil) }},
		{"SignedRank/100000", func() { SignedRank(x, nil) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.run()
			}
		})
	}
}
