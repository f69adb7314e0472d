package main

import (
	"bufio"
	"bytes"
	"cmp"
	"database/sql"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// connect opens a database behind ceteris's back, on one connection.
func connect(t *testing.T, path string, statements ...string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	for _, statement := range statements {
		if _, err := db.Exec(statement); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
	return db
}

// finished runs a process to its end. One that a signal ended has the code -1.
func finished(t *testing.T, cmd *exec.Cmd) result {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Error(err)
	}
	return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func TestSixtyFourJobsShareANewWarehouseWithReports(t *testing.T) {
	t.Parallel()
	const jobs, rowsPerJob = 64, 12
	scores := crossing("replicate="+upTo(jobs), "n=50,200", "split=1,2,3", "strategy=a,b").scored(1)
	s := newStudy(t)
	var writers, readers sync.WaitGroup
	var starts []io.Closer
	for _, job := range scores.divide(func(fields []string) string { return fields[0] }) {
		// Each waits for the end of its input, so that all reach the new file together.
		cmd := s.process("ingest", "-", "--condition", "n")
		held, start := io.Pipe()
		cmd.Stdin, starts = io.MultiReader(strings.NewReader(job.String()), held), append(starts, start)
		var output bytes.Buffer
		cmd.Stderr = &output
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		writers.Go(func() {
			if err := cmd.Wait(); err != nil || !strings.Contains(output.String(), "12 new scores") {
				t.Errorf("a job failed: %v: %s", err, &output)
			}
		})
	}
	for _, start := range starts {
		start.Close()
	}
	done := make(chan struct{})
	for _, ask := range [][]string{
		line("contrast --baseline a"), // refuses if it sees part of a job
		{"sql", fmt.Sprintf("SELECT iif((SELECT count(*) FROM scores) = %d * count(*), 'whole', 'torn') FROM runs",
			rowsPerJob)},
	} {
		readers.Go(func() {
			for last := false; !last; {
				select {
				case <-done:
					last = true
				default:
				}
				r := finished(t, s.process(append(ask, "--format", "csv")...))
				early := strings.Contains(r.stderr, "no warehouse") || strings.Contains(r.stderr, "holds no results")
				if r.code != exitDone && (!early || last) || strings.HasSuffix(r.stdout, "\ntorn\n") {
					t.Errorf("%s: %+v", ask[0], r)
				}
			}
		})
	}
	writers.Wait()
	close(done)
	readers.Wait()

	s.gives([]string{"sql", "SELECT count(*) AS n, count(DISTINCT run) AS runs FROM score_history"},
		want{"n": jobs * rowsPerJob, "runs": jobs})
	if whole := newStudy(t).add(scores, "--condition", "n"); findings(s, "--baseline", "a") != findings(whole,
		"--baseline", "a") {
		t.Error("the jobs' report is not that of one file")
	}
	s.ok("verify")
}

func TestRacingCopiesOfOneJobMakeOneRun(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	path := s.file("job.csv", twoByTwo().String())
	var jobs sync.WaitGroup
	for range 8 {
		jobs.Go(func() {
			if r := finished(t, s.process("ingest", path)); r.code != exitDone {
				t.Errorf("%+v", r)
			}
		})
	}
	jobs.Wait()
	s.gives(line("runs"), want{"run": 1})
}

// TestAMergeLetsGoWhileItWaitsForASource keeps two merges into each other's sources from waiting for ever.
func TestAMergeLetsGoWhileItWaitsForASource(t *testing.T) {
	t.Parallel()
	s, source := newStudy(t).add(crossing("mse=1")), newStudy(t).add(crossing("replicate=2", "mse=1"))
	writer := connect(t, source.db, `BEGIN EXCLUSIVE`)
	cmd := s.process("merge", source.db)
	stderr, err := cmd.StderrPipe()
	if err = cmp.Or(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	messages := bufio.NewScanner(stderr)
	messages.Scan()
	contains(t, messages.Text(), "waiting for another process to release "+source.db)
	s.ok("runs")
	writer.Close()
	messages.Scan()
	if contains(t, messages.Text(), "1 new score"); cmd.Wait() != nil {
		t.Error("the merge failed")
	}
}

// startWaiting starts a writer while a reader holds the warehouse, and returns once it says that it waits.
func (s study) startWaiting(args ...string) (cmd *exec.Cmd, messages *bufio.Scanner, reader *sql.DB) {
	reader = connect(s.T, s.db, `BEGIN`, `SELECT count(*) FROM run`)
	cmd = s.process(args...)
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		s.Fatal(err)
	}
	for messages = bufio.NewScanner(stderr); messages.Scan(); {
		if messages.Text() == "waiting for another process to release "+s.db {
			return cmd, messages, reader
		}
	}
	s.Fatal("the writer did not say that it waits:", cmd.Wait())
	return nil, nil, nil
}

func TestAWaitingWriterSaysSoAndThenSucceeds(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(twoByTwo())
	cmd, messages, reader := s.startWaiting("ingest", s.file("job.csv", twoByTwo().String()), "--benchmark", "other")
	reader.Close()
	var rest string
	for messages.Scan() {
		rest += messages.Text() + "\n"
	}
	if err := cmd.Wait(); err != nil {
		t.Fatal(err, rest)
	}
	contains(t, rest, "stored run 2", strconv.Itoa(len(twoByTwo().rows))+" new scores")
}
