package input

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/table"
	"ceteris/store/record"
)

const (
	stdinPath     = "-"
	sidecarSuffix = ".mapping.toml"
	exportedRuns  = "runs.toml" // export writes one for each benchmark
)

// source is one input file.
type source struct {
	path    string
	info    fs.FileInfo // nil for standard input
	found   bool        // in a folder, as opposed to named
	sidecar string
	rules   *mapping.Rules

	// These are set only where they matter: see findStored.
	sha256     string
	storedWith []record.Reading

	pipe   *table.File // kept, since it cannot be opened again
	stream *os.File    // behind pipe
}

func (s *source) regular() bool { return s.info != nil && s.info.Mode().IsRegular() }

// open returns the file's bytes, and the function to call when done with them.
func (s *source) open() (*table.File, func(), error) {
	if s.pipe != nil {
		return s.pipe, func() {}, nil
	}
	f, err := os.Open(s.path)
	if err != nil {
		return nil, nil, err
	}
	if !s.regular() {
		s.stream, s.pipe = f, table.NewPipe(s.path, f)
		return s.pipe, func() {}, nil
	}
	return table.NewFile(s.path, f, s.info.Size()), func() { f.Close() }, nil
}

func (s *source) close() {
	if s.pipe != nil {
		s.pipe.Close()
	}
	if s.stream != nil {
		s.stream.Close()
	}
}

func (s *source) fault(err error) error { return table.Fault(s.path, err) }

// finish reads what is left of the file, and describes it.
func (s *source) finish(file *table.File) (read record.File, err error) {
	read.Path = s.path
	if read.Size, read.SHA256, err = file.Finish(); err != nil {
		return read, s.fault(err)
	}
	return read, nil
}

// finder turns the paths that the user named into sources.
type finder struct {
	warehouse fs.FileInfo // nil if there is none yet
	sources   []*source
	exports   []string // the folders that each hold an exported benchmark
	notes     *notes
}

// statInput describes a named file. It refuses the warehouse, since closing any descriptor of a
// database drops this process's locks on it.
func (f *finder) statInput(path string) (*source, error) {
	s := &source{path: path}
	var err error
	if s.info, err = os.Stat(path); err != nil {
		return nil, s.fault(err)
	}
	if f.isWarehouse(s.info) {
		return nil, fmt.Errorf("%s is the warehouse itself; leave it out of the inputs "+
			"(to gather other warehouses, use ceteris merge)", path)
	}
	return s, nil
}

func (f *finder) isWarehouse(info fs.FileInfo) bool {
	return f.warehouse != nil && os.SameFile(f.warehouse, info)
}

func (f *finder) findSources(paths []string, stdin io.Reader) error {
	if len(paths) == 0 {
		return record.Usagef("name the files or folders to read, or - for standard input")
	}
	for _, path := range list.Union(paths) {
		if path == stdinPath && stdin != nil {
			f.sources = append(f.sources, &source{path: "stdin", pipe: table.NewPipe(path, stdin)})
			continue
		}
		s, err := f.statInput(path)
		if err != nil {
			return err
		}
		if s.info.IsDir() {
			if err := f.addFolder(path); err != nil {
				return err
			}
			continue
		}
		if strings.HasSuffix(path, sidecarSuffix) {
			f.notes.add("skipped: a mapping, not a table", path)
			continue
		}
		if info, err := os.Stat(sidecarOf(path)); err == nil && info.Mode().IsRegular() {
			s.sidecar = sidecarOf(path)
		}
		f.sources = append(f.sources, s)
	}
	seen := map[string]bool{}
	f.sources = slices.DeleteFunc(f.sources, func(s *source) bool {
		again := seen[s.path]
		seen[s.path] = true
		return again
	})
	return nil
}

func sidecarOf(path string) string {
	path = table.TrimCompression(path)
	return strings.TrimSuffix(path, filepath.Ext(path)) + sidecarSuffix
}

func (f *finder) addFolder(folder string) error {
	first, sidecars := len(f.sources), map[string]bool{}
	// The separator makes the walk follow a folder that is a link.
	root := folder + string(filepath.Separator)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		name := filepath.Base(path)
		hidden := path != root && (strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$"))
		switch {
		case hidden && entry.IsDir():
			return filepath.SkipDir
		case err != nil || hidden:
			return err
		case path != root && strings.HasPrefix(name, "_") && !strings.Contains(name, "="):
			if entry.IsDir() || table.Extension(path) != "" {
				f.notes.add("skipped: a name that starts with _ marks unfinished work (name it to "+
					"read it anyway)", path)
			}
			if entry.IsDir() {
				return filepath.SkipDir
			}
			return nil
		case entry.IsDir():
			return nil
		case name == exportedRuns:
			f.exports = append(f.exports, filepath.Dir(path))
			return nil
		case name == "plan.toml":
			f.notes.add("a plan, which only ceteris plan add stores", path)
			return nil
		case isOldPlan(path):
			return nil
		case strings.HasSuffix(path, sidecarSuffix):
			sidecars[path] = true
			return nil
		case table.Extension(path) == "":
			f.notes.add("skipped: not the name of a table (name a file to read it anyway)", path)
			return nil
		}
		s := &source{path: path, found: true}
		if s.info, err = os.Stat(path); err != nil {
			return s.fault(err)
		}
		if !s.regular() || f.isWarehouse(s.info) {
			f.notes.add(skippedNoTable, path)
			return nil
		}
		f.sources = append(f.sources, s)
		return nil
	})
	if err != nil {
		return err
	}
	if len(f.sources) == first {
		return fmt.Errorf("%s holds no CSV, TSV, JSON, Parquet or xlsx file; "+
			"name a file to read it whatever its extension", folder)
	}
	for _, s := range f.sources[first:] {
		if sidecars[sidecarOf(s.path)] {
			s.sidecar = sidecarOf(s.path)
		}
	}
	return nil
}

// isOldPlan reports whether export wrote a file as an earlier or a withdrawn version of the plan.
func isOldPlan(path string) bool {
	folder, name := filepath.Split(path)
	if isPlan, _ := filepath.Match("plan-version-*.toml", name); !isPlan {
		return false
	}
	_, err := os.Stat(folder + exportedRuns)
	return err == nil
}

const skippedNoTable = "skipped: not a table"

// partitions finds the columns in the names of a file's folders, as Spark, Arrow and DuckDB write them:
// n=100/part-0.parquet. A column that the file has itself is left to it.
func partitions(path string, own []string) (names, labels []string) {
	for folder := range strings.SplitSeq(filepath.ToSlash(filepath.Dir(path)), "/") {
		name, label, _ := strings.Cut(folder, "=")
		if strings.Count(folder, "=") != 1 || name == "" {
			continue
		}
		name, label = unescaped(name), strings.TrimPrefix(unescaped(label), "__HIVE_DEFAULT_PARTITION__")
		if !slices.Contains(list.Each(slices.Concat(own, names), record.Name), record.Name(name)) {
			names, labels = append(names, name), append(labels, label)
		}
	}
	return names, labels
}

func unescaped(text string) string {
	plain, _ := url.PathUnescape(text) // a stray % stands for itself
	return strings.ToValidUTF8(cmp.Or(plain, text), "\ufffd")
}
