package main

import (
	"cmp"
	"iter"
	"slices"

	"github.com/urfave/cli/v2"
)

// The page of the flags that many commands take.
const (
	sharedTopic = "flags"
	sharedPage  = "ceteris help " + sharedTopic
)

func helpPage(c *cli.Command) string { return c.HelpName + " --help" }

// flagPages says which page of help describes each flag, so that no description is given twice. A flag is shared
// by the commands that give it the same category and usage. If they are two, the later one describes it, since
// report, which comes first, borrows from all. If they are more, the shared page does. A flag with no category
// is each command's own, and so is a rarer wording of a shared one.
type flagPages struct {
	page   map[flagText]string
	shared []cli.Flag
}

type flagText struct{ category, name, usage string }

func textOf(f cli.Flag) flagText { return flagText{categoryOf(f), f.Names()[0], usageOf(f)} }

func categoryOf(f cli.Flag) string { return f.(cli.CategorizableFlag).GetCategory() }

func usageOf(f cli.Flag) string { return f.(cli.DocGenerationFlag).GetUsage() }

func pagesOfFlags(app *cli.App) flagPages {
	var all []cli.Flag
	takers := map[flagText][]*cli.Command{}
	for _, c := range withSubcommands(app.Commands) {
		for _, f := range c.Flags {
			if categoryOf(f) != "" {
				all, takers[textOf(f)] = append(all, f), append(takers[textOf(f)], c)
			}
		}
	}
	pages := flagPages{page: map[flagText]string{}}
	for _, namesakes := range grouped(all, func(f cli.Flag) string { return categoryOf(f) + " " + f.Names()[0] }) {
		commonest := slices.MaxFunc(namesakes, func(a, b cli.Flag) int {
			return len(takers[textOf(a)]) - len(takers[textOf(b)])
		})
		if commands := takers[textOf(commonest)]; len(commands) > 2 {
			pages.page[textOf(commonest)], pages.shared = sharedPage, append(pages.shared, commonest)
		} else {
			pages.page[textOf(commonest)] = helpPage(commands[len(commands)-1])
		}
	}
	return pages
}

// sort gives a command's flags by the page that describes them, its own first.
func (p flagPages) sort(c *cli.Command) iter.Seq2[string, []cli.Flag] {
	pageOf := func(f cli.Flag) string { return cmp.Or(p.page[textOf(f)], helpPage(c)) }
	isOwn := func(f cli.Flag) bool { return pageOf(f) == helpPage(c) }
	own := slices.DeleteFunc(slices.Clone(c.Flags), func(f cli.Flag) bool { return !isOwn(f) })
	return grouped(append(own, slices.DeleteFunc(slices.Clone(c.Flags), isOwn)...), pageOf)
}

func withSubcommands(commands []*cli.Command) (all []*cli.Command) {
	for _, c := range commands {
		all = append(append(all, c), withSubcommands(c.Subcommands)...)
	}
	return all
}

// grouped gathers flags by a key, in the order in which the keys first appear.
func grouped(flags []cli.Flag, key func(cli.Flag) string) iter.Seq2[string, []cli.Flag] {
	var keys []string
	groups := map[string][]cli.Flag{}
	for _, f := range flags {
		if groups[key(f)] == nil {
			keys = append(keys, key(f))
		}
		groups[key(f)] = append(groups[key(f)], f)
	}
	return func(yield func(string, []cli.Flag) bool) {
		for _, k := range keys {
			if !yield(k, groups[k]) {
				return
			}
		}
	}
}

func dashedNames(flags []cli.Flag) (names []string) {
	for _, f := range flags {
		names = append(names, dashed(f.Names()[0]))
	}
	return names
}
