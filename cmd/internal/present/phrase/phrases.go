// Package phrase writes numbers, labels, flags and caveats as people read them, the same in every kind of output.
package phrase

import (
	"maps"
	"slices"
	"strings"

	"ceteris/cmd/internal/list"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/infer"
	"ceteris/store/record"
)

// MarginPlanned reports whether the margin was stored before the first result.
func MarginPlanned(c query.Context) bool { return c.Plan != nil && c.Plan.MarginPlanned }

// Margins is "a margin of 0.1, set in advance".
func Margins(c query.Context, margins map[string]query.Margin) string {
	sizes := list.Map(slices.Sorted(maps.Keys(margins)), func(name string) string {
		return query.MarginText(margins[name]) + list.Either(margins[name].Relative, " of the reference", "") +
			list.Either(len(margins) > 1, " for "+name, "")
	})
	return "a margin of " + InWords(sizes) + list.Either(MarginPlanned(c), ", set in advance", ", not set in advance")
}

// Guarded reports whether verdicts read p-values that were raised for skew.
func Guarded(i query.Inference) bool {
	return i.Adjust != query.NoAdjustment && (i.Method == query.T || i.Method == infer.Jackknife)
}

// AdjustmentName is "Holm's adjustment".
func AdjustmentName(a infer.Adjustment) string {
	return map[infer.Adjustment]string{
		infer.Holm: "Holm's adjustment", infer.Bonferroni: "Bonferroni's adjustment",
		infer.BenjaminiHochberg: "Benjamini and Hochberg's adjustment",
	}[a]
}

// CountRange is "20", or "14 to 20".
func CountRange(counts []int) string {
	if low, high := slices.Min(counts), slices.Max(counts); low != high {
		return Whole(low) + " to " + Whole(high)
	}
	return Whole(counts[0])
}

// Metric is "mse (lower is better)", with the units if all rows have the same.
func Metric[T any](rows []T, group func(T) query.Group) string {
	g := group(rows[0])
	var units, direction string
	if u, _ := list.Shared(rows, func(row T) string { return group(row).Units }); u != "" {
		units = "in " + u
	}
	if !g.Directed() {
		direction = "no direction"
	} else if g.Better != "" {
		direction = string(g.Better) + " is better"
	}
	if detail := list.Join("; ", units, direction); detail != "" {
		return g.Metric + " (" + detail + ")"
	}
	return g.Metric
}

// Method is "95% t interval".
func Method(method query.Method, level float64) string {
	switch method {
	case query.Wilcoxon:
		return "Wilcoxon signed-rank test at " + Given(1-level)
	case query.Bootstrap:
		return Percent(level) + " studentized bootstrap interval"
	case infer.Jackknife:
		return Percent(level) + " jackknife interval"
	case infer.BonettPrice:
		return Percent(level) + " Bonett–Price interval"
	case query.CorrectedT:
		return Percent(level) + " corrected t interval"
	}
	return Percent(level) + " t interval"
}

// Independence states the assumption on which every interval rests.
func Independence(replicates []int) string {
	if replicates = list.Filter(replicates, func(n int) bool { return n > 0 }); len(replicates) == 0 {
		return "No data set is complete"
	}
	return "Assumes " + CountRange(replicates) +
		list.Either(slices.Max(replicates) == 1, " independent data set", " independent data sets")
}

// CaseEvidence says how well the data shows that cells were evaluated on the same cases.
func CaseEvidence[T any](rows []T, cases func(T) audit.Cases) string {
	switch level, same := list.Shared(rows, cases); {
	case !same:
		return "the evidence on evaluation cases differs by row"
	case level == audit.Partial:
		return "evaluation cases partly verified"
	default:
		return "evaluation cases " + string(level)
	}
}

// IsRole tells the axes that are roles of a model from those whose levels are conditions or noise blocks.
func IsRole(axis query.Axis) bool {
	return axis == query.Families || axis == query.Strategies || axis == query.AllCells
}

// AxisName is what people call an axis.
func AxisName(axis query.Axis) string {
	return list.Either(axis == query.NoiseBlocks, NoiseBlock, string(axis))
}

// Plural is "families", or "levels of n".
func Plural(axis query.Axis) string {
	if !IsRole(axis) {
		return "levels of " + AxisName(axis)
	}
	_, noun, _ := strings.Cut(record.Count(2, string(axis)), " ")
	return noun
}

// NamesListed is how many names a sentence lists before it counts the rest.
const NamesListed = 4

// InWords joins items as "a, b and c".
func InWords(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// SomeOf lists the first few items, and counts the rest.
func SomeOf(items []string) string {
	if len(items) > NamesListed+1 {
		items = append(slices.Clone(items[:NamesListed]), Whole(len(items)-NamesListed)+" more")
	}
	return InWords(items)
}

// Share is "3 of 4 conditions".
func Share(some, all int, noun string) string { return Whole(some) + " of " + record.Count(all, noun) }

// Capitalised is for text that begins with a word or a number of our own, never with a label.
func Capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

const longestFileName = 80

// FileName makes a name that is safe in any file system, link or TeX file.
func FileName(parts ...string) string {
	words := strings.FieldsFunc(strings.ToLower(strings.Join(parts, " ")), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	name := strings.Join(words, "-")
	return name[:min(len(name), longestFileName)]
}

// AveragedOver is "n (100, 400) and snr (low, high)".
func AveragedOver(dimensions []contrast.Dimension) string {
	return InWords(list.Map(dimensions, func(d contrast.Dimension) string {
		return AxisName(d.Axis) + " (" + record.List(d.Levels, 8) + ")"
	}))
}

// Degrees writes the two degrees of freedom of an overall test.
func Degrees(t *query.OverallTest) string {
	return list.Join(", ", Digits(-1).Plain(t.DF1), Digits(-1).Plain(t.DF2))
}

// TestName is "paired t tests".
func TestName(method query.Method) string {
	switch method {
	case query.Wilcoxon:
		return "Wilcoxon signed-rank tests"
	case query.Bootstrap:
		return "studentized bootstrap tests"
	case query.CorrectedT:
		return "corrected t tests"
	}
	return "paired t tests"
}

// Paths lists where files were read from.
func Paths(files []record.File) []string {
	return list.Map(files, func(f record.File) string { return f.Path })
}

// ToTheSecond drops the fraction from a stored time.
func ToTheSecond(at string) string {
	if seconds, _, hasFraction := strings.Cut(at, "."); hasFraction {
		return seconds + "Z"
	}
	return at
}

// Slope is "per doubling of n".
func Slope(c *query.Comparisons) string {
	return list.Either(c.TrendScale == query.Log2, "per doubling of ", "per unit of ") + AxisName(c.Trend.Axis)
}
