package flow

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/safetext"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/tui/render"
)

func (w *Wizard) launcherRow(l probe.Launcher) Row {
	c := *w.look.launchers[launcherID(l)]
	// Answering --version is not starting: doctor's attempt has the last word.
	if attempt, passedOver := w.look.passedOver[launcherID(l)]; passedOver && c.Failure == nil {
		c = attempt
	}
	row := w.row(c, w.Page(0).Argv(l.Label()), "lcp "+c.Launcher.Version, l.Source)
	if l.Origin == probe.FromDownload {
		row.IsPath, row.Label = false, filepath.Base(l.Argv[0])+" "+w.Page(0).Argv(l.Argv[1:])
	}
	if c.Failure != nil && isOrdinary(probe.Attempt{Launcher: l, Failure: c.Failure}) {
		if row.State = Idle; c.Failure.Kind == probe.NotInstalled {
			row.Note = "no lcp in this environment"
		}
	}
	return row
}

func (w *Wizard) interpreterRow(i probe.Interpreter) Row {
	c, facts := w.look.interpreters[i.Python], ""
	if c.Python != nil {
		facts = fmt.Sprintf("Python %s, %s", c.Python.Version, count(len(c.packages), "package"))
	}
	return w.row(*c, w.path(i.Python), facts, i.Source)
}

func (w *Wizard) row(c candidate, label, facts, source string) Row {
	row := Row{State: stateOf(c.State), Label: label, IsPath: true, Why: source}
	switch c.State {
	case probe.Waiting:
		row.Note = "waiting"
	case probe.Probing:
		row.Note = "probing"
	case probe.Passed:
		row.Note = facts
	case probe.Failed:
		row.Note = c.Failure.Summary
		if path := c.Failure.Path; path != "" {
			row.Note = strings.ReplaceAll(row.Note, path, w.path(path))
		}
		row.Note = strings.TrimPrefix(row.Note, label+" ")
		if row.hold = c.Failure.Hold; row.hold != nil {
			row.State = Held
		}
	}
	row.Detail = func(p render.Page) string { return fact(p, "Found as", source) + c.detail(p) }
	return row
}

func stateOf(state probe.State) State {
	return [...]State{probe.Waiting: Waiting, probe.Probing: Probing, probe.Passed: Works, probe.Failed: Fails}[state]
}

// detail gives a failure's command, its stderr and its fix.
func (c candidate) detail(p render.Page) string {
	if c.Failure == nil {
		return ""
	}
	if c.finding == nil {
		return ran(p, c.Failure)
	}
	cause := *c.finding
	if cause.Remedy = nil; c.Failure.Run != nil { // no choice stands for the remedy here, so its command line shows
		cause.Evidence = nil // it follows, in full
	}
	return "\n" + causes(p, []doctor.Finding{cause}) + "\n" + ran(p, c.Failure)
}

func ran(p render.Page, failure *probe.Failure) string {
	run := failure.Run
	if run == nil {
		return ""
	}
	argv := slices.Clone(run.Command.Argv)
	if i := slices.Index(argv, "-c"); i >= 0 && i+1 < len(argv) && strings.Contains(argv[i+1], "\n") {
		argv[i+1] = "(the probe script)"
	}
	return fact(p, "Command", safetext.Command(p.Host.OS, argv...)) + fact(p, "Ended", run.Status) + fact(p, "Stderr", strings.TrimSpace(run.Stderr))
}

func fact(p render.Page, name, value string) string {
	if value == "" {
		return ""
	}
	return p.Paragraph(render.Quiet.Render(fmt.Sprintf("%-10s", name)), render.Text(value))
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// busyWith says so while any of the rows is still being probed.
func busyWith(rows []Row) string {
	if slices.ContainsFunc(rows, func(row Row) bool { return row.State == Waiting || row.State == Probing }) {
		return "Probing"
	}
	return ""
}

// choosable lets a row be chosen unless it is known to fail. The one that is in
// the file can always stay, so that accepting every default changes nothing.
func (w *Wizard) choosable(row Row, inFile bool, choose func()) Row {
	switch {
	case inFile:
		row.Choose = choose
	case row.State == Held:
		row.Choose = func() { w.open(w.approve(w.screen().Step, *row.hold)) }
	case row.State != Fails && row.State != Idle:
		row.Choose = choose
	}
	return row
}
