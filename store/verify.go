package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"ceteris/store/record"
)

// Verify checks the file, its foreign keys and everything derived, and describes each kind of
// damage that it finds. It changes nothing.
func (w *Warehouse) Verify(ctx context.Context) (problems []string, err error) {
	fresh, err := OpenScratch(ctx)
	if err != nil {
		return nil, err
	}
	defer fresh.Close()
	var schema []schemaObject
	if err := fresh.read(ctx, func(t *tx) error { schema = t.schema(); return nil }); err != nil {
		return nil, err
	}
	err = w.read(ctx, func(t *tx) error {
		v := &verifier{tx: t}
		// Each stage relies on the ones before it.
		for _, stage := range []func(){v.file, func() { v.schema(schema) }, v.relations, v.derived} {
			if stage(); errors.Is(t.err, errDamaged) {
				v.report("undecodable data", []string{t.err.Error()})
				t.err = nil
			}
			if problems = v.problems; len(problems) > 0 {
				break
			}
		}
		return nil
	})
	return problems, err
}

type verifier struct {
	*tx
	problems []string
}

func (v *verifier) report(what string, where []string) {
	if len(where) > 0 {
		v.problems = append(v.problems, what+": "+record.List(where, 3))
	}
}

func (v *verifier) file() {
	v.report("the file is corrupt", rows[string](v.tx, `SELECT * FROM pragma_integrity_check WHERE integrity_check <> 'ok'`))
}

type schemaObject struct{ Name, SQL string }

func (t *tx) schema() []schemaObject {
	return rows[schemaObject](t, `SELECT name, sql FROM sqlite_schema WHERE sql NOT NULL AND name NOT LIKE 'goose%' AND name NOT LIKE 'sqlite%'`)
}

// schema lets users add views and tables of their own.
func (v *verifier) schema(expected []schemaObject) {
	actual := v.tx.schema()
	var names []string
	for _, object := range expected {
		if !slices.Contains(actual, object) {
			names = append(names, object.Name)
		}
	}
	v.report("part of the schema is missing or altered", names)
}

// relationChecks each select a description of the rows that break a rule.
var relationChecks = []struct{ what, query string }{
	{"rows refer to rows that are missing",
		`SELECT DISTINCT "table" || ' to ' || parent FROM pragma_foreign_key_check`},
	{"a retracted run still has facts",
		`SELECT 'run ' || id FROM run WHERE retracted_at NOT NULL AND id IN (SELECT run FROM run_series
			UNION SELECT run FROM score_echo UNION SELECT run FROM prediction UNION SELECT run FROM prediction_echo
			UNION SELECT run FROM membership UNION SELECT run FROM run_column UNION SELECT run FROM run_metric
			UNION SELECT run FROM attribute)`},
	{"a run does not have the scores that it stored",
		`SELECT 'run ' || id FROM run LEFT JOIN (SELECT run, count(*) AS n, count(value) AS results FROM score GROUP BY run) ON run = id
			WHERE retracted_at IS NULL AND (added + replaced, failed) <> (coalesce(n, 0), coalesce(n - results, 0))`},
	{"a run does not have the cases that it stored",
		`SELECT 'run ' || r.id FROM run r WHERE retracted_at IS NULL AND (
			memberships > (SELECT total(size) FROM membership WHERE run = r.id)
			OR predictions > (SELECT total(n_test) FROM prediction p JOIN evidence e ON e.id = p.evidence WHERE run = r.id))`},
	{"scores lie outside their run's index",
		`SELECT DISTINCT 'run ' || run FROM score s WHERE split > coalesce((SELECT last_split FROM run_series i CROSS JOIN run_metric USING (metric, run)
			WHERE (i.run, i.metric, i.cell) = (s.run, s.metric, s.cell) AND first_split <= s.split ORDER BY first_split DESC LIMIT 1), 0)`},
	{"a fact joins a cell and a split of different conditions",
		`SELECT DISTINCT 'cell ' || c.id FROM (SELECT cell, split FROM score UNION ALL SELECT cell, split FROM prediction) f
			JOIN cell c ON c.id = f.cell JOIN split p ON p.id = f.split JOIN replicate r ON r.id = p.replicate
			WHERE r.condition <> c.condition`},
}

func (v *verifier) relations() {
	for _, check := range relationChecks {
		v.report(check.what, rows[string](v.tx, check.query))
	}
}

func (v *verifier) derived() {
	v.report("a condition's label is not its factors", v.badLabels())
	v.report("content does not match its SHA-256", v.badContent())
	v.report("evidence does not match its SHA-256", v.badEvidence())
	v.report("packed splits differ from their rows", v.badSplitPacks())
	v.report("packed scores differ from their rows", v.badPacks())
	v.report("a membership's size is not that of its cases", v.badMemberships())
	v.report("the record of leaked cases is wrong", v.badOverlaps())
	v.report("a computed score does not follow from its predictions", v.badComputedScores())
	v.report("a run does not have the repeated scores that it supplied", v.badEchoes())
}

// badEchoes also fails the transaction unless the echoes decode, and name rows that exist.
func (v *verifier) badEchoes() (where []string) {
	for _, run := range v.runs(`retracted_at IS NULL AND (unchanged > 0 OR r.id IN (SELECT run FROM score_echo))`) {
		r := v.newReader()
		var count int64
		for _, s := range v.spansOf(run.ID) {
			scores := v.runScores(s, run.ID)
			count += int64(len(scores))
			r.addSeries(0, s.Cell, scores)
		}
		if count != run.Added+run.Replaced+run.Unchanged {
			where = append(where, fmt.Sprintf("run %d", run.ID))
		}
	}
	return where
}

func (v *verifier) badLabels() (where []string) {
	r := v.newReader()
	for _, c := range rows[struct {
		ID    int32
		Label string
	}](v.tx, `SELECT id, label FROM condition`) {
		if i := r.condition(c.ID); r.batch.Conditions[i].String() != c.Label {
			where = append(where, fmt.Sprintf("condition %d", c.ID))
		}
	}
	return where
}

func (v *verifier) badContent() (where []string) {
	var id int32
	var digest, data []byte
	v.scan(`SELECT id, sha256, data FROM content`, nil, []any{&id, &digest, &data}, func() bool {
		if record.DigestOf(data) != record.Digest(digest) {
			where = append(where, fmt.Sprintf("content %d", id))
		}
		return true
	})
	return where
}

func (v *verifier) badEvidence() (where []string) {
	ids := rows[int32](v.tx, `SELECT id FROM evidence`)
	all := v.evidenceByID(ids)
	for _, id := range ids {
		if value[int32](v.tx, `SELECT id FROM evidence WHERE sha256 = ?`, evidenceKey(all[id])) != id {
			where = append(where, fmt.Sprintf("evidence %d", id))
		}
	}
	return where
}

func (v *verifier) badSplitPacks() (where []string) {
	for _, condition := range rows[int32](v.tx, `SELECT id FROM condition`) {
		replicates, splits, err := decodeSplits(v.splitPacks(condition)...)
		v.fail(err)
		var packed []splitRow
		for _, r := range replicates {
			for _, s := range splits[r.First:r.End] {
				packed = append(packed, splitRow{condition, r.ID, s.ID, r.Label, s.Label})
			}
		}
		slices.SortFunc(packed, func(a, b splitRow) int { return cmp.Or(cmp.Compare(a.replicate, b.replicate), cmp.Compare(a.id, b.id)) })
		if !slices.Equal(packed, v.splitRows(condition)) {
			where = append(where, fmt.Sprintf("condition %d", condition))
		}
	}
	return where
}

func (v *verifier) badPacks() (where []string) {
	for _, s := range rows[span](v.tx, `SELECT metric, cell FROM run_series UNION SELECT metric, cell FROM score_pack`) {
		s.Last = math.MaxInt32
		current, _ := v.scoreRows(s, 0, math.MaxInt64)
		sound := slices.Equal(current, v.packed(s.Metric, s.Cell))
		var first int32
		var data []byte
		v.scan(`SELECT first_split, data FROM score_pack WHERE metric = ? AND cell = ?`, []any{s.Metric, s.Cell}, []any{&first, &data}, func() bool {
			scores := v.decodeScores(data)
			sound = sound && len(scores) > 0 && scores[0].Split == first
			return sound
		})
		if !sound {
			where = append(where, fmt.Sprintf("metric %d in cell %d", s.Metric, s.Cell))
		}
	}
	return where
}

func (v *verifier) badMemberships() (where []string) {
	for _, m := range rows[Membership](v.tx, selectMemberships+`GROUP BY m.cases, m.size`) {
		if int64(len(v.caseIDs(m.Cases))) != m.Size {
			where = append(where, fmt.Sprintf("split %d", m.Split))
		}
	}
	return where
}

// badOverlaps allows for true overlaps between sets that retracted runs had brought together.
func (v *verifier) badOverlaps() (where []string) {
	stored := v.overlaps()
	for _, o := range v.findOverlaps(rows[int32](v.tx, `SELECT DISTINCT split FROM membership`)) {
		if !stored[o] {
			where = append(where, "an overlap is missing")
		}
		delete(stored, o)
	}
	for o := range stored {
		if !v.sharesCases(o) {
			where = append(where, "sets that share no case are said to overlap")
		}
	}
	return where
}

func (v *verifier) badComputedScores() (where []string) {
	for _, s := range rows[struct {
		Name        string
		Cell, Split int32
		Value       float64
	}](v.tx, `SELECT m.name, s.cell, s.split, s.value FROM score s JOIN metric m ON m.id = s.metric JOIN evidence e ON e.id = s.evidence
		WHERE e.cases NOT NULL AND s.run = (SELECT max(run) FROM score WHERE (metric, cell, split) = (s.metric, s.cell, s.split))`) {
		r := v.newReader()
		var score record.Score
		var err error
		row := v.predictionAsOf(s.Cell, s.Split, math.MaxInt64)
		if row.Run != 0 {
			score, err = v.score(r.batch, r.prediction(row), s.Name)
		}
		// Another processor may round the last digits differently.
		if row.Run == 0 || err != nil || score.Status != record.Result || math.Abs(score.Value-s.Value) > 1e-12*(1+math.Abs(s.Value)) {
			where = append(where, fmt.Sprintf("%s in cell %d on split %d", s.Name, s.Cell, s.Split))
		}
	}
	return where
}
