package query

import "ceteris/store/record"

// Mention is some labels in a note. It knows what they are labels of, so that they can be given display names.
type Mention struct {
	Of     Axis
	Labels []string
}

func mention(of Axis, labels ...string) Mention { return Mention{of, labels} }

func (m Mention) String() string { return record.List(m.Labels, 20) }
