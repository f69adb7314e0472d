package main

import (
	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/version"
	"ceteris/store/record"
)

const release = version.Number

// Categories of commands, as help heads them.
const (
	asking  = "Ask"
	keeping = "Keep results"
	setup   = "Set up"
)

// commands lists every command. To add one, write its file and name it here.
func commands() []*cli.Command {
	return []*cli.Command{
		reportCommand(), contrastCommand(), interactionCommand(), penaltyCommand(), blocksCommand(), decomposeCommand(),
		rankCommand(), cellsCommand(), checkCommand(), sqlCommand(),
		ingestCommand(), planCommand(), runsCommand(), retractCommand(), amendCommand(), rescoreCommand(),
		mergeCommand(), exportCommand(), verifyCommand(),
		completionCommand(),
	}
}

// The library would write out every flag's help at each start, though help.go has its own.
func init() { cli.FlagStringer = func(cli.Flag) string { return "" } }

func newApp(args []string) *cli.App {
	app := &cli.App{
		Name:     "ceteris",
		Usage:    "compare benchmark results, all else held equal",
		Version:  version.Full(),
		Commands: commands(),
		Metadata: map[string]any{typedArguments: args},

		DisableSliceFlagSeparator: true, // labels may hold commas
		HideHelp:                  true, // arrange answers --help and --version
		HideVersion:               true,
		ExitErrHandler:            func(*cli.Context, error) {}, // run chooses the exit code
	}
	app.Setup()
	var prepare func(parent string, all []*cli.Command)
	prepare = func(parent string, all []*cli.Command) {
		for _, c := range all {
			c.HelpName, c.HideHelp = parent+" "+c.Name, true
			c.OnUsageError = func(_ *cli.Context, err error, _ bool) error {
				return record.Usagef("%v; see %s --help", err, c.HelpName)
			}
			prepare(c.HelpName, c.Subcommands)
		}
	}
	prepare(app.Name, app.Commands)
	return app
}
