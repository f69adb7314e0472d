package export

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ceteris/store/input"
	"ceteris/store/record"
)

func read(t *testing.T, path string, mapping input.Mapping) *record.Batch {
	t.Helper()
	batch, _, err := input.Read(t.Context(), input.Request{Paths: []string{path}, Mapping: mapping})
	if err != nil {
		t.Fatal(err)
	}
	return batch
}

func batchOf(t *testing.T, table string, mapping input.Mapping) *record.Batch {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input.csv")
	if err := os.WriteFile(path, []byte(table), 0o666); err != nil {
		t.Fatal(err)
	}
	return read(t, path, mapping)
}

func exported(t *testing.T, b *record.Batch, format Format) (folder string, names []string) {
	t.Helper()
	folder = t.TempDir()
	names, err := Benchmark{Facts: b}.Write(folder, format)
	if err != nil {
		t.Fatal(err)
	}
	return folder, names
}

// facts spells out a batch, whatever the order of its tables.
func facts(b *record.Batch) map[string]string {
	replicate := func(i int32) string {
		return fmt.Sprintf("%s %q", b.Conditions[b.Replicates.Rows[i].Condition], b.Replicates.Rows[i].Label)
	}
	split := func(i int32) string { return replicate(b.Splits.Rows[i].Replicate) + " " + b.Splits.Rows[i].Label }
	all := map[string]string{}
	for _, series := range b.Series {
		metric, model := b.Metrics[series.Metric], b.Cells.Rows[series.Cell].Model
		for _, s := range series.Scores {
			value := fmt.Sprintf("%x", math.Float64bits(s.Value))
			if s.Status != record.Result {
				value = "failed"
			}
			all[fmt.Sprintf("%s %s %q %s", metric.Name, metric.Better, model, split(s.Split))] =
				fmt.Sprint(value, b.Evidence.Rows[s.Evidence], b.Definitions.Rows[s.Definition])
		}
	}
	for _, p := range b.Predictions {
		all[fmt.Sprintf("prediction %q %s", b.Cells.Rows[p.Cell].Model, split(p.Split))] = fmt.Sprintf("%x", p.Data)
	}
	for _, m := range b.Memberships {
		all[fmt.Sprintf("%s %q %s", m.Role, m.Model, split(m.Split))] = fmt.Sprintf("%x", m.Cases)
	}
	for _, a := range b.Attributes {
		for i, value := range a.Values {
			all[a.Name+" "+replicate(i)] = value
		}
	}
	return all
}

func TestAnExportReadsBackWithNoFlags(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		table   string
		mapping input.Mapping
		facts   int
	}{
		"scores, with evidence, an attribute and a failed fit": {
			"n,replicate,strategy,mse,cases,n_test,blocks,site\n" +
				"50,1,a,0.30000000000000004,f1,20,x,north\n50,1,b,,,,,north\n50,2,a,5e-324,f2,20,x,south\n",
			input.Mapping{Condition: []string{"n"}}, 5,
		},
		"labels that look like numbers or formulas": {
			"strategy,gain\n007,1.5\n=a,2.5\n\"b,\"\"c\"\"\",3.5\né,4.5\n", input.Mapping{HigherIsBetter: []string{"gain"}}, 4,
		},
		"a factor with the name of a role": {
			"split,fold,mse\nrandom,1,0.5\nrandom,2,0.25\nby site,1,0.75\n",
			input.Mapping{Condition: []string{"split"}, Map: []string{"split=fold"}}, 3,
		},
		"predictions": {
			"strategy,case,truth,prediction\na,p1,1.5,1.25\na,p2,2.5,2.125\nb,p1,1.5,1.75\nb,p2,2.5,3.5\n",
			input.Mapping{Metric: []string{"mae"}}, 4,
		},
		"memberships": {"replicate,role,case\n1,train,p1\n1,train,p2\n1,test,p3\n", input.Mapping{}, 2},
	} {
		for _, format := range []Format{CSV, Parquet} {
			t.Run(name+" as "+string(format), func(t *testing.T) {
				t.Parallel()
				original := batchOf(t, c.table, c.mapping)
				expected := facts(original)
				folder, _ := exported(t, original, format)
				if got := facts(read(t, folder, input.Mapping{})); !maps.Equal(got, expected) || len(got) != c.facts {
					t.Errorf("read back\n%q\nfor %d of\n%q", got, c.facts, expected)
				}
			})
		}
	}
}

func TestScoresAreALongTableInNaturalOrder(t *testing.T) {
	t.Parallel()
	b := batchOf(t, "strategy,n,replicate,mse\n=b,100,10,0.5\n=b,100,2,\n=b,50,2,0.25\n",
		input.Mapping{Condition: []string{"n"}})
	folder, names := exported(t, b, CSV)
	table, err := os.ReadFile(filepath.Join(folder, "scores.csv"))
	expected := []string{
		"n,replicate,split,family,strategy,noise_block,metric,value",
		"50,2,1,default,'=b,none,mse,0.25", "100,2,1,default,'=b,none,mse,", "100,10,1,default,'=b,none,mse,0.5",
	}
	if err != nil || !slices.Equal(strings.Fields(string(table)), expected) {
		t.Errorf("wrote %v:\n%s", err, table)
	}
	if !slices.Equal(names, []string{"scores.csv", "runs.toml"}) {
		t.Errorf("named the files %q", names)
	}
}

func TestAMissingFolderIsAnError(t *testing.T) {
	t.Parallel()
	b := Benchmark{Facts: batchOf(t, "replicate,mse\n1,0.5\n", input.Mapping{})}
	if _, err := b.Write(filepath.Join(t.TempDir(), "absent"), Parquet); !os.IsNotExist(err) {
		t.Errorf("the error is %v", err)
	}
}
