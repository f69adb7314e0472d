package input

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ceteris/store/input/table"
	"ceteris/store/record"
)

const (
	stdinPath     = "-"
	sidecarSuffix = ".mapping.toml"
)

// source is one input file.
type source struct {
	path    string
	info    fs.FileInfo // nil for standard input
	found   bool        // in a folder, as opposed to named
	sidecar string
	rules   *rules

	pipe   *table.File // kept, since it cannot be opened again
	stream *os.File    // behind pipe
	read   record.File // set once the whole file has been read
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

// fault puts the file's name before an error from reading it.
func (s *source) fault(err error) error {
	var atLine *table.LineError
	var atPath *fs.PathError
	switch {
	case errors.As(err, &atLine):
		return fmt.Errorf("%s %w", s.path, err)
	case errors.As(err, &atPath) && atPath.Path == s.path:
		err = atPath.Err
	}
	return fmt.Errorf("%s: %w", s.path, err)
}

// statInput describes a named file. It refuses the warehouse, since closing any descriptor of a
// database drops this process's locks on it.
func (j *job) statInput(path string) (*source, error) {
	s := &source{path: path}
	var err error
	if s.info, err = os.Stat(path); err != nil {
		return nil, s.fault(err)
	}
	if j.isWarehouse(s.info) {
		return nil, fmt.Errorf("%s is the warehouse itself; leave it out of the inputs (to gather other warehouses, use ceteris merge)", path)
	}
	return s, nil
}

func (j *job) isWarehouse(info fs.FileInfo) bool {
	return j.warehouse != nil && os.SameFile(j.warehouse, info)
}

func (j *job) findSources() error {
	if len(j.Paths) == 0 {
		return record.Usagef("name the files or folders to read, or - for standard input")
	}
	for _, path := range join(j.Paths) {
		if path == stdinPath && j.Stdin != nil {
			j.sources = append(j.sources, &source{path: "stdin", pipe: table.NewPipe(path, j.Stdin)})
			continue
		}
		s, err := j.statInput(path)
		if err != nil {
			return err
		}
		if s.info.IsDir() {
			if err := j.addFolder(path); err != nil {
				return err
			}
			continue
		}
		if strings.HasSuffix(path, sidecarSuffix) {
			j.notes.add("skipped: a mapping, not a table", path)
			continue
		}
		if info, err := os.Stat(sidecarOf(path)); err == nil && info.Mode().IsRegular() {
			s.sidecar = sidecarOf(path)
		}
		j.sources = append(j.sources, s)
	}
	seen := map[string]bool{}
	j.sources = slices.DeleteFunc(j.sources, func(s *source) bool {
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

func (j *job) addFolder(folder string) error {
	first, sidecars := len(j.sources), map[string]bool{}
	// The separator makes the walk follow a folder that is a link.
	root := folder + string(filepath.Separator)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		hidden := path != root && (strings.HasPrefix(filepath.Base(path), ".") || strings.HasPrefix(filepath.Base(path), "~$"))
		switch {
		case hidden && entry.IsDir():
			return filepath.SkipDir
		case err != nil || hidden || entry.IsDir():
			return err
		case strings.HasSuffix(path, sidecarSuffix):
			sidecars[path] = true
			return nil
		case table.Extension(path) == "":
			j.notes.add("skipped: not the name of a table (name a file to read it anyway)", path)
			return nil
		}
		s := &source{path: path, found: true}
		if s.info, err = os.Stat(path); err != nil {
			return s.fault(err)
		}
		if !s.regular() || j.isWarehouse(s.info) {
			j.notes.add(skippedNoTable, path)
			return nil
		}
		j.sources = append(j.sources, s)
		return nil
	})
	if err != nil {
		return err
	}
	if len(j.sources) == first {
		return fmt.Errorf("%s holds no CSV, TSV, JSON, Parquet or xlsx file; name a file to read it whatever its extension", folder)
	}
	for _, s := range j.sources[first:] {
		if sidecars[sidecarOf(s.path)] {
			s.sidecar = sidecarOf(s.path)
		}
	}
	return nil
}

const skippedNoTable = "skipped: not a table"

// leaveOutLookups keeps a lookup table that lies among the results from being read as results.
func (j *job) leaveOutLookups() error {
	j.sources = slices.DeleteFunc(j.sources, func(s *source) bool {
		return s.regular() && slices.ContainsFunc(j.lookups, func(l *lookupTable) bool { return os.SameFile(l.info, s.info) })
	})
	if len(j.sources) == 0 {
		return record.Usagef("none of the inputs is a table of results; name the files or folders to read")
	}
	return nil
}
