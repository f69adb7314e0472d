package main

import (
	"fmt"
	"io"
	"math"
	"strings"
)

// outcomeKind is what a study with one test set predicts. Its fields are given a case's hidden
// risk, a model's estimate of it, and a draw that all models share.
type outcomeKind struct {
	name, columns string
	fields        func(risk, estimate, luck float64) string
}

var (
	classes = outcomeKind{"classes", "truth,prediction", func(risk, estimate, luck float64) string {
		return bit(risk+luck > 0) + "," + decimal(round(1/(1+math.Exp(-estimate)), 1e6))
	}}
	marks = outcomeKind{"marks", "correct", func(risk, estimate, luck float64) string {
		return bit((risk+luck > 0) == (estimate > 0))
	}}
	survival = outcomeKind{
		"survival", "time,event,prediction,survival_0.5,survival_1,survival_2",
		func(risk, estimate, luck float64) string {
			time := round(math.Exp(luck-risk)+0.001, 1e3)
			fields := []string{decimal(time), bit(math.Mod(math.Abs(luck)*1e3, 1) < 0.7), decimal(round(estimate, 1e5))}
			for _, t := range []float64{0.5, 1, 2} {
				fields = append(fields, decimal(round(math.Exp(-t*math.Exp(estimate)), 1e5)))
			}
			return strings.Join(fields, ",")
		},
	}
)

func bit(set bool) string {
	if set {
		return "1"
	}
	return "0"
}

// testSet writes, once, what two strategies predicted for the same cases.
func (w *workspace) testSet(kind outcomeKind, cases int) string {
	name, s := fmt.Sprintf("%s-%d.csv", kind.name, cases), study{seed: w.seed}
	return w.once(name, func() {
		w.write(name, func(out io.Writer) error {
			_, err := fmt.Fprintln(out, "strategy,case,"+kind.columns)
			for model, strategy := range []string{"early", "block_a"} {
				for i := 0; i < cases && err == nil; i++ {
					risk := s.normal(0, i)
					estimate := risk + (0.5+0.2*float64(model))*s.normal(uint64(2+model), i)
					_, err = fmt.Fprintf(out, "%s,%d,%s\n", strategy, i, kind.fields(risk, estimate, s.normal(1, i)))
				}
			}
			return err
		})
	})
}

func (w *workspace) storedTestSet(input, flags string) string {
	name := input + strings.ReplaceAll(flags, " ", "") + ".db"
	return w.once(name, func() { w.do(on(name, "ingest "+input+" "+flags)) })
}
