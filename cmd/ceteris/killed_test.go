//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// change is a command, with the warehouse that it starts from and the two states that it may leave.
type change struct {
	name          string
	args          []string
	start         string // the file's bytes
	before, after string
}

// state sums up every kind of fact, by run. verify ties the rest of the file to it.
func (s study) state() string {
	s.Helper()
	return s.ok("sql", "--format", "csv",
		`SELECT run, retracted_at IS NULL, added, replaced, unchanged, predictions, memberships FROM runs
		UNION ALL SELECT run, metric, count(*), total(value), total(value * split), total(value * cell), 0 FROM score GROUP BY run, metric
		UNION ALL SELECT run, 'predictions', count(*), total(prediction), 0, 0, 0 FROM predictions GROUP BY run
		UNION ALL SELECT 0, role, count(*), 0, 0, 0, 0 FROM cases GROUP BY role
		UNION ALL SELECT 0, 'labels', count(*), (SELECT count(*) FROM cell), (SELECT count(*) FROM attribute), (SELECT count(*) FROM plan), 0 FROM split`)
}

func (s study) journal() string { return s.db + "-journal" }

// restart puts back the warehouse that a change starts from.
func (s study) restart(c change) {
	os.Remove(s.journal())
	s.file(filepath.Base(s.db), c.start)
}

// oneChange prepares an ingest, replace, retract, amend or merge of thousands of scores, with predictions and
// memberships.
func oneChange(t *testing.T, name string) change {
	s := newStudy(t)
	files := func(condition string, seed int) []string {
		random, folder := seeded(seed), fmt.Sprint(condition, "-", seed)
		s.file(folder+"/scores.csv", crossing("n="+condition, "replicate="+upTo(60), "split="+upTo(10),
			"strategy="+upTo(10)).scored(seed).String())
		s.file(folder+"/predictions.csv",
			crossing("n="+condition, "replicate="+upTo(10), "strategy=p,q", "case="+upTo(5), "truth=0").
				with("prediction", func(row) any { return random.Float64() }).String())
		s.file(folder+"/memberships.csv",
			crossing("n="+condition, "replicate="+upTo(10), "role=train", fmt.Sprint("case=t,t", seed)).String())
		return []string{"ingest", filepath.Join(s.dir, folder), "--condition", "n", "--metric", "mae"}
	}
	s.ok(files("50", 1)...)
	c := change{name: name}
	switch name {
	case "ingest":
		c.args = files("200", 2)
	case "replace":
		c.args = append(files("50", 2), "--replace")
	case "retract":
		s.ok(append(files("50", 2), "--replace")...)
		s.ok("rescore", "--metric", "rmse")
		c.args = line("retract 2")
	case "amend":
		c.args = line("amend --relabel strategy:p=r")
	case "merge":
		first, second := newStudy(t), newStudy(t).plan(planText)
		first.ok(files("200", 2)...)
		second.ok(files("400", 3)...)
		c.args = []string{"merge", first.db, second.db}
	}
	c.start, c.before = readFile(t, s.db), s.state()
	s.ok(c.args...)
	if c.after = s.state(); c.after == c.before {
		t.Fatal("the change changes nothing")
	}
	return c
}

func eachChange(t *testing.T, test func(study, change)) {
	t.Parallel()
	for _, name := range []string{"ingest", "replace", "retract", "amend", "merge"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newStudy(t), oneChange(t, name))
		})
	}
}

// signalled runs a change, and signals it some time after ready first holds, unless it has ended.
// It also returns how long the process lived from then on.
func (s study) signalled(
	c change, ready func() bool, delay time.Duration, signal syscall.Signal,
) (result, time.Duration) {
	cmd := s.process(c.args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		s.Fatal(err)
	}
	ended := make(chan struct{}, 1)
	go func() {
		_ = cmd.Wait() // the exit code tells how it ended
		ended <- struct{}{}
	}()
	for len(ended) == 0 && !ready() {
		time.Sleep(50 * time.Microsecond)
	}
	since := time.Now()
	select {
	case <-ended:
	case <-time.After(delay):
		_ = cmd.Process.Signal(signal) // it may have just ended
		<-ended
	}
	return result{code: cmd.ProcessState.ExitCode(), stderr: stderr.String()}, time.Since(since)
}

func (s study) inTransaction() bool { return exists(s.journal()) }

// TestAKilledWriterLeavesTheOldStateOrTheNew counts only the kills that left a journal, which proves
// that they landed inside a transaction. Half of them must also have left the file itself half written.
func TestAKilledWriterLeavesTheOldStateOrTheNew(t *testing.T) {
	wanted := 2
	if os.Getenv("CETERIS_LONG_TESTS") != "" {
		wanted = 50
	}
	eachChange(t, func(s study, c change) {
		s.restart(c)
		_, transaction := s.signalled(c, s.inTransaction, time.Hour, syscall.SIGKILL)
		random := seeded(len(c.name))
		commit := time.Millisecond
		inside, torn, attempts := 0, 0, 0
		for ; inside < wanted; attempts++ {
			if attempts > 500+20*wanted {
				s.Fatalf("only %d of %d kills landed inside a transaction", inside, attempts)
			}
			s.restart(c)
			ready, window := s.inTransaction, transaction
			aimAtCommit := 2*torn < wanted && (attempts%2 == 0 || 2*(inside-torn) >= wanted)
			if aimAtCommit {
				old := time.Unix(1e9, 0)
				if err := os.Chtimes(s.db, old, old); err != nil {
					s.Fatal(err)
				}
				window, ready = commit, func() bool {
					info, err := os.Stat(s.db)
					return err == nil && !info.ModTime().Equal(old)
				}
			}
			r, _ := s.signalled(c, ready, time.Duration(random.Int64N(int64(window)+1)), syscall.SIGKILL)
			interrupted := s.inTransaction()
			switch {
			case interrupted && readFile(s.T, s.db) != c.start:
				inside, torn = inside+1, torn+1
			case aimAtCommit: // too late, so aim earlier
				commit = commit * 3 / 4
			case interrupted:
				inside++
			default:
				transaction = transaction * 9 / 10
			}

			expected := c.after
			if interrupted || r.code != exitDone && readFile(s.T, s.db) == c.start {
				expected = c.before
			}
			if state := s.state(); state != expected { // a report is the first to meet the journal
				s.Fatalf("exit %d, journal %v: the state is\n%s\nbefore:\n%s\nafter:\n%s", r.code, interrupted, state,
					c.before, c.after)
			}
			s.ok("verify")
		}
		s.Logf("%d attempts, %d kills inside a transaction, %d with the file half written", attempts, inside, torn)
		s.completes(c)
	})
}

// completes demands that repeating a failed change is all that it takes.
func (s study) completes(c change) {
	s.Helper()
	if s.ok(c.args...); s.state() != c.after || s.inTransaction() {
		s.Error("repeating the command did not give the new state alone")
	}
}

func TestAKilledUpgradeLeavesTheOldFormatOrTheNew(t *testing.T) {
	t.Parallel()
	s, random := newStudy(t), seeded(1)
	c := change{args: line("runs"), start: readFile(t, fixturePath(1))}
	s.restart(c)
	_, window := s.signalled(c, s.inTransaction, time.Hour, syscall.SIGKILL)
	for inside, attempts := 0, 0; inside < trials(3, 100); attempts++ {
		if attempts > 2000 {
			t.Fatalf("only %d kills landed inside the upgrade", inside)
		}
		s.restart(c)
		s.signalled(c, s.inTransaction, time.Duration(random.Int64N(int64(window)+1)), syscall.SIGKILL)
		if !s.inTransaction() {
			window = window * 9 / 10
		} else if inside++; s.format() != 1 || readFile(t, s.db) != c.start { // reading it undoes the change
			t.Error("the old state did not come back")
		}
		sameLines(t, "after a kill", fixtureAnswers(s), readFile(t, fixturePath(1)+".txt"))
		s.ok("verify")
	}
}

func TestAKilledCreatorLeavesAFileThatCanBeUsed(t *testing.T) {
	t.Parallel()
	for attempt := range 6 {
		s := newStudy(t)
		c := change{args: []string{"ingest", s.file("job.csv", twoByTwo().String())}}
		s.signalled(c, s.inTransaction, time.Duration(attempt)*2*time.Millisecond, syscall.SIGKILL)
		s.ok(c.args...)
		s.gives(line("runs"), want{"added": len(twoByTwo().rows)})
		s.ok("verify")
	}
}

func TestAnInterruptRollsBackAndLeavesNoJournal(t *testing.T) {
	t.Parallel()
	s, c := newStudy(t), oneChange(t, "replace")
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		r := result{code: exitDone}
		for attempt := 0; r.code == exitDone && attempt < 20; attempt++ { // it may win the race and commit
			s.restart(c)
			r, _ = s.signalled(c, s.inTransaction, 0, signal)
		}
		contains(t, r.stderr, "interrupted; nothing was changed")
		if r.code != exitInterrupted || s.inTransaction() || readFile(t, s.db) != c.start {
			t.Errorf("%v: exit %d, journal %v, or the file changed", signal, r.code, s.inTransaction())
		}
	}
}

func TestAnInterruptEndsAWait(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(twoByTwo())
	cmd, messages, reader := s.startWaiting("retract", "1")
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	messages.Scan()
	contains(t, messages.Text(), "interrupted; nothing was changed")
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted {
		t.Error(err)
	}
	reader.Close()
	s.ok("cells")
}

// outOfRoom demands the old state after a failure for want of space, and the new one after a success.
func (s study) outOfRoom(c change, r result) (failed bool) {
	s.Helper()
	expected := c.after
	if failed = r.code != exitDone; failed {
		expected = c.before
		contains(s.T, r.stderr, s.db, "nothing was stored", "free space")
	}
	if s.state() != expected || failed && r.code != exitFailed {
		s.Errorf("the state is wrong after %+v", r)
	}
	s.ok("verify")
	return failed
}

// TestRunningOutOfRoomStoresNothing runs out first in the journal, and then in the file itself.
func TestRunningOutOfRoomStoresNothing(t *testing.T) {
	eachChange(t, func(s study, c change) {
		s.Run("file-size limit", func(t *testing.T) {
			s := newStudy(t)
			for i, limit := range []int{16 << 10, len(c.start) + 8<<10} {
				s.restart(c)
				cmd := s.process(c.args...)
				cmd.Path = needTool(t, "sh")
				cmd.Args = append([]string{"sh", "-c", fmt.Sprintf(`ulimit -f %d && exec "$0" "$@"`, limit/512)},
					cmd.Args...)
				if !s.outOfRoom(c, finished(t, cmd)) && i == 0 {
					t.Error("the limit was not reached")
				}
			}
			s.completes(c)
		})
		s.Run("full disk", func(t *testing.T) {
			s := newStudy(t)
			const size = 4 << 20
			if output, err := exec.Command("mount", "-t", "tmpfs", "-o", fmt.Sprint("size=", size), "tmpfs", s.dir).
				CombinedOutput(); err != nil {
				t.Skipf("cannot mount a small disk: %v: %s", err, output)
			}
			t.Cleanup(func() {
				// Lazily, since a child of another test may hold a file between its fork and its exec.
				if output, err := exec.Command("umount", "-l", s.dir).CombinedOutput(); err != nil {
					t.Errorf("%v: %s", err, output)
				}
			})
			for i, free := range []int{16 << 10, len(c.start) / 2} {
				s.restart(c)
				filler := s.file("filler", strings.Repeat("x", size-len(c.start)-free))
				if !s.outOfRoom(c, finished(t, s.process(c.args...))) && i == 0 {
					t.Error("the disk did not fill")
				}
				os.Remove(filler)
			}
			s.completes(c)
		})
	})
}
