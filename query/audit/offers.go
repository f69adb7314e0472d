package audit

import "ceteris/store/advice"

// Offer is settings that lift all the findings of one code. Unlike a remedy, it asks the same question, and is right
// only if the study is as it supposes.
type Offer struct {
	Code     Code
	Lead     string // such as "If these were never meant to be run, add:"
	Settings []advice.Choice
}

// offers lists those that the question could take, and that are known to work.
func offers(all []*Findings, scope Scope) (found []Offer) {
	if scope.Uncrossed != nil && neverMeant(all) {
		found = scope.Uncrossed()
	}
	return found
}

// neverMeant reports whether cells are missing, and only those that a design which is not crossed would not have.
func neverMeant(all []*Findings) (some bool) {
	for l := range leads(all, MissingCell) {
		if all[0].grid.Design.Pairs(l.Family, l.Strategy) {
			return false
		}
		some = true
	}
	return some
}
