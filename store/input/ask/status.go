package ask

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ceteris/store/advice"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/internal/words"
	"ceteris/store/input/parse"
	"ceteris/store/record"
)

// What programs write of how a fit ended.
const (
	finishedWords words.Set = `ok okay success successful succeeded finished complete completed done converged
		pass passed terminated early_stopped`
	failedWords words.Set = `fail failed failure error errored exception timeout timed_out time_out timedout
		crash crashed killed cancelled canceled aborted diverged oom out_of_memory memout pruned preempted
		interrupted node_fail not_converged not_converge nonconverged did_not_finish dnf ` + limitWords
	limitWords words.Set = "walltime time_limit timelimit max_time deadline memory_limit"
	// These and the next could as well be the name of an activity, or of a library's option.
	pendingWords  words.Set = "running pending waiting queued scheduled started in_progress unfinished incomplete"
	everydayWords words.Set = "error failure exception crash pruned " + limitWords

	trueWords  words.Set = "true t yes y 1 1_0"
	falseWords words.Set = "false f no n 0 0_0"
)

// statusPrefix is what may stand before a column's telling word, as in is_done, fit_failed and runStatus.
var statusPrefix = regexp.MustCompile(`^(is|has|fit|model|run|job)_?`)

// failureCount is a column that counts what went wrong in a fit, as errors_cnt and n_failed do. A count of
// misclassified cases has such a name too, but more values than 0 and 1.
var failureCount = regexp.MustCompile(`^(n|num)_(errors|fail\w+)$|^(errors?|fail\w+)_(cnt|count)$`)

// Names of columns, after any statusPrefix.
const (
	successFlags words.Set = "converged success succeeded successful ok finished complete completed done"
	failureFlags words.Set = "failed failure error errors errored timeout timed_out timedout crashed killed " +
		"diverged oom"
	exitCodes  words.Set = "exit exit_code exitcode exit_status return_code returncode convergence"
	errorTexts words.Set = "error errors err error_message error_msg exception traceback failure " +
		"failure_reason fail_reason"
	remarkTexts words.Set = "status state info message msg note notes comment comments remark remarks reason " +
		"result termination"
	statusCodes words.Set = "status status_code"
)

var exceptionName = regexp.MustCompile(`\w(Error|Exception)\b`)

// fewLabels is the most that a column has if it is to be judged by its words alone.
const fewLabels = 8

// unfinishedFits doubts the numbers on rows that say that their fit failed, or has not ended.
func unfinishedFits(f *Facts) (doubts []doubt) {
	for _, t := range f.Tables {
		for _, tally := range t.Tallies {
			found := f.unaccepted(sightingsIn(tally, saysUnfinished(tally, t.Binding.Kind)))
			if found == nil {
				continue
			}
			said := list.Each(found, func(s sighting) string { return cmp.Or(s.label, "nothing") })
			d := f.doubtOn(found, "the numbers are results", "column %s says %s on rows that have a number",
				tally.Column.Name, record.List(said, 5))
			d.offer("they are failed fits", advice.Failed.Each(list.Each(found, sighting.subject))...)
			if len(found) < len(tally.Labels) {
				d.offer("leave those rows out", f.leavingOut(found)...)
			}
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// unclearCodes doubts scores whose status has several labels, of which none is known. Programs disagree even
// on whether 0 or 1 means success.
func unclearCodes(f *Facts) (doubts []doubt) {
	for _, t := range f.Tables {
		for i, tally := range t.Tallies {
			name, folded := tally.Column.Name, tally.Column.Folded
			bare := statusPrefix.ReplaceAllString(folded, "")
			if t.Binding.Kind != binding.Scores || !statusCodes.Has(bare) && (bare != "state" || bare == folded) {
				continue
			}
			codes := sightingsIn(tally, func(l string) bool { return !isBlank(l) && !isFinished(l) })
			if len(codes) < 2 || sightingsIn(tally, saysUnfinished(tally, binding.Scores)) != nil {
				continue
			}
			if !slices.ContainsFunc(labelsOf(codes), isCode) && t.describesTheDesign(i) {
				continue // as public and private do
			}
			d := f.doubtAt(codes[1].place, "column %s says %s on rows that have a number", name,
				record.List(labelsOf(codes), 5))
			d.column, d.subjects, d.asWritten = name, []string{name}, "the numbers are results"
			for _, s := range codes[:min(len(codes), fewLabels)] {
				d.offer("only "+s.label+" means success", advice.Failed.To(name+"!="+s.label))
			}
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// isCode is true of a number, and of an abbreviation such as Slurm's CD and TO.
func isCode(label string) bool {
	const longest = 3
	_, isNumber := record.Number(label)
	return isNumber || len(label) <= longest && label == strings.ToUpper(label)
}

func isBlank(label string) bool {
	return field.IsMissing([]byte(label)) || strings.EqualFold(label, "none")
}

// isFinished also reads a member of an enumeration, which Python writes as State.COMPLETE.
func isFinished(label string) bool {
	return finishedWords.Has(label[strings.LastIndexByte(strings.TrimRight(label, "."), '.')+1:])
}

// tellsOfFailure looks for a failure in a remark, such as "CUDA out of memory". An everyday word counts only at the
// start.
func tellsOfFailure(remark string) bool {
	const longestPhrase = 3
	found := words.In(remark)
	for i := range found {
		if slices.ContainsFunc(found[:i], words.Set("no not without").Has) {
			return false
		}
		for end := i + 1; end <= min(len(found), i+longestPhrase); end++ {
			phrase := strings.Join(found[i:end], "_")
			if failedWords.Has(phrase) && (i == 0 || !everydayWords.Has(phrase) || limitWords.Has(phrase)) {
				return true
			}
		}
	}
	return false
}

// saysUnfinished returns the test for a column's labels.
func saysUnfinished(t parse.Tally, kind binding.Kind) func(string) bool {
	name := statusPrefix.ReplaceAllString(t.Column.Folded, "")
	lastWord := name[strings.LastIndexByte(name, '_')+1:]
	isFlag := sightingsIn(t, func(l string) bool {
		return !trueWords.Has(l) && !falseWords.Has(l) && !isBlank(l)
	}) == nil
	// Of a case, success and error say whether the answer was right.
	ofFits := kind == binding.Scores || words.Set("converged failed timeout timed_out crashed").Has(name)
	someFinished := sightingsIn(t, isFinished) != nil
	few := len(t.Labels) <= fewLabels
	switch {
	case isFlag && ofFits && successFlags.Has(name):
		// A model that has nothing to converge leaves that blank.
		blankCounts := name != "converged" && sightingsIn(t, trueWords.Has) != nil
		return func(l string) bool { return falseWords.Has(l) || blankCounts && isBlank(l) }
	case isFlag && ofFits && (failureFlags.Has(name) || failureCount.MatchString(name)):
		return trueWords.Has
	case exitCodes.Has(name):
		blankCounts := name != "convergence" && sightingsIn(t, words.Set("0 0_0 0:0").Has) != nil
		return func(l string) bool { // Slurm writes CODE:SIGNAL
			x, ok := record.Number(strings.Replace(l, ":", "", 1))
			return ok && x != 0 || blankCounts && isBlank(l)
		}
	case isFlag && kind == binding.Scores && statusCodes.Has(name):
		return words.Set("false no").Has // unclearCodes asks about 0 and 1
	case errorTexts.Has(name) && ofFits:
		return func(l string) bool {
			_, isNumber := field.Score([]byte(l))
			return !isNumber && !falseWords.Has(l) && !finishedWords.Has(l) && len(words.In(l)) > 0 &&
				l != "character(0)"
		}
	case errorTexts.Has(name): // of a case, it may as well be the kind of mistake
		return func(l string) bool { return tellsOfFailure(l) && !everydayWords.Has(l) || exceptionName.MatchString(l) }
	case someFinished && (lastWord == "status" || lastWord == "state" && few):
		return func(l string) bool { return !isFinished(l) } // a job that is killed writes no status
	case remarkTexts.Has(lastWord):
		return func(l string) bool {
			return pendingWords.Has(l) || tellsOfFailure(l)
		}
	}
	return func(l string) bool {
		return few && (failedWords.Has(l) && (someFinished || !everydayWords.Has(l)) ||
			someFinished && pendingWords.Has(l))
	}
}
