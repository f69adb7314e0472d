package prose

import (
	"fmt"
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/query"
	"ceteris/query/infer"
	"ceteris/query/setting"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// tooLittleToTest is the caveats that leave a row without a verdict, and whose notes say what would give one.
var tooLittleToTest = []infer.Code{
	infer.SingleReplicate, infer.FewCases, infer.FewClusters, infer.FewSeeds, infer.ClustersDiffer, infer.CannotReject,
}

// reservations is each thing that a reader of the answers alone would miss.
func (r study) reservations() []string {
	rows := r.estimates()
	substituted := len(list.Filter(rows, view.WasSubstituted))
	return slices.Concat(r.losses(rows),
		list.When(substituted > 0, "Failed fits were given a fallback's score in "+
			phrase.Share(substituted, len(rows), "estimate")+", but are left out of each model's own mean."),
		r.caveats(rows))
}

// caveats has a sentence for each reason why rows have no verdict, and one for all the lesser warnings.
func (r study) caveats(rows []*estimate) (sentences []string) {
	var caveats []query.Caveat
	for _, e := range rows {
		caveats = append(caveats, e.Caveats...)
	}
	for i := 0; r.Rankings != nil && i < len(r.Rankings.Rankings); i++ {
		caveats = append(caveats,
			list.Filter(r.Rankings.Rankings[i].Caveats, func(c query.Caveat) bool { return c.Doubt })...)
	}
	type kind struct {
		infer.Code
		doubt bool
	}
	kindOf := func(c query.Caveat) kind { return kind{c.Code, c.Doubt} }
	var lesser []string
	for _, same := range list.GroupBy(caveats, kindOf) {
		first := same[0]
		carrying := list.Filter(rows, func(e *estimate) bool {
			return slices.ContainsFunc(e.Caveats, func(c query.Caveat) bool { return kindOf(c) == kindOf(first) })
		})
		untested := len(list.Filter(carrying, func(e *estimate) bool { return e.Verdict == query.NotTested }))
		which := list.Either(len(carrying) > 0, phrase.Share(len(carrying), len(rows), "estimate"), "the ranking")
		note, accept := phrase.Spelled(first.Note), advice.AsFlags(setting.Accept.To(string(first.Code)))
		switch {
		case first.Withholds():
			sentences = append(sentences,
				fmt.Sprintf("The verdict is withheld for %s. %s If the data is truly so, add %s.", which, note, accept))
		case first.Accepted:
			sentences = append(sentences, fmt.Sprintf("A doubt was accepted for %s, by %s. %s", which, accept, note))
		case slices.Contains(tooLittleToTest, first.Code) && untested > 0:
			sentences = append(sentences,
				fmt.Sprintf("There is no test for %s. %s", phrase.Share(untested, len(rows), "estimate"), note))
		case first.Code != infer.DroppedFits && first.Code != infer.SubstitutedFits:
			words := phrase.Caveat(first.Code)
			lesser = append(lesser, words+" ("+record.Count(len(carrying), "estimate")+")")
		}
	}
	return append(sentences, list.When(len(lesser) > 0, "Footnotes warn of "+phrase.InWords(lesser)+".")...)
}
