package tui

import (
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"lcp-configure/tui/flow"
	"lcp-configure/tui/render"
)

// Words stand for the marks, which a screen reader skips or misnames.
var (
	stateWords = map[flow.State]string{flow.Works: "works", flow.Fails: "fails", flow.Held: "held back"}
	markWords  = map[string]string{render.MarkGood: "OK:", render.MarkBad: "Problem:", render.MarkWarn: "Warning:", render.MarkNote: "Note:"}
	diffWords  = map[byte]string{'+': "Added: ", '-': "Removed: ", ' ': "Kept: "}
)

// Spoken turns rendered text into what a screen reader can say.
func Spoken(text string) string {
	var out strings.Builder
	lines, inDiff := strings.Split(strings.TrimRight(ansi.Strip(text), "\n"), "\n"), false
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		mark, rest, _ := strings.Cut(strings.TrimLeft(line, " "), " ")
		switch {
		case mark == "---" && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ "):
			i++
			line, inDiff = diffTitle(rest, strings.TrimPrefix(lines[i], "+++ ")), true
		case inDiff && (mark == "@@" || mark == `\`), mark == "|" && strings.TrimSpace(rest) == "^":
			continue // these only point, and the message has the column
		case inDiff && line != "" && diffWords[line[0]] != "":
			line = diffWords[line[0]] + strings.TrimSpace(line[1:])
		case markWords[mark] != "":
			line, inDiff = markWords[mark]+" "+rest, false
		default:
			inDiff = false
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

func diffTitle(from, to string) string {
	switch {
	case from == os.DevNull:
		return "The new file " + to + ":"
	case to == os.DevNull:
		return "The file " + from + " is deleted:"
	case from != to:
		return "Changes to " + from + ", which becomes " + to + ":"
	}
	return "Changes to " + to + ":"
}
