package present

import (
	"slices"
	"strings"

	"ceteris/query"
	"ceteris/query/infer"
	"ceteris/query/setting"
)

// longestFootnote is where a footnote stops naming more cells that show the same thing.
const longestFootnote = 400

// footnotes words a row's caveats, one to a code.
func footnotes(caveats []query.Caveat) []string {
	return mapped(groupBy(caveats, func(c query.Caveat) infer.Code { return c.Code }),
		func(alike []query.Caveat) (text string) {
			for _, c := range alike {
				if note := spelled(c.Note); len(text) < longestFootnote && !strings.Contains(text, note) {
					text = joined(" ", text, note)
				}
			}
			accept := AsFlags(setting.Accept.To(string(alike[0].Code)))
			switch {
			case slices.ContainsFunc(alike, query.Caveat.Withholds):
				return "Verdict withheld. " + text + " If the data is truly so, add " + accept + "."
			case slices.ContainsFunc(alike, func(c query.Caveat) bool { return c.Accepted }):
				return "Tested despite a doubt, by " + accept + ". " + text
			}
			return text
		})
}

func hasCaveat(e *estimate, code infer.Code) bool {
	return slices.ContainsFunc(e.Caveats, func(c query.Caveat) bool { return c.Code == code })
}

// codes lists the codes of those caveats that are wanted, as a field has them.
func codes(caveats []query.Caveat, wanted func(query.Caveat) bool) (list string) {
	for i, c := range caveats {
		if wanted(c) && !slices.ContainsFunc(caveats[:i], func(earlier query.Caveat) bool {
			return earlier.Code == c.Code && wanted(earlier)
		}) {
			list += either(list == "", "", ";") + string(c.Code)
		}
	}
	return list
}

func caveatCodes(caveats []query.Caveat) string {
	return codes(caveats, func(query.Caveat) bool { return true })
}

func acceptedCodes(caveats []query.Caveat) string {
	return codes(caveats, func(c query.Caveat) bool { return c.Accepted })
}

// Beside CSV, more reasons than this would bury the other remarks.
const reasonsShown = 8

// reasons is why some rows have no verdict, for those who get only the codes.
func reasons[T any](rows []T, caveatsOf func(*T) []query.Caveat) (lines []string) {
	for i := 0; i < len(rows) && len(lines) < reasonsShown; i++ {
		blocking := filtered(caveatsOf(&rows[i]), func(c query.Caveat) bool {
			return c.Withholds() || c.Code == infer.CannotReject
		})
		for _, note := range footnotes(blocking) {
			lines = append(lines, when(!slices.Contains(lines, note), note)...)
		}
	}
	return lines
}

func estimateCaveats(e *estimate) []query.Caveat { return e.Caveats }
