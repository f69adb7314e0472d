package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/render"
	"ceteris/store/console"
	"ceteris/store/record"
)

// maxQueryBytes is far above any real query, and stops a results file piped in by mistake.
const maxQueryBytes = 4 << 20

func sqlCommand() *cli.Command {
	return &cli.Command{
		Name: "sql", Category: asking, ArgsUsage: "[QUERY]",
		Usage: "run read-only SQL on the warehouse, with statistical functions",
		Description: "Without a QUERY, it reads one from standard input, or opens a prompt on a terminal. " +
			"A query is not audited: it will average whatever rows it finds.",
		UsageText: `ceteris sql "SELECT condition, family, strategy, avg(value) FROM scores GROUP BY 1, 2, 3"
ceteris sql --param family=linear --format csv < query.sql
ceteris sql --schema`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringSliceFlag{
				Name: "param", KeepSpace: true,
				Usage: "give the query's :NAME a value, as `NAME=VALUE`; NAME:text= or NAME:number= fixes its type",
			},
			&cli.BoolFlag{Name: "schema", Usage: "describe the views and the added functions"},
		}, outputFlags(tableFormats), []cli.Flag{dbFlag()}),
		Action: runSQL,
	}
}

// sqlSession is an open console, with the flags that apply to each statement.
type sqlSession struct {
	output
	console *console.Console
	params  console.Params
}

func runSQL(c *cli.Context) (err error) {
	var s sqlSession
	if s.output, err = readOutput(c); err != nil {
		return err
	}
	if s.params, err = readParams(c.StringSlice("param")); err != nil {
		return err
	}
	switch {
	case c.NArg() > 1:
		return record.Usagef("give the query as one argument, in quotes")
	case c.Bool("schema") && c.NArg() > 0:
		return record.Usagef("--schema takes no query")
	case c.Bool("schema"):
		return s.with(s.printSchema)
	case c.NArg() == 0 && s.Output == "" && isTerminal(c.App.Reader) && isTerminal(c.App.Writer):
		return s.with(s.prompt)
	}
	statements, err := s.readStatements()
	if err != nil {
		return err
	}
	return s.with(func() error { return s.run(statements) })
}

func (s *sqlSession) readStatements() ([]console.Statement, error) {
	script := s.c.Args().First()
	if s.c.NArg() == 0 || script == "-" {
		if isTerminal(s.c.App.Reader) {
			fmt.Fprintln(s.c.App.ErrWriter, "reading the query from the terminal; end it with Ctrl-D")
		}
		text, err := io.ReadAll(io.LimitReader(s.c.App.Reader, maxQueryBytes+1))
		if err != nil {
			return nil, err
		}
		if script = string(text); len(script) > maxQueryBytes {
			return nil, fmt.Errorf("standard input is over %d MiB, the limit for a query", maxQueryBytes>>20)
		}
	}
	statements, _, err := console.Split(script)
	switch {
	case err != nil:
		return nil, err
	case len(statements) == 0:
		return nil, record.Usagef("give a query, as an argument or on standard input; " +
			"ceteris sql --schema lists the views")
	}
	for _, name := range slices.Sorted(maps.Keys(s.params)) {
		if !slices.ContainsFunc(statements, func(s console.Statement) bool { return s.Uses(name) }) {
			return nil, record.Usagef("--param %s: the query has no :%[1]s outside quotes", name)
		}
	}
	return statements, nil
}

// with opens the console for the length of use. Opening the warehouse first checks the file,
// migrates it, and rolls back a killed writer, none of which a read-only connection can do.
func (s *sqlSession) with(use func() error) error {
	w, err := openWarehouse(s.c.Context, s.c, warehousePath(s.c), false)
	if err != nil {
		return err
	}
	defer w.Close()
	if s.console, err = console.Open(w, plannedSplits); err != nil {
		return err
	}
	defer s.console.Close()
	return use()
}

// run prints each statement's table in turn.
func (s *sqlSession) run(statements []console.Statement) error {
	if len(statements) > 1 && s.Format.ForPrograms() {
		return record.Usagef("%s holds one table, and there are %d statements: run them one at a time",
			s.Format, len(statements))
	}
	if s.Output != "" {
		return s.write(func(w io.Writer) error { return s.query(statements, w) })
	}
	if !mayStall(s.c.App.Writer) {
		return s.query(statements, s.c.App.Writer)
	}
	spool := console.NewSpool(s.c.App.Writer)
	defer spool.Close()
	err := s.query(statements, spool)
	if errors.Is(err, context.Canceled) {
		return err
	}
	return cmp.Or(err, spool.Drain())
}

// mayStall reports whether w leads to another program, such as a pager, and not to a file or a terminal.
func mayStall(w io.Writer) bool {
	file, isFile := w.(*os.File)
	if !isFile {
		return false
	}
	info, err := file.Stat()
	return err != nil || info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0
}

// query stops at Ctrl-C, and leaves a second Ctrl-C to stop the program.
func (s *sqlSession) query(statements []console.Statement, w io.Writer) error {
	ctx, stop := signal.NotifyContext(s.c.Context, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	for i, statement := range statements {
		if i > 0 {
			fmt.Fprintln(w)
		}
		// A table that an error cuts short is left unclosed, so that it does not pass for whole.
		table := sqlTable{w: w, format: s.Format}
		err := withSQLAdvice(s.console.Query(ctx, statement, s.params, &table))
		if err == nil {
			err = table.Close()
		}
		if err != nil && len(statements) > 1 {
			return fmt.Errorf("statement %d: %w", i+1, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// sqlTable starts a stream once the columns are known.
type sqlTable struct {
	*render.Stream
	w      io.Writer
	format render.Format
}

func (t *sqlTable) Columns(names []string) error {
	t.Stream = render.NewStream(t.w, t.format, names)
	return nil
}

func (s *sqlSession) printSchema() error {
	entries, err := s.console.Schema(s.c.Context)
	if err != nil {
		return err
	}
	var rows [][]any
	lines := map[string]render.Code{}
	for _, e := range entries {
		columns := strings.Join(e.Columns, ", ")
		rows = append(rows, []any{e.Kind, e.Name, columns, e.About})
		if e.Kind == console.View {
			lines[e.Kind] = append(lines[e.Kind], e.Name+": "+e.About)
			lines[e.Kind] = append(lines[e.Kind], strings.Split("    "+wrap(columns, helpWidth-8, "\n    "), "\n")...)
		} else {
			lines[e.Kind] = append(lines[e.Kind], fmt.Sprintf("%-30s%s", e.Name+"("+columns+")", e.About))
		}
	}
	return s.print(&render.Document{
		Rows: render.Records{Fields: []string{"kind", "name", "columns", "description"}, Parts: render.InOnePart(rows)},
		Body: func() []render.Block {
			return []render.Block{
				render.Heading{Text: "Views"}, lines[console.View],
				render.Heading{Text: "Aggregate and window functions"}, lines[console.Function],
				render.Paragraph("Labels are text. ORDER BY replicate COLLATE label sorts 2 before 10."),
			}
		},
	})
}
