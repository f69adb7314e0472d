package present

import (
	"fmt"
	"strings"

	"ceteris/cmd/internal/render"
	"ceteris/store"
)

// Plans is every version of a benchmark's plan. firstResult is the time of its first result, or "".
func Plans(plans []store.Plan, firstResult string) *render.Document {
	inForce := store.InForce(plans)
	before := func(p store.Plan) bool { return firstResult == "" || p.At < firstResult }
	var rows [][]any
	for i, p := range plans {
		var retracted any
		if p.RetractedAt != "" {
			retracted = p.RetractedAt
		}
		rows = append(rows, []any{p.Benchmark, i + 1, p.At, before(p), &plans[i] == inForce, retracted, p.TOML})
	}
	return &render.Document{
		Rows: render.Records{
			Fields: []string{"benchmark", "version", "at", "before_results", "in_force", "retracted_at", "toml"},
			Parts:  render.InOnePart(rows),
		},
		Body: func() (blocks []render.Block) {
			for i, p := range plans {
				when, state := "after", "amended since"
				if before(p) {
					when = "before"
				}
				if &plans[i] == inForce {
					state = "in force"
				} else if p.RetractedAt != "" {
					state = "retracted at " + p.RetractedAt
				}
				blocks = append(blocks,
					render.Paragraph(fmt.Sprintf("Version %d, stored at %s, %s the first result; %s.", i+1, p.At,
						when, state)),
					render.Code(strings.Split(strings.NewReplacer("\r", "", "\t", "  ", "\ufeff", "").
						Replace(strings.TrimSpace(p.TOML)), "\n")))
			}
			return blocks
		},
	}
}
