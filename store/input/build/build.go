// Package build joins the workers' parts into one record.Batch. It takes their blocks in file order,
// and adds a label when a row first uses it, so the batch holds nothing unused, in an order that the
// files alone decide. It fails on what cannot be stored; what merely looks wrong is for package ask.
package build

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ceteris/store/input/binding"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
	"ceteris/store/record"
)

// Input is everything that was read.
type Input struct {
	Files    []record.File
	Bindings []*binding.Binding
	Parts    []*parse.Part // Build takes their blocks
	Scope    *mapping.Scope
	// MetricsSelect lets the rules' metrics name those of scores too. These are not computed.
	MetricsSelect bool
}

// Result is the batch, and what building it brought to light.
type Result struct {
	Batch    *record.Batch
	Conflict *Conflict            // the first; if there is one, the batch must not be stored
	Outputs  []Output             // by prediction, for the tables that are scored on classes or hold codes
	Merges   []Merge              // the first for each column
	Marks    []parse.DecimalMarks // of the results, by file; only where a comma may be one
}

// Merge is two rows of one prediction that differ in one of their binding's Strays.
type Merge struct {
	Column string
	Labels [2]string
	Place  record.Place // of the second
}

// Conflict is two rows of one key that disagree.
type Conflict struct {
	Places [2]record.Place
	Model  record.Model
	Split  int32
	Metric string // if they are scores
	CaseID string // if they are predictions for one case
	What   string
	Values [2]string // if they can be shown
}

// block is a parse.Block with the part whose indexes it uses.
type block struct {
	parse.Block
	from *partIndex
}

// Build makes the batch.
func Build(ctx context.Context, in Input) (Result, error) {
	marks, err := decimalMarks(in)
	if err != nil {
		return Result{}, err
	}
	ix := newIndex(in)
	var scores, scoreless, cases []*block
	for _, p := range ix.parts {
		for _, b := range p.Blocks {
			switch taken := (&block{Block: *b, from: p}); {
			case p.Binding.NoScores != nil:
				scoreless = append(scoreless, taken)
			case p.Binding.Kind == binding.Scores:
				scores = append(scores, taken)
			default:
				cases = append(cases, taken)
			}
		}
		p.Blocks = nil
	}
	for _, blocks := range [][]*block{scores, scoreless, cases} {
		slices.SortStableFunc(blocks, func(x, y *block) int { return cmp.Compare(x.Chunk, y.Chunk) })
	}
	joinScores(ix, scores)
	result, err := joinCases(ctx, in, ix, cases)
	err = cmp.Or(err, joinScoreless(ix, scoreless))
	if err != nil && result.Conflict == nil { // a conflict is the likelier cause
		return Result{}, err
	}
	result.Batch, result.Marks, result.Conflict = ix.batch, marks, cmp.Or(result.Conflict, reconcile(ix.batch))
	if err == nil {
		ix.batch.Attributes = joinAttributes(ix.parts)
	}
	return result, ctx.Err()
}

// decimalMarks joins what the workers saw. It refuses a file with both 0,5 and 1.234, where either mark may be
// grouping thousands.
func decimalMarks(in Input) ([]parse.DecimalMarks, error) {
	earlier := func(x, y int32) int32 { return min(cmp.Or(x, y), cmp.Or(y, x)) }
	files := make([]parse.DecimalMarks, len(in.Files))
	for _, p := range in.Parts {
		for file, m := range p.Marks {
			all := &files[file]
			all.Point, all.Comma = earlier(all.Point, m.Point), earlier(all.Comma, m.Comma)
		}
	}
	for file, m := range files {
		if m.Point > 0 && m.Comma > 0 {
			return nil, fmt.Errorf("%s has a number with a point on line %d and one with a comma on line %d, "+
				"so one may be a thousands separator; write all numbers with the same decimal mark, and no separator",
				in.Files[file].Path, m.Point, m.Comma)
		}
	}
	return files, nil
}

// joinAttributes merges what the workers saw.
func joinAttributes(parts []*partIndex) (joined []record.Attribute) {
	byName := map[string]*record.Attribute{}
	for _, p := range parts {
		for _, seen := range p.Attributes {
			if byName[seen.Name] == nil {
				byName[seen.Name] = &record.Attribute{Name: seen.Name, Values: make(map[int32]string, len(seen.Values))}
			}
			all := byName[seen.Name]
			all.Varies = all.Varies || seen.Varies
			for local, value := range seen.Values {
				replicate := p.replicateIDs[local]
				if known, ok := all.Values[replicate]; all.Varies || ok && known != value {
					all.Varies = true
					break
				}
				all.Values[replicate] = value
			}
		}
	}
	for _, name := range list.SortedKeys(byName) {
		if byName[name].Varies {
			byName[name].Values = nil
		}
		joined = append(joined, *byName[name])
	}
	return joined
}
