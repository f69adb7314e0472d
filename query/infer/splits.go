package infer

import (
	"cmp"

	"ceteris/stats/diagnose"
	"ceteris/store/record"
)

// splitFacts is what the cells, which the audit found to agree, record about a split. A zero field is unrecorded.
type splitFacts struct {
	diagnose.TestSet
	truth       record.Digest
	predicted   bool // its cases are known from predictions
	test, train int64
}

// facts is nil if nothing is recorded about any split.
func (c *condition) facts() []splitFacts { return c.splitFacts.get(c.findFacts) }

func (c *condition) findFacts() []splitFacts {
	if len(c.Evidence) == 1 && len(c.Memberships) == 0 {
		return nil
	}
	all := make([]splitFacts, len(c.Splits))
	for i, cell := range c.Cells {
		if i > 0 && cell.SharesEvidence(c.Cells[i-1]) && len(c.Memberships) == 0 {
			continue
		}
		for j, split := range cell.At {
			f, e := &all[split], &c.Evidence[cell.EvidenceID(j)]
			f.test, f.train, f.predicted = max(f.test, e.NTest), max(f.train, e.NTrain), f.predicted || e.Cases != ""
			f.Cases, f.Fingerprint = cmp.Or(f.Cases, string(e.Cases)), cmp.Or(f.Fingerprint, e.Fingerprint)
			f.Checksum, f.truth = cmp.Or(f.Checksum, e.Checksum), cmp.Or(f.truth, e.Truth)
			for _, m := range c.Memberships[c.Splits[split].ID] {
				if m.Role == record.Test && m.Covers(cell.Model) {
					f.test, f.Cases = m.Size, cmp.Or(f.Cases, string(m.Cases))
				} else if m.Role == record.Train && m.Covers(cell.Model) {
					f.train = m.Size
				}
			}
		}
	}
	return all
}

func (c *condition) testSets() []diagnose.TestSet {
	sets := make([]diagnose.TestSet, len(c.facts()))
	for i, f := range c.facts() {
		sets[i] = f.TestSet
	}
	return sets
}
