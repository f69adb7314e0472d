package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"
)

// printHelp describes the program. The library's own help can neither keep flags in the order
// declared nor leave out their noise.
func printHelp(w io.Writer, app *cli.App) {
	fmt.Fprintf(w, "%s: %s\n\nUsage: %[1]s COMMAND [ARGUMENT...] [FLAG...]\n", app.Name, app.Usage)
	table := newHelpTable(w)
	for i, c := range app.Commands {
		if i == 0 || c.Category != app.Commands[i-1].Category {
			fmt.Fprintf(table, "\n%s:\n", c.Category)
		}
		fmt.Fprintf(table, "  %s\t%s\n", c.Name, c.Usage)
	}
	_ = table.Flush() // help that cannot be printed has nowhere to be reported
	fmt.Fprint(w, closingHelp)
}

const closingHelp = `
Examples:
  ceteris ingest results.csv --condition n
  ceteris contrast --baseline block_a

ceteris COMMAND --help describes a command, and ceteris help flags those that commands share.
ceteris --version prints the version.
` + exitCodes + "\n"

const exitCodes = "Exit codes: 0 done, 1 bad input or failure, 2 usage, 3 refused, 4 --expect not met."

const helpWidth = 100

// printCommandHelp gives a line of purpose, examples to paste (the command's UsageText), and the flags. It only names
// those that another page describes.
func printCommandHelp(w io.Writer, app *cli.App, c *cli.Command) {
	fmt.Fprintf(w, "%s: %s\n\nUsage: %s [FLAG...]\n", c.HelpName, c.Usage, synopsis(c))
	if c.Description != "" {
		fmt.Fprintf(w, "\n%s\n", wrap(c.Description, helpWidth, "\n"))
	}
	fmt.Fprintf(w, "\nExamples:\n  %s\n", strings.ReplaceAll(c.UsageText, "\n", "\n  "))

	table := newHelpTable(w)
	if len(c.Subcommands) > 0 {
		fmt.Fprint(table, "\nCommands:\n")
	}
	for _, sub := range c.Subcommands {
		fmt.Fprintf(table, "  %s\t%s\n", sub.Name, sub.Usage)
	}
	for page, flags := range pagesOfFlags(app).sort(c) {
		if page == helpPage(c) {
			describeFlags(table, flags)
			continue
		}
		fmt.Fprintf(table, "\nDescribed by %s:\n", page)
		for category, flags := range grouped(flags, categoryOf) {
			names := strings.Join(dashedNames(flags), " ")
			fmt.Fprintf(table, "  %s\t%s\n", category, wrap(names, helpWidth-20, "\n\t"))
		}
	}
	_ = table.Flush() // as above
}

// printSharedFlags describes the flags that many commands take.
func printSharedFlags(w io.Writer, app *cli.App) {
	fmt.Fprint(w, "Flags that commands share. A command's --help names those that it takes.\n")
	table := newHelpTable(w)
	describeFlags(table, pagesOfFlags(app).shared)
	_ = table.Flush() // as above
}

func newHelpTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

func synopsis(c *cli.Command) string { return strings.TrimSpace(c.HelpName + " " + c.ArgsUsage) }

func describeFlags(table io.Writer, flags []cli.Flag) {
	for category, flags := range grouped(flags, categoryOf) {
		fmt.Fprintf(table, "\n%s:\n", cmp.Or(category, "Flags"))
		for _, f := range flags {
			fmt.Fprintln(table, describeFlag(f))
		}
	}
}

// describeFlag takes the placeholder from the `quoted` words of the flag's usage.
func describeFlag(f cli.Flag) string {
	var names []string
	for _, name := range f.Names() {
		names = append(names, dashed(name))
	}
	spelling, usage := strings.Join(names, ", "), usageOf(f)
	if parts := strings.SplitN(usage, "`", 3); len(parts) == 3 {
		spelling, usage = spelling+" "+parts[1], strings.Join(parts, "")
	}
	if repeats(f) {
		spelling += " ..."
	}
	return "  " + spelling + "\t" + wrap(usage, helpWidth-32, "\n\t")
}

func wrap(text string, width int, newline string) string {
	var b strings.Builder
	column := 0
	for word := range strings.FieldsSeq(text) {
		if column > 0 && column+1+len(word) > width {
			b.WriteString(newline)
			column = 0
		} else if column > 0 {
			b.WriteByte(' ')
			column++
		}
		b.WriteString(word)
		column += len(word)
	}
	return b.String()
}
