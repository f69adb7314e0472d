// Package render writes one document model in every output format. It knows nothing of statistics.
// Every string in a document is plain text: each format does its own escaping, so a label can never
// become markup.
package render

import (
	"iter"
	"slices"
	"strings"
)

// Document is one result, both for people and for programs.
type Document struct {
	// Title makes a whole document, with a table of contents. Without one it is a fragment.
	Title string
	// Body makes the blocks for people. CSV and JSON never call it unless figures are wanted.
	Body func() []Block
	// Short, if there is one, is shown in place of Body, whose figures are still the ones saved.
	Short func() []Block
	// Rows is the CSV table, and the member "rows" in JSON.
	Rows Records
	// About is the rest of the JSON object.
	About Object
	// Remarks say what a reader of Rows alone would miss.
	Remarks []string
}

// Aside is the lines that belong on stderr beside CSV, made safe for a terminal.
func (d *Document) Aside() []string { return mapped(d.Remarks, Safe) }

// Records is a table at full precision. A value is nil, a bool, an int, an int64, a float64, a
// string, a []byte or, in the field named ConditionField, a record.Condition.
type Records struct {
	Fields  []string
	Factors []string // the columns that stand for the condition in CSV
	// Parts are the rows, in stretches that can be read at the same time. A row lasts until its stretch gives the next.
	Parts   []iter.Seq[[]any]
	Written bool // every value is text, already written out for people
}

// InOnePart is the Parts of some rows that are at hand.
func InOnePart(rows [][]any) []iter.Seq[[]any] { return []iter.Seq[[]any]{slices.Values(rows)} }

// Values yields every row.
func (r Records) Values(yield func([]any) bool) {
	for _, part := range r.Parts {
		for values := range part {
			if !yield(values) {
				return
			}
		}
	}
}

// ConditionField is the field that CSV spreads over one column to a factor.
const ConditionField = "condition"

// Object is a JSON object that keeps its order.
type Object []Member

// Member holds any value that Records can, or a []string, an Object, an []Object or Records. It may also
// hold a func() Object, which only a format that writes the member calls.
type Member struct {
	Name  string
	Value any
}

// Block is a Heading, Paragraph, List, Code, Pasteable, Table or Figure.
type Block interface{ writeTo(page) }

// page is a format for people.
type page interface {
	heading(Heading)
	paragraph(Paragraph)
	list(List)
	code(Code)
	pasteable(Pasteable)
	table(Table)
	figure(Figure)
}

// Heading opens a section, or a part of one.
type Heading struct {
	Text string
	// ID makes it a section, listed in the contents. It has only ASCII letters, digits and hyphens.
	ID string
	// Group gathers neighbouring sections under one entry, where long contents can be folded.
	Group string
	// Link is the ID of the section whose tables bear out what follows, for formats that have links.
	Link string
}

// Paragraph is running text.
type Paragraph string

// List is a bulleted list.
type List []string

// Code is lines to be copied or searched, which text output never wraps.
type Code []string

// Pasteable is words for a shell after a lead such as "Selection:". No format wraps them or closes up their spaces.
type Pasteable struct{ Lead, Command string }

// Table is a table whose numbers are already written out.
type Table struct {
	Title    string
	Subtitle string
	Columns  []Column
	Rows     []Row
	Remarks  []string // sentences that follow the footnotes
	Folded   bool     // on a screen that can fold it, the reader opens it
	// Keys marks a wide table: so many columns name a row, and the others may be dealt over several tables.
	Keys int
	Bold string // what a bold cell means
	// Phrases marks a table that is read as sentences are. Its cells wrap, and its rows keep their order.
	Phrases bool
	// Condition is the one that all rows share, if no column gives it. A saved copy of the table needs it.
	Condition string
}

// Column heads a column.
type Column struct {
	Head    string
	Numeric bool // aligned right and never wrapped
	// Over begins the Head, before a colon. Formats that can do so write it once, over the columns that share it.
	Over string

	below string // a second line of the head, where LaTeX needs one
}

// Row is a row of a table.
type Row struct {
	ID        string // for links to it; as a Heading's
	Group     string // heads each run of rows that share it
	Cells     []Cell
	Notes     []string         // footnotes; equal ones share a number
	CellNotes map[int][]string // those that are about one cell, by its column
}

// Cell is a cell of a table.
type Cell struct {
	Text string
	Tone Tone
	Bold bool   // plain text stars it
	Link string // the ID of a section

	marks string // the numbers of its footnotes, such as "1,3"
	below string // a second line, where LaTeX needs one
}

// Tone is an emphasis that repeats what a cell's words say, for formats that have colour.
type Tone string

// The tones.
const (
	Good    Tone = "good"
	Bad     Tone = "bad"
	Notable Tone = "notable"
	Quiet   Tone = "quiet"
)

// Figure is a chart, drawn only if the output shows or saves it.
type Figure struct {
	Name    string // of its file, without the extension: ASCII letters, digits and hyphens
	Caption string
	Chart   Chart

	image []byte
	link  string // from the output to the saved file; "" if it is not saved
}

// Chart draws itself. It must be safe to draw several at once.
type Chart interface {
	SVG() ([]byte, error)
	PDF() ([]byte, error)
}

func (h Heading) writeTo(p page)   { p.heading(h) }
func (t Paragraph) writeTo(p page) { p.paragraph(t) }
func (l List) writeTo(p page)      { p.list(l) }
func (c Code) writeTo(p page)      { p.code(c) }
func (c Pasteable) writeTo(p page) { p.pasteable(c) }
func (t Table) writeTo(p page)     { p.table(t) }
func (f Figure) writeTo(p page)    { p.figure(f) }

// footnotes numbers the table's notes from 1. It gives each row's numbers in order, and a table whose cells have
// theirs.
func (t Table) footnotes() (marked Table, notes []string, marks [][]int) {
	numbers := map[string]int{}
	number := func(own []string) (marks []int) {
		for _, note := range own {
			if numbers[note] == 0 {
				notes = append(notes, note)
				numbers[note] = len(notes)
			}
			marks = append(marks, numbers[note])
		}
		slices.Sort(marks)
		return slices.Compact(marks)
	}
	t.Rows = mapped(t.Rows, func(row Row) Row {
		marks = append(marks, number(row.Notes))
		row.Cells = slices.Clone(row.Cells)
		for j := range row.Cells {
			row.Cells[j].marks = joinNumbers(number(row.CellNotes[j]))
		}
		return row
	})
	return t, notes, marks
}

// markRoom is the most characters that the marks of a cell take, in each column.
func (t Table) markRoom() []int {
	room := make([]int, len(t.Columns))
	for _, row := range t.Rows {
		for j, cell := range row.Cells {
			room[j] = max(room[j], len(cell.marks))
		}
	}
	return room
}

// opensGroup reports whether row i needs its group's heading before it.
func (t Table) opensGroup(i int) bool {
	return t.Rows[i].Group != "" && (i == 0 || t.Rows[i].Group != t.Rows[i-1].Group)
}

// widths is each column's widest text, as escaped.
func (t Table) widths(escape func(string) string) []int {
	widths := make([]int, len(t.Columns))
	for j, column := range t.Columns {
		widths[j] = width(escape(column.Head))
	}
	for _, row := range t.Rows {
		for j, cell := range row.Cells {
			widths[j] = max(widths[j], width(escape(cell.Text)))
		}
	}
	return widths
}

// remarks ends with what bold means, under the name that a format has for it.
func (t Table) remarks(bold string) []string {
	if t.Bold == "" {
		return t.Remarks
	}
	return append(slices.Clip(t.Remarks), bold+" "+t.Bold)
}

const inBold = "Bold:"

// span is a heading over the columns from first up to end.
type span struct {
	text       string
	first, end int
}

// spanned takes what columns share out of their heads.
func (t Table) spanned() (_ Table, spans []span) {
	t.Columns = slices.Clone(t.Columns)
	for j, c := range t.Columns {
		if c.Over == "" {
			continue
		}
		if j == 0 || c.Over != t.Columns[j-1].Over {
			spans = append(spans, span{text: c.Over, first: j})
		}
		t.Columns[j].Head, spans[len(spans)-1].end = strings.TrimPrefix(c.Head, c.Over+": "), j+1
	}
	return t, spans
}

func (t Table) heads() []Cell {
	return mapped(t.Columns, func(c Column) Cell { return Cell{Text: c.Head, below: c.below} })
}

// sections lists the headings that belong in a table of contents.
func sections(blocks []Block) []Heading {
	var found []Heading
	for _, block := range blocks {
		if h, ok := block.(Heading); ok && h.ID != "" {
			found = append(found, h)
		}
	}
	return found
}

func mapped[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}
