package doctor

import (
	"context"
	"fmt"

	"lcp-configure/config/shell"
	"lcp-configure/probe"
	"lcp-configure/probe/locate"
)

func init() {
	register(phaseFull, checkDrift)
	register(phaseFull, checkFallback)
	register(phaseFull, checkSubProjects)
}

var (
	envDrift = Define(Kind{
		Code: "env-drift", Severity: Warning, Topic: TopicScan,
		Meaning: "The scan environment lacks a dependency of the project, or holds another version than the lock or the manifest asks for.",
	})
	envFallback = Define(Kind{
		Code: "env-fallback", Severity: Info, Topic: TopicScan,
		Meaning: "The project has no environment of its own, so another that holds its dependencies is scanned.",
	})
	noProject = Define(Kind{
		Code: "no-project-environment", Severity: Info, Topic: TopicScan,
		Meaning: "The folder declares no dependencies and has no environment, so a general one is scanned.",
	})
	subProject = Define(Kind{
		Code: "sub-project", Severity: Info, Topic: TopicScan,
		Meaning: "One of the folder's several projects, and the environment that answers for it.",
	})
)

// maxMismatches bounds those that one finding names.
const maxMismatches = 5

func checkDrift(_ context.Context, e *Evidence) []Finding {
	if e.scanFailure != nil || len(e.Project.SubProjects) > 0 {
		return nil
	}
	return driftFindings(e, e.Survey, "")
}

func driftFindings(e *Evidence, survey *probe.Survey, prefix string) []Finding {
	drift := survey.Drift()
	if drift == nil {
		return nil
	}
	scan, first := survey.Scan, append(drift.Drifted, drift.Missing...)[0]
	message := fmt.Sprintf("%s%s does not match %s: it %s. lcp describes what is installed.",
		prefix, e.show(scan.Root), e.show(first.File), drift.Summary(maxMismatches))
	if drift.Sync == nil { // nothing is installed into a system's Python
		if scan.Key != "" && survey == e.Survey {
			return []Finding{withKeyRemoved(e, envDrift.Found(message, nil), scan.Key)}
		}
		return []Finding{envDrift.Found(message, Rerun{})} // to choose another
	}
	return []Finding{envDrift.Found(message, RunScript{Label: "Sync the environment", Script: drift.Sync, FullPaths: true})}
}

func checkFallback(_ context.Context, e *Evidence) []Finding {
	project := e.Project
	switch {
	case e.scan == nil || e.scan.Origin == probe.FromConfig || project.Own != nil || len(project.SubProjects) > 0:
		return nil
	case project.FallbackFits || project.MainCheckout != "":
		message := fmt.Sprintf("%s has no environment of its own, so lcp describes %s (%s).",
			e.show(project.Root), e.show(e.scan.Python), e.scan.Source)
		return []Finding{envFallback.Found(message, nil)}
	}
	message := "No environment belongs to " + e.show(e.Dir) + ", so lcp describes a general one."
	switch {
	case project.HasNotebooks():
		message += " Its notebooks may run on a kernel with other packages: activate that environment, or set scan_python to it."
	case !project.IsPython:
		message += " Nothing here looks like a Python project; name one with --project."
	}
	return []Finding{noProject.Found(message, nil)}
}

// checkSubProjects gives each sub-project one finding. A fault is a warning, as it fails only that one's lookups.
func checkSubProjects(ctx context.Context, e *Evidence) (found []Finding) {
	for _, project := range e.Project.SubProjects {
		sub := e.Sub(project.Dir)
		prefix := "Sub-project " + e.show(project.Dir) + ": "
		switch drift := driftFindings(e, sub, prefix); {
		case sub.ScanFault != nil && sub.ScanFault == e.ScanFault: // already an error
		case sub.ScanFault != nil:
			found = append(found, faultFinding(e, prefix, sub.ScanFault).as(Warning))
		case len(drift) > 0:
			if request := sub.PendingScan(ctx); request != nil { // a sync would run it
				drift = []Finding{awaitingApproval(e, *request)}
			}
			found = append(found, drift...)
		case sub.Scan != nil:
			found = append(found, subProject.Found(prefix+"lcp describes "+e.show(sub.Scan.Python)+".", nil))
		default:
			found = append(found, subProject.Found(prefix+"it declares no dependencies, so lcp describes a general Python.", nil))
		}
	}
	return found
}

func faultFinding(e *Evidence, prefix string, fault *locate.Fault) Finding {
	message := sentence(prefix + fault.Detail)
	if fault.RepairDeletes {
		message += " The fix deletes it with its packages, and may use another version of Python."
	}
	return faultKinds[fault.Kind].Found(message, RepairEnvironment(fault, installFix(e)))
}

// installScript installs a library for the scan. A system's Python that was only found is left alone: the folder gets an environment.
func installScript(e *Evidence, name string) shell.Script {
	if e.scan.Layout == locate.BaseInstall && !e.ScanIsOwn() && e.Host.CanBeProject(e.Dir) {
		return e.Project.CreateWith(e.Host, name)
	}
	return e.installer().Requirement(e.scan.Env, false, name)
}
