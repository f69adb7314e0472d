package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"ceteris/query"
	"ceteris/query/setting"
)

// settingFlags are the flags of the settings that a command takes.
func settingFlags(command query.Commands) (flags []cli.Flag) {
	for _, s := range query.Settings {
		name, help := s.Name.Flag(), s.HelpFor(command)
		switch {
		case s.Commands&command == 0:
		case s.Form == query.Switch:
			flags = append(flags, switchFlag(s.Category, name, help))
		case s.Form == query.List && s.Choices != nil:
			flags = append(flags, choicesFlag(s.Category, name, help, s.Choices...))
		case s.Form == query.List:
			flags = append(flags, listFlag(s.Category, name, help))
		case s.Choices != nil:
			flags = append(flags, choiceFlag(s.Category, name, help, s.Choices...))
		default:
			flags = append(flags, textFlag(s.Category, name, help))
		}
	}
	return flags
}

// questionFlags are a command's settings, its other flags, and those that all results take.
func questionFlags(command query.Commands, others ...cli.Flag) []cli.Flag {
	return slices.Concat(settingFlags(command), others, outputFlags(tableFormats), warehouseFlags("the only one"))
}

// comparisonFlags are those of a command whose rows are estimates.
func comparisonFlags(command query.Commands, others ...cli.Flag) []cli.Flag {
	return questionFlags(command, slices.Concat(others, []cli.Flag{expectFlag()}, paperFlags())...)
}

func expectFlag() cli.Flag {
	return choiceFlag(query.InferenceCategory, "expect",
		"exit 4 unless every row shows `VERDICT`: better, non_inferior or equivalent", expectations...)
}

// reportFlags are those that say what a report asks.
func reportFlags() []cli.Flag { return append(settingFlags(query.OnReport), expectFlag()) }

// readQuestion reads whichever settings a command has. The query checks their values, as it does a plan's.
func readQuestion(c *cli.Context) query.Question {
	q := query.Question{Benchmark: benchmarkName(c), Settings: setting.Values{}}
	for _, s := range query.Settings {
		switch name := s.Name.Flag(); {
		case !c.IsSet(name):
		case s.Form == query.List:
			q.Settings[s.Name] = c.StringSlice(name)
		default:
			q.Settings[s.Name] = []string{c.String(name)}
		}
	}
	return q
}
