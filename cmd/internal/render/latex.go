package render

import (
	"fmt"
	"strings"
)

// latexPreamble uses only packages of TeX Live's base and recommended collections.
const latexPreamble = `\documentclass[10pt,a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage[hmargin=22mm,vmargin=24mm]{geometry}
\usepackage{booktabs,longtable,graphicx,parskip}
\usepackage[hidelinks,bookmarks=false]{hyperref}
\setcounter{secnumdepth}{0}
\setcounter{tocdepth}{1}
\setlength{\emergencystretch}{4em}
\setlength{\LTleft}{0pt}
\setlength{\LTpre}{\smallskipamount}
\setlength{\LTpost}{\smallskipamount}
\raggedbottom
% Starts a new page unless #1 lines are left on this one.
\newcommand{\keeplines}[1]{\par\penalty0
  \ifdim\dimexpr\pagegoal-\pagetotal\relax<#1\baselineskip\newpage\fi}
\begin{document}
`

// reportPoints is the width of the preamble's text.
const reportPoints = 470

func writeLaTeX(out output, d *Document, blocks []Block, o Options) {
	p := &latexPage{spacer: spacer{out: out}, whole: d.Title != "", caption: o.Caption, label: o.Label}
	if p.whole {
		p.block(latexPreamble + `{\LARGE\bfseries\raggedright ` + latexProse(d.Title) + `\par}\medskip`)
		defer p.block(`\end{document}`)
	} else {
		p.block(`% Needs \usepackage{booktabs}.`)
		blocks = withinFloats(blocks, o)
	}
	if len(sections(blocks)) >= sectionsForContents {
		p.block(`{\setlength{\parskip}{0pt}\makeatletter` +
			`\renewcommand{\l@section}{\@dottedtocline{1}{0pt}{0pt}}\tableofcontents}`)
	}
	for _, block := range blocks {
		block.writeTo(p)
	}
}

// latexPage writes a whole document, whose tables run across pages, or floats for someone's paper.
type latexPage struct {
	spacer
	whole          bool
	caption, label string // the user's, for floats
	tables         int    // how many have floated
}

func (p *latexPage) block(markup string) {
	p.gap()
	p.out.put(markup + "\n")
}

func (p *latexPage) heading(h Heading) {
	switch text := latexProse(h.Text); {
	case !p.whole:
		p.block(`\paragraph{` + text + `}`)
	case h.ID == "":
		p.block(`\keeplines{13}\subsection*{\raggedright ` + text + `}`)
	default:
		p.block(`\keeplines{17}\section{` + text + `}\label{` + h.ID + `}`)
	}
}

func (p *latexPage) paragraph(text Paragraph) { p.block(`\noindent ` + latexProse(string(text))) }

func (p *latexPage) list(items List) {
	p.block("\\begin{itemize}\n\\item " + strings.Join(mapped(items, latexProse), "\n\\item ") + "\n\\end{itemize}")
}

func (p *latexPage) code(lines Code) {
	p.block("\\begin{flushleft}\\ttfamily\\small\n" + strings.Join(mapped(lines, latexProse), "\\par\n") +
		"\n\\end{flushleft}")
}

func (p *latexPage) pasteable(c Pasteable) {
	command := strings.ReplaceAll(latexProse(c.Command), "  ", ` \ `)
	p.block(`{\raggedright\noindent ` + latexProse(c.Lead) + ` \texttt{` + command + `}\par}`)
}

// figure does not float, because a float can upset a longtable's page breaks.
func (p *latexPage) figure(f Figure) {
	p.block(`\medskip\noindent\begin{minipage}{\linewidth}
\includegraphics[width=\linewidth,height=0.88\textheight,keepaspectratio]{` + f.link + `}\par\smallskip
\small ` + latexProse(f.Caption) + `
\end{minipage}\medskip`)
}

func (p *latexPage) table(t Table) {
	p.gap()
	if !p.whole {
		p.floats(t)
		return
	}
	t, notes, marks := t.footnotes()
	p.longTable(t, marks)
	p.notes(notes, t.remarks(inBold))
}

func (p *latexPage) notes(notes, remarks []string) {
	if len(notes)+len(remarks) == 0 {
		return
	}
	p.out.put("{\\footnotesize\\raggedright\\setlength{\\parskip}{1pt}\n")
	for i, note := range notes {
		fmt.Fprintf(p.out, "\\textsuperscript{%d}\\,%s\\par\n", i+1, latexProse(note))
	}
	p.out.put(latexProse(strings.Join(remarks, " ")) + "\\par}\n")
}

func (p *latexPage) longTable(t Table, marks [][]int) {
	if t.Title != "" {
		fmt.Fprintf(p.out,
			"\\smallskip\\keeplines{9}{\\raggedright\\small\\textbf{%s}\\par\\vspace{-\\parskip}%s\\par}\n",
			latexProse(t.Title), latexProse(t.Subtitle))
	}
	g := newLaTeXGrid(p.out, t, marks, reportPoints)
	p.out.put("{" + g.size + "\n")
	g.begin("longtable")
	p.out.put("\\endhead\n\\bottomrule\n\\endfoot\n")
	for i, row := range t.Rows {
		if t.opensGroup(i) {
			g.group(row.Group, i > 0, `\\*`)
		}
		g.line(row.Cells, marks[i])
	}
	p.out.put("\\end{longtable}}\n")
}

func streamLaTeX(out output, sample Table) rowWriter {
	g := latexGrid{out: out, columns: sample.Columns, heads: sample.heads()}
	g.limits, g.markRoom = make([]float64, len(g.columns)), make([]int, len(g.columns))
	g.begin("tabular")
	return &cellStream{
		line:   func(cells []Cell) { g.line(cells, nil) },
		finish: func() { out.put("\\bottomrule\n\\end{tabular}\n") },
	}
}
