package project

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/resolver"
)

// Warm scans libraries ahead of the agent: those named or, with none, the project's direct
// dependencies that are installed and exposed. The outcome has no plan if no server starts.
// Reports come from several goroutines.
func Warm(ctx context.Context, survey *probe.Survey, names []string, report func(scan resolver.Scan, total int)) ([]resolver.Scan, probe.Outcome) {
	if len(survey.Project.SubProjects) > 0 {
		return warmSubProjects(ctx, survey, names, report)
	}
	session, outcome := probe.Launch(ctx, survey, probe.LaunchOptions{}, resolver.Starter(resolver.Options{}))
	if outcome.Plan == nil {
		return nil, outcome
	}
	if len(names) == 0 {
		names = resolver.Dependencies(ctx, session.Plan)
	}
	return resolver.Warm(ctx, session, names, runtime.NumCPU(), func(scan resolver.Scan) { report(scan, len(names)) }), outcome
}

// warmSubProjects scans each named library wherever it is installed. A dry run makes each plan,
// so that a sub-project whose scans are all stored starts no server.
func warmSubProjects(
	ctx context.Context, root *probe.Survey, names []string, report func(resolver.Scan, int),
) (scans []resolver.Scan, first probe.Outcome) {
	var plans []probe.Plan
	var wanted [][]string
	total := 0
	for _, project := range root.Project.SubProjects {
		sub := root.Sub(project.Dir)
		_, outcome := probe.Launch(ctx, sub, probe.LaunchOptions{}, sub.Rehearse)
		if first.Plan == nil {
			first = outcome
		}
		if outcome.Plan == nil {
			scans = append(scans, resolver.Scan{SubProject: sub.Dir, Cause: firstCause(ctx, sub, outcome), Done: true})
			continue
		}
		own := resolver.Dependencies(ctx, *outcome.Plan)
		if len(names) > 0 {
			own = resolver.Present(ctx, *outcome.Plan, names)
		}
		plans, wanted, total = append(plans, *outcome.Plan), append(wanted, own), total+len(own)
	}
	for i, plan := range plans {
		session := resolver.NewSession(ctx, plan, resolver.Options{})
		for _, scan := range resolver.Warm(ctx, session, wanted[i], runtime.NumCPU(), func(scan resolver.Scan) { report(scan, total) }) {
			scan.SubProject = plan.Survey().Dir
			scans = append(scans, scan)
		}
	}
	slices.SortStableFunc(scans, func(a, b resolver.Scan) int { return strings.Compare(a.SubProject, b.SubProject) })
	for _, name := range names {
		if !slices.ContainsFunc(scans, func(scan resolver.Scan) bool { return scan.Name == name }) {
			scans = append(scans, resolver.Scan{Name: name, Library: name, Cause: "It is not installed in any sub-project.", Done: true})
		}
	}
	return scans, first
}

func firstCause(ctx context.Context, survey *probe.Survey, outcome probe.Outcome) string {
	for _, finding := range doctor.Explain(ctx, survey, outcome) {
		if finding.Severity == doctor.Error {
			return finding.Message + " Fix: " + finding.FixLine
		}
	}
	return "Its server does not start."
}
