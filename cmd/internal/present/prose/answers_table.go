package prose

import (
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/findings"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/store/record"
)

const (
	// roomForNames is how many characters a list of labels may take in a table of findings.
	roomForNames = 28
	// So few lines are read at a glance, and merging them would only hide which size is whose.
	fewLines = 4
)

type role = phrase.Role[*view.Datum]

// roles is the labels that name the rows. A table's title names the strategy if there is but one; a summary has no
// such title.
func (r reading) roles() []role {
	if r.of.WholeModels() { // neither of a model's labels is held fixed, so they stay together
		labels := phrase.Without(phrase.ModelRoles(r.Rows, datumModel), phrase.NoiseBlock)
		model := role{Head: "model", Of: func(d *view.Datum) string { return phrase.ShortName(labels, d) }}
		return append([]role{model}, phrase.Only(r.Roles, phrase.NoiseBlock)...)
	}
	compared := string(r.Across)
	if r.of.Kind != query.Contrast || len(phrase.Only(r.Roles, compared)) > 0 {
		return r.Roles
	}
	return append(phrase.Only(phrase.ModelRoles(r.Rows, datumModel), compared), r.Roles...)
}

func datumModel(d *view.Datum) record.Model { return d.Model }

// arranged starts a table of findings. Its dimensions are the subjects, with the one that is held fixed last; the
// sides of a pair; the noise block; and the factors. The function gives a row's labels, given its sides.
func (r reading) arranged(roles []role, sides []string) (findings.Table, func(*view.Datum, ...string) []string) {
	held := string(query.Families)
	if r.of.Kind == query.Contrast && r.Across == query.Families {
		held = string(query.Strategies)
	}
	noise := phrase.Only(roles, phrase.NoiseBlock)
	subjects := append(phrase.Without(phrase.Without(roles, phrase.NoiseBlock), held), phrase.Only(roles, held)...)
	head := func(r role) string { return r.Head }
	t := findings.Table{Dimensions: slices.Concat(
		dimensions(list.Map(subjects, head), findings.Subject), dimensions(sides, findings.Side),
		dimensions(list.Map(noise, head), findings.Noise), dimensions(r.Factors, findings.Factor))}
	t.Ordered = len(r.of.Order[string(query.Families)])+len(r.of.Order[string(query.Strategies)]) > 0
	count := len(t.Dimensions)
	return t, func(d *view.Datum, sides ...string) []string {
		labels := make([]string, 0, count)
		for _, subject := range subjects {
			labels = append(labels, subject.Of(d))
		}
		labels = append(labels, sides...)
		for _, block := range noise {
			labels = append(labels, block.Of(d))
		}
		for _, factor := range r.Factors {
			labels = append(labels, d.Condition.Value(factor))
		}
		return labels
	}
}

func dimensions(names []string, kind findings.Kind) []findings.Dimension {
	return list.Map(names, func(name string) findings.Dimension { return findings.Dimension{Name: name, Kind: kind} })
}

func (r reading) rowsOf(l findings.Line) []*view.Datum {
	return list.Map(l.Rows, func(row *findings.Row) *view.Datum { return r.Rows[row.Index] })
}

var tones = map[string]render.Tone{
	"better": render.Good, "equivalent": render.Good, "non-inferior": render.Good,
	"worse": render.Bad, "exceeds the margin": render.Bad, "withheld": render.Quiet, "not tested": render.Quiet,
}

// setOut condenses a table of findings, and has words say each line's finding and size. A dimension without a name
// has no column.
func (r reading) setOut(
	t findings.Table, sizeHead string, words func(findings.Line) (finding, size string),
) render.Table {
	lines := t.Condense(fewLines, r.room)
	out := render.Table{Phrases: true, Rows: make([]render.Row, len(lines))}
	add := func(head string, cells []render.Cell) {
		if slices.ContainsFunc(cells, func(c render.Cell) bool { return c.Text != "" }) {
			out.Columns = append(out.Columns, render.Column{Head: head})
			for i, c := range cells {
				out.Rows[i].Cells = append(out.Rows[i].Cells, c)
			}
		}
	}
	for i, d := range t.Dimensions {
		if d.Name == "" || !slices.ContainsFunc(lines, func(l findings.Line) bool { return len(l.Names[i]) > 0 }) {
			continue
		}
		name, above, first := t.Namer(i, roomForNames), "", len(out.Columns) == 0
		add(d.Name, list.Map(lines, func(l findings.Line) render.Cell {
			if l.Rest {
				above = ""
				return render.Cell{Text: "…"}
			}
			// A name that heads several lines is written once.
			names, before := name(l), above
			above = names
			return render.Cell{Text: list.Either(first && names == before && len(l.Names[i]) == 1, "", names)}
		}))
	}
	said, sizes := make([]render.Cell, len(lines)), make([]render.Cell, len(lines))
	for i, l := range lines {
		said[i].Text, sizes[i].Text = words(l)
		said[i].Text += list.Either(l.Rest, " in "+record.Count(len(l.Rows), "more "+r.noun()), l.Where)
		said[i].Tone = tones[l.Finding]
	}
	add("finding", said)
	add(sizeHead, sizes)
	return out
}
