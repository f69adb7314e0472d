package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/present"
	"ceteris/cmd/internal/present/display"
	"ceteris/cmd/internal/present/figures"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/store/record"
)

const (
	paperCategory = "For a paper"
	mostDecimals  = 15
)

func digitsFlag() cli.Flag {
	return textFlag(paperCategory, "digits", "print scores and differences with `N` decimals")
}

func displayFlag() cli.Flag {
	return textFlag(paperCategory, "display", "take names, order, classes and colours for people from the table `FILE`")
}

// paperFlags make a table or a figure for a paper.
func paperFlags() []cli.Flag {
	return []cli.Flag{
		textFlag(paperCategory, "wide", "make columns of `NAME`: a factor, family, strategy or noise_block"),
		displayFlag(), digitsFlag(),
		textFlag(paperCategory, "caption", "the LaTeX table's caption, as plain `TEXT`"),
		textFlag(paperCategory, "label", "the LaTeX table's label, `KEY`"),
		textFlag(paperCategory, "figure", "also draw the rows in `FILE`: .svg, .pdf or .png"),
		choiceFlag(paperCategory, "chart",
			"`KIND` is forest, replicates, box, means, trend, heatmap or ranks", figures.Kinds...),
		textFlag(paperCategory, "figure-size", "`SIZE` such as 85mm or 7x4in (default: a journal's column, or two)"),
	}
}

// styleOf is how the flags ask for tables to be set. readOutput has checked them.
func styleOf(c *cli.Context) (style phrase.Style) {
	if decimals, err := strconv.Atoi(c.String("digits")); err == nil {
		style.Decimals = &decimals
	}
	style.Display, _ = c.App.Metadata[displayFile].(*display.File)
	return style
}

// displayFile is the key, in the app's metadata, of the file that --display names. It may be a pipe, so it is read
// once.
const displayFile = "display"

func readDisplay(c *cli.Context) (err error) {
	if c.IsSet("display") && c.App.Metadata[displayFile] == nil {
		c.App.Metadata[displayFile], err = display.Read(c.String("display"))
	}
	return err
}

var latexKey = regexp.MustCompile(`^[A-Za-z0-9:._/+-]+$`)

// checkPaperFlags refuses a flag that would do nothing, as well as one that is wrong.
func (o output) checkPaperFlags() error {
	if err := readDisplay(o.c); err != nil {
		return err
	}
	c, decimals := o.c, styleOf(o.c).Decimals
	isExact := o.Format == render.JSON || o.Format == render.CSV && !c.IsSet("wide")
	switch {
	case c.IsSet("digits") && (decimals == nil || *decimals < 0 || *decimals > mostDecimals):
		return record.Usagef("--digits %s: give a whole number from 0 to %d", c.String("digits"), mostDecimals)
	case c.IsSet("digits") && isExact && !c.IsSet("figure") && !c.IsSet("figures"):
		return record.Usagef("--digits is for tables that people read; %s keeps every digit", o.Format)
	case c.IsSet("wide") && o.Format == render.JSON:
		return record.Usagef("--wide makes a table for people; use text, markdown, latex or csv")
	case c.IsSet("caption") && c.Command.Name == "report" && isExact:
		return record.Usagef("--caption names a report for people; %s has no title", o.Format)
	case (c.IsSet("caption") || c.IsSet("label")) && c.Command.Name != "report" && o.Format != render.LaTeX:
		return record.Usagef("--caption and --label are for LaTeX; add --format latex, or -o FILE.tex")
	case c.IsSet("label") && !latexKey.MatchString(o.Label):
		return record.Usagef("--label %s: use letters, digits and : . _ / + -, as in tab:gains", o.Label)
	case (c.IsSet("wide") || c.IsSet("figure")) && c.Bool("overall"):
		return record.Usagef("--wide and --figure show the pairs; leave out --overall")
	case c.IsSet("wide") && c.Bool("pairs"):
		return record.Usagef("--wide shows the ranks; leave out --pairs")
	case !c.IsSet("figure") && (c.IsSet("chart") || c.IsSet("figure-size")):
		return record.Usagef("--chart and --figure-size need a file to draw in; add --figure FILE")
	case !c.IsSet("figure"):
		return nil
	}
	path := c.String("figure")
	_, errSize := figureSize(c.String("figure-size"))
	switch kind := figures.Kind(c.String("chart")); {
	case !imageFormat(path).Known():
		return record.Usagef("--figure %s: end the name in .svg, .pdf or .png", path)
	case c.IsSet("chart") && !slices.Contains(figures.Kinds, kind):
		return record.Usagef("--chart: there is no chart %q; choose from %s",
			kind, strings.Join(converted[string](figures.Kinds), ", "))
	case filepath.Clean(path) == filepath.Clean(o.Output) || sameFile(path, o.Output):
		return record.Usagef("--figure and -o both name %s; give each its own file", path)
	}
	return cmp.Or(errSize, guardOutput(c, path))
}

func imageFormat(path string) chart.Format { return chart.Format(strings.ToLower(filepath.Ext(path))) }

var (
	sizePattern = regexp.MustCompile(`^([\d.]+) *(mm|cm|in|pt)? *(?:[x×] *([\d.]+) *(mm|cm|in|pt))?$`)
	pointsIn    = map[string]float64{"mm": chart.Millimetre, "cm": 10 * chart.Millimetre, "in": 72, "pt": 1}
)

// figureSize reads a width, or a width and a height. It demands a unit, since tools differ on what 6x4 means.
func figureSize(text string) (chart.Size, error) {
	if text == "" {
		return chart.Size{}, nil
	}
	parts := sizePattern.FindStringSubmatch(strings.ToLower(text))
	if parts == nil || parts[2]+parts[4] == "" {
		return chart.Size{}, record.Usagef("--figure-size %s: give a width, or a width and a height, "+
			"in mm, cm, in or pt, such as 85mm or 7x4in", text)
	}
	var lengths [2]float64
	for i, unit := range []string{cmp.Or(parts[2], parts[4]), parts[4]} {
		x, _ := record.Number(parts[1+2*i])
		if lengths[i] = x * pointsIn[unit]; unit != "" && (lengths[i] < chart.Shortest || lengths[i] > chart.Longest) {
			return chart.Size{}, record.Usagef("--figure-size %s: each side must be from %v to %v mm",
				text, millimetres(chart.Shortest), millimetres(chart.Longest))
		}
	}
	return chart.Size{Width: lengths[0], Height: lengths[1]}, nil
}

func millimetres(points float64) float64 { return math.Ceil(points/chart.Millimetre - 1e-6) }

func sizeText(s chart.Size) string {
	return fmt.Sprintf("%vx%vmm", millimetres(s.Width), millimetres(s.Height))
}

// present prints the document of a result as the flags ask, and saves its figure. Nothing is written unless both
// can be made.
func (o output) present(result any, d *render.Document) error {
	style := styleOf(o.c)
	if asked, ok := result.(interface{ Asked() query.Context }); ok {
		if err := style.Display.Bind(asked.Asked().Vocabulary); err != nil {
			return err
		}
		o.Order = style.Display.Order(asked.Asked().Order)
	}
	if o.c.IsSet("wide") {
		if err := present.Widen(d, result, o.c.String("wide"), style, !o.Format.ForPrograms()); err != nil {
			return err
		}
	}
	if o.c.IsSet("figure") {
		if err := o.saveFigure(result); err != nil {
			return err
		}
	}
	present.Finish(d, style)
	return o.print(d)
}

func (o output) saveFigure(result any) error {
	path, kind := o.c.String("figure"), figures.Kind(o.c.String("chart"))
	result = styleOf(o.c).Display.Result(result)
	if rankings, ranked := result.(*query.Rankings); ranked && o.c.Bool("pairs") && kind != "" &&
		kind != figures.Ranks {
		result = present.PairsOf(rankings)
	}
	plots, err := figures.Plots(result, kind, styleOf(o.c))
	if err != nil {
		return err
	}
	size, _ := figureSize(o.c.String("figure-size"))
	image, err := chart.Draw(plots, imageFormat(path), size)
	if noRoom := (*chart.NoRoomError)(nil); errors.As(err, &noRoom) {
		const narrow = "select fewer rows, as with --where or --metric"
		if noRoom.Needs.Width == 0 {
			return record.Usagef("--figure: this chart could not be read at any size; %s", narrow)
		}
		return record.Usagef("--figure: this chart could not be read at that size; use --figure-size %s, or %s",
			sizeText(noRoom.Needs), narrow)
	}
	if err == nil {
		err = saveFile(path, image.Data)
	}
	if err != nil {
		return err
	}
	messages := o.c.App.ErrWriter
	fmt.Fprintf(messages, "drew %s at %s\n", path, sizeText(image.Size))
	if size.Height == 0 && image.Size.Height > chart.PageHeight+1 {
		fmt.Fprintln(messages, "note: that is taller than a page; select fewer rows, as with --where or --metric")
	}
	if len(image.Lacking) > 0 {
		fmt.Fprintf(messages, "note: no installed font can set %s, so code points stand in; "+
			"use .svg or, for Chinese, Japanese and Korean, install Noto Sans CJK\n",
			record.List(strings.Split(string(image.Lacking), ""), 8))
	}
	return nil
}

func saveFile(path string, data []byte) error {
	return replaceFile(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}
