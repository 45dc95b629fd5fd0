package doctor

import (
	"context"

	"lcp-configure/probe"
	"lcp-configure/probe/proof"
	"lcp-configure/probe/resolver"
)

// launch chooses a launcher as serve does, and keeps its server for the proof.
func launch(ctx context.Context, e *Evidence) {
	options := probe.LaunchOptions{Patience: e.options.Patience, Timeout: e.options.Timeout}
	outcome := probe.Outcome{ConfigProblem: e.ConfigProblem()}
	e.progress.done(StageConfig, outcome.ConfigProblem == nil, "")
	if outcome.ConfigProblem == nil {
		e.progress.begin(StageScan, "")
		e.server, outcome = probe.Launch(ctx, e.Survey, withProgress(e, options), starter(e))
	}
	e.record(ctx, outcome)
	if outcome.ConfigProblem == nil {
		e.progress.done(StageScan, e.scanFailure == nil, "")
	}
	if outcome.ConfigProblem != nil || outcome.ScanFailure != nil {
		e.launcher, e.passedOver = e.Pick(ctx, options) // the one that would start after the fix
		return
	}
	e.progress.done(StageHandshake, outcome.Plan != nil, "")
	if outcome.Plan != nil && e.launcher.Version == "" { // the files in uv's cache do not show it
		*e.launcher, _ = e.ProbeLauncher(ctx, *e.launcher)
	}
}

func withProgress(e *Evidence, options probe.LaunchOptions) probe.LaunchOptions {
	options.Report = func(event probe.Event) {
		if event.State == probe.Probing {
			e.progress.done(StageScan, true, "")
			e.progress.begin(StageHandshake, e.show(event.Launcher.Label()...))
		}
	}
	return options
}

// starter leaves out a registry that is not to be asked.
func starter(e *Evidence) probe.Starter[*resolver.Session] {
	return func(ctx context.Context, plan probe.Plan) (*resolver.Session, *probe.Failure) {
		if !mayRequest(ctx, e) {
			plan.Options.Registries = nil
		}
		return proof.Start(ctx, plan)
	}
}
