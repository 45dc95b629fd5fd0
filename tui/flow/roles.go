package flow

import (
	"slices"

	"lcp-configure/probe"
)

// Role is the launcher or the scan interpreter in use, with the reason.
type Role struct{ Name, Value, Why string }

func (w *Wizard) roles() []Role {
	launcher, scan := Role{Name: "Launcher today", Value: "checking"}, Role{Name: "Scan interpreter today", Value: "checking"}
	if report := w.look.report; report != nil {
		launcher.Value, scan.Value = "none", "none"
		if report.Launcher != nil {
			launcher.Value, launcher.Why = w.Page(0).Argv(report.Launcher.Label), report.Launcher.Source
		}
	}
	if i := w.scanned(); i != nil {
		scan.Value, scan.Why = w.path(i.Python), i.Source
	}
	return []Role{launcher, scan}
}

// scanned is the scan interpreter: doctor's once it has started the server, and until then what the files say.
func (w *Wizard) scanned() *probe.Interpreter {
	if report := w.look.report; report != nil && report.Outcome.Plan != nil && report.Outcome.Plan.Scan.Python != "" {
		return &report.Outcome.Plan.Scan
	}
	return w.look.survey.Scan
}

// isLaunched reports whether doctor chose a launcher, or what its probe found behind a shim.
func (w *Wizard) isLaunched(l probe.Launcher) bool {
	report := w.look.report
	return report != nil && report.Launcher != nil &&
		(slices.Equal(report.Launcher.Argv, l.Argv) || slices.Equal(report.Launcher.Argv, w.look.launchers[launcherID(l)].Launcher.Argv))
}
