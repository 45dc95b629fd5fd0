package resolver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"lcp-configure/config/safetext"
	"lcp-configure/probe"
	"lcp-configure/probe/library"
	"lcp-configure/probe/library/declared"
)

const (
	doctorHint = "For the fix, run: lcp-configure doctor"
	// defaultScanTimeout is lcp's own, in seconds.
	defaultScanTimeout = 60
	// warningField carries what the agent should know about an answer that is true all the same.
	warningField = "lcp_configure_warning"
)

// ScanTimeout is how long lcp lets one scan take.
func ScanTimeout(plan probe.Plan) time.Duration {
	return time.Duration(cmp.Or(plan.Options.ScanTimeout, defaultScanTimeout) * float64(time.Second))
}

// LongerScanTimeout is the scan_timeout to try after a scan has timed out.
func LongerScanTimeout(plan probe.Plan) string {
	return strconv.Itoa(2 * int(max(ScanTimeout(plan).Seconds(), defaultScanTimeout)))
}

func (c resolveCall) run(args ...string) string {
	return "run: " + safetext.Command(c.plan.Survey().Host.OS, append([]string{"lcp-configure"}, args...)...)
}

func (c resolveCall) notInstalled(l library.Library) Answer {
	message := fmt.Sprintf("Cannot resolve library '%s': it is not installed, and so not importable by the scan interpreter (%s).", l.Name, c.plan.Scan.Python)
	return c.tools.failed(l, &Failure{Kind: NotInstalled, Message: message}, "Check the name. To learn more, "+c.run("doctor", "--library", l.Name))
}

func (c resolveCall) wrongEnvironment(l library.Library, evidence string) Answer {
	message := fmt.Sprintf("Cannot resolve library '%s': the launcher %s does not scan %s (%s).", l.Name, c.plan.Launcher.Argv[0], c.plan.Scan.Python, evidence)
	return c.tools.failed(l, &Failure{Kind: WrongEnvironment, Message: message}, doctorHint)
}

// explain replaces lcp's account of a failed scan. It calls a library "not importable"
// when one of that library's own imports is missing, and discards the error.
func (c resolveCall) explain(ctx context.Context, a Answer) Answer {
	l := a.Library
	switch {
	case strings.Contains(a.Failure.Message, "timed out after"):
		hint := "To allow it longer, " + c.run("--non-interactive", "--scan-timeout", LongerScanTimeout(c.plan))
		return c.tools.failed(l, &Failure{Kind: TimedOut, Message: a.Failure.Message}, hint)
	case strings.Contains(a.Failure.Message, probe.WrongPythonMessage):
		return c.wrongEnvironment(l, "it ran another Python")
	case c.plan.ScanPython == nil:
		return a
	case l.Kind == library.Absent:
		a.Failure.Kind = NotInstalled
		return a
	}
	hint := "To learn more, " + c.run("doctor", "--library", l.Name)
	switch run := TryImport(ctx, c.plan, l.Name, ScanTimeout(c.plan)); {
	case run.Absent():
		return c.notInstalled(l)
	case !run.Finished():
		message := fmt.Sprintf("Cannot resolve library '%s': it is installed, but importing it fails: %s.", l.Name, strings.TrimSuffix(run.Cause(), "."))
		return c.tools.failed(l, &Failure{Kind: ImportFailed, Message: message, Import: &run}, hint)
	}
	return c.tools.failed(l, a.Failure, hint)
}

// vetRegistry lets a registry stand in for a failed scan only at the installed version or, of
// a library that is not installed, at the locked one if there is a lock.
func (c resolveCall) vetRegistry(ctx context.Context, a Answer) Answer {
	l := a.Library
	if l.Kind != library.Absent {
		if l.Version() == a.Version() {
			return withTrueVersion(a)
		}
		a.Failure = &Failure{Kind: ScanFailed, Message: fmt.Sprintf("The scan of '%s' failed, and the registry has only version %s.", l.Name, a.Version())}
		return c.explain(ctx, a)
	}
	if locked := c.lockedVersion(l); locked != "" && locked != a.Version() {
		return c.notInstalled(l)
	}
	if c.plan.ScanPython == nil {
		return a
	}
	return a.with("version_mismatch", true).with("installed_version", json.RawMessage("null")).with("resolved_version", a.Version())
}

// annotate adds what belongs to this request, and not to the scan.
func (c resolveCall) annotate(a Answer, asked string, index *library.Index) Answer {
	l := a.Library
	if wanted := c.wantedVersion(); wanted != "" && wanted != a.Version() {
		a = a.with("warning", map[string]string{
			"code": "version_mismatch", "requested": wanted, "resolved": a.Version(),
			"message": fmt.Sprintf("%s %s was asked for, but this describes %s, which the project uses.", l.Name, wanted, a.Version()),
		})
	}
	if d, found := index.Distribution(asked); found && d == l.Distribution {
		others := slices.DeleteFunc(slices.Clone(d.Imports), func(name string) bool { return name == l.Name || !c.plan.Exposes(name) })
		if len(others) > 0 {
			a = a.with("other_import_names", others)
		}
	}
	if warnings := slices.DeleteFunc([]string{conflictWarning(l), c.driftWarning(l)}, func(text string) bool { return text == "" }); len(warnings) > 0 {
		a = a.with(warningField, safetext.Line(strings.Join(warnings, " ")))
	}
	return a
}

func conflictWarning(l library.Library) string {
	if l.Conflict == "" {
		return ""
	}
	return "The installed metadata contradicts itself: " + l.Conflict + "."
}

// driftWarning says that the installed version is not the one that the project asks for.
func (c resolveCall) driftWarning(l library.Library) string {
	d := l.Distribution
	if d == nil || d.Source != "" {
		return ""
	}
	project, target := c.declared()
	name := declared.NormalName(d.Name)
	drifted := project.Compare(target, func(other string) (string, bool) { return d.Version, other == name }).Drifted
	if locked, found := project.Locked(target, name); len(drifted) == 0 && found && locked != d.Version && project.Lock != "" &&
		!slices.ContainsFunc(project.Dependencies, func(r declared.Requirement) bool { return r.NormalName == name }) {
		drifted = []declared.Mismatch{{Wanted: locked, File: project.Lock}}
	}
	if len(drifted) == 0 {
		return ""
	}
	survey := c.plan.Survey()
	return fmt.Sprintf("This describes %s %s, which is installed, but %s asks for %s. %s",
		d.Name, d.Version, survey.Host.Shorten(survey.Dir, drifted[0].File), drifted[0].Wanted, doctorHint)
}
