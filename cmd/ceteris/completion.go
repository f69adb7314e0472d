package main

import (
	"fmt"
	"io"
	"slices"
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
func printCompletion(c *cli.Context) error {
	var script strings.Builder
	switch strings.Join(c.Args().Slice(), " ") {
	case "bash":
		writeBashCompletion(&script, c.App)
	case "zsh":
		script.WriteString(zshPreamble)
		writeBashCompletion(&script, c.App)
	case "fish":
		writeFishCompletion(&script, c.App)
	default:
		return record.Usagef("name one shell: bash, zsh or fish")
	}
	_, err := io.WriteString(c.App.Writer, script.String())
	return err
}

// fixedArguments are the words that can follow a command, if they are a fixed set.
func fixedArguments(c *cli.Command) string {
	if strings.Contains(c.ArgsUsage, "|") {
		return strings.ReplaceAll(c.ArgsUsage, "|", " ")
	}
	return strings.Join(commandNames(c), " ")
}

// flagsUnder are the flags of a command and its subcommands, one of each name.
func flagsUnder(c *cli.Command) (flags []cli.Flag) {
	for _, part := range withSubcommands([]*cli.Command{c}) {
		for _, f := range part.Flags {
			if !slices.ContainsFunc(flags, func(seen cli.Flag) bool { return seen.Names()[0] == f.Names()[0] }) {
				flags = append(flags, f)
			}
		}
	}
	return flags
}

// zshPreamble lets zsh run the script for bash.
const zshPreamble = `autoload -U +X compinit bashcompinit
(( $+functions[compdef] )) || compinit
bashcompinit
`

const bashScript = `_ceteris() {
  local word="${COMP_WORDS[COMP_CWORD]}" previous="${COMP_WORDS[COMP_CWORD-1]}" words=
  case "${COMP_WORDS[1]} $previous" in
%s    "help help") words="%s ` + sharedTopic + `" ;;
    *\ ceteris|*/ceteris) words="%[2]s" ;;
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

func writeBashCompletion(w io.Writer, app *cli.App) {
	var values, flags strings.Builder
	for _, c := range app.Commands {
		offer := func(previous, words string) {
			if words != "" {
				fmt.Fprintf(&values, "    %q) words=%q ;;\n", c.Name+" "+previous, words)
			}
		}
		offer(c.Name, fixedArguments(c))
		for _, f := range flagsUnder(c) {
			offer(dashed(f.Names()[0]), fixedValues(f))
		}
		names := append(dashedNames(flagsUnder(c)), "--help")
		fmt.Fprintf(&flags, "      %s) words=%q ;;\n", c.Name, strings.Join(names, " "))
	}
	fmt.Fprintf(w, bashScript, &values, fixedArguments(&cli.Command{Subcommands: app.Commands}), &flags)
}

func fixedValues(f cli.Flag) string {
	if fixed, isFixed := f.(chooser); isFixed {
		return strings.Join(fixed.Choices(), " ")
	}
	return ""
}

// writeFishCompletion stands in for the library's, which offers no values.
func writeFishCompletion(w io.Writer, app *cli.App) {
	escape := strings.NewReplacer(`\`, `\\`, `'`, `\'`, "`", "").Replace
	for _, c := range app.Commands {
		fmt.Fprintf(w, "complete -c ceteris -n __fish_use_subcommand -f -a %s -d '%s'\n", c.Name, escape(c.Usage))
		under := "complete -c ceteris -n '__fish_seen_subcommand_from " + c.Name + "'"
		if words := fixedArguments(c); words != "" {
			fmt.Fprintf(w, "%s -a '%s'\n", under, words)
		}
		for _, f := range flagsUnder(c) {
			value := ""
			if words := fixedValues(f); words != "" {
				value = " -x -a '" + words + "'"
			} else if f.(cli.DocGenerationFlag).TakesValue() {
				value = " -r"
			}
			fmt.Fprintf(w, "%s -l %s%s -d '%s'\n", under, f.Names()[0], value, escape(usageOf(f)))
		}
	}
}
