package input

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"ceteris/store/advice"
	"ceteris/store/record"
)

// history stands in for a warehouse: it keeps what each call would have stored of its reading.
type history struct {
	*testing.T
	readings []record.Reading
	stored   map[string]record.StoredFile
}

func (h *history) read(contents files, m Mapping) (*record.Batch, error) {
	known := record.Known{Readings: h.readings, Files: func() map[string]record.StoredFile { return h.stored }}
	b, _, err := readFiles(h.T, contents, Request{Mapping: m, Known: known})
	return b, err
}

func (h *history) store(contents files, rules string) *record.Batch {
	h.Helper()
	b, err := h.read(contents, mappingOf(h.T, rules))
	if err != nil {
		h.Fatal(err)
	}
	if h.readings = append(h.readings, b.Readings...); h.stored == nil {
		h.stored = map[string]record.StoredFile{}
	}
	for _, file := range b.Files {
		h.stored[file.SHA256] = record.StoredFile{Size: file.Size, Readings: b.Readings}
	}
	return b
}

const swap = `relabel = ["strategy:a=b", "strategy:b=a"]`

func TestRulesThatMayMendOneFileAreAskedAbout(t *testing.T) {
	const scores, cases = "replicate,strategy,n,mse\n", "case,time,event,prediction\n"
	const first, second = scores + "1,a,5,1\n1,b,5,2\n", scores + "1,a,5,3\n3,b,5,4\n"
	const survival, recoding = `metric = ["cindex"]; `, `relabel = ["event:1=0", "event:2=1"]`
	for _, c := range []struct{ rules, first, second, answer string }{
		{swap, first, second, "--relabel strategy:a=b --relabel strategy:b=a"},
		{`relabel = ["replicate:1=2"]`, first, second, "--relabel replicate:1=2"},
		{`relabel = ["family:default=tree"]`, first, second, "--relabel family:default=tree"},
		{`relabel = ["metric:mse=mae"]`, first, second, "--relabel metric:mse=mae"},
		{`failed = ["strategy=b"]`, first, second, "--failed strategy=b"},
		{`failed = ["strategy!=a"]`, first, second, "--failed 'strategy!=a'"},
		{`failed = ["@line=a.csv:2"]`, first, second, "--as-written @line"},
		{
			survival + `relabel = ["event:0=1", "event:1=0"]`, cases + "a,1,0,2\nb,2,1,1\n",
			cases + "c,1,1,2\nd,2,0,1\n",
			"--as-written event",
		},
		{survival + recoding, cases + "a,1,2,2\nb,2,1,1\n", cases + "c,1,1,2\nd,2,0,1\n", "0 is already there"},

		{survival + recoding, cases + "a,1,2,2\nb,2,1,1\n", cases + "c,1,2,2\nd,2,1,1\n", ""},
		{`relabel = ["replicate:1=2"]`, first, scores + "3,a,5,1\n", ""},
		{`failed = ["strategy=b"]`, first, scores + "3,a,5,1\n", ""},
		{`failed = ["value=2", "n=0"]`, first, scores + "3,a,0,2\n", ""},
		{swap, first, first, ""},
	} {
		h := &history{T: t}
		h.store(files{"a.csv": c.first}, c.rules)
		later := files{"a.csv": c.second}
		_, err := h.read(later, Mapping{})
		var asked advice.Questions
		if errors.As(err, &asked); c.answer == "" && err != nil || c.answer != "" && len(asked) != 1 {
			t.Fatalf("%s: got %v", c.rules, err)
		} else if c.answer == "" {
			continue
		}
		wantError(t, err, c.answer)
		// The first answer reads as the rules would, and the second as if there were none.
		for i, rules := range []string{c.rules, strings.Repeat(survival, strings.Count(c.rules, survival))} {
			got, err := h.read(later, pasted(t, Mapping{}, asked[0].Answers[i]))
			want := (&history{T: t}).store(later, rules)
			if err != nil || !slices.Equal(factsOf(got), factsOf(want)) {
				t.Errorf("%s, answer %d: %v", c.rules, i+1, err)
			}
		}
	}
}

func TestAStoredFileKeepsItsOwnRules(t *testing.T) {
	const header = "replicate,strategy,mse\n"
	h, folder := &history{T: t}, files{"0.csv": header + "0,a,7\n"}
	h.store(folder, "")
	h.store(files{"1.csv": header + "1,a,1\n1,b,2\n"}, swap)
	wantScores(t, h.store(folder, ""), "0:1:a mse=7")

	folder["1.csv"], folder["2.csv"] = header+"1,a,1\n1,b,2\n", header+"2,a,3\n"
	_, err := h.read(folder, Mapping{})
	wantError(t, err, "2.csv: a rule of run")
	const all = "0:1:a mse=7; 1:1:a mse=2; 1:1:b mse=1; 2:1:a mse=3"
	wantScores(t, h.store(folder, `as-written = ["strategy"]`), all)

	folder["3.csv"] = header + "3,b,4\n"
	wantScores(t, h.store(folder, ""), all+"; 3:1:b mse=4")
}

func TestEveryKindOfBlankCanBeMarkedAsFailed(t *testing.T) {
	h := &history{T: t}
	b := h.store(files{"a.csv": "split,mse\n1,NaN\n2,inf\n3,-\n4,1\n"}, `failed = ["value="]`)
	wantScores(t, b, "1:1 mse=marked; 1:2 mse=marked; 1:3 mse=marked; 1:4 mse=1")
	wantScores(t, h.store(files{"b.csv": "split,mse\n5,NaN\n"}, ""), "1:5 mse=blank")
}
