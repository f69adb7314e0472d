package phrase

import (
	"cmp"
	"slices"
	"strings"

	"ceteris/cmd/internal/list"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/query/infer"
	"ceteris/query/setting"
	"ceteris/store/advice"
)

// longestFootnote is where a footnote stops naming more cells that show the same thing.
const longestFootnote = 400

// Footnotes words a row's caveats, one to a code.
func Footnotes(caveats []query.Caveat) []string {
	return list.Map(list.GroupBy(caveats, func(c query.Caveat) infer.Code { return c.Code }),
		func(alike []query.Caveat) (text string) {
			for _, c := range alike {
				if note := Spelled(c.Note); len(text) < longestFootnote && !strings.Contains(text, note) {
					text = list.Join(" ", text, note)
				}
			}
			accept := advice.AsFlags(setting.Accept.To(string(alike[0].Code)))
			switch {
			case slices.ContainsFunc(alike, query.Caveat.Withholds):
				return "Verdict withheld. " + text + " If the data is truly so, add " + accept + "."
			case slices.ContainsFunc(alike, func(c query.Caveat) bool { return c.Accepted }):
				return "Tested despite a doubt, by " + accept + ". " + text
			}
			return text
		})
}

// HasCaveat reports whether a row carries a caveat with this code.
func HasCaveat(e *query.Estimate, code infer.Code) bool {
	return slices.ContainsFunc(e.Caveats, func(c query.Caveat) bool { return c.Code == code })
}

// codes lists the codes of those caveats that are wanted, as a field has them.
func codes(caveats []query.Caveat, wanted func(query.Caveat) bool) (text string) {
	for i, c := range caveats {
		if wanted(c) && !slices.ContainsFunc(caveats[:i], func(earlier query.Caveat) bool {
			return earlier.Code == c.Code && wanted(earlier)
		}) {
			text += list.Either(text == "", "", ";") + string(c.Code)
		}
	}
	return text
}

// CaveatCodes lists the codes of all the caveats.
func CaveatCodes(caveats []query.Caveat) string {
	return codes(caveats, func(query.Caveat) bool { return true })
}

// AcceptedCodes lists the codes of the doubts that the user accepted.
func AcceptedCodes(caveats []query.Caveat) string {
	return codes(caveats, func(c query.Caveat) bool { return c.Accepted })
}

// Beside CSV, more reasons than this would bury the other remarks.
const reasonsShown = 8

// Reasons is why some rows have no verdict, for those who get only the codes.
func Reasons[T any](rows []T, caveatsOf func(*T) []query.Caveat) (lines []string) {
	for i := 0; i < len(rows) && len(lines) < reasonsShown; i++ {
		blocking := list.Filter(caveatsOf(&rows[i]), func(c query.Caveat) bool {
			return c.Withholds() || c.Code == infer.CannotReject
		})
		for _, note := range Footnotes(blocking) {
			lines = append(lines, list.When(!slices.Contains(lines, note), note)...)
		}
	}
	return lines
}

// EstimateCaveats is a row's caveats.
func EstimateCaveats(e *query.Estimate) []query.Caveat { return e.Caveats }

// Finding is a finding in words.
func Finding(f *audit.Finding) string {
	if f.Alike == "" {
		return f.Detail
	}
	return f.Detail + "; " + f.Alike + " (mend one with ceteris amend --relabel)"
}

// caveatWords says what a footnote warns of.
var caveatWords = map[infer.Code]string{
	infer.SingleReplicate:       "a single data set",
	infer.FewReplicates:         "few data sets",
	infer.FewCases:              "few test cases",
	infer.FewClusters:           "few clusters",
	infer.FewSeeds:              "few seeds",
	infer.ClustersDiffer:        "clusters that differ",
	infer.ZeroVariance:          "a difference that never varies",
	infer.CannotReject:          "a test that could show nothing",
	infer.InfluentialReplicate:  "one data set that sways the result",
	infer.Skewed:                "skewed differences",
	infer.UnequalSplits:         "unequal numbers of splits",
	infer.ImplementationDiffers: "implementations that differ",
	infer.RepeatedValue:         "one score that recurs",
	infer.BelowChance:           "scores below chance",
}

// Caveat names a caveat in a few words.
func Caveat(code infer.Code) string {
	return cmp.Or(caveatWords[code], strings.ReplaceAll(string(code), "_", " "))
}
