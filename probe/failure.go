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
	Path    string        // the file at fault
	Hides   string        // if TooOld: what it would describe in place of one of the project's packages
	Flag    string        // if TooOld
	Fault   *locate.Fault // if BrokenEnv
	Hold    *trust.Hold   // if Untrusted
	Run     *proc.Result  // if something was run
}

func (f *Failure) Error() string { return f.Summary }

func envFailure(fault *locate.Fault) *Failure {
	return &Failure{Kind: BrokenEnv, Fault: fault, Path: fault.Path, Summary: fault.Detail}
}

func holdFailure(hold *trust.Hold) *Failure {
	return &Failure{Kind: Untrusted, Hold: hold, Path: hold.Path, Summary: "not approved yet: " + hold.Reason}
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

// LastWords picks the line that names the error: Python's last exception,
// a tool's own "error:", or else the last line.
func LastWords(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	line := lines[len(lines)-1]
	for _, candidate := range slices.Backward(lines) {
		if errorLine().MatchString(candidate) {
			line = candidate
			break
		}
	}
	return shorten(safetext.Mask(strings.TrimSpace(line)), maxSummary)
}

func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return text
}

var errorLine = safetext.Pattern(`^([\w.]*(Error|Exception)|error|ERROR|Fatal Python error|pyenv):`)
