package present

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/display"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/setting"
	"ceteris/store/advice"
)

// A LaTeX table goes into a paper, whose readers need to know what was seen, but cannot run the program again.

var (
	sentenceEnd = regexp.MustCompile(`\. +`)
	// advises matches a flag, a command, or one of the ways in which a note tells the author what to do.
	advises = regexp.MustCompile(`(^|\s)(--[a-z]|ceteris [a-z])|^(Check|Give each|Add|Run|Read their|Fits rarely fail) `)
	// aside is where a sentence turns from a fact to a flag.
	aside    = regexp.MustCompile(`(; |, by )[^;]*?(--[a-z]|ceteris [a-z]).*|; say which you report`)
	flagName = regexp.MustCompile(`[\s(]--[a-z]`)
	// namedFlag is the flag that a fact comes from.
	namedFlag = regexp.MustCompile(` \(--[a-z][^()]*\)`)
)

// withoutAdvice keeps what a note says of the data.
func withoutAdvice(note string) string {
	var kept []string
	for _, sentence := range sentenceEnd.Split(strings.TrimSuffix(namedFlag.ReplaceAllString(note, ""), "."), -1) {
		if strings.HasPrefix(sentence, "Departure from the plan") { // a fact, which may name its setting
			sentence = strings.ReplaceAll(sentence, " --", " ")
		}
		if sentence = aside.ReplaceAllString(sentence, ""); sentence != "" && !advises.MatchString(sentence) {
			kept = append(kept, sentence+".")
		}
	}
	return phrase.WithoutDefaults(strings.Join(kept, " "))
}

func tableForReaders(t render.Table) render.Table {
	known := map[string]string{} // most rows repeat a few notes
	facts := func(notes []string) []string {
		return list.NonEmpty(list.Map(notes, func(note string) string {
			if _, seen := known[note]; !seen {
				known[note] = withoutAdvice(note)
			}
			return known[note]
		})...)
	}
	t.Remarks = facts(t.Remarks)
	t.Rows = list.Map(t.Rows, func(row render.Row) render.Row {
		row.Notes, row.CellNotes, row.Cells = facts(row.Notes), maps.Clone(row.CellNotes), slices.Clone(row.Cells)
		for j, notes := range row.CellNotes {
			row.CellNotes[j] = facts(notes)
		}
		for j := range row.Cells {
			row.Cells[j].Text = phrase.WithoutDefaults(row.Cells[j].Text)
		}
		return row
	})
	return t
}

// listForReaders takes the advice out of a report's list. Items with no flag, such as references, stay as they are.
func listForReaders(items render.List) render.List {
	return list.NonEmpty(list.Map(items, func(item string) string {
		return list.Either(flagName.MatchString(item), withoutAdvice(item), item)
	})...)
}

// wordsForReaders rewrites what follows the tables of a fragment, and becomes their notes.
func wordsForReaders(block render.Block, c query.Context, names *display.File) []render.Block {
	var sentences []string
	switch b := block.(type) {
	case render.Paragraph:
		sentences = []string{withoutAdvice(string(b))}
	case render.List:
		sentences = list.Map(b, withoutAdvice)
	case render.Pasteable:
		sentences = []string{selectionInWords(c.Selection, names)}
	default:
		return []render.Block{block}
	}
	text := list.Join(" ", sentences...)
	return list.When[render.Block](text != "", render.Paragraph(text))
}

// selectionInWords is "Selection: strategy early, late; snr=high." The metrics need no mention, as they head the table.
func selectionInWords(selection []advice.Choice, names *display.File) string {
	selection = list.Filter(selection, func(c advice.Choice) bool { return c.Name != setting.Metric })
	clauses := list.Map(selection, func(c advice.Choice) string {
		if c.Name != setting.Where {
			labels := list.Map(c.Values, func(label string) string { return names.Label(string(c.Name), label) })
			return strings.ReplaceAll(string(c.Name), "_", " ") + " " + strings.Join(labels, ", ")
		}
		return strings.Join(list.Map(c.Values, func(clause string) string {
			if name, label, found := strings.Cut(clause, "="); found {
				return names.Name(name) + "=" + names.Label(name, label)
			}
			return clause
		}), ", ")
	})
	return list.Either(len(clauses) == 0, "", "Selection: "+strings.Join(clauses, "; ")+".")
}

// Caption adds to a figure's caption what the notes of its question say of the data. The context is that of the copy
// that people see.
func Caption(caption string, c query.Context, names *display.File) string {
	notes := list.Map(c.Notes, func(note advice.Text) string { return withoutAdvice(note.Spelled(advice.AsFlags)) })
	// The picture shows which models and conditions were chosen, but not which replicates.
	var unseen advice.Choice
	roles := []advice.Name{setting.Family, setting.Strategy, setting.NoiseBlock, setting.Metric}
	for _, choice := range list.Filter(c.Selection, func(c advice.Choice) bool { return c.Name == setting.Where }) {
		unseen = setting.Where.To(list.Filter(choice.Values, func(clause string) bool {
			name, _, _ := strings.Cut(clause, "=")
			return !slices.Contains(c.Factors, names.Name(name)) && !slices.Contains(roles, advice.Name(name))
		})...)
	}
	selection := selectionInWords(list.When(unseen.Values != nil, unseen), names)
	return list.Join(" ", slices.Concat([]string{caption}, notes, []string{selection})...)
}
