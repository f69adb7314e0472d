// Package plan reads a study's plan: the grid that it declares, and the analysis chosen in advance.
package plan

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"

	"ceteris/query/setting"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// maxLabels bounds a count of replicates or splits, and the conditions that factors cross to.
const maxLabels = 1_000_000

// Plan is a parsed plan. A zero field is not declared.
type Plan struct {
	Conditions []record.Condition

	Families, Strategies, NoiseBlocks, Replicates, Splits []string
	// NoiseStrategies are those that get the noise blocks.
	NoiseStrategies []string

	// Analysis is the settings as written. Whether they make sense is for whoever uses them to say.
	Analysis setting.Values
}

// Metrics lists the planned metrics.
func (p *Plan) Metrics() []string { return p.Analysis[setting.Metric] }

var gridKeys = []string{
	"conditions", "factors", "families", "strategies", "noise_blocks", "noise_strategies", "replicates", "splits",
}

// likelyFactors are the settings whose names a factor might well have.
var likelyFactors = []advice.Name{
	setting.Group, setting.Unit, setting.Cluster, setting.Trend, setting.Seed, setting.Folds, setting.Resamples,
	setting.Adjust,
}

// Parse reads a plan that is stored, which may have the given settings besides the grid. Its errors begin with the
// line, where that is known.
func Parse(text string, settings []advice.Name) (*Plan, error) { return parse(text, settings, false) }

// ParseNew is Parse for a plan that is not yet stored, in which a key that was written under a table by mistake can
// still be moved.
func ParseNew(text string, settings []advice.Name) (*Plan, error) {
	return parse(text, settings, true)
}

func parse(text string, settings []advice.Name, isNew bool) (*Plan, error) {
	keys := slices.Clone(gridKeys)
	for _, name := range settings {
		keys = append(keys, string(name))
	}
	var d map[string]any
	err := toml.NewDecoder(unicode.UTF8BOM.NewDecoder().Reader(strings.NewReader(text))).Decode(&d)
	if malformed := (*toml.DecodeError)(nil); errors.As(err, &malformed) {
		line, column := malformed.Position()
		return nil, fmt.Errorf("line %d, column %d: %w", line, column, err)
	} else if err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(d)) {
		if !slices.Contains(keys, key) {
			return nil, fmt.Errorf("%sunknown key %s; a plan's keys are %s", lineOf(text, key), key,
				strings.Join(keys, ", "))
		}
	}

	p := parser{text: text, keys: keys, new: isNew}
	plan := &Plan{
		Conditions:      p.conditions(d),
		Families:        p.labels("families", d["families"]),
		Strategies:      p.labels("strategies", d["strategies"]),
		NoiseBlocks:     each(p.labels("noise_blocks", d["noise_blocks"]), record.NoiseBlock),
		NoiseStrategies: p.labels("noise_strategies", d["noise_strategies"]),
		Replicates:      p.numbered("replicates", d["replicates"]),
		Splits:          p.numbered("splits", d["splits"]),
		Analysis:        setting.Values{},
	}
	for _, name := range settings {
		if values := p.values(name, d[string(name)]); len(values) > 0 {
			plan.Analysis[name] = values
		}
	}
	each(plan.Metrics(), record.MetricName)
	return plan, p.err
}

// values reads a setting as the text that a command line would give. A table gives NAME=VALUE for each of its values.
func (p *parser) values(name advice.Name, v any) (values []string) {
	key := string(name)
	if table, isTable := v.(map[string]any); isTable {
		for _, left := range slices.Sorted(maps.Keys(table)) {
			for _, right := range p.labels(key, table[left]) {
				values = append(values, left+"="+right)
			}
		}
		return values
	}
	if text, quoted := v.(string); quoted &&
		(name == setting.Confidence || name == setting.Margin && !strings.ContainsAny(text, "%=")) {
		p.fail(key, "must be a number above 0, without quotes")
	}
	return p.labels(key, v)
}

func each(labels []string, convert func(string) string) []string {
	for i := range labels {
		labels[i] = convert(labels[i])
	}
	return labels
}

// parser keeps the first fault that it meets.
type parser struct {
	text string
	keys []string
	new  bool
	err  error
}

// lineOf is "line 3: " for the line that sets a key, or "".
func lineOf(text, key string) string {
	sets := regexp.MustCompile(`^[\s\x{feff}\["']*` + regexp.QuoteMeta(strings.ToValidUTF8(key, "")) + `["'\s]*[=.\]]`)
	if i := slices.IndexFunc(strings.Split(text, "\n"), sets.MatchString); i >= 0 {
		return fmt.Sprintf("line %d: ", i+1)
	}
	return ""
}

// Fault is an error about the value of a key in a plan's text.
func Fault(text, key, reason string) error {
	return fmt.Errorf("%s%s: %s", lineOf(text, key), key, reason)
}

func (p *parser) fail(key, format string, args ...any) {
	if p.err == nil {
		p.err = Fault(p.text, key, fmt.Sprintf(format, args...))
	}
}

func (p *parser) label(key string, v any) string {
	switch v := v.(type) {
	case string:
		if record.Label(v) == "" {
			p.fail(key, "a label cannot be empty")
		}
		return record.Label(v)
	case int64, bool:
		return fmt.Sprint(v)
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	p.fail(key, "%v is not a label; write text in quotes, or a number", v)
	return ""
}

// labels reads a list of labels, or a single one.
func (p *parser) labels(key string, v any) []string {
	list, isList := v.([]any)
	if !isList && v != nil {
		list = []any{v}
	}
	var labels record.Table[string]
	for _, item := range list {
		labels.Add(p.label(key, item))
	}
	return labels.Rows
}

// numbered reads a list of labels, or a count that stands for the labels 1, 2, ...
func (p *parser) numbered(key string, v any) []string {
	count, isCount := v.(int64)
	if !isCount {
		return p.labels(key, v)
	}
	if count < 1 || count > maxLabels {
		p.fail(key, "a count must be between 1 and %d", maxLabels)
		return nil
	}
	labels := make([]string, count)
	for i := range labels {
		labels[i] = strconv.Itoa(i + 1)
	}
	return labels
}

// conditions gives those that are listed, and every crossing of the factors.
func (p *parser) conditions(d map[string]any) []record.Condition {
	all := p.cross("factors", d["factors"])
	listed, isList := d["conditions"].([]any)
	if !isList && d["conditions"] != nil {
		p.fail("conditions", "must be a list of tables, such as [{ n = 50 }]")
	}
	for _, factors := range listed {
		all = append(all, p.cross("conditions", factors)...)
	}
	return all
}

func (p *parser) cross(key string, v any) []record.Condition {
	factors, isTable := v.(map[string]any)
	if !isTable && v != nil {
		p.fail(key, "each factor needs a name and its values, as in { n = [50, 200] }")
	}
	if len(factors) == 0 {
		return nil
	}
	crossed := []record.Condition{nil}
	for _, name := range slices.Sorted(maps.Keys(factors)) {
		_, isList := factors[name].([]any)
		if p.new && slices.Contains(p.keys, name) && (!isList || !slices.Contains(likelyFactors, advice.Name(name))) {
			p.fail(name, "it stands under [%s] and so would be a factor; move it above the first [table], "+
				"or list a factor's values in [ ]", key)
		}
		values := p.labels(key, factors[name])
		if len(values) == 0 || len(values)*len(crossed) > maxLabels {
			p.fail(key, "each factor needs a value, and they may cross to at most %d conditions", maxLabels)
			return nil
		}
		var longer []record.Condition
		for _, c := range crossed {
			for _, value := range values {
				longer = append(longer, record.NewCondition(append(slices.Clip(c),
					record.Factor{Name: record.Label(name), Value: value})...))
			}
		}
		crossed = longer
	}
	return crossed
}
