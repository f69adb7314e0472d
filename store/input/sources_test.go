package input

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ceteris/store/input/internal/list"
	"ceteris/store/record"
)

func TestFolders(t *testing.T) {
	const scores = "replicate,mse\n1,0.5\n"
	b, s, err := readFiles(t, files{
		"out/b/tree.CSV": scores, "out/a/linear.csv": scores, "out/empty.csv": "",
		"out/.cache/x.csv": "junk", "out/.x.csv": "junk", "out/job.log": "junk", "out/own.csv": "junk",
		"out/other.csv":  "SQLite format 3\x00",
		"out/design.csv": "family,strategy\nlinear,early\ntree,late\n",
	}, Request{
		Paths: []string{"out"}, Warehouse: "out/own.csv",
		Mapping: Mapping{Capture: []string{
			`@path=/./(?P<family>\w+)\.`,
		}, Lookup: []string{"out/design.csv"}, Optional: []string{"family"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	wantScores(t, b, "1:1:linear:early mse=0.5; 1:1:tree:late mse=0.5")
	paths := list.Each(b.Files, func(f record.File) string { return filepath.ToSlash(f.Path) })
	if want := []string{
		"out/a/linear.csv", "out/b/tree.CSV", "out/empty.csv", "out/design.csv",
	}; !slices.Equal(paths, want) {
		t.Errorf("read %q", paths)
	}
	if f := b.Files[0]; f.Size != int64(len(scores)) || f.SHA256 != fmt.Sprintf("%x", sha256.Sum256([]byte(scores))) {
		t.Errorf("recorded %+v", f)
	}
	for _, name := range []string{"job.log", "own.csv", "other.csv", "empty.csv"} {
		if !strings.Contains(notesOf(s), name) {
			t.Errorf("no note on %s in %q", name, s.Notes)
		}
	}
}

func TestBadFiles(t *testing.T) {
	contents := files{
		"a.csv": "model,mse\nx,1\n", "b.csv": "model,mse\nx,2\n", "c.csv": "learner,mse\ny,2\n",
		"d.csv":  "condition,model,mse\nk,y,2\n",
		"own.db": "anything", "other.db": "SQLite format 3\x00", "logs/job.log": "",
		"partial.csv": "model,family\ny,tree\n", "twice.csv": "model,family\nx,tree\nx,linear\n",
		"apart.csv": "job,family\n1,tree\n",
		"typo.toml": "\nmaps = []\n", "bare.toml": `map = "family=model"`,
	}
	for _, c := range [][4]string{
		{"a.csv own.db", "", "", "own.db is the warehouse itself"},
		{"other.db", "", "", "ceteris merge"},
		{"absent.csv", "", "", "absent.csv: "},
		{"logs", "", "", "logs holds no CSV"},
		{"a.csv b.csv", "", "", "--capture '@path="},
		{"a.csv c.csv", `map = ["family=model"]`, "", "c.csv has no column model"},
		{"a.csv d.csv", "", "", "d.csv has the factor condition and a.csv does not"},
		{"a.csv", `lookup = ["partial.csv"]`, "", "a.csv line 2: partial.csv has no row for model=x"},
		{"a.csv", `lookup = ["twice.csv"]`, "", "twice.csv lines 2 and 3 disagree about model=x"},
		{"a.csv", `lookup = ["apart.csv"]`, "", "shares no column"},
		{"a.csv", "", "typo.toml", "typo.toml line 2: unknown key maps"},
		{"a.csv", "", "bare.toml", "bare.toml line 1: "},
		{"a.csv", "", "caret", "neither a file nor one of amlb, mlflow"},
	} {
		_, _, err := readFiles(t, contents, Request{Paths: strings.Fields(c[0]), Mapping: mappingOf(t,
			c[1]), MappingFiles: strings.Fields(c[2]), Warehouse: "own.db"})
		wantError(t, err, c[3])
	}
}

func TestFlagsOverrideMappingsAndSidecarsAreForTheirOwnFile(t *testing.T) {
	b, s, err := readFiles(t, files{
		"study/m.toml": `map = ["family=model"]` + "\n" + `set = ["n=50"]` + "\n" + `lookup = ["sites.csv"]` +
			"\n" + `lower-is-better = ["gain"]`,
		"study/sites.csv": "model,replicate\nx,r1\ny,r2\n",
		"out/a.csv":       "model,gain\nx,1\n",
		"out/b.csv":       "model,Key,result\ny,k,2\n",
		"out/b.mapping.toml": `condition = ["n"]` + "\n" + `map = ["split=key", "value=result"]` + "\n" +
			`higher-is-better = ["result", "gain"]`,
	}, Request{Paths: []string{"out"}, MappingFiles: []string{"study/m.toml"}, Mapping: mappingOf(t,
		`map = ["strategy=model"]; set = ["n=200"]; higher-is-better = ["gain"]`)})
	if err != nil {
		t.Fatal(err)
	}
	wantScores(t, b, "n=200:r1:1:x gain=1; n=200:r2:k:y result=2")
	if len(s.Notes) != 1 || !strings.Contains(notesOf(s), "b.csv: read with") || b.Metrics[0].Better != "higher" {
		t.Errorf("notes %q, metrics %+v", s.Notes, b.Metrics)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if _, _, err := Read(ctx, Request{Paths: []string{"-"}, Stdin: strings.NewReader("mse\n1\n")}); !errors.Is(err,
		context.Canceled) {
		t.Errorf("got %v", err)
	}
}
