package doctor

import (
	"fmt"
	"strings"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe"
	"lcp-configure/probe/install"
)

var (
	launcherMissing = Define(Kind{
		Code: "launcher-missing", Severity: Warning, Topic: TopicLauncher,
		Meaning: "The launcher does not exist, or is not a program.",
	})
	notExecutable = Define(Kind{
		Code: "not-executable", Severity: Warning, Topic: TopicLauncher,
		Meaning: "The launcher or the scan interpreter lacks its execute permission.",
	})
	crlfScript = Define(Kind{
		Code: "script-crlf", Severity: Warning, Topic: TopicLauncher,
		Meaning: "lcp's script has Windows line endings, so the system cannot start it.",
	})
	staleScript = Define(Kind{
		Code: "script-moved", Severity: Warning, Topic: TopicLauncher,
		Meaning: "lcp's script names a Python that is gone, as after moving its virtualenv.",
	})
	copiedScript = Define(Kind{
		Code: "script-copied", Severity: Warning, Topic: TopicLauncher,
		Meaning: "lcp's script was copied with its virtualenv, and would run the original's Python.",
	})
	pythonLacksLCP = Define(Kind{
		Code: "python-lacks-lcp", Severity: Warning, Topic: TopicLauncher,
		Meaning: "`python` names an interpreter that has no lcp, or is too old to take it.",
	})
	impostor = Define(Kind{
		Code: "launcher-not-lcp", Severity: Warning, Topic: TopicLauncher,
		Meaning: "The launcher is some other program.",
	})
	tooOld = Define(Kind{
		Code: "lcp-too-old", Severity: Warning, Topic: TopicLauncher,
		Meaning: "This lcp lacks a flag that the start needs. Without `--scan-python` it would describe the wrong environment.",
	})
	silent = Define(Kind{
		Code: "launcher-silent", Severity: Warning, Topic: TopicLauncher,
		Meaning: "The launcher does not answer in time.",
	})
	holdsOutput = Define(Kind{
		Code: "launcher-holds-output", Severity: Warning, Topic: TopicLauncher,
		Meaning: "A wrapper answers `--version` but not the handshake, as when it holds the server's output until exit.",
	})
	downloadFailed = Define(Kind{
		Code: "download-failed", Severity: Warning, Topic: TopicLauncher,
		Meaning: "lcp could not be downloaded: there is no network, or a proxy intercepts TLS.",
	})
)

// launcherCause names what is behind a launcher's failure. Files come before
// messages: a moved virtualenv, a deleted Python and CRLF all give the same error.
func launcherCause(e *Evidence, attempt probe.Attempt) Finding {
	l, failure := attempt.Launcher, attempt.Failure
	name := e.show(l.Label()...)
	if l.Key != "" {
		name += " (" + l.Source + ")"
	}
	found := func(kind Kind, cause string, fix Fix) Finding {
		return kind.Found(sentence(name+" "+cause), fix, failureOutput(e, failure)...).on(l.Key)
	}
	var f Finding
	switch failure.Kind {
	case probe.Missing, probe.NotAProgram:
		return withLauncherReplaced(e, found(launcherMissing, "cannot run: "+failure.Summary, nil), l)
	case probe.NotExecutable:
		f = found(notExecutable, "is not executable", RunCommand("Make it executable", "chmod", "+x", failure.Path))
	case probe.CRLFScript:
		fix := RunCommand("Convert its line endings", "perl", "-pi", "-e", `s/\r$//`, host.RealPath(failure.Path))
		f = found(crlfScript, "cannot run: "+failure.Summary, fix)
	case probe.StaleScript:
		f = found(staleScript, "cannot run: "+failure.Summary+", so its environment was moved or deleted", reinstallFix(e, attempt))
	case probe.CopiedScript:
		f = found(copiedScript, "is not used: "+failure.Summary, reinstallFix(e, attempt))
	case probe.BrokenEnv:
		f = environmentCause(e, failure.Fault, l.Key)
		f.Message, f.Topic = name+" cannot run: "+f.Message, TopicLauncher
		if e.installer().BelongsElsewhere(l.Env) {
			return withLauncherAvoided(e, f, l)
		}
	case probe.Untrusted:
		f = awaitingApproval(e, *failure.Pending).on(l.Key)
	case probe.Impostor:
		return withLauncherReplaced(e, found(impostor, "is not lcp: it "+failure.Summary, nil), l)
	case probe.TooOld:
		f = found(tooOld, tooOldCause(e, attempt), reinstallFix(e, attempt))
		f.Evidence = nil // the usage text adds nothing
	case probe.Silent:
		if l.Form == probe.Wrapper && l.Version != "" {
			cause := "answers --version but not the handshake (" + failure.Summary + "); a wrapper must pass stdin and " +
				"stdout straight through"
			return withLauncherReplaced(e, found(holdsOutput, cause, nil), l)
		}
		return withLauncherReplaced(e, found(silent, "hangs: "+failure.Summary+", which delays every start", nil), l)
	case probe.NotFetched, probe.NotCached:
		f = found(wouldDownload, "would have to download lcp", installFix(e))
	case probe.Unreachable:
		f = found(downloadFailed, "could not download lcp: "+failure.Summary, installFix(e))
	case probe.NotInstalled, probe.Crashed:
		if l.Form == probe.Module && failure.Kind == probe.NotInstalled {
			return lacksLCP(e, l)
		}
		kind, cause, fix := crashCause(e, attempt)
		f = found(kind, cause, fix)
		if fix == nil {
			return withLauncherReplaced(e, f, l)
		}
	}
	return f
}

// withLauncherAvoided gives the fix that stops trying a launcher in an environment which is not ours to repair.
func withLauncherAvoided(e *Evidence, f Finding, l probe.Launcher) Finding {
	if l.Origin != probe.FromActive {
		return withLauncherReplaced(e, f, l)
	}
	_, f.Fix = deactivation(e, l.Env)
	return f
}

// withLauncherReplaced gives the fix that gets past a launcher which cannot be repaired.
func withLauncherReplaced(e *Evidence, f Finding, l probe.Launcher) Finding {
	hasProgram := e.launcher != nil && e.launcher.Form != probe.Module && e.launcher.Origin != probe.FromDownload
	switch {
	case l.Key != "":
		return withKeyRemoved(e, f, l.Key)
	case hasProgram && e.scope() != config.ScopeOptions:
		return f.with(set(config.KeyCommand, e.launcher.Argv[0]))
	}
	return f.with(installFix(e))
}

func tooOldCause(e *Evidence, attempt probe.Attempt) string {
	l, flag := attempt.Launcher, attempt.Failure.Flag
	cause := strings.TrimSpace("is lcp "+l.Version) + ", which has no " + flag
	if !strings.HasPrefix(flag, "--scan") {
		return cause + ", so it cannot follow the config"
	}
	if hides := attempt.Failure.Hides; hides != "" {
		return cause + ", so it would describe " + hides + ". It needs lcp 2 or later"
	}
	scan := e.ScanFor(l)
	cause += fmt.Sprintf(", so it would describe its own environment and not %s", e.show(scan.Python))
	if e.installer().NewestIsTooOld() {
		return cause + ". Your package index has no newer lcp, and this one works only when installed in that environment"
	}
	if install.AcceptsLCP(scan.Env) {
		cause += ". It needs lcp 2 or later; an older lcp works only when installed in that environment"
	}
	return cause
}

func lacksLCP(e *Evidence, l probe.Launcher) Finding {
	cause := fmt.Sprintf("%s (%s) has no lcp", e.show(l.Env.Python), l.Source)
	if install.PythonTooOld(l.Env) {
		cause += ", and as Python " + l.Env.Version + " it cannot take it: lcp needs 3.10"
	}
	f := pythonLacksLCP.Found(cause+".", installFix(e)).on(l.Key)
	if l.Key == "" {
		return f
	}
	if e.Scan != nil && e.Scan.Key == config.KeyPython {
		f.Message += ` To have it scanned without running the server, name it as "scan_python".`
	}
	if remedy, ok := LauncherRemedy(e.Survey, config.KeyPython, ""); ok && len(remedy.Set) > 0 {
		return f.with(remedy)
	}
	return withKeyRemoved(e, f, l.Key)
}
