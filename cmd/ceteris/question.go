package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/present"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/store"
)

// answer is a result, with the comparisons that --expect judges.
type answer struct {
	document *render.Document
	// result is what the document shows, for a figure or a wide table.
	result any
	judged []*query.Comparisons
	// then is returned once the document is printed.
	then error
}

type asker func(c *cli.Context, s *store.Snapshot, q query.Question) (answer, error)

// askWarehouse is the action of a command that asks the warehouse a question.
func askWarehouse(ask asker) cli.ActionFunc {
	return func(c *cli.Context) error { return askOf(c, readWarehouse, ask) }
}

// A source gives a snapshot to a function: of the warehouse, or of files.
type source func(*cli.Context, func(*store.Snapshot) error) error

// answerOf asks the question that a command's flags put. It prints nothing.
func answerOf(c *cli.Context, read source, ask asker, everyFinding bool) (a answer, err error) {
	q := readQuestion(c)
	q.ListLabels, q.EveryFinding = c.IsSet("display"), everyFinding
	if len(c.StringSlice("where")) == 0 && findFlag(c.Command, "where") != nil { // it will read most of the scores
		makeRoomFor(warehousePath(c))
	}
	err = read(c, func(s *store.Snapshot) (err error) {
		a, err = ask(c, s, q)
		return err
	})
	return a, err
}

// askOf asks, and prints the answer after the snapshot is released.
func askOf(c *cli.Context, read source, ask asker) error {
	out, errOutput := readOutput(c)
	expected, errExpected := readExpectation(c)
	if err := errors.Join(errOutput, errExpected); err != nil {
		return err
	}
	findingsFile := os.Getenv("CETERIS_FINDINGS")
	a, err := answerOf(c, read, ask, findingsFile != "")
	if refusal := (*audit.Refusal)(nil); errors.As(err, &refusal) {
		if findingsFile != "" {
			if err := saveFindings(findingsFile, refusal); err != nil {
				return err
			}
		}
		return &exitError{exitRefused, present.Refusal(refusal, "ceteris check --format csv -- "+commandLine(c))}
	}
	if err != nil {
		return err
	}
	unmet, err := judge(a.judged, expected)
	if err == nil {
		err = out.present(a.result, a.document)
	}
	if err != nil {
		return err
	}
	return errors.Join(unmet, a.then)
}

// comparing makes an asker of a question whose answer is a table of estimates.
func comparing(kind query.Kind) asker {
	return func(c *cli.Context, s *store.Snapshot, q query.Question) (answer, error) {
		result, err := query.Compare(s, q, kind)
		if err != nil {
			return answer{}, err
		}
		document := present.Comparisons(result, styleOf(c))
		return answer{document: document, result: result, judged: []*query.Comparisons{result}}, nil
	}
}

// saveFindings lets a program that drives ceteris have a refusal as a table. It never replaces a file's contents.
func saveFindings(path string, refusal *audit.Refusal) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("CETERIS_FINDINGS must name a new file: %w", err)
	}
	format := render.JSON
	if named, _ := render.FormatOf(path); named == render.Parquet {
		format = named
	}
	_, err = render.Write(file, present.Findings(refusal), render.Options{Format: format})
	return errors.Join(err, file.Close())
}
