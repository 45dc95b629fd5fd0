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
	if scans[0].SubProject != "" {
		return p.subProjectScans(scans)
	}
	nameWidth, versionWidth := len("Library"), len("Version")
	for _, scan := range scans {
		nameWidth, versionWidth = max(nameWidth, ansi.StringWidth(cell(scan.Library))), max(versionWidth, len(cell(scan.Version)))
	}
	row := func(name, version, symbols, time string) string {
		return fmt.Sprintf("%-*s  %-*s  %7s  %s", nameWidth, name, versionWidth, version, symbols, time)
	}
	var text strings.Builder
	text.WriteString("  " + Paint(Quiet, row("Library", "Version", "Symbols", "Time")) + "\n")
	for _, scan := range scans {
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

func cell(text string) string { return safetext.Line(Text(text)) }

// subProjectScans gives each sub-project one row, and each failure a line below it.
func (p Page) subProjectScans(scans []resolver.Scan) string {
	width := 0
	for _, scan := range scans {
		width = max(width, ansi.StringWidth(p.Path(scan.SubProject)))
	}
	var text strings.Builder
	for len(scans) > 0 {
		folder, mark := scans[0].SubProject, Good.Render(MarkGood)
		var loaded, causes []string
		var symbols int
		var seconds float64
		for ; len(scans) > 0 && scans[0].SubProject == folder; scans = scans[1:] {
			if scan := scans[0]; scan.Cause != "" {
				mark, causes = Bad.Render(MarkBad), append(causes, strings.TrimPrefix(cell(scan.Library)+": "+Text(scan.Cause), ": "))
			} else {
				loaded = append(loaded, strings.TrimSpace(cell(scan.Library+" "+scan.Version)))
				symbols, seconds = symbols+scan.Symbols, seconds+scan.Seconds
			}
		}
		if len(loaded) > 0 {
			causes = append([]string{fmt.Sprintf("%s (%d symbols, %.1f s)", strings.Join(loaded, ", "), symbols, seconds)}, causes...)
		}
		text.WriteString(p.Paragraph(fmt.Sprintf("%s %-*s  ", mark, width, p.Path(folder)), strings.Join(causes, "\n")))
	}
	return text.String()
}
