package render

import (
	"fmt"
	"net/url"
	"strings"
)

// A document with fewer sections is easier to read than its contents.
const sectionsForContents = 9

func writeMarkdown(out output, d *Document, blocks []Block, _ Options) {
	p := &markdownPage{spacer{out: out}}
	if d.Title != "" {
		p.block("# " + escapeMarkdown(d.Title))
	}
	if contents := sections(blocks); len(contents) >= sectionsForContents {
		p.block(strings.Join(mapped(contents, func(h Heading) string { return markdownLink(h.Text, h.ID) }), " ·\n"))
	}
	for _, block := range blocks {
		block.writeTo(p)
	}
}

// markdownPage writes CommonMark with GitHub's tables.
type markdownPage struct{ spacer }

func (p *markdownPage) block(markup string) {
	p.gap()
	p.out.put(markup + "\n")
}

func (p *markdownPage) heading(h Heading) {
	if h.ID == "" {
		p.block("### " + escapeMarkdown(h.Text))
		return
	}
	p.block(`<a id="` + h.ID + `"></a>`)
	p.block("## " + escapeMarkdown(h.Text))
}

func (p *markdownPage) paragraph(text Paragraph) { p.block(escapeMarkdownLine(string(text))) }

func (p *markdownPage) list(items List) {
	p.block("- " + strings.Join(mapped(items, escapeMarkdownLine), "\n- "))
}

func (p *markdownPage) code(lines Code) {
	text, fence := strings.Join(mapped(lines, Safe), "\n"), "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	p.block(fence + "\n" + text + "\n" + fence)
}

func (p *markdownPage) pasteable(c Pasteable) {
	command, fence := Safe(c.Command), "`"
	for strings.Contains(command, fence) {
		fence += fence
	}
	if fence != "`" {
		command = " " + command + " "
	}
	p.block(escapeMarkdownLine(c.Lead) + " " + fence + command + fence)
}

func (p *markdownPage) figure(f Figure) {
	address := url.URL{Path: f.link}
	p.block(fmt.Sprintf("![%s](<%s>)", f.Name, address.String()))
	p.block("*" + escapeMarkdown(f.Caption) + "*")
}

func (p *markdownPage) table(t Table) {
	if t.Title != "" {
		caption := "**" + escapeMarkdown(t.Title) + "**"
		if t.Subtitle != "" {
			caption += "\\\n" + escapeMarkdownLine(t.Subtitle)
		}
		p.block(caption)
	}
	p.gap()
	t, notes, marks := t.footnotes()
	grid := openMarkdownGrid(p.out, t)
	for i, row := range t.Rows {
		if t.opensGroup(i) {
			p.out.put("| **" + escapeMarkdown(row.Group) + "** " + strings.Repeat("| ", len(t.Columns)-1) + "|\n")
		}
		grid.line(row.Cells, superscripts(marks[i]))
	}
	for i, note := range notes {
		p.block(superscripts([]int{i + 1}) + " " + escapeMarkdown(note))
	}
	if remarks := t.remarks(inBold); len(remarks) > 0 {
		p.paragraph(Paragraph(strings.Join(remarks, " ")))
	}
}

func streamMarkdown(out output, sample Table) rowWriter {
	grid := openMarkdownGrid(out, sample)
	return &cellStream{line: func(cells []Cell) { grid.line(cells, "") }}
}

type markdownGrid struct {
	out     output
	columns []Column
	widths  []int
}

// openMarkdownGrid writes a table's head. Columns are padded, so that the source reads well too.
func openMarkdownGrid(out output, t Table) markdownGrid {
	widths := mapped(t.widths(escapeMarkdown), func(w int) int { return min(max(w, 3), maxPadding) })
	g := markdownGrid{out, t.Columns, widths}
	g.line(t.heads(), "")
	for j, column := range t.Columns {
		if rule := strings.Repeat("-", g.widths[j]-1); column.Numeric {
			out.put("| " + rule + ": ")
		} else {
			out.put("| :" + rule + " ")
		}
	}
	out.put("|\n")
	return g
}

func (g markdownGrid) line(cells []Cell, marks string) {
	for j, cell := range cells {
		text := escapeMarkdown(cell.Text)
		if cell.Link != "" {
			text = markdownLink(cell.Text, cell.Link)
		}
		if cell.Bold {
			text = "**" + text + "**"
		}
		if cell.marks != "" {
			text += " " + raised(cell.marks)
		}
		if j == len(cells)-1 && marks != "" {
			text += " " + marks
		}
		before, after := 0, max(0, g.widths[j]-width(text))
		if g.columns[j].Numeric {
			before, after = after, before
		}
		g.out.put("|")
		g.out.spaces(before + 1)
		g.out.put(text)
		g.out.spaces(after + 1)
	}
	g.out.put("|\n")
}

func markdownLink(text, id string) string {
	return "[" + backslashed(Safe(text), func(text string, i int) bool {
		return text[i] == '[' || text[i] == ']' || isMarkup(text, i)
	}) + "](#" + id + ")"
}

func escapeMarkdown(text string) string { return backslashed(Safe(text), isMarkup) }

// escapeMarkdownLine also escapes what would open a list, a rule or a heading at a line's start.
func escapeMarkdownLine(text string) string {
	text = strings.TrimLeft(Safe(text), " ")
	digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
	return backslashed(text, func(text string, i int) bool {
		return i == digits && strings.IndexByte("-+=.)", text[i]) >= 0 || isMarkup(text, i)
	})
}

// isMarkup leaves alone the underscore in block_a and the brackets of an interval, which are inert.
func isMarkup(text string, i int) bool {
	switch text[i] {
	case '\\', '`', '*', '<', '>', '|', '&', '~', '$', '#':
		return true
	case '_':
		return i == 0 || i == len(text)-1 || !alphanumeric(text[i-1]) || !alphanumeric(text[i+1])
	case ']':
		return i < len(text)-1 && strings.IndexByte("([:", text[i+1]) >= 0
	}
	return false
}

func alphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

func backslashed(text string, special func(text string, i int) bool) string {
	var b strings.Builder
	copied := 0
	for i := range len(text) {
		if special(text, i) {
			b.WriteString(text[copied:i] + `\`)
			copied = i
		}
	}
	return b.String() + text[copied:]
}
