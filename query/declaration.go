package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ceteris/query/setting"
	"ceteris/store/advice"
)

// Setting is one entry of Settings. It needs a Name, Commands, Help and read; the rest is optional.
type Setting struct {
	Name     advice.Name // the key of a plan; with - for _, the flag
	Category string      // its heading in the help; "" lists it among a command's own flags
	Form     Form
	Commands Commands // those that take the flag
	Help     string   // the word in `quotes` is the flag's placeholder
	HelpOn   map[Commands]string
	Choices  []string // for a shell to complete

	// read checks one value, and puts it in the analysis. Its error need not name the setting.
	read func(a *analysis, text string) error

	// planned is the commands that take the setting from a plan. If there are none, it is no key of a plan.
	planned Commands
	// inherit gives the values that a question uses when the plan has some. By default, typed values win.
	inherit func(inheritance) []string
	// stated is the value as a departure from the plan shows it, the same however it was written. By default it is
	// the values as they were given. If the plan's is "", no value is a departure.
	stated func(*analysis) string
	// called is how a departure names the setting. By default it is the flag.
	called string
}

// HelpFor is the setting's help on one command.
func (s Setting) HelpFor(command Commands) string { return cmp.Or(s.HelpOn[command], s.Help) }

// Form says how a setting is given.
type Form int

// The forms.
const (
	Single Form = iota // with one value
	List               // once for each of its values
	Switch             // with no value on the command line, and as true or false in a plan
)

// The headings of the help.
const (
	SelectionCategory  = "Selection"
	AuditCategory      = "Audit"
	InferenceCategory  = "Inference"
	ComparisonCategory = "Comparison"
)

// Commands is a set of the commands that ask questions.
type Commands uint

// The commands.
const (
	OnReport Commands = 1 << iota
	OnContrast
	OnInteraction
	OnPenalty
	OnBlocks
	OnDecompose
	OnRank
	OnCheck
	OnCells
)

// The commands that have something in common.
const (
	withVersus   = OnReport | OnContrast | OnDecompose
	withAcross   = OnReport | OnContrast | OnInteraction
	withBaseline = withAcross | OnDecompose
	withGroups   = withBaseline | OnPenalty
	estimated    = withGroups | OnBlocks // their rows are estimates
	tested       = estimated | OnRank
	audited      = tested | OnCheck
	everyCommand = audited | OnCells
)

// command is the one that asks a kind of question.
func (k Kind) command() Commands {
	return map[Kind]Commands{
		wholeReport: OnReport, Contrast: OnContrast, Interaction: OnInteraction, PenaltyInteraction: OnInteraction,
		Penalty: OnPenalty, Decomposition: OnDecompose, Pairwise: OnRank, checkOnly: OnCheck, description: OnCells,
		Blocks: OnBlocks,
	}[k]
}

// plannedFor lists the settings that some commands take from a plan.
func plannedFor(commands Commands) []Setting {
	return slices.DeleteFunc(slices.Clone(Settings), func(s Setting) bool { return s.planned&commands == 0 })
}

// planKeys lists what a plan may say about the analysis.
func planKeys() (keys []advice.Name) {
	for _, s := range plannedFor(everyCommand) {
		keys = append(keys, s.Name)
	}
	return keys
}

// stated lists the settings that have values, apart from the selection.
func stated(values setting.Values) (all []Stated) {
	for _, s := range Settings {
		switch given := values[s.Name]; {
		case len(given) == 0 || s.Category == SelectionCategory:
		case s.Form == Switch:
			all = append(all, Stated{s.Name, given[0] == "true"})
		case s.Form == List:
			all = append(all, Stated{s.Name, given})
		default:
			all = append(all, Stated{s.Name, given[0]})
		}
	}
	return all
}

// The rest are the pieces that entries are made of.

func unstated(*analysis) string { return "" }

func demand(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}

func add(list *[]string, text string) error {
	*list = append(*list, text)
	return nil
}

func choose[T ~string](chosen *T, text string, choices []T) error {
	*chosen = T(text)
	return demand(slices.Contains(choices, *chosen), "there is no %q; choose from: %s", text,
		strings.Join(asStrings(choices...), ", "))
}

func turn(on *bool, text string) error {
	*on = text == "true"
	return choose(&text, text, []string{"true", "false"})
}

func asStrings[T ~string](values ...T) (all []string) {
	for _, value := range values {
		all = append(all, string(value))
	}
	return all
}
