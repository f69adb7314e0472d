package input

import (
	"fmt"
	"slices"
	"strings"

	"ceteris/store/record"
)

// telltale gathers the words in a column with no role. Such a column may say that some rows are of
// training data, or of failed fits, and those would otherwise pass for results.
type telltale struct {
	column
	words []string
	ended bool // it holds numbers or many words, so it is no such column
}

const mostTelltaleWords = 8

var (
	failureWords = []string{"fail", "failed", "failure", "error", "errored", "timeout", "timed_out", "crashed", "killed", "cancelled", "aborted", "diverged", "oom"}
	// subsetColumns may say train on every row. In another column, such as tuned_on, that is no fault.
	subsetColumns = []string{roleSplit, roleRole, "set", "subset", "partition", "phase", "stage"}
)

func (t *telltale) see(field []byte) {
	for _, word := range t.words {
		if word == string(field) {
			return
		}
	}
	_, isNumber := record.Number(string(field))
	t.ended = t.ended || isNumber || len(t.words) == mostTelltaleWords || len(field) > maxLabel
	t.words = append(t.words, string(field))
}

func (c *collector) watchTelltales() {
	for i := 0; i < c.watching; i++ {
		t := c.telltales[i]
		if t.see(c.row[t.slot]); t.ended {
			c.watching--
			c.telltales[i], c.telltales[c.watching] = c.telltales[c.watching], t
			i--
		}
	}
}

// noteTelltales joins what the collectors saw, and points out the columns that need a flag.
func (j *job) noteTelltales(collectors []*collector) {
	byName := map[string]*telltale{}
	marksFailures := false
	for _, c := range collectors {
		marksFailures = marksFailures || len(c.failedRow)+len(c.failedValue) > 0
		for _, t := range c.telltales {
			if byName[t.name] == nil {
				byName[t.name] = &telltale{column: t.column}
			}
			all := byName[t.name]
			for _, word := range t.words {
				if all.ended = all.ended || t.ended; !all.ended {
					all.see([]byte(word))
				}
			}
		}
	}
	for _, name := range sortedKeys(byName) {
		t := byName[name]
		if t.ended {
			continue
		}
		slices.Sort(t.words)
		heldOut := t.find(func(word string) bool { return record.HeldOutSet(word) != "" || word == "testing" || word == "holdout" })
		if train := t.find(isTraining); train != "" && (heldOut != "" || slices.Contains(subsetColumns, t.folded)) {
			j.notes.add(fmt.Sprintf("column %s says %s on some rows, and they were read as held-out results; if they are not, add %s",
				name, train, flagWith("where", name+"!="+train)))
		}
		if failed := t.find(func(word string) bool { return slices.Contains(failureWords, word) }); failed != "" && !marksFailures {
			j.notes.add(fmt.Sprintf("column %s says %s on some rows, and any numbers there were read as results; if they are not, add %s",
				name, failed, flagWith("failed", name+"="+failed)))
		}
	}
}

// find is the first word whose folded form matches, or "".
func (t *telltale) find(matches func(folded string) bool) string {
	for _, word := range t.words {
		if matches(record.Name(word)) {
			return strings.TrimSpace(word)
		}
	}
	return ""
}
