package flow

import (
	"slices"

	"lcp-configure/config"
	"lcp-configure/probe/doctor"
	"lcp-configure/tui/render"
)

// overviewStep is the first screen: what was found, doctor's verdict, and the next actions.
type overviewStep struct{}

func (overviewStep) start(s *session) Msg {
	s.project.probe(s.project.survey, s.project.survey.Launchers, s.project.listedInterpreters())
	return nil
}

func (overviewStep) update(s *session, msg Msg) Msg { return openOnLibrary(s, msg) }

func (overviewStep) screen(s *session) Screen {
	p := s.project
	var launchers, interpreters []Row
	for _, l := range p.survey.Launchers {
		launchers = append(launchers, markInUse(launcherRow(s, l), p.isLaunched(l)))
	}
	for _, i := range p.listedInterpreters() {
		interpreters = append(interpreters, markInUse(interpreterRow(s, i), p.scan() != nil && p.scan().Python == i.Python))
	}
	screen := Screen{Phase: PhaseOverview, Retry: probeAgain, showsRoles: true, hasVerdict: p.diagnosis != nil, Sections: []Section{
		hint("A launcher runs lcp; a scan interpreter has the libraries."),
		candidateList("Launchers", launchers, "lcp is not installed, and neither is uv or pipx"),
		candidateList("Scan interpreters", interpreters, "there is no Python in the project or on PATH"),
		{Text: func(page render.Page) string { return verdict(s, page) }},
	}}
	screen.Busy = busyProbing(screen.Rows())
	actions := nextActions(s)
	if d := p.diagnosis; d == nil {
		screen.Busy = "Checking with a real connection"
		screen.Sections = append(screen.Sections, Section{Rows: []Row{{State: Probing, Label: screen.Busy}}})
	} else if slices.ContainsFunc(problems(d.report), hasLongEvidence) {
		actions = append(actions, Row{Label: "The full report", Detail: func(page render.Page) string { return page.Report(d.report) }})
	}
	screen.Sections = append(screen.Sections, Section{Rows: actions})
	return screen
}

// markInUse keeps the reason for the chosen candidate only; the others' are in their details.
func markInUse(row Row, inUse bool) Row {
	if inUse {
		row.InUse, row.Why = true, "chosen: "+row.Why
	} else {
		row.Why = ""
	}
	return row
}

func candidateList(heading string, rows []Row, whyEmpty string) Section {
	if len(rows) == 0 {
		rows = []Row{{State: Idle, Label: "none found", Note: whyEmpty}}
	}
	return Section{Heading: heading, Rows: rows}
}

func verdict(s *session, p render.Page) (out string) {
	if outsideProject(s) {
		out = warning(p, "The folder "+s.path(s.Dir)+" is not a Python project.")
	}
	d := s.project.diagnosis
	if d == nil {
		return out
	}
	found := problems(d.report)
	for i, finding := range found {
		if hasLongEvidence(finding) {
			found[i].Evidence = nil
		}
		if d.offersFix(finding) {
			found[i].FixLine = ""
		}
	}
	out += p.BriefFindings(found)
	conclusion := "No fault was found: "
	switch tied := s.project.tiedEnvironments(); {
	case !d.report.OK:
		return out
	case tied > 0:
		out += warning(p, count(tied, "environment")+" have an equal claim to this project.")
		conclusion = "lcp works with the first: "
	case len(found) > 0 || outsideProject(s):
		conclusion = "lcp works all the same: "
	case hasScanned(d.report):
		conclusion = "All is well: "
	}
	out += success(p, conclusion+proofText(d.report))
	aboutLibrary := func(f doctor.Finding) bool { return f.Severity == doctor.Info && f.Topic == doctor.TopicLibraries }
	if i := slices.IndexFunc(d.report.Findings, aboutLibrary); i >= 0 && s.Library != "" {
		out += p.BriefFindings(d.report.Findings[i : i+1])
	}
	return out
}

// hasLongEvidence is true of evidence that would push the lists off the screen. The full report has it.
func hasLongEvidence(finding doctor.Finding) bool { return len(finding.Evidence) > 2 }

func outsideProject(s *session) bool {
	return !s.Global && defaultScope(s.project.survey, false) == config.ScopeGlobal
}

// openOnLibrary goes to the question that makes --library resolve, on the first diagnosis with a working server.
func openOnLibrary(s *session, msg Msg) Msg {
	d, isDiagnosis := msg.(*diagnosis)
	if !isDiagnosis || s.Library == "" || s.libraryOpened || d.report.Outcome.Plan == nil {
		return nil
	}
	s.libraryOpened = true
	for _, finding := range problems(d.report) {
		if q := questionFor(finding); q != noQuestion && (finding.Severity == doctor.Error || finding.Topic == doctor.TopicLibraries) {
			return askToFix(s, q, finding)
		}
	}
	return nil
}
