package console

import (
	"math"
	"testing"
)

const sample = " FROM (SELECT key AS i, value AS x " +
	"FROM json_each('[-0.02, -0.05, null, 0.01, -0.04, -0.11, 0.003, -0.07]'))"

// The expected values are from R 4.5.3: sd, var, median, quantile and t.test.
func TestFunctionsAgreeWithR(t *testing.T) {
	f := open(t)
	for call, want := range map[string]float64{
		"stddev(x)": 0.042126227550292793, "variance(x)": 0.0017746190476190477, "median(x)": -0.04,
		"quantile(x, 0.9)": 0.0058, "quantile(x, '0.90')": 0.0058, "quantile(x, 0)": -0.11, "quantile(x, 1)": 0.01,
		"std_error(x)": 0.015922217395913204, "t_pvalue(x)": 0.047463581174205412,
		"t_low(x)": -0.078531691013995167, "t_high(x)": -0.00061116612886196625,
		"t_low(x, 0.9)": -0.070511167437244823, "t_high(x, 0.9)": -0.00863168970561232,
		"median(i)": 3.5,
	} {
		var result collected
		check(t, f.run(t.Context(), "SELECT "+call+sample, nil, &result))
		if got, _ := result.rows[0][0].(float64); math.Abs(got/want-1) > 1e-10 {
			t.Errorf("%s = %v, want %v", call, result.rows[0][0], want)
		}
	}
}

func TestUndefinedIsNull(t *testing.T) {
	f := open(t)
	const all = "SELECT stddev(x), variance(x), median(x), quantile(x, 0.5), std_error(x), " +
		"t_low(x), t_high(x), t_pvalue(x)"
	f.expect(all+sample+" WHERE 0", nil, "NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL")
	f.expect(all+sample+" WHERE i IN (1, 2)", nil, "NULL|NULL|-0.05|-0.05|NULL|NULL|NULL|NULL")
	f.expect("SELECT stddev(x) > 0, t_low(x), t_high(x), t_pvalue(x) "+
		"FROM (SELECT (value - 0.1) - value AS x FROM json_each('[0.3, 0.7, 1.9]'))",
		nil, "1|NULL|NULL|NULL")
	f.expect("SELECT stddev(x), t_pvalue(x) FROM (SELECT 1e999 AS x UNION SELECT 1)", nil, "NULL|NULL")
}

func TestWindowsMatchGroups(t *testing.T) {
	f := open(t)
	for _, call := range []string{"median(x)", "quantile(x, 0.3)", "stddev(x)", "t_low(x, 0.9)"} {
		f.expect("WITH s AS (SELECT *"+sample+"), "+
			"w AS (SELECT i AS last, "+call+" OVER (ORDER BY i ROWS 2 PRECEDING) AS moving FROM s) "+
			"SELECT sum(moving IS (SELECT "+call+" FROM s WHERE i BETWEEN last - 2 AND last)) FROM w", nil, "8")
	}
}

func TestFunctionsRefuseBadArguments(t *testing.T) {
	f := open(t)
	for call, want := range map[string]string{
		"stddev('1')": `takes numbers, not "1"`, "median(x'00')": "takes numbers",
		"quantile(x, 50)": "between 0 and 1", "quantile(x, NULL)": "between 0 and 1", "t_low(x, 1)": "between 0 and 1",
		"quantile(x, i / 10.0)": "the same on every row",
		"quantile(x)":           "wrong number", "t_high()": "wrong number", "t_high(x, 0.9, 1)": "wrong number",
	} {
		f.expectError("SELECT "+call+sample, want)
	}
}
