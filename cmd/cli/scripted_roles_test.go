package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/probe/probetest"
)

func TestAPythonGivenAsCommandLeavesTheScanAlone(t *testing.T) {
	t.Parallel()
	for _, typed := range []bool{false, true} {
		box := probetest.New(t)
		launcher, own := box.GlobalLCP(probetest.LCP{}), box.Venv(".venv")
		var flags []string
		if typed {
			flags = []string{"--command", launcher.Python}
		} else {
			box.Write(".lcp-config.json", `{"command": "`+launcher.Python+` -m lcp"}`)
			wantSaid(t, exits(t, box, 0, "serve", "--dry-run"), "--scan-python "+own.Python)
		}
		report := scripted(t, box, 0, flags...)
		if report.Get("launcher.argv.0").Str != launcher.Python || report.Get("scan.python").Str != own.Python {
			t.Errorf("typed: %v; %s", typed, report)
		}
		wantSaid(t, box.Read(".lcp-config.json"), `"python"`, `".venv/bin/python"`)
	}
}

func TestAGlobalPythonIsNotCarriedPastAMissingEnvironment(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Write(globalFile(box), `{"python": "`+box.GlobalLCP(probetest.LCP{}).Python+`"}`)
	box.Write("pyproject.toml", "")
	box.Write("uv.lock", "")
	wantSaid(t, exits(t, box, 1, "--non-interactive", "--expose", "demo"), "setting-refused", "uv sync")
	if host.Exists(box.Path(".lcp-config.json")) {
		t.Fatal("the file was written")
	}
	own := box.Venv(".venv")
	own.Install("demo", "1.4")
	if report := scripted(t, box, 0, "--expose", "demo"); report.Get("scan.python").Str != own.Python {
		t.Error(report)
	}
}

func TestAPathInALinkedProjectIsWrittenRelative(t *testing.T) {
	box := centralCase(t)
	link := filepath.Join(box.Root, "link")
	if err := os.Symlink(box.Project, link); err != nil {
		t.Fatal(err)
	}
	for _, spelling := range [][2]string{{link, box.Project}, {box.Project, link}} {
		scripted(t, box, 0, "--project", spelling[0], "--scan-python", filepath.Join(spelling[1], ".venv/bin/python"))
		wantSaid(t, box.Read(".lcp-config.json"), `".venv/bin/python"`)
		exits(t, box, 0, "undo")
	}
}

func TestTheFixForAHiddenGlobalPythonNeverMovesTheScan(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	python := box.GlobalLCP(probetest.LCP{}).Python
	box.Write(globalFile(box), `{"python": "`+python+`", "scan_timeout": 90}`)
	box.Write("pyproject.toml", "")
	box.Write("uv.lock", "")
	box.Write(projectFile, "{}")
	const fix = `findings.#(code=="config-hides-global").fix`

	box.Finish(box.Program("sh", "-c", scripted(t, box, 1).Get(fix).Str))
	if report := scripted(t, box, 1); report.Get("scan").Raw != "null" || !strings.Contains(report.Get(fix).Str, "uv sync") {
		t.Errorf("with no environment: %s", report.Raw)
	}
	wantSaid(t, box.Read(projectFile), "scan_timeout")

	own := box.Venv(".venv")
	pasteFix(t, box, scripted(t, box, 0), "config-hides-global")
	if report := scripted(t, box, 0); report.Get("scan.python").Str != own.Python || hasFinding(report, "config-hides-global") {
		t.Errorf("with an environment: %s", report.Raw)
	}
	wantSaid(t, box.Read(projectFile), python)
}
