package findings

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// crossed has a row for each combination of the levels, which each dimension gives as "name=a,b".
func crossed(finding func(labels []string) (string, float64), subjects int, dimensions ...string) Table {
	t := Table{Order: []string{"better", "worse"}, Rows: []Row{{}}}
	for i, d := range dimensions {
		name, levels, _ := strings.Cut(d, "=")
		t.Dimensions = append(t.Dimensions, Dimension{name, map[bool]Kind{true: Subject, false: Factor}[i < subjects]})
		var rows []Row
		for _, r := range t.Rows {
			for level := range strings.SplitSeq(levels, ",") {
				rows = append(rows, Row{Labels: append(slices.Clip(r.Labels), level)})
			}
		}
		t.Rows = rows
	}
	for i := range t.Rows {
		t.Rows[i].Finding, t.Rows[i].Size = finding(t.Rows[i].Labels)
	}
	return t
}

func TestASetOfConditionsIsDescribedByTheLevelsThatDefineIt(t *testing.T) {
	// Each picture has a row for each snr, and in it a mark for each n.
	for picture, want := range map[string]string{
		"xxxxx xxxxx xxxxx": " in all 15 conditions",
		"....x ....x ....x": " at n=800",
		"..... ..... xxxxx": " at snr=high",
		"..xxx ..xxx ..xxx": " at n=200 or more",
		"xxx.. ..... .....": " at snr=low, n=200 or less",
		".xxx. .xxx. .....": " at snr=low or mid, n=100 to 400",
		"xx.xx ..... .....": " at snr=low, n other than 200",
		".xxxx xxxxx xxxxx": ", except at snr=low, n=50",
		"....x ....x xxxxx": " at n=800, and at snr=high",
		"x.... .x... xxxxx": " at snr=high, and in 2 other conditions",
		"x.... .x... ..x..": " in 3 of 15 conditions, all at n=200 or less",
		".x..x ..x.. .....": " at snr=low, n=100 or 800, and at snr=mid, n=200",
		"x...x .x.x. ..x..": " in 5 of 15 conditions",
	} {
		marks := strings.ReplaceAll(picture, " ", "")
		table := crossed(func([]string) (string, float64) {
			mark := marks[0]
			marks = marks[1:]
			return map[byte]string{'x': "better"}[mark], 1
		}, 0, "snr=low,mid,high", "n=50,100,200,400,800")
		if lines := table.Condense(0, 1); len(lines) != 1 || lines[0].Where != want {
			t.Errorf("%s is %q, not %q", picture, lines[0].Where, want)
		}
	}
}

func said(table Table, few, most int) (lines []string) {
	for _, l := range table.Condense(few, most) {
		lines = append(lines, table.Namer(0, 20)(l)+" "+l.Finding+l.Where)
	}
	return lines
}

func TestLinesAreMergedOnlyAsFarAsTheRoomDemands(t *testing.T) {
	sizes := map[string]float64{"svm": 1, "forest": 9, "tree": 1.5, "knn": 1.2, "lasso": 0.1}
	table := crossed(func(labels []string) (string, float64) { return "worse", sizes[labels[0]] },
		1, "family=svm,forest,tree,knn,lasso")
	for _, c := range []struct {
		few, most int
		want      string
	}{
		{5, 5, "forest worse; tree worse; knn worse; svm worse; lasso worse"},
		{0, 5, "forest worse; svm, tree and knn worse; lasso worse"},
		{0, 2, "all 5 worse"},
	} {
		if got := strings.Join(said(table, c.few, c.most), "; "); got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
	table.Ordered = true
	if got := said(table, 5, 5); got[0] != "svm worse" || got[4] != "lasso worse" {
		t.Errorf("the user's order gives %q", got)
	}
}

func TestEachFindingIsInOneLineThatIsTrueOfAllItsNames(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		levels := func(name string, most int) string {
			return name + "=" + strings.Join(strings.Split("123456789"[:1+random.IntN(most)], ""), ",")
		}
		odds := 3 + random.IntN(6)
		table := crossed(func([]string) (string, float64) {
			return map[int]string{0: "better", 1: "worse", 2: "worse"}[random.IntN(odds)], random.ExpFloat64()
		}, 2, levels("strategy", 9), levels("family", 5), levels("n", 3), levels("p", 2))
		table.Rows = slices.DeleteFunc(table.Rows, func(Row) bool { return seed%3 == 0 && random.IntN(5) == 0 })
		most, covered := 4+random.IntN(9), map[*Row]int{}
		lines := table.Condense(4, most)
		if len(lines) > most {
			t.Errorf("seed %d: %d lines in room for %d", seed, len(lines), most)
		}
		for _, l := range lines {
			combinations, present := 1, map[string]bool{}
			for _, r := range l.Rows {
				var subject []string
				for i, names := range l.Names {
					if len(names) > 0 && slices.Contains(names, r.Labels[i]) {
						subject = append(subject, r.Labels[i])
					} else if len(names) > 0 || r.Finding != l.Finding {
						t.Errorf("seed %d: %v is in the line %v", seed, r, l)
					}
				}
				covered[r], present[fmt.Sprint(subject)] = covered[r]+1, true
			}
			for _, names := range l.Names {
				combinations *= max(1, len(names))
			}
			if len(present) != combinations {
				t.Errorf("seed %d: %v has rows for %d combinations", seed, l.Names, len(present))
			}
		}
		for i, r := range table.Rows {
			if covered[&table.Rows[i]] != min(1, len(r.Finding)) {
				t.Errorf("seed %d: %v is in %d lines", seed, r, covered[&table.Rows[i]])
			}
		}
	}
}
