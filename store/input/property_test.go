package input

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// study makes a table of each kind, as a header and rows, with repeats, failures and text outcomes.
func study(random *rand.Rand, replicates, cases int) [][]string {
	scores := []string{"n,replicate,split,family,mse,n_train,site,seconds"}
	predictions := []string{"n,replicate,split,family,case,truth,prediction,site"}
	members := []string{"n,replicate,split,case,role"}
	for unit := range 4 * replicates {
		key := fmt.Sprintf("%d,%d,fold%d", 50+unit%2*150, unit/4, unit/2%2)
		for _, family := range []string{"linear", "tree", `"a,b"`} {
			row := fmt.Sprintf("%s,%s,%v,80,s%d,%d", key, family, random.Float64(), unit/4, random.IntN(99))
			scores = append(scores, row,
				[]string{row, fmt.Sprintf("%s,%s,NA,,s%d,0", key, family, unit/4)}[random.IntN(2)])
			for c := range cases + random.IntN(2) {
				predictions = append(predictions, fmt.Sprintf("%s,%s,c%d,%s,%.4f,s%d", key, family, c+unit,
					[]string{"no", "yes"}[c%2], random.Float64(), unit/4))
			}
		}
		members = append(members, fmt.Sprintf("%s,x%d,train", key, unit), fmt.Sprintf("%s,y,train", key))
	}
	return [][]string{scores, predictions, members}
}

func deal(random *rand.Rand, tables [][]string, parts int) files {
	contents := files{}
	for _, rows := range tables {
		names, texts := make([]string, parts), make([][]string, parts)
		for i := range names {
			names[i], texts[i] = fmt.Sprint(random.Uint64(), ".csv"), []string{rows[0]}
		}
		for _, i := range random.Perm(len(rows) - 1) {
			texts[i%parts] = append(texts[i%parts], rows[i+1])
		}
		for i, name := range names {
			contents[name] = strings.Join(texts[i], "\n") + "\n"
		}
	}
	return contents
}

const studyMapping = `condition = ["n"]; metric = ["auc", "brier"]; positive = "yes"`

func TestOrderOfRowsAndFilesChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tables := study(random, 5, 6)
	var want []string
	for parts := 1; parts <= 12; parts++ {
		b, _, err := readFiles(t, deal(random, tables, parts), Request{Mapping: mappingOf(t, studyMapping)})
		if err != nil {
			t.Fatal(err)
		}
		if parts == 1 {
			want = factsOf(b)
		}
		if got := factsOf(b); !slices.Equal(got, want) || len(scoresOf(b)) != 3*3*20 {
			t.Fatalf("in %d parts: got %q\nwant %q", parts, got, want)
		}
	}
}

func TestCoresChangeNeitherTheBatchNorTheError(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	random := rand.New(rand.NewPCG(3, 4))
	contents := deal(random, study(random, 20, 400), 1) // several chunks of predictions
	broken := "split,mse\n" + strings.Repeat("a,1\n", 300_000) + strings.Repeat("b,x\n", 600_000)
	var first *record.Batch
	for _, cores := range []int{1, 2, 5} {
		runtime.GOMAXPROCS(cores)
		b, _, err := readFiles(t, contents, Request{Mapping: mappingOf(t, studyMapping)})
		if err != nil {
			t.Fatal(err)
		}
		if first == nil {
			first = b
		}
		if !reflect.DeepEqual(b, first) {
			t.Errorf("%d cores give another batch", cores)
		}
		_, _, err = readText(t, broken, "")
		wantError(t, err, "line 300002,")
	}
}

// FuzzRead demands that no table and mapping cause a panic, or a batch with a label that nothing uses.
func FuzzRead(f *testing.F) {
	for _, table := range study(rand.New(rand.NewPCG(7, 8)), 1, 1) {
		f.Add(strings.Join(table[:5], "\n"), strings.ReplaceAll(studyMapping, "; ", "\n"))
	}
	f.Add("a;mse_x;mse_y\nk-1;0,5;NA\nk-1;2;3\n",
		"melt = ['(?P<metric>mse)_(?P<family>.)']\ncapture = ['a=-(?P<split>.)']\nfailed = ['value=2']")
	f.Add(`{"case":1,"time":2,"event":true,"y_pred":3,"k":"a"}`,
		"metric = ['cindex']\nrelabel = ['k:a=b']\nwhere = ['k!=']\nmap = ['noise_block=k']\nhold = ['k']")
	f.Add("case,truth,prediction_a,prediction_b,loss\n1,a,0.5,0.5,1\n",
		"metric = ['log_loss', 'loss']\nset = ['split=1']\nfallback = ['family=truth']")
	f.Fuzz(func(t *testing.T, text, toml string) {
		m, err := mapping.Parse("fuzz", []byte(toml))
		if err != nil || len(m.Lookup) > 0 {
			return
		}
		b, _, err := Read(t.Context(), Request{Paths: []string{"-"}, Stdin: strings.NewReader(text), Mapping: m})
		if err != nil {
			return
		}
		splits, cells := map[int32]bool{}, map[int32]bool{}
		for _, series := range b.Series {
			for _, s := range series.Scores {
				splits[s.Split], cells[series.Cell] = true, true
			}
		}
		for _, p := range b.Predictions {
			splits[p.Split], cells[p.Cell] = true, true
		}
		for _, m := range b.Memberships {
			splits[m.Split] = true
		}
		if len(splits) == 0 || len(splits) != len(b.Splits.Rows) || len(cells) != len(b.Cells.Rows) {
			t.Errorf("unused labels in %q", factsOf(b))
		}
	})
}
