package table

import (
	"math"
	"strconv"
	"time"
)

// appendFloat writes the shortest digits that give x back at its own precision, as Python does,
// but a whole number without a point: a data frame with one gap turns whole labels into floats.
func appendFloat(text []byte, x float64, bits int) []byte {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return text
	case x == math.Trunc(x) && size < 1e16:
		return strconv.AppendInt(text, int64(x), 10)
	case size >= 1e16 || float32(size) < 1e-4:
		return strconv.AppendFloat(text, x, 'e', -1, bits)
	}
	return strconv.AppendFloat(text, x, 'f', -1, bits)
}

// appendTime writes a date, and the time of day in UTC unless it is midnight.
func appendTime(text []byte, t time.Time) []byte {
	if t = t.UTC(); t.Equal(t.Truncate(24 * time.Hour)) {
		return t.AppendFormat(text, time.DateOnly)
	}
	return t.AppendFormat(text, time.DateTime+".999999999")
}
