package remedy

import (
	"fmt"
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
	Settings []Setting
}

// Means makes an answer.
func Means(meaning string, settings ...Setting) Answer {
	return Answer{Means: meaning, Settings: settings}
}

// Questions is all that a call has to ask.
type Questions []Question

func (qs Questions) Error() string { return qs.Word(asInMapping) }

// Word writes each question with its answers below it, one to a line.
func (qs Questions) Word(spell Speller) string {
	texts := make([]string, len(qs))
	for i, q := range qs {
		texts[i] = q.word(spell)
	}
	if len(qs) == 1 {
		return texts[0]
	}
	return fmt.Sprintf("%d questions need an answer each\n\n%s", len(qs), strings.Join(texts, "\n\n"))
}

// widestAligned keeps one long answer from pushing every meaning off the screen.
const widestAligned = 60

func (q Question) word(spell Speller) string {
	lines := []string{strings.TrimPrefix(q.Where+": ", ": ") + q.Seen.Word(spell)}
	width := 0
	for _, a := range q.Answers {
		if n := utf8.RuneCountInString(spellAll(a.Settings, spell)); n <= widestAligned {
			width = max(width, n)
		}
	}
	for _, a := range q.Answers {
		lines = append(lines, fmt.Sprintf("  %-*s  %s", width, spellAll(a.Settings, spell), a.Means))
	}
	if remark := q.Remark.Word(spell); remark != "" {
		lines = append(lines, remark)
	}
	return strings.Join(lines, "\n")
}
