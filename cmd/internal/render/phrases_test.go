package render

import (
	"strings"
	"testing"
)

func TestATableOfPhrasesWrapsToFitATerminal(t *testing.T) {
	long := strings.Repeat("模型 word ", 30) + "end"
	table := Table{
		Phrases: true, Columns: []Column{{Head: "who"}, {Head: "what"}, {Head: "size"}},
		Rows: []Row{{Cells: []Cell{{Text: "svm"}, {Text: long}, {Text: "1.5"}}}},
	}
	var text strings.Builder
	d := &Document{Body: func() []Block { return []Block{table} }}
	if _, err := Write(&text, d, Options{Format: Text}); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(text.String(), "\n")
	for _, line := range lines {
		if width(line) > lineWidth {
			t.Errorf("%q takes %d columns", line, width(line))
		}
	}
	if words := strings.Fields(strings.Replace(strings.Join(lines[2:], " "), "1.5", "", 1)); strings.Join(words, " ") !=
		"svm "+long || !strings.HasSuffix(lines[2], "1.5") {
		t.Errorf("the table is\n%s", &text)
	}
}
