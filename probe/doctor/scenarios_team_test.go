package doctor_test

import (
	"path/filepath"
	"slices"
	"testing"

	"lcp-configure/config"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/probetest"
)

func init() { configScenarios = append(configScenarios, teamScenarios...) }

var teamScenarios = []scenario{
	{
		code: "config-personal-path", variant: "in the checkout", severity: warns, after: leaves(config.KeyScanPython),
		build: func(w *fixture) {
			w.setting("scan_python", w.venv.Python)
			w.Commit(".lcp-config.json")
		},
	},
	{
		code: "config-personal-path", variant: "in the home folder", severity: warns, says: "as ~/tools/lcp/bin/lcp,",
		build: func(w *fixture) {
			w.setting("command", w.global.LCP())
			w.Commit(".lcp-config.json")
			w.editorWrites(`{"command": "~/tools/lcp/bin/lcp"}`)
		},
	},
	{
		code: "dependency-not-exposed", severity: notes, says: "look it up: yaml.", after: leaves(config.KeyExpose, "demo", "yaml"),
		build: func(w *fixture) {
			w.venv.InstallPackage(probetest.Package{Name: "PyYAML", Import: "yaml"})
			w.venv.Install("indirect", "1.0")
			w.Write("requirements.txt", "demo\npyyaml\n")
			w.config(exposeDemo)
		},
	},
	{code: "pth-undecodable", variant: "after a cached probe", severity: fails, says: "LC_ALL=C)", build: func(w *fixture) {
		w.Write(filepath.Join(w.survey().Scan.SitePackages()[0], "app.pth"), "/home/zoë/app\n")
		w.Setenv("LC_ALL", "C")
		w.Setenv("PYTHONUTF8", "1")
		if w.Finish(w.Program(w.venv.Python, "-c", "")).Code == 0 {
			w.t.Skip("only Python 3.11 and 3.12 read a .pth file in the locale's encoding")
		}
		w.Setenv("LC_ALL", "C.UTF-8")
		if report := w.diagnose(); !report.OK {
			w.t.Fatal(dump(report))
		}
		w.Setenv("LC_ALL", "C")
	}},
}

func TestConfigOnlyFailsWhatCannotHoldForATeam(t *testing.T) {
	t.Parallel()
	w := newFixture(t)
	w.config(`{"scan_python": "/Users/lead/shop/.venv/bin/python"}`)
	w.Commit(w.Write("README", ""))
	if report := doctor.CheckConfig(t.Context(), w.survey()); !report.OK {
		t.Errorf("the file is not tracked:\n%s", dump(report))
	}
	w.Commit(".lcp-config.json")
	for text, want := range map[string][]doctor.Code{
		`{"scan_python": "/Users/lead/shop/.venv/bin/python"}`:           {"config-personal-path"},
		`{"python": "/home/lead/.virtualenvs/shop/bin/python"}`:          {"config-personal-path"},
		`{"command": "C:\\Users\\lead\\.local\\bin\\lcp.exe"}`:           {"config-personal-path"},
		`{"command": "~/.local/bin/lcp", "python": "python3"}`:           nil,
		`{"scan_python": "/opt/venv/bin/python"}`:                        nil,
		`{"scan_python": "home/lead/bin/python"}`:                        nil,
		`{"expose": ["scikit-learn"]}`:                                   {"name-not-importable"},
		`{"expose": ["requests>=2", "3to2"]}`:                            {"name-not-importable"},
		`{"preload": ["a..b"]}`:                                          {"name-not-importable"},
		`{"expose": ["google.protobuf", "PIL", "_cffi_backend", "zoë"]}`: nil,
	} {
		w.config(text)
		if report := doctor.CheckConfig(t.Context(), w.survey()); !slices.Equal(problemCodes(report.Findings), want) || report.OK != (want == nil) {
			t.Errorf("%s:\n%s", text, dump(report))
		}
	}
}
