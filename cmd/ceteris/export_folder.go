package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An export is written in a hidden draft inside its folder, and then moved up, so that a failure leaves no
// half-written table where ingest would find it. Before it moves anything it lists the names in the draft,
// so that a retry can tell what a killed export left from what belongs to the user.
const (
	exportDraft = ".ceteris-export"
	exportList  = ".moving"
)

// clearForExport demands a new or empty folder, since old tables among the new ones would be read back with them.
// It removes what an interrupted export has left.
func clearForExport(folder string) error {
	draft := filepath.Join(folder, exportDraft)
	list, _ := os.ReadFile(filepath.Join(draft, exportList)) // without one, nothing was moved
	ours := append(strings.Split(string(list), "\n"), exportDraft)
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return !slices.Contains(ours, e.Name())
	}) {
		return fmt.Errorf("%s is not a new or empty folder: name another, or remove it first", folder)
	}
	for _, entry := range entries {
		if entry.Name() != exportDraft {
			err = cmp.Or(err, os.RemoveAll(filepath.Join(folder, entry.Name())))
		}
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(draft)
}

func fillFolder(folder string, fill func(draft string) error) error {
	draft := filepath.Join(folder, exportDraft)
	if err := cmp.Or(os.MkdirAll(folder, 0o777), os.Mkdir(draft, 0o777)); err != nil {
		return err
	}
	if err := fill(draft); err != nil {
		return errors.Join(err, os.RemoveAll(draft))
	}
	entries, err := os.ReadDir(draft)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	err = cmp.Or(err, os.WriteFile(filepath.Join(draft, exportList), []byte(strings.Join(names, "\n")), 0o666))
	for _, name := range names {
		if err == nil {
			err = os.Rename(filepath.Join(draft, name), filepath.Join(folder, name))
		}
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(draft)
}
