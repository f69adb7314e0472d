package console

import "testing"

func FuzzSplit(f *testing.F) {
	for _, script := range []string{
		"SELECT 1; SELECT ';' -- ;\n;", "/* ; */ SELECT [a;b], \"c;\" WHERE x BETWEEN (:a) AND :a",
		"SELECT 'open", "/*/;",
	} {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		statements, _, _ := Split(script)
		for _, s := range statements {
			_, _ = s.bind(Params{"a": Untyped("1")}) // it may refuse, but not panic
			// The space keeps a leading byte-order mark from being taken for the script's.
			if again, _, err := Split(" " + s.text); err != nil || len(again) != 1 || again[0].text != s.text {
				t.Fatalf("%q is not one statement: %q, %v", s.text, again, err)
			}
		}
	})
}
