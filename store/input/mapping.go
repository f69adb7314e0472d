package input

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ceteris/store/record"
)

// Mapping says how to read files. Each field holds the values of the flag that its key names.
type Mapping struct {
	Encoding string `toml:"encoding,omitempty"`
	Sheet    string `toml:"sheet,omitempty"`

	Set        []string `toml:"set,omitempty"`
	Capture    []string `toml:"capture,omitempty"`
	Melt       []string `toml:"melt,omitempty"`
	Lookup     []string `toml:"lookup,omitempty"`
	Relabel    []string `toml:"relabel,omitempty"`
	Where      []string `toml:"where,omitempty"`
	Failed     []string `toml:"failed,omitempty"`
	Map        []string `toml:"map,omitempty"`
	Fallback   []string `toml:"fallback,omitempty"`
	Condition  []string `toml:"condition,omitempty"`
	Hold       []string `toml:"hold,omitempty"`
	DropColumn []string `toml:"drop-column,omitempty"`
	Optional   []string `toml:"optional,omitempty"`

	// Metric is what to compute from predictions. Empty but not nil, it stores them unscored.
	Metric         []string `toml:"metric,omitzero"`
	Positive       string   `toml:"positive,omitempty"`
	LowerIsBetter  []string `toml:"lower-is-better,omitempty"`
	HigherIsBetter []string `toml:"higher-is-better,omitempty"`
}

//go:embed mappings/*.toml
var builtIn embed.FS

// BuiltInMappings lists the names that --mapping takes in place of a file.
func BuiltInMappings() []string {
	entries, _ := builtIn.ReadDir("mappings") // embedded above
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".toml")
	}
	return names
}

// loadMapping reads a built-in mapping or a file.
func loadMapping(name string) (Mapping, error) {
	data, err := builtIn.ReadFile("mappings/" + name + ".toml")
	if err != nil {
		data, err = os.ReadFile(name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return Mapping{}, record.Usagef("--mapping %s is neither a file nor one of %s", record.ShellWord(name), strings.Join(BuiltInMappings(), ", "))
	}
	if err != nil {
		return Mapping{}, err
	}
	m, err := parseMapping(name, data)
	for i, path := range m.Lookup {
		if !filepath.IsAbs(path) {
			m.Lookup[i] = filepath.Join(filepath.Dir(name), path)
		}
	}
	return m, err
}

func parseMapping(name string, data []byte) (Mapping, error) {
	var m Mapping
	err := toml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff")))).DisallowUnknownFields().Decode(&m)
	var unknown *toml.StrictMissingError
	var malformed *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		line, _ := unknown.Errors[0].Position()
		return m, record.Usagef("%s line %d: unknown key %s; keys are named like the flags, such as map and drop-column",
			name, line, strings.Join(unknown.Errors[0].Key(), "."))
	case errors.As(err, &malformed):
		line, _ := malformed.Position()
		return m, record.Usagef(`%s line %d: %s; a flag that repeats is a list, as in map = ["family=model"]`,
			name, line, strings.TrimPrefix(malformed.Error(), "toml: "))
	case err != nil:
		return m, record.Usagef("%s: %v", name, err)
	}
	return m, nil
}

// with adds top to m. Where both speak of one role, column or direction, top wins.
func (m Mapping) with(top Mapping) Mapping {
	before := func(rule string) string { name, _, _ := strings.Cut(rule, "="); return roleNamed(name) }
	after := func(rule string) string { _, name, _ := strings.Cut(rule, "="); return record.Name(name) }
	roles := each(slices.Concat(top.Map, top.Set), before)
	columns := slices.Concat(each(top.Map, after), each(slices.Concat(top.Condition, top.Hold, top.DropColumn), record.Name))
	directions := each(slices.Concat(top.LowerIsBetter, top.HigherIsBetter), record.MetricName)

	metrics := join(m.Metric, top.Metric)
	if metrics == nil && (m.Metric != nil || top.Metric != nil) {
		metrics = []string{}
	}
	return Mapping{
		Encoding:       cmp.Or(top.Encoding, m.Encoding),
		Sheet:          cmp.Or(top.Sheet, m.Sheet),
		Set:            join(without(m.Set, before, each(top.Set, before)), top.Set),
		Capture:        join(m.Capture, top.Capture),
		Melt:           join(m.Melt, top.Melt),
		Lookup:         join(m.Lookup, top.Lookup),
		Relabel:        join(m.Relabel, top.Relabel),
		Where:          join(m.Where, top.Where),
		Failed:         join(m.Failed, top.Failed),
		Map:            join(without(without(m.Map, before, roles), after, columns), top.Map),
		Fallback:       join(without(m.Fallback, before, each(top.Fallback, before)), top.Fallback),
		Condition:      join(without(m.Condition, record.Name, columns), top.Condition),
		Hold:           join(without(m.Hold, record.Name, columns), top.Hold),
		DropColumn:     join(without(m.DropColumn, record.Name, columns), top.DropColumn),
		Optional:       join(m.Optional, top.Optional),
		Metric:         metrics,
		Positive:       cmp.Or(top.Positive, m.Positive),
		LowerIsBetter:  join(without(m.LowerIsBetter, record.MetricName, directions), top.LowerIsBetter),
		HigherIsBetter: join(without(m.HigherIsBetter, record.MetricName, directions), top.HigherIsBetter),
	}
}
