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
	if pair := regexp.MustCompile(` − (f\d)`).FindStringSubmatch(name); pair != nil {
		rows, name = having(rows, "versus="+pair[1]), strings.Replace(name, pair[0], "", 1)
	}
	for _, label := range regexp.MustCompile(`\b(?:[fsz]\d|base|n=\d)\b`).FindAllString(name, -1) {
		role := map[byte]string{'f': "family=", 's': "strategy=", 'b': "strategy=", 'z': "noise_block="}[label[0]]
		rows = having(rows, role+label)
	}
	return rows
}

func listed(text string) []string { return regexp.MustCompile(`, | and `).Split(text, -1) }

const (
	quoted    = `(\S+)(?: \[(\S+), (\S+)\])?( .*)?`
	changed   = `(?:Apparently )?([Bb]etter|Worse) (?:than base|with noise) in `
	byHowMuch = `, by (\S+) \[(\S+), (\S+)\](.*)`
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
		} else if level, confined := strings.CutPrefix(clause, "all at "); confined {
			c.demand(len(having(c.about, level)) == len(c.about))
		} else if m := regexp.MustCompile(`^in (\d+) of \d+ strategies$`).FindStringSubmatch(clause); m != nil {
			levels := map[string]bool{}
			for _, r := range c.about {
				levels[r["strategy"]] = true
			}
			c.demand(m[1] == strconv.Itoa(len(levels)))
		} else if clause != "" {
			c.shares(strings.TrimPrefix(clause, "with "), c.about, c.rows)
		}
	}
}

func (c *claims) withheld() []row {
	return having(withCaveat(c.rows, "copied_replicates"), "verdict=not_tested")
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
	rows, sign := having(named(c.about, m[3]), "family="+ahead, "versus="+behind), c.better
	if len(rows) == 0 {
		rows, sign = having(named(c.about, m[3]), "family="+behind, "versus="+ahead), -sign
	}
	if c.demand(len(rows) == 1); len(rows) == 1 {
		low, high := sign*rows[0].number("conf_low"), sign*rows[0].number("conf_high")
		c.reads(m[0], sign*rows[0].number("estimate"))
		c.reads(m[0], slices.Max(sizes(c.about)))
		c.reads(m[1], min(low, high))
		c.reads(m[2], max(low, high))
	}
}

func (c *claims) mayBeBest(condition, count, names string) {
	rows := having(named(c.ranks, condition), "may_be_best=true")
	c.counts(count, rows)
	for _, name := range listed(names) {
		c.demand(strings.HasSuffix(name, " more") || len(named(rows, name)) == 1)
	}
}

func (c *claims) unjudged(rows []row) bool {
	return rows[0].number("replicates") < 2 || rows[0]["p_value"] == "" && len(withCaveat(rows, "copied_replicates")) > 0
}

// sentenceKinds has a check for every sentence that a summary can have.
var sentenceKinds = map[string]func(c *claims, m []string){
	changed + `(\d+) of (\d+) \w+, by (\S+) to ([\d.]+)(?:: (.*))?`: func(c *claims, m []string) {
		c.side(m[0], m[1], m[2])
		c.reads(m[3], slices.Min(sizes(c.about)))
		c.reads(m[4], slices.Max(sizes(c.about)))
		c.where(m[5])
	},
	changed + `(1) of (\d+) \w+: ` + quoted: func(c *claims, m []string) {
		c.side(m[0], m[1], m[2])
		c.quotes(m[3:])
	},
	`Largest (gain|loss): ` + quoted: func(c *claims, m []string) {
		c.demand(c.about[0].number("estimate")*c.better > 0 == (m[0] == "gain"))
		c.quotes(m[1:])
	},
	`Averaged over n \(.*\)`:                     func(c *claims, _ []string) { c.rows = having(c.topic, "summary=average") },
	`Slope per unit of n`:                        func(c *claims, _ []string) { c.rows = having(c.topic, "summary=trend") },
	`A trend is shown in (\d+) of (\d+) slopes?`: func(c *claims, m []string) { c.side("differs", m[0], m[1]) },
	`Steepest: ` + quoted:                        func(c *claims, m []string) { c.quotes(m) },
	`The sign changes between levels in (\d+) of \d+ averages?`: func(c *claims, m []string) {
		c.counts(m[0], having(c.rows, "consistency=sign_changes"))
	},
	`No gain is shown`: func(c *claims, _ []string) { c.counts("0", having(c.rows, "verdict=better")) },
	`The rest: (.*)`:   func(c *claims, m []string) { c.undecided(m[0]) },
	`No (?:gain or loss|difference|trend) is shown in (\d+) \w+: (.*)`: func(c *claims, m []string) {
		c.counts(m[0], those(c.rows, isUndecided))
		c.counts(m[0], c.rows)
		c.undecided(m[1])
		c.about = those(c.rows, func(r row) bool {
			return r["estimate"] != "" &&
				!slices.ContainsFunc(c.withheld(), func(w row) bool { return w["estimate"] == r["estimate"] })
		})
	},
	`The estimate is ` + quoted: func(c *claims, m []string) {
		c.counts("1", c.about)
		c.reads(m[0], c.about[0].number("estimate"))
	},
	`The estimates are (\S+)(?: to (\S+))?`: func(c *claims, m []string) {
		var all []float64
		for _, r := range c.about {
			all = append(all, r.number("estimate"))
		}
		c.reads(m[0], slices.Min(all))
		c.reads(cmp.Or(m[1], m[0]), slices.Max(all))
	},
	`Against a margin of 0.01, not set in advance: (.*)`: func(c *claims, m []string) {
		for _, item := range listed(m[0]) {
			count, word, _ := strings.Cut(item, " ")
			verdict := strings.NewReplacer("beyond it", "exceeds_margin", "-", "_", " ", "_").Replace(word)
			c.counts(count, having(c.rows, "margin_verdict="+verdict))
		}
	},
	`Any harm stays inside it throughout for (.*)`: func(c *claims, m []string) {
		for _, name := range listed(m[0]) {
			c.demand(strings.HasSuffix(name, " more") || len(named(c.inside(), name)) == len(named(c.rows, name)))
		}
	},
	`It stays inside in some rows for (.*)`:           func(c *claims, m []string) { c.shares(m[0], c.inside(), c.rows) },
	`It differs in (\d+) of (\d+) (?:pair|average)s?`: func(c *claims, m []string) { c.side("differs", m[0], m[1]) },
	`Widest gap: .* more favourable for (\w+) than for (\w+)` + byHowMuch: func(c *claims, m []string) {
		c.gap(m[0], m[1], m[2:])
	},
	`Widest gap: noise costs (\w+) more than (\w+)` + byHowMuch: func(c *claims, m []string) {
		c.gap(m[1], m[0], m[2:])
	},
	`At (n=\d), only (\S+) may be best`:             func(c *claims, m []string) { c.mayBeBest(m[0], "1", m[1]) },
	`At (n=\d), (\d+) of the \d+ may be best: (.*)`: func(c *claims, m []string) { c.mayBeBest(m[0], m[1], m[2]) },
	`At (n=\d), none of the (\d+) is ruled out`: func(c *claims, m []string) {
		c.counts(m[1], having(named(c.ranks, m[0]), "may_be_best=true"))
	},
	`At (n=\d), (?:the answer is withheld|none can.*)`: func(c *claims, m []string) {
		c.demand(c.unjudged(named(c.ranks, m[0])))
	},
	`Of \d+ conditions, these may be best: (.*)`: func(c *claims, m []string) {
		rows := those(having(c.ranks, "may_be_best=true"), func(r row) bool { return !c.unjudged([]row{r}) })
		for _, item := range listed(m[0]) {
			if name, count, found := strings.Cut(item, " in "); found {
				c.counts(count, named(rows, name))
			}
		}
	},
	`It is withheld or not tested in (\d+) of \d+ conditions`: func(c *claims, m []string) {
		c.counts(m[0], those(named(c.ranks, "f1/base"), func(r row) bool { return c.unjudged([]row{r}) }))
	},
	`(Withheld for|Tested only .* doubt) (\w+)(?: was accepted)?: (\d+) of (\d+) \w+`: func(c *claims, m []string) {
		c.counts(m[2], withCaveat(c.all, m[1]))
		c.counts(m[3], c.all)
		doubted := withCaveat(c.all, m[1])
		allUntested := len(having(doubted, "verdict=not_tested")) == len(doubted)
		c.demand(allUntested == (m[0] == "Withheld for"))
	},
	`Incomplete replicates were dropped from (\d+) of \d+ estimates?`: func(c *claims, m []string) {
		c.counts(m[0], those(c.all, func(r row) bool { return r.number("dropped") > 0 }))
	},
	`Caveats in the tables: (.*)`: func(c *claims, m []string) {
		for _, item := range listed(m[0]) {
			code, count, _ := strings.Cut(strings.TrimSuffix(item, ")"), " (")
			c.counts(count, withCaveat(c.all, code))
		}
	},
}
