package render

import (
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"ceteris/store/record"
)

// File is a chart to be saved.
type File struct {
	Path string
	Data []byte
}

// HasCharts reports whether the output shows charts, or saves them.
func (o Options) HasCharts() bool { return o.Format == HTML || o.Figures != "" }

// withFigures draws the figures among blocks if the output has charts, and otherwise takes them out.
func withFigures(blocks []Block, o Options) ([]Block, []File, error) {
	if !o.HasCharts() {
		return slices.DeleteFunc(blocks, func(b Block) bool { _, is := b.(Figure); return is }), nil, nil
	}
	files, err := drawFigures(blocks, o)
	return blocks, files, err
}

// drawFigures draws the figures among blocks in place, and returns those to be saved.
func drawFigures(blocks []Block, o Options) ([]File, error) {
	draw, extension := Chart.SVG, ".svg"
	if o.Format == LaTeX {
		draw, extension = Chart.PDF, ".pdf"
	}
	folder, err := linkToFigures(o)
	if err != nil {
		return nil, err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	var drawn []int
	uses := map[string]int{}
	for i, block := range blocks {
		f, ok := block.(Figure)
		if !ok {
			continue
		}
		// No name has an underscore, so a numbered one cannot meet another.
		if uses[f.Name]++; uses[f.Name] > 1 {
			f.Name = fmt.Sprintf("%s_%d", f.Name, uses[f.Name])
		}
		if o.Figures != "" {
			f.link = path.Join(folder, f.Name+extension)
		}
		drawn = append(drawn, i)
		group.Go(func() (err error) {
			if f.image, err = draw(f.Chart); err != nil {
				return fmt.Errorf("drawing %s: %w", f.Name, err)
			}
			blocks[i] = f
			return nil
		})
	}
	if err := group.Wait(); err != nil || o.Figures == "" {
		return nil, err
	}
	return mapped(drawn, func(i int) File {
		f := blocks[i].(Figure)
		return File{Path: filepath.Join(o.Figures, f.Name+extension), Data: f.image}
	}), nil
}

// linkToFigures is the way from the output's folder to the figures', with forward slashes.
func linkToFigures(o Options) (string, error) {
	link := o.Figures
	if o.Figures != "" && o.Output != "" {
		from, err := filepath.Abs(filepath.Dir(o.Output))
		if err != nil {
			return "", err
		}
		if link, err = filepath.Abs(o.Figures); err != nil {
			return "", err
		}
		// There is no relative path between two drives.
		if relative, err := filepath.Rel(from, link); err == nil {
			link = relative
		}
	}
	link = filepath.ToSlash(link)
	if o.Format == LaTeX && (strings.ContainsAny(link, `%#{}\"$^`) || Safe(link) != link) {
		return "", record.Usagef(
			`LaTeX cannot read figures from %q: name a folder without any of %% # { } \ " $ ^`, link)
	}
	return link, nil
}
