package doctor

import (
	"context"
	"fmt"
	"slices"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/locate"
)

func init() {
	register(ofLaunch, checkLaunchers)
	register(ofLaunch, checkChosenLauncher)
}

var (
	noLCP = Define(Kind{
		Code: "lcp-not-found", Severity: Error, Topic: TopicLauncher,
		Meaning: "No working lcp was found.",
	})
	wouldDownload = Define(Kind{
		Code: "lcp-would-download", Severity: Error, Topic: TopicLauncher,
		Meaning: "No installed lcp works, so `serve` would download one. That can outlast the client's timeout, and doctor cannot check it.",
	})
	offPath = Define(Kind{
		Code: "lcp-off-path", Severity: Info, Topic: TopicLauncher, Detail: true,
		Meaning: "lcp is installed by pipx or uv but is not on PATH, as is usual under a desktop client. It is found anyway.",
	})
	oldInScanEnv = Define(Kind{
		Code: "lcp-without-scan-flags", Severity: Info, Topic: TopicLauncher, Detail: true,
		Meaning: "This lcp has no scan flags, but runs in the scan environment and so does without. It is a warning if `scan_timeout` is lost.",
	})
)

// checkLaunchers explains those that were passed over, and says so if none is left.
func checkLaunchers(_ context.Context, e *exam) (found []Finding) {
	if !e.triedLaunchers() {
		return nil
	}
	var explained []probe.Attempt
	for _, attempt := range e.passedOver {
		if e.isNews(attempt) && !slices.ContainsFunc(explained, func(earlier probe.Attempt) bool { return sameFault(earlier, attempt) }) {
			explained = append(explained, attempt)
			found = append(found, e.launcherCause(attempt).as(e.weigh(attempt)))
		}
	}
	if e.launcher != nil {
		return found
	}
	missing := e.noLauncher()
	// A fix that only drops a setting leaves no lcp to fall back on; any other yields one.
	repairable := slices.ContainsFunc(found, func(f Finding) bool { return f.Remedy == nil })
	// A broken environment may hold the lcp that is wanted.
	repairable = repairable || e.scanFailure != nil && slices.ContainsFunc(e.passedOver, e.holdsLCP)
	switch {
	case !repairable:
		return append(found, missing)
	case missing.Code == wouldDownload.Code:
		missing.Evidence = nil
		return append(found, missing.as(Info))
	}
	return found
}

func (e *exam) holdsLCP(attempt probe.Attempt) bool {
	_, installed := locate.Installed(attempt.Launcher.Env.SitePackages(), "lcp")
	return e.followsFromScan(attempt) && (installed || attempt.Launcher.Form == probe.Script)
}

// isNews is false of what happens in any sound set-up, and of what the scan interpreter's failure explains.
func (e *exam) isNews(attempt probe.Attempt) bool {
	l := attempt.Launcher
	switch attempt.Failure.Kind {
	case probe.NotFetched, probe.NotCached:
		return false
	case probe.NotInstalled:
		if l.Form == probe.Module && l.Origin != probe.FromConfig {
			return false
		}
	}
	return !e.followsFromScan(attempt) && (l.Form != probe.Cached || attempt.Failure.Kind == probe.TooOld)
}

func (e *exam) followsFromScan(attempt probe.Attempt) bool {
	if e.scanFailure == nil {
		return false
	}
	failure := attempt.Failure
	return failure.Path == e.scanFailure.Path && failure.Kind == e.scanFailure.Kind || e.scan != nil && attempt.Launcher.Env.Python == e.scan.Python
}

// sameFault holds for an environment's script and its "-m lcp", and for the ways to download.
func sameFault(a, b probe.Attempt) bool {
	downloads := a.Launcher.Origin == probe.FromDownload && b.Launcher.Origin == probe.FromDownload
	return a.Failure.Kind == b.Failure.Kind && (downloads || locate.SameEnv(a.Launcher.Env, b.Launcher.Env))
}

// weigh says how much it matters that a launcher was passed over.
func (e *exam) weigh(attempt probe.Attempt) Severity {
	origin, kind := attempt.Launcher.Origin, attempt.Failure.Kind
	switch {
	case e.launcher == nil:
		return Error
	case origin == probe.FromConfig, origin == probe.FromProject && kind != probe.TooOld, kind == probe.Silent:
		return Warning
	}
	return Info
}

func (e *exam) noLauncher() Finding {
	var tried []string
	for _, attempt := range e.passedOver {
		if attempt.Failure.Kind != probe.NotFetched && !e.isNews(attempt) {
			tried = append(tried, e.show(attempt.Launcher.Label()...)+": "+attempt.Failure.Summary)
		}
	}
	if l, found := (probe.Outcome{PassedOver: e.passedOver}).WouldDownload(); found {
		return wouldDownload.Found(fmt.Sprintf("No installed lcp works here, so serve would download one with %s. That needs the network, "+
			"can outlast the client's timeout, and cannot be checked from here.", e.show(l.Argv[0])), e.installFix(), tried...)
	}
	f := noLCP.Found("No working lcp was found in the project's environments, on PATH, or among the tools of pipx and uv.", e.installFix(), tried...)
	// With neither uv nor pipx it takes two long commands, which --install runs.
	if installs := e.installs(); len(installs) > 0 && !installs[0].InProject && len(installs[0].Commands) > 1 {
		f.Message += ` The fix runs "pip install lcp" in a virtualenv of lcp-configure's own.`
		f.Fix = e.self("--non-interactive", "--install")
	}
	return f
}

func checkChosenLauncher(_ context.Context, e *exam) (found []Finding) {
	plan := e.outcome.Plan
	if plan == nil {
		return nil
	}
	l := plan.Launcher
	if l.Origin == probe.FromTool {
		fix := e.shell("pipx", "ensurepath")
		if l.Env.Manager == locate.UVTool {
			fix = e.shell("uv", "tool", "update-shell")
		}
		found = append(found, offPath.Found(e.show(l.Argv[0])+" is not on PATH. serve finds it anyway; a client that runs lcp by name does not.", fix))
	}
	if plan.Old {
		f := oldInScanEnv.Found("lcp "+l.Version+" has no --scan-python or --scan-timeout. It runs in the scan environment, so it describes the right libraries.", e.upgradeFix())
		if e.Settings.ScanTimeout > 0 {
			f.Message += " But scan_timeout has no effect: scans have no time limit."
			f = f.on(config.KeyScanTimeout).as(Warning)
		}
		found = append(found, f)
	}
	return found
}
