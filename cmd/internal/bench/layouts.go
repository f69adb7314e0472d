package main

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// A layout writes the scores at some positions of a study.
type layout func(out io.Writer, s study, positions iter.Seq[int]) error

// delimited makes a layout from the columns after the key, and the fields that a score gives.
func delimited(columns []string, fields func(s study, i int) []string) layout {
	return func(out io.Writer, s study, positions iter.Seq[int]) error {
		_, err := fmt.Fprintln(out, strings.Join(slices.Concat(keyColumns, columns), ","))
		for i := range positions {
			if err != nil {
				break
			}
			_, err = io.WriteString(out, strings.Join(fields(s, i), ",")+"\n")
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
	plainCSV    = delimited(longColumns, long)

	withEvidence = delimited([]string{"metric", "value", "cases", "n_test", "blocks"},
		func(s study, i int) []string {
			blocks := []string{"a", "b", "a+b", "a+b"}[i%len(strategies)]
			return append(long(s, i), fmt.Sprintf("%016x", uint64(i/models+1)*0x9e3779b97f4a7c15), "200", blocks)
		})

	// withNoise spends the last strategy on a noisy twin of the one before it.
	withNoise = delimited([]string{"metric", "value", "noise_block"}, func(s study, i int) []string {
		row, noise := s.at(i), "none"
		if row.Strategy == "late" {
			row.Strategy, noise = "early", "z"
		}
		return append(row.key(), row.Metric, decimal(row.Value), noise)
	})
)

func predictions(cases int) layout {
	return delimited([]string{"case", "truth", "prediction"}, func(s study, i int) []string {
		return s.prediction(i, cases)
	})
}

func jsonLines(out io.Writer, s study, positions iter.Seq[int]) error {
	encoder := json.NewEncoder(out)
	for i := range positions {
		if err := encoder.Encode(s.at(i)); err != nil {
			return err
		}
	}
	return nil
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
