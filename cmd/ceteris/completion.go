package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"ceteris/store/record"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", Category: setup, ArgsUsage: "bash|zsh|fish",
		Usage: "print a script that completes commands and flags in your shell",
		UsageText: "source <(ceteris completion bash)\n" +
			"ceteris completion fish > ~/.config/fish/completions/ceteris.fish",
		Action: printCompletion,
	}
}

// printCompletion writes scripts that hold all their words, so that completing never runs ceteris.
func printCompletion(c *cli.Context) (err error) {
	var script string
	switch shell := c.Args().Slice(); strings.Join(shell, " ") {
	case "bash":
		script = bashCompletion(c.App)
	case "zsh":
		script = "autoload -U +X compinit bashcompinit\n(( $+functions[compdef] )) || compinit\nbashcompinit\n" + bashCompletion(c.App)
	case "fish":
		script, err = c.App.ToFishCompletion()
	default:
		err = record.Usagef("name one shell: bash, zsh or fish")
	}
	if err == nil {
		_, err = fmt.Fprint(c.App.Writer, script)
	}
	return err
}

const bashScript = `_ceteris() {
  local word="${COMP_WORDS[COMP_CWORD]}" previous="${COMP_WORDS[COMP_CWORD-1]}" words=
  case "$previous" in
    ceteris|*/ceteris|help) words="%s" ;;
    plan) words="add show" ;;
    completion) words="bash zsh fish" ;;
    --format) words="text csv json markdown latex html parquet" ;;
    --method) words="t bootstrap wilcoxon corrected-t" ;;
    --drop-incomplete) words="replicates splits" ;;
    --expect) words="better non_inferior equivalent" ;;
    --across) words="family strategy" ;;
    --of) words="cell family strategy" ;;
  esac
  if [[ "$word" == -* ]]; then
    case "${COMP_WORDS[1]}" in
%s      *) words="--help --version" ;;
    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _ceteris ceteris
`

func bashCompletion(app *cli.App) string {
	var cases strings.Builder
	for _, c := range app.Commands {
		var flags record.Table[string]
		for _, part := range append([]*cli.Command{c}, c.Subcommands...) {
			for _, name := range append(flagNames(part), "help") {
				flags.Add(dashed(name))
			}
		}
		fmt.Fprintf(&cases, "      %s) words=%q ;;\n", c.Name, strings.Join(flags.Rows, " "))
	}
	return fmt.Sprintf(bashScript, strings.Join(commandNames(&cli.Command{Subcommands: app.Commands}), " "), cases.String())
}
