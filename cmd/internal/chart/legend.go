package chart

import (
	"image/color"
	"slices"
)

// key is an entry of a legend. sample draws it around a point.
type key struct {
	name   string
	width  float64
	sample func(x, y float64)
}

// keyIf is a key for a mark that a plot may or may not have.
func keyIf(occurs bool, k key) []key {
	if !occurs || k.name == "" {
		return nil
	}
	return []key{k}
}

func wordsKey(words string) key { return key{words, 0, func(_, _ float64) {}} }

func (s *sheet) lineKey(name string, p pen) key {
	return key{name, 15, func(x, y float64) { s.stroke(p, segment{x - 7.5, y, x + 7.5, y}) }}
}

func (s *sheet) glyphKey(name string, form shape, colour color.NRGBA, radius float64) key {
	return key{name, 8, func(x, y float64) { s.glyph(form, colour, radius, x, y) }}
}

func (s *sheet) outsideKey(occurs bool) []key {
	return keyIf(occurs, key{"outside the axis", 8, func(x, y float64) { s.outside(ink, x-4.5, y, 1, 0, 1) }})
}

// standingKeys explains the standings that occur. Where colours stand for something else, only shapes tell them apart.
func (f Frame) standingKeys(s *sheet, occurring []Standing) (keys []key) {
	for of := Plain; of <= Withheld; of++ {
		name, colour := standings[of].name, standings[of].colour
		if of == Plain {
			name = f.Mark
		} else if of == MayBeBest && f.Mark != "" {
			name = f.Mark + ", " + name
		}
		if len(f.Series) > 0 {
			colour = ink
		}
		keys = append(keys,
			keyIf(slices.Contains(occurring, of), s.glyphKey(name, standings[of].shape, colour, glyphRadius))...)
	}
	return keys
}

func standingsOf[T hasRow](panels []Panel[T]) []Standing {
	return gather(panels, func(row T) Standing { return row.row().Standing })
}

// colourKeys explains the colours of rows.
func (f Frame) colourKeys(s *sheet) (keys []key) {
	for _, series := range f.Series {
		keys = append(keys, key{series.Name, 8, func(x, y float64) { s.fill(series.Colour, x-4, y-3, x+4, y+3) }})
	}
	return keys
}

// seriesPen is dashed once the palette has run out.
func (f Frame) seriesPen(series int) pen {
	return pen{colour: f.Series[series].Colour, width: 1, dash: float64(series/len(palette)%2) * 5}
}

func seriesShape(series int) shape { return shape(series % seriesShapes) }

// seriesKeys tells lines apart by colour, shape and dash. A line with no name is called what its points are.
func (f Frame) seriesKeys(s *sheet) (keys []key) {
	for i, series := range f.Series {
		if series.Name == "" {
			series.Name = f.Mark
		}
		keys = append(keys, keyIf(true, key{series.Name, 16, func(x, y float64) {
			s.stroke(f.seriesPen(i), segment{x - 8, y, x + 8, y})
			s.glyph(seriesShape(i), series.Colour, glyphRadius, x, y)
		}})...)
	}
	return keys
}

// ruleKeys explains the lines across panels: margins and references.
func ruleKeys[T any](s *sheet, panels []Panel[T]) (keys []key) {
	add := func(name string, p pen) {
		if !slices.ContainsFunc(keys, func(k key) bool { return k.name == name }) {
			keys = append(keys, s.lineKey(name, p))
		}
	}
	for _, panel := range panels {
		switch margin := panel.Axis.Margin; {
		case margin > 0 && alike(panels, func(a Axis) float64 { return a.Margin }):
			add("margin ±"+tickLabel(margin), marginPen)
		case margin > 0:
			add("margin", marginPen)
		}
		for _, r := range panel.References {
			if panel.Axis.Excludes(r.Value) {
				r.Name += " (outside the axis)"
			}
			add(r.Name, r.pen())
		}
	}
	return keys
}

// legend lays out keys in as many lines as they need.
func (s *sheet) legend(lists ...[]key) {
	keys := slices.Concat(lists...)
	if len(keys) == 0 {
		return
	}
	x := float64(edge)
	for _, k := range keys {
		name := s.line(regular, k.name, s.right-edge-k.width-3)
		w := k.width + 3 + regular.width(name)
		if x > edge && x+w > s.right {
			x, s.y = edge, s.y+lineHeight+1
		}
		k.sample(x+k.width/2, s.y+lineHeight/2)
		s.text(regular, ink, x+k.width+3, s.y+lineHeight/2, alignLeft, name)
		x += w + 9
	}
	s.y += lineHeight + 4
}
