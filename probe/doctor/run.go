package doctor

import (
	"context"
	"slices"
	"sync"
	"time"

	"lcp-configure/probe"
)

// Options say how far a diagnosis goes.
type Options struct {
	// Library is one to explain: whether it resolves and, if not, why.
	Library string
	// Offline makes no request.
	Offline bool
	// Verbose adds mere detail, and every command that was run.
	Verbose bool
	// Checks are run side by side with the rest.
	Checks []Check
	// Progress, if set, is called from several goroutines.
	Progress func(Progress)
	// Patience replaces the 8 s for which a silent candidate holds up the next.
	Patience time.Duration
	// Timeout replaces the time after which a silent server or registry is given up.
	Timeout time.Duration
}

// A Check looks for causes that need no server.
type Check func(ctx context.Context, survey *probe.Survey) []Finding

// Run diagnoses a survey, which may be of an unwritten draft, and ends in the proof.
func Run(ctx context.Context, survey *probe.Survey, options Options) Report {
	var log commandLog
	if options.Verbose {
		ctx = log.attach(ctx, survey.Host.OS)
	}
	e := &exam{Survey: survey, options: options}
	alongside := slices.Clone(options.Checks)
	for _, check := range checks[aside] {
		alongside = append(alongside, func(ctx context.Context, _ *probe.Survey) []Finding { return check(ctx, e) })
	}
	results := make([][]Finding, len(alongside))
	var running sync.WaitGroup
	for i, check := range alongside {
		running.Go(func() { results[i] = check(ctx, survey) })
	}

	e.launch(ctx)
	found := e.run(ctx, ofFile, ofLaunch, inDepth)
	if e.server != nil {
		_ = e.server.Close()
	}
	running.Wait()
	report := e.report(append(found, slices.Concat(results...)...))
	report.OK = report.OK && ctx.Err() == nil
	report.Commands = log.commands
	return report
}

// CheckConfig checks the config file alone, and runs nothing. It is for CI, so
// a warning counts against it too.
func CheckConfig(ctx context.Context, survey *probe.Survey) Report {
	e := &exam{Survey: survey}
	report := e.report(e.run(ctx, ofFile))
	report.OK = report.OK && report.Count(Warning) == 0
	return report
}

// Explain gives the findings for a launch that has happened. It starts no
// server and makes no request.
func Explain(ctx context.Context, survey *probe.Survey, outcome probe.Outcome) []Finding {
	e := &exam{Survey: survey}
	e.learn(ctx, outcome)
	return settle(e.run(ctx, ofFile, ofLaunch), false)
}

// ExplainLauncher gives the cause behind one launcher's failure.
func ExplainLauncher(_ context.Context, survey *probe.Survey, attempt probe.Attempt) Finding {
	e := &exam{Survey: survey, passedOver: []probe.Attempt{attempt}}
	return e.launcherCause(attempt).masked()
}

// ExplainInterpreter gives the cause behind one interpreter's failure.
func ExplainInterpreter(_ context.Context, survey *probe.Survey, interpreter probe.Interpreter, failure *probe.Failure) Finding {
	e := &exam{Survey: survey}
	return e.scanCause(interpreter, failure).masked()
}
