// Package words recognises the usual words in labels and in the names of columns.
package words

import (
	"slices"
	"strings"
	"unicode"

	"ceteris/store/record"
)

// Set is some folded labels or names, with spaces between them.
type Set string

// What programs call the parts of a data set.
const (
	Training Set = `train training trn train_set training_set trainset train_data training_data cv_train in_sample
		insample apparent resubstitution`
	Test Set = `test testing tst test_set testset test_data holdout hold_out held_out heldout
		out_of_sample assessment`
	Tuning  Set = "val valid validation validation_set cv_val dev"
	HeldOut     = Test + " " + Tuning + " eval"
)

// Has reports whether a text, once folded, is in the set.
func (s Set) Has(text string) bool {
	folded := record.Name(text)
	return folded != "" && strings.Contains(string(s), folded) && slices.Contains(strings.Fields(string(s)), folded)
}

// FoundIn reports whether some word of a label is in the set.
func (s Set) FoundIn(label string) bool { return slices.ContainsFunc(In(label), s.Has) }

// In divides a label into its runs of letters.
func In(label string) []string {
	return strings.FieldsFunc(label, func(r rune) bool { return !unicode.IsLetter(r) })
}
