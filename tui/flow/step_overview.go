package flow

import (
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/locate"
	"lcp-configure/tui/render"
)

// overviewStep is the first screen: doctor's verdict, the next actions, and then what was found.
type overviewStep struct{}

func (overviewStep) start(s *session) Msg {
	s.project.probe(s.project.survey, s.project.survey.Launchers, s.project.listedInterpreters())
	for _, sub := range s.project.subProjects {
		if sub.Scan != nil {
			s.project.probe(s.project.survey, nil, []probe.Interpreter{*sub.Scan})
		}
	}
	return nil
}

func (overviewStep) update(s *session, msg Msg) Msg { return openOnLibrary(s, msg) }

func (overviewStep) screen(s *session) Screen {
	d := s.project.diagnosis
	found := []Section{
		candidateList("Launchers", "what can run lcp", launcherRows(s), "lcp is not installed"),
		candidateList("Scan interpreters", "whose libraries it describes", scanRows(s), "no Python in the project or on PATH"),
	}
	if n := len(s.project.subProjects); n > 0 {
		found[1] = Section{Heading: "Scan interpreters", About: "for " + count(n, "sub-project"), Rows: subProjectRows(s)}
	}
	screen := Screen{Phase: PhaseOverview, Retry: probeAgain, showsRoles: true, hasVerdict: d != nil}
	screen.Busy = busyProbing(slices.Concat(found[0].Rows, found[1].Rows))
	if d != nil {
		screen.Sections = verdict(s, d)
	} else {
		screen.Busy = "Checking with a real connection"
		screen.Sections = []Section{{Rows: []Row{{State: Probing, Label: screen.Busy}}}}
		if outsideProject(s) {
			screen.Sections = append(screen.Sections, Section{Whole: true, Text: func(p render.Page) string { return notAProject(s, p) }})
		}
	}
	screen.Sections = slices.Concat(screen.Sections, []Section{{Rows: nextActions(s)}}, found)
	return screen
}

func launcherRows(s *session) (rows []Row) {
	var downloaders []probe.Launcher
	for _, l := range s.project.survey.Launchers {
		switch {
		case l.Origin == probe.FromDownload:
			downloaders = append(downloaders, l)
		case l.Origin == probe.FromProject && l.Flaw != nil && l.Flaw.Kind == probe.NotInstalled && len(s.project.subProjects) > 0:
			// Fifty rows would say that an environment has no lcp, as none needs to.
		default:
			rows = append(rows, markInUse(launcherRow(s, l), s.project.isLaunched(l)))
		}
	}
	if len(downloaders) > 0 {
		rows = append(rows, downloadersRow(s, downloaders))
	}
	return rows
}

// downloadersRow stands for all the ways in which uv and pipx can fetch lcp. It takes the state of the one that matters most.
func downloadersRow(s *session, launchers []probe.Launcher) Row {
	var rows []Row
	var tools []string
	for _, l := range launchers {
		rows = append(rows, markInUse(launcherRow(s, l), s.project.isLaunched(l)))
		tools = append(tools, strings.Replace(strings.TrimSuffix(filepath.Base(l.Argv[0]), ".exe"), "uvx", "uv", 1))
	}
	order := []State{Works, Probing, Waiting, Fails, NeedsApproval, Idle}
	row := slices.MinFunc(rows, func(a, b Row) int { return slices.Index(order, a.State) - slices.Index(order, b.State) })
	if i := slices.IndexFunc(rows, func(row Row) bool { return row.InUse }); i >= 0 {
		row = rows[i]
	}
	if row.State == Idle {
		row.Note = "would have to download lcp"
	}
	row.Label, row.IsPath = strings.Join(unique(tools, strings.Clone), " or "), true
	row.Detail = func(page render.Page) (out string) {
		for _, each := range rows {
			out += page.Paragraph("", render.Text(each.Label+": "+each.Note)) + each.Detail(page) + "\n"
		}
		return out
	}
	return row
}

func scanRows(s *session) (rows []Row) {
	p := s.project
	if fault := p.survey.ScanFault; fault != nil && fault.Kind == locate.NotCreated {
		rows = append(rows, faultRow(s, "the project's own", fault))
	}
	for _, i := range p.listedInterpreters() {
		row := markInUse(interpreterRow(s, i), p.scan() != nil && p.scan().Python == i.Python)
		if p.survey.ScanFault != nil && row.State == Works && !p.survey.Project.Owns(i.Env) {
			row.State, row.Note = Idle, "not this project's"
		}
		rows = append(rows, row)
	}
	return rows
}

func subProjectRows(s *session) (rows []Row) {
	for _, sub := range s.project.subProjects {
		label := s.path(sub.Dir)
		row := Row{State: Idle, Label: label, IsPath: true, Note: "declares nothing, so a general Python"}
		switch {
		case sub.ScanFault != nil:
			row = faultRow(s, label, sub.ScanFault)
		case sub.Scan != nil:
			row = interpreterRow(s, *sub.Scan)
			python, detail := row.Label, row.Detail
			row.Label, row.Why = label, ""
			row.Detail = func(page render.Page) string { return labelled(page, "Python", python) + detail(page) }
		}
		rows = append(rows, row)
	}
	return rows
}

func faultRow(s *session, label string, fault *locate.Fault) Row {
	row := Row{State: Fails, Label: label, IsPath: true, Note: "broken"}
	if fault.Kind == locate.NotCreated {
		row.Note = "not created yet"
	}
	row.Detail = func(page render.Page) string {
		return page.Paragraph("", render.Text(s.Page(0).ShortenPaths(fault.Detail)+"."))
	}
	return row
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

func candidateList(heading, about string, rows []Row, whyEmpty string) Section {
	if len(rows) == 0 {
		rows = []Row{{State: Idle, Label: "none found", Note: whyEmpty}}
	}
	return Section{Heading: heading, About: about, Rows: rows}
}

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
