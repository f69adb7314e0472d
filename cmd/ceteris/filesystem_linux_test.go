package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// faulty runs ceteris under strace, which stands in for a file system by failing some of its system calls.
func (s study) faulty(injection []string, args ...string) result {
	cmd, strace := s.process(args...), needTool(s.T, "strace")
	cmd.Path, cmd.Args = strace, slices.Concat([]string{strace, "-f", "-qq", "-o", os.DevNull}, injection, cmd.Args)
	return finished(s.T, cmd)
}

func TestAFileSystemWithoutLocksIsNamed(t *testing.T) {
	t.Parallel()
	stored, fresh := newStudy(t).add(twoByTwo()), newStudy(t)
	job := stored.file("job.csv", twoByTwo().String())
	for _, code := range []string{"ENOSYS", "ENOLCK"} {
		noLocks := []string{"-e", "inject=fcntl:error=" + code + ":when=4+"} // Go's runtime needs the first three
		for _, r := range []result{
			stored.faulty([]string{"-P", stored.db, "-e", "inject=fcntl:error=" + code}, "cells"),
			fresh.faulty(noLocks, "ingest", job),
		} {
			if contains(t, r.stderr, "gives no file locks", "local disk"); r.code != exitFailed {
				t.Errorf("%s: %+v", code, r)
			}
		}
	}
	if files := contents(t, fresh.dir); len(files) > 0 {
		t.Errorf("%d files were made", len(files))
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
