package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

const mainPackage = "./cmd/ceteris"

// goToolchain runs the go command, and leaves its programs in a scratch folder.
type goToolchain struct{ scratch string }

func (g goToolchain) compile(p platform) ([]byte, error) {
	path, err := g.link(p)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

func (g goToolchain) link(p platform) (path string, err error) {
	path = filepath.Join(g.scratch, p.os+"-"+p.arch, p.program())
	_, err = output(goFor(p, "build", "-trimpath", "-ldflags=-s -w", "-o", path, mainPackage))
	return path, err
}

// completions come from a program that this machine can run.
func (g goToolchain) completions() (scripts []file, err error) {
	program, err := g.link(platform{os: runtime.GOOS, arch: runtime.GOARCH})
	if err != nil {
		return nil, err
	}
	for _, shell := range []string{"bash", "fish", "zsh"} {
		script, err := output(exec.Command(program, "completion", shell))
		if err != nil {
			return nil, err
		}
		scripts = append(scripts, file{name: "completions/ceteris." + shell, data: script})
	}
	return scripts, nil
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`)

// notices joins the licences of the code in a program, which ask to be passed on with it.
func (goToolchain) notices(p platform) ([]byte, error) {
	const nameAndFolder = "{{if .Standard}}Go {{.Root}}" +
		"{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Dir}}{{end}}"
	list, err := output(goFor(p, "list", "-deps", "-f", nameAndFolder, mainPackage))
	if err != nil {
		return nil, err
	}
	var all bytes.Buffer
	for _, module := range slices.Compact(slices.Sorted(strings.Lines(string(list)))) {
		name, folder, _ := strings.Cut(strings.TrimSpace(module), " ")
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !licenceName.MatchString(entry.Name()) {
				continue
			}
			text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&all, "== %s: %s\n\n%s\n", name, entry.Name(), text)
		}
	}
	return all.Bytes(), nil
}

// goFor aims at the oldest processors and at no C library, whatever this machine's settings.
func goFor(p platform, arguments ...string) *exec.Cmd {
	cmd := exec.Command("go", arguments...)
	cmd.Env = append(os.Environ(), "GOOS="+p.os, "GOARCH="+p.arch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0")
	return cmd
}

func output(cmd *exec.Cmd) ([]byte, error) {
	cmd.Stderr = os.Stderr
	printed, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmd, err)
	}
	return printed, nil
}
