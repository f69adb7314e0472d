package main

import (
	"io"
	"regexp"
	"strconv"

	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/present"
	"ceteris/cmd/internal/present/display"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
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
	return textFlag(paperCategory, "display", "take readable names, their order, classes and colours from `FILE`")
}

// paperFlags make a table or a figure for a paper.
func paperFlags() []cli.Flag {
	return append([]cli.Flag{
		displayFlag(),
		switchFlag(paperCategory, "sort", "put the best row first, by the first metric"),
		textFlag(paperCategory, "wide",
			"make columns of `NAME`: a factor, family, strategy, noise_block, metric or class"),
		digitsFlag(),
		textFlag(paperCategory, "caption", "the LaTeX table's caption, as plain `TEXT`"),
		textFlag(paperCategory, "label", "the LaTeX table's label, `KEY`"),
	}, figureFlags()...)
}

// styleOf is how the flags ask for tables to be set. readOutput has checked them.
func styleOf(c *cli.Context) (style phrase.Style) {
	if decimals, err := strconv.Atoi(c.String("digits")); err == nil {
		style.Decimals = &decimals
	}
	style.Display, _ = c.App.Metadata[displayFile].(*display.File)
	if style.Sort = c.Bool("sort"); len(c.StringSlice("metric")) > 0 {
		style.SortBy = c.StringSlice("metric")[0]
	}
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
	case c.Bool("sort") && (c.Bool("overall") || c.Bool("pairs")):
		return record.Usagef("--sort puts the best row first, and none of these tests is best; leave it out")
	}
	return o.checkFigureFlags()
}

// present prints the document of a result as the flags ask, and saves its figure. Nothing is written unless both
// can be made.
func (o output) present(result any, d *render.Document) error {
	answered, isAnswer := result.(interface{ Asked() query.Context })
	if !isAnswer { // the findings of check are no table for a paper
		return o.print(d)
	}
	style, asked := styleOf(o.c), answered.Asked()
	if err := style.Display.Bind(asked.Vocabulary); err != nil {
		return err
	}
	o.Order = style.Display.Order(asked.Order)
	if err := view.CheckSort(result, style); err != nil {
		return err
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
	present.Finish(d, asked, style, o.Format)
	return o.print(d)
}

func saveFile(path string, data []byte) error {
	return replaceFile(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}
