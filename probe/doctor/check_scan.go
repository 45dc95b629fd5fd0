package doctor

import (
	"context"
	"fmt"
	"path/filepath"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe"
	"lcp-configure/probe/install"
	"lcp-configure/probe/locate"
)

func init() {
	register(phaseLaunch, checkScanFailure)
	register(phaseLaunch, checkScanChoice)
}

var faultKinds = map[locate.FaultKind]Kind{
	locate.NotCreated: Define(Kind{
		Code: "env-not-created", Severity: Error, Topic: TopicScan,
		Meaning: "The project declares dependencies or has a manager's files, and no environment exists or fits.",
	}),
	locate.BaseDeleted: Define(Kind{
		Code: "env-base-deleted", Severity: Error, Topic: TopicScan,
		Meaning: "The Python that a virtualenv was made from is gone.",
	}),
	locate.BaseUpgraded: Define(Kind{
		Code: "env-base-upgraded", Severity: Error, Topic: TopicScan,
		Meaning: "The Python that a virtualenv was made from is now another version, which does not see its packages.",
	}),
	locate.NoInterpreter: Define(Kind{
		Code: "env-no-interpreter", Severity: Error, Topic: TopicScan,
		Meaning: "An environment has no interpreter that can run.",
	}),
	locate.DanglingLink: Define(Kind{
		Code: "env-dangling-link", Severity: Error, Topic: TopicScan,
		Meaning: "The link to the project's environment leads nowhere.",
	}),
	locate.OtherMachine: Define(Kind{
		Code: "env-other-machine", Severity: Error, Topic: TopicScan,
		Meaning: "An environment was made on another system and cannot run here. The fix leaves it alone.",
	}),
}

var (
	scanMissing = Define(Kind{
		Code: "scan-python-missing", Severity: Error, Topic: TopicScan,
		Meaning: "The configured scan interpreter does not exist. No other is guessed.",
	})
	scanFailed = Define(Kind{
		Code: "scan-python-failed", Severity: Error, Topic: TopicScan,
		Meaning: "The scan interpreter crashes, hangs or is not Python.",
	})
	scanTooOld = Define(Kind{
		Code: "scan-python-too-old", Severity: Warning, Topic: TopicScan,
		Meaning:  "On Python 3.8 and 3.9 a scan silently loses symbols. Before 3.8 it fails, which is an error.",
		Silences: []Code{scanBroken.Code, libraryFails.Code, notProven.Code},
	})
	scansAnother = Define(Kind{
		Code: "python-overrides-project", Severity: Error, Topic: TopicScan,
		Meaning: "`python` also chooses the scan interpreter, so lcp would describe another environment than the project's own.",
		Silences: []Code{
			pythonLacksLCP.Code, scanTooOld.Code, notProven.Code, elsewhere.Code, notInstalled.Code, exposeAbsent.Code,
			preloadAbsent.Code,
		},
	})
)

func checkScanFailure(_ context.Context, e *Evidence) []Finding {
	switch {
	case e.scanFailure == nil:
		return nil
	case e.scan == nil:
		return []Finding{environmentCause(e, e.scanFailure.Fault, "")}
	}
	return []Finding{scanCause(e, *e.scan, e.scanFailure)}
}

func scanCause(e *Evidence, scan probe.Interpreter, failure *probe.Failure) Finding {
	name := fmt.Sprintf("The scan interpreter %s (%s)", e.show(scan.Python), scan.Source)
	gone := !host.Exists(scan.Python) && !host.Exists(filepath.Join(scan.Root, "pyvenv.cfg"))
	var f Finding
	switch {
	case failure.Kind == probe.Untrusted:
		return awaitingApproval(e, *failure.Pending).on(scan.Key).as(Error).under(TopicScan)
	case failure.Kind == probe.NotExecutable:
		fix := RunCommand("Make it executable", "chmod", "+x", scan.Python)
		return notExecutable.Found(name+" is not executable.", fix).on(scan.Key).as(Error).under(TopicScan)
	case gone && e.Project.Fault != nil && e.Project.Fault.Path == scan.Root:
		return environmentCause(e, e.Project.Fault, "")
	case gone:
		f = scanMissing.Found(name+" does not exist.", nil)
	case failure.Kind == probe.BrokenEnv:
		return environmentCause(e, failure.Fault, scan.Key)
	default:
		f = scanFailed.Found(sentence(name+" does not run as Python: "+failure.Summary), nil, failureOutput(e, failure)...)
	}
	if scan.Key != "" {
		return withKeyRemoved(e, f, scan.Key)
	}
	return f.with(recreate(e, scan.Env, ""))
}

// recreate is the fix that makes the project's virtualenv again. For any other environment, the wizard chooses another.
func recreate(e *Evidence, env locate.Env, python string) Fix {
	script := e.Project.Recreate(e.Host, env, python)
	if script == nil {
		return Rerun{}
	}
	return RepairEnvironment(&locate.Fault{Repair: script, RepairDeletes: true}, nil)
}

// newerPythonFix rebuilds the scan environment on a Python of this machine that lcp can scan.
func newerPythonFix(e *Evidence) Fix {
	for _, base := range locate.PathPythons(e.Host) {
		if base.Fault == nil && base.Layout == locate.BaseInstall && base.Version != "" && !install.PythonTooOld(base) {
			return recreate(e, e.scan.Env, base.Python)
		}
	}
	return Rerun{}
}

func environmentCause(e *Evidence, fault *locate.Fault, key config.Key) Finding {
	for _, env := range e.Project.Envs { // a configured path does not say which manager would refill it
		if env.Fault != nil && env.Fault.Path == fault.Path {
			fault = env.Fault
		}
	}
	f := faultFinding(e, "", fault).on(key)
	if key != "" && (fault.Repair == nil || fault.Kind == locate.OtherMachine) {
		return withKeyRemoved(e, f, key)
	}
	return f
}

func checkScanChoice(_ context.Context, e *Evidence) (found []Finding) {
	if e.python == nil {
		return nil
	}
	own := e.Project.Own
	foreign := own != nil && !e.Project.Owns(e.scan.Env)
	if foreign && e.scan.Key == config.KeyPython {
		f := scansAnother.Found(fmt.Sprintf(`"python" also chooses the scan interpreter, so lcp would describe the libraries of %s `+
			`and not those of the project's %s. `+
			`Say which is meant with "scan_python".`, e.show(e.scan.Python), e.show(own.Python)), nil)
		return []Finding{withRemedy(e, f.on(config.KeyPython), set(config.KeyScanPython, own.Python))}
	}
	if probe.PythonAtLeast(e.python.Version, 3, 10) {
		return nil
	}
	name := fmt.Sprintf("The scan interpreter %s is Python %s", e.show(e.scan.Python), e.python.Version)
	const advice = " Rebuild the environment on Python 3.10 or later, or choose another."
	fix := newerPythonFix(e)
	f := scanTooOld.Found(name+", on which scans silently lose constants and re-exports."+advice, fix)
	if !probe.PythonAtLeast(e.python.Version, 3, 8) {
		f = scanTooOld.Found(name+", on which every scan fails."+advice, fix).as(Error)
	}
	if foreign && e.scan.Key != "" && !install.PythonTooOld(*own) {
		f = withKeyRemoved(e, f, e.scan.Key)
	}
	return []Finding{f}
}
