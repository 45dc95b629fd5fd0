package flow

import (
	"fmt"
	"slices"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/doctor/repair"
)

// waysOn are the choices under doctor's verdict, the recommended one first.
func (w *Wizard) waysOn() []Row {
	var rows []Row
	if w.outsideProject() {
		rows = append(rows,
			Row{Label: "Pick a project folder", Choose: w.opens(w.pickFolder)},
			Row{Label: "Set up the global file", Note: w.path(config.GlobalPath(w.options.Host)), Choose: w.setUpGlobal})
	}
	everySetting := Row{Label: "Go through every setting", Key: KeySettings, Choose: w.everySetting}
	report := w.look.report
	if report == nil { // an early Enter is meant for the verdict, so it does not open the settings
		return append(first(rows), everySetting)
	}
	mends := w.mends(*report)
	settled := report.OK && len(w.result.saved) > 0 // the person has answered; what is left is optional
	if len(mends) > 0 && !settled {
		mends[0].Note = "recommended"
	}
	var followUps []Row
	for _, followUp := range w.look.followUps {
		followUps = append(followUps, Row{Label: followUp.Label, Choose: func() {
			w.result.FollowUp = &followUp
			w.Quit()
		}})
	}
	if !report.OK {
		if !slices.ContainsFunc(problems(*report), func(f doctor.Finding) bool { return f.Topic == doctor.TopicClient }) {
			followUps = nil // they would mend nothing, and connect a client to a broken server
		}
		return first(slices.Concat(mends, followUps, rows, []Row{everySetting}))
	}
	finish := []Row{{Label: "Finish", Choose: w.Quit}}
	if settled {
		return first(slices.Concat(finish, followUps, mends, []Row{everySetting}))
	}
	return first(slices.Concat(mends, rows, finish, followUps, []Row{everySetting}))
}

func first(rows []Row) []Row {
	if len(rows) > 0 {
		rows[0].Default = true
	}
	return rows
}

// mends are the short ways to put right what doctor found.
func (w *Wizard) mends(report doctor.Report) []Row {
	var rows []Row
	if rivals := w.rivals(); rivals > 0 {
		rows = append(rows, Row{Label: fmt.Sprintf("Choose among the %d environments", rivals), Choose: func() { w.mend(askScan, config.ScopeProject, nil) }})
	}
	if len(w.look.holds) > 0 {
		rows = append(rows, Row{Label: "Review what came with the repository", Choose: w.opens(w.approve(StepOverview, w.look.holds...))})
	}
	offers := repair.Offers(report)
	// Doctor has no remedy for a file whose allow-list is lost; the wizard can ask for it.
	if scope := w.look.toRebuild; scope != "" && !slices.ContainsFunc(offers, func(offer repair.Offer) bool { return offer.Remedy.Rebuild }) {
		rows = append(rows, Row{Label: doctor.Remedy{Rebuild: true}.String(), Choose: func() { w.mend(review, scope, nil) }})
	}
	rows = append(rows, w.repairs(offers)...)
	if installs := w.look.installs; len(installs) > 0 && repair.NeedsInstall(report.Outcome) {
		rows = append(rows, Row{Label: installs[0].Label, Choose: w.opens(w.confirmInstall(installs, 0))})
	}
	for _, finding := range problems(report) {
		q, found := questionFor(finding)
		if found && (q != askScan || w.rivals() == 0) {
			return append(rows, Row{Label: q.invitation(), Choose: func() { w.mend(q, w.scopeAtFault(finding), &finding) }})
		}
	}
	return rows
}

// scopeToRebuild is that of the file that wins, if it cannot be parsed.
func scopeToRebuild(survey *probe.Survey) config.Scope {
	active := survey.Config.Active
	if active == nil || active.Fatal() == nil {
		return ""
	}
	scope := defaultScope(survey, active.Scope == config.ScopeGlobal)
	if change, err := repair.Begin(survey, scope); err != nil || !change.Draft.NeedsRebuild() {
		return ""
	}
	return scope
}

// scopeAtFault is the file that holds a finding's setting, or else the usual one.
func (w *Wizard) scopeAtFault(finding doctor.Finding) config.Scope {
	survey := w.look.survey
	active := survey.Config.Active
	inGlobal := active != nil && active.Scope == config.ScopeGlobal && len(active.Settings.Values(finding.Key)) > 0
	return defaultScope(survey, w.options.Global || inGlobal)
}

func (w *Wizard) everySetting() {
	if w.plan.short || w.plan.scope == "" {
		w.plan = plan{scope: defaultScope(w.look.survey, w.options.Global)}
	}
	w.open(w.chooseFile)
}

func (w *Wizard) setUpGlobal() {
	w.plan = plan{scope: config.ScopeGlobal}
	w.ask(askLauncher)
}

// mend asks one question, and then shows the diff.
func (w *Wizard) mend(q question, scope config.Scope, cause *doctor.Finding) {
	w.plan = plan{scope: scope, short: true, cause: cause}
	w.ask(q)
}

// openOnLibrary goes to the step that makes the library resolve, unless the
// person has moved on or something must be mended first.
func (w *Wizard) openOnLibrary(report doctor.Report) {
	if w.library == "" || !w.screen().verdict || report.Outcome.Plan == nil {
		return
	}
	w.library = ""
	for _, finding := range problems(report) {
		if q, found := questionFor(finding); found && (finding.Severity == doctor.Error || finding.Topic == doctor.TopicLibraries) {
			w.mend(q, w.scopeAtFault(finding), &finding)
			return
		}
	}
}
