package flow

import (
	"fmt"
	"slices"

	"lcp-configure/config"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/repair"
)

// nextActions are the choices under doctor's verdict, the recommended one first.
func nextActions(s *session) []Row {
	var elsewhere, followUps []Row
	if outsideProject(s) {
		global := sequence{form{scope: config.ScopeGlobal}, askLauncher}
		elsewhere = []Row{
			{Label: "Pick a project folder", Choose: open{folderStep{}}},
			{Label: "Set up the global file", Note: s.path(config.GlobalPath(s.Host)), Choose: global},
		}
	}
	f := s.form
	if f.single || f.scope == "" {
		f = form{scope: defaultScope(s.project.survey, s.Global)}
	}
	settings := []Row{{Label: "Go through every setting", Key: KeySettings, Choose: sequence{f, open{fileStep{}}}}}
	d := s.project.diagnosis
	if d == nil { // an early Enter is meant for the verdict, so the settings are not the default
		return append(defaultFirst(elsewhere...), settings...)
	}
	for _, followUp := range d.followUps {
		followUps = append(followUps, Row{Label: followUp.Label, Choose: Quit{followUp: &followUp}})
	}
	repairs, finish := repairChoices(s, d), []Row{{Label: "Finish", Choose: Quit{}}}
	if d.report.OK && s.result.hasSaved() { // what is left is optional
		return defaultFirst(slices.Concat(finish, followUps, repairs, settings)...)
	}
	if len(repairs) > 0 {
		repairs[0].Note = "recommended"
	}
	if d.report.OK {
		return defaultFirst(slices.Concat(repairs, elsewhere, finish, followUps, settings)...)
	}
	if !slices.ContainsFunc(problems(d.report), func(f doctor.Finding) bool { return f.Topic == doctor.TopicClient }) {
		followUps = nil // they would fix nothing, and connect a client to a broken server
	}
	return defaultFirst(slices.Concat(repairs, followUps, elsewhere, settings)...)
}

// repairChoices are the short ways to fix what doctor found.
func repairChoices(s *session, d *diagnosis) (rows []Row) {
	add := func(label string, msg Msg) { rows = append(rows, Row{Label: label, Choose: msg}) }
	tied := s.project.tiedEnvironments()
	if tied > 0 {
		add(fmt.Sprintf("Choose among the %d environments", tied), sequence{form{scope: config.ScopeProject, single: true}, askScan})
	}
	if len(d.holds) > 0 {
		add("Review what came with the repository", open{approveStep{phase: PhaseOverview, holds: d.holds}})
	}
	// Doctor has no remedy for a file whose allow-list is lost; the wizard can ask for it.
	if d.rebuildScope != "" && !slices.ContainsFunc(d.offers, func(offer repair.Offer) bool { return offer.Remedy.Rebuild }) {
		add(remedyLabel(s, doctor.Remedy{Rebuild: true}), sequence{form{scope: d.rebuildScope, single: true}, askSave})
	}
	rows = append(rows, remedyChoices(s, d.offers)...)
	if d.needsInstall {
		add(d.installs[0].Label, open{installStep{installs: d.installs}})
	}
	for _, finding := range problems(d.report) {
		if q := questionFor(finding); q != noQuestion && (q != askScan || tied == 0) {
			add(questionLabels[q], askToFix(s, q, finding))
			break
		}
	}
	return rows
}
