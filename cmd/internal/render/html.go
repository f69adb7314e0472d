package render

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed" // for the style sheet and the script
	"encoding/base64"
	"fmt"
	"html"
	"strings"
)

//go:embed report.css
var styleSheet string

//go:embed report.js
var script string

// The page is one file. Its policy forbids it to load anything, or to run any script but its own.
const htmlHead = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-%[3]s'">
<title>%[1]s</title>
<style>
%[2]s</style>
</head>
<body>
<header><h1>%[1]s</h1></header>
`

func writeHTML(out output, d *Document, blocks []Block, _ Options) {
	// Browsers hash the script with its lines ended by \n, whatever a checkout made of them.
	code := strings.ReplaceAll(script, "\r\n", "\n")
	hash := sha256.Sum256([]byte(code))
	title := escapeHTML(cmp.Or(d.Title, "ceteris"))
	fmt.Fprintf(out, htmlHead, title, styleSheet, base64.StdEncoding.EncodeToString(hash[:]))
	writeContents(out, sections(blocks))
	out.put("<main>\n<section>\n")
	page := &htmlPage{out: out}
	for _, block := range blocks {
		block.writeTo(page)
	}
	page.closeAnswer()
	out.put("</section>\n</main>\n<script id=\"tools\">" + code + "</script>\n</body>\n</html>\n")
}

// Longer contents than this fold their groups.
const contentsUnfolded = 30

func writeContents(out output, contents []Heading) {
	out.put("<nav id=\"contents\" aria-label=\"Contents\">\n")
	for i, h := range contents {
		folded := h.Group != "" && len(contents) > contentsUnfolded
		if folded && (i == 0 || contents[i-1].Group != h.Group) {
			out.put("<details><summary>" + escapeHTML(h.Group) + "</summary>\n")
		}
		out.put(htmlLink(h.Text, h.ID) + "\n")
		if folded && (i == len(contents)-1 || contents[i+1].Group != h.Group) {
			out.put("</details>\n")
		}
	}
	out.put("</nav>\n")
}

func escapeHTML(text string) string { return html.EscapeString(Safe(text)) }

func htmlLink(text, id string) string { return `<a href="#` + id + `">` + escapeHTML(text) + "</a>" }

// A label with more characters than this wraps when its table would be too wide.
const longestUnwrapped = 12

// SummaryID is the ID of the section in which each lesser heading asks a question. A wide page sets each answer
// beside its pictures.
const SummaryID = "summary"

type htmlPage struct {
	out                  output
	section              string // its ID
	inAnswer, inPictures bool
}

func (p *htmlPage) closeAnswer() {
	if p.inAnswer {
		p.out.put("</div></div>\n")
	}
	p.inAnswer, p.inPictures = false, false
}

func (p *htmlPage) element(tag, text string) {
	p.out.put("<" + tag + ">" + escapeHTML(text) + "</" + tag + ">\n")
}

func (p *htmlPage) heading(h Heading) {
	if p.closeAnswer(); h.ID == "" {
		if p.inAnswer = p.section == SummaryID; p.inAnswer {
			p.out.put(`<div class="answer"><div>`)
		}
		p.out.put("<h3>" + escapeHTML(h.Text))
		if h.Link != "" {
			p.out.put(" " + htmlLink("See the table", h.Link))
		}
		p.out.put("</h3>\n")
		return
	}
	p.section = h.ID
	fmt.Fprintf(p.out, "</section>\n<section id=\"%s\">\n<h2><span>%s</span> %s</h2>\n",
		h.ID, escapeHTML(h.Text), htmlLink("Contents", "contents"))
}

func (p *htmlPage) paragraph(text Paragraph) { p.element("p", string(text)) }

func (p *htmlPage) list(items List) {
	p.out.put("<ul>\n")
	for _, item := range items {
		p.element("li", item)
	}
	p.out.put("</ul>\n")
}

func (p *htmlPage) code(lines Code) {
	p.out.put("<pre>" + strings.Join(mapped(lines, escapeHTML), "\n") + "</pre>\n")
}

func (p *htmlPage) pasteable(c Pasteable) {
	p.out.put("<p>" + escapeHTML(c.Lead) + " <code>" + escapeHTML(c.Command) + "</code></p>\n")
}

func (p *htmlPage) figure(f Figure) {
	if p.inAnswer && !p.inPictures {
		p.out.put(`</div><div class="pictures">`)
		p.inPictures = true
	}
	fmt.Fprintf(p.out, "<figure data-name=\"%s\">\n", f.Name)
	p.element("figcaption", f.Caption)
	fmt.Fprintf(p.out, "<div class=\"chart\" role=\"group\" aria-label=\"%s\">", escapeHTML(f.Caption))
	p.out.put(string(f.image[max(0, bytes.Index(f.image, []byte("<svg"))):])) // without the XML declaration
	p.out.put("</div>\n</figure>\n")
}

// ungrouped gives each row its group in a column, where it stays with the row however the reader comes to it.
func ungrouped(t Table) Table {
	if len(t.Rows) == 0 || t.Rows[0].Group == "" {
		return t
	}
	t.Columns = append([]Column{{Head: ConditionField}}, t.Columns...)
	t.Rows = mapped(t.Rows, func(row Row) Row {
		row.Cells = append([]Cell{{Text: row.Group}}, row.Cells...)
		return row
	})
	return t
}

func (p *htmlPage) table(t Table) {
	t, notes, marks := t.footnotes()
	switch t = ungrouped(t); {
	case t.Phrases:
		p.out.put("<div class=\"phrases\">\n")
	case t.Condition != "":
		p.out.put(`<div class="table" data-condition="` + escapeHTML(t.Condition) + "\">\n")
	default:
		p.out.put("<div class=\"table\">\n")
	}
	if t.Title != "" {
		fmt.Fprintf(p.out, "<p class=\"caption\"><b>%s</b> %s</p>\n", escapeHTML(t.Title), escapeHTML(t.Subtitle))
	}
	if t.Folded {
		fmt.Fprintf(p.out, "<details><summary>%d rows</summary>\n", len(t.Rows))
	}
	p.out.put("<div class=\"scroll\"><table>\n<thead>")
	p.row("th", t.Columns, Row{Cells: t.heads()}, nil)
	p.out.put("</thead>\n<tbody>\n")
	for i, row := range t.Rows {
		p.row("td", t.Columns, row, marks[i])
	}
	p.out.put("</tbody>\n</table></div>\n")
	for i, note := range notes {
		fmt.Fprintf(p.out, "<p class=\"note\"><sup>%d</sup> %s</p>\n", i+1, escapeHTML(note))
	}
	if t.Folded {
		p.out.put("</details>\n")
	}
	if remarks := t.remarks(inBold); len(remarks) > 0 {
		fmt.Fprintf(p.out, "<p class=\"note\">%s</p>\n", escapeHTML(strings.Join(remarks, " ")))
	}
	p.out.put("</div>\n")
}

func (p *htmlPage) row(tag string, columns []Column, row Row, marks []int) {
	if row.ID == "" {
		p.out.put("<tr>")
	} else {
		p.out.put(`<tr id="` + row.ID + `">`)
	}
	for j, cell := range row.Cells {
		class := string(cell.Tone)
		if cell.Bold {
			class = string(Notable)
		}
		if columns[j].Numeric {
			class += " n"
		} else if width(cell.Text) > longestUnwrapped {
			class += " long"
		}
		p.out.put("<" + tag)
		if class != "" {
			p.out.put(` class="` + strings.TrimSpace(class) + `"`)
		}
		if cell.Link != "" {
			p.out.put(">" + htmlLink(cell.Text, cell.Link))
		} else {
			p.out.put(">" + escapeHTML(cell.Text))
		}
		if j == len(row.Cells)-1 && len(marks) > 0 {
			p.out.put("<sup>" + joinNumbers(marks) + "</sup>")
		}
		p.out.put("</" + tag + ">")
	}
	p.out.put("</tr>\n")
}
