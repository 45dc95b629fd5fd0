package render

import (
	"strings"

	"lcp-configure/probe"
)

// The two roles, as every screen and report words them.
const (
	LauncherRole = "runs the lcp server"
	ScanRole     = "has the libraries that the server describes"
)

// Discovery lists the launchers and scan interpreters found.
func (p Page) Discovery(survey *probe.Survey) string {
	var out strings.Builder
	entry := func(name, source, problem string) {
		out.WriteString(p.Paragraph("  ", name) + p.Paragraph("    ", Paint(Quiet, Text(source))))
		if problem != "" {
			out.WriteString(p.Paragraph("    "+Bad.Render(MarkBad)+" ", Text(problem)))
		}
	}

	out.WriteString(p.Paragraph("", Heading.Render("Launchers")+Quiet.Render("  the first that works "+LauncherRole)))
	for _, launcher := range survey.Launchers {
		problem := ""
		if launcher.Flaw != nil {
			problem = launcher.Flaw.Summary
		}
		entry(p.Argv(launcher.Label()), launcher.Source, problem)
	}
	if len(survey.Launchers) == 0 {
		out.WriteString("  none found\n")
	}

	out.WriteString("\n" + p.Paragraph("", Heading.Render("Scan interpreters")+Quiet.Render("  the chosen one "+ScanRole)))
	for _, interpreter := range survey.Interpreters {
		name, problem := p.Path(interpreter.Python), ""
		if interpreter.Version != "" {
			name += "  Python " + Text(interpreter.Version)
		}
		if survey.Scans(interpreter) {
			name += "  " + Good.Render("(chosen)")
		}
		if interpreter.Fault != nil {
			problem = interpreter.Fault.Detail
		}
		entry(name, interpreter.Source, problem)
	}
	switch {
	case survey.ScanFault != nil:
		out.WriteString(p.Paragraph("  "+Bad.Render(MarkBad)+" ", "None is chosen: "+Text(survey.ScanFault.Detail)+"."))
	case survey.Scan == nil:
		out.WriteString(p.Paragraph("  "+MarkNote+" ", "The project has no environment, so the choice follows the launcher."))
	}
	if problem := survey.ConfigProblem(); problem != nil {
		out.WriteString("\n" + p.Paragraph(Bad.Render(MarkBad)+" ", p.Path(survey.Config.Active.Path)+" is broken; run lcp-configure doctor."))
	}
	return out.String()
}
