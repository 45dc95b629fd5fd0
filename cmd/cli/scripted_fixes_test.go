package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

// pasteFix runs the fix of a finding in the project's folder.
func pasteFix(t *testing.T, box *probetest.Sandbox, report gjson.Result, code string) {
	t.Helper()
	fix := report.Get(`findings.#(code=="` + code + `").fix`).Str
	if result := box.Finish(box.Program("sh", "-c", fix)); fix == "" || strings.Contains(fix, "--project") || result.Code != 0 {
		t.Fatalf("the fix %q of %s gave %+v", fix, report.Raw, result)
	}
}

func TestAFailedSaveIsAFindingWithAFix(t *testing.T) {
	box := centralCase(t)
	if err := os.Chmod(box.Write(projectFile, "{}"), 0o444); err != nil {
		t.Fatal(err)
	}
	report := scripted(t, box, 1, "--expose", "demo")
	if report.Get("changes").Raw != "[]" || !report.Get("config.path").Exists() {
		t.Errorf("got %s", report.Raw)
	}
	pasteFix(t, box, report, "config-not-saved")
	if got := gjson.Get(box.Read(projectFile), "expose.0").Str; got != "demo" {
		t.Errorf("after the fix, expose has %q", got)
	}
}

func TestAStrayKeyNamedLikeAFlagGoesAlone(t *testing.T) {
	box := centralCase(t)
	box.Write(projectFile, `{"scan-timeout": "soon"}`)
	pasteFix(t, box, scripted(t, box, 0), "config-unknown-key")
	wantFile(t, box, projectFile, "{}")

	box.Write(projectFile, `{"scan-timeout": "soon", "scan_timeout": 9}`)
	if fix := scripted(t, box, 0).Get("findings.0.fix").Str; !strings.Contains(fix, "EDITOR") {
		t.Errorf("%s would drop scan_timeout too", fix)
	}
}

func TestTheUndoHintNamesAnotherProject(t *testing.T) {
	box := centralCase(t)
	cmd := box.Command("--non-interactive", "--expose", "demo", "--project", box.Project)
	cmd.Dir = box.Home
	if result := box.Finish(cmd); !strings.Contains(result.Stdout, "undo --project") {
		t.Errorf("got %+v", result)
	}
}

func TestAFailedInstallIsOneFinding(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Venv(".venv")
	box.Script(filepath.Join(box.Bin, "pipx"), "echo no index >&2; exit 1")
	report := scripted(t, box, 1, "--install")
	if report.Get("findings.#.code").Get("@ugly").Raw != `["install-failed"]` || report.Get("findings.0.fix").Str != "pipx install lcp" {
		t.Errorf("got %s", report.Raw)
	}
}

func TestARenameAloneHasADiff(t *testing.T) {
	box := centralCase(t)
	box.Write(".lcp.json", "{}")
	if diff := scripted(t, box, 0, "--dry-run").Get("diff").Str; diff != "--- .lcp.json\n+++ .lcp-config.json\n" {
		t.Errorf("got %q", diff)
	}
}

func TestATokenUnderAnUnknownKeyIsKeptAndNeverShown(t *testing.T) {
	box := centralCase(t)
	for _, text := range []string{`{"registry_token": "hunter2" "x": 1}`, `{"registry_token": "hunter2"}`} {
		box.Write(projectFile, text)
		result := box.Run("--non-interactive", "--expose", "demo")
		if !strings.Contains(result.Stdout, `"registry_token": "***"`) || strings.Contains(result.Stdout, "hunter2") || !strings.Contains(box.Read(projectFile), "hunter2") {
			t.Errorf("got %+v", result)
		}
	}
}
