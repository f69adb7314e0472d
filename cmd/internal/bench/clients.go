package main

import (
	"os/exec"
	"path/filepath"
	"strings"
)

// everyRow names the columns that the flat table has.
const everyRow = "SELECT benchmark, condition, replicate, split, family, strategy, noise_block, metric, value " +
	"FROM scores"

// client is a language's script, which times one call and prints the summary of the scores that it moved.
type client struct{ name, tool, script string }

var (
	pythonClient = client{"Python", pandas, "peers/clients.py"}
	rClient      = client{"R", nanoparquet, "peers/clients.R"}
)

func (c client) calling(w *workspace, name, call string, arguments ...string) contender {
	return contender{
		name: name, selfTimed: true, command: append([]string{c.tool, c.script, call, w.programs[ceteris]}, arguments...),
	}
}

// findClients lets Python and R find the clients of this repository, if they have the libraries for them and the peers.
func (w *workspace) findClients() {
	folder, err := exec.CommandContext(w.ctx, "go", "list", "-m", "-f", "{{.Dir}}", "ceteris").Output()
	source := filepath.Join(strings.TrimSpace(string(folder)), "cmd")
	if err != nil {
		w.absent = append(w.absent, "the clients' source")
		return
	}
	w.environment = []string{"PYTHONPATH=" + filepath.Join(source, "python"), "PYTHONDONTWRITEBYTECODE=1"}
	w.find(pandas, []string{python, "python"}, "-c",
		"import duckdb, pandas, pyarrow; print('pandas', pandas.__version__, 'with pyarrow', pyarrow.__version__)")
	w.find(nanoparquet, []string{rscript}, "-e",
		"install.packages(commandArgs(TRUE)[1], commandArgs(TRUE)[2], NULL, type = 'source', quiet = TRUE); "+
			"library(ceteris, lib.loc = commandArgs(TRUE)[2]); "+
			"cat('nanoparquet', format(packageVersion('nanoparquet')), 'and RSQLite', format(packageVersion('RSQLite')))",
		filepath.Join(source, "r"), w.dir)
}

func clientCases() (cases []benchmark) {
	for _, size := range []struct {
		name, work string
		study      func(*workspace) study
	}{
		{"", "", (*workspace).million},
		{"-small", ", 1,000 rows", func(w *workspace) study { return study{1, 5, 10, w.seed} }},
	} {
		for _, row := range []struct {
			client
			call    string
			prepare func(*workspace, client, study) contest
		}{
			{pythonClient, "ingest", frameIn}, {pythonClient, "sql", frameOut},
			{rClient, "ingest", frameIn}, {rClient, "sql", frameOut},
		} {
			name := "target/" + strings.ToLower(row.name) + "-" + row.call + size.name
			cases = append(cases, benchmark{name, func(w *workspace) contest {
				c := row.prepare(w, row.client, size.study(w))
				c.work = row.name + ": " + c.work + size.work
				return c
			}})
		}
	}
	return cases
}

// frameIn is the contest to store a data frame.
func frameIn(w *workspace, c client, s study) contest {
	input := w.file(s, ".parquet", parquetFile, s.size())
	loaded := loading(w, s, input, "")
	program := loaded.contenders[0]
	own, peer := c.calling(w, ceteris, "ingest", input, outWarehouse), program
	own.before, own.answer = program.before, program.answer
	peer.name, peer.target = "the program, on Parquet", 0.67
	if c == pythonClient {
		peer = c.calling(w, "DuckDB", "duckdb", input, outDuckDB, scoreTable, summarySQL)
		peer.before, peer.target = w.removing(outDuckDB), 1.5
	}
	loaded.work, loaded.contenders = "`ingest` a data frame", []contender{own, peer}
	return loaded
}

// frameOut is the contest to fetch every score as a data frame.
func frameOut(w *workspace, c client, s study) contest {
	peer := c.calling(w, "RSQLite", "sqlite", w.flat(s), everyRow)
	if peer.target = 1; c == pythonClient {
		peer.name = "`pandas.read_sql`"
	}
	return contest{
		work: "`sql`, every row", keys: []string{"family", "strategy"}, values: []string{"scores", "mean"},
		expected:   s.summary(),
		contenders: []contender{c.calling(w, ceteris, "sql", w.stored(w.csv(s)), everyRow), peer},
	}
}
