package input

import (
	"testing"

	"ceteris/stats/metric"
)

func TestMetricsWithNoBetterSide(t *testing.T) {
	for _, c := range []struct {
		text, mapping string
		want          metric.Direction
	}{
		{"replicate,features\n1,12\n", `no-direction = ["features"]`, metric.Neither},
		{"metric,value\nbias,-0.1\n", "", metric.Neither},
		{"Coverage\n0.93\n", `map = ["value=Coverage"]`, metric.Neither},
		{"metric,value\ncoverage,0.9\n", `higher-is-better = ["coverage"]`, metric.Higher},
		{"replicate,bias,mse\n1,1,0.2\n", "", metric.Lower}, // here bias may be a setting
	} {
		if b := mustRead(t, c.text, c.mapping); len(b.Metrics) != 1 || b.Metrics[0].Better != c.want {
			t.Errorf("%q: got %v, want %s", c.text, b.Metrics, c.want)
		}
	}
	_, _, err := readText(t, "replicate,bias,coverage,seconds\n1,0.1,0.9,3\n", "")
	wantError(t, err, "--no-direction bias --no-direction coverage")
	_, _, err = readText(t, "bias\n1\n", `no-direction = ["bias"]; lower-is-better = ["bias"]`)
	wantError(t, err, "both --lower-is-better and --no-direction")
}
