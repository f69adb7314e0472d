package input

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

type expected struct {
	scores, failed int
	one            string // of the scores
}

func (want expected) check(t *testing.T, b *record.Batch) {
	t.Helper()
	scores := scoresOf(b)
	failed := slices.DeleteFunc(slices.Clone(scores), func(s string) bool {
		return !strings.HasSuffix(s, "=blank") && !strings.HasSuffix(s, "=marked")
	})
	if len(scores) != want.scores || len(failed) != want.failed || !slices.Contains(scores, want.one) {
		t.Errorf("got %d scores, %d failed, such as %q; want %+v", len(scores), len(failed), scores[0], want)
	}
}

func readExport(t *testing.T, name, toml string) (*record.Batch, error) {
	tool, _, _ := strings.Cut(name, "-")
	b, _, err := Read(context.Background(), Request{
		Paths: []string{"testdata/tools/" + name + ".csv"}, MappingFiles: []string{tool}, Mapping: mappingOf(t, toml),
	})
	return b, err
}

// The files were written by the tools themselves; see testdata/tools/README.md.
func TestBuiltInMappings(t *testing.T) {
	for _, c := range []struct {
		name, mapping string
		expected
	}{
		{"sklearn-single", `relabel = ["metric:score=neg_mse"]`, expected{
			9, 3, "1:1:{'alpha': 0.1} neg_mse=-3510.6192",
		}},
		{"sklearn-multi", `map = ["family=param_criterion", "strategy=param_max_depth"]`, expected{
			54, 18, "1:0:gini:1 accuracy=0.85263158",
		}},
		{"sklearn-pipeline", "", expected{12, 0, "1:0:{'model': Ridge(), 'model__alpha': 0.1} score=0.43744476"}},
		{"mlr3-score", "", expected{54, 0, "iris:2:classif.rpart classif.ce=0.06"}},
		{"mlr3-errors", "", expected{54, 10, "iris:2:classif.debug classif.ce=marked"}},
		{"mlr3-repeated", `capture = ['learner_id=(?P<strategy>\w+)\.(?P<family>\w+)']`, expected{
			24, 0, "mtcars:1:rpart:regr regr.mse=25.2809",
		}},
		{"tidymodels-vfold", `capture = ['wflow_id=(?P<strategy>.+)_(?P<family>.+)']`, expected{
			24, 0, "1:Fold1:linear:engine rmse=3.2540172",
		}},
		{"tidymodels-repeated", "", expected{48, 0, "1:Repeat1/Fold1:engine_linear rmse=3.2225569"}},
		{"tidymodels-bootstraps", "", expected{24, 0, "1:Bootstrap1:engine_linear rmse=3.698476"}},
		{"tidymodels-tune-grid", `map = ["strategy=tree_depth"]`, expected{18, 0, "1:Fold1:1 rmse=6.025218"}},
		{"tidymodels-last-fit", "", expected{2, 0, "1:1 rmse=2.641144"}},
		{"tidymodels-forest", `capture = ['wflow_id=^(?P<strategy>[^_]+(?:_\d+)?)_(?P<family>.+)$']`,
			expected{8, 0, "1:Fold1:rand_forest:engine rmse=3.2852231"}},
		{"optuna-trials", `set = ["metric=mse"]`, expected{5, 3, "1:1:2 mse=marked"}},
		{"mlflow-nested", `where = ["tags.mlflow.parentRunId!="]`, expected{4, 1, "1:1:tree mse=blank"}},
		{"mlflow-runs", `map = ["replicate=params.seed"]`, expected{24, 2, "3:1:tree:early mse=marked"}},
		{"mlflow-retried", `map = ["replicate=params.seed"]`, expected{24, 0, "3:1:tree:early mse=14.633537"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			b, err := readExport(t, c.name, c.mapping)
			if err != nil {
				t.Fatal(err)
			}
			c.check(t, b)
		})
	}
}

func TestToolsTraps(t *testing.T) {
	b, err := readExport(t, "sklearn-renamed", "")
	if err != nil || slices.ContainsFunc(b.Metrics, func(m record.Metric) bool { return m.Better != metric.Higher }) {
		t.Errorf("a negated loss called mae: got %+v, %v", b, err)
	}
	_, err = readExport(t, "tidymodels-tuned", "")
	wantError(t, err, "Column .config tells them apart")
	_, err = readExport(t, "tidymodels-summarized", "")
	wantError(t, err, "has no column .estimate")

	_, err = readExport(t, "mlflow-nested", "")
	wantError(t, err, "some runs are the parents of others", "--where 'tags.mlflow.parentRunId!='")
	_, _, err = Read(t.Context(), Request{
		Paths:   []string{"testdata/tools/optuna-trials.csv"},
		Mapping: mappingOf(t, `set = ["metric=mse"]; map = ["strategy=number"]`),
	})
	wantError(t, err, "--failed state=PRUNED")

	// These follow the tools' documented layouts.
	for tool, c := range map[string][2]string{
		"amlb": {
			"task,framework,constraint,fold,result,metric,logloss\nadult,TPOT,1h,0,-0.3,neg_logloss,0.3\n",
			"constraint=1h:adult:0:TPOT logloss=0.3",
		},
		"pycaret": {
			"Fold,Accuracy,Prec.,TT (Sec)\n0,0.8,0.7,1\nMean,0.8,0.7,1\nStd,0,0,0\n", "1:0 accuracy=0.8; 1:0 prec.=0.7",
		},
		"mlflow": {
			"Run ID,Status,family,r2\na,FINISHED,tree,'-0.24\nb,FAILED,linear,0.5\n",
			"1:1:linear r2=marked; 1:1:tree r2=-0.24",
		},
	} {
		b, _, err := readFiles(t, files{"a.csv": c[0]}, Request{MappingFiles: []string{tool}})
		if err != nil {
			t.Fatal(err)
		}
		wantScores(t, b, c[1])
	}
}

func TestPublishedResults(t *testing.T) {
	folder := os.Getenv("CETERIS_REAL_DATA")
	if folder == "" {
		t.Skip("CETERIS_REAL_DATA is not set")
	}
	for _, c := range []struct {
		path, mapping string
		expected
	}{
		{"kuhn-noise.csv",
			`map = ["replicate=seed", "family=model", "noise_block=extra_vars", "value=RMSE"]; condition = ["training_size"]`,
			expected{12000, 0, "training_size=1000:1030:1:glmnet rmse=13.434687"}},
		{"li-omics-blocks.csv",
			`melt = ['^(?P<metric>ibrier|cindex)_(?P<family>.+)$']; map = ["strategy=comb", "replicate=dat", "split=cvind"]`,
			expected{21040, 0, "BLCA.RData:1:rf:cnv cindex=0.61897627"}},
		{"amlb-2019.csv", `map = ["replicate=task", "family=framework", "value=acc"]`, expected{
			925, 178, "adult:1:autosklearn acc=0.87697",
		}},
	} {
		b, _, err := Read(context.Background(),
			Request{Paths: []string{filepath.Join(folder, c.path)}, Mapping: mappingOf(t, c.mapping)})
		if err != nil {
			t.Fatal(err)
		}
		c.check(t, b)
	}
}

// The files were written by the programs themselves; see testdata/writers/README.md.
func TestEveryWritersDefaultsGiveOneStudy(t *testing.T) {
	read := func(name, toml string) ([]string, error) {
		b, _, err := Read(t.Context(),
			Request{Paths: []string{"testdata/writers/" + name}, Mapping: mappingOf(t, toml)})
		if err != nil {
			return nil, err
		}
		return scoresOf(b), nil
	}
	want, _ := read("polars.csv", "")
	if len(want) != 12 || !slices.Contains(want, "3:1:single mse=1e-05") ||
		!slices.Contains(want, "2:1:late mse=blank") {
		t.Fatalf("the plain file gives %q", want)
	}
	for name := range strings.FieldsSeq(
		`pandas.csv pandas.json pandas-printed.txt pandas-indexed.xlsx pandas-partitioned
		pandas-wide.csv pandas-wide.xlsx polars.json polars.xlsx duckdb-partitioned r-table.txt r-csv2.csv r-tabs.tsv
		r-jsonlite.json libreoffice/formulas.xlsx libreoffice/pandas.xlsx libreoffice/pandas-wide.csv`) {
		toml := ""
		if strings.Contains(name, "wide") {
			toml = `melt = ['^(?P<metric>\w+)\.(?P<strategy>\w+)$']`
		}
		if got, err := read(name, toml); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	for name, cause := range map[string]string{
		"formulas.xlsx": "no stored result", "formulas-as-zeros.xlsx": "no stored result",
		"polars.arrow": "Feather", "r.rds": "readRDS", "r.RData": "workspace",
		"r.arff": "ARFF", "libreoffice/polars.xls": ".xls",
	} {
		_, err := read(name, "")
		wantError(t, err, cause)
	}
}
