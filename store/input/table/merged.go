package table

import "github.com/xuri/excelize/v2"

// fillMerged gives a merged cell's value to the rows that it spans, as pandas merges repeated labels.
func (t *memoryTable) fillMerged(book *excelize.File, name string) error {
	merged, err := book.GetMergeCells(name, true)
	if err != nil {
		return damaged("an xlsx workbook", err)
	}
	cells := 0
	for _, m := range merged {
		column, top, err := excelize.CellNameToCoordinates(m.GetStartAxis())
		_, bottom, endErr := excelize.CellNameToCoordinates(m.GetEndAxis())
		if err != nil || endErr != nil || top <= t.first || top > len(t.rows) || column > len(t.rows[top-1]) {
			continue
		}
		for i := top; i < min(bottom, len(t.rows)); i++ {
			if cells += column; cells > maxCells {
				return errCells
			}
			if len(t.rows[i]) > 0 {
				t.rows[i] = append(t.rows[i], make([]string, max(0, column-len(t.rows[i])))...)
				t.rows[i][column-1] = t.rows[top-1][column-1]
				filled := Cell{Line: i + 1, Column: t.columns[column-1], Text: t.rows[i][column-1]}
				t.remarks.Filled = append(t.remarks.Filled, filled)
			}
		}
	}
	return nil
}
