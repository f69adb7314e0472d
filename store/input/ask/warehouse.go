package ask

import (
	"ceteris/store/advice"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// Outdated asks about labels that an amendment has changed, which only the warehouse can find. The
// bindings are by the path of a file.
func Outdated(labels []record.Outdated, bindings map[string]*binding.Binding) advice.Questions {
	return list.Each(labels, func(o record.Outdated) advice.Question {
		seen := advice.Textf("%s", (&record.OutdatedError{Labels: []record.Outdated{o}}).Error())
		if o.Kind == record.SetFactor {
			return advice.Question{
				Seen: seen,
				Answers: []advice.Answer{
					advice.Means("these results are like the earlier ones", advice.Set.To(o.Column+"="+o.New)),
					advice.Means("as written: the factor does not apply to them", advice.Set.To(o.Column+"=")),
				},
				Remark: advice.Textf("If they have another value, give that."),
			}
		}
		column := o.Column
		if b := bindings[o.File]; b != nil && o.Kind == record.RelabelRole && len(b.Roles[column]) == 1 {
			column = b.Roles[column][0].Name
		}
		return advice.Question{
			Seen: seen,
			Answers: []advice.Answer{
				advice.Means("amend these results too", advice.Relabel.To(column+":"+o.Old+"="+o.New)),
				advice.Means("as written: here it is another label", advice.Relabel.To(column+":"+o.Old+"="+o.Old)),
			},
		}
	})
}

// Blank asks about a blank that meets a stored result, in a run that is to replace what differs.
func Blank(e *record.BlankError) advice.Questions {
	return advice.Questions{{
		Seen: advice.Textf("%s", e.Error()),
		Answers: []advice.Answer{
			advice.Means("the blanks are fits that failed this time; withdraw the stored results",
				advice.Failed.To(mapping.FailedBlanks)),
			advice.Means("as written: the blanks say nothing; keep the stored results",
				advice.AsWritten.To(mapping.Blanks)),
		},
	}}
}
