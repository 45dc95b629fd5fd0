package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/proof"
	"lcp-configure/probe/resolver"
)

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
	tools, err := e.server.Tools(listing)
	failure, _ := errors.AsType[*probe.Failure](err)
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
		t := proof.Resolve(ctx, e.server, name, e.timeout())
		found = append(found, checkImportNoise(e, name)...)
		if t.Proves() {
			e.proof.Library, e.proof.Version = t.Name, t.Version()
			e.progress.done(StageRealScan, true, t.Name+" "+t.Version())
			return append(found, crashFindings(e, failed, Warning)...)
		}
		if t.Failed(resolver.WrongEnvironment) { // the next package may be in both environments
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
	return proof.Packages(*e.outcome.Plan, e.installed())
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
	case t.Failed(resolver.TimedOut) && e.Settings.ScanTimeout > 0:
		return longerTimeout(e, t.Name), true
	case t.Loaded() && t.Source() == resolver.FromRegistry:
		return registryStoodIn(ctx, e, t), true
	case !t.Failed(resolver.ScanFailed) || len(resolver.TryImport(ctx, *e.outcome.Plan, t.Name, e.timeout()).Stdout) > len(e.python.Noise)+1: // it prints
		return f, false
	}
	message := fmt.Sprintf("The server cannot scan %s, though %s imports it.", t.Name, e.show(e.scan.Python))
	if e.python.Noise != "" {
		return scanBroken.Found(message+" That Python prints as it starts, which spoils the scan's output.", noiseFix(e.python)), true
	}
	return withConfiguredLauncherRemoved(e, scanBroken.Found(message, upgradeFix(e))), true
}

func longerTimeout(e *Evidence, name string) Finding {
	plan := *e.outcome.Plan
	message := fmt.Sprintf("The scan of %s takes longer than the %g s that scan_timeout allows.", name, resolver.ScanTimeout(plan).Seconds())
	return withRemedy(e, scanTimeout.Found(message, nil).on(config.KeyScanTimeout), set(config.KeyScanTimeout, resolver.LongerScanTimeout(plan)))
}

func crashFindings(e *Evidence, failed []proof.Scan, severity Severity) (found []Finding) {
	for _, t := range failed {
		if t.Crash != nil && t.Crash.Run != nil && t.Crash.Kind != probe.Silent {
			found = append(found, crashFinding(e, t.Name, t.Crash).as(severity))
		}
	}
	return found
}

func crashFinding(e *Evidence, name string, failure *probe.Failure) Finding {
	message := fmt.Sprintf("Scanning %s ends the server (%s). lcp 2 and later scan in a process of their own, "+
		"and survive that.", name, failure.Run.Status)
	return scanCrash.Found(message, upgradeFix(e))
}
