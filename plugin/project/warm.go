package project

import (
	"context"
	"runtime"

	"lcp-configure/probe"
	"lcp-configure/probe/resolver"
)

// Warm scans libraries ahead of the agent: those named or, with none, the project's direct
// dependencies that are installed and exposed. The outcome has no plan if no server starts.
// Reports come from several goroutines.
func Warm(ctx context.Context, survey *probe.Survey, names []string, report func(scan resolver.Scan, total int)) ([]resolver.Scan, probe.Outcome) {
	session, outcome := probe.Launch(ctx, survey, probe.LaunchOptions{}, resolver.Starter(resolver.Options{}))
	if outcome.Plan == nil {
		return nil, outcome
	}
	if len(names) == 0 {
		names = resolver.Dependencies(ctx, session.Plan)
	}
	return resolver.Warm(ctx, session, names, runtime.NumCPU(), func(scan resolver.Scan) { report(scan, len(names)) }), outcome
}
