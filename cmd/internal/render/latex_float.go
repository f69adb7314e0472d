package render

import (
	"fmt"
	"slices"
	"strings"
)

const (
	columnPoints   = 225 // the width of one of a paper's two columns
	fragmentPoints = 430 // and of a one-column paper's text; in a narrower one, a table takes from both margins
	rowsPerFloat   = 36
	// More footnotes than this follow their table as running text, which can cross pages.
	notesPerFloat = 8
)

// withinFloats moves the words that follow tables for a paper into their remarks, or they would run on in its text.
func withinFloats(blocks []Block, o Options) []Block {
	var tables []Table
	var words []string
	for _, block := range blocks {
		switch b := block.(type) {
		case Table:
			tables = append(tables, b)
		case Paragraph:
			words = append(words, string(b))
		case List:
			words = append(words, b...)
		case Pasteable:
			words = append(words, b.Lead+" "+b.Command+".")
		}
	}
	if len(tables) == 0 || o.Caption+o.Label == "" && tables[0].Keys == 0 {
		return blocks
	}
	return mapped(tables, func(t Table) Block {
		t.Remarks = slices.Concat(t.Remarks, words)
		return t
	})
}

// floats sets a table for someone's paper, cut into floats that each fit a page.
func (p *latexPage) floats(t Table) {
	t, notes, marks := t.footnotes()
	// A table* spans both of two columns, and is a plain table where there is one.
	environment, points, bands := "table*", float64(fragmentPoints), []Table{t}
	if newLaTeXGrid(output{}, t, marks, columnPoints).roomy {
		environment, points = "table", columnPoints
	} else if t.Keys > 0 {
		bands = bandsOf(t)
	}
	heading, remarks := p.captionOf(t)
	open := func(g latexGrid) {
		fmt.Fprintf(p.out, "\\begin{%s}[htbp]\n\\centering\n%s%s\n\\makebox[\\linewidth]{%%\n",
			environment, heading, g.size)
		g.begin("tabular")
		if t.Title != "" {
			heading = `\caption{` + latexProse(t.Title+", continued.") + "}\n\\smallskip\n"
		}
	}
	const endTabular = "\\bottomrule\n\\end{tabular}}\\par\\smallskip\n"
	endFloat := `\end{` + environment + "}\n"
	for b, band := range bands {
		g := newLaTeXGrid(p.out, band, marks, points)
		lines := 0
		for i, row := range band.Rows {
			if i == 0 || lines >= rowsPerFloat {
				if i+b > 0 {
					p.out.put(endTabular + endFloat + "\\clearpage\n")
				}
				open(g)
				lines = 0
			}
			if band.opensGroup(i) || lines == 0 && row.Group != "" {
				g.group(row.Group, lines > 0, `\\`)
				lines += 2
			}
			lines += g.line(row.Cells, marks[i])
		}
		if len(band.Rows) == 0 {
			open(g)
		}
	}
	p.out.put(endTabular)
	if len(notes) > notesPerFloat {
		p.out.put(endFloat)
	} else {
		defer p.out.put(endFloat)
	}
	p.notes(notes, remarks)
}

// captionOf gives a table's caption and label. The user's caption moves the table's own to its remarks,
// since that says what the numbers are. Tables after the first get a numbered label.
func (p *latexPage) captionOf(t Table) (heading string, remarks []string) {
	p.tables++
	caption, remarks := "", t.remarks(inBold)
	if t.Title != "" {
		caption = strings.TrimSuffix(t.Title+". "+t.Subtitle, " ")
	}
	if p.caption != "" {
		caption, remarks = p.caption, append([]string{caption}, remarks...)
	}
	if caption == "" {
		return "", remarks
	}
	heading = `\caption{` + latexProse(caption) + "}\n"
	if p.label != "" && p.tables == 1 {
		heading += `\label{` + p.label + "}\n"
	} else if p.label != "" {
		heading += fmt.Sprintf("\\label{%s-%d}\n", p.label, p.tables)
	}
	return heading + "\\smallskip\n", remarks
}
