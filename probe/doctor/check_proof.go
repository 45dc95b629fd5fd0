package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/proof"
)

// defaultScanTimeout is lcp's own, in seconds.
const defaultScanTimeout = 60

var (
	noTools = Define(Kind{
		Code: "server-without-tools", Severity: Warning, Topic: TopicLauncher,
		Meaning: "The server shakes hands but does not offer lcp's tools.",
	})
	notProven = Define(Kind{
		Code: "scan-not-proven", Severity: Info, Topic: TopicScan,
		Meaning: "The server connects, but the scan environment has no small, exposed package that can prove a scan.",
	})
	wrongEnv = Define(Kind{
		Code: "scan-wrong-environment", Severity: Error, Topic: TopicScan,
		Meaning:  "A real scan shows that the server does not describe the scan interpreter's packages.",
		Silences: []Code{libraryFails.Code, resolves.Code},
	})
	scanBroken = Define(Kind{
		Code: "scan-failed", Severity: Error, Topic: TopicScan,
		Meaning:  "The server cannot scan packages that the scan interpreter imports without trouble.",
		Silences: []Code{libraryFails.Code, stdoutNoise.Code},
	})
	scanCrash = Define(Kind{
		Code: "scan-ends-server", Severity: Warning, Topic: TopicScan,
		Meaning: "Scanning a package ends the server. It is an error if no other scan succeeds.",
	})
	scanTimeout = Define(Kind{
		Code: "scan-timeout", Severity: Error, Topic: TopicScan,
		Meaning: "A scan takes longer than `scan_timeout` allows.",
	})
)

func init() { register(phaseFull, checkServer) }

// checkServer is the proof, and then all else that needs the server, in the order of its calls.
func checkServer(ctx context.Context, e *Evidence) []Finding {
	if e.server == nil {
		return checkLibrary(ctx, e)
	}
	found := checkStartNoise(ctx, e)
	e.progress.begin(StageTools, "")
	listing, cancel := context.WithTimeout(ctx, e.timeout())
	defer cancel()
	tools, failure := e.server.Tools(listing)
	e.progress.done(StageTools, failure == nil, strconv.Itoa(len(tools)))
	if failure != nil {
		message := sentence(e.show(e.launcher.Label()...) + " shakes hands, but does not serve lcp: " + failure.Summary)
		f := noTools.Found(message, installFix(e), failureOutput(e, failure)...)
		return append(found, withConfiguredLauncherRemoved(e, f).as(Error))
	}
	e.proof = &proof.Result{Tools: tools}
	return slices.Concat(found, proveScan(ctx, e), checkLibrary(ctx, e), checkShadows(e))
}

// proveScan tries a few packages, since one may fail for reasons of its own.
func proveScan(ctx context.Context, e *Evidence) (found []Finding) {
	var failed []proof.Scan
	for _, name := range proofCandidates(e) {
		e.progress.begin(StageRealScan, name)
		t := e.server.Scan(ctx, e.installed(), name, e.timeout())
		found = append(found, checkImportNoise(e, name)...)
		if t.Matches() && t.Source == "scan" {
			e.proof.Library, e.proof.Version = t.Name, t.Version
			e.progress.done(StageRealScan, true, t.Name+" "+t.Version)
			return append(found, crashFindings(e, failed, Warning)...)
		}
		if scannedElsewhere(ctx, e, t) { // the next package may be in both environments
			e.progress.done(StageRealScan, false, "")
			return append(found, wrongEnvironment(e, t))
		}
		failed = append(failed, t)
	}
	causes := explainFailedScans(ctx, e, failed)
	if slices.ContainsFunc(causes, Finding.isError) {
		e.progress.done(StageRealScan, false, "")
	} else {
		e.progress.send(StageRealScan, probe.Waiting, "not proven")
	}
	return append(found, causes...)
}

func proofCandidates(e *Evidence) []string {
	if e.python == nil {
		return nil
	}
	return e.installed().ProofPackages(e.Settings.Expose, e.launcher.Env.SitePackages())
}

// explainFailedScans tells a fault of the set-up from the packages' own.
func explainFailedScans(ctx context.Context, e *Evidence, failed []proof.Scan) []Finding {
	var evidence []string
	for _, t := range failed {
		evidence = append(evidence, t.String())
	}
	for _, t := range failed {
		if f, atFault := setupFault(ctx, e, t); atFault {
			f.Evidence = evidence
			return []Finding{f}
		}
	}
	if crashes := crashFindings(e, failed, Error); len(crashes) > 0 {
		return crashes
	}
	reason := "the scan environment has no small, exposed package to try"
	switch {
	case len(failed) > 0:
		reason = "each package that was tried has trouble of its own"
	case e.python == nil:
		reason = "the files do not say which Python the server runs on"
	}
	return []Finding{notProven.Found("The server connects, but its scan is not proven: "+reason+".", nil, evidence...)}
}

func scannedElsewhere(ctx context.Context, e *Evidence, t proof.Scan) bool {
	if !t.WrongEnvironment(e.python) || e.launcher.Form != probe.Wrapper && locate.SameEnv(e.launcher.Env, e.scan.Env) {
		return false
	}
	return t.Loaded() || tryImport(ctx, e, t.Name, e.timeout()).finished()
}

func wrongEnvironment(e *Evidence, t proof.Scan) Finding {
	message := fmt.Sprintf("The server does not describe the packages of %s: "+
		"its launcher runs another Python, and does not pass on --scan-python.", e.show(e.scan.Python))
	return withConfiguredLauncherRemoved(e, wrongEnv.Found(message, installFix(e), t.String()))
}

// withConfiguredLauncherRemoved replaces the fix, if the launcher at fault is a configured one.
func withConfiguredLauncherRemoved(e *Evidence, f Finding) Finding {
	if e.launcher.Key == "" {
		return f
	}
	return withKeyRemoved(e, f, e.launcher.Key)
}

// setupFault finds the set-up at fault if the server fails where the scan interpreter itself does not.
func setupFault(ctx context.Context, e *Evidence, t proof.Scan) (f Finding, atFault bool) {
	switch {
	case t.TimedOut() && e.Settings.ScanTimeout > 0:
		return longerTimeout(e, t.Name), true
	case t.Refusal == "" || t.TimedOut() || !tryImport(ctx, e, t.Name, e.timeout()).clean():
		return f, false
	}
	message := fmt.Sprintf("The server cannot scan %s, though %s imports it.", t.Name, e.show(e.scan.Python))
	if e.python.Noise != "" {
		return scanBroken.Found(message+" That Python prints as it starts, which spoils the scan's output.", noiseFix(e.python)), true
	}
	return withConfiguredLauncherRemoved(e, scanBroken.Found(message, upgradeFix(e))), true
}

func longerTimeout(e *Evidence, name string) Finding {
	allowed := cmp.Or(e.Settings.ScanTimeout, defaultScanTimeout)
	f := scanTimeout.Found(fmt.Sprintf("The scan of %s takes longer than the %g s that scan_timeout allows.", name, allowed), nil)
	return withRemedy(e, f.on(config.KeyScanTimeout), set(config.KeyScanTimeout, strconv.Itoa(int(max(2*allowed, 2*defaultScanTimeout)))))
}

func crashFindings(e *Evidence, failed []proof.Scan, severity Severity) (found []Finding) {
	for _, t := range failed {
		if t.Failure != nil && t.Failure.Kind != probe.Silent {
			found = append(found, crashFinding(e, t.Name, t.Failure).as(severity))
		}
	}
	return found
}

func crashFinding(e *Evidence, name string, failure *probe.Failure) Finding {
	message := fmt.Sprintf("Scanning %s ends the server (%s). lcp 2 and later scan in a process of their own, "+
		"and survive that.", name, failure.Run.Status)
	return scanCrash.Found(message, upgradeFix(e))
}
