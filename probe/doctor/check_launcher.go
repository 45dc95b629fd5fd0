package doctor

import (
	"context"
	"slices"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/library"
	"lcp-configure/probe/locate"
)

func init() {
	register(phaseLaunch, checkLaunchers)
	register(phaseLaunch, checkChosenLauncher)
}

var (
	noLCP = Define(Kind{
		Code: "lcp-not-found", Severity: Error, Topic: TopicLauncher,
		Meaning: "No working lcp was found.",
	})
	wouldDownload = Define(Kind{
		Code: "lcp-would-download", Severity: Error, Topic: TopicLauncher,
		Meaning: "lcp is not installed, so `serve` would download it with uv or pipx. That can outlast the client's timeout.",
	})
	offPath = Define(Kind{
		Code: "lcp-off-path", Severity: Info, Topic: TopicLauncher, Detail: true,
		Meaning: "lcp is installed by pipx or uv but is not on PATH, as is usual under a desktop client. It is found anyway.",
	})
	oldInScanEnv = Define(Kind{
		Code: "lcp-without-scan-flags", Severity: Info, Topic: TopicLauncher, Detail: true,
		Meaning: "This lcp has no scan flags, but runs in the scan environment and so does without. " +
			"It is a warning if `scan_timeout` is lost.",
	})
)

// checkLaunchers explains those that were passed over, and says so if none is left.
func checkLaunchers(_ context.Context, e *Evidence) (found []Finding) {
	if !e.triedLaunchers() {
		return nil
	}
	var explained []probe.Attempt
	for _, attempt := range e.passedOver {
		repeated := slices.ContainsFunc(explained, func(earlier probe.Attempt) bool { return sameFault(earlier, attempt) })
		if worthReporting(e, attempt) && !repeated {
			explained = append(explained, attempt)
			found = append(found, launcherCause(e, attempt).as(attemptSeverity(e, attempt)))
		}
	}
	if e.launcher != nil {
		return found
	}
	missing := noLauncher(e)
	// A fix that only drops a setting leaves no lcp to fall back on; any other yields one.
	repairable := slices.ContainsFunc(found, func(f Finding) bool {
		_, editsConfig := f.Fix.(Remedy)
		return !editsConfig
	})
	// A broken environment may hold the lcp that is wanted.
	repairable = repairable || slices.ContainsFunc(e.passedOver, func(a probe.Attempt) bool { return brokenScanHasLCP(e, a) })
	switch {
	case !repairable:
		return append(found, missing)
	case missing.Code == wouldDownload.Code:
		missing.Message, missing.Evidence = "Until that is fixed, each start tries to download lcp.", nil
		return append(found, missing.as(Info))
	}
	return found
}

func brokenScanHasLCP(e *Evidence, attempt probe.Attempt) bool {
	_, installed := library.InstalledVersion(attempt.Launcher.Env.SitePackages(), "lcp")
	return followsFromScan(e, attempt) && (installed || attempt.Launcher.Form == probe.Script)
}

// worthReporting is false of what happens in any working set-up, and of what the scan interpreter's failure explains.
func worthReporting(e *Evidence, attempt probe.Attempt) bool {
	l := attempt.Launcher
	switch attempt.Failure.Kind {
	case probe.NotFetched, probe.NotCached:
		return false
	case probe.NotInstalled:
		if l.Form == probe.Module && l.Origin != probe.FromConfig {
			return false
		}
	}
	return !followsFromScan(e, attempt) && (l.Form != probe.Cached || attempt.Failure.Kind == probe.TooOld)
}

func followsFromScan(e *Evidence, attempt probe.Attempt) bool {
	if e.scanFailure == nil {
		return false
	}
	failure := attempt.Failure
	return failure.Path == e.scanFailure.Path && failure.Kind == e.scanFailure.Kind ||
		e.scan != nil && attempt.Launcher.Env.Python == e.scan.Python
}

// sameFault holds for an environment's script and its "-m lcp", and for the ways to download.
func sameFault(a, b probe.Attempt) bool {
	downloads := a.Launcher.Origin == probe.FromDownload && b.Launcher.Origin == probe.FromDownload
	return a.Failure.Kind == b.Failure.Kind && (downloads || locate.SameEnv(a.Launcher.Env, b.Launcher.Env))
}

// attemptSeverity is the severity of a launcher's failure.
func attemptSeverity(e *Evidence, attempt probe.Attempt) Severity {
	origin, kind := attempt.Launcher.Origin, attempt.Failure.Kind
	switch {
	case e.launcher == nil:
		return Error
	case origin == probe.FromConfig, origin == probe.FromProject && kind != probe.TooOld, kind == probe.Silent:
		return Warning
	}
	return Info
}

func noLauncher(e *Evidence) Finding {
	var tried []string
	for _, attempt := range e.passedOver {
		if attempt.Launcher.Origin != probe.FromDownload && !worthReporting(e, attempt) {
			tried = append(tried, e.show(attempt.Launcher.Label()...)+": "+attempt.Failure.Summary)
		}
	}
	message := "lcp is not installed."
	if slices.ContainsFunc(e.passedOver, func(attempt probe.Attempt) bool { return worthReporting(e, attempt) }) {
		message = "No working lcp is installed."
	}
	if _, found := (probe.Outcome{PassedOver: e.passedOver}).WouldDownload(); found {
		return wouldDownload.Found(message, installFix(e), tried...)
	}
	f := noLCP.Found(message, installFix(e), tried...)
	// With neither uv nor pipx it takes two long commands, which --install runs.
	if fix, planned := f.Fix.(Install); planned && !fix.Plan.InProject && len(fix.Plan.Script) > 1 {
		f.Fix = Install{Plan: fix.Plan, AsFlag: true}
	}
	return f
}

func checkChosenLauncher(_ context.Context, e *Evidence) (found []Finding) {
	plan := e.outcome.Plan
	if plan == nil {
		return nil
	}
	l := plan.Launcher
	if l.Origin == probe.FromTool {
		fix := RunCommand("Add pipx's programs to PATH", "pipx", "ensurepath")
		if l.Env.Manager == locate.UVTool {
			fix = RunCommand("Add uv's tools to PATH", "uv", "tool", "update-shell")
		}
		found = append(found, offPath.Found(e.show(l.Argv[0])+" is not on PATH. "+
			"serve finds it anyway; a client that runs lcp by name does not.", fix))
	}
	if plan.Old {
		f := oldInScanEnv.Found("lcp "+l.Version+" has no --scan-python or --scan-timeout. "+
			"It runs in the scan environment, so it describes the right libraries.", upgradeFix(e))
		if e.Settings.ScanTimeout > 0 {
			f.Message += " But scan_timeout has no effect: scans have no time limit."
			f = f.on(config.KeyScanTimeout).as(Warning)
		}
		found = append(found, f)
	}
	return found
}
