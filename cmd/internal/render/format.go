package render

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// Format is an output format, by the name that --format takes.
type Format string

// The formats.
const (
	Text     Format = "text"
	CSV      Format = "csv"
	JSON     Format = "json"
	Parquet  Format = "parquet"
	Markdown Format = "markdown"
	LaTeX    Format = "latex"
	HTML     Format = "html"
)

// ForPrograms reports whether a format is one table at full precision, for a program to read.
func (f Format) ForPrograms() bool { return f == CSV || f == JSON || f == Parquet }

// writer is all that a format must supply.
type writer struct {
	format     Format
	extensions []string
	usesBlocks bool
	document   func(out output, d *Document, blocks []Block, o Options)
	// stream begins a table that looks like sample. It is nil if the format cannot stream.
	stream func(out output, sample Table) rowWriter
}

var writers = []writer{
	{Text, []string{".txt"}, true, writeText, streamText},
	{CSV, []string{".csv"}, false, writeCSV, streamCSV},
	{JSON, []string{".json"}, false, writeJSON, streamJSON},
	{Parquet, []string{".parquet"}, true, writeParquet, streamParquet},
	{Markdown, []string{".md", ".markdown"}, true, writeMarkdown, streamMarkdown},
	{LaTeX, []string{".tex"}, true, writeLaTeX, streamLaTeX},
	{HTML, []string{".html", ".htm"}, true, writeHTML, nil},
}

func findWriter(matches func(writer) bool) (writer, bool) {
	if i := slices.IndexFunc(writers, matches); i >= 0 {
		return writers[i], true
	}
	return writer{}, false
}

func writerOf(f Format) (writer, bool) {
	return findWriter(func(w writer) bool { return w.format == f })
}

// ParseFormat reads a format's name, or its extension.
func ParseFormat(name string) (Format, bool) {
	name = strings.ToLower(name)
	w, ok := findWriter(func(w writer) bool {
		return w.format == Format(name) || slices.Contains(w.extensions, "."+name)
	})
	return w.format, ok
}

// FormatOf is the format that a file's extension stands for.
func FormatOf(path string) (Format, bool) {
	extension := strings.ToLower(filepath.Ext(path))
	w, ok := findWriter(func(w writer) bool { return slices.Contains(w.extensions, extension) })
	return w.format, ok
}

// Options says how to write a document.
type Options struct {
	Format  Format
	Figures string // the folder to save charts in; "" for none
	Output  string // the path being written, which links to figures start from; "" for stdout
	// Caption and Label are for the tables of a LaTeX fragment.
	Caption, Label string
	// Order compares the labels of a factor or role, for Parquet's levels. If it is nil, the order is natural.
	Order func(name string) func(a, b string) int
}

// Write writes d to w. It creates no files: it returns the figures for the caller to save.
func Write(w io.Writer, d *Document, o Options) (figures []File, err error) {
	format, ok := writerOf(o.Format)
	if !ok {
		return nil, fmt.Errorf("unknown format %q", o.Format)
	}
	var blocks []Block
	if format.usesBlocks && d.Short == nil || o.Figures != "" {
		if blocks, figures, err = withFigures(d.Body(), o); err != nil {
			return nil, err
		}
	}
	if format.usesBlocks && d.Short != nil {
		o.Figures = ""
		if blocks, _, err = withFigures(d.Short(), o); err != nil {
			return nil, err
		}
	}
	out := newOutput(w)
	format.document(out, d, blocks, o)
	return figures, out.Flush()
}
