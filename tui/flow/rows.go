package flow

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/safetext"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/trust"
	"lcp-configure/tui/render"
)

var probeStates = map[probe.State]State{probe.Waiting: Waiting, probe.Probing: Probing, probe.Passed: Works, probe.Failed: Fails}

// briefFailures stand for summaries that are too long for a row. Its details have the cause.
var briefFailures = map[probe.FailureKind]string{probe.BrokenEnv: "its environment is broken", probe.TooOld: "too old"}

// launcherResult prefers doctor's failed start to a probe that only got an answer to --version.
func launcherResult(p *projectState, l probe.Launcher) probed {
	result := p.launchers[launcherID(l)]
	if p.diagnosis != nil && result.Failure == nil {
		if failed, found := p.diagnosis.passedOver[launcherID(l)]; found {
			return failed
		}
	}
	return result
}

func launcherRow(s *session, l probe.Launcher) Row {
	result := launcherResult(s.project, l)
	row := result.row(s, s.Page(0).Argv(l.Label()), "lcp "+result.Launcher.Version, l.Source)
	if l.Origin == probe.FromDownload {
		row.IsPath, row.Label = false, filepath.Base(l.Argv[0])+" "+s.Page(0).Argv(l.Argv[1:])
	}
	if result.harmless && result.Failure.Kind == probe.NotInstalled {
		row.Note = "no lcp in this environment"
	}
	return row
}

func interpreterRow(s *session, i probe.Interpreter) Row {
	result, facts := s.project.interpreters[i.Python], ""
	if result.Python != nil {
		facts = fmt.Sprintf("Python %s, %s", result.Python.Version, count(len(result.packages), "package"))
	}
	return result.row(s, s.path(i.Python), facts, i.Source)
}

func (p probed) row(s *session, label, facts, source string) Row {
	row := Row{State: probeStates[p.State], Label: label, IsPath: true, Why: source}
	row.Note = map[State]string{Waiting: "waiting", Probing: "probing", Works: facts}[row.State]
	row.Detail = func(page render.Page) string {
		return labelled(page, "Found as", source) + p.failureDetail(s.project.diagnosis, page)
	}
	if p.Failure == nil {
		return row
	}
	row.Note = p.Failure.Summary
	if path := p.Failure.Path; path != "" {
		row.Note = strings.ReplaceAll(row.Note, path, s.path(path))
	}
	row.Note = strings.TrimPrefix(row.Note, label+" ")
	if brief, known := briefFailures[p.Failure.Kind]; known {
		row.Note = brief
	}
	if p.harmless {
		row.State = Idle
	} else if p.pending() != nil {
		row.State = NeedsApproval
	}
	return row
}

// selection has the IDs of the candidate that the file names and of the default. Empty means automatic.
type selection struct {
	phase          Phase
	inFile, chosen string
}

func newSelection[T any](phase Phase, inFile, chosen []T, id func(T) string) selection {
	first := func(candidates []T) string {
		if len(candidates) == 0 {
			return ""
		}
		return id(candidates[0])
	}
	return selection{phase: phase, inFile: first(inFile), chosen: first(chosen)}
}

func (s selection) automaticRow(why string, unset answer) Row {
	return Row{Label: "Automatic", Note: "writes nothing", Why: why, Default: s.chosen == "", Choose: unset}
}

// choice lets a candidate be chosen unless it is known to fail. The file's own can always stay, so the defaults change nothing.
func (s selection) choice(row Row, id string, result probed, use answer) Row {
	row.Default = id == s.chosen
	switch {
	case id == s.inFile:
		row.Choose = answer{question: use.question}
	case result.pending() != nil:
		row.Choose = open{approveStep{phase: s.phase, pending: []trust.Pending{*result.pending()}}}
	case result.Failure == nil:
		row.Choose = use
	}
	return row
}

// failureDetail gives a failure's cause, fix, command and stderr. The first two wait for the diagnosis.
func (p probed) failureDetail(d *diagnosis, page render.Page) string {
	if p.Failure == nil || p.harmless || d == nil {
		return commandDetail(page, p.Failure)
	}
	finding := d.explain(p)
	finding.Fix = nil // no choice stands for it here, so its command line is shown
	if p.Failure.Run != nil {
		finding.Evidence = nil // it follows, in full
	}
	return "\n" + page.BriefFindings([]doctor.Finding{finding}) + "\n" + commandDetail(page, p.Failure)
}

func commandDetail(p render.Page, failure *probe.Failure) string {
	if failure == nil || failure.Run == nil {
		return ""
	}
	run := failure.Run
	argv := slices.Clone(run.Command.Argv)
	for i := 1; i < len(argv); i++ {
		if strings.Contains(argv[i], "\n") {
			argv[i] = "(the probe script)"
		}
	}
	return labelled(p, "Command", safetext.Display(p.Host.OS, argv...)) +
		labelled(p, "Ended", run.Status) + labelled(p, "Stderr", strings.TrimSpace(run.Stderr))
}

func labelled(p render.Page, name, value string) string {
	if value == "" {
		return ""
	}
	return p.Paragraph(render.Quiet.Render(fmt.Sprintf("%-10s", name)), render.Text(value))
}

// busyProbing is the Busy of a screen with these rows.
func busyProbing(rows []Row) string {
	if slices.ContainsFunc(rows, func(row Row) bool { return row.State == Waiting || row.State == Probing }) {
		return "Probing"
	}
	return ""
}

func roles(s *session) []Role {
	launcher, scan := Role{Name: "Launcher today", Value: "checking"}, Role{Name: "Scan interpreter today", Value: "checking"}
	if d := s.project.diagnosis; d != nil {
		launcher.Value, scan.Value = "none", "none"
		if chosen := d.report.Launcher; chosen != nil {
			launcher.Value, launcher.Why = s.Page(0).Argv(chosen.Label), chosen.Source
		}
	}
	if i := s.project.scan(); i != nil {
		scan.Value, scan.Why = s.path(i.Python), i.Source
	}
	return []Role{launcher, scan}
}
