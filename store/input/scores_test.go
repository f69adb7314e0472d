package input

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/input/internal/list"
	"ceteris/store/record"
)

func TestScores(t *testing.T) {
	for _, c := range []struct{ name, text, mapping, want string }{
		{"long", "Replicate, FOLD ,family,Noise Block,Metric,value\n01,a,NA,0.0,MSE, " +
			"0.5\n1,a,e\u0301 ,Z,mse,1e-3\n", "",
			"01:a:NA mse=0.5; 1:a:é:Z mse=0.001"},
		{"wide", "strategy,mse,AUC,seconds\na,0.5,,3\n", "", "1:1:a auc=blank; 1:1:a mse=0.5"},
		{"failed fits", "split,mse\na,NA\nb,nan\nc,-Inf\nd,null\ne,-nan\nf,Infinity\n", "",
			"1:a mse=blank; 1:b mse=blank; 1:c mse=blank; 1:d mse=blank; 1:e mse=blank; 1:f mse=blank"},
		{"equal rows count once, and a result beats a failure",
			"split,mse,status\na,1,\na,1.0,\nb,,\nb,2,\nc,9,bad\nc,3,\nd,,\nd,4,bad\n",
			`failed = ["status!="]`, "1:a mse=1; 1:b mse=2; 1:c mse=3; 1:d mse=marked"},
		{"a marked value", "split,mse,mae\na,2.147483647e9,1\nb,None,2\n",
			`failed = ["value=2147483647", "value=none"]`,
			"1:a mae=1; 1:a mse=marked; 1:b mae=2; 1:b mse=marked"},
		{"joined keys", "run,fold,model,Pct,mae\n1,2,a,0.9,1\n",
			`map = ["split=run", "split=fold", "family=model", "value=pct"]; higher-is-better = ["PCT"]`,
			"1:1/2:a pct=0.9"},
		{"a direction makes a metric", "split,regret\na,1\n", `lower-is-better = ["Regret"]`, "1:a regret=1"},
		{
			"factors", "N,condition,snr,mse\n50,easy,,1\n", `condition = ["n", "snr"]; set = ["family=tree"]`,
			"condition=easy, n=50:1:1:tree mse=1",
		},
		{"spreadsheets", "split,mse\na,#N/A\nb,n/a\nc,76.1%\nd,#DIV/0!\ne,-1.7976931348623157e308\n", "",
			"1:a mse=blank; 1:b mse=blank; 1:c mse=0.761; 1:d mse=blank; 1:e mse=blank"},
		{
			"decimal commas between tabs", "split\tmse\na\t0,24\nb\t1,234\nc\t7,5 %\n", "",
			"1:a mse=0.24; 1:b mse=1.234; 1:c mse=0.075",
		},
		{"decimal commas", "snr;family;mse\n0,5;1,2;1,234\n", `condition = ["snr"]`, "snr=0.5:1:1:1,2 mse=1.234"},
		{"capture", "job,mse\ntree-07,1\n", `capture = ['job=(?P<family>\w+)-0*(?P<replicate>\d+)']`, "7:1:tree mse=1"},
		{"melt", "split,mse_a,auc_a,mse_b,mae\nx,1,2,3,4\n",
			`melt = ['^(?P<metric>mse|auc)_(?P<family>.+)$']; relabel = ["family:a=b", "family:b=a"]`,
			"1:x:a mse=3; 1:x:b auc=2; 1:x:b mse=1"},
		{"where", "split,family,mse\ntrain,a,0\ntest,a,1\ntest,b,2\ntest,c,3\ntest,NA,4\n",
			`where = ["split=test", "family=a", "family=b", "family=NA", "family!="]`,
			"1:test:a mse=1; 1:test:b mse=2"},
		{"a key that JSON leaves out is blank", `{"split":"a"} {"split":"b","mse":1}`, "", "1:a mse=blank; 1:b mse=1"},
		{
			"a flag beats a name", "family,model,mse\ngaussian,glm,1\n",
			`map = ["family=model"]; condition = ["family"]`, "family=gaussian:1:1:glm mse=1",
		},
		{
			"a fallback does not", "family,model,id,mse\na,b,c,1\n",
			`fallback = ["family=model", "split=id", "split=id2"]`, "1:c:a mse=1",
		},
		{"melt sees captured columns", "log\nr1 a=1 b=2\n",
			`capture = ['log=(?P<replicate>\w+) a=(?P<a>\d) b=(?P<b>\d)']; melt = ['(?P<family>.+)']; set = ["metric=mse"]`,
			"r1:1:a mse=1; r1:1:b mse=2"},
		{"melt leaves ids alone", "data,n,fold,a\nx,5,2,1\n",
			`map = ["replicate=data"]; condition = ["n"]; melt = ['(?P<family>.+)']; set = ["metric=mse"]`,
			"n=5:x:2:a mse=1"},
		{"the row's number", "a,b\n1,2\n\n3,4\n5,6\n",
			`map = ["replicate=@row"]; melt = ['(?P<family>.)']; set = ["metric=mse"]; where = ["@row!=2"]`,
			"1:1:a mse=1; 1:1:b mse=2; 3:1:a mse=5; 3:1:b mse=6"},
		{"a role's label, however it came", "run,fold,mse\n1,2,1\n",
			`map = ["split=run", "split=fold"]; relabel = ["split:1/2=x", "family:default=tree", "metric:mse=mae"]`,
			"1:x:tree mae=1"},
		{
			"a model may be called total", "split,strategy,mse\n1,total,1\n2,total,2\n1,mean,3\n", "",
			"1:1:mean mse=3; 1:1:total mse=1; 1:2:total mse=2",
		},
	} {
		t.Run(c.name, func(t *testing.T) { wantScores(t, mustRead(t, c.text, c.mapping), c.want) })
	}
}

func TestBadDataSaysWhatWhereAndWhatToDo(t *testing.T) {
	for _, c := range []struct {
		text, mapping string
		want          []string
	}{
		{"split,mse\na,1\nb,error\n", "", []string{
			`stdin line 3, column mse: "error" is not a number`, "--failed value=error",
		}},
		{"split,mse\na,\"1,234\"\n", "", []string{"line 2, column mse", "thousands separator"}},
		{"split;mse\na;0,5\nb;1.234\n", "", []string{"point on line 3", "comma on line 2"}},
		{"split,mse\na,−0.5\n", "", []string{"write it plainly"}},
		{"split,mse\na,0.76 ± 0.02\n", "", []string{"it is a summary", "each replicate"}},
		{"split,mse\na,0.76 (0.02)\n", "", []string{"it is a summary"}},
		{"split\tmse\na\t1,234\n", "", []string{"thousands separator"}},
		{"split,mse\na,0x10\n", "", []string{"not a number"}},
		{"split,mse\na,1e305\n", "", []string{"beyond the limit", "--failed value=1e305"}},
		{"split,mse\n,1\n", "", []string{"line 2, column split: the split is empty", "--where 'split!='"}},
		{"replicate,mse\nNA,1\n", "", []string{"the replicate is NA"}},
		{"family,mse\n" + strings.Repeat("x", 1001) + ",1\n", "", []string{"longer than 1000 bytes"}},
		{"n,mse\n200,1\n200.0,1\n", `condition = ["n"]`, []string{
			"line 3, column n: 200.0 looks like 200 (stdin line 2)", "--relabel n:200.0=200",
		}},
		{"n_test,mse\nmany,1\n", "", []string{"column n_test", "whole number"}},
		{"split,fold,mse\ntest,1,1\n", "", []string{"--map split=fold"}},
		{"mse,MSE\n1,2\n", "", []string{"more than one column is named MSE"}},
		{"family,value\na,1\n", "", []string{"--set metric=NAME"}},
		{"metric,score\nmse,1\n", "", []string{"--map value=COLUMN"}},
		{"data,auc_rf,auc_lm\na,1,1\n", "", []string{`--melt '^(?P<metric>auc)[_. -](?P<family>.+)$'`}},
		{"metrics.mse,metrics.auc\n1,1\n", "", []string{`hold a metric: --melt '^metrics[_. -](?P<metric>mse|auc)$'`}},
		{"replicate|family|mse\n1|a|0.5\n", "", []string{"only one column", "tabs or spaces"}},
		{"loss,mse\nhuber,1\n", "", []string{"--drop-column loss or --condition loss"}},
		{"job,mse\nx,1\n", `capture = ['job=(?P<split>\d)']`, []string{`line 2, column job: "x" does not match`}},
		{"split,mse\n", "", []string{"no rows of data in stdin"}},
		{"split,mse\na,1\n", `where = ["split=b"]`, []string{"no rows are left after --where split=b"}},

		{"seed,n,seconds,mse\n1,50,0.1,1\n2,200,0.2,2\n3,200,0.3,3\n", "", []string{
			"stdin lines 2 and 3 give different mse for default/default, replicate 1, split 1: " +
				"1 and 2\nColumn n tells them apart",
			"--condition n ", `They also differ in seed ("1" and "2"; 3 values)`}},
		{"build,tool,site,mse\n0.5,tpot,a,1\n3.2,h2o,a,2\n3.2,h2o,b,2\n", "", []string{
			"Column tool tells", "Other columns with no role: site (2 values)",
		}},
		{"split,cases,mse\na,x,1\na,y,1\n", "", []string{"lines 2 and 3 give different cases", "No column of labels"}},
		{"mse_a_x,mse_a_y,mse_b_z\n1,2,3\n", `melt = ['(?P<metric>mse)_(?P<family>.)_(?P<part>.)']`, []string{
			`Column part tells them apart ("x" and "y"`,
		}},
	} {
		_, _, err := readText(t, c.text, c.mapping)
		wantError(t, err, c.want...)
		if usage := new(record.UsageError); errors.As(err, &usage) {
			t.Errorf("%v is not a mistake in flags", err)
		}
	}
}

func TestMistakesInFlagsAreUsageErrors(t *testing.T) {
	for toml, want := range map[string]string{
		`map = ["family"]`:         "--map ROLE=COLUMN",
		`map = ["model=family"]`:   "the role comes first: --map family=model",
		`map = ["family=learner"]`: "stdin has no column learner; it has model, mse",
		`map = ["rmse=mse"]`:       "--map value=mse --set metric=rmse",
		`condition = ["n,snr"]`:    "repeat the flag",
		`map = ["value=rmse"]`:     "has no column rmse",
		`condition = ["n"]`:        "--condition n: stdin has no column n",
		`hold = ["seed"]`:          "has no column seed",
		`failed = ["status=bad"]`:  "has no column status",
		`set = ["model=x"]`:        "already has a column model",
		`capture = ["model=(.*)"]`: "no named group",
		`melt = ["("]`:             "missing closing )",
		`melt = ["^x"]`:            "matches no column",
		`relabel = ["a=b"]`:        "COLUMN:OLD=NEW",
		`encoding = "klingon"`:     "--encoding klingon is unknown",
		`metric = ["mse"]`:         "these files hold scores",
		`lower-is-better = ["x"]; higher-is-better = ["X"]`: "both",
	} {
		_, _, err := readText(t, "model,mse\na,1\n", toml)
		wantError(t, err, want)
		if usage := new(record.UsageError); !errors.As(err, &usage) {
			t.Errorf("%s: %v is no usage error", toml, err)
		}
	}
}

func TestEvidenceIsMergedAndSpeltOneWay(t *testing.T) {
	b := mustRead(t, `split,mse,cases,n_test,n_train,tuning_budget,Seed,blocks,implementation
a,1,abc,NA,80.0,100.0,,y + x,
a,1,,20,80,1e2,7,x+y,ranger
b,NA,zzz,bad,,,,,
`, `hold = ["seed"]`)
	scores := b.Series[0].Scores
	want := record.Evidence{Fingerprint: "abc", NTest: 20, NTrain: 80, Held: `{"seed":"7","tuning_budget":"100"}`}
	if got := b.Evidence.Rows[scores[0].Evidence]; got != want || scores[1].Evidence != 0 ||
		!slices.Equal(b.Held, []string{"seed"}) {
		t.Errorf("got %+v, held %v, and %+v", got, b.Held, scores[1])
	}
	if got := b.Definitions.Rows[scores[0].Definition]; got != (record.Definition{
		Blocks: "x+y", Implementation: "ranger",
	}) {
		t.Errorf("got %+v", got)
	}
	tracked := []record.Attribute{{
		Name: "n_train", Values: map[int32]string{0: "80"},
	}, {Name: "tuning_budget", Values: map[int32]string{0: "100"}}}
	if !reflect.DeepEqual(b.Attributes, tracked) {
		t.Errorf("attributes are %+v", b.Attributes)
	}
}

func TestAttributes(t *testing.T) {
	b, s, err := readFiles(t, files{
		"a.csv": ",replicate,split,mse,Site Name,seconds,host,note\n1,1,a,1,x,3,h1,n\n2,1,b,1, " +
			"x,4,h1,n\n3,2,a,1,,5,h1,n\n",
		"b.csv": "replicate,split,mse,host\n1,c,1,h2\n3,a,1,h2\n",
	}, Request{Mapping: Mapping{DropColumn: []string{"note"}}})
	if err != nil {
		t.Fatal(err)
	}
	want := []record.Attribute{{
		Name: "host", Varies: true,
	}, {Name: "seconds", Varies: true}, {Name: "site_name", Values: map[int32]string{0: "x", 1: ""}}}
	if !reflect.DeepEqual(b.Attributes, want) {
		t.Errorf("attributes are %+v", b.Attributes)
	}
	if !slices.Equal(s.Attributes, []string{"Site Name"}) || !slices.Equal(s.LeftOut, []string{"seconds", "host"}) {
		t.Errorf("the summary keeps %q and leaves out %q", s.Attributes, s.LeftOut)
	}
}

func TestWhatIsKnownHolds(t *testing.T) {
	known := record.Known{Factors: []string{
		"Train Size",
	}, Held: []string{"seed"}, Directions: map[string]metric.Direction{"regret": metric.Lower, "mae": metric.Higher}}
	b, _, err := readFiles(t, files{"a.csv": "train_size,seed,regret,mae\n50,1,2,-3\n"},
		Request{Known: known, Mapping: Mapping{Condition: []string{"TRAIN.SIZE"}}})
	if err != nil {
		t.Fatal(err)
	}
	wantScores(t, b, "Train Size=50:1:1 mae=-3; Train Size=50:1:1 regret=2")
	if held := b.Evidence.Rows[1].Held; held != `{"seed":"1"}` || b.Metrics[1].Better != metric.Higher ||
		b.Metrics[1].Declared {
		t.Errorf("held %s, metrics %+v", held, b.Metrics)
	}
	_, _, err = readFiles(t, files{"a.csv": "mse\n1\n"}, Request{Known: known})
	wantError(t, err, "a.csv has no column Train Size, which is a factor", "--set 'Train Size=VALUE'")
}

func TestNotesSayWhatMightSurprise(t *testing.T) {
	for _, c := range [][3]string{
		{"replicate,mse\n1,0.2\n", `failed = ["value=-999"]`, "--failed value=-999 matched no row"},
		{"replicate,mse\n1,0.2\n", `relabel = ["replicate:a=b"]`, "--relabel replicate:a=b matched no label"},
		{"Results\nreplicate,mse\n1,0.2\n", "", "stdin: took line 2 as the header"},
	} {
		_, s, err := readText(t, c[0], c[1])
		if err != nil || len(s.Notes) != 1 || !strings.Contains(notesOf(s), c[2]) {
			t.Errorf("%q: got %+v, %v", c[0], s, err)
		}
	}
}

func TestAStrategyCanListItsBlocks(t *testing.T) {
	for text, rules := range map[string]string{
		"strategy,mse\nrna_cnv,1\n": `map = ["blocks=strategy"]; block-separator = "_"`,
		"comb,mse\nrna_cnv,1\n":     `map = ["blocks=comb", "strategy=comb"]; block-separator = "_"`,
	} {
		b := mustRead(t, text, rules)
		wantScores(t, b, "1:1:rna_cnv mse=1")
		if got := b.Definitions.Rows[b.Series[0].Scores[0].Definition].Blocks; got != "cnv+rna" {
			t.Errorf("%q has the blocks %q", text, got)
		}
	}
	_, _, err := readText(t, "strategy,mse\nrna_cnv,1\n", `block-separator = "_"`)
	wantError(t, err, "--map blocks=COLUMN")
}

func TestAMeltedColumnCanBeTested(t *testing.T) {
	const text, named = "replicate,a,b,part\n1,1,2,x\n2,NA,3,x\n3,-1,4,y\n", `melt = ['^(?P<strategy>a|b)$']`
	const every = `melt = ['(?P<strategy>.+)']`
	for rules, want := range map[string]string{
		named + `; where = ["a!=", "a!=-1"]`:                   "1:1:a r2=1; 1:1:b r2=2",
		every + `; where = ["a!=", "part=x"]`:                  "1:1:a r2=1; 1:1:b r2=2",
		named + `; where = ["replicate=3"]; failed = ["a=-1"]`: "3:1:a r2=marked; 3:1:b r2=marked",
	} {
		wantScores(t, mustRead(t, text, rules+`; set = ["metric=r2"]; as-written = ["r2"]`), want)
	}
	_, _, err := readText(t, text, `melt = ['^(?P<strategy>p.+)']; where = ["part=x"]`)
	wantError(t, err, "matches only part")
}

func TestTheSuggestedMeltTakesOnlyTestScores(t *testing.T) {
	for _, header := range []string{
		"rf_train_auc,rf_val_auc,rf_test_auc,svm_test_auc", "auc_train_rf,auc_cv_rf,auc_test_rf,auc_test_svm",
	} {
		text := header + "\n0.9,0.8,0.7,0.6\n"
		_, _, err := readText(t, text, "")
		offered := list.Keep(advice.Offered(err), func(c advice.Choice) bool { return c.Name == advice.Melt })
		wantScores(t, mustRead(t, text, "melt = ['"+offered[0].Value()+"']"), "1:1:rf auc=0.7; 1:1:svm auc=0.6")
	}
}
