package build

import (
	"slices"

	"ceteris/store/input/binding"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
	"ceteris/store/record"
)

// index translates the parts' indexes into the batch's, adding to the batch what it lacks.
type index struct {
	batch    *record.Batch
	scope    *mapping.Scope
	parts    []*partIndex
	metrics  record.Table[string]
	series   record.Table[seriesID]
	spelling *spelling
}

type seriesID struct{ metric, cell int32 }

// partIndex is a part, with the batch's index for each of its own, or -1 until a row uses it.
type partIndex struct {
	*parse.Part
	conditionIDs, replicateIDs, splitIDs, seriesIDs []int32
	provenanceIDs                                   []provenanceID
}

type provenanceID struct{ evidence, definition int32 }

func unset(n int) []int32 { return slices.Repeat([]int32{-1}, n) }

func newIndex(in Input) *index {
	b := record.NewBatch()
	b.Files, b.Factors = in.Files, in.Bindings[0].FactorNames
	// The held columns with a role are held without being remembered.
	b.Held = list.Without(slices.Sorted(slices.Values(in.Scope.Held)), mapping.RoleNamed, mapping.ContextRoles)
	for _, of := range in.Bindings {
		b.BlanksKeepResults = b.BlanksKeepResults || of.Rules.Accepts(mapping.Blanks)
		b.Lacking = list.Union(b.Lacking, of.Lacking)
		b.Relabelled = list.Union(b.Relabelled, list.Each(of.Rules.Relabel, func(r mapping.Relabel) record.Change {
			return record.Change{Column: storedName(of, r.Column), Old: r.From, New: r.To}
		}))
	}
	ix := &index{batch: b, scope: in.Scope, spelling: newSpelling(in)}
	var replicates, splits, cells int // at most
	for _, p := range in.Parts {
		replicates, splits, cells = replicates+len(p.Replicates), splits+len(p.Splits), cells+len(p.Series)
		ix.parts = append(ix.parts, &partIndex{
			Part: p, conditionIDs: unset(len(p.Conditions)), replicateIDs: unset(len(p.Replicates)),
			splitIDs: unset(len(p.Splits)), seriesIDs: unset(len(p.Series) * max(1, len(p.Binding.Values))),
			provenanceIDs: slices.Repeat([]provenanceID{{evidence: -1}}, len(p.Provenances)),
		})
	}
	b.Replicates.Rows, b.Splits.Rows = make([]record.Replicate, 0, replicates), make([]record.Split, 0, splits)
	b.Cells.Rows, b.Series = make([]record.Cell, 0, cells), make([]record.Series, 0, cells)
	return ix
}

// storedName is the role that a column has, or else its own folded name.
func storedName(of *binding.Binding, column string) string {
	column = record.Name(column)
	for _, role := range record.Roles {
		if slices.ContainsFunc(of.Roles[role], func(c binding.Column) bool { return c.Folded == column }) {
			return role
		}
	}
	return column
}

func (ix *index) condition(p *partIndex, local int32) int32 {
	if p.conditionIDs[local] < 0 {
		p.conditionIDs[local] = ix.batch.AddCondition(p.Conditions[local])
	}
	return p.conditionIDs[local]
}

func (ix *index) split(p *partIndex, local, file int32) int32 {
	if p.splitIDs[local] < 0 {
		split := p.Splits[local]
		if p.replicateIDs[split.Replicate] < 0 {
			replicate := p.Replicates[split.Replicate]
			replicate.Condition = ix.condition(p, replicate.Condition)
			replicate.Label = ix.spelling.of(mapping.Replicate, replicate.Label, file)
			p.replicateIDs[split.Replicate] = ix.batch.Replicates.Add(replicate)
		}
		split.Replicate, split.Label = p.replicateIDs[split.Replicate], ix.spelling.of(mapping.Split, split.Label, file)
		p.splitIDs[local] = ix.batch.Splits.Add(split)
	}
	return p.splitIDs[local]
}

func (ix *index) cell(p *partIndex, cell record.Cell, file int32) int32 {
	cell.Condition, cell.Model = ix.condition(p, cell.Condition), ix.spelling.ofModel(cell.Model, file)
	return ix.batch.Cells.Add(cell)
}

func (ix *index) provenance(p *partIndex, local int32) provenanceID {
	if local < 0 {
		return provenanceID{}
	}
	if p.provenanceIDs[local].evidence < 0 {
		of := p.Provenances[local]
		p.provenanceIDs[local] = provenanceID{
			ix.batch.Evidence.Add(of.Evidence), ix.batch.Definitions.Add(of.Definition),
		}
	}
	return p.provenanceIDs[local]
}

// seriesOf returns the index of a series, adding it and its metric if they are new.
func (ix *index) seriesOf(name string, cell int32) int32 {
	m := ix.metrics.Add(name)
	if int(m) == len(ix.batch.Metrics) {
		ix.batch.Metrics = append(ix.batch.Metrics, ix.scope.Metric(name))
	}
	id := ix.series.Add(seriesID{metric: m, cell: cell})
	if int(id) == len(ix.batch.Series) {
		ix.batch.Series = append(ix.batch.Series, record.Series{Metric: m, Cell: cell})
	}
	return id
}
