package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ceteris/cmd/internal/version"
)

// standIn spares the tests six compilations. .ci/run builds and installs a real release.
type standIn struct{ broken string }

func (s standIn) compile(p platform) ([]byte, error) {
	if p.String() == s.broken {
		return nil, errors.New("does not compile")
	}
	return []byte("program for " + p.String()), nil
}

func (standIn) notices(platform) ([]byte, error) { return []byte("licences"), nil }

func (standIn) completions() ([]file, error) {
	return []file{{name: "completions/ceteris.bash", data: []byte("complete")}}, nil
}

var repository = os.DirFS("../../..")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func released(t *testing.T) (folder string) {
	t.Helper()
	folder = t.TempDir()
	if err := release(repository, standIn{}, platforms, folder, io.Discard); err != nil {
		t.Fatal(err)
	}
	return folder
}

func unpack(path string) map[string]file {
	data, files := must(os.ReadFile(path)), map[string]file{}
	if strings.HasSuffix(path, ".tar.gz") {
		archive := tar.NewReader(must(gzip.NewReader(bytes.NewReader(data))))
		for header, err := archive.Next(); err == nil; header, err = archive.Next() {
			files[header.Name] = file{header.Name, must(io.ReadAll(archive)), header.Mode == 0o755}
		}
		return files
	}
	for _, f := range must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File {
		files[f.Name] = file{f.Name, must(io.ReadAll(must(f.Open()))), f.Mode() == 0o755}
	}
	return files
}

func TestEachPlatformGetsItsProgram(t *testing.T) {
	folder, name := released(t), "ceteris-"+version.Number
	for _, want := range []struct{ platform, extension, tag, program string }{
		{"linux/amd64", ".tar.gz", "manylinux2014_x86_64.manylinux_2_17_x86_64.musllinux_1_1_x86_64", "ceteris"},
		{"linux/arm64", ".tar.gz", "manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64", "ceteris"},
		{"darwin/amd64", ".tar.gz", "macosx_12_0_x86_64", "ceteris"},
		{"darwin/arm64", ".tar.gz", "macosx_12_0_arm64", "ceteris"},
		{"windows/amd64", ".zip", "win_amd64", "ceteris.exe"},
		{"windows/arm64", ".zip", "win_arm64", "ceteris.exe"},
	} {
		top := name + "-" + strings.ReplaceAll(want.platform, "/", "-")
		archive := unpack(filepath.Join(folder, top+want.extension))
		wheel := unpack(filepath.Join(folder, name+"-py3-none-"+want.tag+".whl"))
		for _, program := range []file{archive[top+"/"+want.program], wheel[name+".data/scripts/"+want.program]} {
			if string(program.data) != "program for "+want.platform || !program.executable {
				t.Errorf("%s has the program %+v", want.platform, program)
			}
		}
		for _, member := range []string{"completions/ceteris.bash", "THIRD_PARTY_NOTICES", "docs/examples/scores.csv"} {
			if len(archive[top+"/"+member].data) == 0 {
				t.Errorf("%s lacks %s", top, member)
			}
		}
		for tag := range strings.SplitSeq(want.tag, ".") {
			if !bytes.Contains(wheel[name+".dist-info/WHEEL"].data, []byte("Tag: py3-none-"+tag+"\n")) {
				t.Errorf("the wheel for %s does not declare %s", want.platform, tag)
			}
		}
	}
}

func TestWheelRecordsEveryMember(t *testing.T) {
	name := "ceteris-" + version.Number
	wheel := unpack(filepath.Join(released(t), name+"-py3-none-win_amd64.whl"))
	record := string(wheel[name+".dist-info/RECORD"].data)
	if _, typed := wheel["ceteris/py.typed"]; !typed || strings.Count(record, "\n") != len(wheel) {
		t.Errorf("the wheel has %d members, and records:\n%s", len(wheel), record)
	}
	for _, f := range wheel {
		sum := sha256.Sum256(f.data)
		entry := fmt.Sprintf("%s,sha256=%s,%d\n", f.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(f.data))
		if strings.HasSuffix(f.name, "/RECORD") {
			entry = f.name + ",,\n"
		}
		if !strings.Contains(record, entry) {
			t.Errorf("RECORD lacks %s", entry)
		}
	}
}

func TestWheelAloneIsThatOfTheRelease(t *testing.T) {
	var log strings.Builder
	if err := releaseWheel(repository, standIn{}, platforms[0], t.TempDir(), &log); err != nil {
		t.Fatal(err)
	}
	alone := strings.TrimSpace(log.String())
	if !bytes.Equal(must(os.ReadFile(alone)), must(os.ReadFile(filepath.Join(released(t), filepath.Base(alone))))) {
		t.Errorf("%s differs from the release's", alone)
	}
}

func TestChecksumsCoverEveryFileAndRepeat(t *testing.T) {
	folder := released(t)
	sums := string(must(os.ReadFile(filepath.Join(folder, "SHA256SUMS"))))
	files := must(filepath.Glob(filepath.Join(folder, "ceteris*")))
	if len(files) != 2*len(platforms)+1 {
		t.Errorf("the release is %v", files)
	}
	for _, path := range files {
		sum := sha256.Sum256(must(os.ReadFile(path)))
		if !strings.Contains(sums, fmt.Sprintf("%x  %s\n", sum, filepath.Base(path))) {
			t.Errorf("%s has no checksum", path)
		}
	}
	if again := string(must(os.ReadFile(filepath.Join(released(t), "SHA256SUMS")))); again != sums {
		t.Errorf("a second build differs:\n%s\n%s", sums, again)
	}

	err := release(repository, standIn{broken: "darwin/arm64"}, platforms, folder, io.Discard)
	if _, errSums := os.Stat(filepath.Join(folder, "SHA256SUMS")); err == nil || errSums == nil {
		t.Errorf("a failed build (%v) left checksums", err)
	}
}

func TestRPackageHasTheVersion(t *testing.T) {
	files := unpack(filepath.Join(released(t), "ceteris_"+version.Number+".tar.gz"))
	if !bytes.Contains(files["ceteris/DESCRIPTION"].data, []byte("\nVersion: "+version.Number+"\n")) {
		t.Errorf("cmd/r/DESCRIPTION must say Version: %s", version.Number)
	}
}

func TestPlatformsNamed(t *testing.T) {
	if chosen := must(platformsNamed([]string{"windows/arm64"})); fmt.Sprint(chosen) != "[windows/arm64]" {
		t.Errorf("chose %v", chosen)
	}
	if _, err := platformsNamed([]string{"linux"}); err == nil || len(must(platformsNamed(nil))) != 6 {
		t.Error("a wrong name must be an error, and no name all six")
	}
}
