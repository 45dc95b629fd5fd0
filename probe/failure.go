package probe

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"lcp-configure/config/safetext"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/proc"
	"lcp-configure/probe/trust"
)

// FailureKind says what the engine saw. Finding the cause behind it is doctor's work.
type FailureKind string

// The kinds of failure.
const (
	Missing       FailureKind = "missing"
	NotAProgram   FailureKind = "not-a-program"
	NotExecutable FailureKind = "not-executable"
	CRLFScript    FailureKind = "crlf-script"
	StaleScript   FailureKind = "stale-script"  // its first line names a Python that is gone
	CopiedScript  FailureKind = "copied-script" // its first line names another environment's Python
	BrokenEnv     FailureKind = "broken-env"
	Untrusted     FailureKind = "untrusted"
	NotInstalled  FailureKind = "not-installed" // a working Python without lcp
	Impostor      FailureKind = "impostor"      // it ran, but is not lcp, or not Python
	TooOld        FailureKind = "too-old"       // it rejects a flag that this start needs
	Silent        FailureKind = "silent"        // no answer in time
	Crashed       FailureKind = "crashed"
	NotCached     FailureKind = "not-cached"  // uv has no lcp without downloading
	NotFetched    FailureKind = "not-fetched" // it would download, and was not allowed or needed to
	Unreachable   FailureKind = "unreachable" // a download could not reach the index
)

// Failure is why a candidate was passed over.
type Failure struct {
	Kind FailureKind
	// Summary is one line of plain words or the program's own last ones.
	Summary string
	Path    string         // the file at fault
	Hides   string         // if TooOld: what it would describe in place of one of the project's packages
	Flag    string         // if TooOld
	Fault   *locate.Fault  // if BrokenEnv
	Pending *trust.Pending // if Untrusted
	Run     *proc.Result   // if something was run
}

func (f *Failure) Error() string { return f.Summary }

func envFailure(fault *locate.Fault) *Failure {
	return &Failure{Kind: BrokenEnv, Fault: fault, Path: fault.Path, Summary: fault.Detail}
}

func unapprovedFailure(request *trust.Pending) *Failure {
	return &Failure{Kind: Untrusted, Pending: request, Path: request.Path, Summary: "not approved yet: " + request.Reason}
}

func notInstalled(python string) *Failure {
	return &Failure{Kind: NotInstalled, Path: python, Summary: "No module named lcp"}
}

// Explain tells why a run that should have answered did not.
func Explain(run proc.Result) *Failure {
	run.Command.Env = nil // a failure is shown and stored; the environment holds secrets
	f := &Failure{Kind: Crashed, Run: &run, Path: run.Command.Argv[0], Summary: cmp.Or(LastWords(run.Stderr), "ended with "+run.Status+" and no message")}
	var pathErr *fs.PathError
	f.Flag = rejectedFlag(run.Stderr)
	switch {
	case errors.As(run.StartError, &pathErr):
		f.Kind, f.Summary = NotAProgram, "cannot be started: "+pathErr.Err.Error()
	case run.StartError != nil:
		f.Summary = run.StartError.Error()
	case run.TimedOut:
		f.Kind, f.Summary = Silent, fmt.Sprintf("no answer in %v", run.Elapsed.Round(time.Second))
	case run.Flooded:
		f.Kind, f.Summary = Impostor, "printed without end"
	case f.Flag != "":
		f.Kind, f.Summary = TooOld, tooOldFor(f.Flag)
	case run.ExitCode == 0:
		f.Kind, f.Summary = Impostor, "ended without the expected answer"
		if said := LastWords(run.Stdout); said != "" {
			f.Summary = fmt.Sprintf("answered %q", said)
		}
	case noLCPModule().MatchString(run.Stderr):
		f.Kind = NotInstalled
	}
	return f
}

// explain knows, beyond Explain, how a download fails.
func (l Launcher) explain(f *Failure) *Failure {
	switch {
	case f == nil || f.Kind != Crashed || f.Run == nil:
	case l.Form == Cached && cacheMiss().MatchString(f.Run.Stderr):
		f.Kind, f.Summary = NotCached, "lcp is not in uv's cache"
	case l.Form == Online && networkError().MatchString(f.Run.Stderr):
		f.Kind, f.Summary = Unreachable, "the package index is out of reach: "+f.Summary
	}
	return f
}

var (
	noLCPModule  = safetext.Pattern(`(?m)No module named '?lcp'?\s*$`)
	cacheMiss    = safetext.Pattern(`(?i)not\s+found\s+in\s+the\s+cache|network\s+(connectivity\s+is|was)\s+disabled`)
	networkError = safetext.Pattern(`(?i)dns error|error sending request|connection (refused|error)|name resolution|network is unreachable`)
	// rejection matches click and argparse; quotes and punctuation vary by release.
	rejection = safetext.Pattern(`(?i)(?:no such option|unrecognized arguments)\W{1,4}?(--[a-z-]+)`)
)

func rejectedFlag(stderr string) string {
	if match := rejection().FindStringSubmatch(stderr); match != nil {
		return match[1]
	}
	return ""
}

func tooOldFor(flag string) string { return "too old: it has no " + flag }

const maxSummary = 300

// LastWords picks the line that names the error: Python's last exception or
// the one that it wraps, a tool's own "error:", or else the last line.
func LastWords(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	named := lastMatch(lines, errorLine().MatchString)
	if named < 0 {
		named = len(lines) - 1
	}
	for cause := wrappedException(lines, named); cause >= 0; cause = wrappedException(lines, named) {
		named = cause
	}
	return shorten(safetext.Mask(strings.TrimSpace(lines[named])), maxSummary)
}

// wrappedException returns the line of the exception that the one at a line only rewords, or -1.
func wrappedException(lines []string, at int) int {
	isHeader := func(line string) bool { return strings.HasPrefix(line, "Traceback (most recent call last)") }
	header := lastMatch(lines[:at], isHeader)
	link := lastMatch(lines[:max(header, 0)], func(line string) bool { return strings.TrimSpace(line) != "" })
	if link < 0 {
		return -1
	}
	cause := lastMatch(lines[:link], errorLine().MatchString)
	switch {
	case cause <= lastMatch(lines[:link], isHeader):
		return -1
	case strings.HasPrefix(lines[link], "The above exception was the direct cause"):
		return cause
	// An exception that was merely being handled is the cause only if it is a failed import, and the handler gave up.
	case strings.HasPrefix(lines[link], "During handling of the above exception") && failedImport().MatchString(lines[cause]) &&
		raiseInLastFrame().MatchString(strings.Join(lines[header:at], "\n")):
		return cause
	}
	return -1
}

func lastMatch(lines []string, matches func(string) bool) int {
	for i, line := range slices.Backward(lines) {
		if matches(line) {
			return i
		}
	}
	return -1
}

func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return text
}

var (
	errorLine        = safetext.Pattern(`^([\w.]*(Error|Exception)|error|ERROR|Fatal Python error|pyenv):`)
	failedImport     = safetext.Pattern(`^(Import|ModuleNotFound)Error:`)
	raiseInLastFrame = safetext.Pattern(`\n    raise .*(\n    .*)*$`)
)
