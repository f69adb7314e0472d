// Bench times ceteris against the tools that its users would otherwise reach for.
//
//	go run ./cmd/internal/bench                        # the tables of docs/performance.md
//	go run ./cmd/internal/bench -cases target/sql-join # one row
//	go run ./cmd/internal/bench -list
//
// Every contender is a whole process on the same seeded files. Each runs once untimed, to warm the
// file cache and to have its answer checked, and then all take turns. Peers come from PATH.
// Each case is reported on standard error as it ends, and the tables go to standard output.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"time"
)

type options struct {
	cases   *regexp.Regexp
	list    bool
	scale   float64
	repeats int
	limit   time.Duration
	seed    uint64
	keep    string
	ceteris string
}

func main() {
	var o options
	pattern := flag.String("cases", "", "run the cases whose names match this `regexp`")
	flag.BoolVar(&o.list, "list", false, "list the cases and run none")
	flag.Float64Var(&o.scale, "scale", 1, "multiply the size of the workloads, by at most 10")
	flag.IntVar(&o.repeats, "repeats", 3, "timed runs of each contender; quick ones get more")
	flag.DurationVar(&o.limit, "limit", 2*time.Minute, "fail a process that takes longer than this")
	flag.Uint64Var(&o.seed, "seed", 1, "seed of the workloads")
	flag.StringVar(&o.keep, "keep", "", "work in this new `folder` and keep it, with the commands in commands.txt")
	flag.StringVar(&o.ceteris, "ceteris", "", "time this `program` instead of building ./cmd/ceteris")
	flag.Parse()

	var err error
	o.cases, err = regexp.Compile(*pattern)
	if err == nil && (flag.NArg() > 0 || o.repeats < 1 || !(o.scale > 0 && o.scale <= 10)) {
		err = errors.New("give only flags, with -repeats at least 1, and -scale above 0 and at most 10")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err = run(ctx, o, os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run goes on after a case fails, and returns all the failures at the end.
// If it is interrupted, it prints the tables so far.
func run(ctx context.Context, o options, stdout, stderr io.Writer) error {
	cases := slices.DeleteFunc(slices.Concat(targetCases(), sqlCases(), clientCases(), commandCases(), growthCases()),
		func(c benchmark) bool { return !o.cases.MatchString(c.name) })
	if len(cases) == 0 {
		return fmt.Errorf("no case matches %s; see -list", o.cases)
	}
	if o.list {
		for _, c := range cases {
			fmt.Fprintln(stdout, c.name)
		}
		return nil
	}
	w, err := newWorkspace(ctx, o)
	if err != nil {
		return err
	}
	defer w.close()
	if err := w.findTools(); err != nil {
		return err
	}

	var outcomes []outcome
	var failures []error
	for _, c := range cases {
		start := time.Now()
		ended := outcome{name: c.name, contest: c.prepare(w)}
		if w.programs[ended.contenders[0].command[0]] == "" { // a client whose language was not found
			continue
		}
		if ended.results, err = w.hold(c.name, ended.contest); ctx.Err() != nil {
			failures = append(failures, ctx.Err())
			break
		}
		printDetails(stderr, ended, time.Since(start))
		if outcomes = append(outcomes, ended); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", c.name, err))
		}
	}
	printMachine(stdout, w)
	printTables(stdout, outcomes)
	return errors.Join(failures...)
}
