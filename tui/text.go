package tui

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"lcp-configure/config/safetext"
	"lcp-configure/tui/flow"
	"lcp-configure/tui/render"
)

// safe is render.Text for one line. Every plain string of a screen passes through one of them.
func safe(text string) string { return safetext.Line(safetext.Mask(text)) }

// describe gives a row in full.
func describe(page render.Page, row flow.Row) string {
	out := page.Paragraph("", render.Paint(render.Heading, safe(row.Label)))
	if row.Note != "" {
		out += page.Paragraph("", safe(row.Note))
	}
	if row.Detail != nil {
		return out + "\n" + row.Detail(page)
	}
	return out + page.Paragraph("", safe(row.Why))
}

func refusal(page render.Page, screen flow.Screen) string {
	return page.Paragraph(render.Bad.Render(render.MarkBad)+" ", render.Text(screen.Refusal))
}

func inBrackets(reason string) string {
	if reason == "" {
		return ""
	}
	return " (" + reason + ")"
}

// tickedSummary says what a picker would answer.
func tickedSummary(picker *flow.Picker) string {
	names := picker.Ticked()
	if len(names) == 0 {
		return picker.Empty
	}
	return fmt.Sprintf("%d ticked: %s", len(names), strings.Join(names, ", "))
}

// wrap splits text into lines that fit the page.
func wrap(page render.Page, text string) []string {
	var lines []string
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\t", "    "), "\n") {
		if ansi.StringWidth(line) > page.Width {
			line = lipgloss.Wrap(line, page.Width, "")
		}
		lines = append(lines, strings.Split(line, "\n")...)
	}
	for len(lines) > 0 && strings.TrimSpace(ansi.Strip(lines[len(lines)-1])) == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// clip shortens text to a width: a path in the middle, anything else at the end.
func clip(text string, width int, isPath bool) string {
	full := ansi.StringWidth(text)
	if full <= width || !isPath || width < 8 {
		return ansi.Truncate(text, max(width, 1), "…")
	}
	head := ansi.Truncate(text, width/4, "") + "…"
	tail := ansi.TruncateLeft(text, full-(width-ansi.StringWidth(head)), "")
	if ansi.StringWidth(head+tail) > width { // the cut fell inside a wide character
		tail = ansi.TruncateLeft(tail, 2, "")
	}
	return head + tail
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(width-ansi.StringWidth(text), 0))
}
