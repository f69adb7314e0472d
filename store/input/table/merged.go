package table

import (
	"bytes"

	"github.com/xuri/excelize/v2"
)

// fillMerged gives a merged cell's value to the rows that it spans, as pandas merges repeated labels.
func (s *sheet) fillMerged(book *excelize.File, name string) error {
	// Asking for merged cells loads the sheet again, with every gap filled, so first look at its XML.
	widest := 0
	book.Pkg.Range(func(_, part any) bool {
		if data, _ := part.([]byte); bytes.Contains(data, []byte("mergeCell ")) {
			widest = max(widest, 1, spannedCells(data))
		}
		return true
	})
	if widest == 0 {
		return nil
	}
	if widest > maxCells {
		return errCells
	}
	merged, err := book.GetMergeCells(name, true)
	if err != nil {
		return damaged("an xlsx workbook", err)
	}
	cells := 0
	for _, m := range merged {
		column, top, err := excelize.CellNameToCoordinates(m.GetStartAxis())
		_, bottom, endErr := excelize.CellNameToCoordinates(m.GetEndAxis())
		if err != nil || endErr != nil || top <= s.header+1 || top > len(s.rows) || column > len(s.rows[top-1]) {
			continue
		}
		for i := top; i < min(bottom, len(s.rows)); i++ {
			if cells += column; cells > 10*maxCells {
				return errCells
			}
			if len(s.rows[i]) > 0 {
				s.rows[i] = append(s.rows[i], make([]string, max(0, column-len(s.rows[i])))...)
				s.rows[i][column-1] = s.rows[top-1][column-1]
			}
		}
	}
	return nil
}

// spannedCells adds up how far each row of a sheet's XML reaches, cells that are only formatted included.
func spannedCells(xml []byte) (cells int) {
	for row := range bytes.SplitSeq(xml, []byte("row>")) {
		if at := bytes.LastIndex(row, []byte(` r="`)); at >= 0 {
			name, _, _ := bytes.Cut(row[at+len(` r="`):], []byte{'"'})
			if column, _, err := excelize.CellNameToCoordinates(string(name)); err == nil {
				cells += column
			}
		}
	}
	return cells
}
