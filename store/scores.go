package store

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// scoreTables gathers the rows of many series, which may be short, into long statements.
type scoreTables struct {
	scores, series, echoes, packs *inserter
	changes                       []record.Score // room that each stretch uses again
}

func (w *writer) storeScores() error {
	b := w.batch
	slices.SortFunc(b.Series, func(s, t record.Series) int {
		return cmp.Or(cmp.Compare(w.metrics[s.Metric], w.metrics[t.Metric]),
			cmp.Compare(w.cells[s.Cell], w.cells[t.Cell]))
	})
	to := scoreTables{
		series: w.into(seriesTable), echoes: w.into(scoreEchoTable), packs: w.into(scorePackTable),
	}
	plain := len(b.Evidence.Rows) == 1 && len(b.Definitions.Rows) == 1
	for i, s := range b.Series {
		if i == 0 || s.Metric != b.Series[i-1].Metric {
			to.scores = w.newScoreInserter(w.metrics[s.Metric], plain)
		}
		slices.SortFunc(s.Scores, func(a, b record.Score) int {
			return cmp.Compare(w.splits[a.Split], w.splits[b.Split])
		})
		for rest := s.Scores; len(rest) > 0; {
			// A stretch ends at a wide gap, so that a few scattered scores do not read all that lies between them.
			n := 1
			for n < len(rest) && w.splits[rest[n].Split]-w.splits[rest[n-1].Split] <= packSize {
				n++
			}
			isWhole := n == len(b.Series[i].Scores)
			s.Scores, rest = rest[:n], rest[n:]
			w.advance(n)
			if err := w.storeStretch(s, isWhole, &to); err != nil {
				return err
			}
		}
		if i+1 == len(b.Series) || s.Metric != b.Series[i+1].Metric {
			to.scores.flush()
		}
	}
	to.series.flush()
	to.echoes.flush()
	to.packs.flush()
	return nil
}

func (w *writer) storeStretch(s record.Series, isWhole bool, to *scoreTables) error {
	first, last := s.Scores[0].Split, s.Scores[len(s.Scores)-1].Split
	where := span{w.metrics[s.Metric], w.cells[s.Cell], w.splits[first], w.splits[last]}
	changes, echoes, err := w.settle(s, where, to.changes[:0])
	if to.changes = changes; err != nil {
		return err
	}
	to.series.add(w.run.ID, int64(where.Metric), int64(where.Cell), int64(where.First), int64(where.Last))
	if len(echoes) > 0 {
		to.echoes.add(w.run.ID, where.Metric, where.Cell, where.First, codec.EncodeScores(echoes))
	}
	if len(changes) == 0 {
		return nil
	}
	w.run.Changed = true
	w.addSum(scoreTable, w.run.ID, stretchSum(where, changes))
	for _, s := range changes {
		row := [3]any{pair(where.Cell, s.Split)}
		if s.Status == record.Result {
			row[1] = s.Value
		}
		if to.scores.width == 3 {
			row[2] = pair(s.Evidence, s.Definition)
		}
		to.scores.add(row[:to.scores.width]...)
	}
	switch {
	case where.Cell >= w.firstNewCell && isWhole:
		w.addSeries(to.packs, where, changes)
	case where.Cell >= w.firstNewCell:
		addPacks(to.packs, where, changes)
	case w.backlog != nil:
		w.backlog.add(where, changes)
	default:
		w.overlayPacks(where, changes)
	}
	return nil
}

// newScoreInserter binds as little as it can, since binding is much of the cost: ids go in pairs, and
// a plain batch has none for evidence.
func (w *writer) newScoreInserter(metric int32, plain bool) *inserter {
	const insert = `INSERT OR FAIL INTO score SELECT ?, column1 >> 32, column1 & 0xffffffff, ?, column2, `
	if plain {
		return w.newInserter(insert+`NULL, NULL FROM (VALUES ...)`, 2, int64(metric), w.run.ID)
	}
	const recorded = `nullif(column3 >> 32, 0), nullif(column3 & 0xffffffff, 0)`
	return w.newInserter(insert+recorded+` FROM (VALUES ...)`, 3, int64(metric), w.run.ID)
}

func pair(high, low int32) int64 { return int64(high)<<32 | int64(low) }

// settle compares a series with what earlier runs stored. It returns the rows to add, and as echoes
// whatever was supplied that those rows do not show, so that retract and merge can replay the run.
func (w *writer) settle(s record.Series, where span, changes []record.Score) (_, echoes []record.Score, _ error) {
	var stored []record.Score
	var runs []int64
	if where.First < w.firstNewSplit && where.Cell < w.firstNewCell {
		stored, runs = w.scoreRows(where, 0, w.run.ID-1)
	}
	for _, supplied := range s.Scores {
		for len(stored) > 0 && stored[0].Split < w.splits[supplied.Split] {
			stored, runs = stored[1:], runs[1:]
		}
		refresh := w.refreshes[scoreKey{s.Metric, s.Cell, supplied.Split}]
		standing, changed := supplied, true
		if len(stored) == 0 || stored[0].Split != w.splits[supplied.Split] {
			w.run.Added++
		} else {
			prior := w.fromStore(stored[0], supplied)
			var differs string
			standing, differs = w.batch.Reconcile(prior, supplied)
			if supplied.Status == record.Marked && prior.Status == record.Result {
				differs = "value"
			}
			if differs != "" || refresh.withdrawn {
				if !refresh.withdrawn && !w.overrides(runs[0]) {
					return nil, nil, w.scoreConflict(s, prior, supplied, differs, runs[0])
				}
				standing = supplied
			}
			if changed = asRow(standing) != prior; changed {
				w.run.Replaced++
			} else {
				w.run.Unchanged++
			}
		}
		row := asRow(standing)
		if changed {
			changes = append(changes, w.toStore(row))
			if row.Status != record.Result {
				w.run.Failed++
			}
		}
		if refresh.derived {
			echoes = append(echoes, record.Score{Split: w.splits[supplied.Split], Status: derived})
		} else if !changed || row != supplied {
			echoes = append(echoes, w.toStore(supplied))
		}
	}
	return changes, echoes, nil
}

// asRow is a score as the score table can hold it, where all failures are alike.
func asRow(s record.Score) record.Score {
	s.Status = min(s.Status, record.Blank)
	return s
}

// toStore turns a score's indexes into the warehouse's ids.
func (w *writer) toStore(s record.Score) record.Score {
	s.Split, s.Value, s.Place = w.splits[s.Split], s.Value+0, record.Place{} // SQLite has no −0
	s.Evidence, s.Definition = w.evidenceID(s.Evidence), w.definitionID(s.Definition)
	return s
}

// fromStore puts a stored score in the batch's terms, so that it can be compared with beside.
func (w *writer) fromStore(s, beside record.Score) record.Score {
	s.Split, s.Place = beside.Split, beside.Place
	s.Evidence = w.borrowEvidence(w.batch, &w.evidence, s.Evidence)
	s.Definition = w.borrowDefinition(w.batch, &w.definitions, s.Definition)
	return s
}

func (w *writer) scoreConflict(s record.Series, prior, supplied record.Score, differs string, earlier int64) error {
	name := w.batch.Metrics[s.Metric].Name
	what := fmt.Sprintf("%s has another %s than in %s", name, differs, w.locateRun(earlier))
	if differs == "value" {
		here := "marked as failed"
		if supplied.Status == record.Result {
			here = strconv.FormatFloat(supplied.Value, 'g', -1, 64)
		}
		what = fmt.Sprintf("%s is %s here, but %v in %s", name, here, prior.Value, w.locateRun(earlier))
	}
	return w.conflict(supplied.Place, w.batch.Cells.Rows[s.Cell].Model, supplied.Split, what, earlier)
}

func (w *writer) conflict(place record.Place, model record.Model, split int32, what string, earlier int64) error {
	err := fmt.Errorf("%s: conflict for %s: %s", w.batch.Locate(place), w.batch.Describe(model, split), what)
	if column, clue := w.tellApart(w.batch.Splits.Rows[split].Replicate, earlier); column != "" {
		return failure(fmt.Errorf("%w\n%s", err, clue), TellApart, column, strconv.FormatInt(earlier, 10))
	}
	return failure(err, Override)
}
