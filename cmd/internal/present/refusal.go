package present

import (
	"fmt"
	"slices"
	"strings"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/render"
	"ceteris/query/audit"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// People are shown this many findings of each code.
const findingsShown = 5

// Refusal is the message for stderr, ending in a newline. checkCommand lists every finding.
func Refusal(r *audit.Refusal, checkCommand string) string {
	blocks := slices.Concat(
		[]render.Block{render.Paragraph("refused: " + tally(r) + ", so this would not compare like with like")},
		findingBlocks(r),
		list.When[render.Block](checkCommand != "", render.Paragraph("Every finding, as a table:"),
			render.Code{checkCommand}))
	var text strings.Builder
	// Text with no figures, written to memory, cannot fail.
	_, _ = render.Write(&text, &render.Document{Body: func() []render.Block { return blocks }},
		render.Options{Format: render.Text})
	return text.String()
}

func findingCount(r *audit.Refusal) (total int) {
	for _, n := range r.Counts {
		total += n
	}
	return total
}

// tally says what is wrong in a few words.
func tally(r *audit.Refusal) string {
	total := findingCount(r)
	are := list.Either(total == 1, "is", "are")
	switch total {
	case r.Counts[audit.MissingCell]:
		return fmt.Sprintf("%s of %s %s missing", phrase.Whole(total), record.Count(r.Cells, "cell"), are)
	case r.Counts[audit.MissingScore]:
		return fmt.Sprintf("%s %s missing", record.Count(total, "score"), are)
	case r.Counts[audit.FailedScore]:
		return fmt.Sprintf("%s %s failed or blank", record.Count(total, "score"), are)
	case r.Counts[audit.HiddenCondition]:
		return "the replicates fall into groups"
	}
	return fmt.Sprintf("the audit found %s in %s", record.Count(total, "problem"), record.Count(r.Cells, "cell"))
}

// findingBlocks is each code's count, first findings and cure, then the ways to narrow the question.
func findingBlocks(r *audit.Refusal) []render.Block {
	var blocks []render.Block
	for _, code := range audit.Codes {
		count := r.Counts[code]
		if count == 0 {
			continue
		}
		findings := list.Filter(r.Findings, func(f audit.Finding) bool { return f.Code == code })
		lines := list.Map(findings[:min(len(findings), findingsShown)], func(f audit.Finding) string {
			return list.Join(": ", f.Condition.String(), phrase.WithoutDefaults(phrase.Finding(&f)))
		})
		if rest := count - len(lines); rest > 0 {
			lines = append(lines, "and "+phrase.Whole(rest)+" more")
		}
		blocks = append(blocks, render.Paragraph(fmt.Sprintf("%s (%s). %s", code, phrase.Whole(count), cure(code, r))),
			render.Code(lines))
		for _, offer := range r.Offers {
			blocks = append(blocks, list.When[render.Block](offer.Code == code,
				render.Pasteable{Lead: offer.Lead, Command: phrase.Selection(offer.Settings)})...)
		}
	}
	if len(r.Remedies) == 0 {
		return blocks
	}
	lead := "Or add one of these to the command:"
	if len(r.Remedies) == 1 {
		lead = "Or add this to the command:"
	}
	return append(blocks, render.Paragraph(lead), render.Code(list.Map(r.Remedies, advice.AsFlags)))
}

func cure(code audit.Code, r *audit.Refusal) string {
	switch code {
	case audit.MissingCell:
		return "Run these models, and ingest their results. If a label is misspelt, correct it with ceteris amend."
	case audit.MissingScore:
		return "Run the fits that are missing, and ingest their results."
	case audit.FailedScore:
		if slices.ContainsFunc(r.Offers, func(o audit.Offer) bool { return o.Code == code }) {
			return "Some test cases have no value. If they should have one, ingest it with --replace."
		}
		return "Run the failed fits again and ingest them, or score them with --on-failure."
	case audit.CaseMismatch:
		return "Evaluate every cell on the same cases, and ingest with --replace."
	case audit.TruthMismatch:
		return "Give every cell the same outcomes, and ingest with --replace."
	case audit.HeldMismatch:
		return "Run these again with the same settings, or make the setting a factor."
	case audit.DefinitionMismatch:
		return "Give a strategy the same blocks everywhere, or give each variant its own name."
	case audit.Leakage:
		return "Keep test cases out of training, preprocessing and tuning, and run these again."
	case audit.HiddenCondition:
		return "If the groups are different settings, report each on its own with --by. " +
			"If the replicates of a group come from one data set, make the groups the sample with --cluster. " +
			"If the column only describes the data sets, say so with --pool."
	case audit.CasesUnverified:
		return "Ingest predictions with case ids, or a cases fingerprint with every score."
	}
	return ""
}
