package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"ceteris/stats"
	"ceteris/store/record"
)

// outcome is a contest that has been held. It has no results if it failed.
type outcome struct {
	name string
	contest
	results []result
}

func printMachine(out io.Writer, w *workspace) {
	fmt.Fprintf(out, "%s, %s, %s/%s, %s; %s.\n", processor(), record.Count(runtime.NumCPU(), "core"),
		runtime.GOOS, runtime.GOARCH, runtime.Version(), strings.Join(w.versions, "; "))
	if w.absent != nil {
		fmt.Fprintf(out, "Not found, or without their library: %s.\n", strings.Join(w.absent, ", "))
	}
	if w.scale != 1 {
		fmt.Fprintf(out, "Sizes are %v times those stated.\n", w.scale)
	}
}

// printDetails gives every contender's figures. On Linux, a peak is never less than the timing program's own.
func printDetails(out io.Writer, o outcome, took time.Duration) {
	fmt.Fprintf(out, "%s: %s (%.0f s with its setup)\n", o.name, o.work, took.Seconds())
	if o.results == nil {
		fmt.Fprintln(out, "  failed")
	}
	for _, r := range o.results {
		fmt.Fprintf(out, "  %-36s %7s s  %5s MB  ratio %-5s (%s to %s s in %s)\n", r.name, figure(r.time()),
			megabytes(r.peak()), figure(r.time()/o.results[0].time()),
			figure(slices.Min(r.seconds)), figure(slices.Max(r.seconds)), record.Count(len(r.seconds), "run"))
	}
}

func (r result) time() float64 { return stats.Median(r.seconds) }
func (r result) peak() float64 { return stats.Median(r.peaks) }

// figure gives two digits, or all of a whole part that has more.
func figure(x float64) string {
	return strconv.FormatFloat(x, 'f', min(4, max(0, 1-int(math.Floor(math.Log10(max(x, 1e-9)))))), 64)
}

func megabytes(bytes float64) string { return fmt.Sprintf("%.0f", bytes/1e6) }

func printTables(out io.Writer, outcomes []outcome) {
	var against, alone [][]string
	var works []string
	byWork := map[string][]outcome{}
	for _, o := range outcomes {
		switch {
		case !o.alone:
			against = append(against, peerRows(o)...)
			continue
		case byWork[o.work] == nil:
			works = append(works, o.work)
		}
		byWork[o.work] = append(byWork[o.work], o)
	}
	for _, work := range works {
		alone = append(alone, aloneRow(byWork[work]))
	}
	printTable(out, "| Work | Seconds | Peer | Ratio | Replaced | Aim |\n|---|--:|---|--:|--:|--:|", against)
	printTable(out, "| Work | Seconds | At 10× | Peak MB |\n|---|--:|--:|--:|", alone)
}

func printTable(out io.Writer, head string, rows [][]string) {
	if rows != nil {
		fmt.Fprintf(out, "\n%s\n", head)
	}
	for _, row := range rows {
		fmt.Fprintln(out, strings.Join(strings.Fields("| "+strings.Join(row, " | ")+" |"), " "))
	}
}

// peerRows has a row for each peer that sets a target, or else for the first peer. A miss is bold.
func peerRows(o outcome) (rows [][]string) {
	if o.results == nil {
		return [][]string{{o.work, "failed", "", "", "", ""}}
	}
	peers := slices.DeleteFunc(slices.Clone(o.results[1:]), func(r result) bool { return r.replaced })
	aimed := slices.DeleteFunc(slices.Clone(peers), func(r result) bool { return r.target == 0 })
	if len(aimed) == 0 {
		aimed = peers[:min(1, len(peers))]
	}
	lead := []string{o.work, figure(o.results[0].time())}
	if len(aimed) == 0 {
		return [][]string{append(lead, "", "", "", "")}
	}
	for _, peer := range aimed {
		ratio := func(own result) string {
			if x := peer.time() / own.time(); x < peer.target {
				return "**" + figure(x) + "**"
			}
			return figure(peer.time() / own.time())
		}
		var replaced, target string
		if i := slices.IndexFunc(o.results, func(r result) bool { return r.replaced }); i >= 0 {
			replaced = ratio(o.results[i])
		}
		if peer.target > 0 {
			target = decimal(peer.target)
		}
		rows, lead = append(rows, append(lead, peer.name, ratio(o.results[0]), replaced, target)), []string{"", ""}
	}
	return rows
}

// aloneRow gives the range of some contests' times at each size, and their highest peak.
func aloneRow(outcomes []outcome) []string {
	var seconds [2][]float64
	var peak float64
	var failed []string
	for _, o := range outcomes {
		if o.results == nil {
			failed = append(failed, o.name)
		}
		for size, r := range o.results {
			seconds[size], peak = append(seconds[size], r.time()), max(peak, r.peak())
		}
	}
	row := []string{outcomes[0].work, "", "", megabytes(peak)}
	if failed != nil {
		row[0] += " (failed: " + strings.Join(failed, ", ") + ")"
	}
	for size, all := range seconds {
		if all != nil {
			ends := []string{figure(slices.Min(all)), figure(slices.Max(all))}
			row[1+size] = strings.Join(slices.Compact(ends), "–")
		}
	}
	return row
}

func processor() string {
	name := os.Getenv("PROCESSOR_IDENTIFIER") // Windows
	if runtime.GOOS == "darwin" {
		brand, _ := exec.Command("sysctl", "-n", "machdep.cpu.brand_string").Output()
		name = string(brand)
	}
	info, _ := os.ReadFile("/proc/cpuinfo")
	if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); match != nil {
		name = string(match[1])
	}
	return cmp.Or(strings.TrimSpace(name), "Unknown processor")
}
