package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"
)

// printHelp describes the program. The library's own help can neither keep flags in the order
// declared nor leave out their noise.
func printHelp(w io.Writer, app *cli.App) {
	fmt.Fprintf(w, "%s: %s\n\nUsage: %[1]s COMMAND [ARGUMENT...] [FLAG...]\n", app.Name, app.Usage)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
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

ceteris COMMAND --help describes a command; ceteris --version prints the version.
Exit codes: 0 done, 1 bad input or failure, 2 usage, 3 refused, 4 --expect not met.
`

const helpWidth = 100

// printCommandHelp gives a line of purpose, examples to paste (the command's UsageText), and the flags.
func printCommandHelp(w io.Writer, c *cli.Command) {
	fmt.Fprintf(w, "%s: %s\n\nUsage: %s [FLAG...]\n", c.HelpName, c.Usage, strings.TrimSpace(c.HelpName+" "+c.ArgsUsage))
	if c.Description != "" {
		fmt.Fprintf(w, "\n%s\n", wrap(c.Description, helpWidth, "\n"))
	}
	fmt.Fprintf(w, "\nExamples:\n  %s\n", strings.ReplaceAll(c.UsageText, "\n", "\n  "))

	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if len(c.Subcommands) > 0 {
		fmt.Fprint(table, "\nCommands:\n")
	}
	for _, sub := range c.Subcommands {
		fmt.Fprintf(table, "  %s\t%s\n", sub.Name, sub.Usage)
	}
	var categories []string
	lines := map[string][]string{}
	for _, f := range c.Flags {
		category := f.(cli.CategorizableFlag).GetCategory()
		if !slices.Contains(categories, category) {
			categories = append(categories, category)
		}
		lines[category] = append(lines[category], describeFlag(f.(cli.DocGenerationFlag)))
	}
	for _, category := range categories {
		heading := category
		if heading == "" {
			heading = "Flags"
		}
		fmt.Fprintf(table, "\n%s:\n%s\n", heading, strings.Join(lines[category], "\n"))
	}
	_ = table.Flush() // as above
}

// describeFlag takes the placeholder from the `quoted` words of the flag's usage.
func describeFlag(f cli.DocGenerationFlag) string {
	var names []string
	for _, name := range f.Names() {
		names = append(names, dashed(name))
	}
	synopsis, usage := strings.Join(names, ", "), f.GetUsage()
	if parts := strings.SplitN(usage, "`", 3); len(parts) == 3 {
		synopsis, usage = synopsis+" "+parts[1], strings.Join(parts, "")
	}
	if repeats(f) {
		synopsis += " ..."
	}
	return "  " + synopsis + "\t" + wrap(usage, helpWidth-32, "\n\t")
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
