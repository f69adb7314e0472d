package input

import "testing"

func TestRowsWithinLists(t *testing.T) {
	const folds, want = `unnest = ["mse"]; map = ["split=@item"]`, "1:1:a mse=0.5; 1:2:a mse=blank; 1:3:a mse=2"
	for _, c := range [][3]string{
		{"strategy,mse\na,\"[0.5,NaN,2.0]\"\n", folds, want},
		{"strategy,mse\na,\"(0.5, None, 2)\"\n", folds, want},
		{"strategy,mse\na,[0.5  nan 2. ]\n", folds, want},
		{"strategy,mse\na,0.5;;2\n", folds, want},
		{"strategy;mse\na;0,5 NA 2\n", folds, want},
		{`{"strategy":"a","mse":[0.5,null,2]}`, folds, want},
		{"strategy,mse\na,[1]\nb,[]\n", folds, "1:1:a mse=1; 1:1:b mse=blank"},
		{
			`{"strategy":"a","fold":[7,8],"mse":[1,2]}`, `unnest = ["fold", "mse"]`, "1:7:a mse=1; 1:8:a mse=2",
		},
		{
			`{"rows":[{"m":"a","s":{"mse":1}},{"m":"b"}]}`,
			`unnest = ["rows"]; map = ["strategy=rows.m", "value=rows.s.mse"]; set = ["metric=mse"]`,
			"1:1:a mse=1; 1:1:b mse=blank",
		},
		{
			`{"runs":[{"mse":[1,2]},{"mse":[3]}]}`,
			`unnest = ["runs.mse", "runs"]; map = ["split=@item", "value=runs.mse"]; set = ["metric=mse"]`,
			"1:1/1 mse=1; 1:1/2 mse=2; 1:2/1 mse=3",
		},
	} {
		wantScores(t, mustRead(t, c[0], c[1]), c[2])
	}
}

func TestMistakesWithLists(t *testing.T) {
	for _, c := range [][3]string{
		{"strategy,mse\na,\"[1,2]\"\n", "", "--unnest mse"},
		{"strategy,values\na,\"[1,2]\"\n", "", "--unnest values"},
		{`{"rows":[{"mse":1}]}`, "", "--unnest rows"},
		{`{"n":1,"a":[1],"b":[2],"c":[3],"rows":[{"mse":1}]}`, "", "a list: --unnest rows"},
		{`{"strategy":"a","rows":[{"mse":1}]}`, "", "--unnest rows"},
		{`{"name":"a","rows":[{"mse":1}]}`, `map = ["value=rows.mse"]`, "--unnest rows"},
		{"strategy,mse\na,\"[1,2]\"\n", `unnest = ["mse"]`, "--map split=@item"},
		{"mse\n1\n", `unnest = ["folds"]`, "has no column folds"},
		{"mse\n[1 2 ... 9]\n", `unnest = ["mse"]`, "line 2: column mse: the list was shortened"},
		{`{"a":1,"fold":[1,2],"mse":[1]}`, `unnest = ["fold", "mse"]`, "equally long"},
		{"a,mse\n1,\"[{\"\"a\"\":1}\"\n", `unnest = ["mse"]`, "line 2"},
	} {
		_, _, err := readText(t, c[0], c[1])
		wantError(t, err, c[2])
	}
}

func TestPandasSplitAndTableOrients(t *testing.T) {
	for _, text := range []string{
		`{"columns":["strategy","mse"],"index":[0,1],"data":[["a",0.5],["b",null]]}`,
		`{"columns":["strategy","mse"],"data":[["a",0.5],["b",null]]}`,
		`{"columns":[["strategy",""],["mse",""]],"index":[["x",1],["x",2]],"data":[["a",0.5],["b",null]]}`,
		`{"schema":{"fields":[{"name":"index","type":"integer"}],"primaryKey":["index"],"pandas_version":"1.4.0"},` +
			`"data":[{"index":0,"strategy":"a","mse":0.5},{"index":1,"strategy":"b","mse":null}]}`,
	} {
		wantScores(t, mustRead(t, text, ""), "1:1:a mse=0.5; 1:1:b mse=blank")
	}
}
