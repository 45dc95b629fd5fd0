package flow

import (
	"slices"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/doctor/repair"
	"lcp-configure/tui/render"
)

const howRolesDiffer = "A launcher runs lcp; a scan interpreter has the libraries."

// overview is the first screen: what was found, doctor's verdict, and the way on.
func (w *Wizard) overview() func() Screen {
	survey := w.look.survey
	w.probe(survey, survey.Launchers, survey.Interpreters)
	return func() Screen {
		screen := Screen{Step: StepOverview, Retry: w.startOver, showsRoles: true, Sections: []Section{explain(howRolesDiffer), w.launchersFound(), w.interpretersFound()}}
		screen.Busy, screen.verdict = busyWith(screen.Rows()), w.look.report != nil
		screen.Sections = append(screen.Sections, Section{Text: w.verdict})
		if !screen.verdict {
			screen.Busy = "Checking with a real connection"
			screen.Sections = append(screen.Sections, choices(Row{State: Probing, Label: screen.Busy}))
		}
		ways := w.waysOn()
		if report := w.look.report; report != nil && slices.ContainsFunc(problems(*report), isLong) {
			ways = append(ways, Row{Label: "The full report", Detail: func(p render.Page) string { return p.Report(*report) }})
		}
		screen.Sections = append(screen.Sections, choices(ways...))
		return screen
	}
}

func (w *Wizard) launchersFound() Section {
	list := Section{Heading: "Launchers"}
	for _, l := range w.look.survey.Launchers {
		list.Rows = append(list.Rows, marked(w.launcherRow(l), w.isLaunched(l)))
	}
	return orNone(list, "lcp is not installed, and neither is uv or pipx")
}

func (w *Wizard) interpretersFound() Section {
	list, scan := Section{Heading: "Scan interpreters"}, w.scanned()
	for _, i := range w.look.listed {
		list.Rows = append(list.Rows, marked(w.interpreterRow(i), scan != nil && scan.Python == i.Python))
	}
	return orNone(list, "there is no Python in the project or on PATH")
}

// marked keeps the reason for the chosen candidate only; the others' are in their details.
func marked(row Row, chosen bool) Row {
	if row.InUse, row.Why = chosen, "chosen: "+row.Why; !chosen {
		row.Why = ""
	}
	return row
}

func orNone(list Section, why string) Section {
	if len(list.Rows) == 0 {
		list.Rows = []Row{{State: Idle, Label: "none found", Note: why}}
	}
	return list
}

func (w *Wizard) verdict(p render.Page) (out string) {
	if w.outsideProject() {
		out = warn(p, "The folder "+w.here()+" is not a Python project.")
	}
	report := w.look.report
	if report == nil {
		return out
	}
	found := problems(*report)
	out += causes(p, w.brief(found))
	switch {
	case !report.OK:
		return out
	case w.rivals() > 0:
		out += warn(p, count(w.rivals(), "environment")+" have an equal claim to this project.") + good(p, "lcp works with the first: "+proven(*report))
	case len(found) > 0 || w.outsideProject():
		out += good(p, "lcp works all the same: "+proven(*report))
	case isProven(*report):
		out += good(p, "All is well: "+proven(*report))
	default:
		out += good(p, "No fault was found: "+proven(*report))
	}
	aboutLibrary := func(f doctor.Finding) bool { return f.Severity == doctor.Info && f.Topic == doctor.TopicLibraries }
	if i := slices.IndexFunc(report.Findings, aboutLibrary); i >= 0 && w.options.Library != "" {
		out += causes(p, report.Findings[i:i+1])
	}
	return out
}

// isLong holds for evidence that would crowd the lists out. The full report has it.
func isLong(finding doctor.Finding) bool { return len(finding.Evidence) > 2 }

// brief leaves out long evidence, and the fixes that are among the choices.
func (w *Wizard) brief(findings []doctor.Finding) []doctor.Finding {
	offered := []string{w.look.trustCommand}
	if installs := w.look.installs; len(installs) > 0 && repair.NeedsInstall(w.look.report.Outcome) {
		offered = append(offered, installs[0].Line(w.options.Host.OS))
	}
	findings = slices.Clone(findings)
	for i, finding := range findings {
		if isLong(finding) {
			findings[i].Evidence = nil
		}
		if slices.Contains(offered, finding.Fix) {
			findings[i].Fix = ""
		}
	}
	return findings
}

func isProven(report doctor.Report) bool { return report.Proof != nil && report.Proof.Library != "" }

func proven(report doctor.Report) string {
	if isProven(report) {
		return "a real scan found " + report.Proof.Library + " " + report.Proof.Version + "."
	}
	return "the server answers, but no scan was proven."
}

func (w *Wizard) outsideProject() bool {
	return !w.options.Global && defaultScope(w.look.survey, false) == config.ScopeGlobal
}

// here names the project folder, which Page.Path shows from the home folder.
func (w *Wizard) here() string { return w.path(w.options.Dir) }

// rivals counts the environments with an equal claim, unless the config has settled it.
func (w *Wizard) rivals() int {
	survey := w.look.survey
	if len(survey.Project.Rivals) == 0 || survey.Scan != nil && survey.Scan.Origin == probe.FromConfig {
		return 0
	}
	if survey.Project.Own != nil {
		return len(survey.Project.Rivals) + 1
	}
	return len(survey.Project.Rivals)
}
