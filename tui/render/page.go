// Package render turns reports, lists and diffs into text, for the wizard and
// for plain output alike. The text holds colours; the writer strips those that
// its terminal or pipe cannot show.
package render

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
)

// The terminal's own colours suit its background, light or dark, without asking which it is.
var (
	Heading = lipgloss.NewStyle().Bold(true)
	Quiet   = lipgloss.NewStyle().Faint(true)
	Good    = lipgloss.NewStyle().Foreground(lipgloss.Green)
	Warn    = lipgloss.NewStyle().Foreground(lipgloss.Yellow)
	Bad     = lipgloss.NewStyle().Foreground(lipgloss.Red)
	Accent  = lipgloss.NewStyle().Foreground(lipgloss.Magenta) // cyan is faint on white, and blue on black
)

// Marks tell a state without colour.
const (
	MarkGood = "✓"
	MarkBad  = "✗"
	MarkWarn = "!"
	MarkNote = "·"
)

// Page is where text is going.
type Page struct {
	Host  host.Host
	Dir   string // the project directory, which paths are shown from
	Width int    // 0 leaves lines whole, for a pipe
	// Spoken words marks and diffs for a screen reader.
	Spoken bool
}

// Text makes other people's text safe to show: no secrets, no control characters.
func Text(text string) string { return safetext.Printable(safetext.Mask(text)) }

// Path shortens a path from the project or the home folder.
func (p Page) Path(path string) string {
	return safetext.Line(p.Host.Shorten(p.Dir, path))
}

// Argv shows a command line for reading, with its paths shortened.
func (p Page) Argv(argv []string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		words[i] = safetext.Mask(p.Path(arg))
	}
	return strings.Join(words, " ")
}

// Paragraph wraps text to the page after a lead, such as an indent or a mark,
// and lines the rest up under its first line.
func (p Page) Paragraph(lead, text string) string {
	if p.Spoken {
		lead = markWords.Replace(lead)
	}
	indent := ansi.StringWidth(lead)
	if p.Width > indent {
		text = lipgloss.Wrap(text, p.Width-indent, "")
	}
	return lead + strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", indent)) + "\n"
}

// Paint styles text line by line; Lip Gloss would pad the lines to one width.
func Paint(style lipgloss.Style, text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = style.Render(line)
	}
	return strings.Join(lines, "\n")
}
