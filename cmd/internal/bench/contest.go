package main

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"ceteris/store/record"
)

// benchmark is a named case. Its files are made only if it is chosen.
type benchmark struct {
	name    string
	prepare func(*workspace) contest
}

// contest is one piece of work, and the ways to do it. The first contender is ceteris.
type contest struct {
	work       string
	contenders []contender
	// alone marks work that has no peer. Its contenders are ceteris at the usual size, and perhaps at
	// ten times that. Such contests share a row of the table if they name the same work.
	alone bool
	// Answers are CSV tables, whose rows are matched on keys and compared on values.
	// Without values, a contender need only succeed.
	keys, values []string
	tolerance    float64 // absolute; 1e-9 if 0
	expected     answer  // if the workload itself knows; else the first contender's
}

type contender struct {
	name      string
	command   []string
	before    func()   // untimed, before each run
	answer    []string // prints the answer, if command does not
	selfTimed bool     // it prints on stderr the seconds to count
	replaced  bool     // it is ceteris again, on a warehouse in which scores were replaced
	exit      int      // the code with which it is meant to end
	target    float64  // the ratio to reach against this peer
}

// answer has a number for each key and value column.
type answer map[string]float64

type result struct {
	contender
	seconds []float64
	peaks   []float64
}

// hold checks the contenders' answers, and then times them in turn.
func (w *workspace) hold(name string, c contest) ([]result, error) {
	defer func() { w.err = nil }()
	var results []result
	for _, entrant := range c.contenders {
		if w.programs[entrant.command[0]] != "" {
			results = append(results, result{contender: entrant})
			w.log(name, entrant.command)
		}
	}
	if c.alone {
		return w.timeAlone(results, c)
	}
	for _, r := range results {
		got, err := w.answerOf(r.contender, c)
		if c.expected == nil {
			c.expected = got
		}
		if err = cmp.Or(err, got.differsFrom(c.expected, cmp.Or(c.tolerance, 1e-9))); err != nil {
			return nil, fmt.Errorf("%s: %w", r.name, err)
		}
	}
	const quick, mostRepeats = 2 * time.Second, 7 // times -repeats
	start := time.Now()
	for round := 0; round < w.repeats || round < mostRepeats*w.repeats && time.Since(start) < quick; round++ {
		for i := range results {
			if err := w.measure(&results[i]); err != nil {
				return nil, err
			}
		}
	}
	return results, nil
}

// timeAlone has no untimed run, and repeats only what is quick. It checks the first contender's answer.
func (w *workspace) timeAlone(results []result, c contest) ([]result, error) {
	for i := range results {
		r := &results[i]
		for start := time.Now(); len(r.seconds) < w.repeats && time.Since(start) < time.Second; {
			if err := w.measure(r); err != nil {
				return nil, err
			}
		}
		if i == 0 && c.values != nil {
			got, err := w.printedBy(r.answer, c)
			if err = cmp.Or(err, got.differsFrom(c.expected, 1e-9)); err != nil {
				return nil, err
			}
		}
	}
	return results, nil
}

func (w *workspace) ready(c contender) error {
	if w.err == nil && c.before != nil {
		c.before()
	}
	// On Linux a child's peak memory starts at its parent's, so make that small and forget the old peak.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	return w.err
}

func (w *workspace) answerOf(entrant contender, c contest) (answer, error) {
	if err := w.ready(entrant); err != nil {
		return nil, err
	}
	if c.values == nil {
		w.do(entrant.command)
		return nil, w.err
	}
	command := entrant.command
	if entrant.answer != nil {
		w.do(command)
		command = entrant.answer
	}
	return w.printedBy(command, c)
}

func (w *workspace) printedBy(command []string, c contest) (answer, error) {
	var table bytes.Buffer
	if _, err := w.execute(command, &table); w.err != nil || err != nil {
		return nil, cmp.Or(w.err, err)
	}
	return parseAnswer(table.String(), c.keys, c.values)
}

func (w *workspace) measure(r *result) error {
	if err := w.ready(r.contender); err != nil {
		return err
	}
	used, err := w.execute(r.command, nil)
	if used.exit == r.exit && r.exit != 0 {
		err = nil
	} else if err == nil && r.exit != 0 {
		err = fmt.Errorf("it succeeded, and should end with %d", r.exit)
	}
	if err == nil && r.selfTimed {
		used.elapsed, err = time.ParseDuration(strings.TrimSpace(used.stderr) + "s")
	}
	r.seconds, r.peaks = append(r.seconds, used.elapsed.Seconds()), append(r.peaks, float64(used.peak))
	return err
}

// log keeps a command, to be pasted under a profiler.
func (w *workspace) log(name string, command []string) {
	words := []string{record.ShellWord(w.programs[command[0]])}
	for _, word := range command[1:] {
		words = append(words, record.ShellWord(word))
	}
	file, err := os.OpenFile(w.path("commands.txt"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err == nil {
		_, err = fmt.Fprintf(file, "# %s\n%s\n", name, strings.Join(words, " "))
		err = errors.Join(err, file.Close())
	}
	w.fail(err)
}

func parseAnswer(table string, keys, values []string) (answer, error) {
	rows, err := csv.NewReader(strings.NewReader(table)).ReadAll()
	if err != nil || len(rows) < 2 {
		return nil, cmp.Or(err, errors.New("its answer has no rows"))
	}
	columns := map[string]int{}
	for _, name := range slices.Concat(keys, values) {
		if columns[name] = slices.Index(rows[0], name); columns[name] < 0 {
			return nil, fmt.Errorf("its answer has no column %s", name)
		}
	}
	parsed := answer{}
	for _, row := range rows[1:] {
		key := ""
		for _, name := range keys {
			key += row[columns[name]] + " "
		}
		for _, name := range values {
			if parsed[key+name], err = strconv.ParseFloat(row[columns[name]], 64); err != nil {
				return nil, fmt.Errorf("%s%s: %w", key, name, err)
			}
		}
	}
	return parsed, nil
}

func (a answer) differsFrom(expected answer, tolerance float64) error {
	if len(a) != len(expected) {
		return fmt.Errorf("its answer has %d numbers, not %d", len(a), len(expected))
	}
	for _, key := range slices.Sorted(maps.Keys(expected)) {
		if got, found := a[key]; !found || !(math.Abs(got-expected[key]) <= tolerance) {
			return fmt.Errorf("it disagrees on %s: %v, not %v", key, got, expected[key])
		}
	}
	return nil
}
