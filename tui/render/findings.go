package render

import (
	"strings"

	"lcp-configure/probe/doctor"
)

// Mark is the sign of a severity, in its colour.
func Mark(severity doctor.Severity) string {
	switch severity {
	case doctor.Error:
		return Bad.Render(MarkBad)
	case doctor.Warning:
		return Warn.Render(MarkWarn)
	}
	return Quiet.Render(MarkNote)
}

// Findings shows each cause with its evidence and its fix.
func (p Page) Findings(findings []doctor.Finding) string {
	blocks := make([]string, len(findings))
	for i, finding := range findings {
		blocks[i] = p.finding(finding)
	}
	return strings.Join(blocks, "\n")
}

func (p Page) finding(f doctor.Finding) string {
	var out strings.Builder
	out.WriteString(p.Paragraph(Mark(f.Severity)+" ", Heading.Render(string(f.Code))))
	out.WriteString(p.Paragraph("  ", Text(f.Message)) + p.Evidence(f))
	if f.FixLine != "" { // never wrapped: a line break would be pasted too
		out.WriteString("  Fix: " + Accent.Render(Text(f.FixLine)) + "\n")
	}
	return out.String()
}

// BriefFindings is Findings for the wizard: with no codes, and without the fixes that it offers as choices.
func (p Page) BriefFindings(findings []doctor.Finding) string {
	var out strings.Builder
	for _, f := range findings {
		out.WriteString(p.Paragraph(Mark(f.Severity)+" ", Text(f.Message)) + p.Evidence(f))
		if _, offered := f.Fix.(doctor.Remedy); f.FixLine != "" && !offered {
			out.WriteString(p.Paragraph("  Fix: ", Paint(Accent, Text(f.FixLine))))
		}
	}
	return out.String()
}

// Evidence shows what was seen, indented under a finding's message.
func (p Page) Evidence(f doctor.Finding) string {
	var out strings.Builder
	for _, line := range f.Evidence {
		if !p.Spoken || isSpeakable(line) {
			out.WriteString(p.Paragraph("    ", Paint(Quiet, Text(line))))
		}
	}
	return out.String()
}
