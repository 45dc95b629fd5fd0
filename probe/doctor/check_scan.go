package doctor

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe"
	"lcp-configure/probe/locate"
)

func init() {
	register(ofLaunch, checkScanFailure)
	register(ofLaunch, checkScanChoice)
}

var faultKinds = map[locate.FaultKind]Kind{
	locate.NotCreated:    TopicScan.define("env-not-created", Error, "The project's manager has not made its environment yet."),
	locate.BaseDeleted:   TopicScan.define("env-base-deleted", Error, "The Python that a virtualenv was made from is gone."),
	locate.BaseUpgraded:  TopicScan.define("env-base-upgraded", Error, "The Python that a virtualenv was made from is now another version, which does not see its packages."),
	locate.NoInterpreter: TopicScan.define("env-no-interpreter", Error, "An environment has no interpreter that can run."),
	locate.DanglingLink:  TopicScan.define("env-dangling-link", Error, "The link to the project's environment leads nowhere."),
	locate.OtherMachine:  TopicScan.define("env-other-machine", Error, "An environment was made on another system and cannot run here. The fix leaves it alone."),
	locate.Ambiguous:     TopicScan.define("env-ambiguous", Error, "Several sub-projects have environments, and nothing says which to scan."),
}

var (
	scanMissing  = TopicScan.define("scan-python-missing", Error, "The configured scan interpreter does not exist. No other is guessed.")
	scanFailed   = TopicScan.define("scan-python-failed", Error, "The scan interpreter crashes, hangs or is not Python.")
	scanTooOld   = TopicScan.define("scan-python-too-old", Warning, "On Python 3.8 and 3.9 a scan silently loses symbols. Before 3.8 it fails, which is an error.", scanBroken, libraryFails, notProven)
	scansAnother = TopicScan.define("python-overrides-project", Error, "`python` also chooses the scan interpreter, so lcp would describe another environment than the project's own.",
		pythonLacksLCP, scanTooOld, notProven, elsewhere, notInstalled, exposeAbsent, preloadAbsent)
)

func checkScanFailure(_ context.Context, e *exam) []Finding {
	switch {
	case e.scanFailure == nil:
		return nil
	case e.scan == nil:
		return []Finding{e.environmentCause(e.scanFailure.Fault, "")}
	}
	return []Finding{e.scanCause(*e.scan, e.scanFailure)}
}

func (e *exam) scanCause(scan probe.Interpreter, failure *probe.Failure) Finding {
	name := fmt.Sprintf("The scan interpreter %s (%s)", e.show(scan.Python), scan.Source)
	gone := !host.Exists(scan.Python) && !host.Exists(filepath.Join(scan.Root, "pyvenv.cfg"))
	var f Finding
	switch {
	case failure.Kind == probe.Untrusted:
		f = e.awaitingApproval(*failure.Hold).on(scan.Key).as(Error)
		f.Topic = TopicScan
		return f
	case failure.Kind == probe.NotExecutable:
		f = notExecutable.Found(name+" is not executable.", e.shell("chmod", "+x", scan.Python)).on(scan.Key).as(Error)
		f.Topic = TopicScan
		return f
	case gone && e.Project.Fault != nil && e.Project.Fault.Path == scan.Root:
		return e.environmentCause(e.Project.Fault, "")
	case gone:
		f = scanMissing.Found(name+" does not exist.", "")
	case failure.Kind == probe.BrokenEnv:
		return e.environmentCause(failure.Fault, scan.Key)
	default:
		f = scanFailed.Found(sentence(name+" does not run as Python: "+failure.Summary), "", e.transcript(failure)...)
	}
	if scan.Key != "" {
		return e.without(f, scan.Key)
	}
	f.Fix = e.self() // to choose another
	return f
}

func (e *exam) environmentCause(fault *locate.Fault, key config.Key) Finding {
	for _, env := range e.Project.Envs { // a configured path does not say which manager would refill it
		if env.Fault != nil && env.Fault.Path == fault.Path {
			fault = env.Fault
		}
	}
	f := faultKinds[fault.Kind].Found(sentence(fault.Detail), cmp.Or(fault.Repair.Line(e.Host.OS), e.installFix())).on(key)
	switch {
	case fault.Kind == locate.Ambiguous && len(e.Project.Rivals) > 0:
		return e.remediedAsIs(f, set(config.KeyScanPython, e.Project.Rivals[0].Python))
	case key != "" && (fault.Repair == nil || fault.Kind == locate.OtherMachine):
		return e.without(f, key)
	}
	return f
}

func checkScanChoice(_ context.Context, e *exam) (found []Finding) {
	if e.python == nil {
		return nil
	}
	own := e.Project.Own
	foreign := own != nil && !e.isProjects(e.scan.Env)
	if foreign && e.scan.Key == config.KeyPython {
		f := scansAnother.Found(fmt.Sprintf(`"python" also chooses the scan interpreter, so lcp would describe the libraries of %s and not those of the project's %s. `+
			`Say which is meant with "scan_python".`, e.show(e.scan.Python), e.show(own.Python)), "")
		return []Finding{e.remedied(f.on(config.KeyPython), set(config.KeyScanPython, own.Python))}
	}
	if probe.PythonAtLeast(e.python.Version, 3, 10) {
		return nil
	}
	name := fmt.Sprintf("The scan interpreter %s is Python %s", e.show(e.scan.Python), e.python.Version)
	const advice = " Rebuild the environment on Python 3.10 or later, or choose another."
	f := scanTooOld.Found(name+", on which scans silently lose constants and re-exports."+advice, e.self())
	if !probe.PythonAtLeast(e.python.Version, 3, 8) {
		f = scanTooOld.Found(name+", on which every scan fails."+advice, e.self()).as(Error)
	}
	if foreign && e.scan.Key != "" && !tooOldForLCP(*own) {
		f = e.without(f, e.scan.Key)
	}
	return []Finding{f}
}
