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
