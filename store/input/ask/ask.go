// Package ask is the one home of the questions that files raise. It only judges: the other
// stages have done all the reading, and a check is a few lines of policy on what they found.
//
// A check must be silent on clean files, since one that cries wolf teaches users to override them
// all. To add one, write a function that returns doubts, list it below, and give it a row in the tests.
package ask

import (
	"cmp"
	"fmt"
	"slices"

	"ceteris/store/advice"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
	"ceteris/store/record"
)

// A check finds one kind of doubt.
type check func(*Facts) []doubt

// ofHeaders need no batch, so they are asked even beside a fault, which they may have caused.
var ofHeaders = []check{severalBenchmarks, readOtherwiseBefore, parentRuns, trainingColumns}

var ofRows = []check{
	recalledRules, unfinishedFits, unclearCodes, zeroFits,
	trainingRows, trainingSplits, mergedFolds, groupedCases, unnamedReplicates, unusedFolders, splitsAsReplicates,
	meltedDescriptors, summaryRows, tornValues, mergedScores, scorelessRows, thousandsInLabels,
	renamedScores, impossibleValues, codesAsScores, unknownDirections, oneCaseSplits, misspeltBlocks,
	censoringAsEvent, misspeltClasses, paddingClasses, classesAsProbabilities,
}

// doubt is a question before it is known whether the user has answered it.
type doubt struct {
	advice.Question
	column string // that it is about, if any
	// The answer "it is as written" accepts the subjects, under the rules of the table in doubt.
	subjects  []string
	rules     *mapping.Rules
	asWritten string // what that means here
}

// mostOfAKind keeps a fault in each of 10,000 files from making as many questions.
const mostOfAKind = 10

// open runs some checks, and returns the doubts that have no answer yet, each once.
func open(f *Facts, checks []check) (doubts []doubt) {
	for _, check := range checks {
		var asked record.Table[string]
		for _, d := range check(f) {
			subjects := list.Keep(d.subjects, func(subject string) bool { return !d.rules.Accepts(subject) })
			if d.subjects != nil && subjects == nil {
				continue
			}
			if subjects != nil {
				d.Answers = append(d.Answers,
					advice.Means("as written: "+d.asWritten, advice.AsWritten.Each(subjects)...))
			}
			if n := len(asked.Rows); n < mostOfAKind && int(asked.Add(fmt.Sprint(d.Answers))) == n {
				doubts = append(doubts, d)
			}
		}
	}
	return doubts
}

func questions(doubts []doubt) advice.Questions {
	return list.Each(doubts, func(d doubt) advice.Question { return d.Question })
}

// Check returns nil if the batch may be stored, and else a fault or all the advice.Questions. It reads
// tasks only to explain a conflict.
func Check(f *Facts, tasks parse.Tasks) error {
	if f.Conflict == nil {
		if err := cmp.Or(checkSpellings(f), checkPositives(f)); err != nil {
			return BesideFault(f, err)
		}
	}
	doubts := open(f, slices.Concat(ofHeaders, ofRows))
	if f.Conflict != nil {
		q, columns := explain(f.Conflict, f.Batch, tasks)
		if !slices.ContainsFunc(doubts, func(d doubt) bool { return slices.Contains(columns, d.column) }) {
			doubts = append(doubts, doubt{Question: q})
		}
	}
	if doubts == nil {
		return nil
	}
	return questions(doubts)
}

// BesideFault adds to a fault the questions that the headers raise.
func BesideFault(f *Facts, fault error) error {
	if doubts := open(f, ofHeaders); doubts != nil {
		return advice.Errorf("%s\n\n%s", fault, questions(doubts))
	}
	return fault
}
