package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"ceteris/stats"
	"ceteris/store/record"
)

func printHeader(out io.Writer, w *workspace) {
	fmt.Fprintf(out, "%s, %s, %s/%s, %s.\n", processor(), record.Count(runtime.NumCPU(), "core"),
		runtime.GOOS, runtime.GOARCH, runtime.Version())
	fmt.Fprintf(out, "%s.\n", strings.Join(w.versions, "; "))
	if w.absent != nil {
		fmt.Fprintf(out, "Not found, or without their library: %s.\n", strings.Join(w.absent, ", "))
	}
	fmt.Fprintf(out, "Medians of %s at scale %v, seed %d. Ratios are to a case's first row: above 1, ceteris is faster or smaller.\n",
		record.Count(w.repeats, "run"), w.scale, w.seed)
	if runtime.GOOS == "linux" {
		fmt.Fprintln(out, "Peak memory is never less than that of the timing program, so the smallest figures are upper bounds.")
	}
	fmt.Fprintln(out, "\n| Case | Contender | Time, ms | Range, ms | Time ratio | Peak, MB | Memory ratio | Target |")
	fmt.Fprintln(out, "|---|---|--:|--:|--:|--:|--:|---|")
}

func printResults(out io.Writer, name, work string, results []result) {
	if work != "" {
		name += ": " + work
	}
	for i, r := range results {
		seconds, peak := stats.Median(r.seconds), stats.Median(r.peaks)
		var timeRatio, megabytes, memoryRatio string
		if peak > 0 {
			megabytes = fmt.Sprintf("%.0f", peak/1e6)
		}
		if i > 0 {
			name, timeRatio = "", fmt.Sprintf("%.2f", seconds/stats.Median(results[0].seconds))
			if peak > 0 {
				memoryRatio = fmt.Sprintf("%.2f", peak/stats.Median(results[0].peaks))
			}
		}
		fmt.Fprintf(out, "| %s | %s | %.0f | %.0f–%.0f | %s | %s | %s | %s |\n", name, r.name, 1000*seconds,
			1000*slices.Min(r.seconds), 1000*slices.Max(r.seconds), timeRatio, megabytes, memoryRatio, r.target)
	}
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
