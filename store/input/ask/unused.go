package ask

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/internal/words"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
	"ceteris/store/record"
)

// This file doubts columns that have no role, but look as if they should.

// follows reports whether, in the sample, the column at some index has one label for each value of a key.
func follows[K comparable](sample []parse.SampleRow, column int, key func(parse.SampleRow) K) bool {
	labels := map[K]string{}
	for _, row := range sample {
		if known, seen := labels[key(row)]; seen && known != row.Others[column] {
			return false
		}
		labels[key(row)] = row.Others[column]
	}
	return true
}

// describesTheDesign reports a column whose labels all belong to data sets, to splits or to models, and not to fits.
func (t Table) describesTheDesign(column int) bool {
	seen := list.Union(list.Each(t.Sample, func(r parse.SampleRow) string { return r.Others[column] }))
	return len(seen) == len(t.Tallies[column].Labels) &&
		(follows(t.Sample, column, func(r parse.SampleRow) int32 { return r.Replicate }) ||
			follows(t.Sample, column, func(r parse.SampleRow) int32 { return r.Model }) ||
			follows(t.Sample, column, func(r parse.SampleRow) int32 { return r.Split }))
}

// unusedFolders doubts folders such as n=100 and n=400, whose results would be pooled. Folders whose
// labels merely repeat a key's, as job=1 and job=2 may, add nothing.
func unusedFolders(f *Facts) (doubts []doubt) {
	for _, t := range f.Tables {
		for _, tally := range t.Tallies {
			b, name := t.Binding, tally.Column.Name
			if f.Conflict != nil || !b.IsPartition(tally.Column) || b.IsDropped(tally.Column) {
				continue
			}
			found := sightingsIn(tally, func(string) bool { return true })
			repeats := func(role string) bool {
				return !slices.ContainsFunc(found, func(s sighting) bool {
					return !slices.Contains(f.labels(role), s.label)
				})
			}
			if len(found) < 2 || slices.ContainsFunc(mapping.KeyRoles, repeats) {
				continue
			}
			d := doubtIn(b, "the folders %s and %s make a column that has no role, so their results would be pooled",
				found[0].subject(), found[1].subject())
			d.column, d.subjects, d.asWritten = name, []string{name}, "the folders only sort the files"
			d.offer("a setting, such as a sample size; never pooled", advice.Condition.To(name))
			d.offer("independent data sets", joining(b, mapping.Replicate, name)...)
			d.offer("folds or repeats on the same data", joining(b, mapping.Split, name)...)
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// joining is the settings that add a column to those of a key role.
func joining(b *binding.Binding, role, column string) []advice.Choice {
	settings := mapped(role, append(binding.Names(b.Roles[role]), column))
	if role == mapping.Replicate && namesAResample(column, b.Has(mapping.Split)) {
		settings = append(settings, advice.AsWritten.To(column+"="+role)) // or splitsAsReplicates would ask next
	}
	return settings
}

// groupedCases doubts a column that sorts the cases of one test set into folds, or into patients, passages and
// the like. The first would be scored as one test set, and the second taken as independent cases.
func groupedCases(f *Facts) (doubts []doubt) {
	for _, t := range f.Tables {
		b := t.Binding
		if f.Conflict != nil || b.Kind != binding.Predictions || t.Sample == nil {
			continue
		}
		first := list.Keep(t.Sample, func(r parse.SampleRow) bool {
			return r.Split == t.Sample[0].Split && r.Model == t.Sample[0].Model
		})
		for i, col := range b.Others {
			if col.Unnamed || b.IsDropped(col) || b.IsPartition(col) || slices.Contains(b.Strays, col) {
				continue
			}
			sizes, cases := groupSizes(first, i)
			isFolds := len(sizes) > 1 && areFolds(t.Tallies[i], cases)
			if !isFolds && (b.Has(metric.Cluster) || !areClusters(col.Name, sizes, cases)) || !t.sortsCases(i) {
				continue
			}
			d := f.doubtAt(first[0].Place, "column %s has no role, but it sorts the cases into groups, such as %.40q",
				col.Name, first[0].Others[i])
			d.column, d.subjects, d.asWritten = col.Name, []string{col.Name}, "the groups do not matter"
			if isFolds {
				d.offer("they are folds, each with its own fit", joining(b, mapping.Split, col.Name)...)
			}
			if !b.Has(metric.Cluster) {
				d.offer("the cases of a group, such as a patient, are not independent",
					advice.Map.To(metric.Cluster+"="+col.Name))
			}
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// sortsCases is false of a column that holds what a model gave, or that merely names the true class.
func (t Table) sortsCases(column int) bool {
	truth := func(r parse.SampleRow) string { return strings.Join(r.Values[:min(1, t.Binding.Outcomes)], "") }
	return follows(t.Sample, column, func(r parse.SampleRow) [2]int32 { return [2]int32{r.Split, r.Case} }) &&
		!follows(t.Sample, column, truth)
}

// groupSizes counts the cases that have each label, and all of them.
func groupSizes(rows []parse.SampleRow, column int) (sizes map[string]int, cases int) {
	sizes, seen := map[string]int{}, map[int32]bool{}
	for _, row := range rows {
		if !seen[row.Case] {
			seen[row.Case] = true
			sizes[row.Others[column]]++
		}
	}
	return sizes, len(seen)
}

// areFolds is true of labels that count from 0 or 1, each on as many rows as the others but for one case.
// Cross-validation deals cases so evenly, and a covariate hardly ever does.
func areFolds(t parse.Tally, cases int) bool {
	const fewestFolds, mostFolds, smallestFold = 3, 20, 4
	k := len(t.Labels)
	if k < fewestFolds || k > mostFolds || cases < k*smallestFold {
		return false
	}
	var numbers, rows []float64
	for _, s := range t.Labels {
		x, isNumber := record.Number(strings.TrimLeft(strings.TrimPrefix(record.Name(s.Label), "fold"), "_"))
		if !isNumber || x != math.Trunc(x) {
			return false
		}
		numbers, rows = append(numbers, x), append(rows, float64(s.Rows))
	}
	from, rowsOfACase := floats.Min(numbers), floats.Sum(rows)/float64(cases)
	return (from == 0 || from == 1) && floats.Max(numbers) == from+float64(k-1) &&
		floats.Max(rows)-floats.Min(rows) <= rowsOfACase
}

// areClusters is true of many small groups whose labels are ids. Numbers, such as ages, are ids only if
// the column's name says so; then the groups may also be fewer and larger.
func areClusters(name string, sizes map[string]int, cases int) bool {
	const idWords words.Set = "id uid uuid patient patientid pid subject subjectid usubjid participant donor person"
	const fewestNamed, fewest, largestMean = 3, 10, 20
	isNamed, alone := idWords.FoundIn(name) || strings.HasSuffix(name, "ID") || strings.HasSuffix(name, "Id"), 0
	for label, size := range sizes {
		if _, isNumber := field.Score([]byte(label)); isNumber && !isNamed || field.IsMissing([]byte(label)) {
			return false
		}
		if size == 1 {
			alone++
		}
	}
	return 2*alone < cases && (isNamed && len(sizes) >= fewestNamed ||
		len(sizes) >= fewest && cases <= largestMean*len(sizes))
}
