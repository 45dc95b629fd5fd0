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
	// Verbose adds the detail findings, and every command that was run.
	Verbose bool
	// Checks are run concurrently with the rest.
	Checks []Check
	// Progress, if set, is called from several goroutines.
	Progress func(Progress)
	// Patience replaces the 8 s for which a silent candidate delays the next.
	Patience time.Duration
	// Timeout replaces the time after which a silent server or registry is given up.
	Timeout time.Duration
}

// A Check looks for causes that need no server.
type Check func(ctx context.Context, survey *probe.Survey) []Finding

// phase is when a check runs, which says what it may read of the evidence.
type phase int

const (
	phaseConfig   phase = iota // the config alone; it runs nothing
	phaseLaunch                // the outcome too; serve runs these, so they are quick
	phaseFull                  // doctor only: it may list packages, run Python and call the server
	phaseParallel              // the survey and the options, while the server starts
)

var checks = map[phase][]func(context.Context, *Evidence) []Finding{}

// register adds a check. Each file registers its own, so a new check is a new file.
func register(when phase, check func(context.Context, *Evidence) []Finding) {
	checks[when] = append(checks[when], check)
}

func runChecks(ctx context.Context, e *Evidence, phases ...phase) (found []Finding) {
	for _, when := range phases {
		for _, check := range checks[when] {
			if ctx.Err() == nil {
				found = append(found, check(ctx, e)...)
			}
		}
	}
	return found
}

// Run diagnoses a survey, which may be of an unwritten draft, and ends in the proof.
func Run(ctx context.Context, survey *probe.Survey, options Options) Report {
	var log commandLog
	if options.Verbose {
		ctx = log.attach(ctx, survey.Host.OS)
	}
	e := newEvidence(survey, options)
	parallel := slices.Clone(options.Checks)
	for _, check := range checks[phaseParallel] {
		parallel = append(parallel, func(ctx context.Context, _ *probe.Survey) []Finding { return check(ctx, e) })
	}
	results := make([][]Finding, len(parallel))
	var running sync.WaitGroup
	for i, check := range parallel {
		running.Go(func() { results[i] = check(ctx, survey) })
	}

	launch(ctx, e)
	found := runChecks(ctx, e, phaseConfig, phaseLaunch, phaseFull)
	if e.server != nil {
		_ = e.server.Close()
	}
	running.Wait()
	report := newReport(e, append(found, slices.Concat(results...)...))
	report.OK = report.OK && ctx.Err() == nil
	report.Commands = log.commands
	return report
}

// CheckConfig checks the config file alone, and runs nothing. It is for CI, so
// a warning counts against it too.
func CheckConfig(ctx context.Context, survey *probe.Survey) Report {
	e := newEvidence(survey, Options{})
	report := newReport(e, runChecks(ctx, e, phaseConfig))
	report.OK = report.OK && report.Count(Warning) == 0
	return report
}

// Explain gives the findings for a launch that has happened. It starts no
// server and makes no request.
func Explain(ctx context.Context, survey *probe.Survey, outcome probe.Outcome) []Finding {
	e := newEvidence(survey, Options{})
	e.record(ctx, outcome)
	return Finalize(survey, runChecks(ctx, e, phaseConfig, phaseLaunch), false)
}
