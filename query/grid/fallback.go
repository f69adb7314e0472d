package grid

import (
	"math"
	"slices"

	"ceteris/query/contrast"
	"ceteris/store/record"
)

// Fallback is what a failed fit is scored as: another model on the same split, or a fixed value.
type Fallback struct {
	Axis  contrast.Axis // "" for a value
	Label string
	Value float64
}

// mayBe reports a model that some failed fit could fall back on.
func (f *Fallback) mayBe(m record.Model) bool {
	return f != nil && f.Axis != "" && f.Axis.Of(m) == f.Label
}

// substitute gives each failed fit its fallback's score and evidence, which the audit then checks like any other.
// Where the fallback has no result either, the fit stays failed.
func (g *Grid) substitute() {
	f := g.Design.Fallback
	if f == nil {
		return
	}
	var fallbacks []*Cell
	for _, c := range slices.Concat(g.Cells, g.Beside) {
		if f.mayBe(c.Model) {
			fallbacks = append(fallbacks, c)
		}
	}
	for i, c := range g.Cells {
		if !slices.ContainsFunc(c.Values, math.IsNaN) {
			continue
		}
		mended := *c
		if f.Axis != "" {
			if mended.Fallback = g.fallbackOf(c.Model, fallbacks); mended.Fallback == nil {
				continue
			}
		}
		mended.Values, mended.Evidence = slices.Clone(c.Values), make([]int32, len(c.At))
		copy(mended.Evidence, c.Evidence)
		for j, split := range c.At {
			if math.IsNaN(c.Values[j]) {
				mended.replace(j, split, f.Value)
			}
		}
		g.Cells[i] = &mended
	}
}

func (c *Cell) replace(j int, split int32, value float64) {
	if c.Fallback != nil {
		at, has := slices.BinarySearch(c.Fallback.At, split)
		if !has || math.IsNaN(c.Fallback.Values[at]) {
			return
		}
		value, c.Evidence[j] = c.Fallback.Values[at], c.Fallback.EvidenceID(at)
	}
	c.Values[j], c.Substituted = value, append(c.Substituted, split)
}

// fallbackOf is a model's twin under the fallback's label: without the noise block if that label never has
// one. A family that was run in only one way, as a constant predictor is, stands in for every strategy.
func (g *Grid) fallbackOf(m record.Model, candidates []*Cell) *Cell {
	f := g.Design.Fallback
	if f.Axis == contrast.Families && len(candidates) == 1 {
		return candidates[0]
	}
	twin := f.Axis.With(m, f.Label)
	if !g.Design.HasNoise(f.Axis, f.Label) {
		twin.NoiseBlock = record.NoNoise
	}
	if i := slices.IndexFunc(candidates, func(c *Cell) bool { return c.Model == twin }); i >= 0 {
		return candidates[i]
	}
	return nil
}
