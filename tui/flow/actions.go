package flow

import (
	"fmt"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/plugin/project"
	"lcp-configure/probe/doctor"
)

const recommended = "recommended"

// nextActions are the choices under the verdict. The first is the default.
func nextActions(s *session) []Row {
	var elsewhere []Row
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
	last := []Row{{Label: "Go through every setting", Key: KeySettings, Choose: sequence{f, open{fileStep{}}}}}
	d := s.project.diagnosis
	if d == nil { // an early Enter is meant for the verdict, so the settings are not the default
		return append(defaultFirst(elsewhere...), last...)
	}
	if n := len(d.plan.Problems); n > 1 {
		last = slices.Insert(last, 0, Row{Label: fmt.Sprintf("See the %d problems", n), Choose: open{problemsStep{}}})
	} else if n == 1 && hasDetail(d.plan.Problems[0]) {
		last = slices.Insert(last, 0, Row{Label: "See the problem in full", Choose: open{problemsStep{}}})
	}
	lead, others := repairChoices(s, d)
	if len(lead) == 0 && len(d.declared) > 0 && !slices.Equal(d.declared, slices.Sorted(slices.Values(s.project.survey.Settings.Expose))) {
		row := remedyRow(s, doctor.Remedy{Set: []doctor.Setting{{Key: config.KeyExpose, Values: d.declared}}})
		row.Label, row.Key = "Expose only the declared dependencies", KeyExpose
		others = append(others, row)
	}
	if len(lead) > 0 {
		lead[0].Note = recommended
	}
	var rows []Row
	switch {
	case d.report.OK && len(d.plan.Problems) == 0 && len(elsewhere) > 0:
		rows = slices.Concat(elsewhere, finishChoices(s, d), withoutNotes(lead), others, last)
	case d.report.OK:
		rows = slices.Concat(lead, elsewhere, finishChoices(s, d), others, last)
	case len(lead) == 0: // the next move is the person's
		rows = slices.Concat([]Row{{Label: "Check again", Choose: startOver}}, others, elsewhere, last)
	default:
		rows = slices.Concat(lead, others, elsewhere, last)
	}
	return defaultFirst(unique(rows, func(row Row) string { return row.Label })...)
}

func withoutNotes(rows []Row) []Row {
	for i := range rows {
		rows[i].Note = ""
	}
	return rows
}

// finishChoices lead with the scan of the dependencies once this run has set something up.
func finishChoices(s *session, d *diagnosis) []Row {
	finish := Row{Label: "Finish", Choose: Quit{}}
	if len(d.dependencies) == 0 || d.plan.Recommended() {
		return []Row{finish}
	}
	warm := Row{Label: "Finish, and scan the dependencies now", Choose: Quit{warm: true}}
	if s.result.hasSetUp() {
		warm.Why = "so that the agent's first lookups do not wait"
		return []Row{warm, finish}
	}
	return []Row{finish, warm}
}

// repairChoices are the plan and the fixes of the first problem. Only one that addresses the first error leads.
func repairChoices(s *session, d *diagnosis) (lead, others []Row) {
	plan := d.plan
	var first project.Problem
	if len(plan.Problems) > 0 {
		first = plan.Problems[0]
	}
	if tied := s.project.tiedEnvironments(); tied > 0 {
		choose := sequence{form{scope: config.ScopeProject, single: true}, askScan}
		row := Row{Label: fmt.Sprintf("Choose among the %d environments", tied), Choose: choose}
		if d.report.OK || first.Topic == doctor.TopicScan {
			lead = append(lead, row)
		} else {
			others = append(others, row)
		}
	}
	if !first.Planned {
		fixes, fallbacks := problemChoices(s, d, first)
		if _, approves := first.Fix.(doctor.Approve); first.Severity == doctor.Error || approves && !plan.Recommended() {
			lead, fixes = append(lead, fixes...), nil
		}
		others = slices.Concat(others, fixes, fallbacks)
	}
	switch {
	case plan.Recommended():
		lead = append(lead, planRow(s, plan.Steps))
	case len(plan.Steps) > 0:
		others = append(others, planRow(s, plan.Steps))
	}
	if len(d.pending) > 0 {
		others = append(others, reviewRow(d))
	}
	if len(plan.StepsOf(project.StepClient)) == 0 {
		for _, step := range plan.Clients {
			others = append(others, stepRow(s, step))
		}
	}
	return lead, others
}

// problemChoices lists what should end a problem, and then what was tried or only goes around it.
func problemChoices(s *session, d *diagnosis, problem project.Problem) (fixes, fallbacks []Row) {
	if _, approves := problem.Fix.(doctor.Approve); approves && len(d.pending) > 0 {
		fixes = append(fixes, reviewRow(d))
	}
	if remedy, editsConfig := problem.Fix.(doctor.Remedy); editsConfig {
		if problem.PinsGeneralPython || slices.Contains(s.tried, project.Step{Fix: remedy}.ID()) {
			fallbacks = append(fallbacks, remedyRow(s, remedy))
		} else {
			fixes = append(fixes, remedyRow(s, remedy))
		}
	} else if d.rebuildScope != "" && problem.Topic == doctor.TopicConfig { // its allow-list is lost, and the wizard can ask for it
		ask := sequence{form{scope: d.rebuildScope, single: true}, askSave}
		fixes = append(fixes, Row{Label: remedyLabel(s, doctor.Remedy{Rebuild: true}), Choose: ask})
	}
	for _, step := range problem.Choices {
		if slices.Contains(s.tried, step.ID()) {
			fallbacks = append(fallbacks, stepRow(s, step))
		} else {
			fixes = append(fixes, stepRow(s, step))
		}
	}
	if q := questionFor(problem.Finding); q != noQuestion && problem.Code != "" {
		row := Row{Label: questionLabels[q], Choose: askToFix(s, q, problem.Finding)}
		if isWizard(problem.Fix) {
			fixes = append(fixes, row)
		} else {
			fallbacks = append(fallbacks, row)
		}
	}
	return fixes, fallbacks
}

// isWizard is true of a fix that leaves the choice to the wizard.
func isWizard(fix doctor.Fix) bool {
	rerun, reruns := fix.(doctor.Rerun)
	return reruns && len(rerun.Args) == 0
}

func reviewRow(d *diagnosis) Row {
	return Row{Label: "Review what came with the repository", Choose: open{approveStep{phase: PhaseOverview, pending: d.pending}}}
}

func remedyRow(s *session, remedy doctor.Remedy) Row {
	return Row{Label: remedyLabel(s, remedy), Choose: sequence{form{remedy: &remedy, single: true}, askSave}}
}

func remedyLabel(s *session, remedy doctor.Remedy) string {
	return s.Page(0).Remedy(remedy, s.project.survey.Config.Active)
}

func stepRow(s *session, step project.Step) Row {
	if remedy, editsConfig := step.Fix.(doctor.Remedy); editsConfig {
		return remedyRow(s, remedy)
	}
	row := Row{Label: step.Label, Choose: open{planStep{steps: []project.Step{step}}}}
	if slices.Contains(s.tried, step.ID()) {
		row.Note = "tried already"
	}
	return row
}

func planRow(s *session, steps []project.Step) Row {
	if len(steps) == 1 {
		return stepRow(s, steps[0])
	}
	var parts []string
	environments := filter(steps, func(step project.Step) bool { return step.Kind == project.StepEnvironment })
	if len(environments) > 1 {
		parts = append(parts, "set up "+count(len(environments), "environment"))
	}
	for _, step := range steps {
		if len(environments) <= 1 || step.Kind != project.StepEnvironment {
			parts = append(parts, lowerFirst(step.Label))
		}
	}
	label := fmt.Sprintf("Set it all up in %d steps", len(steps))
	return Row{Label: label, Why: strings.Join(parts, ", "), Choose: open{planStep{steps: steps}}}
}

func lowerFirst(label string) string { return strings.ToLower(label[:1]) + label[1:] }
