package main

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

const countForEver = "WITH RECURSIVE n(i) AS (SELECT 1 FROM run UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"

func docsFile(name string) string { return filepath.Join("..", "..", "docs", name) }

// fenced lists a page's code blocks in one language.
func fenced(t *testing.T, page, language string) (blocks []string) {
	t.Helper()
	text := strings.ReplaceAll(readFile(t, docsFile(page)), "\r\n", "\n")
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, match[1])
	}
	if blocks == nil {
		t.Fatalf("%s has no %s", page, language)
	}
	return blocks
}

func exampleScores(t *testing.T) study {
	s := newStudy(t)
	s.ok("ingest", docsFile("examples/scores.csv"), "--condition", "n", "--condition", "snr")
	return s
}

func TestSQLCookbook(t *testing.T) {
	scores, cars := exampleScores(t), newStudy(t)
	cars.ok("ingest", docsFile("examples/predictions.csv"), docsFile("examples/memberships.csv"), "--metric", "mse")
	pages := readFile(t, docsFile("sql.md")) + readFile(t, filepath.Join("testdata", "queries.md"))
	example := regexp.MustCompile("```sql\n([^`]*)```\n\n```text\n([^`]*)```")
	examples := example.FindAllStringSubmatch(strings.ReplaceAll(pages, "\r\n", "\n"), -1)
	if len(examples) < 8 {
		t.Fatalf("only %d examples were found", len(examples))
	}
	for _, match := range examples {
		s, query, result := scores, match[1], match[2]
		if strings.Contains(query, "case_id") {
			s = cars
		}
		if r := s.pipe(query, "sql"); r.stdout != result {
			t.Errorf("%s\ngot:\n%s%s\nwant:\n%s", query, r.stdout, r.stderr, result)
		}
	}
}

func TestSQLPageNamesEveryViewAndColumn(t *testing.T) {
	page := readFile(t, docsFile("sql.md"))
	for _, entry := range studyOf(t, "base.csv").rows("sql", "--schema") {
		if entry["kind"] == "function" {
			contains(t, page, "`"+entry["name"]+"(x")
			continue
		}
		described := strings.NewReplacer(
			"*cell*", "`benchmark`, `condition`, `family`, `strategy`, `noise_block`",
			"those of `scores`", "`benchmark`, `condition`, `family`, `strategy`, `noise_block`, "+
				"`replicate`, `split`, `metric`, `value`, `status`, `run`",
		).Replace(regexp.MustCompile("(?m)^\\| `" + entry["name"] + "` .*").FindString(page))
		for column := range strings.SplitSeq(entry["columns"], ", ") {
			contains(t, described, "`"+column+"`")
		}
	}
}

func TestDocumentedJoinReproducesContrast(t *testing.T) {
	join := fenced(t, "sql.md", "sql")[1]
	folds := studyOf(t, "folds.csv", "--relabel", "strategy:single=block_a", "--relabel", "strategy:integrated=early")
	for _, s := range []study{exampleScores(t), folds} {
		contrasts := s.rows(line("contrast --baseline block_a --strategy early")...)
		compare := func(t *testing.T, rows []row) {
			if len(rows) != len(contrasts) {
				t.Fatalf("%d rows, want %d", len(rows), len(contrasts))
			}
			for i, c := range contrasts {
				want{"family": c["family"], "replicates": c["replicates"], "estimate": c.number("estimate")}.
					check(t, rows[i])
			}
		}
		compare(t, s.rows("sql", join))
		t.Run("sqlite3", func(t *testing.T) {
			table, err := exec.Command(needTool(t, "sqlite3"), "-init", os.DevNull, "-readonly", "-csv", "-header",
				s.db, join).Output()
			if err != nil {
				t.Fatal(err)
			}
			compare(t, parseRows(t, string(table)))
		})
	}
}

func TestSQLArguments(t *testing.T) {
	s := studyOf(t, "base.csv")
	s.gives([]string{"sql", "-- a comment first\nSELECT :a AS a, :b AS b", "--param", "a=007", "--param", ":b=x, y=z"},
		want{"a": "007", "b": "x, y=z"})
	contains(t, s.ok("sql", "SELECT 'first'; SELECT 'second';"), "first", "second")
	contains(t, s.pipe("SELECT 6 * 7;\n", "sql", "-").stdout, "42")
	contains(t, s.ok("sql", "--schema"), "replicate_means", "quantile(x, p)")
	if got := s.ok("sql", "SELECT value FROM scores WHERE 0", "--format", "csv"); got != "value\n" {
		t.Errorf("no rows gave %q", got)
	}

	for words, args := range map[string][]string{
		"give a query":        {"sql"},
		"as one argument":     {"sql", "SELECT", "1"},
		"takes no query":      {"sql", "--schema", "SELECT 1"},
		"2 statements":        {"sql", "SELECT 1; SELECT 2", "--format", "json"},
		"add --param x=VALUE": {"sql", "SELECT :x"},
		"has no :x":           {"sql", "SELECT ':x'", "--param", "x=1"},
		"write NAME=VALUE":    {"sql", "SELECT :x", "--param", "x"},
		"not a number":        {"sql", "SELECT :x", "--param", "x:number=NaN"},
		"the types are":       {"sql", "SELECT :x", "--param", "x:date=1"},
		"need names":          {"sql", "SELECT ?"},
		"once for each name":  {"sql", "SELECT :x", "--param", "x=1", "--param", "x=2"},
	} {
		s.exits(exitUsage, args, words)
	}
	s.exits(exitFailed, []string{"sql", "SELECT 1; DELETE FROM score"}, "statement 2", "only reads")
	newStudy(t).exits(exitFailed, []string{"sql", "SELECT 1"}, "no warehouse")
}

func TestSQLErrorLeavesTheOutputFileAlone(t *testing.T) {
	s := studyOf(t, "base.csv")
	path := s.file("out.csv", "old")
	s.exits(exitFailed, []string{"sql", countForEver + " WHERE json(iif(i < 5000, i, '{'))", "-o",
		path}, "malformed JSON")
	if got := readFile(t, path); got != "old" {
		t.Errorf("the file holds %.20q", got)
	}
	s.ok("sql", "SELECT 1 AS x", "-o", path)
	if got := readFile(t, path); got != "x\n1\n" {
		t.Errorf("the file holds %q", got)
	}
}

// streaming starts a query as a process, and waits for its first line.
func (s study) streaming(query string) (*exec.Cmd, io.Reader) {
	s.Helper()
	cmd := s.process("sql", query, "--format", "csv")
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = cmd.Process.Kill() })
	rest := bufio.NewReader(pipe)
	if _, err := rest.ReadString('\n'); err != nil {
		s.Fatal(err)
	}
	return cmd, rest
}

func TestStalledReaderDoesNotBlockAnIngest(t *testing.T) {
	s := studyOf(t, "base.csv")
	cmd, rest := s.streaming(countForEver + " LIMIT 200000")
	s.ok("ingest", caseFile("base.csv"), "--benchmark", "another")
	text, err := io.ReadAll(rest)
	if rows := bytes.Count(text, []byte("\n")); err != nil || cmd.Wait() != nil || rows != 200000 {
		t.Errorf("%d rows, %v, %v", rows, err, cmd.ProcessState)
	}
}

func TestInterruptStopsAQueryBetweenRows(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent Ctrl-C")
	}
	cmd, _ := studyOf(t, "base.csv").streaming(countForEver + " WHERE i < 100000")
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("ended with %v", err)
	}
}

func TestPromptHistoryIsBoundedAndKept(t *testing.T) {
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	h := loadHistory()
	for range historyLines {
		for _, line := range []string{"SELECT 1;", " ", "SELECT 2;", "SELECT 2;"} {
			h.Add(line)
		}
	}
	h.save()
	if h = loadHistory(); h.Len() != historyLines || h.At(0) != "SELECT 2;" || h.At(1) != "SELECT 1;" {
		t.Errorf("%d lines, ending %q", h.Len(), h.lines[max(0, h.Len()-2):])
	}
}

func TestPromptInATerminal(t *testing.T) {
	tmux := needTool(t, "tmux")
	s := studyOf(t, "base.csv")
	program := s.process("sql")
	socket := filepath.Join(s.dir, "s")
	control := func(args ...string) string {
		cmd := exec.Command(tmux, append([]string{"-f", os.DevNull, "-S", socket}, args...)...)
		cmd.Env = append(program.Environ(), "XDG_CACHE_HOME="+s.dir, "HOME="+s.dir)
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("tmux %v: %v: %s", args, err, output)
		}
		return string(output)
	}
	control("new-session", "-d", "-y", "60", program.Path, "sql")
	defer control("kill-server")
	for _, step := range []struct {
		keys []string
		end  string // of the screen, once the keys have had their effect
	}{
		{nil, "sql>"},
		{[]string{"SELECT 'abandoned", "Enter"}, "...>"},
		{[]string{"C-c"}, "...> sql>"},
		{[]string{"SELECT 6 *", "Enter", "7 AS x; ", "Enter"}, "42 sql>"},
		{[]string{"SELECT nope; ", "Enter"}, "functions) sql>"},
		{[]string{"Up"}, "sql> SELECT nope;"},
	} {
		control(append([]string{"send-keys"}, step.keys...)...)
		for tries, screen := 0, ""; !strings.HasSuffix(strings.Join(strings.Fields(screen), " "), step.end); tries++ {
			if tries == 2000 {
				t.Fatalf("after %q, the screen does not end with %q:\n%s", step.keys, step.end, screen)
			}
			screen = control("capture-pane", "-p", "-J")
		}
	}
}
