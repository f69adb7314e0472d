package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"ceteris/store/record"
)

// Amended is what Amend did. Its run's Changed is false if there was nothing to do.
type Amended struct {
	Run
	Moved
	Plan *Plan // in force, which may still name an old label
}

// Amend changes the labels of a benchmark's stored results, as a run. Each change gives a column as the
// user spelled it; its Kind is SetFactor, or empty for a relabelling, whose kind the column then tells.
// A change that would put two results under one key is refused.
func (w *Warehouse) Amend(ctx context.Context, call Call, asked []record.Change) (Amended, error) {
	var result Amended
	err := w.write(ctx, func(t *tx) (err error) {
		if call.Benchmark, err = t.chooseBenchmark(call.Benchmark); err != nil {
			return err
		}
		run := w.newRun(call, commandAmend)
		result.Run, result.Plan = run, InForce(t.plans(run.Benchmark))
		if run.Amendment, err = t.resolveChanges(call, asked); err != nil {
			return err
		}
		if len(run.Amendment) == 0 {
			return errRollBack
		}
		err = t.rewrite(func(h *history) (err error) {
			result.Moved, err = h.reamend(changesByUID{}.add(run), []string{run.Benchmark}, func(r replay) []string {
				if touches(r.Batch, run.Amendment...) {
					return append(slices.Clone(r.amendments), run.UID)
				}
				return r.amendments
			})
			return err
		})
		if err != nil {
			return err
		}
		writer := t.beginRun(run, record.NewBatch())
		err = writer.storeRun()
		if result.Run, result.Changed = writer.run, true; call.DryRun {
			result.ID = 0
			return errRollBack
		}
		return err
	})
	return result, err
}

// resolveChanges checks what was asked against what is stored, and leaves out what has been done already.
func (t *tx) resolveChanges(call Call, asked []record.Change) (changes []record.Change, err error) {
	id := t.benchmarkID(call.Benchmark)
	for _, c := range asked {
		if call.RoleOf != nil && c.Kind != record.SetFactor && !t.isStoredColumn(id, c.Column) {
			c.Column = cmp.Or(call.RoleOf(t.readings(id), c.Column), c.Column)
		}
		if c, err = t.resolveColumn(id, c); err != nil {
			return nil, err
		}
		i := slices.IndexFunc(changes, func(d record.Change) bool {
			return d.Kind == c.Kind && record.Name(d.Column) == record.Name(c.Column) && d.Old == c.Old
		})
		if i >= 0 && changes[i].New != c.New {
			return nil, record.Usagef("%s cannot become both %s and %s", c.Column, changes[i].New, c.New)
		}
		if i < 0 && c.Old != c.New {
			changes = append(changes, c)
		}
	}
	earlier, standing := t.amendments(call.Benchmark), t.standingRuns(id)
	last := len(earlier) - 1
	if last >= 0 && earlier[last].ID == slices.Max(standing) && slices.Equal(earlier[last].Amendment, changes) {
		return nil, nil // repeating a swap must not undo it
	}
	var needed []record.Change
	for _, c := range changes {
		labels := t.labelsOf(id, c)
		isDone := slices.ContainsFunc(earlier, func(r Run) bool { return slices.Contains(r.Amendment, c) }) ||
			c.Kind == record.SetFactor && slices.Equal(labels, []string{c.New})
		if slices.Contains(labels, c.Old) {
			needed, err = append(needed, c), t.checkChange(id, c, changes, labels)
		} else if !isDone {
			err = nothingToChange(c, labels)
		}
		if err != nil {
			return nil, err
		}
	}
	return needed, nil
}

func nothingToChange(c record.Change, labels []string) error {
	labels = slices.DeleteFunc(labels, func(label string) bool { return label == "" })
	slices.SortFunc(labels, record.Compare)
	if len(labels) == 0 {
		return record.Usagef("no result has a %s to amend", c.Column)
	}
	if c.Kind == record.SetFactor {
		return record.Usagef("every result has the factor %s already (%s); relabel a value to change it",
			c.Column, record.List(labels, 12))
	}
	return record.Usagef("no result has the %s %q; there is: %s", c.Column, c.Old, record.List(labels, 40))
}

// absentLabels are those of the roles that a table may leave out.
var absentLabels = map[string]string{
	record.RoleReplicate: record.FirstLabel, record.RoleSplit: record.FirstLabel,
	record.RoleFamily: record.DefaultLabel, record.RoleStrategy: record.DefaultLabel,
	record.RoleNoiseBlock: record.NoNoise,
}

// unamendable are the columns that ingest reads as part of a result, and not as a label.
var unamendable = []string{record.RoleMetric, "value", "case", "cases", "role", "blocks", "implementation", "n_test"}

func (t *tx) isStoredColumn(benchmark int32, column string) bool {
	stored := slices.Concat(record.Roles, t.columns(benchmark, roleFactor), t.columns(benchmark, roleAttribute))
	return slices.ContainsFunc(stored, func(name string) bool { return record.Name(name) == record.Name(column) })
}

// resolveColumn finds what a change's column is, and spells the change as the warehouse does.
func (t *tx) resolveColumn(benchmark int32, c record.Change) (record.Change, error) {
	name, isSet := record.Name(c.Column), c.Kind == record.SetFactor
	factors := t.columns(benchmark, roleFactor)
	attributes, _ := t.attributes(benchmark)
	factor := slices.IndexFunc(factors, func(f string) bool { return record.Name(f) == name })
	switch {
	case factor >= 0:
		if c.Column = factors[factor]; !isSet {
			c.Kind = record.RelabelFactor
		}
	case isSet && absentLabels[name] != "": // the results that had no such column
		c = record.Change{Kind: record.RelabelRole, Column: name, Old: absentLabels[name], New: c.New}
	case isSet && slices.Contains(unamendable, name):
		return c, record.Usagef("%s is part of each result, not a factor: ingest the files again with it", name)
	case isSet:
	case slices.Contains(record.Roles, name):
		c.Kind, c.Column = record.RelabelRole, name
	case attributes[name] != nil:
		c.Kind, c.Column = record.RelabelAttribute, name
	default:
		columns := slices.Concat(record.Roles, factors, slices.Sorted(maps.Keys(attributes)))
		return c, record.Usagef("no column %q is stored; name its role, a factor or an attribute: %s",
			c.Column, record.List(columns, 40))
	}
	switch {
	case c.Kind == record.RelabelRole && name == record.RoleNoiseBlock:
		c.Old, c.New = record.NoiseBlock(c.Old), record.NoiseBlock(c.New)
	case c.Kind == record.RelabelRole && name == record.RoleMetric:
		c.Old, c.New = record.MetricName(c.Old), record.MetricName(c.New)
	case c.Kind == record.RelabelFactor && c.Old == "":
		c.Kind = record.SetFactor
	}
	if c.New == "" || c.Old == "" && c.Kind == record.RelabelRole {
		return c, record.Usagef("a label of %s cannot be empty", c.Column)
	}
	return c, nil
}

// labelsOf lists what a benchmark has in a change's column. For a factor, "" stands for conditions without it.
func (t *tx) labelsOf(benchmark int32, c record.Change) []string {
	var labels record.Table[string]
	switch {
	case c.Kind == record.RelabelAttribute:
		attributes, _ := t.attributes(benchmark)
		for _, text := range attributes[c.Column] {
			labels.Add(text)
		}
	case c.Kind != record.RelabelRole:
		for _, condition := range t.conditionsOf(benchmark) {
			labels.Add(condition.Factors.Value(c.Column))
		}
	case c.Column == record.RoleMetric:
		for _, m := range t.metricsOf(benchmark) {
			labels.Add(m.Name)
		}
	case c.Column == record.RoleReplicate:
		labels.Rows, _ = t.splitLabels(t.conditionIDs(benchmark))
	case c.Column == record.RoleSplit:
		_, labels.Rows = t.splitLabels(t.conditionIDs(benchmark))
	default: // a membership may name a model that has no cell
		listed := rows[string](t, `SELECT DISTINCT m.`+c.Column+` FROM membership m JOIN run ON run.id = m.run
			WHERE run.benchmark = ? AND m.`+c.Column+` <> ''`, benchmark)
		for _, label := range append(modelLabels(t.conditionsOf(benchmark))[c.Column], listed...) {
			labels.Add(label)
		}
	}
	return labels.Rows
}

// checkChange refuses what ingest would, or what the stored results contradict. labels are its column's.
func (t *tx) checkChange(benchmark int32, c record.Change, all []record.Change, labels []string) error {
	after := map[string]string{} // what each stored label will be
	for _, label := range labels {
		after[label] = label
	}
	for _, d := range all {
		if _, stored := after[d.Old]; stored && d.Column == c.Column {
			after[d.Old] = d.New
		}
	}
	if c.Kind == record.RelabelRole && c.Column == record.RoleMetric {
		return t.checkMetricChange(benchmark, c, after)
	}
	for _, label := range labels {
		other := after[label]
		isFactor := c.Kind == record.RelabelFactor || c.Kind == record.SetFactor
		if isFactor && other != c.New && record.Likeness(other) == record.Likeness(c.New) {
			return fmt.Errorf("%s=%s looks like %[1]s=%[3]s, but would be another condition: "+
				"spell it as %[3]s, or unlike it",
				c.Column, c.New, other)
		}
		set, newSet := record.HeldOutSet(other), record.HeldOutSet(c.New)
		if c.Column == record.RoleSplit && !isFactor && set != "" && newSet != "" && set != newSet {
			return fmt.Errorf("the split %s would stand beside the split %s, and their scores would be averaged",
				c.New, other)
		}
	}
	if c.Kind == record.SetFactor {
		return t.checkConstant(benchmark, c)
	}
	return nil
}

func (t *tx) checkMetricChange(benchmark int32, c record.Change, after map[string]string) error {
	var joined []Metric
	for _, m := range t.metricsOf(benchmark) {
		if m.Name == c.Old && slices.ContainsFunc(t.directions(m.ID), func(d direction) bool { return d.computed }) {
			return fmt.Errorf("%s was computed from predictions, so its name says how; it cannot be relabelled", c.Old)
		}
		if after[m.Name] != c.New {
			continue
		}
		if joined = append(joined, m); m.Better != joined[0].Better {
			return fmt.Errorf("%s is %s-is-better and %s is %s-is-better, so they cannot be one metric",
				joined[0].Name, joined[0].Better, m.Name, m.Better)
		}
	}
	return nil
}

// checkConstant refuses to set a factor where the files had a column of that name, with another value.
func (t *tx) checkConstant(benchmark int32, c record.Change) error {
	const advice = ", so it was not constant: retract their runs, and ingest the files again with it as a factor"
	constant, varying := t.attributes(benchmark)
	name := record.Name(c.Column)
	if slices.Contains(varying, name) {
		return errors.New("the stored results had several values of " + name + advice)
	}
	for _, text := range slices.Sorted(maps.Values(constant[name])) {
		if text != "" && record.Likeness(text) != record.Likeness(c.New) {
			return fmt.Errorf("some stored results have %s=%s, not %s%s", name, text, c.New, advice)
		}
	}
	return nil
}
