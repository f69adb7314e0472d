package query

import (
	"fmt"
	"math"
	"strings"

	"ceteris/query/audit"
	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/store/record"
)

const (
	defaultConfidence = 0.95
	defaultResamples  = 9999
	defaultSeed       = 1

	maxResamples = 10_000_000
)

// Log2 is the scale on which a trend is the change per doubling.
const Log2 = "log2"

// TrendScales lists the scales of a trend, the default first.
var TrendScales = []string{"linear", Log2}

var sampleUnits = []string{"replicate", "case"}

// analysis is a question's settings, read and checked. A flag and a plan's key go through the same reader.
type analysis struct {
	grid.Selection
	Inference
	audit             audit.Options
	fallback          *grid.Fallback
	noMargin          bool
	uncrossed         bool
	baseline, versus  string
	bestOf            []string
	groups            map[string][]string
	scale             Scale
	across, of        Axis
	average           []string
	trend, trendScale string
	margins, detect   margins
}

// parse finds the faults that settings have whatever the data.
func parse(values setting.Values, kind Kind) (analysis, error) {
	a := analysis{
		Inference: Inference{
			Method: T, Adjust: Holm, Confidence: defaultConfidence, Resamples: defaultResamples, Seed: defaultSeed,
		},
		groups: map[string][]string{}, margins: margins{}, detect: margins{},
	}
	for _, s := range Settings {
		if len(values[s.Name]) > 1 && s.Form != List {
			return a, s.Name.Usagef("it takes one value")
		}
		for _, text := range values[s.Name] {
			if err := s.read(&a, text); err != nil {
				return a, s.Name.Usagef("%s", err)
			}
		}
	}
	return a, a.conflict(kind)
}

func readFallback(text string) (*grid.Fallback, error) {
	role, label, _ := strings.Cut(text, "=")
	axis, label := Axis(record.Name(role)), record.Label(label)
	if (axis == Families || axis == Strategies) && label != "" {
		return &grid.Fallback{Axis: axis, Label: label}, nil
	}
	if x, numeric := record.Number(label); axis == "value" && numeric && math.Abs(x) <= record.MaxScore {
		return &grid.Fallback{Value: x}, nil
	}
	return nil, fmt.Errorf("write strategy=LABEL, family=LABEL or value=NUMBER in place of %q", text)
}

// compared is the axis on which a contrast's baseline lies.
func (a *analysis) compared() Axis {
	if a.across == Families {
		return Families
	}
	return Strategies
}

// acrossLevels reports an interaction between the levels of a factor or of the noise block.
func (a *analysis) acrossLevels() bool {
	return a.across != "" && a.across != Families && a.across != Strategies
}
