// Package safetext keeps other people's text harmless: in a terminal, in a
// shell and in a bug report.
package safetext

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Printable spells out control characters, direction overrides and invalid
// bytes, which a terminal would obey instead of showing. Line feeds and tabs stay.
func Printable(text string) string {
	text = strings.ToValidUTF8(strings.ReplaceAll(text, "\r\n", "\n"), "\uFFFD")
	return spellOut(text, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// PrintableJSON escapes the unprintable characters that JSON allows raw. The document means the same.
func PrintableJSON(document string) string {
	return spellOut(document, func(r rune) string { return fmt.Sprintf(`\u%04x`, r) })
}

func spellOut(text string, spell func(rune) string) string {
	if !strings.ContainsFunc(text, isUnprintable) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if isUnprintable(r) {
			out.WriteString(spell(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Line is Printable for text that must stay on one line.
func Line(text string) string {
	return lineBreaks.Replace(Printable(text))
}

var lineBreaks = strings.NewReplacer("\n", `\n`, "\t", `\t`)

func isUnprintable(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r)
}

// Pattern compiles on first use, so that commands which never match pay nothing at start-up.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
