package cli

import (
	"context"
	"slices"

	"lcp-configure/config"
	"lcp-configure/plugin/project"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/repair"
	"lcp-configure/tui/render"
)

// The kinds of change that --sync and --install make.
const (
	editSynced    config.EditKind = "synced"
	editInstalled config.EditKind = "installed"
)

// syncEnvironments runs the plan's environment steps up to the first that fails. It deletes no environment.
func (o configureOptions) syncEnvironments(ctx context.Context, survey *probe.Survey, result *scriptedReport) []doctor.Finding {
	plan := project.NewPlan(survey, o.diagnose(ctx, survey), nil)
	for _, problem := range plan.Problems {
		if problem.MissingProgram != "" && problem.Topic == doctor.TopicScan {
			o.notef("--sync needs %s, which is not on PATH", problem.MissingProgram)
		}
	}
	for _, step := range plan.StepsOf(project.StepEnvironment) {
		if step.Risk != "" {
			o.notef("--sync deletes no environment; to rebuild this one, run: %s", step.Script.Line(o.shell()))
		} else if err := o.runStep(ctx, step, editSynced, result); err != nil {
			return []doctor.Finding{repair.SyncFailed(step.Fix, err)}
		}
	}
	return nil
}

// installLCP runs the plan's install, which is never into the project's own environment, and looks again.
func (o configureOptions) installLCP(ctx context.Context, survey *probe.Survey, result *scriptedReport) []doctor.Finding {
	all := project.InstallSteps(survey, result.Report)
	steps := append(project.NewPlan(survey, result.Report, nil).StepsOf(project.StepInstall), all...)
	steps = slices.DeleteFunc(steps, project.Step.InstallsIntoProject)
	if len(steps) == 0 {
		o.notef("--install needs uv, pipx or Python 3.10 or newer, and an lcp that works from outside the project's environment")
		return nil
	}
	if err := o.runStep(ctx, steps[0], editInstalled, result); err != nil {
		return []doctor.Finding{repair.InstallFailed(steps[0].Fix, err)}
	}
	if !o.dryRun {
		result.Report = o.diagnose(ctx, project.Open(survey.Host, survey.Dir))
	}
	return nil
}

// runStep runs a step with its output on stderr, or in a dry run names it, and records the change.
func (o configureOptions) runStep(ctx context.Context, step project.Step, kind config.EditKind, result *scriptedReport) error {
	edit := config.Edit{Kind: kind, What: step.Label, New: step.Script.Line(o.shell())}
	if o.dryRun {
		o.say("Dry run: this would run " + render.Text(edit.New) + "\n")
	} else if err := step.Run(ctx, o.Err); err != nil {
		return err
	}
	result.Changes = append(result.Changes, edit)
	return nil
}
