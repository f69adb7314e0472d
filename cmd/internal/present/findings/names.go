package findings

import (
	"strings"
	"unicode/utf8"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
)

// Namer returns the function that words a line's names in one dimension, in about so many characters: "svm and
// forest", "all 5", "all but svm" or, starting from the largest effect, "svm, forest and 9 more".
func (t Table) Namer(dimension, room int) func(Line) string {
	all := t.labels(dimension)
	if dimension > 0 && t.Dimensions[dimension-1].Kind == Side && t.Dimensions[dimension].Kind == Side {
		all = t.labels(dimension - 1) // both sides have the same levels
	}
	fits := func(text string) bool { return utf8.RuneCountInString(text) <= room }
	return func(l Line) string {
		names, named := l.Names[dimension], map[string]bool{}
		for _, name := range names {
			named[name] = true
		}
		others := list.Filter(all, func(label string) bool { return !named[label] })
		inOrder := phrase.InWords(list.Filter(all, func(label string) bool { return named[label] }))
		switch but := "all but " + phrase.InWords(others); {
		case len(names) > 2 && len(others) == 0:
			return "all " + phrase.Whole(len(all))
		case len(names) <= 2 || fits(inOrder):
			return inOrder
		case len(others) == 1 && t.Dimensions[dimension].Kind == Side: // a level is never compared with itself
			return "all " + phrase.Whole(len(names)) + " others"
		case len(others) < len(names) && fits(but) && t.Dimensions[dimension].Kind != Side:
			return but
		}
		first := func(n int) string {
			return strings.Join(names[:n], ", ") + " and " + phrase.Whole(len(names)-n) + " more"
		}
		shown := 1
		for shown < len(names)-2 && fits(first(shown+1)) {
			shown++
		}
		return first(shown)
	}
}
