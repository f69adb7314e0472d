package ask

import (
	"cmp"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/words"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// severalBenchmarks doubts that exported benchmarks, which were kept apart, are now meant as one.
func severalBenchmarks(f *Facts) []doubt {
	if len(f.Exports) < 2 {
		return nil
	}
	d := doubt{rules: f.Given, subjects: []string{mapping.Folders}, asWritten: "they are one benchmark"}
	d.Seen = advice.Textf("%s each hold an exported benchmark, and their results would be pooled",
		record.List(f.Exports, 5))
	d.offer("one benchmark, with the folder as a factor",
		advice.Capture.To(`@path=(?P<source>[^/]+)/[^/]+$`), advice.Condition.To("source"))
	d.Remark = advice.Textf("To keep them as they were, ingest each folder by itself, with its own %s.",
		advice.Benchmark)
	if slices.ContainsFunc(f.Given.Capture, func(p mapping.Pattern) bool { return p.Column == mapping.PathColumn }) {
		return nil
	}
	return []doubt{d}
}

// readOtherwiseBefore doubts a column whose part is not what an earlier run gave it. Under the same
// header any change counts; under another, only a key that is now left without a column.
func readOtherwiseBefore(f *Facts) (doubts []doubt) {
	for _, t := range f.Tables {
		b, now := t.Binding, t.Binding.PartsByName()
		for _, col := range slices.Concat(b.Columns, b.Melted) {
			e, found := lastToRead(t.Earlier, col.Folded)
			before, part := e.Parts[col.Folded], now[col.Folded]
			switch {
			case !found, part == before:
			case e.SameHeader && (part != "" || !holdsResults(before)):
				d := doubtIn(b, "run %d read column %s as %s, and these flags read it as %s",
					e.Run, col.Name, before, cmp.Or(part, "nothing"))
				d.column, d.asWritten = col.Name, "read it the new way"
				d.subjects = []string{col.Name + "=" + cmp.Or(part, "unused")}
				d.offer("read the files by the given flags alone", advice.Afresh.To())
				d.Remark = advice.Textf("To read it as before, leave out the flag that changes it.")
				doubts = append(doubts, d)
			case part == "" && mapping.IsKey(before) && !b.Has(before):
				d := doubtIn(b, "run %d read column %s as the %s, and here it has no role", e.Run, col.Name, before)
				d.column, d.subjects, d.asWritten = col.Name, []string{col.Name + "=unused"}, "here it is not"
				d.offer("it is the "+before+" here too", advice.Map.To(before+"="+col.Name))
				doubts = append(doubts, d)
			}
		}
	}
	return doubts
}

// lastToRead finds the run that speaks for a column: the one with the same header, or else the last
// that gave it a part.
func lastToRead(earlier []Earlier, folded string) (e Earlier, found bool) {
	at := slices.IndexFunc(earlier, func(e Earlier) bool { return e.SameHeader })
	if at < 0 {
		at = slices.IndexFunc(earlier, func(e Earlier) bool { return e.Parts[folded] != "" })
	}
	if at < 0 {
		return e, false
	}
	return earlier[at], earlier[at].Parts[folded] != ""
}

// holdsResults is true of the parts that a later call may well leave out, to take another column's scores.
func holdsResults(part string) bool {
	return part == binding.PartMetric || part == binding.PartMelted || part == mapping.Value
}

// parentRuns doubts an MLflow export with nested runs. A parent may hold the mean of its children's
// folds, or the one result that its children were tuning for.
func parentRuns(f *Facts) (doubts []doubt) {
	const nesting words.Set = "tags_mlflow_parentrunid mlflow_parentrunid parent_run_id"
	for _, t := range f.Tables {
		b := t.Binding
		for _, col := range b.Others {
			isFiltered := slices.ContainsFunc(b.Rules.Where, func(t mapping.Test) bool {
				return record.Name(t.Column) == col.Folded
			})
			if nesting.Has(col.Name) && !isFiltered {
				d := doubtIn(b, "column %s shows that some runs are the parents of others", col.Name)
				d.column, d.subjects, d.asWritten = col.Name, []string{col.Name}, "both are results"
				d.offer("only the children are results", f.filter(col.Name, "!=")...)
				d.offer("only the runs with no parent are", f.filter(col.Name, "=")...)
				doubts = append(doubts, d)
			}
		}
	}
	return doubts
}

// trainingColumns doubts a metric that was taken by its name, beside a held-out one: in the logs of
// Keras and others, the plain name is the score on the training data.
func trainingColumns(f *Facts) (doubts []doubt) {
	for _, t := range f.Tables {
		b := t.Binding
		if b.Kind != binding.Scores || b.Has(mapping.Value) {
			continue
		}
		var plain, heldOut []string
		var settings []advice.Choice
		for i, col := range b.Values {
			name, twin := col.Name, heldOutTwin(col, b.Columns)
			if twin != "" && !b.Rules.Accepts(name) && !t.isNoBetterThan(i, twin, f.Scope) {
				plain, heldOut, name = append(plain, name), append(heldOut, twin), twin
			}
			if settings = append(settings, advice.Map.To(mapping.Value+"="+name)); !f.Scope.IsMetric(name) {
				settings = append(settings, mapping.Declaring(f.Scope.Direction(record.MetricName(col.Name)), name))
			}
		}
		if plain != nil {
			d := doubtIn(b, "%s may be on the training data, since the file also has %s",
				record.List(plain, 5), record.List(heldOut, 5))
			d.subjects, d.asWritten = plain, "those scores are on held-out data too"
			d.offer("take the held-out scores", advice.Union(settings)...)
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// isNoBetterThan reports a column of scores that is often worse than its cross-validated twin. A score on the
// training data hardly ever is, so this one is on a test set.
func (t Table) isNoBetterThan(value int, twin string, scope *mapping.Scope) bool {
	const fewestRows, often = 50, 0.25
	at := slices.Index(binding.Names(t.Binding.Others), twin)
	if at < 0 || !words.Resampled.FoundIn(twin) {
		return false
	}
	isLoss := scope.Direction(record.MetricName(t.Binding.Values[value].Name)) == metric.Lower
	var rows, worse float64
	for _, row := range t.Sample {
		x, isNumber := record.Number(row.Values[value])
		if y, both := record.Number(row.Others[at]); isNumber && both {
			if rows++; x != y && x > y == isLoss {
				worse++
			}
		}
	}
	return rows >= fewestRows && worse >= often*rows
}

// heldOutTwin finds the column whose name is that of col with a word such as val or cv before or after it.
// Beside both train_auc and cv_auc, a plain auc can only be on the test set.
func heldOutTwin(col binding.Column, among []binding.Column) string {
	var heldOut, resampled, training string
	for _, other := range among {
		affix, found := strings.CutSuffix(other.Folded, col.Folded)
		if !found {
			affix, found = strings.CutPrefix(other.Folded, col.Folded)
		}
		switch {
		case !found:
		case words.Training.FoundIn(affix):
			training = other.Name
		case words.SaysHeldOut(affix) && words.Resampled.FoundIn(affix):
			resampled = cmp.Or(resampled, other.Name)
		case words.SaysHeldOut(affix):
			heldOut = cmp.Or(heldOut, other.Name)
		}
	}
	if training != "" {
		return heldOut
	}
	return cmp.Or(heldOut, resampled)
}

// censoringAsEvent doubts an event whose column is named after its opposite. In CDISC's CNSR, 1 is a
// censoring, but in the cens of some R data sets it is an event.
func censoringAsEvent(f *Facts) (doubts []doubt) {
	const opposites words.Set = "censored censor censoring cens cnsr alive"
	for _, t := range f.Tables {
		b := t.Binding
		for _, col := range b.Roles[metric.Event] {
			isRecoded := slices.ContainsFunc(b.Rules.Relabel, func(r mapping.Relabel) bool {
				return record.Name(r.Column) == col.Folded && slices.ContainsFunc(f.Matched, r.Setting.Equal)
			})
			if opposites.FoundIn(col.Name) && !isRecoded {
				d := doubtIn(b, "column %s is the event, but by its name 1 may mean censored, with no event", col.Name)
				d.column, d.subjects, d.asWritten = col.Name, []string{col.Name}, "1 is an event"
				d.offer("1 is a censoring", advice.Relabel.To(col.Name+":0=1"), advice.Relabel.To(col.Name+":1=0"))
				d.Remark = advice.Textf("If the file spells them otherwise, as in TRUE and FALSE, swap those labels.")
				doubts = append(doubts, d)
			}
		}
	}
	return doubts
}
