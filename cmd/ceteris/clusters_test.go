package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// cluster is a copy of docs/examples/cluster, in which the job for replicate 2 fails once.
type cluster struct {
	study
	environment []string
}

func newCluster(t *testing.T) cluster {
	s := newStudy(t)
	copyExamples(s)
	s.dir = filepath.Join(s.dir, "examples", "cluster")
	s.db = filepath.Join(s.dir, "study.db")
	replay, err := filepath.Abs(filepath.Join("testdata", "replay-study"))
	if err != nil {
		t.Fatal(err)
	}
	return cluster{s, append(programOnPath(s), "PYTHON="+replay)}
}

func (c cluster) read(name string) string { return readFile(c.T, filepath.Join(c.dir, name)) }

func (c cluster) hasNoReport() {
	c.Helper()
	if _, err := os.Stat(filepath.Join(c.dir, "report.html")); err == nil {
		c.Fatal("there is a report, though a job failed")
	}
}

// isComplete demands the example study's answers, with only the failed job run twice.
func (c cluster) isComplete() {
	c.Helper()
	contains(c.T, c.read("report.html"), "block_a")
	contrast := line("contrast --baseline block_a --format csv")
	if got, expected := c.ok(contrast...), exampleScores(c.T).ok(contrast...); got != expected {
		c.Errorf("the jobs give:\n%s\nand the study in one piece:\n%s", got, expected)
	}
	if started := strings.Fields(c.read("started")); len(started) != 21 || started[20] != "2" {
		c.Errorf("the jobs were %v", started)
	}
}

// recipeLines are the manual's blocks of shell that call a program.
func recipeLines(t *testing.T, program string) (blocks []string) {
	for _, block := range fenced(t, "clusters.md", "sh") {
		if strings.Contains("\n"+block, "\n"+program+" ") {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

func TestWorkflowsResumeAfterAFailedJob(t *testing.T) {
	for _, program := range []string{"snakemake", "make"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			needTool(t, program)
			command, _, _ := strings.Cut(recipeLines(t, program)[0], "\n")
			c, words := newCluster(t), line(command)
			first := exec.Command(words[0], words[1:]...)
			first.Dir, first.Env = c.dir, c.environment
			if first.Run() == nil {
				t.Fatal("the failed job went unnoticed")
			}
			c.hasNoReport()
			c.drive(c.environment, words...)
			c.isComplete()
		})
	}
}

func TestSlurmResubmitsAFailedTask(t *testing.T) {
	if os.Getenv("CETERIS_TEST_SLURM") == "" {
		t.Skip("it submits jobs, so it runs only under .ci/with-slurm")
	}
	c, blocks := newCluster(t), recipeLines(t, "bash")
	// .ci/with-slurm allows 8 tasks in an array, so that 20 replicates are past the limit.
	submit := func(block string, variables ...string) {
		c.drive(slices.Concat(c.environment, []string{"ARRAY_SIZE=8"}, variables), "bash", "-ec", block)
		for deadline := time.Now().Add(5 * time.Minute); c.drive(nil, "squeue", "--noheader") != ""; {
			if time.Sleep(time.Second); time.Now().After(deadline) {
				t.Fatalf("the jobs do not end:\n%s", c.drive(nil, "squeue"))
			}
		}
	}
	submit(blocks[0], "PYTHON=false")
	if missing := strings.Fields(c.read("missing.csv")); len(missing) != 21 || missing[20] != "20" {
		t.Fatalf("after every task failed, missing.csv has %q", missing)
	}
	submit(blocks[1])
	c.hasNoReport()
	if missing := c.read("missing.csv"); missing != "replicate\n2\n" {
		t.Fatalf("missing.csv is %q", missing)
	}
	submit(blocks[1])
	c.isComplete()
}
