package console

import (
	"database/sql/driver"
	"fmt"
	"math"
	"strings"

	"modernc.org/sqlite"

	"ceteris/stats"
	"ceteris/store/record"
)

// function is an aggregate of one column, perhaps with a level between 0 and 1 as a second argument.
type function struct {
	name    string
	level   string  // the second argument's name, if it takes one
	usual   float64 // its default; 0 if it is required
	about   string
	compute func(x []float64, level float64) float64 // NaN is undefined
}

var functions = []function{
	{"stddev", "", 0, "sample standard deviation", func(x []float64, _ float64) float64 { return stats.SD(x) }},
	{"variance", "", 0, "sample variance", func(x []float64, _ float64) float64 { return math.Pow(stats.SD(x), 2) }},
	{"median", "", 0, "median", func(x []float64, _ float64) float64 { return stats.Median(x) }},
	{"quantile", "p", 0, "quantile, interpolated as in R and NumPy", stats.Quantile},
	{"std_error", "", 0, "standard error of the mean", func(x []float64, _ float64) float64 {
		return stats.PairedT(x).StdError
	}},
	{"t_low", "confidence", 0.95, "lower end of the mean's t interval", func(x []float64, confidence float64) float64 {
		low, _ := studentT(x).Interval(confidence)
		return low
	}},
	{"t_high", "confidence", 0.95, "upper end of the mean's t interval", func(x []float64, confidence float64) float64 {
		_, high := studentT(x).Interval(confidence)
		return high
	}},
	{"t_pvalue", "", 0, "two-sided p-value against a mean of 0", func(x []float64, _ float64) float64 {
		return studentT(x).PValue()
	}},
}

// studentT infers nothing from values that differ only by rounding, which would give a p-value near 0.
func studentT(x []float64) stats.T {
	tolerances := make([]float64, len(x))
	for i, value := range x {
		tolerances[i] = stats.RelativeTolerance * math.Abs(value)
	}
	if stats.Constant(x, tolerances) {
		x = nil
	}
	return stats.PairedT(x)
}

func (f function) arguments() []string {
	switch {
	case f.level == "":
		return []string{"x"}
	case f.usual == 0:
		return []string{"x", f.level}
	}
	return []string{"x", fmt.Sprintf("%s = %v", f.level, f.usual)}
}

func registerFunctions(d *sqlite.Driver) error {
	for _, f := range functions {
		impl := &sqlite.FunctionImpl{
			NArgs:         int32(len(f.arguments())),
			Deterministic: true,
			MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) {
				return &aggregate{function: f, level: math.NaN()}, nil
			},
		}
		if f.usual != 0 {
			impl.NArgs = -1 // the driver takes one arity for a name
		}
		if err := d.RegisterFunction(f.name, impl); err != nil {
			return err
		}
	}
	return nil
}

// aggregate is a function at work on one group or window.
type aggregate struct {
	function function
	values   []float64
	level    float64 // NaN until the first row
}

func (a *aggregate) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	f := a.function
	if len(args) == 0 || len(args) > 2 {
		return fmt.Errorf("wrong number of arguments to %s(%s)", f.name, strings.Join(f.arguments(), ", "))
	}
	if err := a.setLevel(args[1:]); err != nil {
		return err
	}
	switch x := args[0].(type) {
	case nil:
	case int64:
		a.values = append(a.values, float64(x))
	case float64:
		a.values = append(a.values, x)
	default:
		return fmt.Errorf("%s takes numbers, not %.40q; labels are text, so use CAST(x AS REAL) on a numeric one",
			f.name, x)
	}
	return nil
}

func (a *aggregate) setLevel(args []driver.Value) error {
	f := a.function
	level := f.usual
	if len(args) > 0 {
		level = number(args[0])
		if inside := 0 < level && level < 1; !inside && (f.usual != 0 || level != 0 && level != 1) {
			return fmt.Errorf("%s of %s must lie between 0 and 1, such as 0.9", f.level, f.name)
		}
	}
	if !math.IsNaN(a.level) && level != a.level {
		return fmt.Errorf("%s of %s must be the same on every row of a group", f.level, f.name)
	}
	a.level = level
	return nil
}

// number takes text too, since a parameter such as 0.90 arrives as text. Anything else is NaN.
func number(value driver.Value) float64 {
	switch x := value.(type) {
	case int64:
		return float64(x)
	case float64:
		return x
	case string:
		if parsed, ok := record.Number(x); ok {
			return parsed
		}
	}
	return math.NaN()
}

// WindowInverse drops the oldest row.
func (a *aggregate) WindowInverse(_ *sqlite.FunctionContext, args []driver.Value) error {
	if args[0] != nil && len(a.values) > 0 {
		a.values = a.values[1:]
	}
	return nil
}

// WindowValue leaves it to SQLite to turn NaN into NULL.
func (a *aggregate) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	return a.function.compute(a.values, a.level), nil
}

func (*aggregate) Final(*sqlite.FunctionContext) {}
