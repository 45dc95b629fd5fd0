package doctor_test

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

var (
	wizardPrompt = regexp.MustCompile(`q to quit: $`)
	lastLine     = regexp.MustCompile(`(?m)^lcp (works|needs).*\n\z`)
	launcherRow  = regexp.MustCompile(`(?m)^  (L\d+)\. (.*)$`)
	scanRow      = regexp.MustCompile(`(?m)^  (S\d+)\. (.*)$`)
	reviewRow    = regexp.MustCompile(`(?m)^  (\d+)\. Review what came`)
)

// dialogue is the line-by-line wizard in a terminal.
type dialogue struct {
	*probetest.Terminal
	seen int // bytes of output
}

// read returns the next output, once that matches.
func (d *dialogue) read(end *regexp.Regexp) (text string) {
	d.Until(end.String(), func() bool {
		raw := d.Raw()
		text = strings.ReplaceAll(raw[d.seen:], "\r", "")
		matches := end.MatchString(text)
		if matches {
			d.seen = len(raw)
		}
		return matches
	})
	return text
}

func (d *dialogue) answer(line string) string {
	d.Type(line + "\n")
	return d.read(wizardPrompt)
}

// overview returns the first screen with its verdict.
func (d *dialogue) overview(hasSilentProgram bool) string {
	if hasSilentProgram { // wait for the verdict, but not for that program's probe
		d.read(regexp.MustCompile(`stop waiting\.\n`))
		d.answer("")
		text := d.read(regexp.MustCompile(`stop waiting\.\n|` + wizardPrompt.String()))
		if wizardPrompt.MatchString(text) {
			return text
		}
		d.Type("\n")
	}
	return d.read(wizardPrompt)
}

func (w *fixture) checkWizard(report gjson.Result, pending []string) {
	cmd := w.Command("--accessible", "--library="+w.options.Library)
	d := &dialogue{Terminal: w.Terminal(cmd, probetest.TerminalOptions{Silent: true})}
	overview := d.overview(w.hasSilentProgram())
	for !strings.Contains(overview, "Launchers:") { // --library opens on a question
		if strings.Contains(overview, ":b to go back") {
			overview = d.answer(":b")
		} else {
			overview = d.answer("b")
		}
	}
	w.wantChosen(launcherRow, overview, report.Get("launcher.argv.0").Str, report.Get("launcher.source").Str)
	if report.Get("scan.python").Exists() {
		w.wantChosen(scanRow, overview, report.Get("scan.python").Str, report.Get("scan.source").Str)
	}
	w.wantDoctorsFixes("the wizard's overview", report, overview)
	for _, row := range launcherRow.FindAllStringSubmatch(overview, -1) {
		if strings.Contains(row[2], "; chosen: ") || !report.Get("proof").Exists() && report.Get("launcher.argv").Exists() {
			break // doctor has not tried the rest
		}
		if strings.Contains(row[2], "; fails; ") || strings.Contains(row[2], "; held back; ") {
			w.wantDoctorsFixes("the wizard's detail view", report, d.answer(row[1]))
		}
	}

	var offered []string
	if row := reviewRow.FindStringSubmatch(overview); row != nil {
		offered = pendingPaths(d.answer(row[1]))
		d.answer("n")
	}
	if !slices.Equal(offered, pending) {
		w.t.Errorf("the wizard offers to approve %q, and trust %q", offered, pending)
	}

	d.Type("q\n")
	summary := d.read(lastLine)
	if code := d.Wait(); code != exitCodeOf(report) || !slices.Equal(fixesIn(summary), fixesOf(report)) {
		w.t.Errorf("the wizard exited with %d:\n%s", code, summary)
	}
}

// wantChosen checks that the row of this program alone is marked; with no program, that none is.
func (w *fixture) wantChosen(rows *regexp.Regexp, overview, program, source string) {
	w.t.Helper()
	var chosen []string
	for _, row := range rows.FindAllStringSubmatch(overview, -1) {
		if strings.Contains(row[2], "; chosen: ") {
			chosen = append(chosen, row[2])
		}
	}
	if program == "" && len(chosen) == 0 {
		return
	}
	if len(chosen) != 1 || !strings.HasPrefix(chosen[0], w.Host().Shorten(w.Project, program)) || !strings.HasSuffix(chosen[0], source) {
		w.t.Errorf("doctor chose %q (%s), and the wizard:\n%s", program, source, overview)
	}
}
