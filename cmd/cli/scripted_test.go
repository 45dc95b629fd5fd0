package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

const projectFile = ".lcp-config.json"

// centralCase is a global lcp, and a project whose environment has demo 1.4 and no lcp.
func centralCase(t *testing.T) *probetest.Sandbox {
	t.Helper()
	t.Parallel()
	box := probetest.New(t)
	box.GlobalLCP(probetest.LCP{})
	box.Venv(".venv").Install("demo", "1.4")
	return box
}

func globalFile(box *probetest.Sandbox) string { return filepath.Join(box.Home, ".lcp", "config.json") }

// scripted runs --non-interactive --json, and wants one document and the exit code.
func scripted(t *testing.T, box *probetest.Sandbox, wantCode int, args ...string) gjson.Result {
	t.Helper()
	result := box.Run(append([]string{"--non-interactive", "--json"}, args...)...)
	report := gjson.Parse(result.Stdout)
	if result.Code != wantCode || !gjson.Valid(result.Stdout) || report.Get("ok").Bool() != (wantCode == 0) {
		t.Fatalf("%q exited %d, want %d:\n%s%s", args, result.Code, wantCode, result.Stdout, result.Stderr)
	}
	return report
}

func wantFile(t *testing.T, box *probetest.Sandbox, path, want string) {
	t.Helper()
	if diff := cmp.Diff(want, box.Read(path)); diff != "" {
		t.Errorf("%s: %s", path, diff)
	}
}

func hasFinding(report gjson.Result, code string) bool {
	return report.Get(fmt.Sprintf(`findings.#(code==%q)`, code)).Exists()
}

func TestScriptedWritesEveryKeyOnce(t *testing.T) {
	box := centralCase(t)
	args := []string{
		"--offline", "--command", "lcp", "--scan-python", box.Path(".venv"), "--scan-timeout", "90",
		"--registry", "https://example.com/lcp", "--expose", "demo", "--expose", "json", "--expose", "demo", "--preload", "demo",
	}
	report := scripted(t, box, 0, args...)
	got := gjson.Get(box.Read(projectFile), "@ugly").Raw
	want := `{"command":"lcp","scan_python":".venv/bin/python","scan_timeout":90,"registries":["https://example.com/lcp"],"expose":["demo","json"],"preload":["demo"]}`
	if got != want || report.Get("changes.#").Int() != 6 || report.Get("proof.version").Str != "1.4" {
		t.Errorf("wrote %s\nreported %s", got, report.Raw)
	}
	before := probetest.Snapshot(t, box.Project)
	if again := scripted(t, box, 0, args...); again.Get("changes").Raw != "[]" || probetest.Snapshot(t, box.Project) != before {
		t.Errorf("the second run changed %s", again.Get("changes").Raw)
	}
}

func TestScriptedPinsNothingWhenDetectionWorks(t *testing.T) {
	box := centralCase(t)
	before := probetest.Snapshot(t, box.Project)
	if report := scripted(t, box, 0); report.Get("config").Raw != "null" || probetest.Snapshot(t, box.Project) != before {
		t.Errorf("got %s", report.Raw)
	}
}

func TestScriptedRepairsAndUndoRestoresBothFiles(t *testing.T) {
	box := centralCase(t)
	box.Write(".lcp.json", "\ufeff{\r\n\t// ours\r\n\t\"expsoe\": \"demo\",\r\n\t\"team\": 1,\r\n}\r\n")
	before := probetest.Snapshot(t, box.Project)

	if report := scripted(t, box, 0, "--dry-run"); report.Get("written").Bool() || !strings.Contains(report.Get("diff").Str, `+	"expose": ["demo"]`) {
		t.Errorf("got %s", report.Raw)
	}
	if probetest.Snapshot(t, box.Project) != before {
		t.Error("the dry run wrote")
	}
	scripted(t, box, 0)
	wantFile(t, box, projectFile, "{\r\n\t// ours\r\n\t\"expose\": [\"demo\"],\r\n\t\"team\": 1\r\n}\r\n")
	if undo := box.Run("undo"); undo.Code != 0 || probetest.Snapshot(t, box.Project) != before {
		t.Errorf("undo: %+v", undo)
	}
	if undo := box.Run("undo"); undo.Code != 1 || !strings.Contains(undo.Stderr, "nothing to undo") {
		t.Errorf("a second undo: %+v", undo)
	}
}

func TestUndoRefusesAFileEditedSince(t *testing.T) {
	box := centralCase(t)
	scripted(t, box, 0, "--expose", "demo")
	box.Write(projectFile, `{"expose": ["json"]}`)
	for _, args := range [][]string{{"undo", "--dry-run"}, {"undo"}} {
		if undo := box.Run(args...); undo.Code != 1 || !strings.Contains(undo.Stderr, "earlier bytes") {
			t.Errorf("%v: %+v", args, undo)
		}
	}
	wantFile(t, box, projectFile, `{"expose": ["json"]}`)
}

func TestScriptedRefusesAProgramThatFailsItsProbe(t *testing.T) {
	for flag, c := range map[string]struct{ program, cause string }{
		"--command":     {"../impostor", "Local Copy Program"},
		"--python":      {".venv/bin/python", "No module named lcp"},
		"--scan-python": {"gone/bin/python", "gone/bin/python"},
	} {
		t.Run(flag, func(t *testing.T) {
			box := centralCase(t)
			box.Script("../impostor", "echo Local Copy Program")
			box.Write(projectFile, `{"expose": "demo"}`)
			report := scripted(t, box, 1, flag, c.program, "--scan-timeout", "5")
			if message := report.Get(`findings.#(code=="setting-refused").message`).Str; !strings.Contains(message, c.cause) || report.Get("changes").Raw != "[]" {
				t.Errorf("got %s", report.Raw)
			}
			wantFile(t, box, projectFile, `{"expose": "demo"}`)
		})
	}
}

func TestARegistryThatIsNoAddressIsRefusedUnlessAFileHoldsIt(t *testing.T) {
	box := centralCase(t)
	const config = `{"registries": ["https://example.com/lcp"]}`
	box.Write(projectFile, config)
	for _, entry := range []string{"example.com/lcp?token=hunter2", "file:///srv/lcp", "https://", "htps://example.com"} {
		if report := scripted(t, box, 2, "--registry", entry); !strings.Contains(report.Get("error").Str, "https://") || strings.Contains(report.Raw, "hunter2") {
			t.Errorf("%s: %s", entry, report.Raw)
		}
	}
	wantFile(t, box, projectFile, config)

	box.Write(projectFile, `{"registries": ["/srv/old"]`)
	scripted(t, box, 0, "--offline", "--rebuild", "--registry", "https://example.com/lcp", "--registry", "/srv/old")

	box.Write(projectFile, config)
	box.Write(globalFile(box), `{"registries": ["/srv/lcp"]}`)
	scripted(t, box, 0, "--offline", "--registry", "https://example.com/lcp", "--registry", "/srv/lcp")
	wantFile(t, box, projectFile, `{"registries": ["https://example.com/lcp", "/srv/lcp"]}`)
}

func TestARegistryPasswordIsNeverWrittenPassedOnOrShown(t *testing.T) {
	t.Parallel()
	for name, url := range map[string]string{
		"login": "https://bob:S3CRET@example.com/r", "slash": "https://bob:123/S3CRET@example.com/r",
		"hash": "https://bob:S3CRET#x@example.com/r", "query": "https://example.com/r?token=S3CRET", "no scheme": "bob:S3CRET#x@host",
	} {
		t.Run(name, func(t *testing.T) {
			box := centralCase(t)
			run := func(code int, args ...string) {
				t.Helper()
				if said := exits(t, box, code, args...); strings.Contains(said, "S3CRET") {
					t.Errorf("%q said %s", args, said)
				}
			}
			wantCleanFile := func(route string) {
				t.Helper()
				if text := box.Read(projectFile); strings.Contains(text, "S3CRET") {
					t.Errorf("%s wrote %s", route, text)
				}
				if err := os.Remove(box.Path(projectFile)); err != nil {
					t.Fatal(err)
				}
			}
			held := `{"registries": ["` + url + `"]}`
			run(2, "--non-interactive", "--registry", url)

			box.Write(projectFile, held)
			run(0, "--non-interactive")
			wantFile(t, box, projectFile, held)
			if said := exits(t, box, 0, "serve", "--dry-run"); strings.Contains(said, "--registry") || strings.Contains(said, "S3CRET") {
				t.Errorf("the server gets %s", said)
			}
			fix := scripted(t, box, 0).Get(`findings.#(code=="registry-unusable").fix`).Str
			if result := box.Finish(box.Program("sh", "-c", fix+" --offline")); strings.Contains(fix+result.Stdout, "S3CRET") {
				t.Errorf("%s said %s", fix, result.Stdout)
			}
			wantCleanFile("the fix")

			box.Write(projectFile, strings.TrimSuffix(held, "}"))
			run(0, "--non-interactive", "--rebuild")
			wantCleanFile("a rebuild")

			box.Setenv("CLAUDE_PLUGIN_OPTION_LCPCOMMAND", "lcp")
			box.Setenv("CLAUDE_PLUGIN_OPTION_REGISTRIES", url)
			run(0, "hook", "session-start")
			wantCleanFile("seeding")

			box.Write(globalFile(box), held)
			run(0, "--non-interactive", "--expose", "demo")
			wantCleanFile("carrying over")
		})
	}
}

func TestNothingIsWrittenIfTheApprovalCannotBeRecorded(t *testing.T) {
	box := centralCase(t)
	box.Commit(box.Write(projectFile, "{}"))
	box.Write(filepath.Join(box.Host().DataDir(), "approvals"), "not a folder")
	mine := box.Venv("../mine").InstallLCP(probetest.LCP{})
	wantSaid(t, exits(t, box, 1, "--non-interactive", "--command", mine), "Nothing was written", "approvals")
	wantFile(t, box, projectFile, "{}")
}

func TestAFindingStaysOnOneLine(t *testing.T) {
	box := centralCase(t)
	dir := filepath.Dir(box.Write("../two\nlines/"+projectFile, `{"scan_python": "gone/python"}`))
	findings := scripted(t, box, 1, "--project", dir, "--scan-python", "missing/python").Get("findings")
	for _, text := range append(findings.Get("#.message").Array(), findings.Get("#.evidence|@flatten").Array()...) {
		if strings.Contains(text.Str, "\n") {
			t.Errorf("%q has a line break", text.Str)
		}
	}
	wantSaid(t, findings.Get("0.message").Str, `two\nlines`)
}

func TestScriptedLeavesABrokenFileUntilToldToRebuild(t *testing.T) {
	box := centralCase(t)
	const broken = "{\n  \"expose\": [\"demo\"]\n  \"scan_timeout\": 9\n"
	box.Write(projectFile, broken)
	if report := scripted(t, box, 1, "--preload", "demo"); !hasFinding(report, "config-syntax") {
		t.Errorf("got %s", report.Raw)
	}
	wantFile(t, box, projectFile, broken)
	scripted(t, box, 0, "--rebuild")
	if got := gjson.Get(box.Read(projectFile), "@ugly").Raw; got != `{"expose":["demo"],"scan_timeout":9}` {
		t.Errorf("rebuilt as %s", got)
	}
}

func TestARebuildNeverLosesTheAllowList(t *testing.T) {
	box := centralCase(t)
	const broken = `{"scan_timeout": 9, "expose": ["de`
	box.Write(projectFile, broken)
	if report := scripted(t, box, 1, "--rebuild"); !strings.Contains(report.Get("findings").Raw, "allow-list") {
		t.Errorf("got %s", report.Raw)
	}
	wantFile(t, box, projectFile, broken)
	scripted(t, box, 0, "--rebuild", "--expose", "demo")
}

func TestABrokenGlobalFileIsNoSuccessWhenHidden(t *testing.T) {
	box := centralCase(t)
	box.Write(projectFile, `{"expose": ["demo"]}`)
	box.Write(globalFile(box), "{")
	scripted(t, box, 1, "--global", "--scan-timeout", "5")
	wantFile(t, box, globalFile(box), "{")
}

func TestUnsetTakesAKeyAsTheFileSpellsIt(t *testing.T) {
	box := centralCase(t)
	box.Write(projectFile, `{"scanPython": "/gone", "command": "/gone/python", "team": 1}`)
	scripted(t, box, 0, "--unset", "scanPython", "--unset", "command")
	wantFile(t, box, projectFile, `{"team": 1}`)
}

func TestANewProjectFileKeepsTheGlobalSettingsAndTheirMeaning(t *testing.T) {
	box := centralCase(t)
	other := box.Venv("../other")
	other.InstallLCP(probetest.LCP{})
	global := fmt.Sprintf(`{"python": %q, "expose": ["demo"]}`, other.Python)
	box.Write(globalFile(box), global)
	report := scripted(t, box, 0, "--scan-timeout", "5")
	if report.Get("scan.python").Str != box.Path(".venv/bin/python") || gjson.Get(box.Read(projectFile), "expose.0").Str != "demo" {
		t.Errorf("wrote %s\nreported %s", box.Read(projectFile), report.Raw)
	}
	wantFile(t, box, globalFile(box), global)
}

func TestAMachinesPathInATrackedFileWarnsAndStillRuns(t *testing.T) {
	box := centralCase(t)
	box.Commit(box.Write(projectFile, "{}"))
	mine := box.Venv("../mine").InstallLCP(probetest.LCP{})
	if report := scripted(t, box, 0, "--command", mine); !hasFinding(report, "config-machine-path") || report.Get("launcher.argv.0").Str != mine {
		t.Errorf("got %s", report.Raw)
	}
}

func TestNamingATrackedProgramDoesNotApproveIt(t *testing.T) {
	box := centralCase(t)
	box.Commit(box.Script("run", `: > "$HOME/ran"; exec lcp "$@"`))
	scripted(t, box, 1, "--command", "./run")
	if _, err := os.Stat(filepath.Join(box.Home, "ran")); err == nil {
		t.Fatal("it ran unapproved")
	}
	if trust := box.Run("trust", "run"); trust.Code != 0 || !strings.Contains(trust.Stdout, box.Path("run")) {
		t.Fatalf("trust: %+v", trust)
	}
	if report := scripted(t, box, 0, "--command", "./run"); report.Get("launcher.argv.0").Str != box.Path("run") {
		t.Errorf("got %s", report.Raw)
	}
}

func TestRacingWritersThatSucceedHaveTheirChangeInTheFile(t *testing.T) {
	box := centralCase(t)
	writes := map[string][]string{
		"expose": {"--expose", "demo"}, "preload": {"--preload", "demo"}, "scan_timeout": {"--scan-timeout", "7"},
		"command": {"--command", "lcp"}, "scan_python": {"--scan-python", ".venv"},
	}
	var succeeded sync.Map
	var running sync.WaitGroup
	for key, args := range writes {
		cmd := box.Command(append(args, "--non-interactive")...)
		running.Go(func() { succeeded.Store(key, cmd.Run() == nil) })
	}
	running.Wait()
	for key, ok := range succeeded.Range {
		if written := gjson.Get(box.Read(projectFile), key.(string)).Exists(); written != ok {
			t.Errorf("%s: success %v, in the file %v", key, ok, written)
		}
	}
}

func TestInstallRunsOnlyWhenAskedAndNeeded(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Venv(".venv").Install("demo", "1.4")
	lcp, log := box.Venv("../fetched").InstallLCP(probetest.LCP{}), box.Write("../log", "")
	box.Script(filepath.Join(box.Bin, "pipx"), fmt.Sprintf(`echo "$*" >> %s; echo from https://me:hunter2@example.com; /bin/ln -s %s %s`, log, lcp, box.Bin))

	box.Run("--non-interactive")
	box.Run("--non-interactive", "--install", "--dry-run")
	wantFile(t, box, log, "")
	result := box.Run("--non-interactive", "--install")
	if result.Code != 0 || !strings.Contains(result.Stderr, "from https://***@example.com") {
		t.Errorf("got %+v", result)
	}
	scripted(t, box, 0, "--install")
	if runs := box.Read(log); strings.Count(runs, "\n") != 1 || !strings.HasPrefix(runs, "install") {
		t.Errorf("pipx ran as %q", runs)
	}
}

func TestUsageErrorsExit2(t *testing.T) {
	box := centralCase(t)
	for line, want := range map[string]string{
		"":                                   "--non-interactive",
		"--expose demo":                      "--expose needs --non-interactive",
		"--non-interactive --scan-timeout 0": "scan_timeout",
		"--non-interactive --expose=":        "--unset expose",
		"--non-interactive --registry http://example.com --unset registry": "contradict",
		"--non-interactive --expose demo --project " + box.Home:            "--global",
		"discover --project nowhere":                                       "not a folder",
		"discover extra":                                                   "unknown command",
		"doctr":                                                            "doctor",
		"--no-such-flag":                                                   "unknown flag",
	} {
		if result := box.Run(strings.Fields(line)...); result.Code != 2 || result.Stdout != "" || !strings.Contains(result.Stderr, want) {
			t.Errorf("%q: %+v", line, result)
		}
	}
	if report := scripted(t, box, 2, "--no-such-flag"); !strings.Contains(report.Get("error").Str, "unknown flag") || report.Get("changes").Raw != "[]" {
		t.Errorf("got %s", report.Raw)
	}
}
