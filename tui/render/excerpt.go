package render

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"

	"lcp-configure/config/jsonc"
)

// Excerpt shows a line of a file among its neighbours, numbered.
func (p Page) Excerpt(raw []byte, line int) string {
	const neighbours = 2
	var out strings.Builder
	lines := strings.Split(strings.TrimSuffix(Text(jsonc.Text(raw)), "\n"), "\n")
	for n := max(line-neighbours, 1); line > 0 && n <= min(line+neighbours, len(lines)); n++ {
		lead := Quiet.Render(fmt.Sprintf("  %4d | ", n))
		if n == line {
			lead = Bad.Render(fmt.Sprintf("> %4d | ", n))
		}
		out.WriteString(p.Paragraph(lead, lines[n-1]))
	}
	return out.String()
}

// Fold breaks the lines that are wider than a width, each piece keeping its colours.
func Fold(text string, width int) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if lipgloss.Width(line) > width {
			lines[i] = lipgloss.Wrap(line, width, "")
		}
	}
	return strings.Join(lines, "\n")
}
