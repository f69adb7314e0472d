package grid

import "ceteris/store/record"

// Held decodes held columns. Few texts recur on many splits, so each is decoded once. The caller must not change them.
func (d *Design) Held(h record.Held) map[string]string {
	if h == "" {
		return nil
	}
	values, known := d.held.Load(h)
	if !known {
		values, _ = d.held.LoadOrStore(h, h.Values())
	}
	return values.(map[string]string)
}

// definitionsOf is nil if the cells record none.
func (d *Design) definitionsOf(cells []placed) (definitions map[int32]record.Definition) {
	for index := range cells {
		c := &cells[index]
		for i, id := range c.Definitions {
			if _, seen := definitions[id]; id == 0 || i > 0 && c.Definitions[i-1] == id || seen {
				continue
			}
			if definitions == nil {
				definitions = map[int32]record.Definition{}
			}
			definitions[id] = d.Study.Definitions[id]
		}
	}
	return definitions
}
