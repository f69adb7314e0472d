package main

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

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
	`Averaged over n \(.*\)`: func(c *claims, _ []string) {
		c.rows = having(c.topic, "summary=average")
	},
	`Slope per unit of n`: func(c *claims, _ []string) {
		c.rows = having(c.topic, "summary=trend")
	},
	`A trend is shown in (\d+) of (\d+) slopes?`: func(c *claims, m []string) { c.side("differs", m[0], m[1]) },
	`Steepest: ` + quoted:                        func(c *claims, m []string) { c.quotes(m) },
	`The sign changes between levels in (\d+) of \d+ averages?`: func(c *claims, m []string) {
		c.counts(m[0], having(c.rows, "consistency=sign_changes"))
	},
	`No gain is shown(?: in any of the (\d+) families)?`: func(c *claims, m []string) {
		c.counts("0", having(c.rows, "verdict=better"))
		c.demand(cmp.Or(m[0], "1") == strconv.Itoa(len(levelsOf(c.rows, "family"))))
	},
	`In (cm|kg)`: func(c *claims, m []string) { c.rows = having(c.rows, "units="+m[0]) },
	`There is no verdict: (.*)`: func(c *claims, m []string) {
		c.demand(len(having(c.rows, "verdict=not_tested")) == len(c.rows))
		c.undecided(m[0])
		c.about = c.estimated()
	},
	ofSettings + `[Tt]he change is (.*)`: func(c *claims, m []string) { c.places(m[0], m[1], c.better) },
	ofSettings + `[Nn]oise costs (.*)`:   func(c *claims, m []string) { c.places(m[0], m[1], -c.better) },
	`Not tested for (\w+): (\d+) of (\d+) estimates?`: func(c *claims, m []string) {
		c.counts(m[1], having(withCaveat(c.all, m[0]), "verdict=not_tested"))
		c.counts(m[2], c.all)
	},
	`Failed fits were given a fallback's score in (\d+) of \d+ estimates?`: func(c *claims, m []string) {
		c.counts(m[0], those(c.all, func(r row) bool { return r.number("substituted") > 0 }))
	},
	`The rest: (.*)`: func(c *claims, m []string) { c.undecided(m[0]) },
	`No (?:gain or loss|difference|trend) is shown in (\d+) \w+: (.*)`: func(c *claims, m []string) {
		c.counts(m[0], those(c.rows, isUndecided))
		c.counts(m[0], c.rows)
		c.undecided(m[1])
		c.about = c.estimated()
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
	`It stays inside in some rows for (.*)`: func(c *claims, m []string) {
		c.shares(m[0], c.inside(), c.rows)
	},
	`It differs in (\d+) of (\d+) (?:pair|average)s?`: func(c *claims, m []string) { c.side("differs", m[0], m[1]) },
	`Widest gap: .* more favourable for (\S+) than for ([\w=]+)` + byHowMuch: func(c *claims, m []string) {
		c.gap(m[0], m[1], m[2:])
	},
	`Widest gap: noise costs more for (\S+) than for ([\w=]+)` + byHowMuch: func(c *claims, m []string) {
		c.gap(m[1], m[0], m[2:])
	},
	somewhere + `only (\S+) may be best`:             func(c *claims, m []string) { c.mayBeBest(m[0], "1", m[1]) },
	somewhere + `(\d+) of the \d+ may be best: (.*)`: func(c *claims, m []string) { c.mayBeBest(m[0], m[1], m[2]) },
	somewhere + `none of the (\d+) is ruled out`:     func(c *claims, m []string) { c.mayBeBest(m[0], m[1], "") },
	somewhere + `(?:the answer is withheld|none can.*)`: func(c *claims, m []string) {
		c.demand(!slices.ContainsFunc(c.rankings(m[0]), func(rows []row) bool { return !c.unjudged(rows) }))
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
