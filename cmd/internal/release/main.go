// Release builds what users install without Go: for each platform an archive and a Python wheel, and once the R
// package and the checksums. It needs only Go and the project's modules, and publishes nothing. The same sources
// and toolchain give the same bytes. From the repository's root:
//
//	go run ./cmd/internal/release [-o FOLDER] [OS/ARCH...]
//	go run ./cmd/internal/release [-o FOLDER] -wheel
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

func main() {
	folder := flag.String("o", "dist", "the `folder` to write to")
	onlyWheel := flag.Bool("wheel", false, "build only the wheel for this machine, as pip asks")
	flag.Parse()
	if err := run(*folder, *onlyWheel, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(folder string, onlyWheel bool, names []string) error {
	if onlyWheel {
		names = []string{runtime.GOOS + "/" + runtime.GOARCH}
	}
	targets, err := platformsNamed(names)
	if err != nil {
		return err
	}
	if _, err := os.Stat("cmd/ceteris"); err != nil {
		return errors.New("run this from the root of the repository")
	}
	scratch, err := os.MkdirTemp("", "ceteris-release-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if onlyWheel {
		return releaseWheel(os.DirFS("."), goToolchain{scratch}, targets[0], folder, os.Stdout)
	}
	return release(os.DirFS("."), goToolchain{scratch}, targets, folder, os.Stdout)
}

// toolchain makes the parts of a release that are not files of the repository.
type toolchain interface {
	compile(platform) (program []byte, err error)
	notices(platform) (licences []byte, err error)
	completions() ([]file, error)
}

// release writes every file into folder, and lists each on log. The checksums come last, so that a release that
// was cut short has none.
func release(repository fs.FS, tools toolchain, targets []platform, folder string, log io.Writer) error {
	s, err := readSources(repository)
	if err != nil {
		return err
	}
	if s.completions, err = tools.completions(); err != nil {
		return err
	}
	sumsPath := filepath.Join(folder, "SHA256SUMS")
	if err := errors.Join(os.RemoveAll(sumsPath), os.MkdirAll(folder, 0o777)); err != nil {
		return err
	}
	var sums strings.Builder
	write := func(b bundle) error {
		data, err := b.save(folder, log)
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), b.name)
		return err
	}
	for _, p := range targets {
		b, err := buildFor(tools, p)
		if err != nil {
			return err
		}
		if err := errors.Join(write(s.archive(b)), write(s.wheel(b))); err != nil {
			return err
		}
	}
	if err := write(s.rPackage()); err != nil {
		return err
	}
	return os.WriteFile(sumsPath, []byte(sums.String()), 0o666)
}

// releaseWheel writes one wheel into folder, and names it on log.
func releaseWheel(repository fs.FS, tools toolchain, p platform, folder string, log io.Writer) error {
	s, errSources := readSources(repository)
	b, errBuild := buildFor(tools, p)
	if err := errors.Join(errSources, errBuild, os.MkdirAll(folder, 0o777)); err != nil {
		return err
	}
	_, err := s.wheel(b).save(folder, log)
	return err
}

func buildFor(tools toolchain, p platform) (build, error) {
	program, errProgram := tools.compile(p)
	notices, errNotices := tools.notices(p)
	b := build{p, file{p.program(), program, true}, file{name: "THIRD_PARTY_NOTICES", data: notices}}
	return b, errors.Join(errProgram, errNotices)
}

// save writes a bundle into folder, names it on log, and returns its bytes.
func (b bundle) save(folder string, log io.Writer) ([]byte, error) {
	data, err := b.pack()
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(log, filepath.Join(folder, b.name))
	return data, os.WriteFile(filepath.Join(folder, b.name), data, 0o666)
}
