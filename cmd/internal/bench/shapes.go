package main

import (
	"fmt"
	"io"

	"ceteris/store/record"
)

// shapeCases are inputs of other shapes and formats than the targets'.
func shapeCases() []benchmark {
	var cases []benchmark
	for _, f := range []struct {
		name, suffix string
		layout       layout
		selection    string // for DuckDB; %s is the file
	}{
		{"quoted", "-quoted.csv", quotedCSV, "SELECT " + knownColumns + " FROM '%s'"},
		{"tsv", ".tsv", delimited("\t", longColumns, long), "FROM '%s'"},
		{"semicolons", "-semicolons.csv", decimalCommas, "FROM read_csv('%s', delim = ';', decimal_separator = ',')"},
		{"gzip", ".csv.gz", gzipCSV, "FROM '%s'"},
		{"zstd", ".csv.zst", zstdCSV, "FROM '%s'"},
		{"json", ".json", jsonObjects("[", ",\n", "]\n"), "FROM '%s'"},
		{"parquet", ".parquet", parquetFile, "FROM '%s'"},
	} {
		cases = append(cases, benchmark{"wide/ingest/" + f.name, func(w *workspace) contest {
			s := w.million()
			input := w.file(s, f.suffix, f.layout, s.size(), false)
			return loading(w, s, input, fmt.Sprintf(f.selection, input))
		}})
	}
	for _, shape := range []struct {
		name     string
		study    func(*workspace) study
		shuffled bool
	}{
		{"shuffled", (*workspace).million, true},
		{"one-split", func(w *workspace) study { return study{20, w.scaled(2500), 1, w.seed} }, false},
	} {
		prepare := func(w *workspace) (study, string) {
			s := shape.study(w)
			return s, w.file(s, ".csv", plainCSV, s.size(), shape.shuffled)
		}
		cases = append(cases,
			benchmark{"wide/ingest/" + shape.name, func(w *workspace) contest {
				s, input := prepare(w)
				return loading(w, s, input, "FROM '"+input+"'")
			}},
			benchmark{"wide/contrast/" + shape.name, func(w *workspace) contest {
				s, input := prepare(w)
				return contrasting(w, s, w.stored(input))
			}})
	}
	return append(cases, []benchmark{
		{"wide/ingest/xlsx", func(w *workspace) contest {
			s := study{20, w.scaled(25), 10, w.seed} // a sheet holds about a million rows
			return loading(w, s, w.file(s, ".xlsx", workbook, s.size(), false), "")
		}},
		{"wide/ingest/columns", func(w *workspace) contest {
			s := study{20, w.scaled(50), 10, w.seed}
			input := w.file(s, "-wide.csv", wideTable(), s.size(), false)
			const melted = "UNPIVOT (value FOR metric IN (mse, rmse, mae, r2, loss))"
			return loading(w, s, input, "SELECT "+knownColumns+" FROM '"+input+"' "+melted)
		}},
		{"wide/ingest/files", func(w *workspace) contest {
			s := study{4, w.scaled(2500), 5, w.seed}
			folder, files := w.jobs(s)
			c := loading(w, s, folder, "FROM '"+folder+"/*.csv'")
			c.work += " in " + record.Count(len(files), "file")
			return c
		}},
		{"wide/ingest/unchanged", func(w *workspace) contest { return again(w, w.million()) }},
		{"wide/ingest/replace", func(w *workspace) contest {
			other := w.million()
			other.seed++
			return again(w, other, "--replace")
		}},
		{"wide/ingest/shuffled-predictions", func(w *workspace) contest { return predictionContest(w, true) }},
		{"wide/contrast/runs", func(w *workspace) contest {
			s := study{4, w.scaled(500), 5, w.seed}
			folder, files := w.jobs(s)
			warehouse := folder + "-runs.db"
			w.once(warehouse, func() {
				for _, file := range files {
					w.do(ingest(warehouse, file))
				}
			})
			c := contrasting(w, s, warehouse)
			c.work += " from " + record.Count(len(files), "run")
			return c
		}},
	}...)
}

// jobs writes a folder with a file for each replicate of each condition.
func (w *workspace) jobs(s study) (folder string, files []string) {
	folder = s.String() + "-jobs"
	for job := range s.conditions * s.replicates {
		files = append(files, fmt.Sprintf("%s/%06d.csv", folder, job))
	}
	return w.once(folder, func() {
		rows := s.splits * models
		for job, file := range files {
			w.write(file, func(out io.Writer) error { return plainCSV(out, s, span(job*rows, (job+1)*rows)) })
		}
	}), files
}

// again ingests a study into a warehouse that already has a score for each of its keys.
func again(w *workspace, s study, flags ...string) contest {
	full, input := w.stored(w.csv(w.million())), w.csv(s)
	c := loading(w, s, input, "")
	c.contenders[0].before = func() { w.copy(full, outWarehouse) }
	c.contenders[0].command = ingest(outWarehouse, input, flags...)
	return c
}
