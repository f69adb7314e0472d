package console

import (
	"database/sql/driver"
	"slices"

	"ceteris/store/record"
)

// caseSets is a condition's current predictions and memberships.
type caseSets struct {
	splitLabels
	predictions, memberships []caseSet // by split, so that the cells of a split share its decoded outcomes

	roles                    []caseSet // the memberships, and the test cases of the predictions
	predictionList, roleList *list     // nil until they are needed
}

// caseSet is the cases that a cell predicted on a split, or that had a role there.
type caseSet struct {
	split int32 // a position
	model record.Model
	cases record.Digest

	role string // of a membership

	truth, data record.Digest // of a prediction
	status      record.Status
	run         int64
}

var conditionTable = &table{
	name: "ceteris_conditions", labels: []string{"benchmark TEXT", "condition TEXT"}, usualSize: 10,
	list: func(w *contents, _ position) (*list, error) {
		return &list{size: len(w.conditions), indexes: map[columnSet]*index{}, label: func(row, column int) string {
			return [...]string{w.conditions[row].benchmark.name, w.conditions[row].label}[column]
		}}, nil
	},
}

var setLabels = []string{"replicate TEXT", "split TEXT", "family TEXT", "strategy TEXT", "noise_block TEXT"}

var predictionSetTable = &table{
	name: "ceteris_prediction_sets", labels: setLabels, values: []string{"status TEXT", "run INTEGER"},
	nested: true, usualSize: 1000,
	list: func(w *contents, of position) (*list, error) {
		s, err := w.caseSetsAt(of.row())
		if err != nil {
			return nil, err
		}
		if s.predictionList == nil {
			s.predictionList = s.listOf(s.predictions)
		}
		return s.predictionList, nil
	},
}

var roleSetTable = &table{
	name: "ceteris_role_sets", labels: slices.Concat(setLabels, []string{"role TEXT"}),
	nullIfBlank: 1<<2 | 1<<3 | 1<<4, // a membership with no family, strategy or noise block is for all
	nested:      true, usualSize: 1000,
	list: func(w *contents, of position) (*list, error) {
		s, err := w.caseSetsAt(of.row())
		if err != nil {
			return nil, err
		}
		if s.roleList == nil {
			s.roles = s.withTestCases()
			s.roleList = s.listOf(s.roles)
		}
		return s.roleList, nil
	},
}

func (w *contents) caseSetsAt(row int) (*caseSets, error) {
	c, err := pick(w.conditions, row)
	if err != nil {
		return nil, err
	}
	return w.caseSetsOf(c)
}

// withTestCases adds to the memberships the test cases of each prediction, unless a membership says the same.
func (s *caseSets) withTestCases() []caseSet {
	all, listed := slices.Clone(s.memberships), map[caseSet]bool{}
	for _, m := range all {
		listed[m] = true
	}
	for _, p := range s.predictions {
		if test := (caseSet{split: p.split, model: p.model, cases: p.cases, role: "test"}); !listed[test] {
			all = append(all, test)
		}
	}
	return all
}

func (s *caseSets) listOf(sets []caseSet) *list {
	return &list{
		size: len(sets), indexes: map[columnSet]*index{},
		label: func(row, column int) string {
			set := &sets[row]
			return *[...]*string{
				&s.replicates[s.replicateOf[set.split]], &s.splits[set.split],
				&set.model.Family, &set.model.Strategy, &set.model.NoiseBlock, &set.role,
			}[column]
		},
		value: func(row, column int) (driver.Value, error) {
			switch {
			case column == 1:
				return sets[row].run, nil
			case sets[row].status == record.Result:
				return "ok", nil
			}
			return "failed", nil
		},
	}
}
