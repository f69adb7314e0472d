package phrase

import "ceteris/store/advice"

// Spelled writes advice with its settings as flags.
func Spelled(t advice.Text) string { return t.Spelled(advice.AsFlags) }

// Selection writes choices as flags.
func Selection(c []advice.Choice) string { return advice.All(c, advice.AsFlags) }
