package render

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// latexGrid writes the rows of a booktabs table.
type latexGrid struct {
	out      output
	columns  []Column
	heads    []Cell
	spans    []span
	size     string    // commands that set the type size and the space between columns
	limits   []float64 // the ems after which each column wraps; 0 for no limit
	span     float64   // the same for a group's heading
	markRoom []int     // kept after each column for its cells' marks, so that the numbers still align
	legible  bool      // it fits, and not in the smallest type
	roomy    bool      // it fits with no label wrapped, in type no smaller than a footnote's
}

const (
	narrowestColumn = 6.5  // ems: enough for any verdict
	emsPerMark      = 0.42 // of each character of a footnote's mark
	boldWidening    = 1.15
)

// latexSizes are tried in order, until a table fits.
var latexSizes = []struct {
	command string
	em      float64 // in points; the smaller faces are wider for their size
	padding float64 // points on each side of a column
	wraps   bool    // whether to wrap labels rather than try the next
}{
	{`\small`, 9.25, 4, false},
	{`\footnotesize`, 8.5, 3.5, false},
	{`\scriptsize`, 7.97, 3, true},
	{`\fontsize{6}{7}\selectfont`, 7.34, 2, true},
}

// newLaTeXGrid fits a table into a width in points: by smaller type, then by wrapping its widest labels.
func newLaTeXGrid(out output, t Table, marks [][]int, points float64) latexGrid {
	t, spans := t.spanned()
	g := latexGrid{out: out, spans: spans, columns: t.Columns, heads: t.heads(),
		limits: make([]float64, len(t.Columns))}
	g.markRoom = t.markRoom()
	widths := mapped(t.Columns, func(c Column) float64 { return latexEms(c.Head) })
	widestMark := 0.0
	for i, row := range t.Rows {
		for j, cell := range row.Cells {
			ems := latexEms(cell.Text)
			if cell.Bold {
				ems *= boldWidening
			}
			widths[j] = max(widths[j], ems, latexEms(cell.below))
		}
		widestMark = max(widestMark, emsPerMark*float64(len(joinNumbers(marks[i]))))
	}
	for _, room := range g.markRoom {
		widestMark += emsPerMark * float64(room)
	}
	needed, least := widestMark, widestMark
	for j, w := range widths {
		needed += w
		if !t.Columns[j].Numeric {
			w = min(w, narrowestColumn)
		}
		least += w
	}
	// Sentences read better wrapped than shrunk.
	isProse := len(widths) <= 3 && !slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Numeric })
	for i, size := range latexSizes {
		g.size = fmt.Sprintf(`%s\setlength{\tabcolsep}{%gpt}`, size.command, size.padding)
		g.span = (points - 2*size.padding*float64(len(widths)-1)) / size.em
		if needed <= g.span || (size.wraps || isProse) && least <= g.span {
			g.legible, g.roomy = i < len(latexSizes)-1, needed <= g.span && !size.wraps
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
		step := max(0.25, min(needed-g.span, widths[widest]-narrowestColumn)/8)
		widths[widest] -= step
		needed -= step
		g.limits[widest] = widths[widest]
	}
	return g
}

// latexEms is about how wide Latin Modern sets text, erring wide.
func latexEms(text string) (ems float64) {
	for _, r := range Safe(text) {
		switch _, known := latexRune(r); {
		case !known:
			ems += latexEms(codePoint(r))
		case strings.ContainsRune(".,:;[]'|!il", r):
			ems += 0.28
		case strings.ContainsRune(" -()fjrst", r):
			ems += 0.39
		case strings.ContainsRune("0123456789acegoz/*", r):
			ems += 0.5
		case strings.ContainsRune("mMW%#…∞→←—▲▼◆○≡†‡", r):
			ems++
		case unicode.IsLower(r) && r != 'w':
			ems += 0.57
		default:
			ems += 0.78
		}
	}
	return ems
}

func (g latexGrid) begin(environment string) {
	alignments := mapped(g.columns, func(c Column) string {
		if c.Numeric {
			return "r"
		}
		return "l"
	})
	fmt.Fprintf(g.out, "\\begin{%s}{@{}%s@{}}\n\\toprule\n", environment, strings.Join(alignments, ""))
	g.writeSpans()
	g.line(g.heads, nil)
	g.out.put("\\midrule\n")
}

func (g latexGrid) writeSpans() {
	column, rules := 0, ""
	for _, s := range g.spans {
		fmt.Fprintf(g.out, `%s\multicolumn{%d}{c}{%s}`, strings.Repeat(" & ", s.first-column), s.end-s.first,
			escapeLaTeX(s.text, 0))
		column, rules = s.end-1, rules+fmt.Sprintf(`\cmidrule(lr){%d-%d}`, s.first+1, s.end)
	}
	if rules != "" {
		g.out.put(" \\\\\n" + rules + "\n")
	}
}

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
		if cell.below != "" { // in the cell itself, or a label that wraps would part it from its estimate
			markup = `\begin{tabular}[t]{@{}r@{}}` + markup + `\\{}` + escapeLaTeX(cell.below,
				0) + `\\[2pt]\end{tabular}`
			height++
		}
		lines = max(lines, height)
		if cell.Link != "" {
			markup = `\hyperref[` + cell.Link + `]{` + markup + `}`
		}
		if cell.Bold {
			markup = `\textbf{\boldmath ` + markup + `}`
		}
		g.out.put(markup)
		if g.markRoom[j] > 0 {
			fmt.Fprintf(g.out, `\makebox[%.1fem][l]{\textsuperscript{%s}}`,
				emsPerMark*float64(g.markRoom[j]), cell.marks)
		}
		if j == len(cells)-1 && len(marks) > 0 {
			g.out.put(`\textsuperscript{\,` + joinNumbers(marks) + `}`)
		}
	}
	g.out.put(" \\\\\n")
	return lines
}

// latexWithin sets text in a box that wraps, if it is wider than a positive limit.
func latexWithin(text string, limit float64) (markup string, lines int) {
	if limit > 0 {
		if ems := latexEms(text); ems > limit {
			box := fmt.Sprintf(`\parbox[t]{%.1fem}{\raggedright %s\strut}`, limit, escapeLaTeX(text, limit))
			return box, int(1.2*ems/limit) + 1
		}
	}
	return escapeLaTeX(text, 0), 1
}
