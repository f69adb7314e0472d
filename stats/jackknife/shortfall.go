package jackknife

import (
	"math"

	"ceteris/stats/metric"
)

// The least data that is tested.
const (
	MinCases    = 30
	MinClusters = 10
	MinEvents   = 20 // also of cases of the rarer class
	MinSeeds    = 3  // if there is more than one
)

// Reason says why a contrast is not tested.
type Reason uint8

// The reasons. Of several that hold, the earliest is given.
const (
	Undefined            Reason = iota + 1 // a cell's metric is undefined on all its cases, or overflows
	Unpaired                               // cells or seeds differ in their number of cases or seeds
	ClustersDiffer                         // cells or seeds group the cases differently, or only some do
	FewCases                               // under MinCases
	FewClusters                            // under MinClusters
	FewEvents                              // under MinEvents, by the horizon if there is one
	FewOfClass                             // under MinEvents cases of the rarer class
	UndefinedWithoutUnit                   // Have units cannot be deleted
	TwoSeeds                               // their variance would rest on one degree of freedom
)

// Shortfall is a Reason with its counts, where it has any.
type Shortfall struct {
	Reason     Reason
	Have, Need int
}

func below(reason Reason, have, need int) *Shortfall {
	if have >= need {
		return nil
	}
	return &Shortfall{reason, have, need}
}

// first returns the shortfall to report. Either may be nil.
func first(a, b *Shortfall) *Shortfall {
	if a == nil || b != nil && b.Reason < a.Reason {
		return b
	}
	return a
}

func tooLittle(d metric.Deletions) *Shortfall {
	s := below(FewCases, d.Cases, MinCases)
	if d.Clusters != nil {
		s = first(s, below(FewClusters, len(d.Changes), MinClusters))
	}
	if d.Events >= 0 {
		s = first(s, below(FewEvents, d.Events, MinEvents))
	}
	if d.OfRarerClass >= 0 {
		s = first(s, below(FewOfClass, d.OfRarerClass, MinEvents))
	}
	undefined := 0
	for _, change := range d.Changes {
		if math.IsNaN(change) {
			undefined++
		}
	}
	if undefined > 0 {
		s = first(s, &Shortfall{Reason: UndefinedWithoutUnit, Have: undefined})
	}
	return s
}
