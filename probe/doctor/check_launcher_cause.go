package doctor

import (
	"fmt"
	"strings"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe"
)

var (
	launcherMissing = launcherKind("launcher-missing", "The launcher does not exist, or is not a program.")
	notExecutable   = launcherKind("not-executable", "The launcher or the scan interpreter lacks its execute permission.")
	crlfScript      = launcherKind("script-crlf", "lcp's script has Windows line endings, so the system cannot start it.")
	staleScript     = launcherKind("script-moved", "lcp's script names a Python that is gone, as after moving its virtualenv.")
	copiedScript    = launcherKind("script-copied", "lcp's script was copied with its virtualenv, and would run the original's Python.")
	pythonLacksLCP  = launcherKind("python-lacks-lcp", "`python` names an interpreter that has no lcp, or is too old to take it.")
	impostor        = launcherKind("launcher-not-lcp", "The launcher is some other program.")
	tooOld          = launcherKind("lcp-too-old", "This lcp lacks a flag that the start needs. Without `--scan-python` it would describe the wrong environment.")
	silent          = launcherKind("launcher-silent", "The launcher does not answer in time.")
	holdsOutput     = launcherKind("launcher-holds-output", "A wrapper answers `--version` but not the handshake, as when it holds the server's output until exit.")
	downloadFailed  = launcherKind("download-failed", "lcp could not be downloaded: there is no network, or a proxy intercepts TLS.")
)

// launcherCause names what is behind a launcher's failure. Files come before
// messages: a moved virtualenv, a deleted Python and CRLF all give the same error.
func (e *exam) launcherCause(attempt probe.Attempt) Finding {
	l, failure := attempt.Launcher, attempt.Failure
	name := e.show(l.Label()...)
	if l.Key != "" {
		name += " (" + l.Source + ")"
	}
	found := func(kind Kind, cause, fix string) Finding {
		return kind.Found(sentence(name+" "+cause), fix, e.transcript(failure)...).on(l.Key)
	}
	var f Finding
	switch failure.Kind {
	case probe.Missing, probe.NotAProgram:
		return e.replace(found(launcherMissing, "cannot run: "+failure.Summary, ""), l)
	case probe.NotExecutable:
		f = found(notExecutable, "is not executable", e.shell("chmod", "+x", failure.Path))
	case probe.CRLFScript:
		f = found(crlfScript, "cannot run: "+failure.Summary, e.shell("perl", "-pi", "-e", `s/\r$//`, host.RealPath(failure.Path)))
	case probe.StaleScript:
		f = found(staleScript, "cannot run: "+failure.Summary+", so its environment was moved or deleted", e.repairFix(attempt))
	case probe.CopiedScript:
		f = found(copiedScript, "is not used: "+failure.Summary, e.repairFix(attempt))
	case probe.BrokenEnv:
		f = e.environmentCause(failure.Fault, l.Key)
		f.Message, f.Topic = name+" cannot run: "+f.Message, TopicLauncher
		if e.belongsElsewhere(l.Env) {
			return e.avoid(f, l)
		}
	case probe.Untrusted:
		f = e.awaitingApproval(*failure.Hold).on(l.Key)
	case probe.Impostor:
		return e.replace(found(impostor, "is not lcp: it "+failure.Summary, ""), l)
	case probe.TooOld:
		f = found(tooOld, e.tooOldCause(attempt), e.repairFix(attempt))
		f.Evidence = nil // the usage text adds nothing
	case probe.Silent:
		if l.Form == probe.Wrapper && l.Version != "" {
			return e.replace(found(holdsOutput, "answers --version but not the handshake ("+failure.Summary+"); a wrapper must pass stdin and stdout straight through", ""), l)
		}
		return e.replace(found(silent, "hangs: "+failure.Summary+", which delays every start", ""), l)
	case probe.NotFetched, probe.NotCached:
		f = found(wouldDownload, "would have to download lcp", e.installFix())
	case probe.Unreachable:
		f = found(downloadFailed, "could not download lcp: "+failure.Summary, e.installFix())
	case probe.NotInstalled, probe.Crashed:
		if l.Form == probe.Module && failure.Kind == probe.NotInstalled {
			return e.lacksLCP(l)
		}
		kind, cause, fix := e.crashCause(attempt)
		if f = found(kind, cause, fix); fix == "" {
			return e.replace(f, l)
		}
	}
	return f
}

// avoid gives the fix that stops trying a launcher in an environment which is not ours to repair.
func (e *exam) avoid(f Finding, l probe.Launcher) Finding {
	if l.Origin != probe.FromActive {
		return e.replace(f, l)
	}
	_, f.Fix = e.deactivation(l.Env)
	return f
}

// replace gives the fix that gets past a launcher which cannot be repaired.
func (e *exam) replace(f Finding, l probe.Launcher) Finding {
	switch {
	case l.Key != "":
		return e.without(f, l.Key)
	case e.launcher != nil && e.launcher.Form != probe.Module && e.launcher.Origin != probe.FromDownload && e.scope() != config.ScopeOptions:
		return e.remediedAsIs(f, set(config.KeyCommand, e.launcher.Argv[0]))
	}
	f.Fix = e.installFix()
	return f
}

func (e *exam) tooOldCause(attempt probe.Attempt) string {
	l, flag := attempt.Launcher, attempt.Failure.Flag
	cause := strings.TrimSpace("is lcp "+l.Version) + ", which has no " + flag
	if !strings.HasPrefix(flag, "--scan") {
		return cause + ", so it cannot follow the config"
	}
	scan := e.ScanFor(l)
	cause += fmt.Sprintf(", so it would describe its own environment and not %s", e.show(scan.Python))
	if takesLCP(scan.Env) {
		cause += ". It needs lcp 2 or later; an older lcp works only when installed in that environment"
	}
	return cause
}

func (e *exam) lacksLCP(l probe.Launcher) Finding {
	cause := fmt.Sprintf("%s (%s) has no lcp", e.show(l.Env.Python), l.Source)
	if tooOldForLCP(l.Env) {
		cause += ", and as Python " + l.Env.Version + " it cannot take it: lcp needs 3.10"
	}
	f := pythonLacksLCP.Found(cause+".", e.installFix()).on(l.Key)
	if l.Key == "" {
		return f
	}
	remedy := set(l.Key)
	if e.Scan != nil && e.Scan.Key == config.KeyPython {
		f.Message += ` To have it scanned without running the server, name it as "scan_python".`
		remedy.Set = set(config.KeyScanPython, l.Env.Python).Set
		if e.scope() == config.ScopeGlobal { // there, scan_python would outrank every project's environment
			return e.remediedAsIs(f, remedy)
		}
	}
	return e.remedied(f, remedy)
}
