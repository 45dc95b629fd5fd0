package doctor

import (
	"fmt"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/config/jsonc"
	"lcp-configure/config/safetext"
	"lcp-configure/probe"
)

const (
	evidenceLines = 6
	evidenceWidth = 240
)

// failureOutput is the command behind a failure and the end of its stderr.
func failureOutput(e *Evidence, failure *probe.Failure) []string {
	if failure.Run == nil {
		return nil
	}
	return append([]string{"$ " + commandLine(e.Host.OS, failure.Run.Command.Argv)}, lastLines(failure.Run.Stderr)...)
}

func lastLines(output string) []string {
	var lines []string
	for line := range strings.Lines(safetext.Mask(output)) {
		if strings.Trim(line, " \t\r\n^~") != "" { // a traceback's underlining says nothing once wrapped
			lines = append(lines, clip(strings.TrimRight(line, " \r\n")))
		}
	}
	return lines[max(0, len(lines)-evidenceLines):]
}

// faultyLine shows a line of the file, with a caret under the column.
func faultyLine(raw []byte, line, column int) []string {
	const reach = 24 // to either side, so that a narrow terminal keeps the caret in place
	lines := strings.Split(jsonc.Text(raw), "\n")
	if line < 1 || line > len(lines) || !looksLikeConfig(lines[:line]) {
		return nil
	}
	text := strings.ReplaceAll(strings.TrimRight(lines[line-1], "\r"), "\t", " ")
	margin := fmt.Sprintf("%d | ", line)
	if masked := safetext.Mask(safetext.MaskMembers(text)); masked != text { // masking moves the columns
		return []string{margin + clip(masked)}
	}
	runes := []rune(text)
	at := min(max(column-1, 0), len(runes))
	before := safetext.Line(string(runes[max(0, at-reach):at]))
	return []string{
		margin + before + safetext.Line(string(runes[at:min(len(runes), at+reach)])),
		strings.Repeat(" ", len(margin)-2) + "| " + strings.Repeat(" ", len([]rune(before))) + "^",
	}
}

// looksLikeConfig keeps doctor from quoting another kind of file, such as a .env that the config links to.
func looksLikeConfig(lines []string) bool {
	return slices.ContainsFunc(lines, func(line string) bool {
		return strings.HasPrefix(strings.TrimSpace(line), "{") ||
			slices.ContainsFunc(config.Keys, func(key config.Key) bool { return strings.Contains(line, `"`+string(key)+`"`) })
	})
}
