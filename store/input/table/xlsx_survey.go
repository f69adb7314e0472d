package table

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"github.com/xuri/excelize/v2"
)

// workbookSurvey is what a glance at a workbook's XML shows. The library would find out only after
// loading it all, which is too late for a limit, or not at all.
type workbookSurvey struct {
	hasMerged  bool
	uncomputed []string // for each sheet that has one, a cell whose formula has no result
}

func surveyWorkbook(file *File) (*workbookSurvey, error) {
	size, err := file.length()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, damaged("an xlsx workbook", err)
	}
	var unzipped uint64
	for _, part := range archive.File {
		if unzipped += min(part.UncompressedSize64, maxWorkbook+1); unzipped > maxWorkbook || size > maxWorkbook {
			return nil, errUnzipped
		}
	}
	settings, _ := fs.ReadFile(archive, "xl/workbook.xml") // the library reports what is wrong with it
	s := &workbookSurvey{}
	for _, part := range archive.File {
		if strings.Contains(part.Name, "worksheets/") && strings.HasSuffix(part.Name, ".xml") {
			if err := s.addSheet(part, bytes.Contains(settings, []byte(`fullCalcOnLoad="1"`))); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

// formulaCell matches a cell's attributes and its formula's result.
var formulaCell = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<c( [^>]*)>\s*<f(?:[^>]*/>|[^>]*>[^<]*</f>)\s*(?:<v>([^<]*)</v>)?`)
})

// addSheet reads a sheet row by row. A program that asks for the formulas to be computed on
// loading may have written 0 for each.
func (s *workbookSurvey) addSheet(part *zip.File, computeOnLoad bool) error {
	xml, err := part.Open()
	if err != nil {
		return damaged("an xlsx workbook", err)
	}
	defer xml.Close()
	rows := bufio.NewScanner(xml)
	rows.Buffer(make([]byte, 64<<10), maxWorkbook)
	rows.Split(splitRows)
	var cells int
	var blank, zero string
	for rows.Scan() {
		row := rows.Bytes()
		reach, _, _ := excelize.CellNameToCoordinates(lastCellName(row)) // cells need not have names
		if cells += max(reach, bytes.Count(row, []byte("</c>"))); cells > maxCells {
			return errCells
		}
		s.hasMerged = s.hasMerged || bytes.Contains(row, []byte("mergeCell "))
		if blank != "" || !bytes.Contains(row, []byte("<f")) {
			continue
		}
		for _, formula := range formulaCell().FindAllSubmatch(row, -1) {
			switch attributes, result := formula[1], string(formula[2]); {
			case result == "" && !bytes.Contains(attributes, []byte(`t="str"`)):
				blank = cmp.Or(blank, lastCellName(attributes))
			case result == "0":
				zero = cmp.Or(zero, lastCellName(attributes))
			default:
				computeOnLoad = false
			}
		}
	}
	if computeOnLoad {
		blank = cmp.Or(blank, zero)
	}
	if blank != "" {
		s.uncomputed = append(s.uncomputed, blank)
	}
	if rows.Err() != nil {
		return damaged("an xlsx workbook", rows.Err())
	}
	return nil
}

func splitRows(data []byte, atEnd bool) (advance int, row []byte, err error) {
	if at := bytes.Index(data, []byte("row>")); at >= 0 {
		return at + len("row>"), data[:at], nil
	}
	if atEnd && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

func lastCellName(xml []byte) string {
	at := bytes.LastIndex(xml, []byte(` r="`))
	if at < 0 {
		return ""
	}
	name, _, _ := bytes.Cut(xml[at+len(` r="`):], []byte{'"'})
	return string(name)
}

// checkFormulas reports a formula of the named sheet that was never computed, and would pass for a failed fit or a 0.
func (s *workbookSurvey) checkFormulas(book *excelize.File, sheet string) error {
	for _, cell := range s.uncomputed {
		formula, _ := book.GetCellFormula(sheet, cell) // the cell may be another sheet's
		if result, _ := book.GetCellValue(sheet, cell); formula != "" && (result == "" || result == "0") {
			return fmt.Errorf("cell %s has the formula =%.60s but no stored result; "+
				"open the workbook in a spreadsheet, "+
				"have it recalculate, and save it", cell, formula)
		}
	}
	return nil
}
