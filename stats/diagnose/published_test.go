package diagnose

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
)

// published is one metric of a file of other people's results, with the columns that say which fit a row is.
type published struct {
	file, value, metric string
	replicate           string
	split, model        []string
}

// read returns the scores by model, replicate and split. It skips the test if the files are not at hand.
func (p published) read(t *testing.T) (models, replicates []string, splits map[string][]string,
	scores map[[3]string]float64,
) {
	folder := os.Getenv("CETERIS_REAL_DATA")
	if folder == "" {
		t.Skip("CETERIS_REAL_DATA is not set")
	}
	file, err := os.Open(filepath.Join(folder, p.file))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	added := func(list []string, label string) []string {
		if slices.Contains(list, label) {
			return list
		}
		return append(list, label)
	}
	splits, scores = map[string][]string{}, map[[3]string]float64{}
	for _, row := range rows[1:] {
		label := func(columns ...string) (joined string) {
			for _, column := range columns {
				joined += row[slices.Index(rows[0], column)] + "/"
			}
			return joined
		}
		model, replicate, split := label(p.model...), label(p.replicate), label(p.split...)
		if v, err := strconv.ParseFloat(row[slices.Index(rows[0], p.value)], 64); err == nil {
			models, replicates = added(models, model), added(replicates, replicate)
			splits[replicate], scores[[3]string{model, replicate, split}] = added(splits[replicate], split), v
		}
	}
	return models, replicates, splits, scores
}

// Each study here is four models of a published one, on 5 to 14 of its data sets, at full precision or rounded.
func TestDoubtsSpareStudiesOfPublishedScores(t *testing.T) {
	t.Parallel()
	kuhn, li := []string{"model", "extra_vars", "training_size"}, []string{"comb"}
	r, studies, alarms, all := seeded(), trials(30, 300), 0, 0
	for _, p := range []published{
		{"kuhn-noise.csv", "RMSE", "rmse", "seed", nil, kuhn},
		{"kuhn-noise.csv", "Rsquared", "rsq", "seed", nil, kuhn},
		{"li-omics-blocks.csv", "cindex_lasso", "cindex", "dat", []string{"cvind"}, li},
		{"li-omics-blocks.csv", "ibrier_lasso", "ibrier", "dat", []string{"cvind"}, li},
		{"herrmann-learners.csv", "ibrier", "ibrier", "task.id", []string{"iter"}, []string{"learner.id"}},
		{"benavoli-cv.csv", "Percent.correct", "accuracy", "DatasetID", []string{"Key.Run", "Key.Fold"},
			[]string{"ClassifierID"}},
		{"amlb-2019.csv", "acc", "accuracy", "task", []string{"fold"}, []string{"framework"}},
	} {
		models, replicates, splits, scores := p.read(t)
		for i := range studies {
			study := Study{Cells: make([][]float64, 4), Starts: []int{0}, Metric: traitsOf(p.metric)}
			chosen := r.Perm(len(models))[:4]
			for _, k := range r.Perm(len(replicates))[:5+r.IntN(10)] {
				for c, m := range chosen {
					for _, split := range splits[replicates[k]] {
						v, has := scores[[3]string{models[m], replicates[k], split}]
						if !has {
							v = math.NaN()
						}
						study.Cells[c] = append(study.Cells[c], v)
					}
				}
				study.Starts = append(study.Starts, len(study.Cells[0]))
			}
			found := study.roundedTo([]int{unrounded, 4, 3}[i%3]).doubts()
			if all, alarms = all+1, alarms+one(found != nil); found != nil {
				t.Logf("%s of %s: %v", p.value, p.file, found)
			}
		}
	}
	if t.Logf("%d of %d studies raised a doubt", alarms, all); 100*alarms > all {
		t.Fail()
	}
}
