package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present"
	"ceteris/cmd/internal/present/figures"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/setting"
	"ceteris/store/record"
)

const figureCategory = "Figure"

func figureFlags() []cli.Flag {
	return []cli.Flag{
		textFlag(figureCategory, "figure", "also draw the rows in `FILE` (.svg, .pdf or .png), and print a caption"),
		choiceFlag(figureCategory, "chart",
			"`KIND` is forest, replicates, box, means, trend, heatmap or ranks", figures.Kinds...),
		textFlag(figureCategory, "color", "give a colour to each level of `NAME`; see --wide for the names"),
		listFlag(figureCategory, "panel", "give a panel to each level of `NAME`; a second --panel makes a grid"),
		listFlag(figureCategory, "axis", "`RANGE` is LOW:HIGH to limit the axis, or log"),
		switchFlag(figureCategory, "no-notes", "leave the notes out of the picture; the caption has them"),
		textFlag(figureCategory, "figure-size", "`SIZE` such as 85mm or 7x4in (default: a journal's column, or two)"),
	}
}

// referenceFlags are for the commands that subtract nothing, on which a baseline is only a line in the figure.
func referenceFlags() []cli.Flag {
	return []cli.Flag{
		listFlag("", "baseline", "in the figure, draw a line at the mean of the strategy `LABEL`"),
		textFlag("", "versus", "if several families have that baseline, use the family `LABEL`"),
	}
}

func drawsReferences(c *cli.Context) bool {
	return c.Command.Name == "cells" || c.Command.Name == "rank"
}

// withoutReferences keeps referenceFlags from being taken for the settings of the same names.
func withoutReferences(q query.Question) query.Question {
	delete(q.Settings, setting.Baseline)
	delete(q.Settings, setting.Versus)
	return q
}

func (o output) checkFigureFlags() error {
	c, path := o.c, o.c.String("figure")
	if !c.IsSet("figure") {
		for _, f := range append(figureFlags(), list.When(drawsReferences(c), referenceFlags()...)...) {
			if name := f.Names()[0]; c.IsSet(name) {
				return record.Usagef("--%s is for a figure; add --figure FILE", name)
			}
		}
		return nil
	}
	if !imageFormat(path).Known() {
		return record.Usagef("--figure %s: end the name in .svg, .pdf or .png", path)
	} else if filepath.Clean(path) == filepath.Clean(o.Output) || sameFile(path, o.Output) {
		return record.Usagef("--figure and -o both name %s; give each its own file", path)
	}
	_, errLayout := readLayout(c)
	_, errSize := figureSize(c.String("figure-size"))
	return cmp.Or(errLayout, errSize, guardOutput(c, path))
}

func readLayout(c *cli.Context) (l figures.Layout, err error) {
	l = figures.Layout{
		Kind: figures.Kind(c.String("chart")), Colour: c.String("color"), Panels: c.StringSlice("panel"),
		NoNotes: c.Bool("no-notes"),
	}
	if drawsReferences(c) {
		l.Baselines, l.Versus = list.Distinct(c.StringSlice("baseline"), record.Label), record.Label(c.String("versus"))
	}
	switch {
	case c.IsSet("chart") && !slices.Contains(figures.Kinds, l.Kind):
		return l, record.Usagef("--chart: there is no chart %q; choose from %s",
			l.Kind, strings.Join(converted[string](figures.Kinds), ", "))
	case len(l.Panels) > 2:
		return l, record.Usagef("--panel is given %d times; give it once for a row of panels, or twice for a grid",
			len(l.Panels))
	case len(l.Baselines) > chart.References:
		return l, record.Usagef("--baseline: at most %d lines can be told apart; name fewer", chart.References)
	}
	l.Axis, err = readRange(c.StringSlice("axis"))
	return l, err
}

// readRange reads log, LOW:HIGH or both. An end that is left out fits the values.
func readRange(texts []string) (r chart.Range, err error) {
	for _, text := range texts {
		if strings.EqualFold(text, "log") {
			r.Log = true
			continue
		}
		if r.Low != nil || r.High != nil {
			return r, record.Usagef("--axis %s: a figure has one axis of values, and it has limits already", text)
		}
		low, high, valid := strings.Cut(text, ":")
		end := func(text string) *float64 {
			if text = strings.TrimSpace(text); text == "" {
				return nil
			}
			x, numeric := record.Number(text)
			valid = valid && numeric && math.Abs(x) <= record.MaxScore
			return &x
		}
		switch r.Low, r.High = end(low), end(high); {
		case !valid || r.Low == nil && r.High == nil:
			return r, record.Usagef("--axis %s: write LOW:HIGH, as in 0:0.5 or, for one end, 0:, or write log", text)
		case r.Low != nil && r.High != nil && *r.Low >= *r.High:
			return r, record.Usagef("--axis %s: the low end must be less than the high end", text)
		}
	}
	if r.Log && (r.Low != nil && *r.Low <= 0 || r.High != nil && *r.High <= 0) {
		return r, record.Usagef("--axis log: the limits of a log axis must be above 0")
	}
	return r, nil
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

func (o output) saveFigure(result any) error {
	path := o.c.String("figure")
	layout, _ := readLayout(o.c)
	style := styleOf(o.c)
	result = style.Display.Result(result)
	asked := result.(interface{ Asked() query.Context }).Asked()
	if rankings, ranked := result.(*query.Rankings); ranked && o.c.Bool("pairs") && layout.Kind != "" &&
		layout.Kind != figures.Ranks {
		result = present.PairsOf(rankings)
	}
	figure, err := figures.Draw(result, layout, style)
	if err != nil {
		return err
	}
	size, _ := figureSize(o.c.String("figure-size"))
	image, err := chart.Draw(figure.Plots, imageFormat(path), size)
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
	fmt.Fprintln(messages, "caption:", render.Safe(present.Caption(figure.Caption, asked, style.Display)))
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
