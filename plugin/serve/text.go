package serve

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/resolver"
)

// maxQuote bounds a quotation from the client or the server.
const maxQuote = 300

func printable(text string) string { return safetext.Printable(safetext.Mask(text)) }

// oneLine is for a path or another program's text, which could otherwise forge a "Fix:" line.
func oneLine(text string) string { return safetext.Line(safetext.Mask(text)) }

// truncate counts as JavaScript clients do, in UTF-16 units.
func truncate(text string, limit int) string {
	if units := utf16.Encode([]rune(text)); len(units) > limit {
		return string(utf16.Decode(units[:limit-1])) + "…"
	}
	return text
}

// ConfigNotes are the config's warnings, one line each.
func ConfigNotes(survey *probe.Survey) (notes []string) {
	if file := survey.Config.Active; file != nil {
		for _, problem := range file.Problems {
			if problem.Severity == config.SeverityWarning {
				notes = append(notes, oneLine(strings.TrimPrefix(file.Path+": "+problem.Error(), ": ")))
			}
		}
	}
	return notes
}

// StartNotes say what a launch that succeeded has passed over or left out, one line each.
func StartNotes(h host.Host, outcome probe.Outcome) (notes []string) {
	for _, attempt := range outcome.PassedOver {
		notes = append(notes, "passed over "+attemptText(h, attempt))
	}
	if unset := outcome.Plan.Unset; len(unset) > 0 {
		notes = append(notes, "started without "+strings.Join(unset, " and ")+", which Python cannot run with")
	}
	if outcome.Plan.Old {
		notes = append(notes, "started without --scan-python and --scan-timeout: this lcp has neither, and runs in the scan environment")
	}
	return append(notes, preloadNotes(outcome)...)
}

func preloadNotes(outcome probe.Outcome) (notes []string) {
	for _, preload := range outcome.Plan.PendingPreloads {
		notes = append(notes, oneLine("started without the preload of "+preload.Path+", which waits for `lcp-configure trust`: "+preload.Reason))
	}
	return notes
}

func launcherText(h host.Host, l probe.Launcher) string {
	return oneLine(safetext.Display(h.OS, l.Label()...))
}

func attemptText(h host.Host, attempt probe.Attempt) string {
	return oneLine(fmt.Sprintf("%s (%s): %s", launcherText(h, attempt.Launcher), attempt.Launcher.Source, attempt.Failure.Summary))
}

func attemptsText(h host.Host, attempts []probe.Attempt) string {
	var text strings.Builder
	if len(attempts) > 0 {
		text.WriteString("\nTried:")
	}
	for _, attempt := range attempts {
		text.WriteString("\n  " + attemptText(h, attempt))
	}
	return text.String()
}

// Diagnosis describes a launch that failed.
type Diagnosis struct {
	Report string // doctor's causes and fixes, then what was tried
	First  string // the first cause and its fix
}

// Diagnose asks doctor why no launcher started.
func Diagnose(ctx context.Context, survey *probe.Survey, outcome probe.Outcome) (d Diagnosis) {
	lines := []string{"The lcp server could not start."}
	for _, finding := range doctor.Explain(ctx, survey, outcome) {
		if finding.Severity == doctor.Info {
			continue
		}
		text := "Cause: " + oneLine(finding.Message)
		if finding.FixLine != "" {
			text += "\nFix: " + oneLine(finding.FixLine)
		}
		lines, d.First = append(lines, text), cmp.Or(d.First, printable(text))
	}
	d.Report = printable(strings.Join(lines, "\n") + attemptsText(survey.Host, outcome.PassedOver))
	return d
}

func noProjectText(err error) string {
	return printable("The lcp server could not start.\nCause: " + oneLine(err.Error()) +
		"\nFix: create that folder, or correct it in the client's entry for this server.")
}

func stillStartingText(h host.Host, l *launch) string {
	return unfinishedLaunchText(h, l, "The lcp server is still starting, and joins this connection when it is ready.",
		"wait a little. If it stays this way, run: lcp-configure doctor")
}

func stdinClosedText(h host.Host, l *launch) string {
	return unfinishedLaunchText(h, l, "Stdin was closed before the lcp server had started.",
		"to learn whether it starts, and how to repair or install it if not, run: lcp-configure doctor")
}

func unfinishedLaunchText(h host.Host, l *launch, headline, fix string) string {
	waitingFor := ""
	var failed []probe.Attempt
	for _, index := range slices.Sorted(maps.Keys(l.progress)) {
		switch event := l.progress[index]; {
		case event.State == probe.Failed:
			failed = append(failed, probe.Attempt{Launcher: event.Launcher, Failure: event.Failure})
		case waitingFor != "":
		case event.Launcher.Form == probe.Online:
			waitingFor = launcherText(h, event.Launcher) + " is downloading lcp"
		default:
			waitingFor = launcherText(h, event.Launcher) + " has given no answer yet"
		}
	}
	if waitingFor == "" {
		waitingFor = "a Python interpreter has given no answer yet"
	}
	return printable(headline + "\nCause: " + waitingFor + ".\nFix: " + fix + attemptsText(h, failed))
}

func rejectionText(h answeredHandshake) string {
	return "refused " + h.request.method + ": " + truncate(h.reply.get("error.message").Str, maxQuote)
}

func crashText(h host.Host, srv *server) string {
	during, fix := "", []string{"lcp-configure", "doctor"}
	if i := slices.IndexFunc(srv.inFlight, func(c call) bool { return c.tool() == resolver.ResolveTool }); i >= 0 {
		name := truncate(srv.inFlight[i].get("params.arguments.name").Str, maxQuote)
		during, fix = " while it was loading "+name, append(fix, "--library", name)
	}
	text := fmt.Sprintf("The lcp server ended with %s%s.", srv.result.Status, during)
	if strings.TrimSpace(srv.result.Stderr) != "" {
		text += " The end of its stderr: " + probe.LastWords(srv.result.Stderr)
	}
	return oneLine(text) + "\nFix: if it happens again, run: " + oneLine(safetext.Command(h.OS, fix...))
}

func crashLoopText(cause string) string {
	return fmt.Sprintf("The lcp server has ended %d times in %.0f minutes, so for %.0f seconds only %s restarts it.\nCause: %s",
		maxCrashes, crashWindow.Minutes(), crashPause.Seconds(), diagnoseTool, cause)
}
