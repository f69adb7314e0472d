package chart

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"github.com/rivo/uniseg"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// typeface is Liberation Sans, whose widths are those of Arial and Helvetica. It has Latin, Greek and Cyrillic.
type typeface struct {
	name   string
	file   []byte
	font   func() *sfnt.Font
	widths sync.Map // of runes
}

var (
	regular = newTypeface("LiberationSans", liberationsansregular.TTF)
	bold    = newTypeface("LiberationSans-Bold", liberationsansbold.TTF)
)

func newTypeface(name string, file []byte) *typeface {
	return &typeface{name: name, file: file, font: sync.OnceValue(func() *sfnt.Font {
		parsed, err := sfnt.Parse(file)
		if err != nil {
			panic(err) // the file is part of the program
		}
		return parsed
	})}
}

// letter is a character's outline, in units of which the type's size has unitsPerEm.
type letter struct {
	outline sfnt.Segments
	advance float64 // on the sheet
}

const unitsPerEm fixed.Int26_6 = 2048

func onSheet(length fixed.Int26_6) float64 { return typeSize * float64(length) / float64(unitsPerEm) }

func letterIn(f *sfnt.Font, r rune) (letter, bool) {
	index, err := f.GlyphIndex(nil, r)
	if err != nil || index == 0 {
		return letter{}, false
	}
	outline, errOutline := f.LoadGlyph(nil, index, unitsPerEm, nil)
	advance, errAdvance := f.GlyphAdvance(nil, index, unitsPerEm, font.HintingNone)
	return letter{outline, onSheet(advance)}, cmp.Or(errOutline, errAdvance) == nil
}

func (t *typeface) has(r rune) bool {
	index, err := t.font().GlyphIndex(nil, r)
	return err == nil && index != 0
}

// runeWidth allows for another font where this one has no glyph. Layout never depends on which that is.
func (t *typeface) runeWidth(r rune) float64 {
	if w, known := t.widths.Load(r); known {
		return w.(float64)
	}
	w := 0.63 * typeSize * float64(uniseg.StringWidth(string(r)))
	if l, found := letterIn(t.font(), r); found {
		w = l.advance
	}
	t.widths.Store(r, w)
	return w
}

func (t *typeface) width(text string) (w float64) {
	for _, r := range text {
		w += t.runeWidth(r)
	}
	return w
}

// unshaped are the scripts that read rightly when set letter by letter from the left.
var unshaped = []*unicode.RangeTable{
	unicode.Common, unicode.Inherited, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Armenian,
	unicode.Georgian, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Bopomofo, unicode.Hangul,
}

// letter finds a character in the typeface, or else among the machine's fonts.
func (t *typeface) letter(r rune) (letter, bool) {
	if !unicode.In(r, unshaped...) {
		return letter{}, false
	}
	if l, found := letterIn(t.font(), r); found {
		return l, true
	}
	source, known := borrowed.Load(r)
	if !known {
		fonts := installedFonts()
		source = slices.IndexFunc(fonts, func(f *sfnt.Font) bool { _, found := letterIn(f, r); return found })
		borrowed.Store(r, source)
	}
	if i := source.(int); i >= 0 {
		return letterIn(installedFonts()[i], r)
	}
	return letter{}, false
}

// borrowed is, for each rune, its index in installedFonts, or −1.
var borrowed sync.Map

// installedFonts stay open, and are read only where a glyph is wanted. Plain sans-serif ones come first.
var installedFonts = sync.OnceValue(func() (fonts []*sfnt.Font) {
	paths := fontFiles()
	oddness := func(path string) (n int) {
		name := strings.ToLower(filepath.Base(path))
		for _, word := range []string{"bold", "italic", "oblique", "light", "thin", "mono", "serif", "lastresort"} {
			n += 2 * strings.Count(name, word)
		}
		return n - strings.Count(name, "sans")
	}
	slices.SortStableFunc(paths, func(a, b string) int { return oddness(a) - oddness(b) })
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			continue
		}
		if collection, err := sfnt.ParseCollectionReaderAt(file); err == nil {
			if f, err := collection.Font(0); err == nil {
				fonts = append(fonts, f)
				continue
			}
		}
		file.Close()
	}
	return fonts
})

func fontFiles() (paths []string) {
	folders := []string{"/usr/share/fonts", "/usr/local/share/fonts", "/Library/Fonts", "/System/Library/Fonts"}
	if home, err := os.UserHomeDir(); err == nil {
		for _, folder := range []string{".fonts", ".local/share/fonts", "Library/Fonts"} {
			folders = append(folders, filepath.Join(home, folder))
		}
	}
	if windows := os.Getenv("WINDIR"); windows != "" {
		folders = append(folders, filepath.Join(windows, "Fonts"))
	}
	for _, folder := range folders {
		// Most of these folders do not exist on any one machine.
		_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
			if slices.Contains([]string{".ttf", ".ttc", ".otf", ".otc"}, strings.ToLower(filepath.Ext(path))) {
				paths = append(paths, path)
			}
			return nil
		})
	}
	return paths
}

// tracer follows an outline.
type tracer interface {
	move(to point)
	curve(first, second, to point)
}

// trace follows a letter that stands at the origin, with place taking its points to the canvas.
func (l letter) trace(t tracer, place func(point) point) {
	var last point
	for _, g := range l.outline {
		var p [3]point
		for i, arg := range g.Args {
			p[i] = place(point{onSheet(arg.X), onSheet(arg.Y)})
		}
		switch g.Op {
		case sfnt.SegmentOpMoveTo:
			t.move(p[0])
			last = p[0]
			continue
		case sfnt.SegmentOpLineTo:
			p = [3]point{last, p[0], p[0]}
		case sfnt.SegmentOpQuadTo: // the same curve as a cubic
			p = [3]point{last.towards(p[0], 2.0/3), p[1].towards(p[0], 2.0/3), p[1]}
		}
		t.curve(p[0], p[1], p[2])
		last = p[2]
	}
}

func (p point) towards(q point, share float64) point {
	return point{p.x + share*(q.x-p.x), p.y + share*(q.y-p.y)}
}
