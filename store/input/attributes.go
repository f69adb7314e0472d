package input

import (
	"slices"

	"ceteris/store/record"
)

// attribute follows a column with no role, until it varies within a replicate.
type attribute struct {
	column
	tracked      bool // it is evidence too, so a blank records nothing and 100.0 is 100
	decimalComma bool
	varies       bool
	values       map[int32]string // by the collector's replicate

	lastReplicate int32
	lastField     []byte
}

func newAttribute(col column, decimalComma bool) *attribute {
	return &attribute{
		column: col, tracked: slices.Contains(trackedRoles, col.folded), decimalComma: decimalComma,
		values: map[int32]string{}, lastReplicate: -1,
	}
}

// observation is the last row that the attributes saw.
type observation struct {
	row       int64
	replicate int32
}

func (c *collector) observe(split int32) {
	now := observation{row: c.fileRow, replicate: c.splits.values[split].Replicate}
	again := now == c.observed
	c.observed = now
	for _, a := range c.attributes {
		if again && a.slot < c.meltSlot {
			break
		}
		if !a.varies {
			a.observe(now.replicate, c.row[a.slot])
		}
	}
}

func (a *attribute) observe(replicate int32, field []byte) {
	if replicate == a.lastReplicate && string(field) == string(a.lastField) {
		return
	}
	a.lastReplicate, a.lastField = replicate, append(a.lastField[:0], field...)
	known, seen := a.values[replicate]
	if seen && known == string(field) {
		return
	}
	if field = tidy(field); a.decimalComma {
		field = withPoint(field)
	}
	value := string(field)
	if a.tracked {
		if isMissing(field) {
			return
		}
		value = canonical(value)
	}
	// Text too long for a label, such as a log, describes no replicate.
	if a.varies = seen && known != value || len(value) > maxLabel; a.varies {
		a.values = nil
		return
	}
	a.values[replicate] = value
}

// joinAttributes merges what the collectors saw.
func (a *assembler) joinAttributes(collectors []*collector) {
	byName := map[string]*record.Attribute{}
	for _, c := range collectors {
		for _, seen := range c.attributes {
			if !seen.varies && len(seen.values) == 0 {
				continue
			}
			if byName[seen.folded] == nil {
				byName[seen.folded] = &record.Attribute{Name: seen.folded, Values: make(map[int32]string, len(seen.values))}
			}
			all := byName[seen.folded]
			all.Varies = all.Varies || seen.varies
			for local, value := range seen.values {
				replicate := c.replicateIDs[local]
				if known, ok := all.Values[replicate]; all.Varies || ok && known != value {
					all.Varies = true
					break
				}
				all.Values[replicate] = value
			}
		}
	}
	for _, name := range sortedKeys(byName) {
		if byName[name].Varies {
			byName[name].Values = nil
		}
		a.batch.Attributes = append(a.batch.Attributes, *byName[name])
	}
}
