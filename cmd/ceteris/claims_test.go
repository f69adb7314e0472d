package main

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// claims checks sentences against the rows of one comparison, as CSV gives them.
type claims struct {
	*testing.T
	sentence string
	topic    []row   // of one comparison, summaries too
	rows     []row   // those that the sentence speaks of
	all      []row   // of every comparison
	ranks    []row   // of every condition
	better   float64 // the sign of a gain
	about    []row   // the rows that the last sentence counted
}

func (c *claims) demand(holds bool) {
	c.Helper()
	if !holds {
		c.Errorf("the rows do not bear out: %s", c.sentence)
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

func (c *claims) counts(text string, rows []row) { c.demand(text == strconv.Itoa(len(rows))) }

// reads demands that text is x, to the six decimals that the test asks for.
func (c *claims) reads(text string, x float64) {
	written, err := strconv.ParseFloat(strings.ReplaceAll(text, "−", "-"), 64)
	c.demand(err == nil && math.Abs(written-x) <= 0.51e-6)
}

func sizes(rows []row) (all []float64) {
	for _, r := range rows {
		all = append(all, math.Abs(r.number("estimate")))
	}
	return all
}

// named selects by a name such as "f1/s2 with noise z1", whose labels say their roles.
func named(rows []row, name string) []row {
	if pair := regexp.MustCompile(`(\S+) − (\S+)`).FindStringSubmatch(name); pair != nil {
		rows, name = pairing(rows, pair[1], pair[2]), strings.Replace(name, pair[0], "", 1)
	}
	for _, label := range regexp.MustCompile(`\b(?:[fsz]\d|base|n=\d)\b`).FindAllString(name, -1) {
		role := map[byte]string{'f': "family=", 's': "strategy=", 'b': "strategy=", 'z': "noise_block="}[label[0]]
		rows = having(rows, role+label)
	}
	return rows
}

func pairing(rows []row, first, second string) []row {
	return those(rows, func(r row) bool { return r["first"] == first && r["second"] == second })
}

func levelsOf(rows []row, fields ...string) (levels []string) {
	for _, r := range rows {
		for _, field := range fields {
			levels = append(levels, r[field])
		}
	}
	slices.Sort(levels)
	return slices.Compact(levels)
}

func listed(text string) []string { return regexp.MustCompile(`, | and `).Split(text, -1) }

const (
	quoted     = `(\S+)(?: \[(\S+), (\S+)\])?( .*)?`
	changed    = `(?:Apparently )?([Bb]etter|Worse) (?:than base|than the best candidate|with noise) in `
	somewhere  = `(At n=\d|In every condition), `
	ofSettings = `(?:Of (\d+) settings, )?`
	byHowMuch  = `, by (\S+) \[(\S+), (\S+)\](.*)`
)

func isUndecided(r row) bool { return !slices.Contains(line("better worse differs"), r["verdict"]) }

// quotes demands that a quotation is of the largest of the rows last counted.
func (c *claims) quotes(m []string) {
	rows := named(c.about, m[3])
	if c.demand(len(rows) == 1); len(rows) != 1 {
		return
	}
	c.demand(sizes(rows)[0] == slices.Max(sizes(c.about)))
	for i, field := range []string{"estimate", "conf_low", "conf_high"} {
		if m[i] != "" || rows[0][field] != "" {
			c.reads(m[i], rows[0].number(field))
		}
	}
}

func (c *claims) side(word, some, all string) {
	c.about = having(c.rows, "verdict="+strings.ToLower(word))
	c.counts(some, c.about)
	c.counts(all, c.rows)
}

func (c *claims) shares(text string, some, all []row) {
	for _, item := range listed(text) {
		if m := regexp.MustCompile(`^(.*) \((\d+) of (\d+)\)$`).FindStringSubmatch(item); m != nil {
			c.counts(m[2], named(some, m[1]))
			c.counts(m[3], named(all, m[1]))
		} else {
			c.demand(strings.HasSuffix(item, " more"))
		}
	}
}

func (c *claims) where(text string) {
	for clause := range strings.SplitSeq(text, "; ") {
		if roles, everywhere := strings.CutPrefix(clause, "some in every "); everywhere {
			for _, role := range listed(roles) {
				role = strings.ReplaceAll(role, " ", "_")
				for _, r := range c.rows {
					c.demand(len(having(c.about, role+"="+r[role])) > 0)
				}
			}
		} else if levels, confined := strings.CutPrefix(clause, "all at n="); confined {
			c.demand(levels == strings.Join(levelsOf(c.about, "n"), " or "))
		} else if level, alone := strings.CutPrefix(clause, "all with "); alone {
			c.demand(len(named(c.about, level)) == len(c.about))
			c.shares(level, c.about, c.rows)
		} else if m := regexp.MustCompile(`^spread over (\d+) of \d+ (\w+)ies$`).FindStringSubmatch(clause); m != nil {
			c.demand(m[1] == strconv.Itoa(len(levelsOf(c.about, m[2]+"y"))))
		} else if clause != "" {
			c.shares(strings.TrimPrefix(clause, "with "), c.about, c.rows)
		}
	}
}

func (c *claims) withheld() []row {
	return having(withCaveat(c.rows, "copied_replicates"), "verdict=not_tested")
}

// estimated is the rows whose estimates a summary may quote.
func (c *claims) estimated() []row {
	withheld := levelsOf(c.withheld(), "estimate")
	return those(c.rows, func(r row) bool { return r["estimate"] != "" && !slices.Contains(withheld, r["estimate"]) })
}

// undecided demands that the counts are right, and cover every row without a difference.
func (c *claims) undecided(text string) {
	rest := len(those(c.rows, isUndecided))
	for _, item := range listed(text) {
		count, word, _ := strings.Cut(item, " ")
		n := len(having(c.rows, "verdict="+strings.ReplaceAll(word, " ", "_")))
		n += len(c.withheld()) * map[string]int{"withheld": 1, "not tested": -1}[word]
		c.demand(count == strconv.Itoa(n))
		rest -= n
	}
	c.demand(rest == 0)
}

func (c *claims) inside() []row {
	return slices.Concat(having(c.rows, "margin_verdict=equivalent"), having(c.rows, "margin_verdict=non_inferior"))
}

// gap demands a verdict for the pair, and that the family said to fare better does.
func (c *claims) gap(ahead, behind string, m []string) {
	rows, sign := pairing(named(c.about, m[3]), ahead, behind), c.better
	if len(rows) == 0 {
		rows, sign = pairing(named(c.about, m[3]), behind, ahead), -sign
	}
	if c.demand(len(rows) == 1); len(rows) == 1 {
		low, high := sign*rows[0].number("conf_low"), sign*rows[0].number("conf_high")
		c.reads(m[0], sign*rows[0].number("estimate"))
		c.reads(m[0], slices.Max(sizes(c.about)))
		c.reads(m[1], min(low, high))
		c.reads(m[2], max(low, high))
	}
}

// places demands, of "most for f1 in 3; least for f2 in 1", that each level's pairs have verdicts that put it there
// in so many settings. sign is that of the effect of which there is most.
func (c *claims) places(count, text string, sign float64) {
	settings := map[string][]row{}
	for _, r := range c.rows {
		key := r["n"] + r["strategy"] + r["noise_block"]
		if strings.HasPrefix(r["first"], "n=") {
			key += r["family"]
		}
		settings[key] = append(settings[key], r)
	}
	c.demand(cmp.Or(count, "1") == strconv.Itoa(len(settings)))
	exceeds := func(pairs []row, level string, sign float64) int {
		return len(those(having(pairs, "verdict=differs"), func(r row) bool {
			return r["first"] == level && sign*r.number("estimate") > 0 ||
				r["second"] == level && sign*r.number("estimate") < 0
		}))
	}
	for clause := range strings.SplitSeq(text, "; ") {
		place, names, _ := strings.Cut(strings.Replace(clause, " favourable", "", 1), " for ")
		for _, item := range slices.DeleteFunc(listed(names), func(s string) bool {
			return strings.HasSuffix(s, " more")
		}) {
			level, claimed, _ := strings.Cut(item, " in ")
			found := 0
			for _, pairs := range settings {
				levels := levelsOf(pairs, "first", "second")
				first := func(level string) bool { return exceeds(pairs, level, sign) == len(levels)-1 }
				if slices.Contains(levels, level) && map[string]bool{
					"most": first(level), "least": exceeds(pairs, level, -sign) == len(levels)-1,
					"next most": exceeds(pairs, level, sign) == len(levels)-2 && slices.ContainsFunc(levels, first),
				}[place] {
					found++
				}
			}
			c.demand(cmp.Or(claimed, "1") == strconv.Itoa(found))
		}
	}
}

// rankings is that of "At n=1", or every one.
func (c *claims) rankings(condition string) (each [][]row) {
	for _, n := range levelsOf(named(c.ranks, condition), "n") {
		each = append(each, having(c.ranks, "n="+n))
	}
	return each
}

func (c *claims) mayBeBest(condition, count, names string) {
	for _, ranking := range c.rankings(condition) {
		rows := having(ranking, "may_be_best=true")
		c.counts(count, rows)
		for _, name := range listed(names) {
			c.demand(name == "" || strings.HasSuffix(name, " more") || len(named(rows, name)) == 1)
		}
	}
}

func (c *claims) unjudged(rows []row) bool {
	return rows[0].number("replicates") < 2 ||
		rows[0]["p_value"] == "" && len(withCaveat(rows, "copied_replicates")) > 0
}
