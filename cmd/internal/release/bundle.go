package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"strings"
	"time"
)

// file is a member of a bundle. Its name has forward slashes.
type file struct {
	name       string
	data       []byte
	executable bool
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

// bundle is one file of a release: a tar.gz if its name says so, else a zip, as a wheel is too.
type bundle struct {
	name  string
	files []file
}

// fixedTime dates every member, so that a release can be built again and compared.
var fixedTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func (b bundle) pack() ([]byte, error) {
	write := writeZip
	if strings.HasSuffix(b.name, ".tar.gz") {
		write = writeTarGz
	}
	var packed bytes.Buffer
	err := write(&packed, b.files)
	return packed.Bytes(), err
}

func writeZip(w io.Writer, files []file) error {
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: fixedTime}
		header.SetMode(f.mode())
		member, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := member.Write(f.data); err != nil {
			return err
		}
	}
	return archive.Close()
}

func writeTarGz(w io.Writer, files []file) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := &tar.Header{Name: f.name, Size: int64(len(f.data)), Mode: int64(f.mode()), ModTime: fixedTime}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}
