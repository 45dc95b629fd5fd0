package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"lcp-configure/config/safetext"
	"lcp-configure/probe/resolver"
)

// Scans is the table that warm ends in.
func (p Page) Scans(scans []resolver.Scan) string {
	if len(scans) == 0 {
		return p.Paragraph("", "Nothing to scan: no dependency that the project declares is installed and exposed. "+
			"To scan others, name them: lcp-configure warm NAME...")
	}
	cell := func(text string) string { return safetext.Line(Text(text)) }
	nameWidth, versionWidth := len("Library"), len("Version")
	for _, scan := range scans {
		nameWidth, versionWidth = max(nameWidth, ansi.StringWidth(cell(scan.Library))), max(versionWidth, len(cell(scan.Version)))
	}
	row := func(name, version, symbols, time string) string {
		return fmt.Sprintf("%-*s  %-*s  %7s  %s", nameWidth, name, versionWidth, version, symbols, time)
	}
	var text strings.Builder
	text.WriteString("  " + Paint(Quiet, row("Library", "Version", "Symbols", "Time")) + "\n")
	subProject := ""
	for _, scan := range scans {
		if scan.SubProject != subProject {
			subProject = scan.SubProject
			text.WriteString(cell(p.Path(subProject)) + "\n")
		}
		if scan.Cause != "" {
			text.WriteString(p.Paragraph(Bad.Render(MarkBad)+" ", fmt.Sprintf("%-*s  %s", nameWidth, cell(scan.Library), Text(scan.Cause))))
			continue
		}
		time := fmt.Sprintf("%.1f s", scan.Seconds)
		switch scan.Source {
		case resolver.FromCache:
			time = "already scanned"
		case resolver.FromRegistry:
			time = "from the registry, not kept"
		}
		line := row(cell(scan.Library), cmp.Or(cell(scan.Version), "-"), strconv.Itoa(scan.Symbols), time)
		text.WriteString(p.Paragraph(Good.Render(MarkGood)+" ", line))
	}
	return text.String()
}
