package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/locate"
)

// proofTimeout is for a handshake, or the scan of a small package.
const proofTimeout = 30 * time.Second

// defaultScanTimeout is lcp's own, in seconds.
const defaultScanTimeout = 60

var (
	noTools     = launcherKind("server-without-tools", "The server shakes hands but does not offer lcp's tools.")
	notProven   = TopicScan.define("scan-not-proven", Info, "The server connects, but the scan environment has no small, exposed package that can prove a scan.")
	wrongEnv    = TopicScan.define("scan-wrong-environment", Error, "A real scan shows that the server does not describe the scan interpreter's packages.", libraryFails, resolves)
	scanBroken  = TopicScan.define("scan-failed", Error, "The server cannot scan packages that the scan interpreter imports without trouble.", libraryFails, stdoutNoise)
	scanCrash   = TopicScan.define("scan-ends-server", Warning, "Scanning a package ends the server. It is an error if no other scan succeeds.")
	scanTimeout = TopicScan.define("scan-timeout", Error, "A scan takes longer than `scan_timeout` allows.")
)

func init() { register(inDepth, checkServer) }

// checkServer is the proof, and then all else that needs the server, in the order of its calls.
func checkServer(ctx context.Context, e *exam) []Finding {
	if e.server == nil {
		return e.checkLibrary(ctx)
	}
	found := e.startNoise(ctx)
	e.begin(StageTools, "")
	listing, cancel := context.WithTimeout(ctx, e.timeout())
	defer cancel()
	tools, failure := e.server.tools(listing)
	if !e.done(StageTools, failure == nil, strconv.Itoa(len(tools))) {
		f := noTools.Found(sentence(e.show(e.launcher.Label()...)+" shakes hands, but does not serve lcp: "+failure.Summary), e.installFix(), e.transcript(failure)...)
		return append(found, e.dropLauncher(f).as(Error))
	}
	e.proof = &Proof{Tools: tools}
	return slices.Concat(found, e.proveScan(ctx), e.checkLibrary(ctx), e.checkShadows())
}

// proveScan tries a few packages, since one may fail for reasons of its own.
func (e *exam) proveScan(ctx context.Context) (found []Finding) {
	var failed []trial
	for _, name := range e.proofCandidates() {
		e.begin(StageRealScan, name)
		t := e.server.try(ctx, e.installed(), name, e.timeout())
		found = append(found, e.importNoise(name)...)
		if t.matches() && t.source == "scan" {
			e.proof.Library, e.proof.Version = t.name, t.version
			e.done(StageRealScan, true, t.name+" "+t.version)
			return append(found, e.crashes(failed, Warning)...)
		}
		if e.scannedElsewhere(ctx, t) { // the next package may be in both environments
			e.done(StageRealScan, false, "")
			return append(found, e.wrongEnvironment(t))
		}
		failed = append(failed, t)
	}
	verdict := e.judge(ctx, failed)
	if slices.ContainsFunc(verdict, Finding.isError) {
		e.done(StageRealScan, false, "")
	} else {
		e.tell(StageRealScan, probe.Waiting, "not proven")
	}
	return append(found, verdict...)
}

func (e *exam) proofCandidates() []string {
	if e.python == nil {
		return nil
	}
	return e.installed().proofPackages(e.Settings.Expose, e.launcher.Env.SitePackages())
}

// judge tells a fault of the set-up from the packages' own.
func (e *exam) judge(ctx context.Context, failed []trial) []Finding {
	var evidence []string
	for _, t := range failed {
		evidence = append(evidence, t.String())
	}
	for _, t := range failed {
		if f, blamed := e.blame(ctx, t); blamed {
			f.Evidence = evidence
			return []Finding{f}
		}
	}
	if crashes := e.crashes(failed, Error); len(crashes) > 0 {
		return crashes
	}
	reason := "the scan environment has no small, exposed package to try"
	switch {
	case len(failed) > 0:
		reason = "each package that was tried has trouble of its own"
	case e.python == nil:
		reason = "the files do not say which Python the server runs on"
	}
	return []Finding{notProven.Found("The server connects, but its scan is not proven: "+reason+".", "", evidence...)}
}

func (e *exam) scannedElsewhere(ctx context.Context, t trial) bool {
	if !t.missed(e.python) || e.launcher.Form != probe.Wrapper && locate.SameEnv(e.launcher.Env, e.scan.Env) {
		return false
	}
	return t.loaded() || e.tryImport(ctx, t.name, e.timeout()).finished()
}

func (e *exam) wrongEnvironment(t trial) Finding {
	message := fmt.Sprintf("The server does not describe the packages of %s: its launcher runs another Python, and does not pass on --scan-python.", e.show(e.scan.Python))
	return e.dropLauncher(wrongEnv.Found(message, e.installFix(), t.String()))
}

// dropLauncher replaces the fix, if the launcher at fault is a configured one.
func (e *exam) dropLauncher(f Finding) Finding {
	if e.launcher.Key == "" {
		return f
	}
	return e.without(f, e.launcher.Key)
}

// blame finds the set-up at fault if the server fails where the scan interpreter itself does not.
func (e *exam) blame(ctx context.Context, t trial) (f Finding, blamed bool) {
	switch {
	case t.timedOut() && e.Settings.ScanTimeout > 0:
		return e.longerTimeout(t.name), true
	case t.refusal == "" || t.timedOut() || !e.tryImport(ctx, t.name, e.timeout()).clean():
		return f, false
	}
	message := fmt.Sprintf("The server cannot scan %s, though %s imports it.", t.name, e.show(e.scan.Python))
	if e.python.Noise != "" {
		return scanBroken.Found(message+" That Python prints as it starts, which spoils the scan's output.", e.noiseFix(e.python)), true
	}
	return e.dropLauncher(scanBroken.Found(message, e.upgradeFix())), true
}

func (e *exam) longerTimeout(name string) Finding {
	allowed := cmp.Or(e.Settings.ScanTimeout, defaultScanTimeout)
	f := scanTimeout.Found(fmt.Sprintf("The scan of %s takes longer than the %g s that scan_timeout allows.", name, allowed), "")
	return e.remedied(f.on(config.KeyScanTimeout), set(config.KeyScanTimeout, strconv.Itoa(int(max(2*allowed, 2*defaultScanTimeout)))))
}

func (e *exam) crashes(failed []trial, severity Severity) (found []Finding) {
	for _, t := range failed {
		if t.death != nil && t.death.Kind != probe.Silent {
			found = append(found, e.crash(t.name, t.death).as(severity))
		}
	}
	return found
}

func (e *exam) crash(name string, death *probe.Failure) Finding {
	message := fmt.Sprintf("Scanning %s ends the server (%s). lcp 2 and later scan in a process of their own, and survive that.", name, death.Run.Status)
	return scanCrash.Found(message, e.upgradeFix())
}
