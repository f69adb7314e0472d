package main

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// statementKind is one form of words that a summary can have, and how to check it.
type statementKind struct {
	*regexp.Regexp
	check func(c *claims, m []string)
}

func statement(pattern string, check func(c *claims, m []string)) statementKind {
	return statementKind{regexp.MustCompile("^" + pattern + "$"), check}
}

// matches checks text as the first kind that it is of, and demands that there is one.
func (c *claims) matches(kinds []statementKind, text string) {
	for _, kind := range kinds {
		if m := kind.FindStringSubmatch(text); m != nil {
			c.seen[kind.String()] = true
			kind.check(c, m[1:])
			return
		}
	}
	c.demand(false)
}

// withOwnNote is a sentence that a caveat's footnote follows.
var withOwnNote = regexp.MustCompile(`^(The verdict is withheld|A doubt was accepted|There is no test)`)

func (c *claims) sentences(text string) {
	for c.statement = range strings.SplitSeq(strings.TrimSuffix(text, "."), ". ") {
		if c.matches(sentenceKinds, c.statement); withOwnNote.MatchString(c.statement) {
			return
		}
	}
}

var (
	region      = regexp.MustCompile(`^(?:for (.+?))? ?(?:with noise (.+?))? ?(?:at (.+))?$`)
	nextRegion  = regexp.MustCompile(`,? and (for|with|at) `)
	levelsRange = regexp.MustCompile(`^(\d) (?:or (more|less)|to (\d))$`)
	roleOf      = map[byte]string{'f': "family", 's': "strategy", 'b': "strategy", 'g': "strategy", 'z': "noise_block"}
)

func isAmong(level, levels string) bool {
	if others, found := strings.CutPrefix(levels, "other than "); found {
		return !isAmong(level, others)
	}
	if m := levelsRange.FindStringSubmatch(levels); m != nil {
		return m[2] == "less" && level <= m[1] || m[2] != "less" && m[1] <= level && level <= cmp.Or(m[3], "9")
	}
	return slices.Contains(strings.Split(levels, " or "), level)
}

// within reports whether a row is in any of some regions, such as "for f1 at n=3 or more, and at p=a".
func within(regions string) func(row) bool {
	each := strings.Split(nextRegion.ReplaceAllString(regions, "|$1 "), "|")
	return func(r row) bool {
		return slices.ContainsFunc(each, func(one string) bool {
			m := region.FindStringSubmatch(one)
			return (m[1] == "" || slices.ContainsFunc(line("family strategy model pair"), func(field string) bool {
				return slices.Contains(listed(m[1]), r[field])
			})) &&
				(m[2] == "" || isAmong(r["noise_block"], m[2])) &&
				(m[3] == "" || !slices.ContainsFunc(strings.Split(m[3], ", "), func(factor string) bool {
					name, levels, _ := strings.Cut(strings.Replace(factor, " other than", "=other than", 1), "=")
					return !isAmong(r[name], levels)
				}))
		})
	}
}

func (c *claims) foundExactly(where func(row) bool) {
	c.demand(len(those(c.all, where)) == len(c.found) && len(those(c.found, where)) == len(c.found))
}

// placeKinds has a check for each way of saying where a finding holds.
var placeKinds = []statementKind{
	statement(``, func(c *claims, _ []string) { c.counts("1", c.all) }),
	statement(` in (?:both|all (\d+)) conditions`, func(c *claims, m []string) {
		c.counts(cmp.Or(m[0], "2"), c.found)
		c.counts(cmp.Or(m[0], "2"), c.all)
	}),
	statement(` for every .*`, func(c *claims, _ []string) { c.demand(len(c.found) == len(c.all)) }),
	statement(`, except (.*)`, func(c *claims, m []string) {
		c.foundExactly(func(r row) bool { return !within(m[0])(r) })
	}),
	statement(` (.*), and (?:in|for) (\d+) other [\w ]+`, func(c *claims, m []string) {
		c.demand(len(those(c.all, within(m[0]))) == len(those(c.found, within(m[0]))))
		c.counts(m[1], those(c.found, func(r row) bool { return !within(m[0])(r) }))
	}),
	statement(` (?:in|for) (\d+) of (\d+) [\w ]+(?:, all (.*))?`, func(c *claims, m []string) {
		c.counts(m[0], those(c.found, within(m[2])))
		c.counts(m[0], c.found)
		c.counts(m[1], c.all)
	}),
	statement(` ((?:for|with|at) .*)`, func(c *claims, m []string) { c.foundExactly(within(m[0])) }),
}

var label = regexp.MustCompile(`\b(?:(?:[fsgz]\d|base)(?:\+s\d)?|[np]=\w)\b`)

// named selects by a name such as "for f1 − f2 on s2 with noise z1 at n=1", whose labels say their roles.
func named(rows []row, name string) []row {
	if pair := regexp.MustCompile(`(\S+) − (\S+)`).FindStringSubmatch(name); pair != nil {
		rows, name = having(rows, "level="+pair[1], "versus="+pair[2]), strings.Replace(name, pair[0], "", 1)
	}
	for _, word := range label.FindAllString(name, -1) {
		if !strings.Contains(word, "=") {
			word = roleOf[word[0]] + "=" + word
		}
		rows = having(rows, word)
	}
	return rows
}

func (c *claims) quotes(m []string) row {
	rows := named(c.rows, m[3])
	c.counts("1", rows)
	for i, field := range []string{"estimate", "conf_low", "conf_high"} {
		if m[i] != "" || rows[0][field] != "" {
			c.reads(m[i], rows[0].number(field))
		}
	}
	return rows[0]
}

func (c *claims) inconclusive(count string) []row {
	rows := having(c.rows, c.field+"=inconclusive")
	if c.counts(cmp.Or(count, "1"), rows); c.field == "verdict" {
		mark(rows, "accounted")
	}
	return rows
}

func isWithheldRanking(r row) bool {
	return r["p_value"] == "" && r["accepted"] == "" && strings.Contains(r["caveats"], "copied_replicates")
}

func isRanked(r row) bool { return r.number("replicates") >= 2 && !isWithheldRanking(r) }

// mayBeBest demands that each of some models may be best in just that place.
func (c *claims) mayBeBest(models []string, place string) {
	for _, model := range models {
		c.all = having(c.rows, "model="+model)
		c.found = those(having(c.all, "may_be_best=true"), isRanked)
		c.demand(len(c.found) > 0)
		c.matches(placeKinds, place)
		mark(c.found, "accounted")
	}
}

func (c *claims) plainEstimates() []row { return having(c.estimates, "summary=") }

// outOfAll demands that "3 of 24 estimates" counts some rows among those of every comparison.
func (c *claims) outOfAll(m []string, some []row) {
	c.counts(m[0], some)
	c.counts(m[1], c.plainEstimates())
}

func (c *claims) spans(text string, rows []row, field string) {
	low, high, _ := strings.Cut(text, " to ")
	c.reads(low, slices.Min(numbersOf(rows, field)))
	c.reads(cmp.Or(high, low), slices.Max(numbersOf(rows, field)))
}

const (
	quoted      = `(\S+)(?: \[(\S+), (\S+)\])?( .*)?`
	ofEstimates = `(\d+) of (\d+) estimates?`
	numberRange = `(\d+(?: to \d+)?)`
)

var caveatOf = map[string]string{
	"few data sets": "few_replicates", "one data set that sways the result": "influential_replicate",
	"skewed differences": "skewed", "a difference that never varies": "zero_variance",
	"a single data set": "single_replicate", "few clusters": "few_clusters", "few test cases": "few_cases",
	"a test that could show nothing": "cannot_reject",
}

// sentenceKinds has a check for every sentence that a summary can have.
var sentenceKinds = []statementKind{
	statement(`The data cannot tell in the other (?:(\d+) )?\w+`, func(c *claims, m []string) { c.inconclusive(m[0]) }),
	statement(`The data cannot tell(?: in any of the (\d+) \w+)?`, func(c *claims, m []string) {
		c.demand(len(c.inconclusive(m[0])) == len(c.rows))
	}),
	statement(`Each line compares strategies with a block and without it, .*`, func(c *claims, _ []string) {
		c.counts("0", having(c.rows, "block="))
	}),
	statement(`No gain is shown`, func(c *claims, _ []string) { c.counts("0", having(c.rows, "verdict=better")) }),
	statement(`The closest to a gain is `+quoted, func(c *claims, m []string) {
		gain := c.quotes(m).number("estimate") * c.better
		c.counts("0", those(having(c.rows, "verdict=inconclusive"), func(r row) bool {
			return r.number("estimate")*c.better > gain
		}))
	}),
	statement(`That interval is for one comparison alone, .*`, func(c *claims, _ []string) {
		c.demand(slices.ContainsFunc(having(c.rows, "verdict=inconclusive"), func(r row) bool {
			return r.number("conf_low") > 0 || r.number("conf_high") < 0
		}))
	}),
	statement(`The estimate is `+quoted, func(c *claims, m []string) {
		c.quotes(m)
		c.counts("1", those(c.rows, hasNumber))
	}),
	statement(`The estimates run from (\S+ to \S+)`, func(c *claims, m []string) {
		c.spans(m[0], those(c.rows, hasNumber), "estimate")
	}),
	statement(`(\d+) of (\d+) \w+ (?:is|are) (identical|withheld|not tested)`, func(c *claims, m []string) {
		rows := having(c.rows, "verdict="+strings.ReplaceAll(m[2], " ", "_"))
		c.counts(m[0], rows)
		c.counts(m[1], c.rows)
		mark(rows, "accounted")
	}),
	statement(`The sign changes between the levels of (\d+) of (\d+) averages?(.*), so read .*`,
		func(c *claims, m []string) {
			c.counts(m[0], having(c.rows, "consistency=sign_changes"))
			c.counts(m[1], c.rows)
			c.counts("1", having(named(c.rows, m[2]), "consistency=sign_changes"))
		}),

	statement(`(\d+) of (\d+) models may be best(.*): (.*)`, func(c *claims, m []string) {
		names := c.names(m[3], c.rows, "model", nil)
		c.mayBeBest(names, m[2])
		more, _ := strconv.Atoi(strings.Trim(moreNames.FindString(m[3]), " andmore"))
		c.demand(m[0] == strconv.Itoa(len(names)+more) && m[1] == strconv.Itoa(len(levelsOf(c.rows, "model"))))
		if more > 0 {
			contenders := those(having(c.rows, "may_be_best=true"), isRanked)
			c.demand(len(levelsOf(contenders, "model")) >= len(names)+more)
			mark(contenders, "accounted")
		}
	}),
	statement(`None of the (\d+) models is ruled out(.*)`, func(c *claims, m []string) {
		c.mayBeBest(c.names("all "+m[0], c.rows, "model", nil), m[1])
	}),
	statement(`(\d+) other models? may be best in some conditions: (.*)`, func(c *claims, m []string) {
		contenders := those(having(c.rows, "may_be_best=true"), isRanked)
		for _, model := range c.names(m[1], c.rows, "model", nil) {
			c.demand(len(having(contenders, "model="+model)) > 0)
		}
		mark(contenders, "accounted")
	}),
	statement(`(Only )?(.*) may be best(.*)`, func(c *claims, m []string) {
		c.mayBeBest(listed(m[1]), m[2])
		c.demand(m[0] == "" || len(those(having(c.rows, "may_be_best=true", "accounted="), isRanked)) == 0)
	}),
	statement(`(The answer is withheld|The ranking is not tested)(.*?)(?:, since .*)?`,
		func(c *claims, m []string) {
			c.all = having(c.rows, "model=f1/base")
			c.found = those(c.all, func(r row) bool {
				return !isRanked(r) && isWithheldRanking(r) == strings.HasSuffix(m[0], "withheld")
			})
			c.demand(len(c.found) > 0)
			c.matches(placeKinds, m[1])
		}),

	statement(`For (?:each of )?(\w+).*, 1 of (\d+) scores is missing or failed, in 1 of (\d+) splits: `+
		`data set 2 at n=1(?:, p=a)?`, func(c *claims, m []string) {
		c.counts("1", having(c.scores, m[0]+"="))
		c.counts(m[1], c.scores)
		c.counts(m[2], having(c.scores, "family=f1", "strategy=base", "noise_block=none"))
	}),
	statement(ofEstimates+` (?:leaves|each leave) out `+numberRange+` replicates?`, func(c *claims, m []string) {
		dropped := those(c.plainEstimates(), func(r row) bool { return r.number("dropped") > 0 })
		c.outOfAll(m, dropped)
		c.spans(m[2], dropped, "dropped")
	}),
	statement(`The sections rest on different numbers of data sets: the comparisons on `+numberRange+
		`(?:, the ranking on `+numberRange+` \(it loses data set 2 at n=1(?:, p=a)? altogether\))?`+
		` and each model's mean on .*`,
		func(c *claims, m []string) {
			if c.spans(m[0], c.plainEstimates(), "replicates"); len(c.ranks) > 0 {
				c.spans(m[1], c.ranks, "replicates")
			}
		}),
	statement(`Failed fits were given a fallback's score in `+ofEstimates+`, but are left out of each model's own mean`,
		func(c *claims, m []string) {
			c.outOfAll(m, those(c.plainEstimates(), func(r row) bool { return r.number("substituted") > 0 }))
		}),
	statement(`The verdict is withheld for `+ofEstimates, func(c *claims, m []string) {
		c.outOfAll(m, having(c.plainEstimates(), "verdict=withheld"))
	}),
	statement(`A doubt was accepted for `+ofEstimates+`, by --accept (\w+)`, func(c *claims, m []string) {
		c.outOfAll(m, having(c.plainEstimates(), "accepted="+m[2]))
	}),
	statement(`There is no test for `+ofEstimates, func(c *claims, m []string) {
		untested := append(having(c.plainEstimates(), "verdict=not_tested"),
			having(c.plainEstimates(), "verdict=withheld")...)
		reasons := line("single_replicate few_cases few_clusters cannot_reject")
		c.demand(slices.ContainsFunc(reasons, func(code string) bool {
			return m[0] == strconv.Itoa(len(withCaveat(untested, code)))
		}))
	}),
	statement(`Footnotes warn of (.*)`, func(c *claims, m []string) {
		for _, item := range listed(m[0]) {
			words, count, _ := strings.Cut(item, " (")
			c.counts(strings.Fields(count)[0], withCaveat(c.plainEstimates(), caveatOf[words]))
		}
	}),
}
