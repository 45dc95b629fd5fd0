package render_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"

	"lcp-configure/config/host"
	"lcp-configure/config/host/hosttest"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/proof"
	"lcp-configure/tui/render"
)

func reportPage(width int) render.Page {
	return render.Page{Host: host.New(host.Linux, []string{"HOME=/home/me"}), Dir: "/home/me/app", Width: width}
}

func TestReport(t *testing.T) {
	t.Parallel()
	hosttest.NeedsPOSIX(t, "the golden files show its paths")
	report := doctor.Report{
		OK:       true,
		Config:   &doctor.ConfigFile{Path: "/home/me/app/.lcp-config.json"},
		Launcher: &doctor.LauncherRole{Label: []string{"/home/me/.local/bin/lcp"}, Version: "2.0.1", Source: "on PATH"},
		Scan:     &doctor.ScanRole{Python: "/home/me/app/.venv/bin/python", Version: "3.12.4", Packages: 41, Source: ".venv in the project"},
		Proof:    &proof.Result{Tools: []string{"resolve_library"}, Library: "idna", Version: "3.7"},
		Findings: []doctor.Finding{{
			Code: "launcher-failed", Severity: doctor.Warning, Topic: doctor.TopicLauncher,
			Message:  "~/bin/launch (command in .lcp-config.json) failed: the licence server is down, so try again later.",
			Evidence: []string{"$ /home/me/bin/launch --version", "the licence server is down"},
			FixLine:  "lcp-configure --non-interactive --unset command --project /home/me/app",
		}},
	}
	for _, width := range []int{60, 80} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			t.Parallel()
			golden.RequireEqual(t, ansi.Strip(reportPage(width).Report(report)))
		})
	}
}

func TestFindingsShowNoControlCharacterOrSecret(t *testing.T) {
	t.Parallel()
	const hostile = "\x1b]0;title\a https://me:hunter2@example.com"
	shown := reportPage(0).Findings([]doctor.Finding{{Code: "x", Message: hostile, Evidence: []string{hostile}, FixLine: hostile}})
	if strings.Contains(shown, "\x1b]") || strings.Contains(shown, "\a") || strings.Contains(shown, "hunter2") || strings.Count(shown, "example.com") != 3 {
		t.Errorf("got %q", shown)
	}
}
