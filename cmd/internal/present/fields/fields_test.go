package fields

import (
	"slices"
	"strings"
	"testing"

	"ceteris/cmd/internal/present/internal/example"
	"ceteris/cmd/internal/render"
	"ceteris/query"
)

// firstRow is the values of the first row, by field.
func firstRow(t *testing.T, r render.Records) map[string]any {
	t.Helper()
	row := map[string]any{}
	for values := range r.Values {
		for i, value := range values {
			row[r.Fields[i]] = value
		}
		break
	}
	if len(row) != len(r.Fields) {
		t.Errorf("a field is repeated: %v", r.Fields)
	}
	return row
}

// Scripts read fields by position too, so new ones come last.
func TestTheFieldsOfCellsKeepTheirPlaces(t *testing.T) {
	c := example.Cells()
	const always = "metric condition family strategy noise_block replicates complete scores failed missing mean sd " +
		"mc_se conf_low conf_high"
	if got := strings.Join(Cells(c).Fields, " "); got != always {
		t.Error(got)
	}
	c.Partial, c.Rows[0].Complete = true, 3
	if got := strings.Join(Cells(c).Fields, " "); got != always+" used" {
		t.Error(got)
	}
	row := firstRow(t, Cells(c))
	if row["complete"] != 3 || row["used"] != 4 || row["mean"] != 0.6 || row["conf_low"] != c.Rows[0].ConfLow ||
		row["conf_high"] != c.Rows[0].ConfHigh {
		t.Error(row)
	}
}

func TestAnEstimatesFieldsHoldItsValues(t *testing.T) {
	c := example.Contrasts()
	c.Rows[0].Caveats = []query.Caveat{{Code: "skewed"}, {Code: "few_replicates"}, {Code: "skewed"}}
	row := firstRow(t, Estimates(c))
	for field, want := range map[string]any{
		"metric": "auc", "family": "lm", "strategy": "early", "baseline": "clin", "mean": 0.7, "mean_reference": 0.6,
		"p_value": 0.2, "p_adjusted": 1.0, "verdict": "inconclusive", "caveats": "skewed;few_replicates",
	} {
		if row[field] != want {
			t.Errorf("%s is %v, want %v", field, row[field], want)
		}
	}
}

func TestASettingOnlyAddsFields(t *testing.T) {
	usual := Estimates(example.Contrasts()).Fields
	for added, ask := range map[string]func(*query.Comparisons){
		"relative":     func(c *query.Comparisons) { c.Relative = true },
		"dropped":      func(c *query.Comparisons) { c.Drop = query.Splits },
		"pseudomedian": func(c *query.Comparisons) { c.Method = query.Wilcoxon },
		"margin":       func(c *query.Comparisons) { c.Margins = map[string]query.Margin{"auc": {Size: 0.1}} },
	} {
		c := example.Contrasts()
		ask(c)
		fields := Estimates(c).Fields
		kept := slices.DeleteFunc(slices.Clone(fields),
			func(field string) bool { return !slices.Contains(usual, field) })
		if _, has := firstRow(t, Estimates(c))[added]; !has || slices.Contains(usual, added) ||
			!slices.Equal(kept, usual) {
			t.Errorf("for %s, the fields are %v", added, fields)
		}
	}
}
