package record

import (
	"errors"
	"fmt"
)

// ErrDamaged reports stored bytes that are not what was written.
var ErrDamaged = errors.New("stored data does not decode")

type damage string

func (d damage) Error() string      { return string(d) }
func (damage) Is(target error) bool { return target == ErrDamaged }

// Damagef is an ErrDamaged that says what is wrong.
func Damagef(format string, args ...any) error { return damage(fmt.Sprintf(format, args...)) }
