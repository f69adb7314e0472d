package input

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"ceteris/stats/metric"
	"ceteris/store/input/internal/list"
	"ceteris/store/record"
)

// The expected values are scikit-learn's, and for cindex those of R's survival package.
func TestPredictionsAreScored(t *testing.T) {
	for _, c := range []struct{ name, text, mapping, want string }{
		{"one class", "split,case,y_true,y_pred\nf1,c1,1,0.9\nf2,c4,0,0.3\nf1,c2,TRUE,0.6\nf1,c3,1,0.8\nf2,c5,1,0.7\nf2,c6,false,0.7\n", `metric = ["AUC", "brier"]`,
			"1:f1 auc=blank; 1:f1 brier=0.07; 1:f2 auc=0.75; 1:f2 brier=0.22333333"},
		{"survival", "case,time,event,prediction\nc1,2,1,0.9\nc2,4,1,0.5\nc3,4,0,0.7\nc4,4,1,0.6\nc5,6,1,0.5\nc6,8,0,0.1\n", `metric = ["cindex"]`,
			"1:1 cindex=0.79166667"},
		{
			"labels", "case,truth,prediction,time\na,cat,cat,1\nb,dog,cat,2\nc,3,3,3\nd,dog,dog,4\n",
			`metric = ["accuracy"]`, "1:1 accuracy=0.75",
		},
		{
			"class columns", "case,truth,Prediction.Yes,.pred_No\na,Yes,0.8,0.2\nb,No,0.4,0.6\n",
			`metric = ["brier"]; map = ["prediction_No=.pred_No"]`, "1:1 brier=0.1",
		},
		{
			"a positive class", "case,truth,prediction\na,Yes,0.8\nb,No,0.4\n",
			`metric = ["brier"]; positive = "Yes"`, "1:1 brier=0.1",
		},
		{"a loss needs no flag", "case,loss\na,1\nb,2\na,1\nb,\n", "", "1:1 loss=1.5"},
		{"failures", "split,case,truth,prediction,ok\n1,a,1,NA,y\n1,b,1,1,y\n2,a,1,error,n\n2,b,1,1,y\n3,a,1,9,n\n3,a,1,3,y\n", `metric = ["mae"]; failed = ["ok=n"]`,
			"1:1 mae=blank; 1:2 mae=marked; 1:3 mae=2"},
		{
			"scores of each case", "case,correct,f1,seconds\na,true,0.5,3\nb,False,1,4\nc,1,0,5\n",
			`higher-is-better = ["correct"]`, "1:1 correct=0.66666667; 1:1 f1=0.5",
		},
		{"one of them missing", "case,mae,f1\na,1,\nb,2,1\n", "", "1:1 f1=blank; 1:1 mae=1.5"},
		{
			"beside predictions", "case,truth,prediction,mae,gain\na,1,2,9,3\n",
			`metric = ["mse"]; higher-is-better = ["gain"]`, "1:1 gain=3; 1:1 mse=1",
		},
		{
			"a row for each score", "case,metric,value\na,F1,1\na,loss,3\nb,loss,5\nb,f1,0\n", "",
			"1:1 f1=0.5; 1:1 loss=4",
		},
		{
			"a column for each model", "case,x,y\na,true,false\nb,true,true\n",
			`melt = ['^(?P<strategy>x|y)$']; set = ["metric=accuracy"]`, "1:1:x accuracy=1; 1:1:y accuracy=0.5",
		},
		{"the row as the case", "truth,prediction\n1,2\n1,1\n", `map = ["case=@row"]; metric = ["mae"]`, "1:1 mae=0.5"},
		{"unscored", "case,truth,prediction\na,1,2\n", "metric = []", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := mustRead(t, c.text, c.mapping)
			wantScores(t, b, c.want)
			if len(b.Predictions) != len(b.Splits.Rows)*len(b.Cells.Rows) ||
				slices.ContainsFunc(b.Metrics, func(m record.Metric) bool { return !m.Computed }) {
				t.Errorf("%d predictions on %d splits, metrics %+v", len(b.Predictions), len(b.Splits.Rows), b.Metrics)
			}
		})
	}
}

func TestPredictionsAreStoredInCaseOrder(t *testing.T) {
	b := mustRead(t,
		"family,case,truth,prediction,n_train\na,c2,no,0.2,9\na,c10,yes,,9\nb,c10,yes,0.4,9\nb,c2,no,0.3,9\nc,c2,yes,0.1,9\nc,c10,yes,0.1,9\n", "metric = []")
	ids := []string{"c10", "c2"}
	truth := []metric.Column{{Name: "truth", Values: []float64{1, 0}, Labels: []string{"no", "yes"}}}
	want := record.Evidence{
		Cases: record.DigestOf(record.EncodeCases(ids)), Truth: record.DigestOf(record.EncodeColumns(truth)),
		Checksum: record.Checksum(ids, truth), NTest: 2, NTrain: 9,
	}
	first, second, third := b.Predictions[0], b.Predictions[1], b.Evidence.Rows[b.Predictions[2].Evidence]
	if b.Evidence.Rows[first.Evidence] != want || second.Evidence != first.Evidence || third.Cases != want.Cases ||
		third.Truth == want.Truth {
		t.Errorf("evidence is %+v", b.Evidence.Rows)
	}
	data := record.EncodeColumns([]metric.Column{{Name: "prediction", Values: []float64{math.NaN(), 0.2}}})
	if !slices.Equal(b.Content[first.Data], data) || first.Status != record.Blank || second.Status != record.Result ||
		second.Place.Line != 4 {
		t.Errorf("predictions are %+v", b.Predictions)
	}
}

func TestBadPredictions(t *testing.T) {
	const header = "case,truth,prediction\n"
	for _, c := range [][3]string{
		{header + "a,1,1\n", "", "--metric NAME: mse, rmse"},
		{header + "a,1,1\n", `metric = ["kappa"]`, "--metric kappa cannot be computed"},
		{header + "b,1,0.5\n\na,0,1.2\n", `metric = ["brier"]`, "stdin line 4, column prediction: "},
		{header + "a,1,1\nb,NA,1\n", `metric = ["mse"]`, "line 3, column truth: the truth is missing"},
		{header + "a,1,1\nb,1,1\na,1,2\n", `metric = ["mse"]`, "lines 2 and 4 give different prediction for case a of"},
		{
			header + "a,Yes,1\nb,No,0\n", `metric = []; positive = "yes"`,
			"--positive yes is the truth of no case in stdin; its classes are No, Yes",
		},
		{header + "a,0,1e200\n", `metric = ["mae", "rmse"]; set = ["n_test=2"]`, "n_test is 2"},
		{"case,truth,prediction,lambda\na,1,1,0.1\na,1,2,0.2\n", `metric = ["mse"]`, "Column lambda tells them apart"},
		{"case,truth,prediction,n_train\na,1,1,50\nb,1,2,60\n", `metric = ["mse"]`, "give different n_train"},
		{"case,truth,prediction,role\na,1,1,train\n", "", "--where role=test --drop-column role"},
		{"case,prediction\na,1\n", "", "--map truth=COLUMN"},
		{"truth,prediction\n1,1\n", "", "--map case=COLUMN"},
		{"case,correct\nq1,true\n", "", "--higher-is-better correct"},
		{"case,value\nq1,true\n", "", "--set metric=NAME"},
		{"case,cluster,loss\na,,1\n", "", "column cluster: the cluster is missing"},
		{"case,time,event,prediction\na,1,1,1\n", `metric = ["uno_c"]`, "add --horizon TIME"},
		{header + "a,1,1\n", `metric = ["mse"]; horizon = [5]`, "--horizon: "},
		{"case,loss\na,high\n", "", `column loss: "high" is not a number`},
		{"case,role\na,holdout\n", "", "--relabel role:holdout=ROLE"},
	} {
		_, _, err := readText(t, c[0], c[1])
		wantError(t, err, c[2])
	}
}

func TestThreeKindsInOneCall(t *testing.T) {
	contents := files{
		"all.csv":         "fold,id,role\n1,b,Train\n1,c,train\n1,b,train\n1,a,test\n",
		"tree.csv":        "fold,model,id,role\n1,tree,b,tune\n",
		"predictions.csv": "fold,model,id,obs,prediction\n1,tree,a,1,3\n",
		"scores.csv":      "fold,model,mse,auc,cases\n1,tree,4,0.5,abc\n",
	}
	r := Request{Mapping: mappingOf(t, `map = ["family=model", "case=id", "truth=obs"]; metric = ["mse"]`)}
	b, _, err := readFiles(t, contents, r)
	if err != nil {
		t.Fatal(err)
	}
	wantScores(t, b, "1:1:tree auc=0.5; 1:1:tree mse=4")
	if e := b.Evidence.Rows[b.Series[0].Scores[0].Evidence]; e.Fingerprint != "abc" || e.Cases == "" {
		t.Errorf("the given and the computed score make %+v", e)
	}
	members := list.Each(b.Memberships, func(m record.Membership) string {
		ids, _ := record.DecodeCases(b.Content[m.Cases])
		return fmt.Sprint(m.Model.Family, m.Model.Strategy, m.Model.NoiseBlock, " ", m.Role, ids, m.Size)
	})
	if got := strings.Join(members, "; "); got != " test[a] 1;  train[b c] 2; tree tune[b] 1" {
		t.Errorf("memberships are %s", got)
	}

	contents["scores.csv"] = "fold,model,mse,auc\n1,tree,4.1,0.5\n"
	_, _, err = readFiles(t, contents, r)
	wantError(t, err, "scores.csv line 2 and predictions.csv line 2 give different mse")

	r.MetricsSelect, r.Mapping.Metric = true, []string{"mse", "mae"}
	if b, _, err = readFiles(t, contents, r); err != nil {
		t.Fatal(err)
	}
	wantScores(t, b, "1:1:tree auc=0.5; 1:1:tree mae=2; 1:1:tree mse=4.1")
}

func TestClustersAndSurvivalCurvesAreStoredWithThePrediction(t *testing.T) {
	b := mustRead(t,
		"case,patient,time,event,survival_2.50,survival_1,prediction\na,01,2,1,0.2,0.9,2\nb,1,3,0,0.7,0.8,1\n",
		`map = ["cluster=patient"]; metric = ["ibrier", "uno_c"]; horizon = [2.5]`)
	columns, err := record.DecodeColumns(b.Content[b.Predictions[0].Data])
	names := list.Each(columns, func(c metric.Column) string { return c.Name })
	if err != nil || fmt.Sprint(names, columns[0].Labels) != "[cluster prediction survival_1 survival_2.5] [01 1]" {
		t.Errorf("stored %v, %v", columns, err)
	}
	if got := fmt.Sprint(b.Metrics[0].Name, " ", b.Metrics[1].Name); got != "ibrier@1_2.5 uno_c@2.5" {
		t.Errorf("the metrics are %s", got)
	}
}
