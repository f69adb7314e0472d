// Package plan reads a study's plan: the grid that it declares, and the analysis chosen in advance.
package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"

	"ceteris/store/record"
)

// maxLabels bounds a count of replicates or splits, and the conditions that factors cross to.
const maxLabels = 1_000_000

// Plan is a parsed plan. A zero field is not declared.
type Plan struct {
	Conditions []record.Condition

	Families, Strategies, NoiseBlocks, Replicates, Splits []string

	Metrics        []string
	Baseline       string
	Across         string
	Margin         float64
	Confidence     float64
	Method         string
	RequireCases   bool
	DropIncomplete string
	By, Pool       []string
}

// document is a plan as written. Labels are `any` because TOML lets 200 stand without quotes.
type document struct {
	Conditions  []map[string]any `toml:"conditions"`
	Factors     map[string]any   `toml:"factors"`
	Families    any              `toml:"families"`
	Strategies  any              `toml:"strategies"`
	NoiseBlocks any              `toml:"noise_blocks"`
	Replicates  any              `toml:"replicates"`
	Splits      any              `toml:"splits"`

	Metric         any  `toml:"metric"`
	Baseline       any  `toml:"baseline"`
	Across         any  `toml:"across"`
	Margin         any  `toml:"margin"`
	Confidence     any  `toml:"confidence"`
	Method         any  `toml:"method"`
	RequireCases   bool `toml:"require_cases"`
	DropIncomplete any  `toml:"drop_incomplete"`
	By             any  `toml:"by"`
	Pool           any  `toml:"pool"`
}

const keys = "conditions, factors, families, strategies, noise_blocks, replicates, splits, " +
	"metric, baseline, across, margin, confidence, method, require_cases, drop_incomplete, by, pool"

// Parse reads a plan. Its errors begin with the line, where that is known.
func Parse(text string) (*Plan, error) {
	var d document
	err := toml.NewDecoder(unicode.UTF8BOM.NewDecoder().Reader(strings.NewReader(text))).DisallowUnknownFields().Decode(&d)
	var unknown *toml.StrictMissingError
	var malformed *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		line, _ := unknown.Errors[0].Position()
		return nil, fmt.Errorf("line %d: unknown key %s; a plan's keys are %s", line, strings.Join(unknown.Errors[0].Key(), "."), keys)
	case errors.As(err, &malformed):
		line, column := malformed.Position()
		return nil, fmt.Errorf("line %d, column %d: %w", line, column, err)
	case err != nil:
		return nil, err
	}

	p := parser{text: text}
	plan := &Plan{
		Conditions:  p.conditions(d),
		Families:    p.labels("families", d.Families),
		Strategies:  p.labels("strategies", d.Strategies),
		NoiseBlocks: each(p.labels("noise_blocks", d.NoiseBlocks), record.NoiseBlock),
		Replicates:  p.numbered("replicates", d.Replicates),
		Splits:      p.numbered("splits", d.Splits),

		Metrics:        each(p.labels("metric", d.Metric), record.MetricName),
		Baseline:       p.word("baseline", d.Baseline),
		Across:         p.word("across", d.Across),
		Margin:         p.positive("margin", d.Margin),
		Confidence:     p.positive("confidence", d.Confidence),
		Method:         p.word("method", d.Method),
		RequireCases:   d.RequireCases,
		DropIncomplete: p.word("drop_incomplete", d.DropIncomplete),
		By:             p.labels("by", d.By),
		Pool:           p.labels("pool", d.Pool),
	}
	p.check(plan)
	return plan, p.err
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
	err  error
}

// Fault is an error about the value of a key in a plan's text.
func Fault(text, key, reason string) error {
	for i, line := range strings.Split(text, "\n") {
		if strings.HasPrefix(strings.TrimLeft(line, " \t[\""), key) {
			return fmt.Errorf("line %d: %s: %s", i+1, key, reason)
		}
	}
	return fmt.Errorf("%s: %s", key, reason)
}

func (p *parser) fail(key, format string, args ...any) {
	if p.err == nil {
		p.err = Fault(p.text, key, fmt.Sprintf(format, args...))
	}
}

func (p *parser) check(plan *Plan) {
	candidates := plan.Strategies
	if plan.Across == "family" {
		candidates = plan.Families
	}
	if plan.Baseline != "" && len(candidates) > 0 && !slices.Contains(candidates, plan.Baseline) {
		p.fail("baseline", "%q is not one of those planned: %s", plan.Baseline, record.List(candidates, 20))
	}
	if plan.Margin > 0 && len(plan.Metrics) > 1 {
		p.fail("margin", "it is in the units of one metric, so name only one")
	}
}

func (p *parser) positive(key string, v any) float64 {
	x, _ := v.(float64)
	if whole, isWhole := v.(int64); isWhole {
		x = float64(whole)
	}
	if v != nil && !(x > 0 && x <= record.MaxScore) {
		p.fail(key, "must be a number above 0, without quotes")
	}
	return x
}

// word reads a label that may be absent.
func (p *parser) word(key string, v any) string {
	if v == nil {
		return ""
	}
	return p.label(key, v)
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
func (p *parser) conditions(d document) []record.Condition {
	all := p.cross("factors", d.Factors)
	for _, factors := range d.Conditions {
		all = append(all, p.cross("conditions", factors)...)
	}
	return all
}

func (p *parser) cross(key string, factors map[string]any) []record.Condition {
	if len(factors) == 0 {
		return nil
	}
	crossed := []record.Condition{nil}
	for _, name := range slices.Sorted(maps.Keys(factors)) {
		if slices.Contains(strings.Split(keys, ", "), name) {
			p.fail(name, "it stands under [%s] and so would be a factor; move it above the first [table]", key)
		}
		values := p.labels(key, factors[name])
		if len(values) == 0 || len(values)*len(crossed) > maxLabels {
			p.fail(key, "each factor needs a value, and they may cross to at most %d conditions", maxLabels)
			return nil
		}
		var longer []record.Condition
		for _, c := range crossed {
			for _, value := range values {
				longer = append(longer, record.NewCondition(append(slices.Clip(c), record.Factor{Name: record.Label(name), Value: value})...))
			}
		}
		crossed = longer
	}
	return crossed
}
