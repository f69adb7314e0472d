package console

import (
	"database/sql/driver"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"

	"modernc.org/sqlite/vtab"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// unpacker is the table-valued function unpack(cases, truth, data). Its arguments are ids in the
// content table, and it gives a row for each case. SQLite applies a WHERE on cells and splits to
// the ordinary tables first, so only the sets that pass are decoded.
type unpacker struct {
	content contentCache
	// inexact is set while a statement might compare case ids other than by their bytes.
	// The driver does not pass on a constraint's collation.
	inexact bool
}

const unpackSchema = `CREATE TABLE x (case_id TEXT, truth, time REAL, event REAL, prediction, loss REAL,
	cluster TEXT, probabilities TEXT, survival TEXT, case_scores TEXT,
	cases_id HIDDEN, truth_id HIDDEN, data_id HIDDEN)`

// Positions in unpackSchema.
const (
	caseColumn    = 0
	firstValue    = caseColumn + 1
	firstObject   = firstValue + len(valueColumns)
	firstArgument = firstObject + len(objectPrefixes)
	arguments     = 3
)

var (
	valueColumns = [...]string{metric.Truth, metric.Time, metric.Event, metric.Prediction, metric.Loss, metric.Cluster}
	// objectPrefixes each gather the stored columns that begin with them into a JSON object.
	objectPrefixes = [...]string{metric.ClassPrefix, metric.SurvivalPrefix, metric.ScorePrefix}
)

func (u *unpacker) Create(ctx vtab.Context, args []string) (vtab.Table, error) {
	return u.Connect(ctx, args)
}

func (u *unpacker) Connect(ctx vtab.Context, _ []string) (vtab.Table, error) {
	return u, ctx.Declare(unpackSchema)
}

func (u *unpacker) Open() (vtab.Cursor, error) { return &caseCursor{content: &u.content}, nil }
func (*unpacker) Disconnect() error            { return nil }
func (*unpacker) Destroy() error               { return nil }

// BestIndex asks for the three arguments and, if the query gives one, the case to look up. Without
// that lookup, joining two models' predictions case by case would take quadratic time.
func (u *unpacker) BestIndex(info *vtab.IndexInfo) error {
	wanted := []int{firstArgument, firstArgument + 1, firstArgument + 2, caseColumn}
	if u.inexact {
		wanted = wanted[:arguments]
	}
	found := 0
	for _, column := range wanted {
		i := slices.IndexFunc(info.Constraints, func(c vtab.Constraint) bool {
			return c.Usable && c.Op == vtab.OpEQ && c.Column == column
		})
		if i < 0 {
			break
		}
		info.Constraints[i].ArgIndex, info.Constraints[i].Omit = found, column != caseColumn
		found++
	}
	switch {
	case found < arguments:
		info.EstimatedCost, info.EstimatedRows = 1e99, 1e18
	case found == arguments:
		info.EstimatedCost, info.EstimatedRows = 1e5, 1e4
	default:
		info.EstimatedCost, info.EstimatedRows = 10, 1
	}
	return nil
}

type caseCursor struct {
	content *contentCache
	loaded  [arguments]int64
	cases   []string
	values  [len(valueColumns)]metric.Column
	objects [len(objectPrefixes)][]metric.Column
	row     int
	end     int
}

func (c *caseCursor) Filter(_ int, _ string, args []vtab.Value) error {
	if len(args) < arguments {
		return errors.New("unpack needs three content ids; query the views cases and predictions instead")
	}
	var ids [arguments]int64 // 0 for none
	for i := range ids {
		ids[i], _ = args[i].(int64)
	}
	if ids != c.loaded {
		if err := c.load(ids); err != nil {
			return err
		}
	}
	c.row, c.end = 0, len(c.cases)
	if len(args) > arguments {
		c.seek(args[arguments])
	}
	return nil
}

// seek narrows the scan to one case. SQLite still tests the row, and compares other types itself.
func (c *caseCursor) seek(id driver.Value) {
	if text, ok := id.(string); ok {
		c.row, _ = slices.BinarySearch(c.cases, text)
		c.end = min(c.row+1, c.end)
	}
}

func (c *caseCursor) load(ids [arguments]int64) error {
	cases, err := cached(c.content, ids[0], record.DecodeCases)
	if err != nil {
		return err
	}
	*c = caseCursor{content: c.content, loaded: ids, cases: cases}
	for _, id := range ids[1:] {
		columns, err := cached(c.content, id, record.DecodeColumns)
		if err != nil {
			return err
		}
		for _, column := range columns {
			if len(column.Values) != len(cases) {
				return damaged("content", id, record.ErrDamaged)
			}
			if i := slices.Index(valueColumns[:], column.Name); i >= 0 {
				c.values[i] = column
			}
			for i, prefix := range objectPrefixes {
				if name, has := strings.CutPrefix(column.Name, prefix); has {
					column.Name = name
					c.objects[i] = append(c.objects[i], column)
					break
				}
			}
		}
	}
	return nil
}

func (c *caseCursor) Column(i int) (vtab.Value, error) {
	switch {
	case i == caseColumn:
		return c.cases[c.row], nil
	case i >= firstArgument:
		return c.loaded[i-firstArgument], nil
	case i >= firstObject:
		return objectAt(c.objects[i-firstObject], c.row)
	}
	return valueAt(c.values[i-firstValue], c.row), nil
}

// objectAt is a JSON object by the columns' names, or NULL if there are none.
func objectAt(columns []metric.Column, row int) (vtab.Value, error) {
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

func (c *caseCursor) Next() error           { c.row++; return nil }
func (c *caseCursor) Eof() bool             { return c.row >= c.end } //nolint:revive // named by vtab.Cursor
func (c *caseCursor) Rowid() (int64, error) { return int64(c.row), nil }
func (c *caseCursor) Close() error          { return nil }
