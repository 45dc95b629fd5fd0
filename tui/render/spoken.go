package render

import (
	"os"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"lcp-configure/config/safetext"
)

// markWords stand for the marks, which a screen reader skips or misnames.
var markWords = strings.NewReplacer(MarkGood, "OK:", MarkBad, "Problem:", MarkWarn, "Warning:", MarkNote, "Note:")

var diffWords = map[udiff.OpKind]string{udiff.Insert: "Added: ", udiff.Delete: "Removed: ", udiff.Equal: "Kept: "}

// spokenDiff says what becomes of a file, and then of each line near a change.
func spokenDiff(from, to, before, after string) string {
	var out strings.Builder
	switch {
	case from == os.DevNull:
		out.WriteString("The new file " + to + ":\n")
	case to == os.DevNull:
		out.WriteString("The file " + from + " is deleted:\n")
	case from != to:
		out.WriteString("Changes to " + from + ", which becomes " + to + ":\n")
	default:
		out.WriteString("Changes to " + to + ":\n")
	}
	diff, _ := udiff.ToUnifiedDiff(from, to, before, udiff.Lines(before, after), udiff.DefaultContextLines) // its own edits always apply
	for _, hunk := range diff.Hunks {
		for _, line := range hunk.Lines {
			out.WriteString(diffWords[line.Kind] + strings.TrimSpace(line.Content) + "\n")
		}
	}
	return Text(safetext.MaskMembers(out.String()))
}

// isSpeakable is false of a line of symbols, such as the caret under a column.
func isSpeakable(line string) bool {
	return strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
