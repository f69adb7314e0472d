// Package mapping says how to read files: as a Mapping, which is text that users write, and as
// Rules, which is that text parsed and checked. It has seen no table yet, so what it can fault is
// only the form of a setting.
package mapping

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ceteris/store/advice"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/table"
	"ceteris/store/record"
)

// Mapping says how to read files. Each field holds the values of the setting that its key names.
type Mapping struct {
	Encoding string   `toml:"encoding,omitempty"`
	Sheet    string   `toml:"sheet,omitempty"`
	RowNames string   `toml:"row-names,omitempty"`
	Unnest   []string `toml:"unnest,omitempty"`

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
	AsWritten  []string `toml:"as-written,omitempty"`

	// BlockSeparator joins the names in the column of blocks, beside the usual +.
	BlockSeparator string `toml:"block-separator,omitempty"`

	// Metric is what to compute from predictions. Empty but not nil, it stores them unscored.
	Metric         []string  `toml:"metric,omitzero"`
	Horizon        []float64 `toml:"horizon,omitempty"`
	Positive       string    `toml:"positive,omitempty"`
	LowerIsBetter  []string  `toml:"lower-is-better,omitempty"`
	HigherIsBetter []string  `toml:"higher-is-better,omitempty"`
	NoDirection    []string  `toml:"no-direction,omitempty"`
}

// Options is the part of m that says how bytes become rows.
func (m Mapping) Options() table.Options {
	return table.Options{Encoding: m.Encoding, Sheet: m.Sheet, RowNames: m.RowNames, Unnest: m.Unnest}
}

//go:embed builtin/*.toml
var builtInFiles embed.FS

// BuiltIn lists the names that Load takes in place of a file.
func BuiltIn() []string {
	entries, _ := builtInFiles.ReadDir("builtin") // embedded above
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".toml")
	}
	return names
}

// Load reads a built-in mapping or a file.
func Load(name string) (Mapping, error) {
	data, err := builtInFiles.ReadFile("builtin/" + name + ".toml")
	if err != nil {
		data, err = os.ReadFile(name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return Mapping{}, advice.Usagef("%s is neither a file nor one of %s",
			advice.Mapping.To(name), strings.Join(BuiltIn(), ", "))
	}
	if err != nil {
		return Mapping{}, err
	}
	m, err := Parse(name, data)
	for i, path := range m.Lookup {
		if !filepath.IsAbs(path) {
			m.Lookup[i] = filepath.Join(filepath.Dir(name), path)
		}
	}
	return m, err
}

// Parse reads TOML. The name is for messages.
func Parse(name string, data []byte) (Mapping, error) {
	var m Mapping
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&m)
	var unknown *toml.StrictMissingError
	var malformed *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		line, _ := unknown.Errors[0].Position()
		return m, record.Usagef("%s line %d: unknown key %s; keys are named like the flags, "+
			"such as map and drop-column",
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

// Write writes m as a mapping file that will stand in the given folder.
func (m Mapping) Write(w io.Writer, folder string) error {
	m.Lookup = list.Each(m.Lookup, func(path string) string {
		fromFolder, _ := filepath.Rel(absolute(folder), absolute(path)) // there is none to another drive
		return filepath.ToSlash(cmp.Or(fromFolder, absolute(path)))
	})
	return toml.NewEncoder(w).Encode(m)
}

func absolute(path string) string {
	whole, _ := filepath.Abs(path) // with no working folder, the path is as good as it gets
	return cmp.Or(whole, path)
}
