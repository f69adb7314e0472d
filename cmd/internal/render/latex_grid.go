package render

import (
	"fmt"
	"slices"
	"strings"
)

// latexGrid writes the rows of a booktabs table.
type latexGrid struct {
	out     output
	columns []Column
	heads   []Cell
	size    string // commands that set the type size and the space between columns
	limits  []int  // the characters after which each column wraps; 0 for no limit
	span    int    // the same for a group's heading
}

const (
	emsPerCharacter = 0.53 // generous for Latin Modern, whose digits take half an em
	pointsPerGutter = 8
	narrowestColumn = 10
)

// newLaTeXGrid fits a table into a width in points: by smaller type, then by wrapping its widest labels.
func newLaTeXGrid(out output, t Table, points float64) latexGrid {
	g := latexGrid{out: out, columns: t.Columns, heads: t.heads(), limits: make([]int, len(t.Columns))}
	widths := t.widths(latexShape)
	needed := 0
	for _, w := range widths {
		needed += w
	}
	for _, size := range []struct {
		command string
		em      float64 // in points; the smaller faces are wider for their size
	}{{`\small`, 9.25}, {`\footnotesize`, 8.5}, {`\scriptsize`, 7.97}} {
		g.size = fmt.Sprintf(`%s\setlength{\tabcolsep}{%dpt}`, size.command, pointsPerGutter/2)
		g.span = int((points - float64(pointsPerGutter*len(widths))) / (size.em * emsPerCharacter))
		if needed <= g.span || hasProse(t, widths) {
			break
		}
	}
	for needed > g.span {
		widest := -1
		for j, w := range widths {
			if !t.Columns[j].Numeric && w > narrowestColumn && (widest < 0 || w > widths[widest]) {
				widest = j
			}
		}
		if widest < 0 {
			break
		}
		step := max(1, min(needed-g.span, widths[widest]-narrowestColumn)/8)
		widths[widest] -= step
		needed -= step
		g.limits[widest] = widths[widest]
	}
	return g
}

// hasProse reports whether a table holds sentences and no numbers, so reads better wrapped than shrunk.
func hasProse(t Table, widths []int) bool {
	return !slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Numeric }) && len(widths) <= 3
}

func (g latexGrid) begin(environment string) {
	alignments := mapped(g.columns, func(c Column) string {
		if c.Numeric {
			return "r"
		}
		return "l"
	})
	fmt.Fprintf(g.out, "\\begin{%s}{@{}%s@{}}\n\\toprule\n", environment, strings.Join(alignments, ""))
	g.line(g.heads, nil)
	g.out.put("\\midrule\n")
}

func (g latexGrid) endTabular() { g.out.put("\\bottomrule\n\\end{tabular}\n") }

func (g latexGrid) group(text string, spaced bool, lineEnd string) {
	if spaced {
		g.out.put("\\addlinespace\n")
	}
	markup, _ := latexWithin(text, g.span)
	fmt.Fprintf(g.out, "\\multicolumn{%d}{@{}l}{\\itshape %s} %s\n", len(g.columns), markup, lineEnd)
}

// line writes a row, and estimates how many lines it takes.
func (g latexGrid) line(cells []Cell, marks []int) (lines int) {
	for j, cell := range cells {
		if j > 0 {
			g.out.put(" & ")
		}
		markup, height := latexWithin(cell.Text, g.limits[j])
		lines = max(lines, height)
		if cell.Link != "" {
			markup = `\hyperref[` + cell.Link + `]{` + markup + `}`
		}
		g.out.put(markup)
	}
	if len(marks) > 0 {
		g.out.put(`\textsuperscript{\,` + joinNumbers(marks, ",") + `}`)
	}
	g.out.put(" \\\\\n")
	return lines
}

// latexWithin sets text in a box that wraps, if it has more characters than a positive limit.
func latexWithin(text string, limit int) (markup string, lines int) {
	if limit > 0 {
		if w := width(latexShape(text)); w > limit {
			return fmt.Sprintf(`\parbox[t]{%.1fem}{\raggedright %s\strut}`, float64(limit)*emsPerCharacter, latexProse(text)), w/limit + 1
		}
	}
	return escapeLaTeX(text, false), 1
}
