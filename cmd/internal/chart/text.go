package chart

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	"ceteris/cmd/internal/render"
)

// Lengths on a sheet are such that type has this size.
const (
	typeSize   = 8.5
	lineHeight = 10.0
	// baseline is how far below the middle of a line its letters stand.
	baseline = 0.33 * typeSize
)

// spellDrawable writes a character that no font has as its code point, as the LaTeX tables do.
func (s *sheet) spellDrawable(label string) string {
	var b strings.Builder
	for _, r := range render.Safe(label) {
		if r <= '~' {
			b.WriteRune(r)
		} else if _, found := regular.letter(r); found {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "[U+%04X]", r)
			if !slices.Contains(s.lacking, r) {
				s.lacking = append(s.lacking, r)
			}
		}
	}
	return b.String()
}

// breaks are the characters after which a line is best broken.
const breaks = " _/+-="

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(breaks, r) })
}

// wrap spells a label and breaks it into at most limit lines, after a space or a mark if it can. What still does
// not fit loses its middle, since labels that are alike most often differ at their ends.
func (s *sheet) wrap(t *typeface, label string, width float64, limit int) []string {
	var lines []string
	for rest := s.spell(label); rest != ""; {
		if t.width(rest) <= width {
			return append(lines, rest)
		}
		if len(lines) == limit-1 {
			s.shortened = true
			half := (width - t.width("…")) / 2
			tail := []rune(rest[t.fitting(rest, t.width(rest)-half):])
			return append(lines, rest[:t.fitting(rest, half)]+"…"+string(tail[min(1, len(tail)):]))
		}
		cut := t.fitting(rest, width)
		if space := strings.LastIndexByte(rest[:min(cut+1, len(rest))], ' '); space > cut/3 {
			cut = space
		} else if mark := strings.LastIndexAny(rest[:cut], breaks); mark > cut/4 || mark >= 0 && inNumber(rest, cut) {
			cut = mark + 1
		}
		lines, rest = append(lines, strings.TrimRight(rest[:cut], " ")), strings.TrimLeft(rest[cut:], " ")
	}
	return lines
}

// inNumber reports whether a break before text[i] would make two numbers of one.
func inNumber(text string, i int) bool {
	return i > 0 && i < len(text) && strings.Trim(text[i-1:i+1], "0123456789.") == ""
}

// breaksAWord reports whether a label was wrapped anywhere but after a space or a mark.
func (s *sheet) breaksAWord(label string, lines []string) bool {
	return !slices.Equal(wordsOf(strings.Join(lines, " ")), wordsOf(s.spell(label)))
}

// line is a label on one line.
func (s *sheet) line(t *typeface, label string, width float64) string {
	return strings.Join(s.wrap(t, label, width, 1), "")
}

// fitting is how many bytes of text fit in a width.
func (t *typeface) fitting(text string, width float64) int {
	for i, r := range text {
		if width -= t.runeWidth(r); width < 0 {
			return i
		}
	}
	return len(text)
}

func (t *typeface) widest(lines []string) (w float64) {
	for _, line := range lines {
		w = max(w, t.width(line))
	}
	return w
}

// alignment is the share of a text's width that lies before its position.
type alignment float64

const (
	alignLeft   alignment = 0
	alignCentre alignment = 0.5
	alignRight  alignment = 1
)

// words is a line of text. It stands on a baseline through at.
type words struct {
	text    string
	face    *typeface
	colour  color.NRGBA
	at      point
	align   alignment
	upright bool // it reads upwards
}

// letters visits each character, with the function that takes points of its outline to the sheet.
func (w words) letters(visit func(r rune, l letter, place func(point) point)) {
	runes := []rune(w.text)
	letters, width := make([]letter, len(runes)), 0.0
	for i, r := range runes {
		letters[i], _ = w.face.letter(r) // it is spelled, so all are found
		width += letters[i].advance
	}
	along := -float64(w.align) * width
	for i, l := range letters {
		visit(runes[i], l, func(p point) point {
			if w.upright {
				return point{w.at.x + p.y, w.at.y - along - p.x}
			}
			return point{w.at.x + along + p.x, w.at.y + p.y}
		})
		along += l.advance
	}
}

// text writes lines that are already spelled, centred on y.
func (s *sheet) text(t *typeface, colour color.NRGBA, x, y float64, align alignment, lines ...string) {
	y -= lineHeight * float64(len(lines)-1) / 2
	for i, line := range lines {
		s.write(words{line, t, colour, at(x, y+lineHeight*float64(i)+baseline), align, false})
	}
}

// upright writes a line that reads upwards, centred on x.
func (s *sheet) upright(colour color.NRGBA, x, y float64, align alignment, line string) {
	s.write(words{line, regular, colour, at(x+baseline, y), align, true})
}

func (s *sheet) write(w words) {
	if w.text != "" {
		s.mark(func(c canvas) { c.words(w) })
	}
}

// paragraph centres a label between two edges, below what the sheet already has.
func (s *sheet) paragraph(t *typeface, colour color.NRGBA, label string, from, to float64) {
	for _, line := range s.wrap(t, label, to-from, 4) {
		s.text(t, colour, (from+to)/2, s.y+lineHeight/2, alignCentre, line)
		s.y += lineHeight
	}
}
