package render

import (
	"fmt"
	"strings"

	"lcp-configure/probe/doctor"
)

// Report shows the two roles with their reasons, the proof, each finding and the verdict.
func (p Page) Report(report doctor.Report) string {
	return p.withFindings(p.Roles(report), report, verdict(report))
}

// Roles is the head of a Report: the config, the two roles and the proof.
func (p Page) Roles(report doctor.Report) string {
	return p.configRow(report) + p.launcherRow(report.Launcher) + p.scanRow(report) + p.proofRow(report)
}

// ConfigReport shows a check of the config file alone.
func (p Page) ConfigReport(report doctor.Report) string {
	conclusion := Good.Render("The config is sound.")
	switch {
	case !report.OK:
		conclusion = Bad.Render("The config needs repair: " + tally(report) + ".")
	case report.Config == nil:
		conclusion = "There is no config to check."
	}
	return p.withFindings(p.configRow(report), report, conclusion)
}

func (p Page) withFindings(summary string, report doctor.Report, conclusion string) string {
	sections := []string{summary}
	if len(report.Findings) > 0 {
		sections = append(sections, p.Findings(report.Findings))
	}
	if len(report.Commands) > 0 {
		sections = append(sections, p.commands(report.Commands))
	}
	return strings.Join(append(sections, p.Paragraph("", conclusion)), "\n")
}

// reportRow lines up a value, and the reason for it below.
func (p Page) reportRow(mark, label, value, reason string) string {
	if reason != "" {
		value += "\n" + Paint(Quiet, Text(reason))
	}
	return p.Paragraph(mark+" "+Heading.Render(fmt.Sprintf("%-8s", label))+"  ", value)
}

func (p Page) configRow(report doctor.Report) string {
	if report.Config == nil {
		return p.reportRow(Quiet.Render(MarkNote), "Config", "no file", "")
	}
	mark := Good.Render(MarkGood)
	for _, finding := range report.Findings { // the gravest comes first
		if finding.Topic == doctor.TopicConfig && finding.Severity != doctor.Info {
			mark = Mark(finding.Severity)
			break
		}
	}
	return p.reportRow(mark, "Config", p.Path(report.Config.Path), "")
}

func (p Page) launcherRow(launcher *doctor.LauncherRole) string {
	if launcher == nil {
		return p.reportRow(Bad.Render(MarkBad), "Launcher", "none works", "")
	}
	value := p.Argv(launcher.Label)
	if launcher.Version != "" {
		value += "  (lcp " + Text(launcher.Version) + ")"
	}
	return p.reportRow(Good.Render(MarkGood), "Launcher", value, LauncherRole+"; "+launcher.Source)
}

func (p Page) scanRow(report doctor.Report) string {
	scan := report.Scan
	if scan == nil && report.Outcome.ScanFailure != nil {
		return p.reportRow(Bad.Render(MarkBad), "Scan", "no usable interpreter", "")
	}
	if scan == nil {
		reason := "the project has no environment, so it follows the launcher"
		if report.Outcome.ConfigProblem != nil {
			reason = "the broken config may name one"
		}
		return p.reportRow(Quiet.Render(MarkNote), "Scan", "no interpreter is chosen", reason)
	}
	value, mark := p.Path(scan.Python), Quiet.Render(MarkNote)
	if scan.Version != "" {
		value, mark = fmt.Sprintf("%s  (Python %s, %s)", value, Text(scan.Version), counted(scan.Packages, "package")), Good.Render(MarkGood)
	}
	return p.reportRow(mark, "Scan", value, "has the libraries to describe; "+scan.Source)
}

func (p Page) proofRow(report doctor.Report) string {
	proof := report.Proof
	if proof == nil {
		return p.reportRow(Quiet.Render(MarkNote), "Proof", "no connection", "")
	}
	connected := "connected, " + counted(len(proof.Tools), "tool")
	if proof.Library == "" {
		return p.reportRow(Quiet.Render(MarkNote), "Proof", connected+", scan not proven", "")
	}
	return p.reportRow(Good.Render(MarkGood), "Proof", connected+", scanned "+Text(proof.Library+" "+proof.Version), "")
}

func (p Page) commands(commands []doctor.Ran) string {
	var out strings.Builder
	out.WriteString(Heading.Render("Commands run") + "\n")
	for _, ran := range commands {
		fmt.Fprintf(&out, "%7.2f s  %s  %s\n", ran.Seconds, Text(ran.Command), Quiet.Render("("+ran.Status+")"))
	}
	return out.String()
}

func verdict(report doctor.Report) string {
	switch {
	case !report.OK:
		return Bad.Render("lcp needs repair: " + tally(report) + ".")
	case report.Count(doctor.Warning) > 0:
		return Warn.Render("lcp works, with " + tally(report) + ".")
	}
	return Good.Render("lcp works.")
}

func tally(report doctor.Report) string {
	var parts []string
	for _, severity := range []doctor.Severity{doctor.Error, doctor.Warning} {
		if n := report.Count(severity); n > 0 {
			parts = append(parts, counted(n, string(severity)))
		}
	}
	return strings.Join(parts, " and ")
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
