package main

import (
	"math"
	"testing"
)

func TestAnotherFamilyLendsNoSkew(t *testing.T) {
	t.Parallel()
	scores := crossing("replicate="+upTo(12), "family=calm,wild", "strategy=single,a,b").with("mse", func(r row) any {
		i := r.number("replicate")
		switch {
		case r["strategy"] == "single":
			return 10 + math.Sqrt(i)
		case r["family"] == "wild":
			return 10 + math.Sqrt(i) + math.Exp(i/2)/100
		}
		return 9 + math.Sqrt(i) + (i-6.5)/4 // symmetric differences
	})
	for _, r := range newStudy(t).add(scores).rows(line(contrastWithSingle + " --adjust bonferroni")...) {
		if r["family"] == "calm" {
			want{"p_adjusted": 4 * r.number("p_value")}.check(t, r)
		}
	}
}

func TestAnInteractionCanExceedItsMarginOnEitherSide(t *testing.T) {
	t.Parallel()
	for _, side := range []float64{-1, 1} {
		scores := crossing("replicate="+upTo(5), "family=f,g", "strategy=single,a").with("mse", func(r row) any {
			if i := r.number("replicate"); !r.is("family=f", "strategy=a") {
				return 20 + math.Sqrt(i)
			}
			return 20 + math.Sqrt(r.number("replicate")) + side*(3+r.number("replicate"))
		})
		// 2 * t.test(4:8, mu = 0.5, alternative = "greater")$p.value
		newStudy(t).add(scores).gives(line("interaction --baseline single --margin 0.5"),
			want{"margin_verdict": "exceeds_margin", "p_margin_adjusted": 0.001473119415, "p_non_inferior": ""})
	}
}
