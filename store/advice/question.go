package advice

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Question is a reading that only the user can settle. Nothing is stored until it has an answer.
type Question struct {
	Where   string // a file, and its line if one shows the doubt
	Seen    Text
	Answers []Answer
	Remark  Text // what else there is to do, where no setting does it
}

// Answer is the settings that settle a question one way.
type Answer struct {
	Means    string
	Settings []Choice
}

// Means makes an answer.
func Means(meaning string, settings ...Choice) Answer {
	return Answer{Means: meaning, Settings: settings}
}

// Questions is all that a call has to ask.
type Questions []Question

func (qs Questions) Error() string { return qs.Spelled(AsKey) }

// Spelled writes each question with its answers below it, one to a line.
func (qs Questions) Spelled(spell Spelling) string {
	texts := make([]string, len(qs))
	for i, q := range qs {
		texts[i] = q.spelled(spell)
	}
	if len(qs) == 1 {
		return texts[0]
	}
	return fmt.Sprintf("%d questions need an answer each\n\n%s", len(qs), strings.Join(texts, "\n\n"))
}

func (qs Questions) choices() (named []Choice) {
	for _, q := range qs {
		named = slices.Concat(named, q.Seen.choices(), q.Remark.choices())
		for _, a := range q.Answers {
			named = append(named, a.Settings...)
		}
	}
	return named
}

// widestAligned keeps one long answer from pushing every meaning off the screen.
const widestAligned = 60

func (q Question) spelled(spell Spelling) string {
	lines := []string{strings.TrimPrefix(q.Where+": ", ": ") + q.Seen.Spelled(spell)}
	width := 0
	for _, a := range q.Answers {
		if n := utf8.RuneCountInString(All(a.Settings, spell)); n <= widestAligned {
			width = max(width, n)
		}
	}
	for _, a := range q.Answers {
		lines = append(lines, fmt.Sprintf("  %-*s  %s", width, All(a.Settings, spell), a.Means))
	}
	if remark := q.Remark.Spelled(spell); remark != "" {
		lines = append(lines, remark)
	}
	return strings.Join(lines, "\n")
}
