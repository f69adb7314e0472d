package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

//go:embed peers
var peerScripts embed.FS

// A tool is the start of a command, which the workspace turns into a program's path.
const (
	ceteris = "ceteris"
	duckdb  = "duckdb"
	sqlite3 = "sqlite3"
	rscript = "Rscript"
	proc    = "pROC"
	python  = "python3"
	// These are Python and R, with all that the clients and their peers need.
	pandas      = "pandas"
	nanoparquet = "nanoparquet"
)

// workspace is the folder in which all commands run. While a case is prepared it keeps its first
// error and skips further work, so that cases read as plain descriptions.
type workspace struct {
	options
	ctx         context.Context
	dir         string
	programs    map[string]string // by tool, for those that were found
	versions    []string
	absent      []string
	environment []string // added to that of each command
	err         error
}

func newWorkspace(ctx context.Context, o options) (w *workspace, err error) {
	w = &workspace{options: o, ctx: ctx, dir: o.keep, programs: map[string]string{}}
	if o.keep == "" {
		w.dir, err = os.MkdirTemp("", "ceteris-bench-")
	} else {
		err = os.Mkdir(o.keep, 0o777) // files left by another seed or scale would be taken for ours
	}
	if err != nil {
		return nil, err
	}
	if w.dir, err = filepath.Abs(w.dir); err != nil {
		return nil, err
	}
	return w, os.CopyFS(w.dir, peerScripts)
}

func (w *workspace) close() {
	if w.keep == "" {
		_ = os.RemoveAll(w.dir)
	}
}

func (w *workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w *workspace) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// findTools builds ceteris, and keeps each peer that can state its version.
func (w *workspace) findTools() error {
	program := w.ceteris
	if program == "" {
		program = w.path("ceteris.exe")
		build := exec.CommandContext(w.ctx, "go", "build", "-o", program, "ceteris/cmd/ceteris")
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("building ceteris, which needs this to run inside its repository: %w\n%s", err, output)
		}
	}
	w.find(ceteris, []string{program}, "--version")
	w.find(duckdb, []string{duckdb}, "-init", os.DevNull, "-list", "-noheader", "-c", "SELECT 'DuckDB ' || version()")
	w.find(sqlite3, []string{sqlite3}, "-init", os.DevNull, ":memory:", "SELECT 'sqlite3 ' || sqlite_version()")
	w.find(rscript, []string{rscript}, "-e",
		"cat('R', format(getRversion()), 'with data.table', format(packageVersion('data.table')))")
	w.find(proc, []string{rscript}, "-e", "library(data.table); cat('pROC', format(packageVersion('pROC')))")
	w.find(python, []string{python, "python"}, "-c", "import scipy; print('SciPy', scipy.__version__)")
	w.findClients()
	if w.programs[ceteris] == "" {
		return fmt.Errorf("%s does not run", program)
	}
	return nil
}

func (w *workspace) find(tool string, names []string, versionArguments ...string) {
	for _, name := range names {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		version, err := exec.CommandContext(w.ctx, path, versionArguments...).Output()
		if path, absErr := filepath.Abs(path); err == nil && absErr == nil {
			w.programs[tool] = path
			w.versions = append(w.versions, strings.TrimSpace(string(version)))
			return
		}
	}
	w.absent = append(w.absent, tool)
}

// usage is what one process took and printed on stderr.
type usage struct {
	elapsed time.Duration
	peak    int64 // bytes; 0 if the system does not say
	exit    int
	stderr  string
}

func (w *workspace) execute(command []string, stdout io.Writer) (usage, error) {
	var stderr bytes.Buffer
	ctx, cancel := context.WithTimeout(w.ctx, w.limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, w.programs[command[0]], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = w.dir, stdout, &stderr
	cmd.Env = append(os.Environ(), w.environment...)
	start := time.Now()
	err := cmd.Run()
	used := usage{elapsed: time.Since(start), stderr: stderr.String()}
	if cmd.ProcessState != nil {
		used.peak, used.exit = peakMemory(cmd.ProcessState), cmd.ProcessState.ExitCode()
	}
	if err != nil {
		err = fmt.Errorf("%s: %w\n%.1000s", strings.Join(command, " "), cmp.Or(ctx.Err(), err), &stderr)
	}
	return used, err
}

// do runs a command untimed, if its tool was found.
func (w *workspace) do(command []string) {
	if w.err == nil && w.programs[command[0]] != "" {
		_, w.err = w.execute(command, nil)
	}
}

// once makes a file or folder unless an earlier case did, and returns its name.
func (w *workspace) once(name string, produce func()) string {
	if _, err := os.Stat(w.path(name)); w.err == nil && errors.Is(err, fs.ErrNotExist) {
		if produce(); w.err != nil {
			w.remove(name)
		}
	}
	return name
}

func (w *workspace) write(name string, fill func(io.Writer) error) {
	if w.fail(os.MkdirAll(filepath.Dir(w.path(name)), 0o777)); w.err != nil {
		return
	}
	file, err := os.Create(w.path(name))
	if err != nil {
		w.fail(err)
		return
	}
	buffer := bufio.NewWriterSize(file, 1<<16)
	// Synced, or the first timed commit would pay for writing this out.
	w.fail(errors.Join(fill(buffer), buffer.Flush(), file.Sync(), file.Close()))
}

func (w *workspace) remove(name string) { w.fail(os.RemoveAll(w.path(name))) }

func (w *workspace) copy(from, to string) {
	w.write(to, func(out io.Writer) error {
		in, err := os.Open(w.path(from))
		if err != nil {
			return err
		}
		defer in.Close()
		_, err = io.Copy(out, in)
		return err
	})
}

// scaled multiplies a count by -scale, down to no less than 2.
func (w *workspace) scaled(n int) int { return max(2, int(math.Round(float64(n)*w.scale))) }
