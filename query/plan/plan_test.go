package plan

import (
	"slices"
	"testing"

	"ceteris/query/setting"
	"ceteris/store/advice"
)

func TestFactorsCrossAndConditionsAdd(t *testing.T) {
	p, err := Parse("factors = { snr = ['low', 'high'], n = 50 }\nconditions = [{ n = 0.5 }]\nnoise_blocks = [0, "+
		"'z']\nreplicates = 2", nil)
	if err != nil {
		t.Fatal(err)
	}
	var labels []string
	for _, c := range p.Conditions {
		labels = append(labels, c.String())
	}
	if got := slices.Concat(labels, p.NoiseBlocks, p.Replicates); !slices.Equal(got,
		[]string{"n=50, snr=low", "n=50, snr=high", "n=0.5", "none", "z", "1", "2"}) {
		t.Errorf("got %q", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("families = ['a', 1]\nreplicates = 3\nmargin = 0.1\nbaseline = 'b'\n[factors]\nn = [1, 2.5]")
	f.Add("[[conditions]]\nn = true\nmargin = nan")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Parse(text, []advice.Name{setting.Metric, setting.Margin, setting.Baseline})
		if err == nil && (len(p.Replicates) > maxLabels ||
			slices.Contains(slices.Concat(p.Families, p.Strategies, p.Metrics()), "")) {
			t.Fatalf("accepted %+v", p)
		}
	})
}
