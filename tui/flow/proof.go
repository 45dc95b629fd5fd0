package flow

import (
	"lcp-configure/probe/doctor"
	"lcp-configure/tui/render"
)

// prove reads the files again, and has doctor try them for real.
func (w *Wizard) prove() {
	w.plan = plan{}
	w.lookAgain()
	w.restart(w.proof)
}

func (w *Wizard) proof() func() Screen {
	return func() Screen {
		screen := Screen{Step: StepSave, Retry: w.prove, showsRoles: true, Back: func() { w.restart(w.overview) }}
		report := w.look.report
		if report == nil {
			var stages []Row
			for _, stage := range doctor.Stages {
				progress := w.look.stages[stage]
				stages = append(stages, Row{State: stateOf(progress.State), Label: stage.String(), Note: progress.Detail})
			}
			screen.Title, screen.Sections = "Does it work?", []Section{{Rows: stages}}
			screen.Busy = "Proving it with a real connection"
			return screen
		}
		screen.Title, screen.verdict = w.outcome(*report), true
		screen.Sections = []Section{{Text: func(p render.Page) string { return p.Roles(*report) + "\n" + causes(p, report.Findings) }}}
		if report.OK {
			screen.Sections = append(screen.Sections, say(nextInClaudeCode))
		}
		screen.Sections = append(screen.Sections, choices(w.waysOn()...))
		return screen
	}
}

func (w *Wizard) outcome(report doctor.Report) string {
	switch saved := len(w.result.saved) > 0; {
	case report.OK && saved:
		return "Saved. lcp works: " + proven(report)
	case report.OK:
		return "lcp works: " + proven(report)
	case saved:
		return "Saved, but a problem remains."
	}
	return "A problem remains."
}
