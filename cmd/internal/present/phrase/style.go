package phrase

import "ceteris/cmd/internal/present/display"

// Style is how the user asked for tables to be set. Its zero value is the usual way.
type Style struct {
	Decimals *int // of every number in a metric's units; nil to follow the uncertainty
	// Sort puts the best row first: by the metric SortBy, or else by the first.
	Sort   bool
	SortBy string
	// Display makes the copy of a result that people see. It may be nil.
	Display *display.File
}

// Format writes numbers with the decimals that were asked for, or else down to the usual digit.
func (s Style) Format(usual Digits) Format {
	if s.Decimals != nil {
		return fixed(*s.Decimals)
	}
	return usual.Plain
}
