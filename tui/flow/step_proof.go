package flow

import (
	"lcp-configure/probe/doctor"
	"lcp-configure/tui/render"
)

var showProof = sequence{form{}, restart{proofStep{}}}

// proofStep shows doctor's stages as they pass, and then its verdict.
type proofStep struct{}

func (proofStep) update(s *session, msg Msg) Msg { return openOnLibrary(s, msg) }

func (proofStep) screen(s *session) Screen {
	screen := Screen{Phase: PhaseSave, Retry: probeAgain, Back: restart{overviewStep{}}, showsRoles: true}
	if s.project.diagnosis == nil {
		var stages []Row
		for _, stage := range doctor.Stages {
			progress := s.project.stages[stage]
			stages = append(stages, Row{State: probeStates[progress.State], Label: stage.String(), Note: progress.Detail})
		}
		screen.Title, screen.Busy, screen.Sections = "Does it work?", "Proving it with a real connection", []Section{{Rows: stages}}
		return screen
	}
	d := s.project.diagnosis
	report := d.report
	screen.hasVerdict, screen.Options = true, nextActions(s)
	screen.Sections = []Section{{Text: func(p render.Page) string { return p.Roles(report) }}}
	if len(d.plan.Problems) > 0 {
		screen.Sections = append(problemSections(s, d), screen.Sections...)
	}
	switch {
	case report.OK && s.result.hasSaved():
		screen.Title = "Saved. lcp works: " + proofText(report)
	case report.OK:
		screen.Title = "lcp works: " + proofText(report)
	case s.result.hasSaved():
		screen.Title = "Saved, but a problem remains."
	default:
		screen.Title = "A problem remains."
	}
	if report.OK {
		screen.Sections = append(screen.Sections, Section{Whole: true, Text: paragraph("", nextAdvice(s)).Text})
	}
	return screen
}

func hasScanned(report doctor.Report) bool { return report.Proof != nil && report.Proof.Library != "" }

func proofText(report doctor.Report) string {
	if hasScanned(report) {
		return "a real scan found " + report.Proof.Library + " " + report.Proof.Version + "."
	}
	return "the server answers, but no scan was proven."
}
