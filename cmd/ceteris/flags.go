package main

import "github.com/urfave/cli/v2"

func textFlag(category, name, usage string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage, Category: category}
}

func listFlag(category, name, usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: usage, Category: category, KeepSpace: true}
}

func switchFlag(category, name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, Category: category}
}

// chooser is a flag with a fixed set of values, which a shell can complete.
type chooser interface{ Choices() []string }

type choices []string

func (c choices) Choices() []string { return c }

type oneChoice struct {
	*cli.StringFlag
	choices
}

type manyChoices struct {
	*cli.StringSliceFlag
	choices
}

// choiceFlag takes one of some values. Whatever reads it refuses the others.
func choiceFlag[T ~string](category, name, usage string, values ...T) cli.Flag {
	return oneChoice{textFlag(category, name, usage).(*cli.StringFlag), converted[string](values)}
}

// choicesFlag is a choiceFlag that repeats.
func choicesFlag[T ~string](category, name, usage string, values ...T) cli.Flag {
	return manyChoices{listFlag(category, name, usage).(*cli.StringSliceFlag), converted[string](values)}
}

func converted[To, From ~string](values []From) (all []To) {
	for _, value := range values {
		all = append(all, To(value))
	}
	return all
}
