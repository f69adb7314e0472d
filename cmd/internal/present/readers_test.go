package present

import "testing"

func TestANoteForReadersKeepsItsFactsAndLosesItsAdvice(t *testing.T) {
	for _, c := range [][2]string{
		{
			"Verdict withheld. default/b scores exactly 0.5 on 20 fits. If so, ingest again with --failed 0.5.",
			"Verdict withheld. b scores exactly 0.5 on 20 fits.",
		},
		{"Tested despite a doubt, by --accept sentinel. svm/default is odd.", "Tested despite a doubt. svm is odd."},
		{"The pairs were not tested; for them, run ceteris rank --pairs.", "The pairs were not tested."},
		{"Replicate 3 drives this mean. Check that its fits did not fail.", "Replicate 3 drives this mean."},
		{"Departure from the plan: --seed is 2, planned 1.", "Departure from the plan: seed is 2, planned 1."},
		{"Gaps in my-default/a and a/default_2.", "Gaps in my-default/a and a/default_2."},
		{"The design is not crossed (--uncrossed): so it is.", "The design is not crossed: so it is."},
		{"One split shows no spread. Run more splits.", "One split shows no spread."},
		{"Pooling would give another number; say which you report.", "Pooling would give another number."},
		{"Use --method bootstrap.", ""},
	} {
		if got := withoutAdvice(c[0]); got != c[1] {
			t.Errorf("%q became %q, want %q", c[0], got, c[1])
		}
	}
}
