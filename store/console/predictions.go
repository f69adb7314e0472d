package console

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// predictionTable has a row for each case of a prediction. Its values are plainColumns, and then objectPrefixes.
var predictionTable = &table{
	name: "ceteris_predictions", labels: []string{"case_id TEXT"},
	values: []string{
		"truth", "time REAL", "event REAL", "prediction", "loss REAL", "cluster TEXT",
		"probabilities TEXT", "survival TEXT", "case_scores TEXT",
	},
	nested: true, usualSize: 10000,
	list: func(w *contents, of position) (*list, error) {
		return w.listCases(of, func(s *caseSets) []caseSet { return s.predictions })
	},
}

// caseTable has a row for each case that had a role.
var caseTable = &table{
	name: "ceteris_cases", labels: []string{"case_id TEXT"},
	nested: true, usualSize: 10000,
	list: func(w *contents, of position) (*list, error) {
		return w.listCases(of, func(s *caseSets) []caseSet { return s.roles })
	},
}

var (
	plainColumns = [...]string{metric.Truth, metric.Time, metric.Event, metric.Prediction, metric.Loss, metric.Cluster}
	// objectPrefixes each gather the stored columns that begin with them into a JSON object.
	objectPrefixes = [...]string{metric.ClassPrefix, metric.SurvivalPrefix, metric.ScorePrefix}
)

func (w *contents) listCases(of position, among func(*caseSets) []caseSet) (*list, error) {
	sets, err := w.caseSetsAt(of.parent())
	if err != nil {
		return nil, err
	}
	set, err := pick(among(sets), of.row())
	if err != nil {
		return nil, err
	}
	cases, err := cached(&w.decoded, set.cases, w.decodeCases)
	if err != nil {
		return nil, err
	}
	var values caseValues
	for _, digest := range []record.Digest{set.truth, set.data} {
		columns, err := cached(&w.decoded, digest, w.decodeColumns)
		if err != nil {
			return nil, err
		}
		for _, column := range columns {
			if len(column.Values) != cases.size {
				return nil, fmt.Errorf("%w; run ceteris verify", record.ErrDamaged)
			}
			values.add(column)
		}
	}
	cases.value = values.at
	return &cases, nil
}

func (w *contents) decodeCases(digest record.Digest) (cases list, size int, err error) {
	ids, err := w.cases(digest)
	label := func(row, _ int) string { return ids[row] }
	return list{size: len(ids), label: label, indexes: map[columnSet]*index{}}, len(ids), err
}

func (w *contents) decodeColumns(digest record.Digest) (columns []metric.Column, size int, err error) {
	columns, err = w.columns(digest)
	for _, column := range columns {
		size += len(column.Values)
	}
	return columns, size, err
}

// decodedCache keeps case sets and columns, because a split's cells share their cases and outcomes, and
// a join may come back to the same predictions for each case.
type decodedCache struct {
	items map[record.Digest]any
	size  int
}

// A cache is emptied when it has more than cachedValues values. It may hold cachedItems of any size, or a join
// of a few very large predictions would decode them again for each case.
const (
	cachedValues = 2 << 20
	cachedItems  = 16
)

func cached[T any](c *decodedCache, digest record.Digest, decode func(record.Digest) (T, int, error)) (T, error) {
	item, known := c.items[digest].(T)
	if known || digest == "" {
		return item, nil
	}
	item, size, err := decode(digest)
	if err != nil {
		return item, err
	}
	if c.items == nil || c.size > cachedValues && len(c.items) >= cachedItems {
		*c = decodedCache{items: map[record.Digest]any{}}
	}
	c.items[digest], c.size = item, c.size+size
	return item, nil
}

// caseValues sorts a prediction's stored columns into those of the view.
type caseValues struct {
	plain   [len(plainColumns)]metric.Column
	objects [len(objectPrefixes)][]metric.Column
}

func (v *caseValues) add(column metric.Column) {
	if i := slices.Index(plainColumns[:], column.Name); i >= 0 {
		v.plain[i] = column
	}
	for i, prefix := range objectPrefixes {
		if name, has := strings.CutPrefix(column.Name, prefix); has {
			column.Name = name
			v.objects[i] = append(v.objects[i], column)
			break
		}
	}
}

func (v *caseValues) at(row, column int) (driver.Value, error) {
	if column < len(v.plain) {
		return valueAt(v.plain[column], row), nil
	}
	return objectAt(v.objects[column-len(v.plain)], row)
}

// objectAt is a JSON object by the columns' names, or NULL if there are none.
func objectAt(columns []metric.Column, row int) (driver.Value, error) {
	if columns == nil {
		return nil, nil
	}
	object := make(map[string]any, len(columns))
	for _, column := range columns {
		object[column.Name] = valueAt(column, row)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(object)
	return strings.TrimSpace(text.String()), err
}

func valueAt(column metric.Column, row int) driver.Value {
	switch {
	case column.Values == nil || math.IsNaN(column.Values[row]):
		return nil
	case column.Labels != nil:
		return column.Labels[int(column.Values[row])]
	}
	return column.Values[row]
}
