//go:build linux

package main

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
)

// Each file is small, or cheap to make, and would take gigabytes or minutes to read.
func TestLimitsHoldQuicklyAndInSmallMemory(t *testing.T) {
	const mostMemory, mostTime = 300 << 20, 10 * time.Second // of the processor, so that a busy machine passes
	for _, c := range []struct {
		name  string
		write func(io.Writer) error
		want  string
	}{
		{"sparse.jsonl", sparseKeys, "the blanks pass the limit"},
		{"constant.parquet", repeatedRow("a", 3_000_000), "expands more than 500-fold"},
		{"dictionary.parquet", repeatedRow(strings.Repeat("a", 4000), 40_000), "expands more than 500-fold"},
		{"long.csv", longLine, "line 3: the line is over 16 MB"},
		{"large.xlsx", largeWorkbook, "more than 10,000,000 cells"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newStudy(t)
			file, err := os.Create(filepath.Join(s.dir, c.name))
			if err != nil {
				t.Fatal(err)
			}
			if err := errors.Join(c.write(file), file.Close()); err != nil {
				t.Fatal(err)
			}
			// A child's peak memory starts from its parent's, so the cap is on what it may map.
			ingest := s.process("ingest", file.Name())
			capped := exec.Command(needTool(t, "sh"), slices.Concat([]string{
				"-c", fmt.Sprintf(`ulimit -d %d && exec "$@"`, mostMemory>>10), "sh",
			}, ingest.Args)...)
			capped.Env = slices.Concat(ingest.Env, []string{"GOMAXPROCS=2"})
			if isRaceBuild() {
				capped = ingest
			}
			output, _ := capped.CombinedOutput()
			contains(t, string(output[:min(len(output), 1000)]), c.want)
			if used := capped.ProcessState.UserTime() + capped.ProcessState.SystemTime(); used > mostTime &&
				!isRaceBuild() {
				t.Errorf("it took %v", used)
			}
		})
	}
}

// isRaceBuild is true where the race detector multiplies time and memory.
func isRaceBuild() bool {
	info, _ := debug.ReadBuildInfo()
	return info != nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func sparseKeys(w io.Writer) (err error) {
	for i := 0; i < 19_000 && err == nil; i++ {
		_, err = fmt.Fprintf(w, `{"replicate":%d,"mse":0.5,"key%[1]d":1}`+"\n", i)
	}
	return err
}

func repeatedRow(note string, n int) func(io.Writer) error {
	type row struct {
		Replicate int32   `parquet:"replicate,dict"`
		Note      string  `parquet:"note,dict"`
		MSE       float64 `parquet:"mse,dict"`
	}
	return func(w io.Writer) (err error) {
		writer, rows := parquet.NewGenericWriter[row](w), slices.Repeat([]row{{1, note, 0.5}}, 10_000)
		for i := 0; i < n && err == nil; i += len(rows) {
			_, err = writer.Write(rows)
		}
		return errors.Join(err, writer.Close())
	}
}

func longLine(w io.Writer) error {
	_, err := fmt.Fprintf(w, "mse,note\n1,a\n1,%s\n1,b\n", strings.Repeat("x", 20<<20))
	return err
}

func largeWorkbook(w io.Writer) error {
	book := zip.NewWriter(w)
	sheet, err := book.Create("xl/worksheets/sheet1.xml")
	row := []byte("<row>" + strings.Repeat("<c><v>1</v></c>", 100) + "</row>")
	for i := 0; i < 100_001 && err == nil; i++ {
		_, err = sheet.Write(row)
	}
	return errors.Join(err, book.Close())
}
