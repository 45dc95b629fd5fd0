package project

import (
	"context"
	"runtime"
	"slices"

	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/resolver"
)

// Warm scans libraries ahead of the agent: those named or, with none, the project's direct
// dependencies that are installed and exposed. The outcome has no plan if no server starts.
// Reports come from several goroutines.
func Warm(
	ctx context.Context, survey *probe.Survey, names []string, report func(scan resolver.Scan, total int),
) (scans []resolver.Scan, first probe.Outcome) {
	if len(survey.Project.SubProjects) == 0 {
		return warmOne(ctx, survey, func(plan probe.Plan) []string { return orDependencies(ctx, plan, names, names) }, report)
	}
	for _, project := range survey.Project.SubProjects {
		sub, earlier := survey.Sub(project.Dir), len(scans)
		wanted := func(plan probe.Plan) []string {
			return orDependencies(ctx, plan, names, resolver.Present(ctx, plan, names))
		}
		own, outcome := warmOne(ctx, sub, wanted, func(scan resolver.Scan, total int) { report(scan, earlier+total) })
		if first.Plan == nil {
			first = outcome
		}
		if outcome.Plan == nil {
			own = []resolver.Scan{{Cause: firstCause(ctx, sub, outcome), Done: true}}
		}
		for _, scan := range own {
			scan.SubProject = sub.Dir
			scans = append(scans, scan)
		}
	}
	for _, name := range names {
		if !slices.ContainsFunc(scans, func(scan resolver.Scan) bool { return scan.Name == name }) {
			scans = append(scans, resolver.Scan{Name: name, Library: name, Cause: "It is not installed in any sub-project.", Done: true})
		}
	}
	return scans, first
}

func orDependencies(ctx context.Context, plan probe.Plan, asked, wanted []string) []string {
	if len(asked) == 0 {
		return resolver.Dependencies(ctx, plan)
	}
	return wanted
}

// warmOne starts no server if every scan is stored already.
func warmOne(
	ctx context.Context, survey *probe.Survey, wanted func(probe.Plan) []string, report func(resolver.Scan, int),
) ([]resolver.Scan, probe.Outcome) {
	session, outcome := probe.Launch(ctx, survey, probe.LaunchOptions{}, func(ctx context.Context, plan probe.Plan) (*resolver.Session, *probe.Failure) {
		if resolver.AllStored(ctx, plan, wanted(plan)) {
			return resolver.NewSession(ctx, plan, resolver.Options{}), nil
		}
		return resolver.Starter(resolver.Options{})(ctx, plan)
	})
	if outcome.Plan == nil {
		return nil, outcome
	}
	names := wanted(session.Plan)
	return resolver.Warm(ctx, session, names, runtime.NumCPU(), func(scan resolver.Scan) { report(scan, len(names)) }), outcome
}

func firstCause(ctx context.Context, survey *probe.Survey, outcome probe.Outcome) string {
	for _, finding := range doctor.Explain(ctx, survey, outcome) {
		if finding.Severity == doctor.Error {
			return finding.Message + " Fix: " + finding.FixLine
		}
	}
	return "Its server does not start."
}
