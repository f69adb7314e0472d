package diagnose

import (
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/remedy"
	"ceteris/store/record"
)

// AskOutdated asks about labels that an amendment has changed, which only the warehouse can find. The
// bindings are by the path of a file.
func AskOutdated(labels []record.Outdated, bindings map[string]*binding.Binding) remedy.Questions {
	return list.Each(labels, func(o record.Outdated) remedy.Question {
		seen := remedy.Textf("%s", (&record.OutdatedError{Labels: []record.Outdated{o}}).Error())
		if o.Kind == record.SetFactor {
			return remedy.Question{
				Seen: seen,
				Answers: []remedy.Answer{
					remedy.Means("these results are like the earlier ones", remedy.Set.Is(o.Column+"="+o.New)),
					remedy.Means("as written: the factor does not apply to them", remedy.Set.Is(o.Column+"=")),
				},
				Remark: remedy.Textf("If they have another value, give that."),
			}
		}
		column := o.Column
		if b := bindings[o.File]; b != nil && o.Kind == record.RelabelRole && len(b.Roles[column]) == 1 {
			column = b.Roles[column][0].Name
		}
		return remedy.Question{
			Seen: seen,
			Answers: []remedy.Answer{
				remedy.Means("amend these results too", remedy.Relabel.Is(column+":"+o.Old+"="+o.New)),
				remedy.Means("as written: here it is another label", remedy.Relabel.Is(column+":"+o.Old+"="+o.Old)),
			},
		}
	})
}
