package main

import (
	"cmp"
	"errors"
	"flag"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/present"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/store"
	"ceteris/store/record"
)

func checkCommand() *cli.Command {
	return &cli.Command{
		Name: "check", Category: asking, ArgsUsage: "[-- COMMAND...]",
		Usage: "audit the design, and list what a comparison would refuse",
		Description: "On its own, it audits every family with every strategy, and the cells that the penalties need. " +
			"With a command after --, it audits only what that command needs. " +
			"It exits 3 if it finds a problem. The formats csv and json list every finding.",
		UsageText: "ceteris check\n" +
			"ceteris check --jobs n --jobs replicate -o jobs.csv\n" +
			"ceteris check --format csv -- contrast --baseline block_a --noise-block z",
		Flags: questionFlags(query.OnCheck,
			listFlag("", "jobs",
				"list the jobs that are still to be run, as CSV with a column for the factor or role `NAME`")),
		Action: func(c *cli.Context) error {
			switch {
			case c.Args().Present():
				return checkOther(c)
			case c.IsSet("jobs"):
				return listJobs(c)
			}
			return askOf(c, readWarehouse, askCheck)
		},
	}
}

// forPrograms reports a format that is read by programs, and so is given all that there is.
func forPrograms(c *cli.Context) bool {
	out, err := readOutput(c)
	return err == nil && out.Format.ForPrograms()
}

// ifRefused is what a check ends with.
func ifRefused(refusal *audit.Refusal) error {
	if refusal == nil {
		return nil
	}
	return &exitError{code: exitRefused}
}

func askCheck(c *cli.Context, s *store.Snapshot, q query.Question) (answer, error) {
	q.EveryFinding = forPrograms(c)
	result, err := query.Check(s, q)
	if err != nil {
		return answer{}, err
	}
	return answer{document: present.Check(result), then: ifRefused(result.Refusal)}, nil
}

func listJobs(c *cli.Context) error {
	if _, named := render.FormatOf(c.String("output")); !named && !c.IsSet("format") {
		if err := c.Set("format", "csv"); err != nil {
			return err
		}
	}
	return askOf(c, readWarehouse, func(c *cli.Context, s *store.Snapshot, q query.Question) (answer, error) {
		jobs, err := query.ListJobs(s, q, c.StringSlice("jobs"))
		if err != nil {
			return answer{}, err
		}
		return answer{document: present.Jobs(jobs), then: ifRefused(jobs.Refusal)}, nil
	})
}

// refusingCommands says how each command that can be refused asks its question.
var refusingCommands = map[string]asker{
	"report": askReport, "contrast": comparing(query.Contrast), "interaction": askInteraction,
	"penalty": comparing(query.Penalty), "blocks": comparing(query.Blocks),
	"decompose": comparing(query.Decomposition), "rank": askRank,
}

// checkOther lists the findings of another command by asking its question, so that they are exactly those that
// refuse it.
func checkOther(c *cli.Context) error {
	out, err := readOutput(c)
	if err != nil {
		return err
	}
	args, err := arrange(c.App, c.Args().Slice())
	if err != nil || args == nil || refusingCommands[args[0]] == nil {
		return record.Usagef("check takes only flags or, after --, a whole command, one of: %s; for a file, "+
			"ingest it first",
			strings.Join(slices.Sorted(maps.Keys(refusingCommands)), ", "))
	}
	for _, name := range c.LocalFlagNames() {
		switch name {
		case "db", "benchmark": // where the other command names them too, its own come later and win
			args = slices.Insert(args, 1, dashed(name), c.String(name))
		case "format", "output", "o":
		default:
			return record.Usagef("%s belongs to check itself; with a command after --, "+
				"give that command its own flags", dashed(name))
		}
	}
	other, err := parseCommand(c, args)
	if err != nil {
		return err
	}
	_, err = answerOf(other, readFilesOrWarehouse, refusingCommands[args[0]], true)
	refusal, refused := errors.AsType[*audit.Refusal](err)
	if err != nil && !refused {
		return err
	}
	return cmp.Or(out.print(present.Findings(refusal)), ifRefused(refusal))
}

// parseCommand reads a command line that arrange has put in order, without running it.
func parseCommand(c *cli.Context, args []string) (*cli.Context, error) {
	command, flags := c.App.Command(args[0]), flag.NewFlagSet(args[0], flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for _, f := range command.Flags {
		if err := f.Apply(flags); err != nil {
			return nil, err
		}
	}
	parsed := cli.NewContext(c.App, flags, nil)
	parsed.Context, parsed.Command = c.Context, command
	if err := flags.Parse(args[1:]); err != nil {
		return nil, command.OnUsageError(parsed, err, false)
	}
	return parsed, nil
}
