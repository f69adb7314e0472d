package metric

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Errors in a metric's parameters.
var (
	ErrNoHorizon     = errors.New("uno_c needs a horizon, the last time at which events count")
	ErrUnusedHorizon = errors.New("only uno_c takes a horizon")
	ErrBadHorizon    = errors.New("a horizon must be a positive number, in the unit of the time column")
	ErrOtherGrid     = errors.New("the survival probabilities are at other times than the metric's name gives")
)

// split parts a name from its parameter. A name of the user's own, such as recall@10, has none.
func split(name string) (base, parameter string) {
	if base, parameter, found := strings.Cut(name, "@"); found && (is(base, unoName) || is(base, ibrierName)) {
		return base, parameter
	}
	return name, ""
}

// is reports whether a name is one of those of the computable metric that is listed as usual.
func is(name, usual string) bool {
	m, ok := definitionOf(name)
	return ok && m.names[0] == usual
}

// Base returns a metric's name without its parameters: uno_c for uno_c@5.
func Base(name string) string {
	base, _ := split(name)
	return base
}

// IsIntegratedBrier reports any name of the integrated Brier score that can be computed, with or without its times.
func IsIntegratedBrier(name string) bool { return is(Base(name), ibrierName) }

// IsUnoC reports any name of Uno's C, with or without its horizon.
func IsUnoC(name string) bool { return is(Base(name), unoName) }

// TimesOf reads the first and last of the times in a stored name, and their number. A horizon is one time, and a name
// with no parameter has none.
func TimesOf(name string) (first, last string, count int) {
	_, parameter := split(name)
	if parameter == "" {
		return "", "", 0
	}
	times := strings.Split(parameter, "_")
	if first, last, abbreviated := strings.Cut(times[0], ".."); abbreviated && len(times) > 1 {
		count, _ = strconv.Atoi(strings.TrimPrefix(times[1], "n"))
		return first, last, count
	}
	return times[0], times[len(times)-1], len(times)
}

func parseHorizon(parameter string) (float64, error) {
	if parameter == "" {
		return 0, ErrNoHorizon
	}
	horizon, err := strconv.ParseFloat(parameter, 64)
	if err != nil || horizon <= 0 || !finite(horizon) {
		return 0, ErrBadHorizon
	}
	return horizon, nil
}

// WithHorizons returns the metrics to compute, with uno_c once for each horizon, as uno_c@5.
func WithHorizons(names []string, horizons []float64) ([]string, error) {
	var all []string
	add := func(name string) {
		if !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	used := len(horizons) == 0
	for _, name := range names {
		base, parameter := split(name)
		if !is(base, unoName) {
			add(name)
			continue
		}
		parameters := []string{parameter}
		if parameter == "" && len(horizons) > 0 {
			parameters, used = spellTimes(horizons), true
		}
		for _, parameter := range parameters {
			horizon, err := parseHorizon(parameter)
			if err != nil {
				return nil, err
			}
			add(base + "@" + spellTime(horizon))
		}
	}
	if !used {
		return nil, ErrUnusedHorizon
	}
	return all, nil
}

// StoredName adds to a name the parameters that come from the sample: ibrier's times, as in ibrier@1_2_5.
// It reads only the names of the columns.
func StoredName(name string, s Sample) string {
	base, parameter := split(name)
	if parameter != "" || !is(base, ibrierName) || slices.Contains(s.Scores(), name) {
		return name
	}
	times, _, err := s.survivalColumns()
	if err != nil {
		return name // Compute reports it
	}
	return base + "@" + spellGrid(times)
}

// spellGrid lists sorted times, or if they are many gives their range, their number and a digest.
func spellGrid(times []float64) string {
	const longest = 24
	spelled := spellTimes(times)
	list := strings.Join(spelled, "_")
	if len(list) <= longest || len(times) <= 3 {
		return list
	}
	digest := sha256.Sum256([]byte(list))
	return fmt.Sprintf("%s..%s_n%d_%x", spelled[0], spelled[len(times)-1], len(times), digest[:4])
}

func spellTime(t float64) string { return strconv.FormatFloat(t, 'f', -1, 64) }

func spellTimes(times []float64) []string {
	spelled := make([]string, len(times))
	for i, t := range times {
		spelled[i] = spellTime(t)
	}
	return spelled
}

// SurvivalColumn names the column of probabilities of outliving a time.
func SurvivalColumn(t float64) string { return SurvivalPrefix + spellTime(t) }

// SurvivalTime returns the time in a header such as survival_0.5, in any case. The time begins with a
// digit, and has no underscore, which could stand for a decimal point.
func SurvivalTime(header string) (float64, bool) {
	number, ok := strings.CutPrefix(strings.ToLower(strings.TrimSpace(header)), SurvivalPrefix)
	if !ok || number == "" || number[0] < '0' || number[0] > '9' || strings.ContainsAny(number, "_x") {
		return 0, false
	}
	t, err := strconv.ParseFloat(number, 64)
	return t, err == nil
}
