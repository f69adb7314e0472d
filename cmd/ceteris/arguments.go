package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/urfave/cli/v2"

	"ceteris/store/record"
)

// arrange checks a command line and rewrites it as: command, flags, --, arguments. The library would
// take a flag that follows an argument for another argument, --dry-run included.
// If the line asks for help or the version, arrange prints that and returns nothing.
func arrange(app *cli.App, args []string) ([]string, error) {
	if slices.Equal(args, []string{"help", sharedTopic}) {
		printSharedFlags(app.Writer, app)
		return nil, nil
	}
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	}
	if len(args) == 1 && slices.Contains([]string{"--version", "-v", "version"}, args[0]) {
		_, err := fmt.Fprintln(app.Writer, app.Name, app.Version)
		return nil, err
	}
	path, command, rest, err := findCommand(app, args)
	if err != nil {
		return nil, err
	}
	help := func() ([]string, error) {
		if len(path) == 0 {
			printHelp(app.Writer, app)
		} else {
			printCommandHelp(app.Writer, app, command)
		}
		return nil, nil
	}
	if command.Action == nil {
		if slices.ContainsFunc(rest, isHelp) {
			return help()
		}
		return nil, record.Usagef("name a command: %s\n%s --help describes them",
			strings.Join(commandNames(command), ", "), command.HelpName)
	}

	flags, arguments, err := splitWords(command, rest)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return help()
	case err != nil:
		return nil, err
	case len(arguments) > 0 && command.ArgsUsage == "":
		return nil, strayArgument(command, arguments[0])
	}
	return slices.Concat(path, flags, []string{"--"}, expandPatterns(command, arguments)), nil
}

// splitWords parts a command's flags, with their values, from its arguments. It stops at --help.
func splitWords(command *cli.Command, words []string) (flags, arguments []string, err error) {
	var seen []string
	for i := 0; i < len(words); i++ {
		word := words[i]
		switch {
		case word == "--":
			arguments, i = append(arguments, words[i+1:]...), len(words)
		case isHelp(word):
			return nil, nil, flag.ErrHelp
		case !isFlag(word):
			arguments = append(arguments, word)
		default:
			name, _, hasValue := strings.Cut(strings.TrimLeft(word, "-"), "=")
			f := findFlag(command, name)
			if f == nil {
				return nil, nil, unknownFlag(command, name)
			}
			if slices.Contains(seen, f.Names()[0]) && !repeats(f) {
				return nil, nil, record.Usagef("%s is given twice, and takes one value", dashed(name))
			}
			if flags, seen = append(flags, word), append(seen, f.Names()[0]); f.TakesValue() && !hasValue {
				if i++; i == len(words) || strings.HasPrefix(words[i], "--") && findFlag(command, words[i][2:]) != nil {
					return nil, nil, record.Usagef("%s needs a value; see %s --help", dashed(name), command.HelpName)
				}
				flags = append(flags, words[i])
			}
		}
	}
	return append(flags, formatFromEnvironment(command, seen)...), arguments, nil
}

// formatFromEnvironment lets a program ask for JSON without knowing which commands print results. A command that
// cannot write to -o prints none: its --format, if it has one, is about something else.
func formatFromEnvironment(command *cli.Command, given []string) []string {
	format := os.Getenv("CETERIS_FORMAT")
	isChosen := slices.Contains(given, "format") || slices.Contains(given, "output")
	if format == "" || isChosen || findFlag(command, "output") == nil {
		return nil
	}
	return []string{"--format=" + format}
}

func strayArgument(command *cli.Command, word string) error {
	if info, err := os.Stat(word); err == nil && !info.IsDir() {
		return record.Usagef("%s takes only flags, and reads the warehouse; store results with ceteris ingest %s, "+
			"or name a warehouse with --db", command.HelpName, record.ShellWord(word))
	}
	return record.Usagef("%s takes only flags, and %q is not one; see %[1]s --help", command.HelpName, word)
}

// findCommand takes the command's names out of args. Flags, such as --db, may come before them.
func findCommand(app *cli.App, args []string) (path []string, command *cli.Command, rest []string, err error) {
	command = &cli.Command{HelpName: app.Name, Subcommands: app.Commands}
	for i := 0; i < len(args); i++ {
		word := args[i]
		switch {
		case len(command.Subcommands) == 0:
			return path, command, append(rest, args[i:]...), nil
		case isFlag(word):
			if rest = append(rest, word); i+1 < len(args) && takesValue(command, strings.TrimLeft(word, "-")) {
				i++
				rest = append(rest, args[i])
			}
		case command.Command(word) == nil:
			return nil, nil, nil, unknownCommand(command, word)
		default:
			path, command = append(path, word), command.Command(word)
		}
	}
	if i := slices.IndexFunc(rest, isFlag); command.Action == nil && i >= 0 && !isHelp(rest[i]) {
		if guess := nearest(rest[i], []string{"--version", "--help"}); guess != "" {
			return nil, nil, nil, record.Usagef("%s is not a flag here; did you mean ceteris %s?", rest[i], guess)
		}
	}
	return path, command, rest, nil
}

func unknownCommand(parent *cli.Command, word string) error {
	if guess := nearest(word, commandNames(parent)); guess != "" {
		return record.Usagef("there is no command %q; did you mean %s %s?", word, parent.HelpName, guess)
	}
	return record.Usagef("there is no command %q; choose from: %s", word, strings.Join(commandNames(parent), ", "))
}

func commandNames(parent *cli.Command) (names []string) {
	for _, c := range parent.Subcommands {
		names = append(names, c.Name)
	}
	return names
}

func isHelp(word string) bool { return word == "--help" || word == "-h" }

// isFlag leaves "-" for standard input, and a query that opens with an SQL comment, as arguments.
func isFlag(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return len(word) > 1 && word[0] == '-' && !strings.ContainsAny(name, " \n")
}

func findFlag(c *cli.Command, name string) cli.DocGenerationFlag {
	for _, f := range c.Flags {
		if slices.Contains(f.Names(), name) {
			return f.(cli.DocGenerationFlag)
		}
	}
	return nil
}

// takesValue reports whether a flag takes a value in any command under c.
func takesValue(c *cli.Command, name string) bool {
	f := findFlag(c, name)
	return f != nil && f.TakesValue() ||
		slices.ContainsFunc(c.Subcommands, func(sub *cli.Command) bool { return takesValue(sub, name) })
}

func repeats(f cli.Flag) bool {
	list, canRepeat := f.(cli.DocGenerationSliceFlag)
	return canRepeat && list.IsSliceFlag()
}

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}

func flagNames(c *cli.Command) (names []string) {
	for _, f := range c.Flags {
		names = append(names, f.Names()[0])
	}
	return names
}

func unknownFlag(c *cli.Command, name string) error {
	if slices.Contains([]string{"condition", "replicate", "split"}, name) && findFlag(c, "by") != nil {
		return record.Usagef("%s has no flag --%s; select with --where NAME=VALUE, "+
			"as in --where n=100 or --where replicate=3", c.HelpName, name)
	}
	if guess := nearest(name, flagNames(c)); guess != "" {
		return record.Usagef("%s has no flag %s; did you mean %s?", c.HelpName, dashed(name), dashed(guess))
	}
	return record.Usagef("%s has no flag %s; see %s --help", c.HelpName, dashed(name), c.HelpName)
}

// nearest is the name that a word was probably meant to be, or "".
func nearest(word string, names []string) string {
	best, limit := "", 1+len(word)/3
	for _, name := range names {
		distance := levenshtein.ComputeDistance(strings.ToLower(word), name)
		if len(word) >= 3 && strings.HasPrefix(name, word) {
			distance = min(distance, 1)
		}
		if distance <= min(limit, 3) && len(word) > 1 {
			best, limit = name, distance-1
		}
	}
	return best
}

// typedArguments is the key, in the app's metadata, of the command line as it was typed.
const typedArguments = "arguments"

// commandLine is what a run records of how it was called.
func commandLine(c *cli.Context) string {
	return shellLine(c.App.Metadata[typedArguments].([]string))
}

func shellLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = record.ShellWord(word)
	}
	return strings.Join(quoted, " ")
}
