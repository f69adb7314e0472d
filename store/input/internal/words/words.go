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
	// Resampled scores are on held-out data too: cross-validated, out of fold, out of bag, or on other data.
	Resampled Set = "cv crossval xval oof oob oos loo loocv external"
)

// Spread is the words for how much scores vary.
const Spread Set = "std stdev stddev sd se sem stderr deviation var variance"

// SaysHeldOut is true of what may stand beside a metric's name to say that it is on held-out data and no more,
// as in best_val or (test).
func SaysHeldOut(affix string) bool {
	const telling, fillers = HeldOut + " " + Resampled, Set("best final last mean avg score set")
	found := In(affix)
	isOther := func(word string) bool { return !telling.Has(word) && !fillers.Has(word) }
	return telling.Has(strings.Join(found, "_")) ||
		slices.ContainsFunc(found, telling.Has) && !slices.ContainsFunc(found, isOther)
}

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
