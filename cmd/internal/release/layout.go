package main

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"ceteris/cmd/internal/version"
)

// sources are the files that are the same on every platform.
type sources struct{ manual, python, r, completions []file }

// build is what differs between platforms.
type build struct {
	platform
	binary, notices file
}

// readSources goes by patterns, so that what running the examples leaves behind is not shipped.
func readSources(repository fs.FS) (sources, error) {
	manual, errManual := readFiles(repository, ".", "README.md", "CHANGELOG.md", "docs/*.md", "docs/images/*",
		"docs/examples/*.csv", "docs/examples/*.py", "docs/examples/notebook.*",
		"docs/examples/*/*.toml", "docs/examples/*/*.sbatch", "docs/examples/*/*.sh", "docs/examples/*/*file")
	python, errPython := readFiles(repository, "cmd/python", "ceteris/*.py", "ceteris/py.typed")
	r, errR := readFiles(repository, "cmd/r", "DESCRIPTION", "NAMESPACE", "R/*.R", "man/*.Rd")
	return sources{manual: manual, python: python, r: r}, errors.Join(errManual, errPython, errR)
}

func readFiles(repository fs.FS, folder string, patterns ...string) (files []file, err error) {
	for _, pattern := range patterns {
		paths, err := fs.Glob(repository, path.Join(folder, pattern))
		if err != nil || len(paths) == 0 {
			return nil, errors.Join(err, fmt.Errorf("%s has no %s", folder, pattern))
		}
		for _, name := range paths {
			data, err := fs.ReadFile(repository, name)
			if err != nil {
				return nil, err
			}
			files = append(files, file{name: strings.TrimPrefix(name, folder+"/"), data: data})
		}
	}
	return files, nil
}

func under(folder string, files ...file) []file {
	files = slices.Clone(files)
	for i := range files {
		files[i].name = folder + "/" + files[i].name
	}
	return files
}

// archive unpacks into one folder: the program, its completions, and the manual with its examples.
func (s sources) archive(b build) bundle {
	name, extension := fmt.Sprintf("ceteris-%s-%s-%s", version.Number, b.os, b.arch), ".tar.gz"
	if b.os == "windows" {
		extension = ".zip"
	}
	return bundle{name + extension, under(name, slices.Concat([]file{b.binary, b.notices}, s.completions, s.manual)...)}
}

// rPackage is a source package. It has no compiled code, so it installs anywhere without build tools.
func (s sources) rPackage() bundle {
	return bundle{"ceteris_" + version.Number + ".tar.gz", under("ceteris", s.r...)}
}

// pandas and pyarrow are an extra, so that the command installs alone on a machine with no network.
const wheelMetadata = `Metadata-Version: 2.1
Name: ceteris
Version: ` + version.Number + `
Summary: Compare benchmark results, all else held equal
Requires-Python: >=3.10
Provides-Extra: pandas
Requires-Dist: pandas>=1.5; extra == "pandas"
Requires-Dist: pyarrow>=14; extra == "pandas"
Description-Content-Type: text/markdown

ceteris keeps the results of machine-learning benchmarks in a SQLite file, and compares models replicate by replicate.
It refuses a comparison if a cell is missing, or if the models were not tested on the same cases.

This package has the ceteris program, and a module that runs it on data frames. The module needs pandas and pyarrow.

    import ceteris

    w = ceteris.Warehouse("study.db")
    w.ingest(scores, condition=["n", "snr"])
    w.contrast(baseline="block_a")
`

// wheel follows the Python Packaging Authority's binary distribution format, version 1.0. An installer moves what
// is in .data/scripts to where the environment keeps its commands.
func (s sources) wheel(b build) bundle {
	const name, anyPython = "ceteris-" + version.Number, "py3-none-"
	const info = name + ".dist-info"
	about := "Wheel-Version: 1.0\nGenerator: ceteris\nRoot-Is-Purelib: false\n"
	for _, tag := range b.tags {
		about += "Tag: " + anyPython + tag + "\n"
	}
	files := slices.Concat(s.python, under(name+".data/scripts", b.binary), under(info,
		b.notices, file{name: "METADATA", data: []byte(wheelMetadata)}, file{name: "WHEEL", data: []byte(about)}))

	var record []byte
	for _, f := range files {
		sum := sha256.Sum256(f.data)
		digest := base64.RawURLEncoding.EncodeToString(sum[:])
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n", f.name, digest, len(f.data))
	}
	files = append(files, file{name: info + "/RECORD", data: append(record, info+"/RECORD,,\n"...)})
	return bundle{name + "-" + anyPython + strings.Join(slices.Sorted(slices.Values(b.tags)), ".") + ".whl", files}
}
