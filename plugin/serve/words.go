package serve

import (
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
)

// maxLine bounds a quotation of somebody else's text.
const maxLine = 300

func printable(text string) string { return safetext.Printable(safetext.Mask(text)) }

// oneLine is for a path or another program's text, which could otherwise forge a "Fix:" line.
func oneLine(text string) string { return safetext.Line(safetext.Mask(text)) }

// shorten counts as JavaScript clients do, in UTF-16 units.
func shorten(text string, limit int) string {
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
		notes = append(notes, "passed over "+tried(h, attempt))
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
	if failure := outcome.PreloadFailure; failure != nil {
		notes = append(notes, "started without its preload setting, which stopped the start: "+oneLine(failure.Summary))
	}
	for _, hold := range outcome.Plan.Withheld {
		notes = append(notes, "started without the preload of "+oneLine(hold.Path)+", which waits for `lcp-configure trust`: "+oneLine(hold.Reason))
	}
	return notes
}

func label(h host.Host, l probe.Launcher) string {
	return oneLine(safetext.Command(h.OS, l.Label()...))
}

func tried(h host.Host, attempt probe.Attempt) string {
	return oneLine(fmt.Sprintf("%s (%s): %s", label(h, attempt.Launcher), attempt.Launcher.Source, attempt.Failure.Summary))
}

func triedList(h host.Host, attempts []probe.Attempt) string {
	var text strings.Builder
	if len(attempts) > 0 {
		text.WriteString("\nTried:")
	}
	for _, attempt := range attempts {
		text.WriteString("\n  " + tried(h, attempt))
	}
	return text.String()
}

// Diagnose words a launch that failed: doctor's causes and fixes, then what was tried.
func Diagnose(ctx context.Context, survey *probe.Survey, outcome probe.Outcome) string {
	var text strings.Builder
	text.WriteString("The lcp server could not start.")
	for _, finding := range doctor.Explain(ctx, survey, outcome) {
		if finding.Severity == doctor.Info {
			continue
		}
		text.WriteString("\nCause: " + oneLine(finding.Message))
		if finding.Fix != "" {
			text.WriteString("\nFix: " + oneLine(finding.Fix))
		}
	}
	return printable(text.String() + triedList(survey.Host, outcome.PassedOver))
}

func noProject(err error) string {
	return printable("The lcp server could not start.\nCause: " + oneLine(err.Error()) +
		"\nFix: create that folder, or correct it in the client's entry for this server.")
}

// stillStarting words a launch that has outlasted the client's deadline.
func stillStarting(survey *probe.Survey, news map[int]probe.Event) string {
	return unfinished(survey, news, "The lcp server is still starting, and joins this connection when it is ready.",
		"wait a little. If it stays this way, run: lcp-configure doctor")
}

// leftEarly words a launch that a client's EOF cut short, before that client had said anything.
func leftEarly(survey *probe.Survey, news map[int]probe.Event) string {
	return unfinished(survey, news, "Stdin was closed before the lcp server had started.",
		"to learn whether it starts, and how to repair or install it if not, run: lcp-configure doctor")
}

func unfinished(survey *probe.Survey, news map[int]probe.Event, headline, fix string) string {
	waitingFor := ""
	var failed []probe.Attempt
	for _, index := range slices.Sorted(maps.Keys(news)) {
		switch event := news[index]; {
		case event.State == probe.Failed:
			failed = append(failed, probe.Attempt{Launcher: event.Launcher, Failure: event.Failure})
		case waitingFor != "":
		case event.Launcher.Form == probe.Online:
			waitingFor = label(survey.Host, event.Launcher) + " is downloading lcp"
		default:
			waitingFor = label(survey.Host, event.Launcher) + " has given no answer yet"
		}
	}
	if waitingFor == "" {
		waitingFor = "a Python interpreter has given no answer yet"
	}
	return printable(headline + "\nCause: " + waitingFor + ".\nFix: " + fix + triedList(survey.Host, failed))
}

// death words the end of a server that had started.
func death(h host.Host, srv *server) string {
	during, fix := "", []string{"lcp-configure", "doctor"}
	if i := slices.IndexFunc(srv.inFlight, func(r *request) bool { return r.tool == resolveTool }); i >= 0 {
		name := shorten(srv.inFlight[i].get("params.arguments.name").Str, maxLine)
		during, fix = " while it was loading "+name, append(fix, "--library", name)
	}
	text := fmt.Sprintf("The lcp server ended with %s%s.", srv.result.Status, during)
	if strings.TrimSpace(srv.result.Stderr) != "" {
		text += " The end of its stderr: " + probe.LastWords(srv.result.Stderr)
	}
	return oneLine(text) + "\nFix: if it happens again, run: " + oneLine(safetext.Command(h.OS, fix...))
}

func keepsDying(cause string) string {
	return fmt.Sprintf("The lcp server has ended %d times in %.0f minutes, so it is no longer restarted unasked.\nCause: %s",
		maxDeaths, deathWindow.Minutes(), cause)
}
