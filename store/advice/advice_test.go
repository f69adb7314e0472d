package advice

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"ceteris/store/record"
)

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		choice     Choice
		key, flags string
	}{
		{Replace.To(), "replace", "--replace"},
		{Set.To("n=a b"), `set = "n=a b"`, "--set 'n=a b'"},
		{Name("best_of").To("a", "--b"), `best_of = ["a", "--b"]`, "--best-of a --best-of=--b"},
	} {
		if key, flags := AsKey(c.choice), AsFlags(c.choice); key != c.key || flags != c.flags {
			t.Errorf("got %s and %s, want %s and %s", key, flags, c.key, c.flags)
		}
	}
}

func TestAdviceIsSpelledHoweverItIsWrapped(t *testing.T) {
	inner := Errorf("%s; add %s", io.EOF, Sheet.To("b"))
	err := fmt.Errorf("a.xlsx: %w", Errorf("sheet a: %s, or %s", fmt.Errorf("row 2: %w", inner), Replace))
	if got, want := Spell(err, AsFlags), "a.xlsx: sheet a: row 2: EOF; add --sheet b, or --replace"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, usage := errors.AsType[*record.UsageError](err); usage || !errors.Is(err, io.EOF) {
		t.Errorf("%v should wrap its cause, and no usage error", err)
	}
}

func TestAMistakeInASettingIsAUsageError(t *testing.T) {
	err := Horizon.Usagef("write a number")
	if _, usage := errors.AsType[*record.UsageError](err); !usage || Spell(err,
		AsFlags) != "--horizon: write a number" {
		t.Errorf("got %q; usage error: %v", Spell(err, AsFlags), usage)
	}
}

func TestAnswersAreAligned(t *testing.T) {
	got := Spell(Questions{{Where: "a.csv:2", Seen: Textf("what is n?"), Answers: []Answer{
		Means("a setting", Condition.To("n")), Means("nothing", DropColumn.To("n")),
	}}}, AsFlags)
	if want := "a.csv:2: what is n?\n  --condition n    a setting\n  --drop-column n  nothing"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
