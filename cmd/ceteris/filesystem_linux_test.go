package main

import (
	"bufio"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// faulty runs ceteris under strace, which stands in for a file system by failing some of its system calls.
func (s study) faulty(injection []string, args ...string) result {
	return finished(s.T, s.faultyProcess(injection, args...))
}

func (s study) faultyProcess(injection []string, args ...string) *exec.Cmd {
	cmd, strace := s.process(args...), needTool(s.T, "strace")
	cmd.Path, cmd.Args = strace, slices.Concat([]string{strace, "-f", "-qq", "-o", os.DevNull}, injection, cmd.Args)
	return cmd
}

// withoutLocks fails every lock on a file, whichever thread asks for it.
func withoutLocks(path, code string) []string {
	return []string{"-P", path, "-e", "inject=fcntl:error=" + code}
}

func TestAFileSystemWithoutLocksIsNamed(t *testing.T) {
	t.Parallel()
	stored, fresh := newStudy(t).add(twoByTwo()), newStudy(t)
	job := stored.file("job.csv", twoByTwo().String())
	for _, code := range []string{"ENOSYS", "ENOLCK"} {
		for _, r := range []result{
			stored.faulty(withoutLocks(stored.db, code), "cells"), fresh.faulty(withoutLocks(fresh.db, code), "ingest", job),
		} {
			if contains(t, r.stderr, "gives no file locks", "local disk"); r.code != exitFailed {
				t.Errorf("%s: %+v", code, r)
			}
		}
	}
	for name, data := range contents(t, fresh.dir) {
		if data != "" {
			t.Errorf("%s was written", name)
		}
	}
}

// SQLite takes ENOLCK for a lock that is held. The calls start to fail when the file moves to where strace looks.
func TestLocksThatStartToFailEndTheWait(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(twoByTwo())
	moved := filepath.Join(s.dir, "moved.db")
	connect(t, s.db, `BEGIN EXCLUSIVE`)
	cmd := s.faultyProcess(withoutLocks(moved, "ENOLCK"), "cells")
	stderr, err := cmd.StderrPipe()
	if err = cmp.Or(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	messages := bufio.NewScanner(stderr)
	messages.Scan()
	contains(t, messages.Text(), "waiting for another process")
	if err := cmp.Or(os.Rename(s.db, moved), os.Symlink(moved, s.db)); err != nil {
		t.Fatal(err)
	}
	messages.Scan()
	contains(t, messages.Text(), "gives no file locks")
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitFailed {
		t.Error(err)
	}
}

func TestAFolderThatCannotBeSyncedHasTheChange(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	job := s.file("job.csv", twoByTwo().String())
	r := s.faulty([]string{"-P", s.dir, "-e", "inject=fsync,fdatasync:error=EIO"}, "ingest", job)
	if contains(t, r.stderr, "the change was stored", "folder could not be synced"); r.code != exitFailed {
		t.Errorf("%+v", r)
	}
	s.tells([]string{"ingest", job}, "nothing new")
}

func TestAKilledExportCanBeRepeated(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(twoByTwo())
	for _, file := range []string{"runs.toml", "scores.csv", "scores.mapping.toml"} {
		for _, calls := range []string{"write", "/^rename"} {
			folder := filepath.Join(t.TempDir(), "tables")
			kill := []string{"-P", filepath.Join(folder, exportDraft, file), "-e", "inject=" + calls + ":signal=KILL"}
			if r := s.faulty(kill, "export", folder); r.code == exitDone {
				t.Fatalf("it was not killed at %s of %s", calls, file)
			}
			if s.ok("export", folder); len(contents(t, folder)) != 3 {
				t.Errorf("killed at %s of %s, the retry left other files", calls, file)
			}
		}
	}
}
