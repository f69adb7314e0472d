package render

import (
	"slices"
	"strconv"
	"strings"
)

const (
	lineWidth = 100 // of running text
	// maxPadding keeps one very long value from widening every row of its column.
	maxPadding = 80
	gutter     = 2
)

func writeText(out output, d *Document, blocks []Block, _ Options) {
	p := &textPage{spacer: spacer{out: out}}
	if d.Title != "" {
		p.underlined(d.Title, "═")
	}
	for _, block := range blocks {
		block.writeTo(p)
	}
}

type textPage struct {
	spacer
	headed bool // the last block was a lesser heading, which any answer follows closely
	led    bool // the last block was that or a paragraph, which a table of phrases follows closely
}

func (p *textPage) gap() {
	p.spacer.gap()
	p.headed, p.led = false, false
}

func (p *textPage) underlined(text, rule string) {
	p.gap()
	text = Safe(text)
	p.out.put(text + "\n" + strings.Repeat(rule, min(width(text), lineWidth)) + "\n")
}

func (p *textPage) heading(h Heading) {
	if p.gap(); h.ID == "" {
		p.wrap("▸ ", h.Text)
		p.headed, p.led = true, true
	} else {
		p.underlined(h.Text, "━")
	}
}

func (p *textPage) paragraph(text Paragraph) {
	if !p.headed {
		p.gap()
	}
	p.headed, p.led = false, true
	p.wrap("", string(text))
}

func (p *textPage) list(items List) {
	if !p.headed {
		p.gap()
	}
	p.headed, p.led = false, false
	for _, item := range items {
		p.wrap("- ", item)
	}
}

func (p *textPage) code(lines Code) {
	p.gap()
	for _, line := range lines {
		p.out.put("  " + Safe(line) + "\n")
	}
}

func (p *textPage) pasteable(c Pasteable) {
	p.gap()
	p.out.put(Safe(c.Lead+" "+c.Command) + "\n")
}

func (p *textPage) figure(f Figure) {
	p.gap()
	p.out.put("Chart: " + Safe(f.link) + "\n")
}

// wrap breaks text at spaces, and hangs it from its marker.
func (p *textPage) wrap(marker, text string) {
	indent := width(marker)
	p.out.put(marker + strings.Join(broken(Safe(text), lineWidth-indent), "\n"+strings.Repeat(" ", indent)) + "\n")
}

// broken breaks safe text at spaces, into lines of at most so many columns. A longer word has a line of its own.
func broken(text string, columns int) (lines []string) {
	start, end, used := 0, 0, 0
	for i, word := range strings.Split(text, " ") {
		switch w := width(word); {
		case i == 0:
			end, used = len(word), w
		case used+1+w > columns:
			lines = append(lines, text[start:end])
			start, end, used = end+1, end+1+len(word), w
		default:
			end, used = end+1+len(word), used+1+w
		}
	}
	return append(lines, text[start:end])
}

// A column of phrases is never made narrower than this.
const narrowestPhrases = 24

// wrapped narrows a table's widest columns until it fits a line, and continues their cells in further rows.
func wrapped(t Table) Table {
	widths := t.widths(Safe)
	excess := gutter*(len(widths)-1) - lineWidth
	for _, w := range widths {
		excess += w
	}
	for ; excess > 0 && slices.Max(widths) > narrowestPhrases; excess-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	var rows []Row
	for _, row := range t.Rows {
		first := len(rows)
		for j, cell := range row.Cells {
			lines := []string{Safe(cell.Text)}
			if width(lines[0]) > widths[j] {
				lines = broken(lines[0], widths[j]-gutter)
			}
			for i, line := range lines {
				if first+i == len(rows) {
					rows = append(rows, Row{Cells: make([]Cell, len(widths))})
				}
				rows[first+i].Cells[j].Text = strings.Repeat(" ", min(i, 1)*gutter) + line
			}
		}
	}
	t.Rows = rows
	return t
}

func (p *textPage) table(t Table) {
	if t.Title != "" {
		p.gap()
		p.out.put(Safe(t.Title) + "\n")
		if t.Subtitle != "" {
			p.wrap("", t.Subtitle)
		}
	}
	if !t.Phrases || !p.led {
		p.gap()
	}
	if p.headed, p.led = false, false; t.Phrases {
		t = wrapped(t)
	}
	t, notes, marks := t.footnotes()
	t.Rows = mapped(t.Rows, starred)
	grid := openTextGrid(p.out, t)
	for i, row := range t.Rows {
		if t.opensGroup(i) {
			if i > 0 {
				p.gap()
			}
			p.out.put(Safe(row.Group) + "\n")
		}
		grid.line(row.Cells, superscripts(marks[i]))
	}
	remarks := t.remarks("*")
	if len(notes)+len(remarks) > 0 && !t.Phrases {
		p.gap()
	}
	for i, note := range notes {
		p.wrap(superscripts([]int{i + 1})+" ", note)
	}
	for _, remark := range remarks {
		p.wrap("", remark)
	}
}

func starred(row Row) Row {
	row.Cells = mapped(row.Cells, func(cell Cell) Cell {
		if cell.Bold {
			cell.Text = "*" + cell.Text
		}
		return cell
	})
	return row
}

func streamText(out output, sample Table) rowWriter {
	grid := openTextGrid(out, sample)
	return &cellStream{line: func(cells []Cell) { grid.line(cells, "") }}
}

type textGrid struct {
	out     output
	columns []Column
	widths  []int
	room    []int // for marks, after each column
	indent  int
}

// openTextGrid writes a table's head.
func openTextGrid(out output, t Table) textGrid {
	t, spans := t.spanned()
	g := textGrid{out: out, columns: t.Columns, widths: t.widths(Safe), room: t.markRoom()}
	if len(t.Rows) > 0 && t.Rows[0].Group != "" {
		g.indent = gutter
	}
	for j := range g.widths {
		g.widths[j] = min(g.widths[j], maxPadding)
	}
	g.writeSpans(spans)
	rules := make([]Cell, len(g.widths))
	for j := range g.widths {
		rules[j].Text = strings.Repeat("─", g.widths[j])
	}
	g.line(t.heads(), "")
	g.line(rules, "")
	return g
}

// writeSpans heads runs of columns, and widens the first of a run that is narrower than its heading.
func (g textGrid) writeSpans(spans []span) {
	start := func(column int) (x int) {
		for j := range column {
			x += g.widths[j] + g.room[j] + gutter
		}
		return g.indent + x
	}
	written := 0
	for i, s := range spans {
		text := Safe(s.text)
		g.widths[s.first] += max(0, width(text)-(start(s.end)-gutter-start(s.first)))
		g.out.spaces(start(s.first) - written)
		g.out.put(text)
		if written = start(s.first) + width(text); i == len(spans)-1 {
			g.out.put("\n")
		}
	}
}

func (g textGrid) line(cells []Cell, marks string) {
	owed := g.indent // spaces are written only once something follows them
	for j, cell := range cells {
		text := Safe(cell.Text)
		slack := max(0, g.widths[j]-width(text))
		if g.columns[j].Numeric {
			owed, slack = owed+slack, 0
		}
		if text != "" {
			g.out.spaces(owed)
			g.out.put(text)
			owed = 0
		}
		if g.room[j] > 0 {
			slack += 1 + g.room[j]
		}
		if own := raised(cell.marks); own != "" {
			g.out.put(" " + own)
			slack -= 1 + width(own)
		}
		owed += slack + gutter
	}
	if marks != "" {
		g.out.put(" " + marks)
	}
	g.out.put("\n")
}

// superscripts writes footnote numbers with Unicode's raised digits.
func superscripts(numbers []int) string { return raised(joinNumbers(numbers)) }

func raised(marks string) string {
	return strings.Map(func(r rune) rune {
		if r == ',' {
			return ' '
		}
		return []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[r-'0']
	}, marks)
}

func joinNumbers(numbers []int) string {
	return strings.Join(mapped(numbers, strconv.Itoa), ",")
}
