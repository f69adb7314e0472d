//go:build unix

package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"ceteris/migrations"
)

// visitor returns a way to run ceteris that can read the study's folder but write nothing in it.
// Root may write anything, so it hands a copy of the program to an unprivileged user.
func (s study) visitor() func(args ...string) result {
	program := s.process().Path
	var account *syscall.Credential
	if os.Getuid() == 0 {
		account = &syscall.Credential{Uid: 65534, Gid: 65534}
		copied := filepath.Join(s.dir, "ceteris")
		if output, err := exec.Command(needTool(s.T, "cp"), program, copied).CombinedOutput(); err != nil {
			s.Fatalf("%v: %s", err, output)
		}
		program = copied
	}
	entries, err := os.ReadDir(s.dir)
	for _, entry := range entries {
		err = cmp.Or(err, os.Chmod(filepath.Join(s.dir, entry.Name()), 0o555))
	}
	if err := cmp.Or(err, os.Chmod(s.dir, 0o555), os.Chmod(filepath.Dir(s.dir), 0o755)); err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = os.Chmod(s.dir, 0o755) }) // a failure shows when the folder is removed
	return func(args ...string) result {
		cmd := s.process(args...)
		cmd.Path, cmd.Dir, cmd.SysProcAttr = program, s.dir, &syscall.SysProcAttr{Credential: account}
		return finished(s.T, cmd)
	}
}

func TestAReadOnlyWarehouseAnswersAndRefusesChanges(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(twoByTwo())
	job, original := s.file("job.csv", twoByTwo().String()), readFile(t, s.db)
	visit := s.visitor()
	for _, ask := range [][]string{
		line("cells"), line("report"), line("runs"), line("verify"), {"sql", "SELECT * FROM scores"},
	} {
		if r := visit(ask...); r.code != exitDone || r.stdout != s.ok(ask...) {
			t.Errorf("%s: %+v", ask[0], r)
		}
	}
	for _, ask := range [][]string{
		line("retract 1"), {"ingest", job, "--benchmark", "other"}, {"ingest", job, "--db", "new.db"},
	} {
		r := visit(ask...)
		if contains(t, r.stderr, "needs write access"); r.code != exitFailed {
			t.Errorf("%s: %+v", ask[0], r)
		}
	}
	newStudy(t).ok("merge", s.db)
	if readFile(t, s.db) != original {
		t.Error("the file changed")
	}
}

func TestAReadOnlyWarehouseOfAnEarlierFormatAnswers(t *testing.T) {
	t.Parallel()
	for version := 1; version < migrations.Latest; version++ {
		answersReadOnly(t, copyOfFixture(t, version), copyOfFixture(t, version))
	}
}

func answersReadOnly(t *testing.T, s, upgraded study) {
	original, visit := readFile(t, s.db), s.visitor()
	for _, ask := range append([][]string{
		line("runs"), {"sql", "SELECT * FROM scores ORDER BY 1, 2, 3, 6, 8"},
		{"sql", "SELECT count(*) FROM predictions"},
	}, comparisons[1:]...) {
		if r, expected := visit(ask...), upgraded.run(ask...); r.code != expected.code || r.stdout != expected.stdout {
			t.Errorf("%s: %+v", ask[0], r)
		}
	}
	s.ok("runs") // as the superuser, perhaps
	contains(t, visit("verify").stdout, "is sound")
	if contains(t, visit("retract", "1").stderr, "needs write access"); readFile(t, s.db) != original {
		t.Error("the file changed")
	}
}

func TestAHalfWrittenFileIsNeverRead(t *testing.T) {
	t.Parallel()
	// A copy taken while a transaction spills into the file is what a killed writer leaves.
	live := newStudy(t).add(smallStudy(1), "--condition", "n")
	expected := live.ok("cells")
	connect(t, live.db, `PRAGMA cache_size = 1`, `BEGIN`, `DELETE FROM pack`, `UPDATE score SET value = 0`)
	owned, protected := newStudy(t), newStudy(t)
	for _, s := range []study{owned, protected} {
		s.file("ceteris.db", readFile(t, live.db))
		s.file("ceteris.db-journal", readFile(t, live.journal()))
	}
	r := protected.visitor()("cells")
	if contains(t, r.stderr, "interrupted write", "-journal"); r.code != exitFailed || r.stdout != "" {
		t.Errorf("%+v", r)
	}
	if owned.ok("cells") != expected || owned.inTransaction() {
		t.Error("a report did not undo the interrupted write")
	}
	owned.ok("verify")
}
