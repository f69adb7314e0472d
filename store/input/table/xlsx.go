package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"ceteris/store/input/remedy"
	"ceteris/store/record"
)

// Limits on a workbook, which is read into memory.
const (
	maxWorkbook = 256 << 20 // bytes, unzipped
	maxCells    = 10_000_000
)

var errCells = fmt.Errorf("the sheet spans more than %s, which is the limit; save it as CSV", record.Count(maxCells, "cell"))

// sheet is one table of a workbook. It holds stored values, never the rounded ones on display.
type sheet struct {
	rows    [][]string // by line, from 1
	header  int        // index in rows
	columns []string
	spell   []func(text []byte, x float64) []byte // by column, for those whose numbers need it
	notes   []string
	read    bool
}

func openWorkbook(file *File, name string) (_ Reader, err error) {
	defer guard("an xlsx workbook", &err)
	book, err := excelize.OpenReader(io.LimitReader(file.from(0), maxWorkbook), excelize.Options{UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: maxWorkbook})
	if err != nil && strings.Contains(err.Error(), "unzip size") {
		return nil, fmt.Errorf("the workbook expands beyond %d MB, which is the limit; save it as CSV", maxWorkbook>>20)
	} else if err != nil {
		return nil, damaged("an xlsx workbook", err)
	}
	defer book.Close()
	s := &sheet{}
	if name, err = s.choose(book, name); err != nil {
		return nil, err
	}
	if s.rows, err = readRows(book, name, math.MaxInt, true); err != nil {
		return nil, err
	}
	sample := sampleOf(s.rows)
	if len(sample) == 0 {
		return nil, ErrEmpty
	}
	header := findHeader(sample)
	s.header, s.columns = sample[header].line-1, columnNames(sample[header].cells)
	s.notes = append(s.notes, titleNotes(sample, header)...)
	for _, row := range s.rows[s.header:] {
		s.columns = append(s.columns, make([]string, max(0, len(row)-len(s.columns)))...)
	}
	return s, cmp.Or(s.fillMerged(book, name), s.findTypes(book, name))
}

// readRows reads a sheet until it has enough rows that are not empty.
func readRows(book *excelize.File, name string, enough int, raw bool) ([][]string, error) {
	rows, err := book.Rows(name)
	if err != nil {
		return nil, damaged("an xlsx workbook", err)
	}
	defer rows.Close()
	var all [][]string
	for cells := 0; enough > 0 && rows.Next(); {
		row, err := rows.Columns(excelize.Options{RawCellValue: raw})
		if err != nil {
			return nil, damaged("an xlsx workbook", err)
		}
		if cells += max(1, len(row)); cells > maxCells {
			return nil, errCells
		}
		if all = append(all, row); len(row) > 0 {
			enough--
		}
	}
	return all, rows.Error()
}

func sampleOf(rows [][]string) []sampleRow {
	var sample []sampleRow
	for i := 0; i < len(rows) && len(sample) < headerSearch; i++ {
		cells := make([][]byte, len(rows[i]))
		for j, cell := range rows[i] {
			cells[j] = []byte(cell)
		}
		if !isBlank(cells) {
			sample = append(sample, newSampleRow(i+1, cells))
		}
	}
	return sample
}

// choose returns the sheet to read: the named one, or the only one that has a table of numbers.
func (s *sheet) choose(book *excelize.File, wanted string) (string, error) {
	names := book.GetSheetList()
	if wanted != "" {
		if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }); i >= 0 {
			return names[i], nil
		}
		return "", record.Usagef("there is no sheet %s; the sheets are %s", wanted, record.List(names, 20))
	}
	if len(names) == 0 {
		return "", errors.New("this zip archive is not an xlsx workbook; unpack it first")
	}
	if len(names) == 1 {
		return names[0], nil
	}
	var tables []string
	for _, name := range names {
		rows, err := readRows(book, name, headerSearch, true)
		if err == nil && slices.ContainsFunc(sampleOf(rows), func(row sampleRow) bool { return row.filled > max(1, row.words) }) {
			tables = append(tables, name)
		}
	}
	if len(tables) != 1 {
		return "", remedy.Errorf("the workbook has the sheets %s; say which to read with %s",
			record.List(names, 20), remedy.Sheet.Is("NAME"))
	}
	s.notes = append(s.notes, fmt.Sprintf("read the sheet %s, the only one with a table of numbers", tables[0]))
	return tables[0], nil
}

// findTypes learns from how the first rows are displayed which stored numbers are dates, or true and false.
func (s *sheet) findTypes(book *excelize.File, name string) error {
	shown, err := readRows(book, name, 2*headerSearch, false)
	if err != nil {
		return err
	}
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return damaged("an xlsx workbook", err)
	}
	date := regexp.MustCompile(`(?i)^\d{1,4}[-/.]\d{1,2}[-/.](\d\d|\d{4})\b|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec`)
	s.spell = make([]func([]byte, float64) []byte, len(s.columns))
	for i := s.header + 1; i < min(len(shown), len(s.rows)); i++ {
		for j, display := range shown[i][:min(len(shown[i]), len(s.rows[i]))] {
			if _, ok := record.Number(s.rows[i][j]); !ok || s.spell[j] != nil || display == s.rows[i][j] || display == "" {
				continue
			}
			switch {
			case display == "TRUE" || display == "FALSE":
				s.spell[j] = func(text []byte, x float64) []byte { return fmt.Append(text, x != 0) }
			case date.MatchString(display):
				s.spell[j] = func(text []byte, x float64) []byte {
					if t, err := excelize.ExcelDateToTime(x, properties.Date1904 != nil && *properties.Date1904); err == nil {
						return appendTime(text, t)
					}
					return spellNumber(text, x)
				}
			default:
				s.spell[j] = spellNumber
			}
		}
	}
	return nil
}

func spellNumber(text []byte, x float64) []byte { return appendFloat(text, x, 64) }

func (s *sheet) Header() Header { return Header{Columns: s.columns} }

func (s *sheet) Notes() []string { return s.notes }

func (s *sheet) Next() (Chunk, error) {
	if s.read || s.header+1 == len(s.rows) {
		return nil, io.EOF
	}
	s.read = true
	return func(row [][]byte, visit func(int) error) error {
		texts, filler := make([][]byte, len(s.columns)), newFiller(s.columns)
		for i := s.header + 1; i < len(s.rows); i++ {
			if len(s.rows[i]) == 0 {
				continue
			}
			clear(row[:len(s.columns)])
			for j, cell := range s.rows[i] {
				texts[j] = s.appendCell(texts[j][:0], j, cell)
				row[j] = texts[j]
			}
			if filler.matches(row[:len(s.columns)]) {
				continue
			}
			if err := visit(i + 1); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

func (s *sheet) appendCell(text []byte, column int, cell string) []byte {
	spell := s.spell[column]
	if spell == nil && len(cell) > 16 && strings.Contains(cell, ".") {
		spell = spellNumber // Excel stores 0.07 as 7.0000000000000007E-2
	}
	if spell != nil {
		// A long run of digits is an identifier, which a float would round.
		if x, ok := record.Number(cell); ok && (len(cell) < 16 || strings.ContainsAny(cell, ".eE")) {
			return spell(text, x)
		}
	}
	return append(text, cell...)
}
