package main

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
)

// A layout writes the scores at some positions of a study.
type layout func(out io.Writer, s study, positions iter.Seq[int]) error

// delimited makes a layout from the columns after the key, and the fields that a score gives.
func delimited(separator string, columns []string, fields func(s study, i int) []string) layout {
	return func(out io.Writer, s study, positions iter.Seq[int]) error {
		_, err := fmt.Fprintln(out, strings.Join(slices.Concat(keyColumns, columns), separator))
		for i := range positions {
			if err != nil {
				break
			}
			_, err = io.WriteString(out, strings.Join(fields(s, i), separator)+"\n")
		}
		return err
	}
}

func long(s study, i int) []string {
	row := s.at(i)
	return append(row.key(), row.Metric, decimal(row.Value))
}

var (
	longColumns = []string{"metric", "value"}
	plainCSV    = delimited(",", longColumns, long)

	decimalCommas = delimited(";", longColumns, func(s study, i int) []string {
		row := s.at(i)
		return append(row.key(), row.Metric, strings.Replace(decimal(row.Value), ".", ",", 1))
	})

	withEvidence = delimited(",", []string{"metric", "value", "cases", "n_test", "blocks"},
		func(s study, i int) []string {
			blocks := []string{"a", "b", "a+b", "a+b"}[i%len(strategies)]
			return append(long(s, i), fmt.Sprintf("%016x", uint64(i/models+1)*0x9e3779b97f4a7c15), "200", blocks)
		})

	// withNoise spends the last strategy on a noisy twin of the one before it.
	withNoise = delimited(",", []string{"metric", "value", "noise_block"}, func(s study, i int) []string {
		row, noise := s.at(i), "none"
		if row.Strategy == "late" {
			row.Strategy, noise = "early", "z"
		}
		return append(row.key(), row.Metric, decimal(row.Value), noise)
	})
)

// wideTable has a column for each of five metrics, and 45 that have no role.
func wideTable() layout {
	columns := []string{"mse", "rmse", "mae", "r2", "loss"}
	for len(columns) < 50 {
		columns = append(columns, "extra_"+strconv.Itoa(len(columns)))
	}
	return delimited(",", columns, func(s study, i int) []string {
		row := s.at(i)
		fields := append(row.key(), decimal(row.Value))
		for j := range columns[1:] {
			fields = append(fields, decimal(round(0.5+scoreSD*s.normal(uint64(3+j), i), 1e6)))
		}
		return fields
	})
}

func predictions(cases int) layout {
	return delimited(",", []string{"case", "truth", "prediction"}, func(s study, i int) []string {
		return s.prediction(i, cases)
	})
}

// quotedCSV is what R's write.csv makes: row names, and quotes around all text.
func quotedCSV(out io.Writer, s study, positions iter.Seq[int]) error {
	_, err := fmt.Fprintf(out, "\"\",\"%s\"\n", strings.Join(slices.Concat(keyColumns, longColumns), `","`))
	for i := range positions {
		r := s.at(i)
		_, failure := fmt.Fprintf(out, "\"%d\",%d,%q,%d,%d,%q,%q,%q,%v\n",
			i+1, r.N, r.SNR, r.Replicate, r.Split, r.Family, r.Strategy, r.Metric, r.Value)
		err = cmp.Or(err, failure)
	}
	return err
}

// jsonObjects writes open, the scores as objects with between between them, and end.
func jsonObjects(open, between, end string) layout {
	return func(out io.Writer, s study, positions iter.Seq[int]) error {
		before := open
		for i := range positions {
			object, err := json.Marshal(s.at(i))
			if err == nil {
				_, err = io.WriteString(out, before+string(object))
			}
			if err != nil {
				return err
			}
			before = between
		}
		_, err := io.WriteString(out, end)
		return err
	}
}

func gzipCSV(out io.Writer, s study, positions iter.Seq[int]) error {
	packed := gzip.NewWriter(out)
	return errors.Join(plainCSV(packed, s, positions), packed.Close())
}

func zstdCSV(out io.Writer, s study, positions iter.Seq[int]) error {
	packed, err := zstd.NewWriter(out)
	if err != nil {
		return err
	}
	return errors.Join(plainCSV(packed, s, positions), packed.Close())
}

func parquetFile(out io.Writer, s study, positions iter.Seq[int]) error {
	writer := parquet.NewGenericWriter[score](out,
		parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(1<<17))
	for i := range positions {
		if _, err := writer.Write([]score{s.at(i)}); err != nil {
			return err
		}
	}
	return writer.Close()
}

func workbook(out io.Writer, s study, positions iter.Seq[int]) error {
	book := excelize.NewFile()
	defer book.Close()
	sheet, err := book.NewStreamWriter("Sheet1")
	if err != nil {
		return err
	}
	var header []any
	for _, name := range slices.Concat(keyColumns, longColumns) {
		header = append(header, name)
	}
	err = sheet.SetRow("A1", header)
	for i := range positions {
		r := s.at(i)
		row := []any{r.N, r.SNR, r.Replicate, r.Split, r.Family, r.Strategy, r.Metric, r.Value}
		err = cmp.Or(err, sheet.SetRow("A"+strconv.Itoa(i+2), row))
	}
	return errors.Join(err, sheet.Flush(), book.Write(out))
}
