package doctor

import (
	"strings"

	"lcp-configure/config/safetext"
	"lcp-configure/probe"
)

var (
	damaged = Define(Kind{
		Code: "lcp-damaged", Severity: Warning, Topic: TopicLauncher,
		Meaning: "lcp is installed, but it or a dependency is missing files or has an incompatible version.",
	})
	nativeModule = Define(Kind{
		Code: "native-module-mismatch", Severity: Warning, Topic: TopicLauncher,
		Meaning: "A compiled dependency of lcp was built for another Python, C library or processor.",
	})
	emptyShim = Define(Kind{
		Code: "shim-without-lcp", Severity: Warning, Topic: TopicLauncher,
		Meaning: "A version manager's shim leads to a Python that lacks lcp, or is not installed.",
	})
	badSetting = Define(Kind{
		Code: "fastmcp-setting", Severity: Warning, Topic: TopicLauncher,
		Meaning: "A launcher, or a start-up file of its Python, sets a `FASTMCP_*` value that stops lcp as it is imported. " +
			"Inherited values do not reach lcp.",
	})
	unknownFailed = Define(Kind{
		Code: "launcher-failed", Severity: Warning, Topic: TopicLauncher,
		Meaning: "The launcher failed in a way that doctor does not know. The command and the end of its stderr are shown.",
	})
)

var (
	importError = safetext.Pattern(`^(ModuleNotFoundError|ImportError|AttributeError|SyntaxError|` +
		`[\w.]*PackageNotFoundError)\b|No module named`)
	nativeError = safetext.Pattern(`(?i)undefined symbol|symbol not found|GLIBC_|ELF (header|class)|` +
		`file too short|incompatible architecture|DLL load failed|cannot open shared object|` +
		`No module named '[\w.]*\._(pydantic_core|cffi_backend|rust)'|signal: illegal instruction`)
	settingError = safetext.Pattern(`validation errors? for Settings\s+(\w+)`)
	tlsError     = safetext.Pattern(`(?i)invalid peer certificate|CERTIFICATE_VERIFY_FAILED|UnknownIssuer`)
	shimError    = safetext.Pattern(`(?i)command not found|is not installed|no version is set|not a valid shim`)
)

// crashCause reads the end of a launcher's stderr. With no fix, the launcher cannot be repaired.
func crashCause(e *Evidence, attempt probe.Attempt) (kind Kind, cause string, fix Fix) {
	l, summary, stderr := attempt.Launcher, attempt.Failure.Summary, ""
	if run := attempt.Failure.Run; run != nil {
		stderr = run.Stderr
	}
	if match := settingError().FindStringSubmatch(stderr); match != nil {
		name := "FASTMCP_" + strings.ToUpper(match[1])
		return badSetting, "sets " + name + " as it starts, to a value that FastMCP rejects", nil
	}
	if plan, found := e.installer().InPlace(attempt); found {
		fix = Install{Plan: plan}
	}
	switch {
	case l.Form == probe.Online && tlsError().MatchString(stderr):
		return downloadFailed, "does not trust the index's certificate, as happens behind a proxy " +
			"that intercepts TLS", systemCertificatesFix(e)
	case l.Form == probe.Shim && shimError().MatchString(stderr):
		return emptyShim, "is a version manager's shim with no lcp behind it here: " + summary, nil
	case nativeError().MatchString(summary):
		return nativeModule, "has a compiled module that was built for another Python or machine: " + summary, fix
	case importError().MatchString(summary):
		return damaged, "is installed but damaged: " + summary, fix
	}
	if l.Key != "" { // with the cause unknown, removing the setting is the surer fix
		fix = nil
	}
	return unknownFailed, "failed: " + summary, fix
}
