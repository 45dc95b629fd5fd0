package render

import (
	"strings"

	"lcp-configure/probe"
	"lcp-configure/probe/locate"
)

// The two roles, as every screen and report words them.
const (
	LauncherRole = "runs the lcp server"
	ScanRole     = "has the libraries that the server describes"
)

// Discovery lists the launchers and scan interpreters found, and the sources that were skipped.
func (p Page) Discovery(survey *probe.Survey) string {
	out := p.section("Launchers", "the first that works "+LauncherRole) + p.launchersFound(survey.Launchers) +
		"\n" + p.section("Scan interpreters", "the chosen one "+ScanRole) + p.interpretersFound(survey) +
		p.skipped(survey.Project.Skipped)
	if survey.ConfigProblem() != nil {
		out += "\n" + p.Paragraph(Bad.Render(MarkBad)+" ", p.Path(survey.Config.Active.Path)+" is broken; run lcp-configure doctor.")
	}
	return out
}

func (p Page) section(title, meaning string) string {
	return p.Paragraph("", Heading.Render(title)+Quiet.Render("  "+meaning))
}

func (p Page) discovered(name, source, problem string) string {
	out := p.Paragraph("  ", name) + p.Paragraph("    ", Paint(Quiet, Text(source)))
	if problem != "" {
		out += p.Paragraph("    "+Bad.Render(MarkBad)+" ", Text(problem))
	}
	return out
}

func (p Page) launchersFound(launchers []probe.Launcher) string {
	if len(launchers) == 0 {
		return "  none found\n"
	}
	var out strings.Builder
	for _, launcher := range launchers {
		problem := ""
		if launcher.Flaw != nil {
			problem = launcher.Flaw.Summary
		}
		out.WriteString(p.discovered(p.Argv(launcher.Label()), launcher.Source, problem))
	}
	return out.String()
}

func (p Page) interpretersFound(survey *probe.Survey) string {
	var out strings.Builder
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
		out.WriteString(p.discovered(name, interpreter.Source, problem))
	}
	switch fault := survey.ScanFault; {
	case fault != nil:
		out.WriteString(p.Paragraph("  "+Bad.Render(MarkBad)+" ", "None is chosen: "+Text(fault.Detail)+"."))
		if fault.Repair != nil {
			out.WriteString("    Fix: " + Accent.Render(Text(fault.Repair.Line(survey.Host))) + "\n")
		}
	case survey.Scan == nil:
		out.WriteString(p.Paragraph("  "+MarkNote+" ", "The project has no environment, so the choice follows the launcher."))
	}
	return out.String()
}

func (p Page) skipped(skips []locate.Skip) string {
	if len(skips) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("\n" + p.section("Skipped", "these could not be used"))
	for _, skip := range skips {
		out.WriteString(p.discovered(p.Path(skip.Path), skip.Reason, ""))
	}
	return out.String()
}
