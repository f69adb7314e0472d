package main

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// claims checks a summary, as Markdown gives it, against the rows, as CSV gives them.
type claims struct {
	*testing.T
	context, statement string
	seen               map[string]bool // the kinds of statement
	scores             []row
	estimates, ranks   []row
	notes              string // on how it was asked, which every format repeats

	rows   []row   // those that the answer in hand speaks of
	field  string  // verdict, or margin_verdict
	better float64 // the sign of a gain
	// all and found are the rows of one subject, and those of them that have the finding in hand.
	all, found []row
}

func (c *claims) demand(holds bool) {
	c.Helper()
	if !holds {
		c.Fatalf("the rows do not bear out: %s\n%s", c.statement, c.context)
	}
}

func those(rows []row, keep func(row) bool) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !keep(r) })
}

func having(rows []row, values ...string) []row {
	return those(rows, func(r row) bool { return r.is(values...) })
}

func withCaveat(rows []row, code string) []row {
	return those(rows, func(r row) bool { return slices.Contains(strings.Split(r["caveats"], ";"), code) })
}

func levelsOf(rows []row, field string) (levels []string) {
	for _, r := range rows {
		levels = append(levels, r[field])
	}
	slices.Sort(levels)
	return slices.Compact(levels)
}

func numbersOf(rows []row, field string) (all []float64) {
	for _, r := range rows {
		all = append(all, r.number(field))
	}
	return all
}

var listSeparator = regexp.MustCompile(`, | and `)

func listed(text string) []string { return listSeparator.Split(text, -1) }

func (c *claims) counts(text string, rows []row) {
	c.Helper()
	c.demand(text == strconv.Itoa(len(rows)))
}

func asNumber(text string) float64 {
	x, err := strconv.ParseFloat(strings.NewReplacer("−", "-", "∞", "Inf").Replace(text), 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

// rounding is what six decimals can lose.
const rounding = 0.51e-6

func (c *claims) reads(text string, x float64) {
	c.Helper()
	c.demand(asNumber(text) == x || math.Abs(asNumber(text)-x) <= rounding)
}

func mark(rows []row, field string) {
	for _, r := range rows {
		r[field] = "yes"
	}
}

// hasNumber leaves out the rows whose estimates a summary must not quote.
func hasNumber(r row) bool { return r["estimate"] != "" && r["verdict"] != "withheld" }

var subject = regexp.MustCompile(`^(?:(mse|r2)(?:, )?)?(?i:(averaged over n \(.*?\))?(?:, )?(slope per unit of n)?` +
	`(?:, )?(?:in (cm|kg))?(?:, )?(against a margin of 0.01, not set in advance)?): ?`)

// answers checks the blocks under one question.
func (c *claims) answers(question string, blocks []string) {
	var topic []row
	for words, comparison := range comparisonUnder {
		if strings.Contains(question, words) {
			topic = having(c.estimates, "comparison="+comparison)
		}
	}
	speakOf := func(m []string) {
		metric := cmp.Or(m[1], c.estimates[0]["metric"])
		c.better = map[bool]float64{true: 1, false: -1}[metric == "r2"]
		c.field = map[bool]string{true: "verdict", false: "margin_verdict"}[m[5] == ""]
		summary := map[bool]string{true: "average"}[m[2] != ""] + map[bool]string{true: "trend"}[m[3] != ""]
		if c.rows = having(topic, "metric="+metric, "summary="+summary); m[4] != "" {
			c.rows = having(c.rows, "units="+m[4])
		}
		if topic == nil {
			c.rows = having(c.ranks, "metric="+metric)
		}
	}
	speakOf(make([]string, 6))
	for _, block := range blocks {
		if strings.HasPrefix(block, "|") {
			c.table(block)
			continue
		}
		for item := range strings.SplitSeq(strings.TrimPrefix(block, "- "), "\n- ") {
			if m := subject.FindStringSubmatch(item); m != nil {
				speakOf(m)
				item = item[len(m[0]):]
			}
			if item != "" && !strings.Contains(c.notes, strings.ReplaceAll(item, `\`, "")) &&
				!strings.HasPrefix(item, "Selection:") {
				c.sentences(item)
			}
		}
	}
	if strings.Contains(question, "may be best") {
		c.statement = "that every model that may be best is named or counted"
		c.counts("0", those(having(c.ranks, "may_be_best=true", "accounted="), isRanked))
	}
}

// findingOf is what a summary should say of a row that is no pair.
func (c *claims) findingOf(r row) string {
	verdict, gains := r[c.field], r.number("estimate")*c.better > 0
	switch {
	case verdict == "inconclusive":
		return ""
	case verdict == "better" && r["comparison"] == "penalty":
		return "apparently better"
	case verdict == "differs" && r["comparison"] == "penalty":
		return map[bool]string{true: "costs less", false: "costs more"}[gains] + " as n grows"
	case verdict == "differs":
		return map[bool]string{true: "more", false: "less"}[gains] + " favourable as n grows"
	}
	return strings.NewReplacer("exceeds_", "exceeds the ", "non_", "non-", "_", " ").Replace(verdict)
}

// withFindings gives each row its finding. A pair stands twice, with each of its levels first.
func (c *claims) withFindings() (rows []row) {
	for _, r := range c.rows {
		own := maps.Clone(r)
		if own["pair"] = r["level"] + " − " + r["versus"]; r["versus"] == "" || c.field != "verdict" {
			own["finding"] = c.findingOf(r)
			rows = append(rows, own)
			continue
		}
		turned := maps.Clone(r)
		turned["level"], turned["versus"], turned["mean"] = r["versus"], r["level"], r["mean_reference"]
		if own["level"] == own["family"] {
			turned["family"] = turned["level"]
		}
		larger, ahead := own, own
		if math.Abs(turned.number("mean")) > math.Abs(own.number("mean")) {
			larger = turned
		}
		if r.number("estimate")*c.better < 0 {
			ahead = turned
		}
		switch {
		case r["verdict"] != "differs":
		case r["pseudomedian"] != "" && r.number("pseudomedian")*r.number("estimate") < 0:
			own["finding"] = "differs from"
		case r["summary"] == "trend":
			ahead["finding"] = "gains ground on"
		case larger.number("mean")*c.better > 0:
			larger["finding"] = "gains more than"
		default:
			larger["finding"] = "loses more than"
		}
		rows = append(rows, own, turned)
	}
	return rows
}

var (
	findingCell = regexp.MustCompile(`^(?:one )?(gains more than|loses more than|gains ground on|differs from) ` +
		`(.+?)(?: as n grows)?((?:, except| in| at| for| with) .*)?$|^(.+?)((?:, except| in| at| for| with) .*)?$`)
	moreNames = regexp.MustCompile(` and \d+ more$`)
	moreRows  = regexp.MustCompile(`^ in (\d+) more \w+$`)
)

// table demands that each line is true of each combination of its names, and that the lines cover every row that
// has a finding, once. Only names that a list cuts short go unchecked.
func (c *claims) table(block string) {
	lines := strings.Split(block, "\n")
	cellsOf := func(line string) []string {
		cells := strings.Split(line[1:len(line)-1], "|")
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		return cells
	}
	heads, rows, above, whole := cellsOf(lines[0]), c.withFindings(), "", true
	said := slices.Index(heads, "finding")
	for _, c.statement = range lines[2:] {
		cells := cellsOf(c.statement)
		cells[0] = cmp.Or(cells[0], above)
		above = cells[0]
		m := findingCell.FindStringSubmatch(cells[said])
		finding, place, size := m[1]+m[4], m[3]+m[5], strings.Join(cells[said+1:], "")
		if count := moreRows.FindStringSubmatch(place); count != nil {
			rest := having(rows, "finding="+finding, "covered=")
			if whole {
				c.counts(count[1], rest)
				c.sizes(size, rest, true)
			}
			mark(rest, "covered")
			continue
		}
		subjects, complete := [][]row{rows}, true
		divide := func(field, names string) {
			var finer [][]row
			for _, group := range subjects {
				for _, name := range c.names(names, rows, field, group) {
					finer = append(finer, having(group, field+"="+name))
				}
			}
			subjects, complete = finer, complete && !moreNames.MatchString(names)
		}
		for i, head := range heads[:said] {
			divide(head, cells[i])
		}
		if m[2] != "" {
			divide("versus", m[2])
		}
		var covered []row
		for _, c.all = range subjects {
			c.found = having(c.all, "finding="+finding)
			c.demand(len(c.found) > 0 && len(having(c.found, "covered=yes")) == 0)
			c.matches(placeKinds, place)
			mark(c.found, "covered")
			covered = append(covered, c.found...)
		}
		c.sizes(size, covered, complete)
		whole = whole && complete
	}
	c.statement = "that the lines cover every finding"
	for _, r := range having(rows, "covered=") {
		c.demand(r["finding"] == "" || !whole && len(having(rows, "covered=yes", "finding="+r["finding"])) > 0)
	}
	if c.field == "verdict" {
		mark(those(c.rows, func(r row) bool {
			return r["verdict"] == "differs" || r["versus"] == "" && r["verdict"] != "inconclusive"
		}), "accounted")
	}
}

// names reads "f1 and f2", "all 3", "all 9 others", "all but f1" or "f1, f2 and 5 more".
func (c *claims) names(text string, rows []row, field string, subject []row) []string {
	all := levelsOf(rows, field)
	if but, found := strings.CutPrefix(text, "all but "); found {
		return slices.DeleteFunc(all, func(name string) bool { return slices.Contains(listed(but), name) })
	}
	if count, found := strings.CutPrefix(text, "all "); found {
		if count, found = strings.CutSuffix(count, " others"); found && field == "versus" {
			all = levelsOf(subject, field)
		} else if found {
			all = slices.DeleteFunc(all, func(name string) bool { return strings.Contains(c.statement, " "+name+" ") })
		}
		c.demand(count == strconv.Itoa(len(all)))
		return all
	}
	return listed(moreNames.ReplaceAllString(text, ""))
}

var sizeCell = regexp.MustCompile(`^(\S+)(?: \[(\S+), (\S+)\])?( lower)?(?: to (\S+))?( lower| higher)?$`)

// sizes demands that a range is that of some rows' estimates or, if those are not all the line's rows, holds them.
func (c *claims) sizes(text string, rows []row, complete bool) {
	if rows = those(rows, hasNumber); len(rows) == 0 {
		c.demand(text == "" || !complete)
		return
	}
	m := sizeCell.FindStringSubmatch(strings.Replace(text, "the same", "0", 1))
	c.demand(m != nil)
	estimates, low, high := numbersOf(rows, "estimate"), asNumber(m[1]), asNumber(cmp.Or(m[5], m[1]))
	switch side := m[4] + m[6]; side {
	case " lower higher":
		low = -low
	case " lower":
		low, high = -high, -low
	case "": // a gap has no sign
		for i, x := range estimates {
			estimates[i] = math.Abs(x)
		}
	}
	over := []float64{slices.Min(estimates) - low, high - slices.Max(estimates)}
	c.demand(slices.Min(over) >= -rounding && (!complete || slices.Max(over) <= rounding))
	if m[2] != "" {
		c.counts("1", rows)
		sign := math.Copysign(1, rows[0].number("estimate"))
		ends := []float64{sign * rows[0].number("conf_low"), sign * rows[0].number("conf_high")}
		c.reads(m[2], slices.Min(ends))
		c.reads(m[3], slices.Max(ends))
	}
}
