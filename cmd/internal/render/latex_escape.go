package render

import (
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// LaTeX output is pure ASCII and uses only the kernel's commands, so it compiles under any input and
// font encoding. A character that pdfLaTeX has no glyph for is written as its code point.

// In running text, a line can break inside a word of more ems than this.
const widestWord = 10

func latexProse(text string) string { return escapeLaTeX(text, widestWord) }

// escapeLaTeX lets lines break inside words that are wider than a positive limit, in ems.
func escapeLaTeX(text string, limit float64) string {
	var b strings.Builder
	b.Grow(len(text))
	for word := range strings.SplitAfterSeq(strings.TrimLeft(Safe(text), " "), " ") {
		long := limit > 0 && latexEms(strings.TrimSpace(word)) > limit
		for at, r := range word {
			if long && at > 0 && r != ' ' {
				b.WriteString(latexBreak(word[at-1]))
			}
			if r < utf8.RuneSelf && alphanumeric(byte(r)) {
				b.WriteByte(byte(r))
				continue
			}
			if at > 0 && (r == '-' || r == ',') && rune(word[at-1]) == r {
				b.WriteString("{}") // or the pair would make a dash or a quotation mark
			}
			switch markup, known := latexRune(r); {
			case !known:
				b.WriteString("{" + codePoint(r) + "}")
			case b.Len() == 0 && (r == '[' || r == '*' || r == '('):
				b.WriteString("{" + markup + "}") // or it would be an argument of the command before
			default:
				b.WriteString(markup)
			}
		}
	}
	return b.String()
}

// latexBreak lets a long word break after the given byte: readily after punctuation, else as a last resort.
func latexBreak(after byte) string {
	if alphanumeric(after) {
		return `\penalty500{}`
	}
	return `\allowbreak{}`
}

func codePoint(r rune) string { return fmt.Sprintf("[U+%04X]", r) }

func latexRune(r rune) (markup string, known bool) {
	if markup, ok := latexSymbols()[r]; ok {
		return markup, true
	}
	if r < utf8.RuneSelf {
		return string(r), true
	}
	parts := []rune(norm.NFD.String(string(r)))
	if len(parts) != 2 || parts[0] >= utf8.RuneSelf || !unicode.IsLetter(parts[0]) {
		return "", false
	}
	accent, known := latexAccents()[parts[1]]
	return fmt.Sprintf(accent, parts[0]), known
}

var latexAccents = sync.OnceValue(func() map[rune]string {
	return map[rune]string{
		'\u0300': "\\`{%c}", '\u0301': `\'{%c}`, '\u0302': `\^{%c}`, '\u0303': `\~{%c}`, '\u0304': `\={%c}`,
		'\u0306': `\u{%c}`, '\u0307': `\.{%c}`, '\u0308': `\"{%c}`, '\u030a': `\r{%c}`, '\u030b': `\H{%c}`,
		'\u030c': `\v{%c}`, '\u0323': `\d{%c}`, '\u0327': `\c{%c}`, '\u0328': `{\fontencoding{T1}\selectfont\k{%c}}`,
	}
})

var latexSymbols = sync.OnceValue(func() map[rune]string {
	symbols := map[rune]string{
		'#': `\#`, '$': `\$`, '%': `\%`, '&': `\&`, '_': `\_`, '{': `\{`, '}': `\}`, '"': `\texttt{\char34}`,
		'–': `--{}`, '—': `---{}`, '‘': "{`}", '’': `{'}`, '“': "{``}", '”': `{''}`, '\u00a0': `~`,
		'²': `\textsuperscript{2}`, '³': `\textsuperscript{3}`, '¹': `\textsuperscript{1}`,
	}
	add := func(pattern, pairs string) {
		for pair := range strings.FieldsSeq(pairs) {
			r, size := utf8.DecodeRuneInString(pair)
			symbols[r] = fmt.Sprintf(pattern, pair[size:])
		}
	}
	add(`\%s{}`, `\textbackslash ^textasciicircum ~textasciitilde <textless >textgreater |textbar 'textquotesingle
		ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi …dots °textdegree §S £pounds €texteuro ©copyright `+"`textasciigrave")
	add(`$%s$`, `−- ±\pm ×\times ÷\div ·\cdot ≤\leq ≥\geq ≠\neq ≈\approx ∞\infty →\rightarrow ←\leftarrow √\surd µ\mu
		α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu ν\nu ξ\xi οo
		π\pi ρ\rho ς\varsigma σ\sigma τ\tau υ\upsilon φ\varphi χ\chi ψ\psi ω\omega ℓ\ell
		Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega`)
	// The marks of verdicts share one width, so that the numbers before them align.
	add(`\makebox[1em]{$%s$}`, `▲\bigtriangleup ▼\bigtriangledown ◆\diamond ○\circ ≡\equiv †\dagger ‡\ddagger`)
	add(`%s`, `ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΧX`) // Greek capitals that look Latin
	return symbols
})
