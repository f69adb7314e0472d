package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/xuri/excelize/v2"

	"ceteris/store/advice"
	"ceteris/store/record"
)

// Limits on a workbook, which is read into memory.
const (
	maxWorkbook = 256 << 20 // bytes, unzipped
	maxCells    = 10_000_000
)

var (
	errCells = fmt.Errorf("the sheet spans more than %s, which is the limit; save it as CSV",
		record.Count(maxCells, "cell"))
	errUnzipped = fmt.Errorf("the workbook expands beyond %d MB, which is the limit; save it as CSV", maxWorkbook>>20)
)

// openWorkbook reads one sheet. It takes stored values, never the rounded ones on display.
func openWorkbook(file *File, name string) (_ Reader, err error) {
	defer guard("an xlsx workbook", &err)
	survey, err := surveyWorkbook(file)
	if err != nil {
		return nil, err
	}
	book, err := excelize.OpenReader(file.from(0), excelize.Options{
		UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: maxWorkbook,
	})
	if err != nil {
		return nil, damaged("an xlsx workbook", err)
	}
	defer book.Close()
	t := &memoryTable{}
	if name, t.remarks.Notes, err = chooseSheet(book, name); err != nil {
		return nil, err
	}
	if err := survey.checkFormulas(book, name); err != nil {
		return nil, err
	}
	if t.rows, err = readTyped(book, name); err != nil {
		return nil, err
	}
	sample := sampleOf(t.rows)
	if len(sample) == 0 {
		return nil, ErrEmpty
	}
	header := readHeader(sample)
	t.columns = header.names
	t.first = sample[header.last].line
	t.remarks.Notes = append(t.remarks.Notes, header.notes...)
	for _, row := range t.rows[t.first:] {
		t.columns = append(t.columns, make([]string, max(0, len(row)-len(t.columns)))...)
	}
	if survey.hasMerged {
		err = t.fillMerged(book, name)
	}
	return t, err
}

// readRows reads a sheet until it has enough rows that are not empty.
func readRows(book *excelize.File, name string, enough int, raw bool) (_ [][]string, err error) {
	defer guard("an xlsx workbook", &err)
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

// chooseSheet returns the sheet to read: the named one, or the only one that has a table of numbers.
func chooseSheet(book *excelize.File, wanted string) (name string, notes []string, err error) {
	names := book.GetSheetList()
	if wanted != "" {
		if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }); i >= 0 {
			return names[i], nil, nil
		}
		return "", nil, record.Usagef("there is no sheet %s; the sheets are %s", wanted, record.List(names, 20))
	}
	if len(names) == 0 {
		return "", nil, errors.New("this zip archive is not an xlsx workbook; unpack it first")
	}
	if len(names) == 1 {
		return names[0], nil, nil
	}
	var tables []string
	for _, name := range names {
		rows, err := readRows(book, name, headerSearch, true)
		hasNumbers := func(row sampleRow) bool { return row.filled > max(1, row.words) }
		if err == nil && slices.ContainsFunc(sampleOf(rows), hasNumbers) {
			tables = append(tables, name)
		}
	}
	if len(tables) != 1 {
		return "", nil, advice.Errorf("%s, or none; its sheets are %s. Say which to read with %s",
			ErrWhichSheet, record.List(names, 20), advice.Sheet.To("NAME"))
	}
	return tables[0], []string{fmt.Sprintf("read the sheet %s, the only one with a table of numbers", tables[0])}, nil
}

// readTyped spells each cell as a CSV file would. The library's stream gives no types, but a cell that
// is shown otherwise than it is stored is no text, and how it is shown tells the rest.
func readTyped(book *excelize.File, name string) ([][]string, error) {
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return nil, damaged("an xlsx workbook", err)
	}
	var shown [][]string
	var shownErr error
	var reading sync.WaitGroup
	reading.Go(func() { shown, shownErr = readRows(book, name, math.MaxInt, false) })
	rows, err := readRows(book, name, math.MaxInt, true)
	reading.Wait()
	for i := range min(len(rows), len(shown)) {
		for j := range min(len(rows[i]), len(shown[i])) {
			if rows[i][j] != shown[i][j] {
				rows[i][j] = spellCell(rows[i][j], shown[i][j], properties.Date1904 != nil && *properties.Date1904)
			}
		}
	}
	return rows, cmp.Or(err, shownErr)
}

var shownAsDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\d{1,4}[-/.]\d{1,2}[-/.](\d\d|\d{4})\b|` +
		`jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec`)
})

func spellCell(stored, shown string, from1904 bool) string {
	x, isNumber := record.Number(stored)
	_, shownPlainly := record.Number(shown)
	switch {
	// An identifier, which a float would round.
	case !isNumber || len(stored) >= 16 && !strings.ContainsAny(stored, ".eE"):
		return stored
	case shown == "TRUE" || shown == "FALSE":
		return strconv.FormatBool(x != 0)
	case !shownPlainly && shownAsDate().MatchString(shown):
		if t, err := excelize.ExcelDateToTime(x, from1904); err == nil {
			return string(appendTime(nil, t))
		}
	}
	return string(appendFloat(nil, x, 64)) // Excel stores 0.07 as 7.0000000000000007E-2
}
