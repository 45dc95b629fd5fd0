package flow

import (
	"context"
	"slices"

	"lcp-configure/config"
	"lcp-configure/plugin/client"
	"lcp-configure/plugin/project"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/library"
	"lcp-configure/probe/repair"
	"lcp-configure/probe/resolver"
	"lcp-configure/probe/trust"
)

// diagnosis is doctor's report, and what can be done about it.
type diagnosis struct {
	report       doctor.Report
	passedOver   map[string]probed // the launchers that doctor could not start
	pending      []trust.Pending
	plan         project.Plan
	installs     []project.Step
	rebuildScope config.Scope // of the active file, if it cannot be parsed
	reconnect    string       // how a client that starts lcp takes up a change; empty if none does
	declared     []string     // the import names of the direct dependencies, if all are known
	dependencies []string     // those that warm would scan
}

// diagnose sends doctor.Progress, and returns a *diagnosis.
func diagnose(survey *probe.Survey, library string, tried []project.StepID) task {
	return func(ctx context.Context, send func(Msg)) Msg {
		progress := func(p doctor.Progress) { send(p) }
		report := project.Diagnose(ctx, survey, doctor.Options{Library: library, Progress: progress})
		d := &diagnosis{
			report: report, passedOver: map[string]probed{}, pending: project.PendingApprovals(ctx, survey),
			plan: project.NewPlan(survey, report, tried), installs: project.InstallSteps(survey, report),
			rebuildScope: rebuildScope(survey), reconnect: howToReconnect(survey),
		}
		for _, attempt := range report.Outcome.PassedOver {
			event := probe.Event{Role: probe.RoleLauncher, State: probe.Failed, Launcher: attempt.Launcher, Failure: attempt.Failure}
			d.passedOver[launcherID(attempt.Launcher)] = launcherProbed(attempt.Launcher, event)
		}
		if report.OK && report.Outcome.Plan != nil {
			d.dependencies = resolver.Dependencies(ctx, *report.Outcome.Plan)
			if names, err := project.DeclaredImports(ctx, survey); err == nil {
				d.declared = names
			}
		}
		return d
	}
}

func howToReconnect(survey *probe.Survey) string {
	for _, status := range client.List(survey.Host, survey.Dir) {
		switch {
		case !status.StartsLCP():
		case status.Name == "claude-code":
			return "In Claude Code, run /mcp and reconnect lcp."
		default:
			return "In " + status.Client.Title + ", restart the lcp server."
		}
	}
	return ""
}

// explain is the cause of a candidate's failure, from the same evidence as the report.
func (d *diagnosis) explain(p probed) doctor.Finding {
	if p.Role == probe.RoleScan {
		return d.report.ExplainInterpreter(p.interpreter, p.Failure)
	}
	return d.report.ExplainLauncher(probe.Attempt{Launcher: p.Launcher, Failure: p.Failure})
}

// problems are the findings that call for action, errors first.
func problems(report doctor.Report) []doctor.Finding {
	return slices.Concat(
		filter(report.Findings, func(f doctor.Finding) bool { return f.Severity == doctor.Error }),
		filter(report.Findings, func(f doctor.Finding) bool { return f.Severity == doctor.Warning }))
}

func rebuildScope(survey *probe.Survey) config.Scope {
	if survey.ConfigProblem() == nil {
		return ""
	}
	scope := defaultScope(survey, survey.Config.Active.Scope == config.ScopeGlobal)
	if change, err := repair.Begin(survey, scope); err != nil || !change.Draft.NeedsRebuild() {
		return ""
	}
	return scope
}

// fileProblems checks one config file, which need not be the active one.
func fileProblems(p *projectState, file *config.File) []doctor.Finding {
	alone := *p.survey
	alone.Config = config.Lookup{Active: file}
	return problems(doctor.CheckConfig(p.ctx, &alone))
}

// probed is the latest state of one candidate's probe.
type probed struct {
	probe.Event
	id          string
	packages    []*library.Distribution
	interpreter probe.Interpreter // for probe.RoleScan
	harmless    bool              // it failed as it does in any working set-up
}

func (p probed) pending() *trust.Pending {
	if p.Failure == nil {
		return nil
	}
	return p.Failure.Pending
}

// probeCandidates sends a probed for every change in a candidate's state.
func probeCandidates(survey *probe.Survey, launchers []probe.Launcher, interpreters []probe.Interpreter) task {
	return func(ctx context.Context, send func(Msg)) Msg {
		subset := *survey // a copy shares the survey's cache of probes
		subset.Launchers, subset.Interpreters = launchers, interpreters
		subset.ProbeAll(ctx, func(event probe.Event) {
			if event.Role == probe.RoleLauncher {
				send(launcherProbed(launchers[event.Index], event))
			} else {
				send(interpreterProbed(interpreters[event.Index], event))
			}
		})
		return nil
	}
}

func launcherProbed(l probe.Launcher, event probe.Event) probed {
	result := probed{Event: event, id: launcherID(l)}
	if event.Failure == nil {
		return result
	}
	kind := event.Failure.Kind
	lacksLCP := kind == probe.NotInstalled && l.Form == probe.Module && l.Origin != probe.FromConfig
	result.harmless = lacksLCP || kind == probe.NotFetched || kind == probe.NotCached
	return result
}

func interpreterProbed(i probe.Interpreter, event probe.Event) probed {
	result := probed{Event: event, id: i.Python, interpreter: i}
	if event.Python != nil {
		result.packages = event.Python.Packages()
	}
	return result
}
