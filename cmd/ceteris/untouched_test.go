package main

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// contents is every file directly in a folder, by name.
func contents(t *testing.T, folder string) map[string]string {
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, entry := range entries {
		files[entry.Name()] = readFile(t, filepath.Join(folder, entry.Name()))
	}
	return files
}

func TestAFileThatIsNoSoundWarehouseIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	sound := newStudy(t).add(twoByTwo())
	job := sound.file("job.csv", twoByTwo().String())
	plan := sound.file("plan.toml", planText)
	original := readFile(t, sound.db)
	foreign := func(statements ...string) func(study) {
		return func(s study) { // copied while open, as a crash would leave it
			live := newStudy(s.T)
			connect(s.T, live.db, statements...)
			for name, data := range contents(s.T, live.dir) {
				s.file(name, data)
			}
		}
	}
	holding := func(data string) func(study) { return func(s study) { s.file("ceteris.db", data) } }
	for name, c := range map[string]struct {
		make func(study)
		says string
	}{
		"foreign": {foreign(`CREATE TABLE run (x)`), "another program's"},
		"foreign with WAL": {foreign(`PRAGMA journal_mode = WAL`, `CREATE TABLE run (x)`,
			`INSERT INTO run VALUES (1)`), "another program's"},
		"foreign with journal": {foreign(`CREATE TABLE run (x)`, `PRAGMA cache_size = 1`, `BEGIN`,
			`INSERT INTO run VALUES (zeroblob(100000))`), "another program's"},
		"newer": {func(s study) {
			connect(s.T, s.file("ceteris.db", original),
				`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`).Close()
		}, "newer ceteris"},
		"text":             {holding(twoByTwo().String()), "not a ceteris warehouse"},
		"header only":      {holding(original[:80]), "damaged"},
		"truncated":        {holding(original[:len(original)/2]), "damaged"},
		"zeroed":           {holding(original[:100] + strings.Repeat("\x00", len(original)-100)), "damaged"},
		"header destroyed": {holding(strings.Repeat("\xff", 100) + original[100:]), "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStudy(t)
			c.make(s)
			before := contents(t, s.dir)
			for _, args := range [][]string{
				{"ingest", job}, {"merge", sound.db}, {"plan", "add", plan}, line("retract 1"),
				line("rescore --metric mae"),
				line("cells"), line("verify"), {"sql", "SELECT 1"}, {"export", filepath.Join(s.dir, "tables")},
			} {
				s.exits(exitFailed, args, s.db, c.says)
			}
			sound.exits(exitFailed, []string{"merge", s.db}, s.db, c.says)
			if !maps.Equal(contents(t, s.dir), before) || readFile(t, sound.db) != original {
				t.Error("a file was changed, made or removed")
			}
		})
	}
}

func TestTheWarehouseIsNeitherItsOwnInputNorAnOutput(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(twoByTwo())
	original := readFile(t, s.db)
	job := s.file("job.csv", twoByTwo().String())
	alias := filepath.Join(t.TempDir(), "alias.csv")
	if err := os.Link(s.db, alias); err != nil {
		t.Skip(err)
	}
	for _, path := range []string{s.db, alias} {
		s.exits(exitFailed, []string{"ingest", job, path}, path, "warehouse")
		s.exits(exitFailed, []string{"ingest", job, "--lookup", path}, path)
		s.exits(exitFailed, []string{"merge", path}, "being merged into")
		s.exits(exitFailed, []string{"export", path}, "not a new or empty folder")
		s.exits(exitFailed, []string{"plan", "add", path}, path)
		for _, ask := range [][]string{{"cells"}, {"runs"}, {"report"}, {"report", job}, {"sql", "SELECT 1"}} {
			s.exits(exitUsage, append(ask, "-o", path), "would overwrite")
		}
	}
	if readFile(t, s.db) != original {
		t.Error("the warehouse changed")
	}
}

func TestOnlyACommandThatStoresMakesAFile(t *testing.T) {
	t.Parallel()
	s, other := newStudy(t), newStudy(t).add(twoByTwo())
	for _, ask := range []string{
		"cells", "verify", "retract 1", "rescore --metric mae", "export tables", "merge absent.db",
	} {
		s.exits(exitFailed, line(ask), "no warehouse")
	}
	s.ok("merge", other.db, "--dry-run")
	if files := contents(t, s.dir); len(files) > 0 {
		t.Errorf("%d files were made", len(files))
	}
	s.db = filepath.Join(s.dir, "absent", "ceteris.db")
	s.exits(exitFailed, []string{"merge", other.db}, "folder does not exist")
}

func TestOddPathsNameTheFileThatTheySpell(t *testing.T) {
	t.Parallel()
	job := newStudy(t).file("job.csv", twoByTwo().String())
	names := []string{"a b.db", "a#b.db", "a%41.db", "100%", "é&x=1.db"}
	if runtime.GOOS != "windows" {
		names = append(names, "a?mode=memory", ":memory:", "file:x.db", `a\b`)
	}
	for _, name := range names {
		s := newStudy(t)
		cmd := s.process("ingest", job, "--db", name)
		cmd.Dir, s.db = s.dir, filepath.Join(s.dir, name)
		if r, files := finished(t, cmd), contents(t, s.dir); len(files) != 1 || files[name] == "" {
			t.Fatalf("%s: %d files after %+v", name, len(files), r)
		}
		s.gives([]string{"sql", "SELECT count(*) AS n FROM runs"}, want{"n": 1})
	}
}

func TestDotDotLeavesTheFolderThatALinkLeadsTo(t *testing.T) {
	t.Parallel()
	s, home := newStudy(t), t.TempDir()
	job, link := s.file("jobs/job.csv", twoByTwo().String()), filepath.Join(home, "jobs")
	if err := os.Symlink(filepath.Dir(job), link); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs Unix's symbolic links")
	}
	cmd := s.process("ingest", "job.csv", "--db", "../ceteris.db")
	cmd.Dir, cmd.Env = link, append(cmd.Env, "PWD="+link)
	finished(t, cmd)
	s.gives(line("runs"), want{"run": 1})
	s.db = link + "/../ceteris.db"
	s.gives(line("runs"), want{"run": 1})
}
