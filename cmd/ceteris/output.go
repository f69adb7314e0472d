package main

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/render"
	"ceteris/store/record"
)

const (
	outputCategory = "Output"
	tableFormats   = "text, csv, json, parquet, markdown or latex"
)

// foreignExtensions promise a format that text would not be.
var foreignExtensions = []string{".pdf", ".png", ".svg", ".docx", ".xlsx", ".tsv", ".jsonl", ".gz"}

func outputFlags(formats string) []cli.Flag {
	names := strings.Split(strings.Replace(formats, " or ", ", ", 1), ", ")
	return []cli.Flag{
		choiceFlag(outputCategory, "format",
			"`FORMAT` is "+formats+" (default: by the extension of -o, else text)", names...),
		&cli.StringFlag{
			Name: "output", Aliases: []string{"o"}, Category: outputCategory,
			Usage: "write to `FILE`, which is never left half written",
		},
	}
}

// output is where and how a result is written.
type output struct {
	render.Options
	c *cli.Context
}

// readOutput checks outputFlags before any work is done.
func readOutput(c *cli.Context) (output, error) {
	o := output{c: c, Options: render.Options{
		Format: render.Text, Output: c.String("output"), Figures: c.String("figures"),
		Caption: c.String("caption"), Label: c.String("label"),
	}}
	if o.Output == "-" {
		o.Output = ""
	}
	if format, known := render.FormatOf(o.Output); known {
		o.Format = format
	}
	known := true
	if c.IsSet("format") {
		o.Format, known = render.ParseFormat(c.String("format"))
	}
	switch extension := strings.ToLower(filepath.Ext(o.Output)); {
	case !c.IsSet("format") && slices.Contains(foreignExtensions, extension):
		return o, record.Usagef("-o %s: ceteris writes no %s results; end the name in .txt, .csv, .json, "+
			".parquet, .md or .tex (or .html, on report). For charts, use --figure, or report --figures",
			o.Output, extension)
	case !known:
		return o, record.Usagef("--format: there is no format %q; choose from %s (or html, on report)",
			c.String("format"), tableFormats)
	case o.Format == render.Parquet && o.Output == "" && isTerminal(c.App.Writer):
		return o, record.Usagef("Parquet is not text, so a terminal cannot show it; add -o FILE.parquet")
	case o.Format == render.HTML && c.Command.Name != "report":
		return o, record.Usagef("only report writes html; here the format is %s", tableFormats)
	}
	return o, cmp.Or(o.checkPaperFlags(), guardOutput(c, o.Output))
}

// print writes a document, and its figures if they were asked for.
func (o output) print(d *render.Document) error {
	err := o.write(func(w io.Writer) error {
		figures, err := render.Write(w, d, o.Options)
		for _, figure := range figures {
			err = cmp.Or(err, guardOutput(o.c, figure.Path))
		}
		if err == nil && len(figures) > 0 {
			err = os.MkdirAll(o.Figures, 0o777)
		}
		for _, figure := range figures {
			if err == nil {
				err = saveFile(figure.Path, figure.Data)
			}
		}
		return err
	})
	if err == nil && (o.Format == render.CSV || o.Format == render.Parquet) {
		for _, line := range d.Aside() {
			fmt.Fprintln(o.c.App.ErrWriter, line)
		}
	}
	return err
}

// write sends what fill writes to standard output, or to the file named by -o.
func (o output) write(fill func(io.Writer) error) error {
	if o.Output == "" {
		return buffered(o.c.App.Writer, fill)
	}
	return replaceFile(o.Output, fill)
}

func buffered(w io.Writer, fill func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 1<<16)
	return cmp.Or(fill(buffer), buffer.Flush())
}

// replaceFile writes beside path and then renames, so that a failure leaves the old file as it was.
func replaceFile(path string, fill func(io.Writer) error) error {
	old, statErr := os.Stat(path)
	if statErr == nil && old.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder; name a file in it", path)
	}
	if statErr == nil && !old.Mode().IsRegular() { // a device or a pipe cannot be replaced
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(buffered(file, fill), file.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	file, err := os.OpenFile(draftBeside(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("cannot write %s: check that its folder exists and may be written to (%w)",
			path, errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	if statErr == nil {
		err = file.Chmod(old.Mode())
	}
	if err = cmp.Or(err, buffered(file, fill)); err == nil && statErr == nil {
		err = file.Sync()
	}
	if err = cmp.Or(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// draftBeside is an unused, hidden name in path's folder.
func draftBeside(path string) string {
	return filepath.Join(filepath.Dir(path), ".ceteris-"+rand.Text()[:12])
}
