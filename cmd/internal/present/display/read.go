package display

import (
	"encoding/hex"
	"errors"
	"image/color"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/image/colornames"

	"ceteris/store/input/table"
	"ceteris/store/record"
)

// entry is one row of a display file. With no label, it is about the factor or role itself.
type entry struct {
	line                     int
	name, label, show, class string
	colour                   color.NRGBA // transparent if there is none
}

var columns = []string{"name", "label", "show", "class", "color"}

// Read reads a display file, in any format that ingest reads.
func Read(path string) (*File, error) {
	stream, err := os.Open(path)
	if err != nil {
		return nil, record.Usagef("--display: cannot read %s: %v", path, errors.Unwrap(err))
	}
	defer stream.Close()
	return Parse(path, stream)
}

// Parse is Read for a file that is open. The path is only for messages.
func Parse(path string, stream io.Reader) (*File, error) {
	file, f := table.NewPipe(path, stream), &File{path: path}
	defer file.Close()
	rows, err := table.Open(file, table.Options{RowNames: table.No})
	if err == nil {
		err = f.readRows(rows)
	}
	if usage := (*record.UsageError)(nil); err != nil && !errors.As(err, &usage) {
		err = record.Usagef("--display %v", table.Fault(path, err))
	}
	return f, err
}

func (f *File) readRows(rows table.Reader) error {
	header := rows.Header().Columns
	places, err := f.findColumns(header)
	row := make([][]byte, len(header))
	text := func(column string) string {
		// R writes a missing value as NA.
		if i, found := places[column]; found && string(row[i]) != "NA" {
			return record.Label(record.UnescapeFormula(string(row[i])))
		}
		return ""
	}
	for err == nil {
		var chunk table.Chunk
		if chunk, err = rows.Next(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			break
		}
		err = chunk(row, func(line int) error {
			e := entry{line: line, name: text("name"), label: text("label"), show: text("show"), class: text("class")}
			var known bool
			if e.colour, known = parseColour(text("color")); !known {
				return f.errorf(line, "%q is not a colour; write one such as #0072b2, or a CSS name such as navy",
					text("color"))
			}
			if e != (entry{line: line}) {
				f.entries = append(f.entries, e)
			}
			return nil
		})
	}
	return err
}

// findColumns refuses a column that it does not know, which is most likely a misspelling of one that it does.
func (f *File) findColumns(header []string) (map[string]int, error) {
	places := map[string]int{}
	for i, head := range header {
		name := strings.Replace(record.Name(head), "colour", "color", 1)
		_, repeated := places[name]
		switch {
		case name == "": // the row numbers that R and pandas write
		case repeated:
			return nil, f.errorf(1, "there are two columns called %s", name)
		case !slices.Contains(columns, name):
			return nil, f.errorf(1, "a display file has no column %q; its columns are %s", head,
				strings.Join(columns, ", "))
		}
		if name != "" {
			places[name] = i
		}
	}
	for _, needed := range columns[:2] {
		if _, found := places[needed]; !found {
			return nil, f.errorf(1, "the column %s is missing; begin the file with name,label,show", needed)
		}
	}
	return places, nil
}

// parseColour reads #rgb, #rrggbb or a CSS name. Only the three numbers reach a picture, so no text can.
func parseColour(text string) (c color.NRGBA, ok bool) {
	if text == "" {
		return c, true
	}
	if named, found := colornames.Map[strings.ToLower(text)]; found {
		return color.NRGBA(named), true
	}
	digits, isHex := strings.CutPrefix(text, "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	rgb, err := hex.DecodeString(digits)
	if !isHex || err != nil || len(rgb) != 3 {
		return c, false
	}
	return color.NRGBA{R: rgb[0], G: rgb[1], B: rgb[2], A: 0xff}, true
}

func (f *File) errorf(line int, format string, args ...any) error {
	return record.Usagef("--display %s, line %d: "+format, append([]any{f.path, line}, args...)...)
}
