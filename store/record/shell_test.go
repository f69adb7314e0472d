package record

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// awkwardWords lacks --%, which PowerShell passes to no program, however it is quoted.
func awkwardWords() []string {
	words := []string{
		"", "plain", "n=100", "n>=200", "a,b", "@row", "5%", "--", "-a.b", "-a:b", "--x=1.5", "-0.50", "007", "1e3",
		"1kb", "0x10", "1.0", "it's", "it’s", `say "so"`, "“so”", "$HOME", "`x`", "a b", `C:\my data\`, `jobs\1.db`, "*",
		"~", "#1", "a;b", "(a)", "{a}", "^(?P<strategy>.+)$", "é模", "two\nlines",
	}
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("a1 -.:=,@%$`'\"\\/*~#;&|<>(){}[]!+’“–")
	for range 300 {
		word := make([]rune, 1+random.IntN(5))
		for i := range word {
			word[i] = letters[random.IntN(len(letters))]
		}
		words = append(words, string(word))
	}
	return words
}

// The shells themselves are the reference: each passes the quoted words to printf.
func TestShellsReadQuotedWordsBack(t *testing.T) {
	for shell, quote := range map[string]func(string) string{"sh": posixWord, "pwsh": windowsWord} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			for _, tool := range []string{shell, "printf"} {
				if _, err := exec.LookPath(tool); err != nil && os.Getenv("CETERIS_ALL_TOOLS") == "" {
					t.Skip(err)
				}
			}
			words, line := awkwardWords(), `printf '%s\0'`
			for _, word := range words {
				line += " " + quote(word)
			}
			script := filepath.Join(t.TempDir(), "words.ps1")
			if err := os.WriteFile(script, []byte(line), 0o666); err != nil {
				t.Fatal(err)
			}
			cmd := exec.Command(shell, script)
			cmd.Env = append(os.Environ(), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
			printed, err := cmd.CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, printed)
			}
			got := strings.Split(strings.TrimSuffix(string(printed), "\x00"), "\x00")
			for i, word := range words {
				if i == len(got) || got[i] != word {
					t.Fatalf("%s does not give %q, but %q", quote(word), word, got[i:min(i+2, len(got))])
				}
			}
		})
	}
}

func TestWindowsWordsSuitCmdWhereTheyCan(t *testing.T) {
	got := []string{windowsWord(`C:\jobs\1.db`), windowsWord("n>=200"), windowsWord("it's")}
	if !slices.Equal(got, []string{`C:\jobs\1.db`, `"n>=200"`, `"it's"`}) {
		t.Errorf("quoted as %q", got)
	}
}
