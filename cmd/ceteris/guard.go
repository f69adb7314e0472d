package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	inputtable "ceteris/store/input/table"
	"ceteris/store/record"
)

// guardOutput refuses a path whose loss could not be made good by running the command again: something that the
// command reads, a SQLite database, or a read-only file. An earlier output may be replaced. Once files are read,
// pass them too, since a mapping can name more than the command line does.
func guardOutput(c *cli.Context, path string, read ...record.File) error {
	if reason := whyProtected(c, path, read); reason != "" {
		return record.Usagef("writing %s would overwrite %s; name another file", path, reason)
	}
	return nil
}

func whyProtected(c *cli.Context, path string, read []record.File) string {
	// The warehouse is never opened here: closing any descriptor of it would drop this process's locks.
	isDatabase := func(path string) bool { return sameFile(path, warehousePath(c)) || hasSQLiteHeader(path) }
	for _, suffix := range []string{"-journal", "-wal", "-shm"} {
		if database, found := strings.CutSuffix(path, suffix); found && isDatabase(database) {
			return "a part of the SQLite database " + database
		}
	}
	info, err := os.Stat(path)
	switch {
	case err != nil || !info.Mode().IsRegular():
		return ""
	case sameFile(path, warehousePath(c)):
		return "the warehouse"
	case isInput(c, info) || slices.ContainsFunc(read, func(f record.File) bool { return sameFile(f.Path, path) }):
		return "a file that this command reads"
	case isDatabase(path):
		return "a SQLite database"
	case isReadOnly(path, info):
		return "a read-only file"
	}
	return ""
}

// isInput compares files rather than names, so that no link hides one.
func isInput(c *cli.Context, output fs.FileInfo) bool {
	if stdin, isFile := c.App.Reader.(*os.File); isFile {
		if info, err := stdin.Stat(); err == nil && os.SameFile(info, output) {
			return true
		}
	}
	isOutput := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, output)
	}
	return isOutput(c.String("display")) ||
		slices.ContainsFunc(slices.Concat(c.StringSlice("lookup"), c.StringSlice("mapping")), isOutput) ||
		slices.ContainsFunc(c.Args().Slice(), func(path string) bool {
			return isOutput(path) || isOutput(mappingBeside(path)) || folderHolds(path, isOutput)
		})
}

// folderHolds looks among the files that reading a folder takes for tables or their mappings.
func folderHolds(folder string, wanted func(path string) bool) (found bool) {
	// The separator makes the walk follow a folder that is a link. What cannot be walked cannot be read either.
	_ = filepath.WalkDir(folder+string(filepath.Separator), func(path string, _ fs.DirEntry, _ error) error {
		if found = inputtable.Extension(path) != "" && (wanted(path) || wanted(mappingBeside(path))); found {
			return filepath.SkipAll
		}
		return nil
	})
	return found
}

// mappingBeside is the mapping file that is read with a table, if it exists.
func mappingBeside(path string) string {
	path = inputtable.TrimCompression(path)
	return strings.TrimSuffix(path, filepath.Ext(path)) + ".mapping.toml"
}

func hasSQLiteHeader(path string) bool {
	const header = "SQLite format 3\x00"
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(header))))
	return string(start) == header
}

// isReadOnly asks the mode as well as the system, which lets root write anything.
func isReadOnly(path string, info fs.FileInfo) bool {
	if info.Mode().Perm()&0o222 == 0 {
		return true
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		file.Close()
	}
	return errors.Is(err, fs.ErrPermission)
}
